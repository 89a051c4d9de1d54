//! Pipes: packets that one kernel writes and another reads, in order.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::null;

use claret_sys::{self as sys, cl_mem, cl_pipe_info, cl_pipe_properties};

use crate::base::size_of_element;
use crate::driver::bugs::truncated_sizes::LARGEST_PIPE;
use crate::driver::{Memory, Owned, query};
use crate::objects::buffer::Region;
use crate::objects::kernel::LARGEST_ALIGNMENT;
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::typed::{ParameterKind, TypedArg};
use crate::{
    Access, Arg, Argument, Context, Device, Element, Error, MemoryKind, MemoryObject, QueryAnswer,
    Reference, Result, Slice, Version,
};

/// A first-in, first-out store of packets that only kernels can reach. It starts empty.
///
/// Pass [`writer`](Self::writer) to one kernel and then [`reader`](Self::reader) to another. They
/// run in that order, on any queues. Their source needs `-cl-std=CL2.0` or later.
///
/// ```
/// # let queue = claret::Queue::best()?;
/// match claret::Pipe::<f32>::new(queue.context(), 256) {
///     Ok(pipe) => assert_eq!(pipe.packet_size()?, 4),
///     Err(error) => assert_eq!(error.kind(), claret::ErrorKind::Unsupported),
/// }
/// # claret::Result::Ok(())
/// ```
///
/// One launch cannot have both ends:
///
/// ```compile_fail,E0499
/// # let queue = claret::Queue::best()?;
/// let mut pipe = claret::Pipe::<f32>::new(queue.context(), 256)?;
/// let arguments = (pipe.writer(), pipe.reader());
/// # claret::Result::Ok(())
/// ```
pub struct Pipe<T> {
    region: Region,
    packet: PhantomData<T>,
}

/// The argument for a `read_only pipe` parameter, from [`Pipe::reader`].
#[derive(Debug)]
pub struct PipeReader<'a, T: Element>(&'a mut Pipe<T>);

/// The argument for a `write_only pipe` parameter, from [`Pipe::writer`].
#[derive(Debug)]
pub struct PipeWriter<'a, T: Element>(&'a mut Pipe<T>);

impl<T: Element> Pipe<T> {
    /// Makes a pipe with room for `max_packets` packets.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if a device has no pipes, or none for packets this
    /// large or this strictly aligned. Also if `max_packets` is 0, or its packets take more than
    /// 4095 MiB or one allocation.
    #[doc(alias = "clCreatePipe")]
    pub fn new(context: &Context, max_packets: usize) -> Result<Self> {
        let packet_size = size_of_element::<T>();
        for device in context.devices() {
            check_packet_size(device, packet_size)?;
        }
        if align_of::<T>() > LARGEST_ALIGNMENT {
            let message = format!(
                "a packet is aligned to {} bytes; a pipe aligns them to at most {LARGEST_ALIGNMENT}",
                align_of::<T>()
            );
            return Err(Error::unsupported(message));
        }
        let size = crate::objects::buffer::allocation_size::<T>(context, max_packets)?;
        let most = LARGEST_PIPE / packet_size;
        if !(1..=most).contains(&max_packets) {
            return Err(Error::invalid(format!(
                "a pipe holds 1 to {most} packets of {packet_size} bytes, not {max_packets}"
            )));
        }
        let handle = context.handle();
        let flags = sys::CL_MEM_READ_WRITE | sys::CL_MEM_HOST_NO_ACCESS;
        // SAFETY: the context is alive, and its devices have pipes.
        let create = || unsafe {
            Owned::create(handle, "clCreatePipe", |status| {
                handle.api.clCreatePipe(
                    handle.raw(),
                    flags,
                    packet_size as u32,
                    max_packets as u32,
                    null(),
                    status,
                )
            })
        };
        let memory = Memory::new(context.pool().retry_when_full(create)?, size);
        Ok(Self::of(context, memory))
    }

    /// Wraps a raw pipe, with its context.
    ///
    /// # Errors
    ///
    /// If `raw` is not a pipe, or its packets do not have the size of `T`.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid memory object of the OpenCL library that claret opened, which no other
    /// `Pipe` wraps. Other code's commands on it must end before claret's start, or come ahead of
    /// them on one in-order queue.
    pub unsafe fn from_raw(raw: cl_mem, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the object. A driver that made a pipe has its queries.
        unsafe {
            reference.adopt(raw, |api| {
                if MemoryKind(query::memory(api, raw, sys::CL_MEM_TYPE)?) != MemoryKind::PIPE {
                    return Err(Error::invalid("the memory object is not a pipe"));
                }
                let ask = |name| query::pipe::<u32>(api, raw, name).map(|answer| answer as usize);
                let (packet, size) = (ask(sys::CL_PIPE_PACKET_SIZE)?, size_of_element::<T>());
                if packet != size {
                    let name = std::any::type_name::<T>();
                    return Err(Error::invalid(format!(
                        "the pipe's packets have {packet} bytes, but {name} has {size}"
                    )));
                }
                let room = ask(sys::CL_PIPE_MAX_PACKETS)?.saturating_mul(size);
                let context = Context::retain(query::memory(api, raw, sys::CL_MEM_CONTEXT)?)?;
                let memory = Memory::new(Owned::retain(context.handle(), raw)?, room);
                Ok(Self::of(&context, memory))
            })
        }
    }

