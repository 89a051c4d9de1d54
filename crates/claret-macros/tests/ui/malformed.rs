use claret::kernels;

kernels! { extern "a.cl" {} }
kernels! { unsafe extern "missing.cl" {} }
kernels! { unsafe extern "kernel void k() {}" {} }
kernels! { unsafe extern source("#include \"missing.h\"") {} }
kernels! { unsafe extern source("#include NAME") {} }
kernels! { unsafe extern out_dir("made.cl") {} }
kernels! { #[include_dir("missing")] unsafe extern source("") {} }
kernels! { #[define(A = "1 /*")] unsafe extern source("") {} }
kernels! { unsafe extern runtime { kernel void k(); } }
kernels! { unsafe extern runtime { fn k(float x); } }
kernels! { unsafe extern runtime { fn k(flag: bool); } }
kernels! { unsafe extern runtime { fn k(n: usize); } }
kernels! { unsafe extern runtime { fn k(x: &[usize]); } }
kernels! { unsafe extern runtime { fn k(x: [f32; 4]); } }
kernels! { unsafe extern runtime { fn k(x: *mut f32); } }
kernels! { unsafe extern runtime { fn k(x: u32, x: u32); } }
kernels! { unsafe extern runtime { fn k(#[out] x: &[f32]); } }
kernels! { unsafe extern runtime { fn k(x: &[f32] as float); } }
kernels! { unsafe extern runtime { fn k() -> f32; } }
kernels! { unsafe extern runtime { fn k() {} } }
kernels! { unsafe extern runtime { fn k(n: u32) where threads = n; } }
kernels! { unsafe extern runtime { fn k(n: u32) where groups = n; } }
kernels! { unsafe extern runtime { fn k(n: u32) where group = n; } }
kernels! { unsafe extern runtime { fn k(n: u32) where items = n, groups = n; } }
kernels! { unsafe extern runtime { fn k(n: u32) where items = [n, n], group = 8; } }
kernels! { unsafe extern runtime { fn k(n: u32) where items = [n, n, n, n]; } }
kernels! { unsafe extern runtime { fn k(n: u32) where items = size!(n); } }
kernels! { unsafe extern runtime { fn k<T>(x: T) where T: Copy; } }

#[derive(Clone, Copy, claret::Element)]
struct Reordered {
    a: u32,
}

#[derive(Clone, Copy, claret::Element)]
#[repr(C)]
struct Flagged {
    is_on: bool,
}

#[derive(Clone, Copy, claret::Element)]
#[repr(C)]
#[element(name = "sampler_t")]
struct Forged {
    _bits: u64,
}

fn main() {}
