//! The two modules are `claret bind`'s own output.

use claret::{Local, Queue};

use crate::support::{Folder, assert_has, has_groups_of_four, has_images};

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
    let body = |mass: f32, id: u32| bytemuck::cast::<_, [u8; 8]>([mass.to_bits(), id]);
    let mut bodies = queue.upload(&[body(1.0, 2)])?;
    // SAFETY: each shape is the length of its buffers, the tile is a group's, and bytes are plain data.
    unsafe {
        kernels::saxpy(&queue, 2, &mut y, &x, 2.0, 2)?;
        kernels::scale_by(&queue, 2, &mut y, &x, 0.5)?;
        if has_groups_of_four() {
            let shape = claret::Shape::items(4).group(4);
            kernels::total(&queue, shape, &mut sum, &terms, Local::new(4))?;
            assert_eq!(queue.download(&sum)?, [10]);
        }
        kernels::weigh(&queue, 1, &mut bodies, claret::Foreign::new(body(0.5, 3)))?;
    }
    assert_eq!(queue.download(&y)?, [105.0, 210.0]);
    assert_eq!(queue.download(&bodies)?, [body(1.5, 5)]);
    Ok(())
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
        "pub fn r#fn(a: &mut [i16], a_2: &mut [u64], self_2: i32, r#do: i32);",
    ];
    assert_has(
        &folder.ok("bind k.cl -I include -DT=ulong --option -cl-mad-enable"),
        &expected,
    );
}
