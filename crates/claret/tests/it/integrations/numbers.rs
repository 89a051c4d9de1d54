use claret::ErrorKind;
use claret::vector::Half4;
use glam::{Mat4, Quat, Vec3, Vec3A, Vec4};
use half::f16;
use num_complex::Complex32;
use skips::{Need, lacks};

use crate::common::{assert_error, queue};

claret::kernels! {
    unsafe extern source(r"
        kernel void turn(global float2 *z, float2 by) {
            float2 v = z[get_global_id(0)];
            z[get_global_id(0)] = (float2)(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x);
        }
        kernel void scale(global half *x, float by) {
            vstore_half(by * vload_half(get_global_id(0), x), get_global_id(0), x);
        }
        kernel void transform(global float4 *to, global const float *from, float16 m, float3 shift) {
            float3 p = vload3(get_global_id(0), from) + shift;
            to[get_global_id(0)] = m.s0123 * p.x + m.s4567 * p.y + m.s89ab * p.z + m.scdef;
        }
    ") {
        safe fn turn(z: &mut [Complex32], by: Complex32) where items = z.len();
        safe fn scale(x: &mut [f16], by: f32) where items = x.len();
        safe fn transform(to: &mut [Vec4], from: &[Vec3] as "global const float*", m: Mat4, shift: Vec3A)
            where items = to.len(), from.len() == to.len();
    }
}

claret::kernels! {
    unsafe extern source(r"
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void add_halves(global half4 *x, half term) { x[get_global_id(0)] += term; }
    ") {
        safe fn add_halves(x: &mut [Half4], term: f16) where items = x.len();
    }
}

claret::kernels! {
    unsafe extern source("kernel void of_floats(global float *x) {}") {
        safe fn of_floats(x: &mut [Complex32]) where items = x.len();
    }
}

#[test]
fn a_complex_number_is_a_float2_in_buffers_and_by_value() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let queue = queue();
    let (host, by) = (
        [Complex32::new(1.0, 2.0), Complex32::I],
        Complex32::new(3.0, -4.0),
    );
    let mut z = queue.upload(&host).unwrap();
    turn(&queue, &mut z, by).unwrap();
    assert_eq!(queue.download(&z).unwrap(), host.map(|z| z * by));
    assert_error(
        of_floats(&queue, &mut z),
        ErrorKind::Build,
        &["float2", "float*"],
    );
}

#[test]
fn halves_are_loaded_and_stored_on_any_device() {
    let queue = queue();
    let mut x = queue
        .upload(&[1.5, -0.25, 300.0].map(f16::from_f32))
        .unwrap();
    scale(&queue, &mut x, 2.0).unwrap();
    assert_eq!(
        queue.download(&x).unwrap(),
        [3.0, -0.5, 600.0].map(f16::from_f32)
    );
}

#[test]
fn halves_are_passed_and_added_where_the_device_has_them() {
    let queue = queue();
    if lacks(Need::Extension("cl_khr_fp16")) {
        return;
    }
    let halves = |lanes: [f32; 4]| Half4::from(lanes.map(f16::from_f32));
    let mut x = queue.upload(&[halves([1.0, 2.0, 3.0, 4.0])]).unwrap();
    add_halves(&queue, &mut x, f16::from_f32(0.5)).unwrap();
    assert_eq!(queue.download(&x).unwrap(), [halves([1.5, 2.5, 3.5, 4.5])]);
}

#[test]
fn a_kernel_transforms_points_as_glam_does() {
    let queue = queue();
    let points = [Vec3::new(1.0, 2.0, 3.0), Vec3::new(-4.0, 0.5, 6.0)];
    let matrix =
        Mat4::from_rotation_translation(Quat::from_rotation_y(0.7), Vec3::new(9.0, 8.0, 7.0));
    let shift = Vec3::new(0.25, 0.5, 0.75);
    let (from, mut to) = (queue.upload(&points).unwrap(), queue.zeroed(2).unwrap());
    transform(&queue, &mut to, &from, matrix, shift.into()).unwrap();
    for (found, point) in queue.download(&to).unwrap().into_iter().zip(points) {
        assert!(
            found.abs_diff_eq(matrix * (point + shift).extend(1.0), 1e-4),
            "{found}"
        );
    }
}
