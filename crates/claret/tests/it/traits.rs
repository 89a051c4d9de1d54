//! The standard traits of the public types.

use std::collections::HashSet;
use std::error::Error as _;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use claret::image::{D2, ImageBuilder, MappedImage, MappedImageMut, ReadWrite, View, ViewMut};
use claret::*;

use crate::common::queue;

const fn shared<T: Send + Sync>() {}
const fn survives_panics<T: UnwindSafe + RefUnwindSafe>() {}

const _: () = {
    shared::<(
        Platform,
        Device,
        DeviceType,
        Partition,
        PciAddress,
        Uuid,
        Version,
        CompilerBug,
    )>();
    shared::<(Context, ContextBuilder, Pool, PoolStats, Reference)>();
    shared::<(
        Queue,
        QueueBuilder,
        QueueLocal<u8>,
        DeviceQueue,
        Level,
        CommandBuffer,
    )>();
    shared::<(
        Program,
        ProgramBuilder,
        ProgramCache,
        CompiledProgram,
        Linker,
    )>();
    shared::<(
        Kernel,
        Argument,
        Local<f32>,
        Shape,
        Extent,
        Access,
        FailureReport,
    )>();
    shared::<(
        Event,
        UserEvent,
        Error,
        ErrorKind,
        Rejected<Vec<f32>>,
        Pending<Vec<f32>>,
    )>();
    shared::<(
        Buffer<f32>,
        BufferBuilder<f32>,
        &Slice<f32>,
        SliceRef<f32>,
        SliceMut<f32>,
    )>();
    shared::<(
        Pinned<f32>,
        PageAligned<f32>,
        Scope,
        ScopedRead<f32>,
        Atomics<u32>,
    )>();
    shared::<(Mapped<f32>, MappedMut<f32>, MappedWriter<f32>)>();
    shared::<(
        MemoryObject,
        MemoryFlags,
        MemoryKind,
        RectLayout,
        Storage,
        Destination,
    )>();
    shared::<(
        HostAccess,
        KernelAccess,
        Pipe<f32>,
        PipeReader<f32>,
        PipeWriter<f32>,
    )>();
    shared::<(
        Image2d,
        ImageBuilder<D2>,
        View<D2>,
        ViewMut<D2>,
        ReadWrite<D2>,
    )>();
    shared::<(
        MappedImage<D2>,
        MappedImageMut<D2>,
        image::Format,
        image::Color,
    )>();
    shared::<(Sampler, Addressing, Coordinates, Filter)>();
    shared::<(
        DeviceArray<f32>,
        ArrayView<f32>,
        ArrayViewMut<f32>,
        array::Layout,
    )>();
    shared::<(
        CType,
        CStruct,
        CField,
        Foreign<u8>,
        vector::Float4,
        typed::ParameterKind,
    )>();
    shared::<(
        checks::Check,
        checks::Suite,
        checks::Finding,
        checks::Outcome,
    )>();
    shared::<(
        info::Entry,
        info::Value,
        info::Parameter,
        info::Times,
        info::NameVersion,
    )>();
    shared::<(
        sharing::Acquired,
        sharing::Semaphore,
        sharing::gl::ObjectKind,
    )>();
    shared::<(sharing::direct3d::Direct3d, sharing::direct3d::DeviceSet)>();
    shared::<(
        Selector,
        Status,
        image::ChannelOrder,
        image::ChannelType,
        info::DotProductAcceleration,
    )>();
    survives_panics::<Error>();

    const fn sent<T: Send>() {}
    sent::<PendingMap<Mapped<f32>>>();
};

#[test]
#[expect(clippy::mutable_key_type, reason = "only the handles are hashed")]
fn queues_and_contexts_are_keys_by_their_handles() {
    let first = queue();
    let (second, marker) = (
        Queue::new(first.context()).unwrap(),
        first.marker().unwrap(),
    );
    let queues = HashSet::from([first.clone(), first.after([&marker]), second.clone()]);
    assert_eq!(queues.len(), 2);
    let other = Context::new(first.device()).unwrap();
    let contexts = HashSet::from([first.context(), second.context(), &other]);
    assert_eq!(contexts.len(), 2);
}

#[test]
fn the_error_of_a_missing_file_leads_to_the_systems_own() {
    let builder = Program::builder().file("no such file.cl");
    let error = builder.build(queue().context()).unwrap_err();
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let system = causes.find_map(|cause| cause.downcast_ref::<io::Error>());
    assert_eq!(system.map(io::Error::kind), Some(io::ErrorKind::NotFound));
    assert!(Error::new(ErrorKind::Driver, "no cause").source().is_none());
}
