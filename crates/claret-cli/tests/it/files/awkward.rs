#[derive(Clone, Copy, Debug, claret::Element)]
#[element(name = "point_t")]
#[repr(C)]
pub struct Point {
    pub tag: i8,
    pub _after_tag: [u8; 7],
    pub at: claret::vector::Int2,
}

#[derive(Clone, Copy, Debug, claret::Element)]
#[element(name = "body_t")]
#[repr(C)]
pub struct Body {
    pub ends: [Point; 2],
    #[element(name = "Mass")]
    pub mass: f32,
    pub r#in: f32,
    pub rows: [[f32; 3]; 2],
    pub step: u32,
    #[element(opaque)]
    pub either: [u8; 4],
    pub large: i32,
    pub _after_large: [u8; 4],
    #[element(name = "_seed")]
    pub _seed: u32,
    pub _after_seed: [u8; 12],
}

#[derive(Clone, Copy, Debug, claret::Element)]
#[element(name = "struct header")]
#[repr(C, packed)]
pub struct Header {
    pub kind: u8,
    pub size: i32,
}

#[derive(Clone, Copy, Debug, claret::Element)]
#[element(name = "struct sample")]
#[repr(C, packed)]
pub struct Sample {
    pub tag: i8,
    pub at: claret::vector::Float2,
    pub from: Point,
}

claret::kernels! {
    unsafe extern "awkward.cl" {
        /// `fft1D_512(global body_t *bodies, global const struct header *head, global const made *rest)`
        #[link_name = "fft1D_512"]
        pub fn fft1d_512(
            bodies: &mut [Body],
            head: &[Header],
            rest: &[[u8; 8]] as "global const made*",
        );

        /// `mix(int N, int n, constant uint *dot, char step, global level *levels, global float (*rows)[16], global struct handle *handle)`
        pub fn mix(
            N: i32,
            n: i32,
            #[constant] dot: &[u32],
            step: i8,
            levels: &mut [u32] as "global level*",
            rows: &mut [[f32; 16]],
            handle: &mut [u8] as "global struct handle*",
        );

        /// `take(global struct sample *queue, int shape)`
        pub fn take(queue: &mut [Sample], shape: i32);
    }
}
