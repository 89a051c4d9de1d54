//! Launching a kernel: finding or building the C that suits the arguments, and passing them.

mod grid;
mod input;
mod shapes;
mod variants;

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};

use claret::{Argument, Queue, QueueLocal, Result};
use claret_form::{Parameter, Prover, failure_report};
use smallvec::SmallVec;

pub use self::grid::{Cut, Extent, Grid};
use self::input::Word;
pub use self::input::{Input, Role};
use self::variants::{Variant, Variants};
use crate::describe::Callee;
use crate::lower;

/// Past this many sets of fixed parameters and generics, the oldest is forgotten.
const MOST_INSTANCES: usize = 64;

type Words = SmallVec<[u64; 32]>;

/// One kernel's builds, for each queue.
pub struct Cache(QueueLocal<Mutex<Vec<Instance>>>);

/// The kernel for one choice of generics and fixed parameters.
struct Instance {
    generics: TypeId,
    fixed: Words,
    /// The positions of the outputs that it overwrites, unless a check fails.
    overwritten: Vec<usize>,
    variants: Variants,
}

impl Cache {
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self(QueueLocal::new())
    }
}

/// A closure in a generic function has another type in each of its instances.
pub fn instance<F: 'static>(_: F) -> TypeId {
    TypeId::of::<F>()
}

pub struct Launch<'a> {
    pub cache: &'static Cache,
    pub grid: Grid,
    pub has_fast_math: bool,
    pub inputs: &'a [Input<'a>],
    pub instance: TypeId,
    pub callee: fn() -> Callee,
}

impl<'a> Launch<'a> {
    /// # Safety
    ///
    /// It must be as `#[kernel]` writes it: the callee is the twin of a function that takes the
    /// inputs, and the grid has checked each cut.
    pub unsafe fn run(&self, queue: &Queue) -> Result<()> {
        if self.grid.count() == 0 {
            return Ok(());
        }
        let (mut words, mut objects) = (Words::new(), SmallVec::<[_; 8]>::new());
        let variant = self.prepare(queue, &mut words, &mut objects)?;
        let (words, mut objects) = (&words[..], objects.iter().copied());
        let mut arguments = SmallVec::<[_; 32]>::new();
        arguments.extend(variant.parameters.iter().map(|&(position, parameter)| {
            let bytes = claret::bytemuck::bytes_of(&words[position]);
            match parameter {
                Parameter::Buffer(_) => objects.next().unwrap_or(Argument::null()),
                Parameter::Value(ty) if cfg!(target_endian = "big") => {
                    Argument::bytes(&bytes[8 - ty.size()..])
                }
                Parameter::Value(ty) => Argument::bytes(&bytes[..ty.size()]),
            }
        }));
        // SAFETY: the arguments are in the order of the kernel's parameters. Every access in the form
        // is in range by construction or behind a check, and the variant leaves out only the checks
        // that hold for these arguments. Each item writes only its own parts, or atomically.
        unsafe { launch(&variant, queue, &self.grid, &arguments) }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), since later launches use what this builds.
    pub unsafe fn source(&self, queue: &Queue) -> Result<String> {
        Ok(self
            .prepare(queue, &mut Words::new(), &mut SmallVec::new())?
            .text
            .clone())
    }

    /// Gives a word for each of the form's parameters, and the buffers and images among them.
    fn prepare(
        &self,
        queue: &Queue,
        words: &mut Words,
        objects: &mut SmallVec<[Argument<'a>; 8]>,
    ) -> Result<Arc<Variant>> {
        let mut fixed =
            Words::from_slice(&[self.grid.group.unwrap_or(0) as u64, self.grid.axes as u64]);
        for input in self.inputs {
            input.each_key(self.grid.group.is_some(), &mut |word| fixed.push(word));
        }
        let instances = self
            .cache
            .0
            .get_or_try_init(queue, || Ok(Mutex::default()))?;
        let mut instances = instances.lock().unwrap_or_else(PoisonError::into_inner);
        let found =
            (instances.iter()).position(|it| it.generics == self.instance && it.fixed == fixed);
        let index = found.map_or_else(|| self.add_instance(&mut instances, fixed), Ok)?;
        let Instance {
            overwritten,
            variants,
            ..
        } = &mut instances[index];
        let mut overwriting = SmallVec::<[_; 2]>::new();

        words.extend(self.grid.sizes.map(|size| size as u64));
        for input in self.inputs {
            input.each_argument(&mut |word| {
                let bits = match word {
                    Word::Number(bits) => bits,
                    Word::Start(bytes) => {
                        (bytes >> variants.unit_of(words.len() + 2).trailing_zeros()) as u64
                    }
                    Word::Object(object) => {
                        objects.push(object);
                        0
                    }
                    Word::Overwriting(object) => {
                        if overwritten.contains(&(words.len() - 1)) {
                            overwriting.push((objects.len() - 1, object));
                        }
                        return;
                    }
                };
                words.push(bits);
            });
        }
        let variant = variants.select(queue, &self.grid, words)?;
        for &(index, object) in overwriting.iter().filter(|_| !variant.can_fail) {
            objects[index] = object;
        }
        Ok(variant)
    }

    #[cold]
    fn add_instance(&self, instances: &mut Vec<Instance>, fixed: Words) -> Result<usize> {
        let parameters: Vec<_> = self.inputs.iter().map(Input::parameter).collect();
        let (function, overwritten) = lower::kernel(&self.grid, &parameters, self.callee)?;
        let prover = Prover::new(function)?;
        if instances.len() == MOST_INSTANCES {
            instances.remove(0);
        }
        instances.push(Instance {
            generics: self.instance,
            fixed,
            overwritten,
            variants: Variants::new(prover, self.has_fast_math),
        });
        Ok(instances.len() - 1)
    }
}

/// # Safety
///
/// As for [`claret::Kernel::launch`].
unsafe fn launch(
    variant: &Variant,
    queue: &Queue,
    grid: &Grid,
    arguments: &[Argument<'_>],
) -> Result<()> {
    let (parts, kernel) = (variant.shapes.of(grid)?, &variant.kernel);
    // SAFETY: passed on from the caller.
    unsafe {
        match variant.can_fail {
            true => {
                let launches = parts.iter().map(|&part| (kernel, part, arguments));
                failure_report(queue)?.launch_series(queue, launches)
            }
            false => kernel.launch_in_parts(queue, &parts, arguments),
        }
    }
}
