//! Memory that the host and a running kernel use at the same time.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, atomic};

use crate::driver::HostLink;
use crate::objects::buffer::Region;
use crate::objects::memory::{Caller, Mapping, Root};
use crate::order::Contents;
use crate::typed::{ParameterKind, TypedArg};
use crate::{Access, Arg, Argument, Element, Error, Queue, Result, Slice, Storage};

mod sealed {
    pub trait Sealed {}
}

/// An integer that both the host and OpenCL C have atomics for.
pub trait AtomicElement: Element + sealed::Sealed {
    /// The host's atomic of the same size.
    type Atomic: Sync + fmt::Debug;
}

macro_rules! atomics {
    ($($bits:literal: $integer:ty => $atomic:ident,)*) => {$(
        impl sealed::Sealed for $integer {}
        #[cfg(target_has_atomic = $bits)]
        impl AtomicElement for $integer {
            type Atomic = atomic::$atomic;
        }
    )*};
}
atomics! {
    "32": i32 => AtomicI32,
    "32": u32 => AtomicU32,
    "64": i64 => AtomicI64,
    "64": u64 => AtomicU64,
}

/// A range of a buffer as atomics, from [`Queue::atomics`]. It derefs to a slice of them.
///
/// `&atomics` is a kernel's argument, which [`kernels!`](crate::kernels) declares as `&Atomics<'_,
/// u32>` for a `global atomic_uint*`. That kernel must use only atomic operations on it, with
/// `memory_scope_all_svm_devices`. No other command can use the buffer until this is dropped.
pub struct Atomics<'a, T: AtomicElement> {
    mapping: Mapping<'a>,
    /// The same memory under a root of its own, which kernels can claim although it is mapped.
    alias: Region,
    _link: HostLink,
    element: std::marker::PhantomData<&'a mut [T]>,
}

impl Queue {
    /// Waits for the commands that use `target`, and lets the host and kernels share it as atomics.
    ///
    /// Call [`flush`](Self::flush) before the host waits for something that a kernel is to store.
    ///
    /// ```
    /// use claret::{Buffer, Queue, Storage};
    /// use std::sync::atomic::Ordering;
    ///
    /// let queue = Queue::best()?;
    /// # if !Storage::SvmAtomics.is_supported(queue.context()) { return Ok(()); }
    /// let mut counter = Buffer::<u32>::builder(&queue).storage(Storage::SvmAtomics).zeroed(1)?;
    /// queue.atomics(&mut counter)?[0].fetch_add(5, Ordering::Relaxed);
    /// assert_eq!(queue.download(&counter)?, [5]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless the storage is [`Storage::SvmAtomics`] that kernels may read and write, and as for
    /// [`map_mut`](Self::map_mut).
    #[doc(alias = "CL_MEM_SVM_ATOMICS")]
    pub fn atomics<'a, T: AtomicElement>(
        &self,
        target: &'a mut Slice<T>,
    ) -> Result<Atomics<'a, T>> {
        let region = Slice::region(target);
        let root = &*region.root;
        let mut alias = Root::new(&root.context, None, root.size(), Contents::Valid);
        match root.allocation() {
            Some(svm) if svm.storage == Storage::SvmAtomics => alias = alias.over(svm.clone()),
            _ if region.bytes.is_empty() => {}
            _ => {
                return Err(Error::invalid(
                    "only a buffer made with Storage::SvmAtomics can be shared as atomics",
                ));
            }
        }
        root.allowed.check_kernel(Access::Read)?;
        root.allowed.check_kernel(Access::Write)?;
        Ok(Atomics {
            mapping: self
                .map_region(region, Access::Write, Caller::Waits)?
                .wait()?,
            alias: Region {
                root: Arc::new(alias),
                bytes: region.bytes.clone(),
            },
            _link: root.context.handle().link_to_host(),
            element: std::marker::PhantomData,
        })
    }
}

impl<T: AtomicElement> Deref for Atomics<'_, T> {
    type Target = [T::Atomic];

    fn deref(&self) -> &[T::Atomic] {
        match self.mapping.size() / size_of::<T>() {
            0 => &[],
            // SAFETY: the elements are initialised, lie at multiples of their size in an allocation
            // that is aligned for any type, and are only used atomically while the map lasts.
            len => unsafe { std::slice::from_raw_parts(self.mapping.pointer().cast(), len) },
        }
    }
}

impl<T: AtomicElement> Arg for &Atomics<'_, T> {
    fn argument(&self) -> Argument<'_> {
        Argument::slice(Slice::<T>::of(&self.alias), Access::Write)
    }
}

// SAFETY: its argument is a pointer to `T`s, with write access, which the host uses only atomically.
unsafe impl<T: AtomicElement> TypedArg for &Atomics<'_, T> {
    const KIND: ParameterKind = ParameterKind::Atomic(T::TYPE);
}

impl<T: AtomicElement> Drop for Atomics<'_, T> {
    fn drop(&mut self) {
        self.mapping.end_after(self.alias.used(Access::Write));
    }
}

impl<T: AtomicElement> fmt::Debug for Atomics<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
