use claret::image::Rgba;
use claret::{Image2d, Queue, Sampler};
use skips::{Need, lacks};

use super::{assert_refused, queue};

claret::kernels! {
    unsafe extern source(r"
        kernel void mirror(write_only image2d_t to, read_only image2d_t from) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, (int2)(get_image_width(from) - 1 - at.x, at.y)));
        }
    ") {
        safe fn mirror(#[out] to: &mut Image2d<Rgba<f32>>, from: &Image2d<Rgba<f32>>)
            where items = to.size(), from.size() == to.size();
    }

    unsafe extern runtime {
        fn sample(picture: &Image2d, sampler: &Sampler);
    }
}

fn queue_with_images() -> Option<Queue> {
    (!lacks(Need::Images)).then(queue)
}

#[test]
fn an_images_size_is_a_shape_and_can_be_compared() -> claret::Result<()> {
    let Some(queue) = queue_with_images() else {
        return Ok(());
    };
    let from = Image2d::upload(
        &queue,
        [2, 2],
        &[1.0, 2.0, 3.0, 4.0].map(|value| [value; 4]),
    )?;
    let mut to = Image2d::new(queue.context(), [2, 2])?;
    mirror(&queue, &mut to, &from)?;
    assert_eq!(
        queue.download_image(&to)?,
        [2.0, 1.0, 4.0, 3.0].map(|value| [value; 4])
    );
    let mut taller = Image2d::new(queue.context(), [2, 3])?;
    assert_refused(
        mirror(&queue, &mut taller, &from),
        &["from.size() = [2, 2], to.size() = [2, 3]"],
    );
    Ok(())
}

#[test]
fn a_wrong_kind_of_image_or_access_names_the_parameter() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let Some(queue) = queue_with_images() else {
        return;
    };
    let build = |parameters| {
        let source = format!("typedef image2d_t texture;\nkernel void sample({parameters}) {{}}");
        // SAFETY: nothing is launched.
        unsafe { SampleKernel::builder().text("sample.cl", source) }.build(&queue)
    };
    build("image2d_t picture, const sampler_t sampler").unwrap();
    build("texture picture, sampler_t sampler").unwrap();
    assert_refused(
        build("write_only image2d_t picture, sampler_t sampler"),
        &["`picture`", "`__write_only image2d_t`"],
    );
    assert_refused(
        build("image3d_t picture, sampler_t sampler"),
        &["`picture`", "image3d_t"],
    );
    assert_refused(
        build("image2d_t picture, ulong sampler"),
        &["`sampler`", "`ulong`"],
    );
}
