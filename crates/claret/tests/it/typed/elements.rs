use std::num::Wrapping;

use claret::vector::{Char3, Double16, Float3, Float4, Ushort8, Vector};
use claret::{Element, Foreign};

use super::queue;

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(transparent)]
struct Id(u32);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[element(define)]
#[repr(C)]
struct Inner {
    id: Id,
    grid: [[i16; 3]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[element(define)]
#[repr(C)]
struct Outer {
    direction: Float3,
    parts: [Inner; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[element(name = "struct theirs")]
#[repr(C)]
struct Theirs {
    #[element(name = "Flag")]
    flag: u8,
    _after_flag: [u8; 3],
    value: f32,
}

#[derive(Clone, Copy, Element)]
#[element(define)]
#[repr(C)]
struct Private {
    count: i32,
}

claret::kernels! {
    unsafe extern source(r"
        struct theirs { uchar Flag; float value; };
        kernel void touch(global Outer *out, Outer given, global const struct theirs *theirs) {
            Private p = { theirs[1].Flag };
            given.direction.z += theirs[1].value;
            given.parts[1].grid[1][2] += given.parts[0].id + p.count;
            out[1] = given;
        }
        kernel void twice(global uint *x, global float (*rows)[3]) { x[1] *= 2; rows[1][2] *= 2; }
    ") {
        type Private;

        safe fn touch(out: &mut [Outer], given: Outer, theirs: &[Theirs])
            where items = 1, out.len() == 2, theirs.len() == 2;

        safe fn twice(x: &mut [Foreign<Wrapping<u32>>] as "global uint*", rows: &mut [[f32; 3]])
            where items = 1, x.len() == 2, rows.len() == 2;
    }

    unsafe extern source("kernel void last(global T *x) { global T *p = x + 1; *(global uchar *)p = 9; }") {
        safe fn last<T>(x: &mut [T]) where items = 1, x.len() == 2;
    }
}

#[test]
fn nested_structs_have_one_layout_on_both_sides() -> claret::Result<()> {
    let queue = queue();
    let inner = |id| Inner {
        id: Id(id),
        grid: [[1, 2, 3], [4, 5, 6]],
    };
    let mut outer = Outer {
        direction: Float3::new(1.0, 2.0, 3.0),
        parts: [inner(10), inner(20)],
    };
    let theirs = queue.filled(
        Theirs {
            flag: 100,
            _after_flag: [0; 3],
            value: 0.5,
        },
        2,
    )?;
    let mut out = queue.zeroed(2)?;
    let launched = touch(&queue, &mut out, outer, &theirs);
    if crate::common::garbles_aligned_structs(&queue) {
        assert_eq!(launched.unwrap_err().kind(), claret::ErrorKind::Unsupported);
        return Ok(());
    }
    launched?;
    outer.direction.z = 3.5;
    outer.parts[1].grid[1][2] = 116;
    assert_eq!(queue.download(&out)?[1], outer);
    Ok(())
}

#[test]
fn foreign_types_and_arrays_are_elements() -> claret::Result<()> {
    let queue = queue();
    let mut numbers = [Wrapping(1u32), Wrapping(2)];
    // SAFETY: `Wrapping<u32>` has no padding, and any bytes are one.
    let view = unsafe { Foreign::from_mut_slice(&mut numbers) };
    let (mut x, mut rows) = (queue.upload(view)?, queue.filled([1.0, 2.0, 3.0], 2)?);
    twice(&queue, &mut x, &mut rows)?;
    queue.read(&x, view)?;
    assert_eq!(
        (numbers, queue.download(&rows)?[1]),
        ([Wrapping(1), Wrapping(4)], [1.0, 2.0, 6.0])
    );
    Ok(())
}

#[test]
fn any_element_has_its_rust_size_as_a_type_parameter() -> claret::Result<()> {
    fn check<T: Element>(queue: &claret::Queue) -> claret::Result<()> {
        let mut x = queue.zeroed::<T>(2)?;
        last(queue, &mut x)?;
        let bytes = queue.download(&x.cast::<u8>()?)?;
        assert_eq!(
            bytes.iter().position(|&byte| byte == 9),
            Some(size_of::<T>()),
            "{}",
            T::TYPE
        );
        assert_eq!(T::TYPE.size(), size_of::<T>());
        Ok(())
    }
    let queue = queue();
    check::<Char3>(&queue)?;
    check::<[Inner; 3]>(&queue)?;
    check::<Foreign<[u16; 5]>>(&queue)
}

#[test]
fn vectors_are_aligned_to_their_size_and_three_lanes_take_four() {
    fn layout<T>() -> (usize, usize) {
        (size_of::<T>(), align_of::<T>())
    }
    let layouts = [
        layout::<Char3>(),
        layout::<Float3>(),
        layout::<Ushort8>(),
        layout::<Double16>(),
    ];
    assert_eq!(layouts, [(4, 4), (16, 16), (16, 16), (128, 128)]);
    assert_eq!(Ushort8::TYPE.to_string(), "ushort8");
}

#[test]
fn vectors_work_lane_by_lane_and_ignore_a_spare_lane() {
    const ORIGIN: Float3 = Float3::new(1.0, 2.0, 3.0);
    assert_eq!(bytemuck::cast::<_, [f32; 4]>(ORIGIN), [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(
        bytemuck::cast::<_, Float3>(Float4::new(1.0, 2.0, 3.0, f32::NAN)),
        ORIGIN
    );
    let mut sum = -(ORIGIN * ORIGIN - 1.0) / Vector::splat(2.0);
    sum += ORIGIN;
    assert_eq!(sum.map(|lane| (lane * 2.0) as i32).to_array(), [2, 1, -2]);
}

#[test]
fn a_foreign_element_keeps_the_bytes_that_are_padding_in_its_type() -> claret::Result<()> {
    type Padded = Foreign<(u8, u32), [u32; 2]>;
    #[inline(never)]
    fn moved(element: Padded) -> Padded {
        std::hint::black_box(element)
    }
    let (queue, bytes) = (queue(), [1u8, 2, 3, 4, 5, 6, 7, 8]);
    let elements = queue.download(&queue.upload(&bytes)?.cast::<Padded>()?)?;
    assert_eq!(
        format!("{:?}", moved(elements[0])),
        format!("Foreign({bytes:?})")
    );
    Ok(())
}
