//! Rust closures as commands.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys::{self as sys, Status};
use sealed::{Lent, Places};

use crate::base::lock;
use crate::driver::info::ExecCapabilities;
use crate::driver::{self, HostLink, UserWait};
use crate::objects::{Command, Use, WithEvent, cl_enqueue};
use crate::{Access, Buffer, Element, Error, Event, Queue, Result, Slice, SliceMut, SliceRef};

mod sealed {
    /// One slice that a closure is given, and the alignment that it needs.
    pub struct Lent<'a>(pub(super) super::Use<'a>, pub(super) usize);

    /// The start and the byte length of each slice, in the order in which they were listed.
    pub type Places = std::vec::IntoIter<(*mut u8, usize)>;
}

/// The memory that [`Queue::run_native`] lends: `&` or `&mut` of a buffer or a slice, or a tuple of
/// up to 12 of these.
pub trait NativeArgs {
    /// What the closure is given: `&[T]` for each `&`, and `&mut [T]` for each `&mut`.
    type Slices<'a>;

    #[doc(hidden)]
    fn list<'a>(&'a self, lent: &mut Vec<Lent<'a>>);

    /// # Safety
    ///
    /// `places` must hold, for `'a`, the memory of what `list` gave.
    #[doc(hidden)]
    unsafe fn slices<'a>(places: &mut Places, sealed: Option<Lent<'_>>) -> Self::Slices<'a>;
}

macro_rules! slices {
    ($access:ident, $slice:ty, $make:ident: $($pointer:ty),*) => {$(
        impl<T: Element> NativeArgs for $pointer {
            type Slices<'a> = $slice;

            fn list<'a>(&'a self, lent: &mut Vec<Lent<'a>>) {
                lent.push(Lent(self.region().used(Access::$access), align_of::<T>()));
            }

            unsafe fn slices<'a>(places: &mut Places, _: Option<Lent<'_>>) -> Self::Slices<'a> {
                let (start, bytes) = places
                    .next()
                    .filter(|&(_, bytes)| bytes > 0)
                    .unwrap_or((NonNull::<T>::dangling().as_ptr().cast(), 0));
                // SAFETY: the caller vouches for the place, and any bits make an `Element`.
                unsafe { std::slice::$make(start.cast(), bytes / size_of::<T>()) }
            }
        }
    )*};
}
slices!(Read, &'a [T], from_raw_parts: &Buffer<T>, &Slice<T>, &SliceRef<'_, T>, &SliceMut<'_, T>);
slices!(Write, &'a mut [T], from_raw_parts_mut: &mut Buffer<T>, &mut Slice<T>, &mut SliceMut<'_, T>);

macro_rules! tuples {
    (@one $($name:ident)*) => {
        #[allow(non_snake_case, unused, clippy::unused_unit)]
        impl<$($name: NativeArgs),*> NativeArgs for ($($name,)*) {
            type Slices<'a> = ($($name::Slices<'a>,)*);

            fn list<'a>(&'a self, lent: &mut Vec<Lent<'a>>) {
                let ($($name,)*) = self;
                $($name.list(lent);)*
            }

            unsafe fn slices<'a>(places: &mut Places, _: Option<Lent<'_>>) -> Self::Slices<'a> {
                // SAFETY: each takes the places that it listed, in the same order.
                unsafe { ($($name::slices(places, None),)*) }
            }
        }
    };
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);

type Body = Box<dyn FnOnce(Places) + Send>;

/// What the driver's thread needs. It lives until the command has ended.
struct Job {
    body: Mutex<Option<Body>>,
    /// Each slice's place in the driver's list of buffers, its bytes there, and its alignment.
    slices: Vec<(usize, Range<usize>, usize)>,
    /// The body is not run if one of these has failed.
    user_waits: Mutex<Vec<Arc<UserWait>>>,
    /// Set if the body panicked, or could not be started.
    failed: Arc<AtomicBool>,
    _link: HostLink,
}

impl Job {
    /// # Safety
    ///
    /// `starts` must point to the host addresses of the command's buffers, for the whole call.
    unsafe fn run(&self, starts: *const *mut u8) -> Option<()> {
        if (lock(&self.user_waits).iter()).any(|wait| wait.failure().is_some()) {
            return None;
        }
        let place = |(buffer, bytes, alignment): &(usize, Range<usize>, usize)| {
            if bytes.is_empty() {
                return Some((null_mut(), 0));
            }
            // SAFETY: the list has this entry, but the driver need not have aligned its copy.
            let start = NonNull::new(unsafe { starts.add(*buffer).read_unaligned() })?;
            let start = start.as_ptr().wrapping_add(bytes.start);
            start
                .addr()
                .is_multiple_of(*alignment)
                .then_some((start, bytes.len()))
        };
        struct Sent(Vec<(*mut u8, usize)>);
        // SAFETY: the memory belongs to no thread, and this one waits while the other uses it.
        unsafe impl Send for Sent {}
        let places = Sent(self.slices.iter().map(place).collect::<Option<_>>()?);
        let body = lock(&self.body).take()?;
        // The driver's own thread may have a small stack, and a panic must not unwind into it.
        let thread = std::thread::Builder::new().name("claret-native".into());
        let thread = thread.spawn(move || body({ places }.0.into_iter())).ok()?;
        // The panic hook has reported a panic. Its payload might panic again when dropped.
        thread.join().map_err(std::mem::forget).ok()
    }
}

/// `block` is a copy of the job's address and, after it, of the buffers' addresses.
unsafe extern "system" fn run(block: *mut c_void) {
    // SAFETY: the job lives until the command has ended, and the driver has put in the addresses.
    unsafe {
        let job = &*block.cast::<*const Job>().read_unaligned();
        let outcome = job.run(block.cast::<*mut u8>().add(1));
        job.failed.store(outcome.is_none(), Ordering::SeqCst);
    }
}