    fn of(context: &Context, memory: Memory) -> Self {
        let size = memory.capacity;
        Self {
            region: Region {
                root: Root::new(context, Some(memory), size, Contents::Valid).into(),
                bytes: 0..size,
            },
            packet: PhantomData,
        }
    }

    /// The end that a kernel takes packets from.
    pub fn reader(&mut self) -> PipeReader<'_, T> {
        PipeReader(self)
    }

    /// The end that a kernel puts packets into.
    pub fn writer(&mut self) -> PipeWriter<'_, T> {
        PipeWriter(self)
    }

    /// Makes the pipe empty, and usable again if a failed launch had
    /// [poisoned](crate::ErrorKind::Poisoned) it.
    ///
    /// OpenCL cannot empty a pipe, so this takes a new one, with another raw handle. Launches that
    /// are under way keep the old one.
    ///
    /// # Errors
    ///
    /// As for [`Self::new`]. The pipe is then as it was.
    pub fn reset(&mut self) -> Result<()> {
        *self = Self::new(&self.region.root.context, self.room())?;
        Ok(())
    }

    fn room(&self) -> usize {
        self.region.bytes.len() / size_of_element::<T>()
    }

    /// The driver's object, with its queries and its raw handle.
    pub fn object(&self) -> MemoryObject<'_> {
        let root = &self.region.root;
        MemoryObject::new(
            root,
            root.memory().expect("a pipe is made from a memory object"),
        )
    }

    /// The bytes in a packet.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clGetPipeInfo", alias = "CL_PIPE_PACKET_SIZE")]
    pub fn packet_size(&self) -> Result<u32> {
        self.ask(sys::CL_PIPE_PACKET_SIZE)
    }

    /// How many packets there is room for.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_PIPE_MAX_PACKETS")]
    pub fn max_packets(&self) -> Result<u32> {
        self.ask(sys::CL_PIPE_MAX_PACKETS)
    }

    /// The property list that it was made with. OpenCL defines no such property yet.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 3.0.
    #[doc(alias = "CL_PIPE_PROPERTIES")]
    pub fn properties(&self) -> Result<Vec<cl_pipe_properties>> {
        self.region
            .root
            .context
            .handle()
            .require(Version::V3_0, "reading a pipe's properties")?;
        self.ask(sys::CL_PIPE_PROPERTIES)
    }

    fn ask<A: QueryAnswer>(&self, name: cl_pipe_info) -> Result<A> {
        let root = &self.region.root;
        // SAFETY: the pipe is alive, and these queries only write their answers.
        unsafe { query::pipe(root.context.handle().api, root.raw(), name) }
    }

    /// To a launch, a pipe is a handle and a root like a whole buffer.
    fn bytes(&self) -> &Slice<u8> {
        Slice::of(&self.region)
    }
}

fn check_packet_size(device: &Device, size: usize) -> Result<()> {
    device.require(Version::V2_0, "a pipe")?;
    // SAFETY: the query only writes its answer.
    let problem = match unsafe { device.query::<u32>(sys::CL_DEVICE_PIPE_MAX_PACKET_SIZE) }? {
        0 => format!("{device} has no pipes"),
        limit if size > limit as usize => {
            format!("a packet has {size} bytes; {device} allows {limit}")
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(problem))
}

macro_rules! ends {
    ($($end:ident: $qualifier:literal),*) => {$(
        impl<T: Element> Arg for $end<'_, T> {
            #[inline]
            fn argument(&self) -> Argument<'_> {
                // Taking a packet changes the pipe too.
                Argument::slice(self.0.bytes(), Access::Write)
            }
        }

        // SAFETY: its argument is a pipe of such packets, which it borrows exclusively and claims.
        unsafe impl<T: Element> TypedArg for $end<'_, T> {
            const KIND: ParameterKind = ParameterKind::Pipe($qualifier, T::TYPE);
        }
    )*};
}
ends!(PipeReader: "__read_only", PipeWriter: "__write_only");

impl<T: Element> fmt::Debug for Pipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let room = self.room();
        write!(f, "Pipe<{}>(room for {room})", std::any::type_name::<T>())
    }
}
