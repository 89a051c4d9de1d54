//! Where pixels are kept: flags, buffers, queries and raw handles.

use std::sync::mpsc;
use std::time::Duration;

use claret::ErrorKind::{InvalidInput, OutOfBounds};
use claret::image::{Rgba, Unorm8};
use claret::{
    HostAccess, Image1dBuffer, Image2d, Image2dArray, Image3d, KernelAccess, MemoryFlags,
    MemoryKind, Queue, RectLayout, Reference, sys,
};
use skips::{Need, lacks, supported};

use super::{pixels, queue};
use crate::common::assert_error;

#[test]
fn an_image_answers_its_queries() {
    let Some(queue) = queue() else { return };
    let builder = Image2dArray::<Rgba<f32>>::builder([5, 4, 3])
        .kernel_access(KernelAccess::ReadOnly)
        .storage(claret::Storage::HostReachable);
    let Some(layers) = supported(Need::Version(1, 2), builder.build(queue.context())) else {
        return;
    };
    assert_eq!(
        format!("{layers:?}"),
        "2D image array of [5, 4, 3] pixels in CL_RGBA of CL_FLOAT"
    );
    assert!(layers.row_pitch_bytes().unwrap() >= 5 * 16);
    assert!(layers.slice_pitch_bytes().unwrap() >= 4 * layers.row_pitch_bytes().unwrap());
    assert_eq!(
        (layers.mip_levels().unwrap(), layers.samples().unwrap()),
        (0, 0)
    );
    assert_eq!(layers.object().kind().unwrap(), MemoryKind::IMAGE_2D_ARRAY);
    assert_eq!(
        layers.object().flags().unwrap(),
        MemoryFlags::READ_ONLY | MemoryFlags::ALLOC_HOST_PTR
    );
    assert!(layers.buffer().is_none() && layers.object().parent().is_none());
    if lacks(Need::Callbacks) {
        return;
    }
    let (sender, destroyed) = mpsc::channel();
    layers
        .object()
        .on_destroy(move || sender.send(()).unwrap())
        .unwrap();
    drop(layers);
    destroyed.recv_timeout(Duration::from_secs(30)).unwrap();
}

#[test]
fn an_image_that_the_host_cannot_reach_still_starts_from_host_pixels() {
    let Some(queue) = queue() else { return };
    let builder = Image2d::<Rgba<u8>>::builder([3, 2]).host_access(HostAccess::None);
    let Some(mut hidden) = supported(
        Need::Version(1, 2),
        builder.upload(&queue, &pixels(6), RectLayout::PACKED),
    ) else {
        return;
    };
    assert_error(
        queue.download_image(&hidden),
        InvalidInput,
        &["forbids reading"],
    );
    assert_error(
        queue.write_image(&mut hidden, &pixels(6)),
        InvalidInput,
        &["forbids writing"],
    );
    let mut buffer = queue.zeroed(6).unwrap();
    queue.copy_image_to_buffer(&mut buffer, &hidden).unwrap();
    assert_eq!(queue.download(&buffer).unwrap(), pixels(6));
}

#[test]
fn an_image_and_its_buffer_are_ordered_across_queues() {
    let Some(queue) = queue() else { return };
    let (other, builder) = (
        Queue::new(queue.context()).unwrap(),
        Image1dBuffer::<Rgba<u8>>::builder([6]),
    );
    if supported(Need::Version(1, 2), builder.build(queue.context())).is_none() {
        return;
    }
    let rejected = builder.over(queue.upload(&pixels(5)).unwrap()).unwrap_err();
    assert_eq!(
        (
            rejected.error.kind(),
            queue.download(&rejected.value).unwrap()
        ),
        (OutOfBounds, pixels(5))
    );
    let mut row = builder.over(queue.zeroed(7).unwrap()).unwrap();
    assert_eq!(
        row.object().parent().unwrap().kind().unwrap(),
        MemoryKind::BUFFER
    );
    other.write_image(&mut row, &pixels(6)).unwrap();
    queue
        .fill(
            &mut row.buffer_mut().unwrap().slice_mut(..1).unwrap(),
            [7; 4],
        )
        .unwrap();
    let expected = [&[[7; 4]], &pixels(6)[1..], &[[0; 4]]].concat();
    assert_eq!(other.download_image(&row).unwrap(), expected[..6]);
    assert_eq!(
        queue.download(&row.into_buffer().unwrap()).unwrap(),
        expected
    );
}

