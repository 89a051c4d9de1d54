//! The modules are `claret bind`'s own output.

use claret::{Local, Queue};

use crate::support::{Folder, assert_has, has_groups_of_four, has_images, succeeds};

#[path = "files/awkward.rs"]
mod awkward;
#[path = "files/images.rs"]
mod images;
#[path = "files/kernels.rs"]
#[allow(dead_code)]
mod kernels;

#[test]
fn the_declarations_that_bind_prints_compile_and_run() -> claret::Result<()> {
    let declared = include_str!("files/kernels.rs").replace("\r\n", "\n");
    assert_eq!(Folder::new().ok("bind kernels.cl"), declared);
    assert!(!declared.contains("safe fn"));

    let queue = Queue::best()?;
    let (mut y, x) = (queue.upload(&[1.0, 2.0])?, queue.upload(&[10.0, 20.0])?);
    let (mut sum, terms) = (queue.zeroed(1)?, queue.upload(&[1, 2, 3, 4])?);
    let body = |mass, id| kernels::Body { mass, id };
    let mut bodies = queue.upload(&[body(1.0, 2)])?;
    // SAFETY: each shape is the length of its buffers, and the tile is a group's.
    unsafe {
        kernels::saxpy(&queue, 2, &mut y, &x, 2.0, 2)?;
        kernels::scale_by(&queue, 2, &mut y, &x, 0.5)?;
        if has_groups_of_four() {
            let shape = claret::Shape::items(4).group(4);
            kernels::total(&queue, shape, &mut sum, &terms, Local::new(4))?;
            assert_eq!(queue.download(&sum)?, [10]);
        }
        kernels::weigh(&queue, 1, &mut bodies, body(0.5, 3))?;
    }
    assert_eq!(queue.download(&y)?, [105.0, 210.0]);
    let weighed = queue.download(&bodies)?[0];
    assert_eq!((weighed.mass, weighed.id), (1.5, 5));
    Ok(())
}

#[test]
fn structs_and_awkward_parameters_are_declared_alike_on_every_driver() -> claret::Result<()> {
    let folder = Folder::new();
    folder.write("awkward.cl", include_str!("files/awkward.cl"));
    let declared = include_str!("files/awkward.rs").replace("\r\n", "\n");
    assert_eq!(folder.ok("bind awkward.cl"), declared);
    assert_has(
        &folder.ok("check awkward.cl"),
        &["  mix(int N, int n, constant uint *dot, char step,"],
    );

    let queue = Queue::best()?;
    let body = awkward::Body {
        mass: 2.5,
        ..bytemuck::Zeroable::zeroed()
    };
    let (mut bodies, head) = (
        queue.upload(&[body])?,
        queue.upload(&[awkward::Header { kind: 1, size: 7 }])?,
    );
    let rest = queue.upload(&[bytemuck::cast([8, 9])])?;
    // SAFETY: the one item uses the one element of each buffer.
    unsafe { awkward::fft1d_512(&queue, 1, &mut bodies, &head, &rest) }?;
    let body = queue.download(&bodies)?[0];
    assert_eq!(
        (body.ends[1].at.y, body.rows[1][2], body._seed),
        (7, 2.5, 9)
    );
    Ok(())
}

#[test]
fn structs_that_a_macro_defines_are_written() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "#define BLOCK(T, N) typedef struct Block##N { T data[N]; } block##N##_t;\n\
         BLOCK(short, 2) BLOCK(float, 4)\nkernel void k(block2_t a, global block4_t *b) {}",
    );
    let expected = [
        "pub struct Block2 {\n    pub data: [i16; 2],\n}",
        "pub struct Block4 {\n    pub data: [f32; 4],\n}",
        "pub fn k(a: Block2, b: &mut [Block4]);",
    ];
    assert_has(&folder.ok("bind k.cl"), &expected);
}

#[test]
fn an_alignment_that_launches_must_check_is_kept() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "typedef struct __attribute__((aligned(256))) { int n; } Page;\n\
         kernel void k(global Page *pages) {}",
    );
    let expected = ["#[repr(C, align(256))]", "pub fn k(pages: &mut [Page]);"];
    assert_has(&folder.ok("bind k.cl"), &expected);
}

#[test]
fn a_kernel_that_cannot_be_declared_is_a_comment_beside_the_others() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "typedef float real;\nkernel void a(global real *x) {}\nkernel void b(int n) {}\n\
         typedef struct { int n; } cost$;\nkernel void c(global cost$ *costs) {}",
    );
    let expected = [
        "pub fn a(x: &mut [f32]);",
        "pub fn b(",
        "// `c(global cost$ *costs)` is not declared",
        "parameter `costs`",
    ];
    assert_has(&folder.ok("bind k.cl"), &expected);
}

#[test]
fn a_pasted_string_of_options_becomes_attributes() {
    let folder = Folder::new();
    folder.write("my headers/real.h", "typedef short real;");
    folder.write(
        "k.cl",
        "#include HEADER\nkernel void k(global real *x, T y) { *x = TWICE(y); }",
    );
    let options = r#"-I "my headers" -Iabsent -DT=int -DHEADER=<real.h> -D T="unsigned int" -DTWICE(x)=2*x -w"#;
    let expected = "claret::kernels! {
    #[include_dir(\"my headers\")]
    #[define(HEADER = \"<real.h>\")]
    #[define(T = \"unsigned int\")]
    #[define(TWICE(x) = \"2*x\")]
    #[option(\"-w\")]
    unsafe";
    let declared = succeeds(folder.command("bind k.cl --options").arg(options));
    assert_has(&declared, &[expected, "pub fn k(x: &mut [i16], y: u32);"]);
}

#[test]
fn images_and_samplers_are_declared() -> claret::Result<()> {
    if has_images() {
        let declared = include_str!("files/images.rs").replace("\r\n", "\n");
        assert_eq!(Folder::new().ok("bind images.cl"), declared);
        images::InvertKernel::new(&Queue::best()?)?;
    }
    Ok(())
}

#[test]
fn build_options_and_awkward_names_carry_over() {
    let folder = Folder::new();
    folder.write("include/real.h", "typedef short real;");
    folder.write(
        "k.cl",
        "#include <real.h>\nkernel void fn(global real *A, global T *a, int self, int Do) {}",
    );
    let expected = [
        "#[include_dir(\"include\")]",
        "#[define(T = \"ulong\")]",
        "#[option(\"-cl-mad-enable\")]",
        "pub fn r#fn(A: &mut [i16], a: &mut [u64], self_2: i32, r#do: i32);",
    ];
    assert_has(
        &folder.ok("bind k.cl -I include -DT=ulong --option -cl-mad-enable"),
        &expected,
    );
}
