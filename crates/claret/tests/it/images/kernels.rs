//! Images and samplers as the arguments of kernels.

use claret::ErrorKind::{Build, InvalidInput, WrongContext};
use claret::image::{D2, ReadWrite, Rgba};
use claret::{
    Addressing, Coordinates, Filter, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray,
    Image3d, KernelAccess, Program, Queue, Reference, Sampler, Version,
};
use skips::{Need, lacks, supported};

use super::queue;
use crate::common::assert_error;

type Picture = Image2d<Rgba<f32>>;

claret::kernels! {
    unsafe extern "kernels.cl" {
        safe fn mirror(#[out] to: &mut Picture, from: &Picture, sampler: &Sampler)
            where items = [to.width(), to.height()], from.width() == to.width();
        safe fn sample(reds: &mut [f32], xs: &[f32], from: &Picture, sampler: &Sampler)
            where items = reds.len(), xs.len() == reds.len();
        safe fn mark_first(to: &mut Picture) where items = 1;
    }
}

fn reds(queue: &Queue, reds: &[f32]) -> Picture {
    let pixels: Vec<_> = reds.iter().map(|&red| [red, 0.0, 0.0, 1.0]).collect();
    Picture::upload(queue, [reds.len(), 1], &pixels).unwrap()
}

fn nearest(queue: &Queue) -> Sampler {
    Sampler::new(
        queue.context(),
        Coordinates::Pixels,
        Addressing::CLAMP_TO_EDGE,
        Filter::NEAREST,
    )
    .unwrap()
}

#[test]
fn a_kernel_on_a_second_queue_reads_one_image_and_writes_another() {
    let Some(queue) = queue() else { return };
    let (from, other) = (
        reds(&queue, &[1.0, 2.0, 3.0]),
        Queue::new(queue.context()).unwrap(),
    );
    let mut to = Picture::new(queue.context(), [3, 1]).unwrap();
    mirror(&other, &mut to, &from, &nearest(&queue)).unwrap();
    assert_eq!(
        queue.download_image(&to).unwrap(),
        [3.0, 2.0, 1.0].map(|red| [red, 0.0, 0.0, 1.0])
    );
}

#[test]
fn the_pixels_that_a_kernel_leaves_are_zeros() {
    let Some(queue) = queue() else { return };
    let mut to = Picture::new(queue.context(), [2, 1]).unwrap();
    mark_first(&queue, &mut to).unwrap();
    assert_eq!(queue.download_image(&to).unwrap(), [[1.0; 4], [0.0; 4]]);
}

#[test]
fn each_sampler_reads_as_the_specification_says_and_tells_its_settings() {
    use Coordinates::{Normalized, Pixels};
    let Some(queue) = queue() else { return };
    let from = reds(&queue, &[1.0, 2.0, 4.0, 8.0]);
    for (coordinates, addressing, filter, xs, expected) in [
        (
            Pixels,
            Addressing::NONE,
            Filter::NEAREST,
            [0.5, 2.9],
            [1.0, 4.0],
        ),
        (
            Pixels,
            Addressing::CLAMP_TO_EDGE,
            Filter::NEAREST,
            [-3.0, 9.0],
            [1.0, 8.0],
        ),
        (
            Pixels,
            Addressing::CLAMP,
            Filter::NEAREST,
            [-3.0, 1.5],
            [0.0, 2.0],
        ),
        (
            Pixels,
            Addressing::CLAMP_TO_EDGE,
            Filter::LINEAR,
            [1.0, 3.0],
            [1.5, 6.0],
        ),
        (
            Normalized,
            Addressing::REPEAT,
            Filter::NEAREST,
            [1.125, -0.125],
            [1.0, 8.0],
        ),
        (
            Normalized,
            Addressing::MIRRORED_REPEAT,
            Filter::NEAREST,
            [1.125, -0.125],
            [8.0, 1.0],
        ),
    ] {
        let Some(sampler) = supported(
            Need::Version(1, 1),
            Sampler::new(queue.context(), coordinates, addressing, filter),
        ) else {
            continue;
        };
        let told = (
            sampler.coordinates().unwrap(),
            sampler.addressing().unwrap(),
            sampler.filter().unwrap(),
        );
        assert_eq!(told, (coordinates, addressing, filter));
        let mut read = queue.zeroed(2).unwrap();
        sample(
            &queue,
            &mut read,
            &queue.upload(&xs).unwrap(),
            &from,
            &sampler,
        )
        .unwrap();
        assert_eq!(queue.download(&read).unwrap(), expected, "{sampler:?}");
    }
}

#[test]
fn a_sampler_and_an_image_can_be_dropped_before_their_kernel_starts() {
    let Some(queue) = queue() else { return };
    let (mut read, xs) = (queue.zeroed(1).unwrap(), queue.upload(&[-5.0]).unwrap());
    sample(
        &queue,
        &mut read,
        &xs,
        &reds(&queue, &[1.0]),
        &nearest(&queue),
    )
    .unwrap();
    // A user event would put the releases off, so a long fill holds the kernel back instead.
    let (from, mut ballast) = (
        reds(&queue, &[3.0, 4.0]),
        queue.zeroed::<u8>(64 << 20).unwrap(),
    );
    queue.fill(&mut ballast, 1).unwrap();
    sample(&queue, &mut read, &xs, &from, &nearest(&queue)).unwrap();
    drop(from);
    let _in_its_place = Sampler::new(
        queue.context(),
        Coordinates::Pixels,
        Addressing::CLAMP,
        Filter::NEAREST,
    )
    .unwrap();
    assert_eq!(queue.download(&read).unwrap(), [3.0]);
}

#[test]
fn an_adopted_sampler_holds_a_reference_of_its_own() {
    let Some(queue) = queue() else { return };
    let sampler = nearest(&queue);
    // SAFETY: the sampler is alive.
    let adopted = unsafe { Sampler::from_raw(sampler.as_raw(), Reference::Retain) }.unwrap();
    assert_eq!(
        (adopted.reference_count().unwrap(), adopted.context()),
        (2, queue.context())
    );
    drop(sampler);
    assert_eq!(adopted.reference_count().unwrap(), 1);
}

#[test]
fn arguments_against_their_flags_or_of_another_context_are_refused() {
    let (Some(queue), Some(other)) = (queue(), queue()) else {
        return;
    };
    let made = |access| {
        Picture::builder([1, 1])
            .kernel_access(access)
            .build(queue.context())
            .unwrap()
    };
    let (mut source, mut target, sampler) = (
        made(KernelAccess::ReadOnly),
        made(KernelAccess::WriteOnly),
        nearest(&queue),
    );
    assert_error(
        mirror(&queue, &mut source, &target, &sampler),
        InvalidInput,
        &["read-only"],
    );
    assert_error(target.read_write(), InvalidInput, &["write-only"]);
    assert_error(
        mirror(&queue, &mut target, &source, &nearest(&other)),
        WrongContext,
        &["the sampler"],
    );
    mirror(&queue, &mut target, &source, &sampler).unwrap();
}

#[test]
fn a_declaration_with_the_wrong_kind_or_access_does_not_build() {
    mod wrong {
        use super::*;
        claret::kernels! {
            unsafe extern "kernels.cl" {
                #[link_name = "mark_first"]
                pub safe fn only_reads(to: &Picture) where items = 1;
            }
            unsafe extern "kernels.cl" {
                #[link_name = "mark_first"]
                pub safe fn volume(to: &mut Image3d<Rgba<f32>>) where items = 1;
            }
        }
    }
    let Some(queue) = queue() else { return };
    assert_error(
        wrong::only_reads(&queue, &reds(&queue, &[1.0])),
        Build,
        &["mark_first"],
    );
    let mut volume = Image3d::new(queue.context(), [2, 2, 2]).unwrap();
    assert_error(wrong::volume(&queue, &mut volume), Build, &["mark_first"]);
}

#[test]
fn every_kind_reaches_a_kernel_with_its_axes_in_order() {
    claret::kernels! {
        unsafe extern "kinds.cl" {
            safe fn last_pixels(
                reds: &mut [u32], a: &Image1d<Rgba<u32>>, b: &Image1dBuffer<Rgba<u32>>, c: &Image1dArray<Rgba<u32>>,
                d: &Image2dArray<Rgba<u32>>, e: &Image3d<Rgba<u32>>,
            ) where items = 1, reds.len() == 5;
        }
    }
    let Some(queue) = queue() else { return };
    let data: Vec<_> = (0..24).map(|index| [index; 4]).collect();
    let Some(a) = supported(
        Need::Version(1, 2),
        Image1d::upload(&queue, [2], &data[..2]),
    ) else {
        return;
    };
    let b = Image1dBuffer::upload(&queue, [3], &data[..3]).unwrap();
    let c = Image1dArray::upload(&queue, [2, 3], &data[..6]).unwrap();
    let d = Image2dArray::upload(&queue, [2, 3, 4], &data).unwrap();
    let e = Image3d::upload(&queue, [4, 3, 2], &data).unwrap();
    let mut reds = queue.zeroed(5).unwrap();
    last_pixels(&queue, &mut reds, &a, &b, &c, &d, &e).unwrap();
    assert_eq!(queue.download(&reds).unwrap(), [1, 2, 5, 23, 23]);
}

#[test]
fn a_kernel_reads_and_writes_one_image() {
    let Some(queue) = queue() else { return };
    if lacks(Need::ReadWriteImages) {
        return;
    }
    let source = "kernel void twice(read_write image2d_t x) { write_imagef(x, (int2)(0), 2 * read_imagef(x, (int2)(0))); }";
    let language = if queue.device().version() >= Version::V3_0 {
        "-cl-std=CL3.0"
    } else {
        "-cl-std=CL2.0"
    };
    let program = Program::builder()
        .text("twice.cl", source)
        .option(language)
        .build(queue.context())
        .unwrap();
    let mut picture = reds(&queue, &[3.0]);
    let both: ReadWrite<'_, D2, Rgba<f32>> = picture.read_write().unwrap();
    // SAFETY: the kernel takes such an image, and touches its first pixel.
    unsafe { program.kernel("twice").unwrap().launch(&queue, 1, (both,)) }.unwrap();
    assert_eq!(
        queue.download_image(&picture).unwrap(),
        [[6.0, 0.0, 0.0, 2.0]]
    );
}
