//! The macros, documented here so that their examples run.

/// Lets a `#[repr(C)]` struct be a buffer's element or a kernel's argument.
///
/// Its fields are elements themselves: numbers, vectors, arrays and other such structs. Hidden
/// padding is a compile error that names the field to add. When a declared kernel takes the struct,
/// the driver's compiler compares it with the C struct of the same name, by size and by each
/// field's name, offset and type. Fields that start with `_` are padding and need no field in C.
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[element(define)]` | claret writes the C definition, so the source has none |
/// | `#[element(name = "...")]` | The C name of the struct (`body_t`, `struct body`) or of a field |
/// | `#[element(opaque)]` | On a field whose C type Rust lacks, such as a union: only its size is compared |
/// | `#[element(already_pod)]` | The struct has its own `bytemuck::Pod`, which is otherwise derived too |
///
/// A `#[repr(transparent)]` wrapper has the C type of its field.
///
/// ```
/// use claret::Element;
/// use claret::vector::Float2;
///
/// #[derive(Clone, Copy, Element)]
/// #[element(define)]
/// #[repr(C)]
/// struct Disc {
///     centre: Float2,
///     radius: f32,
///     id: u32,
/// }
///
/// assert!(Disc::TYPE.definitions().contains("{ float2 centre; float radius; uint id; } Disc;"));
/// ```
pub use claret_macros::Element;

/// Declares OpenCL kernels as Rust functions, which the driver's compiler checks against the source.
///
/// ```
/// claret::kernels! {
///     unsafe extern source(r"
///         kernel void saxpy(global float *y, global const float *x, float a) {
///             y[get_global_id(0)] += a * x[get_global_id(0)];
///         }
///     ") {
///         safe fn saxpy(y: &mut [f32], x: &[f32], a: f32)
///             where items = y.len(), x.len() >= y.len();
///     }
/// }
///
/// let queue = claret::Queue::best()?;
/// let x = queue.upload(&[1.0f32, 2.0, 3.0])?;
/// let mut y = queue.filled(10.0, x.len())?;
/// saxpy(&queue, &mut y, &x, 2.0)?;
/// assert_eq!(queue.download(&y)?, [12.0, 14.0, 16.0]);
/// # claret::Result::Ok(())
/// ```
///
/// `unsafe extern "saxpy.cl"` embeds a file and its headers instead. Each kernel also gets a type,
/// here `SaxpyKernel`, to build it ahead of time or with a
/// [`KernelBuilder`](crate::typed::KernelBuilder).
///
/// # Safety
///
/// `safe fn` is the author's promise that the kernel has no undefined behaviour over the declared
/// shape, for any arguments, generics and defines that meet the conditions. Without it, each call
/// is `unsafe`.
pub use claret_macros::kernels;