#[test]
fn a_picture_over_a_buffer_keeps_its_pitch() {
    let Some(queue) = queue() else { return };
    let (builder, data) = (Image2d::<Rgba<u8>>::builder([3, 2]), pixels(512));
    let Some(picture) = supported(
        Need::Images2dOverBuffers,
        builder.over(queue.upload(&data).unwrap(), 256),
    ) else {
        return;
    };
    assert_eq!(picture.row_pitch_bytes().unwrap(), 1024);
    assert_eq!(
        queue.download_image(&picture).unwrap(),
        [&data[..3], &data[256..259]].concat()
    );
    let rejected = builder.over(picture.into_buffer().unwrap(), 2).unwrap_err();
    assert_error(
        Err::<(), _>(rejected.error),
        InvalidInput,
        &["8 bytes", "12"],
    );
    assert_error(
        builder.over(rejected.value, 512),
        OutOfBounds,
        &["2 rows of 2048 bytes"],
    );
}

#[test]
fn a_lent_image_is_zeroed_and_ordered_and_can_be_adopted() {
    let Some(queue) = queue() else { return };
    let (api, other) = (sys::load().unwrap(), Queue::new(queue.context()).unwrap());
    let mut picture = Image2d::<Rgba<u8>>::new(queue.context(), [2, 1]).unwrap();
    static PIXEL: [u8; 4] = [1, 2, 3, 4];
    // SAFETY: the handle is lent, the pixel is static, and it lies in the image.
    let write = |raw| unsafe {
        let (origin, size, none) = ([1, 0, 0], [1; 3], std::ptr::null_mut());
        let status = api.clEnqueueWriteImage(
            queue.as_raw(),
            raw,
            0,
            origin.as_ptr(),
            size.as_ptr(),
            0,
            0,
            PIXEL.as_ptr().cast(),
            0,
            none,
            none,
        );
        assert_eq!((status, api.clRetainMemObject(raw)), (0, 0));
        raw
    };
    let raw = queue.lend_image_mut(&mut picture, write).unwrap();
    assert_eq!(other.download_image(&picture).unwrap(), [[0; 4], PIXEL]);
    drop(picture);
    // SAFETY: we hold a reference, which a refusal leaves with us, and the image is not wrapped.
    let adopted = unsafe {
        assert_error(
            Image3d::<Rgba<u8>>::from_raw(raw, Reference::Take),
            InvalidInput,
            &["IMAGE2D", "3D image"],
        );
        assert_error(
            Image2d::<Rgba<Unorm8>>::from_raw(raw, Reference::Take),
            InvalidInput,
            &["CL_UNSIGNED_INT8"],
        );
        Image2d::<Rgba<u8>>::from_raw(raw, Reference::Take).unwrap()
    };
    assert_eq!(
        (adopted.size(), adopted.context()),
        ([2, 1], queue.context())
    );
    assert_eq!(queue.download_image(&adopted).unwrap(), [[0; 4], PIXEL]);
}

#[test]
fn an_image_whose_contents_are_discarded_reads_as_zeros() {
    let Some(queue) = queue() else { return };
    let mut picture = Image2d::<Rgba<u8>>::upload(&queue, [2, 2], &pixels(4)).unwrap();
    if supported(
        Need::Version(1, 2),
        queue.migrate_image_discarding(&mut picture, claret::Destination::Device),
    )
    .is_some()
    {
        assert_eq!(queue.download_image(&picture).unwrap(), [[0; 4]; 4]);
    }
}

#[test]
fn an_image_can_lie_in_the_hosts_own_memory() {
    let Some(queue) = queue() else { return };
    let mut host = claret::PageAligned::zeroed(2).unwrap();
    host.copy_from_slice(&[[1u32; 4], [2; 4]]);
    let Some(buffer) = supported(
        Need::Callbacks,
        claret::Buffer::builder(&queue)
            .backed_by(host)
            .map_err(claret::Error::from),
    ) else {
        return;
    };
    let row = claret::Image1dBuffer::<Rgba<u32>>::builder([2]).over(buffer);
    let Some(row) = supported(Need::Version(1, 2), row.map_err(claret::Error::from)) else {
        return;
    };
    assert_eq!(queue.download_image(&row).unwrap(), [[1; 4], [2; 4]]);
}

#[test]
fn the_driver_lets_kernels_read_the_buffer_of_a_write_only_image() {
    let Some(queue) = queue() else { return };
    let builder = Image1dBuffer::<Rgba<u32>>::builder([2]).kernel_access(KernelAccess::WriteOnly);
    let Some(mut row) = supported(Need::Version(1, 2), builder.build(queue.context())) else {
        return;
    };
    let is_write_only =
        |flags: claret::Result<MemoryFlags>| flags.unwrap().contains(MemoryFlags::WRITE_ONLY);
    assert!(is_write_only(row.object().flags()));
    assert_error(row.read_write(), InvalidInput, &["write-only"]);
    queue.fill_image(&mut row, [7; 4]).unwrap();
    // Any kernel that is given it as `&mut` may read it.
    let buffer = row.into_buffer().unwrap();
    assert!(!is_write_only(buffer.object().unwrap().flags()));
    assert_eq!(queue.download(&buffer).unwrap(), [[7; 4]; 2]);
}