impl Queue {
    /// Runs `body` as a command of this queue, without waiting. It sees `args` as slices.
    ///
    /// If it panics, the command fails. It must not wait for itself or for later commands. It is
    /// not called if a [`UserEvent`](crate::UserEvent) fails while holding it back.
    ///
    /// ```
    /// # let queue = claret::Queue::best()?;
    /// # if !queue.device().execution_capabilities()?.contains(claret::info::ExecCapabilities::NATIVE_KERNEL) { return Ok(()) }
    /// let mut numbers = queue.upload(&[3u32, 1, 2])?;
    /// queue.run_native(&mut numbers, |numbers| numbers.sort())?;
    /// assert_eq!(queue.download(&numbers)?, [1, 2, 3]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// The slices cannot outlive the call of `body`:
    ///
    /// ```compile_fail,E0521
    /// # let queue = claret::Queue::best()?;
    /// let numbers = queue.upload(&[1u32])?;
    /// let (sender, _receiver) = std::sync::mpsc::channel::<&'static [u32]>();
    /// queue.run_native(&numbers, move |numbers| sender.send(numbers).unwrap())?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// Nor can `body` borrow anything, since it runs later:
    ///
    /// ```compile_fail,E0373
    /// # let queue = claret::Queue::best()?;
    /// let (numbers, mut sum) = (queue.upload(&[1u32])?, 0);
    /// queue.run_native(&numbers, |numbers| sum += numbers[0])?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the device has no native kernels, as GPUs do not.
    #[doc(alias = "clEnqueueNativeKernel")]
    pub fn run_native<A, F>(&self, args: A, body: F) -> Result<()>
    where
        A: NativeArgs,
        F: for<'a> FnOnce(A::Slices<'a>) + Send + 'static,
    {
        /// # Safety
        ///
        /// As for [`NativeArgs::slices`].
        unsafe fn call<A: NativeArgs, F: for<'a> FnOnce(A::Slices<'a>)>(
            body: F,
            mut places: Places,
        ) {
            // SAFETY: passed on from the caller.
            body(unsafe { A::slices(&mut places, None) });
        }
        let call: unsafe fn(F, Places) = call::<A, F>;
        let mut lent = Vec::new();
        args.list(&mut lent);
        // SAFETY: the places are those of `lent`. The borrows keep them apart from each other, and
        // the command's claims from everything else.
        self.enqueue_native(lent, Box::new(move |places| unsafe { call(body, places) }))
    }

    fn enqueue_native(&self, lent: Vec<Lent<'_>>, body: Body) -> Result<()> {
        let unsupported = |message| Error::unsupported(message);
        let device = self.device();
        if !device
            .execution_capabilities()?
            .contains(ExecCapabilities::NATIVE_KERNEL)
        {
            return Err(unsupported(format!("{device} has no native kernels")));
        }
        let (mut buffers, mut slices) = (Vec::new(), Vec::new());
        for Lent(used, alignment) in &lent {
            used.root.allowed.check_kernel(used.access)?;
            let buffer = used.root.raw();
            if buffer.is_null() && !used.range.is_empty() {
                return Err(unsupported(
                    "a native kernel can only use buffer objects".into(),
                ));
            }
            let known = buffers.iter().position(|known| *known == buffer);
            slices.push((
                known.unwrap_or(buffers.len()),
                used.range.clone(),
                *alignment,
            ));
            if known.is_none() && !buffer.is_null() {
                buffers.push(buffer);
            }
        }
        let failed = Arc::new(AtomicBool::new(false));
        let job = Arc::new(Job {
            body: Mutex::new(Some(body)),
            slices,
            // Another thread may fail one of these before the command has an event.
            user_waits: Mutex::new(self.waits().iter().flat_map(Event::user_waits).collect()),
            failed: failed.clone(),
            _link: self.context().handle().link_to_host(),
        });
        let mut block = vec![Arc::as_ptr(&job).cast::<c_void>()];
        block.extend(
            buffers
                .iter()
                .map(|buffer| buffer.cast::<c_void>().cast_const()),
        );
        let (size, block) = (size_of_val(&block[..]), block.as_mut_ptr());
        let mut holes: Vec<_> = (1..=buffers.len())
            .map(|index| block.wrapping_add(index).cast::<c_void>().cast_const())
            .collect();
        let (count, list) = driver::list(&buffers);
        let holes = if count == 0 {
            null_mut()
        } else {
            holes.as_mut_ptr()
        };
        let mut uses: Vec<_> = lent.into_iter().map(|Lent(used, _)| used).collect();
        // SAFETY: the closure passes its argument on, the buffers are claimed, each has its hole in
        // the block, and the job is kept below until the command has ended.
        let event = unsafe {
            Command::begin(self, &mut uses)?.enqueue(WithEvent, "clEnqueueNativeKernel", |at| {
                cl_enqueue!(
                    at,
                    clEnqueueNativeKernel(Some(run), block.cast(), size, count, list, holes)
                )
            })
        }?;
        lock(&job.user_waits).extend(event.user_waits());
        let flag = failed.clone();
        let failure = move || (flag.load(Ordering::SeqCst)).then_some(sys::CL_INVALID_OPERATION);
        // A failure that this misses is caught below.
        let _ = event.fail_with(failure);
        event.keep_alive(job);
        if failed.load(Ordering::SeqCst) {
            // It ended so soon that another thread may already have taken it for a success.
            let error = Error::from_status("the native kernel", Status(sys::CL_INVALID_OPERATION));
            uses.iter().for_each(|used| used.poison_if_written(&error));
        }
        Ok(())
    }
}
