//! The builds of one kernel, which differ in the checks that they leave out.

use std::sync::Arc;

use claret::{Device, Error, ErrorKind, Kernel, Queue, Result};
use claret_form::{Entry, Facts, Launch, MOST_PRIVATE_BYTES, Parameter, Prover, Source, Target};

use super::Grid;
use super::shapes::Shapes;

/// After this many builds, a launch makes do with any that is sound for it.
const MOST_VARIANTS: usize = 6;
/// How many launches' proofs are remembered.
const MOST_RECENT: usize = 32;
/// A launch with fewer items is not worth a build that only drops tests at the edges.
const FEWEST_TO_SPECIALISE: usize = 1 << 15;

pub(super) struct Variants {
    prover: Prover,
    has_fast_math: bool,
    built: Vec<Arc<Variant>>,
    /// The arguments that the proofs of recent launches used, newest last.
    recent: Vec<(Vec<u64>, Arc<Variant>)>,
}

pub(super) struct Variant {
    /// Those of the form's parameters that it takes, each after its position.
    pub parameters: Vec<(usize, Parameter)>,
    pub kernel: Kernel,
    pub can_fail: bool,
    pub text: String,
    facts: Facts,
    pub shapes: Shapes,
}

impl Variants {
    pub fn new(prover: Prover, has_fast_math: bool) -> Self {
        Self {
            prover,
            has_fast_math,
            built: Vec::new(),
            recent: Vec::new(),
        }
    }

    /// The size of the elements of the buffer that is this parameter.
    pub fn unit_of(&self, parameter: usize) -> usize {
        let function = self.prover.function();
        match function.parameters.get(parameter) {
            Some(Parameter::Buffer(id)) => function.buffers[id.0 as usize].element.size(),
            _ => 1,
        }
    }

    /// A build that is sound for a launch, given a word for each parameter.
    #[inline]
    pub fn select(&mut self, queue: &Queue, grid: &Grid, words: &[u64]) -> Result<Arc<Variant>> {
        let relevant = || (self.prover.relevant_parameters().iter()).map(|&at| words[at]);
        let is_same = |used: &[u64]| used.iter().zip(relevant()).all(|(&was, is)| was == is);
        if let Some((_, variant)) = self.recent.iter().rfind(|recent| is_same(&recent.0)) {
            return Ok(variant.clone());
        }
        let arguments: Vec<_> = relevant().collect();
        let variant = self.prove(queue, grid, &arguments)?;
        if self.recent.len() == MOST_RECENT {
            self.recent.remove(0);
        }
        self.recent.push((arguments, variant.clone()));
        Ok(variant)
    }

    #[cold]
    fn prove(&mut self, queue: &Queue, grid: &Grid, arguments: &[u64]) -> Result<Arc<Variant>> {
        let shapes = Shapes::new(queue.device(), self.prover.function());
        let (groups, group) = shapes.bounds(grid);
        let mut facts = self.prover.prove(Some(Launch {
            arguments,
            groups,
            group,
        }));
        // The last build serves the launches that are still to come, so it is a general one.
        let is_last = self.built.len() + 1 == MOST_VARIANTS
            && self.built.iter().all(|variant| variant.facts != facts);
        if is_last || grid.count() * grid.group.unwrap_or(1) < FEWEST_TO_SPECIALISE {
            facts.forget_expectations(self.prover.function());
        }
        let is_full = self.built.len() >= MOST_VARIANTS;
        let exact = self.built.iter().find(|variant| variant.facts == facts);
        let sound = self
            .built
            .iter()
            .find(|variant| is_full && facts.implies(&variant.facts));
        if let Some(variant) = exact.or(sound) {
            return Ok(variant.clone());
        }
        if is_full {
            facts = self.prover.prove(None);
        }
        let variant = Arc::new(self.build(queue, facts, shapes)?);
        self.built.push(variant.clone());
        Ok(variant)
    }

    fn build(&self, queue: &Queue, facts: Facts, mut shapes: Shapes) -> Result<Variant> {
        let (device, mut target) = (queue.device(), Target::of(queue.device())?);
        target.has_fast_math = self.has_fast_math;
        let mut source = Source::new(target);
        let entry = source.kernel(&self.prover, &facts)?;
        let most_items = self.check_limits(device, &entry)?;
        let kernel = source
            .program()
            .shared()
            .build(queue.context())?
            .kernel(&entry.name)?;
        let most_items = most_items.min(kernel.max_work_group_size(device)?);
        self.check_group(device, most_items)?;
        (shapes.most_items, shapes.rows) = (most_items, entry.rows);
        let all = &self.prover.function().parameters;
        Ok(Variant {
            parameters: entry.parameters.iter().map(|&at| (at, all[at])).collect(),
            kernel,
            can_fail: entry.can_fail,
            text: source.text(),
            facts,
            shapes,
        })
    }

    /// Gives the most items that a work-group may have.
    fn check_limits(&self, device: &Device, entry: &Entry) -> Result<usize> {
        let function = self.prover.function();
        let together = function.group.filter(|_| device.is_cpu()).unwrap_or(1);
        let needs = [
            (
                "local memory",
                entry.local_bytes,
                device.local_mem_size() as usize,
            ),
            (
                "private arrays",
                entry.private_bytes.saturating_mul(together),
                MOST_PRIVATE_BYTES,
            ),
            (
                "arguments",
                8 * (entry.parameters.len() + 2),
                device.max_parameter_size()?,
            ),
        ];
        if let Some((what, bytes, limit)) = needs.into_iter().find(|need| need.1 > need.2) {
            return Err(self.refuse(
                ErrorKind::OutOfMemory,
                format!(
                    "it needs {bytes} bytes of {what}, and the limit on {} is {limit}",
                    device.name()
                ),
            ));
        }
        let most_items = match device.is_cpu() {
            true => {
                (MOST_PRIVATE_BYTES / entry.private_bytes.max(1)).min(device.max_work_group_size())
            }
            false => device.max_work_group_size(),
        };
        self.check_group(device, most_items).map(|()| most_items)
    }

    fn check_group(&self, device: &Device, most_items: usize) -> Result<()> {
        match self
            .prover
            .function()
            .group
            .filter(|&size| size > most_items)
        {
            Some(size) => Err(self.refuse(
                ErrorKind::Unsupported,
                format!(
                    "its groups have {size} items, and {} allows it {most_items}",
                    device.name()
                ),
            )),
            None => Ok(()),
        }
    }

    fn refuse(&self, kind: ErrorKind, problem: String) -> Error {
        let function = self.prover.function();
        let at = function
            .instructions
            .first()
            .map(|first| first.location)
            .unwrap_or_default();
        Error::new(
            kind,
            format!(
                "`{}`, at {}:{}, cannot run: {problem}",
                function.name, at.file, at.line
            ),
        )
    }
}
