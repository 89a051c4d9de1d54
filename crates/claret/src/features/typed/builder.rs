//! Building a declared kernel with settings that are chosen at run time.

use std::fmt;
use std::path::PathBuf;

use super::define::{Define, DefineValue};
use super::description::Declaration;
use super::instance::Instance;
use super::program::{Origin, Settings};
use crate::base::promise::offload;
use crate::{Context, Device, Queue, Result};

/// Builds a declared kernel into a value of its type `K`, such as `BlurKernel` for `fn blur`.
///
/// The value has the checks, the cache and the launch cost of the declared function. Whatever
/// changes the code beyond the declared defines is `unsafe`, since the declaration vouches only for
/// the code that it names.
///
/// ```
/// claret::kernels! {
///     unsafe extern runtime {
///         safe fn apply(y: &mut [f32]) where items = y.len();
///     }
/// }
///
/// let queue = claret::Queue::best()?;
/// let source = format!("kernel void halve(global float *y) {{ y[get_global_id(0)] /= {}; }}", 2);
/// // SAFETY: each item changes its own element, as the declaration says.
/// let halve = unsafe { ApplyKernel::builder().text("halve.cl", source).name("halve") }.build(&queue)?;
/// let mut y = queue.upload(&[3.0, 8.0])?;
/// halve.launch(&queue, &mut y)?;
/// assert_eq!(queue.download(&y)?, [1.5, 4.0]);
/// # claret::Result::Ok(())
/// ```
#[must_use]
pub struct KernelBuilder<K: Declaration> {
    defines: K::Defines,
    settings: Settings,
}

/// A builder with the declared source and defines.
pub fn builder<K: Declaration>() -> KernelBuilder<K> {
    KernelBuilder {
        defines: K::DEFAULTS,
        settings: Settings::default(),
    }
}

impl<K: Declaration> KernelBuilder<K> {
    /// Sets one of the declaration's `define`s, for the source and for its conditions alike.
    pub fn define<T: DefineValue>(mut self, define: Define<K, T>, value: T) -> Self {
        (define.set)(&mut self.defines, value);
        self
    }

    /// Builds `text` in place of the declared source. The compiler's messages call it `name`.
    ///
    /// # Safety
    ///
    /// The code must keep the declaration's promise: for a `safe fn`, it has no undefined behaviour
    /// over the declared shape, whatever arguments meet the conditions.
    pub unsafe fn text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.settings.origin = Some(Origin::Text {
            name: name.into(),
            text: text.into(),
        });
        self
    }

    /// Builds a file in place of the declared source.
    ///
    /// # Safety
    ///
    /// As for [`text`](Self::text), of what the file holds when it is read.
    pub unsafe fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.origin = Some(Origin::File(path.into()));
        self
    }

    /// Adds a folder to look for the headers of a [`text`](Self::text) or [`file`](Self::file) in.
    ///
    /// # Safety
    ///
    /// As for [`text`](Self::text).
    pub unsafe fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.include_dirs.push(folder.into());
        self
    }

    /// Takes the kernel called `name` in place of the declared one. The block's other kernels
    /// need not be in the source then.
    ///
    /// # Safety
    ///
    /// As for [`text`](Self::text).
    pub unsafe fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    /// Adds compiler options, as [`ProgramBuilder::option`](crate::ProgramBuilder::option) does.
    ///
    /// # Safety
    ///
    /// As for [`text`](Self::text): an option such as `-D` can change the code.
    pub unsafe fn option(mut self, option: impl Into<String>) -> Self {
        self.settings.options.push(option.into());
        self
    }

    /// Builds the kernel for the queue's device. Any queue of that context and device can launch it.
    ///
    /// # Errors
    ///
    /// [`Build`](crate::ErrorKind::Build) if the source does not compile or does not fit the
    /// declaration, and [`InvalidInput`](crate::ErrorKind::InvalidInput) if there is none.
    pub fn build(&self, queue: &Queue) -> Result<K> {
        self.instance(queue.context(), queue.device()).map(K::wrap)
    }

    /// Starts [`build`](Self::build) on another thread. Any executor can await the result.
    pub fn build_async(self, queue: &Queue) -> impl Future<Output = Result<K>> + Send + use<K> {
        let (context, device) = (queue.context().clone(), queue.device().clone());
        offload(move || self.instance(&context, &device).map(K::wrap))
    }

    pub(super) fn instance(&self, context: &Context, device: &Device) -> Result<Instance<K>> {
        let built = self
            .settings
            .build(K::describe(&self.defines), K::NAME, context, device)?;
        Ok(Instance {
            built,
            defines: self.defines,
        })
    }
}

impl<K: Declaration> Clone for KernelBuilder<K> {
    fn clone(&self) -> Self {
        Self {
            defines: self.defines,
            settings: self.settings.clone(),
        }
    }
}

impl<K: Declaration> fmt::Debug for KernelBuilder<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelBuilder")
            .field("kernel", &K::NAME)
            .finish_non_exhaustive()
    }
}
