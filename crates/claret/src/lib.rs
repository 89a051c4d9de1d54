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

// The layers, from the lowest up. Each uses only those before it: see docs/architecture.md.
mod base;

mod driver;

mod order;

mod objects;

mod features;

pub use base::c_type::{CField, CStruct, CType};
pub use base::element::Element;
pub use base::error::{Error, ErrorKind, Result};
pub use base::foreign::Foreign;
// For the command, which fills mapped memory from files.
#[doc(hidden)]
pub use base::host_memory::prefer_huge_pages;
pub use base::token::random_token;
pub use base::vector;
pub use base::version::Version;
pub use bytemuck;
pub use claret_sys as sys;
pub use claret_sys::Status;
pub use driver::Reference;
pub use driver::bugs::compilers::CompilerBug;
pub use driver::device::{Device, DeviceType, Partition, PciAddress, Selector, Uuid};
pub use driver::platform::Platform;
pub use driver::query::QueryAnswer;
pub use driver::shape::{Extent, Shape};
pub use features::array::{ArrayView, ArrayViewMut, AsView, AsViewMut, DeviceArray};
pub use features::atomics::{AtomicElement, Atomics};
pub use features::command_buffer::CommandBuffer;
pub use features::image::{
    Image, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d,
};
pub use features::pipe::{Pipe, PipeReader, PipeWriter};
pub use features::typed::macros::{Element, kernels};
pub use features::{array, checks, image, sharing, typed};
pub use objects::buffer::{
    Buffer, BufferBuilder, Mapped, MappedMut, MappedWriter, PageAligned, Pinned, Pool, PoolStats,
    Slice, SliceMut, SliceRef, Storage,
};
pub use objects::context::{Context, ContextBuilder};
pub use objects::event::{Pending, Rejected, UserEvent};
pub use objects::failure_report::FailureReport;
pub use objects::info;
pub use objects::kernel::{Arg, Args, Argument, Kernel, Local, NativeArgs};
pub use objects::memory::{
    Destination, HostAccess, KernelAccess, MemoryFlags, MemoryKind, MemoryObject, PendingMap,
    RectLayout,
};
pub use objects::program::{CompiledProgram, Linker, Program, ProgramBuilder, ProgramCache};
pub use objects::queue::{DeviceQueue, Level, Queue, QueueBuilder, QueueLocal};
pub use objects::sampler::{Addressing, Coordinates, Filter, Sampler};
pub use objects::transfer::{Download, HostData, HostDataMut, Scope, ScopedRead, scope};
pub use order::Access;
pub use order::event::Event;
