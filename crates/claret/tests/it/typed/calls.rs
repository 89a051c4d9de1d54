use claret::vector::{Float3, Int2};
use claret::{Local, Shape};
use skips::{Need, lacks, skip};

use super::{assert_refused, queue};

claret::kernels! {
    unsafe extern source(r"
        kernel void saxpy(global float *y, global const float *x, float a, ulong n) {
            size_t i = get_global_id(0);
            if (i < n) y[i] += a * x[i];
        }
        kernel void Weigh(global int *out, constant int *weights, global const int *bias,
                          global int *copy) {
            size_t i = get_global_id(0);
            out[i] = weights[i] + (bias ? bias[i] : 100);
            if (copy) copy[i] = out[i];
        }
        kernel void reverse(global uint *data, local uint *scratch) {
            size_t i = get_local_id(0);
            scratch[i] = data[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            data[i] = scratch[get_local_size(0) - 1 - i];
        }
        kernel void every_size(global long *out, char a, uchar b, short c, ushort d, long e,
                               float3 f, int2 in) {
            out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f.z; out[6] = in.y;
        }
        kernel void nothing(void) {}
    ") {
        safe fn saxpy(y: &mut [f32], x: &[f32], a: f32, n: u64 = y.len())
            where items = y.len(), x.len() >= y.len();

        #[link_name = "Weigh"]
        safe fn weigh(
            #[out] out: &mut [i32],
            #[constant] weights: &[i32],
            bias: Option<&[i32]>,
            copy: Option<&mut [i32]>,
        ) where
            items = out.len(),
            weights.len() == out.len(),
            bias.is_none() || bias.len() == out.len(),
            copy.is_none() || copy.len() == out.len();

        fn reverse(data: &mut [u32], scratch: Local<u32>);

        safe fn every_size(out: &mut [i64], a: i8, b: u8, c: i16, d: u16, e: i64, f: Float3, r#in: Int2)
            where items = 1, out.len() == 7;

        safe fn nothing() where items = 1;

        #[cfg(any())]
        safe fn left_out(x: NoSuchType) where items = 1;
    }

    #[include_dir("kernel files/include")]
    #[define(EXTRA = "(0.25f + 0.25f)")]
    #[option("-cl-mad-enable")]
    unsafe extern "kernel files/scale.cl" {
        safe fn scale(y: &mut [f32], n: u32 = y.len()) where items >= n;
    }

    unsafe extern source(concat!("kernel void seven(global int *y) { *y = ", 7, "; }")) {
        safe fn seven(y: &mut [i32]) where items = 1, !y.is_empty();
    }

    unsafe extern source(r"
        typedef struct { short low, high; } pair;
        kernel void old(volatile global uint *count, global float *x, global void *bytes, pair p,
                        constant const int *rows) {
            atomic_add(count, (uint)x[0] + *(global uchar *)bytes + p.high + rows[3]);
        }
    ") {
        safe fn old(
            count: &mut [u32] as "volatile global uint*",
            x: &[f32] as "global float*",
            bytes: &[u8] as "global void*",
            p: u32 as "pair",
            rows: &[[i32; 2]] as "constant const int*",
        ) where items = 2, count.len() > 0, x.len() > 0, bytes.len() > 0, rows.len() > 1;
    }

    unsafe extern source(r"
        kernel void add(global T *y, T step) { y[get_global_id(0)] += step * (T)N; }
    ") {
        safe fn add<T, const N: i32>(y: &mut [T], step: T) where items = y.len();
    }
}

#[test]
fn a_safe_kernel_is_called_like_a_function() -> claret::Result<()> {
    if lacks(Need::Version(1, 1)) {
        return Ok(());
    }
    let queue = queue();
    let x = queue.upload(&[1.0f32, 2.0, 3.0])?;
    let mut y = queue.filled(10.0, x.len())?;
    saxpy(&queue, &mut y, &x, 2.0)?;
    saxpy(&queue, &mut y.slice_mut(..2)?, &x, 1.0)?;
    saxpy(&queue, &mut y.slice_mut(..0)?, &x, 1.0)?;
    assert_eq!(queue.download(&y)?, [13.0, 16.0, 16.0]);
    nothing(&queue)
}

#[test]
fn a_broken_condition_shows_its_figures_and_launches_nothing() -> claret::Result<()> {
    let queue = queue();
    let (x, mut y) = (queue.filled(1.0, 2)?, queue.filled(10.0, 3)?);
    let parts = [
        "`saxpy`",
        "`x.len() >= y.len()` is false, with x.len() = 2, y.len() = 3",
    ];
    assert_refused(saxpy(&queue, &mut y, &x, 2.0), &parts);
    assert_eq!(queue.download(&y)?, [10.0; 3]);
    Ok(())
}

#[test]
fn optional_buffers_arrive_as_null() -> claret::Result<()> {
    let queue = queue();
    let (weights, bias) = (queue.upload(&[1, 2])?, queue.upload(&[10, 20])?);
    let (mut out, mut copy) = (queue.zeroed(2)?, queue.zeroed(2)?);
    weigh(&queue, &mut out, &weights, Some(&bias), Some(&mut copy))?;
    weigh(&queue, &mut out, &weights, None, None)?;
    assert_eq!(
        (queue.download(&out)?, queue.download(&copy)?),
        (vec![101, 102], vec![11, 22])
    );
    assert_refused(
        weigh(&queue, &mut out, &weights, Some(&bias.slice(..1)?), None),
        &["bias.len() = 1"],
    );
    Ok(())
}

#[test]
fn a_kernel_with_no_declared_shape_takes_one() -> claret::Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    let queue = queue();
    let mut data = queue.upload(&[1, 2, 3, 4])?;
    // SAFETY: one group has an item and a scratch element for each element.
    unsafe { reverse(&queue, Shape::items(4).group(4), &mut data, Local::new(4))? };
    assert_eq!(queue.download(&data)?, [4, 3, 2, 1]);
    Ok(())
}

#[test]
fn scalars_and_vectors_arrive_whole() -> claret::Result<()> {
    let queue = queue();
    let mut out = queue.zeroed(7)?;
    every_size(
        &queue,
        &mut out,
        -1,
        255,
        -300,
        65535,
        i64::MIN,
        [1.0, 2.0, 3.0].into(),
        Int2::new(4, 5),
    )?;
    assert_eq!(
        queue.download(&out)?,
        [-1, 255, -300, 65535, i64::MIN, 3, 5]
    );
    Ok(())
}

#[test]
fn a_file_is_embedded_with_its_headers_and_defines() -> claret::Result<()> {
    let queue = queue();
    let mut y = queue.upload(&[2.0, 4.0])?;
    scale(&queue, &mut y)?;
    assert_eq!(queue.download(&y)?, [5.0, 10.0]);
    Ok(())
}

#[test]
fn the_source_may_be_a_constant_expression() -> claret::Result<()> {
    let queue = queue();
    let mut y = queue.zeroed(1)?;
    seven(&queue, &mut y)?;
    assert_eq!(queue.download(&y)?, [7]);
    Ok(())
}

#[test]
fn stated_types_bind_an_existing_file_unchanged() -> claret::Result<()> {
    let queue = queue();
    let mut count = queue.zeroed(1)?;
    let (x, bytes, rows) = (
        queue.upload(&[1.0])?,
        queue.upload(&[20])?,
        queue.upload(&[[0, 0], [0, 4000]])?,
    );
    old(
        &queue,
        &mut count,
        &x,
        &bytes,
        bytemuck::cast([0i16, 300]),
        &rows,
    )?;
    assert_eq!(queue.download(&count)?, [2 * 4321]);
    Ok(())
}

#[test]
fn each_instance_of_a_generic_kernel_has_its_own_code() -> claret::Result<()> {
    let queue = queue();
    let (mut ints, mut pairs) = (queue.zeroed::<i32>(1)?, queue.zeroed::<Int2>(1)?);
    for _ in 0..2 {
        add::<_, 100>(&queue, &mut ints, 1)?;
        add::<_, -1>(&queue, &mut ints, 1)?;
        add::<_, 100>(&queue, &mut pairs, Int2::new(1, 2))?;
    }
    assert_eq!(
        (queue.download(&ints)?, queue.download(&pairs)?),
        (vec![198], vec![Int2::new(200, 400)])
    );
    Ok(())
}

#[test]
fn cargo_watches_an_embedded_file_and_its_headers() -> claret::Result<()> {
    let Ok(watched) = std::fs::read_to_string(std::env::current_exe()?.with_extension("d")) else {
        skip!("the test is not beside the list of what it was compiled from");
        return Ok(());
    };
    assert!(
        ["scale.cl", "real.h", "factor.h"]
            .iter()
            .all(|file| watched.contains(file))
    );
    Ok(())
}

#[test]
fn a_refused_argument_is_called_by_its_declared_name() -> claret::Result<()> {
    let (queue, other) = (queue(), claret::Queue::best()?);
    let (mut y, x) = (queue.zeroed(2)?, queue.zeroed(3)?);
    assert_refused(
        saxpy(&queue, &mut y, &x.slice(1..)?, 1.0),
        &["argument `x`", "byte 4", "Queue::duplicate"],
    );
    assert_refused(
        saxpy(&queue, &mut other.zeroed(2)?, &x, 1.0),
        &["argument `y`", "another context"],
    );
    Ok(())
}
