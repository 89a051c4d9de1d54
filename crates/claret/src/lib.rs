//! OpenCL for Rust: safe, fast by default, and loaded at run time.
//!
//! Start with [`Queue::best`], move data with [`Queue::upload`] and [`Queue::download`], and run
//! the kernels that [`kernels!`] declares, or any [`Kernel`] of a [`Program`].
//!
//! | Variable | Meaning |
//! |---|---|
//! | `CLARET_DEVICE` | Which device [`Device::best`] picks; see [`Selector::matching`] |
//! | `CLARET_CACHE` | The folder of the [`ProgramCache`], or `off` |
//! | `CLARET_CHECKS` | `always` or `off`, for the [checks] of drivers that claret has not been tested on |
//! | `CLARET_TRACE` | A file to write a timeline to, which Perfetto opens |
//! | `CLARET_LIBRARY` | The OpenCL library to open instead of the system's |

pub mod array;
mod buffer;
mod c_type;
pub mod checks;
mod command_buffer;
mod context;
mod device;
mod element;
mod error;
mod event;
mod exit;
mod failure_report;
mod foreign;
pub mod image;
pub mod info;
mod integrations;
mod kernel;
mod memory;
mod offload;
mod order;
mod pipe;
mod platform;
mod program;
mod queue;
mod raw;
mod registry;
mod resident;
mod sampler;
pub mod sharing;
mod svm;
mod sync;
mod token;
mod trace;
mod transfer;
pub mod typed;
pub mod vector;
mod version;
mod wakeup;
mod workers;

pub use array::{ArrayView, ArrayViewMut, AsView, AsViewMut, DeviceArray};
pub use buffer::{
    Buffer, BufferBuilder, Mapped, MappedMut, MappedWriter, PageAligned, Pinned, Pool, PoolStats,
    Slice, SliceMut, SliceRef, Storage,
};
pub use bytemuck;
pub use c_type::{CField, CStruct, CType};
pub use claret_sys as sys;
pub use claret_sys::Status;
pub use command_buffer::CommandBuffer;
pub use context::{Context, ContextBuilder};
pub use device::{CompilerBug, Device, DeviceType, Partition, PciAddress, Selector, Uuid};
pub use element::Element;
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Pending, Rejected, UserEvent};
pub use failure_report::FailureReport;
pub use foreign::Foreign;
pub use image::{Image, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d};
pub use kernel::{Arg, Args, Argument, Extent, Kernel, Local, NativeArgs, Shape};
pub use memory::{
    Destination, HostAccess, KernelAccess, MemoryFlags, MemoryKind, MemoryObject, RectLayout,
};
pub use order::{Access, PendingMap};
pub use pipe::{Pipe, PipeReader, PipeWriter};
pub use platform::Platform;
pub use program::{CompiledProgram, Linker, Program, ProgramBuilder, ProgramCache};
pub use queue::{DeviceQueue, Level, Queue, QueueBuilder, QueueLocal};
pub use raw::Reference;
pub use raw::query::Answer;
pub use sampler::{Addressing, Coordinates, Filter, Sampler};
pub use svm::{AtomicElement, Atomics};
// For the command, which fills mapped memory from files.
pub use token::random_token;
#[doc(hidden)]
pub use transfer::prefer_huge_pages;
pub use transfer::{Download, HostData, HostDataMut, Scope, ScopedRead, scope};
pub use typed::macros::{Element, kernels};
pub use version::Version;
