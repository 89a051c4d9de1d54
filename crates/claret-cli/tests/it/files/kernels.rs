#[derive(Clone, Copy, Debug, claret::Element)]
#[repr(C)]
pub struct Body {
    pub mass: f32,
    pub id: i32,
}

claret::kernels! {
    unsafe extern "kernels.cl" {
        /// `saxpy(global float *y, global const float *x, float a, uint n)`
        pub fn saxpy(y: &mut [f32], x: &[f32], a: f32, n: u32);

        /// `scaleBy(global real *in, constant real *weights, real factor)`
        #[link_name = "scaleBy"]
        pub fn scale_by(r#in: &mut [f32], #[constant] weights: &[f32], factor: f32);

        /// `shift(global int4 *points, int4 by)`
        pub fn shift(points: &mut [claret::vector::Int4], by: claret::vector::Int4);

        /// `total(global volatile uint *sum, global const uint *x, local uint *tile)`
        pub fn total(
            sum: &mut [u32] as "global volatile uint*",
            x: &[u32],
            tile: claret::Local<u32>,
        );

        /// `untyped(global uchar *bytes, global const void *data, global const half *halves, global const float3 *maybe)`
        pub fn untyped(
            bytes: &mut [u8],
            data: &[u8] as "global const void*",
            halves: &[u16] as "global const half*",
            maybe: &[claret::vector::Float3],
        );

        /// `weigh(global Body *bodies, Body extra)`
        pub fn weigh(bodies: &mut [Body], extra: Body);
    }
}
