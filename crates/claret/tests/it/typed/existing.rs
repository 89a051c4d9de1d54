//! Sources, options and calls as programs had them before they used claret.

use claret::image::Rgba;
use claret::{Addressing, Coordinates, Element, Filter, Image2d, Program, Sampler};
use skips::{Need, lacks, skip};

use super::{assert_refused, queue};

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Shape {
    corner: [i32; 4],
    normal: [f32; 4],
    side: i32,
    tint: i8,
    #[element(opaque)]
    either: [u8; 11],
}

claret::kernels! {
    unsafe extern source(r"
        typedef enum { LEFT, RIGHT } side_t;
        typedef struct {
            int4 corner; float3 normal; side_t side; signed char tint;
            union { uchar all[11]; char first; } either;
        } Shape;
        struct handle;
        kernel void gather(global int *sum, constant const uint *table, signed char bias,
                           global const side_t *sides, global const float rows[][2],
                           global struct handle *unused, Shape shape) {
            *sum = table[1] + bias + sides[1] + rows[1][0] + shape.corner.w + shape.either.first;
        }
    ") {
        safe fn gather(
            sum: &mut [i32],
            #[constant] table: &[u32],
            bias: i8,
            sides: &[i32],
            rows: &[[f32; 2]],
            unused: Option<&mut [u8]> as "global struct handle*",
            shape: Shape,
        ) where items = 1, sum.len() == 1, table.len() == 2, sides.len() == 2, rows.len() == 2;
    }
}

#[test]
fn harmless_differences_from_the_prototype_are_accepted() -> claret::Result<()> {
    if lacks(Need::Version(1, 2)) {
        return Ok(());
    }
    // The second context finds the program in the cache.
    for queue in [queue(), queue()] {
        let (mut sum, table) = (queue.zeroed(1)?, queue.upload(&[0, 20_000])?);
        let (sides, rows) = (queue.upload(&[0, 1])?, queue.filled([3000.0, 0.0], 2)?);
        let shape = Shape {
            corner: [0, 0, 0, 400],
            normal: [0.0; 4],
            side: 0,
            tint: 0,
            either: [60; 11],
        };
        gather(&queue, &mut sum, &table, -10, &sides, &rows, None, shape)?;
        assert_eq!(queue.download(&sum)?, [23_451]);
    }
    Ok(())
}

#[test]
fn an_array_passes_for_neither_a_pointer_nor_a_vector_of_other_numbers() {
    #[derive(Clone, Copy, Element)]
    #[repr(C)]
    struct Pair {
        both: [i32; 2],
    }
    claret::kernels! { unsafe extern runtime { fn k(pairs: &mut [Pair]); } }
    for field in ["global int *both", "float2 both", "int4 both"] {
        let source =
            format!("typedef struct {{ {field}; }} Pair; kernel void k(global Pair *pairs) {{}}");
        // SAFETY: nothing is launched.
        let builder = unsafe { KKernel::builder().text("k.cl", source) };
        assert_refused(
            builder.build(&queue()),
            &["`both` of `Pair` is `int[2]` in Rust"],
        );
    }
    // C++ has checks of its own.
    let in_cpp = |field| {
        let source = format!("struct Pair {{ {field}; }}; kernel void k(global Pair *pairs) {{}}");
        // SAFETY: nothing is launched.
        unsafe {
            KKernel::builder()
                .text("k.cl", source)
                .option("-cl-std=CLC++")
        }
        .build(&queue())
    };
    let plain = Program::builder().text("k.cl", "class C {}; kernel void k(int n) {}");
    if plain
        .option("-cl-std=CLC++")
        .build(queue().context())
        .is_err()
    {
        return skip!("no C++ for OpenCL");
    }
    in_cpp("int both[2]").unwrap();
    assert_refused(in_cpp("global int *both"), &["`both` of `Pair`"]);
}

#[test]
fn defines_and_pasted_options_name_headers_and_may_repeat() -> claret::Result<()> {
    claret::kernels! {
        #[option(r#"-w -I "kernel files/include" -I absent -D T="unsigned int" -DHEADER=\"factor.h\""#)]
        #[define(TERM = "1", ADD(a, b) = "((a) + (b))", TERM = "5")]
        unsafe extern source("
            #ifdef SETTINGS
            #include SETTINGS
            #endif
            #include HEADER
            kernel void set(global T *x) { *x = ADD(TERM, 2); }
        \0") {
            safe fn set(x: &mut [u32]) where items = 1, x.len() == 1;
        }
    }
    let queue = queue();
    let mut x = queue.zeroed(1)?;
    set(&queue, &mut x)?;
    assert_eq!(queue.download(&x)?, [7]);
    Ok(())
}

#[test]
fn the_builder_takes_pasted_options_and_a_macro_include_in_a_folder_with_a_space()
-> claret::Result<()> {
    let (queue, parent) = (queue(), tempfile::tempdir().unwrap());
    let folder = parent.path().join("my kernels");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("value.h"), "#define VALUE 40").unwrap();
    let source = "#define NAME \"value.h\"\n#include NAME\n#ifdef GONE\n#error\n#endif\n\
                  kernel void set(global T *x) { *x = VALUE + MORE; }";
    let options = format!(
        "-I \"{}\" -DT=int -D MORE=1 -DMORE=2 -DGONE -UGONE -Werror",
        folder.display()
    );
    let program = Program::builder()
        .text("set.cl", source)
        .option(options)
        .build(queue.context())?;
    let mut x = queue.zeroed::<i32>(1)?;
    // SAFETY: the one item writes the one element.
    unsafe { program.kernel("set")?.launch(&queue, 1, (&mut x,)) }?;
    assert_eq!(queue.download(&x)?, [42]);
    Ok(())
}

#[test]
fn one_buffer_is_input_and_output_or_is_used_at_two_offsets() -> claret::Result<()> {
    claret::kernels! {
        unsafe extern source(r"
            kernel void next(global const int *from, uint offset, global int *to) {
                to[get_global_id(0)] = from[offset + get_global_id(0)] + 1;
            }
        ") {
            safe fn next(from: &[i32], offset: u32, to: &mut [i32])
                where items = 2, from.len() >= offset + 2, to.len() >= 2;
        }
    }
    let queue = queue();
    let mut x = queue.zeroed(4)?;
    for (offset, expected) in [(0, [1, 1, 0, 0]), (0, [2, 2, 0, 0]), (2, [1, 1, 0, 0])] {
        // SAFETY: an item reads the element that it writes, or one that none writes.
        let [from, mut to] = unsafe { x.aliases() };
        next(&queue, &from, offset, &mut to)?;
        assert_eq!(queue.download(&x)?, expected);
    }
    Ok(())
}

#[test]
fn an_image_whose_pixels_are_not_declared_may_have_any() -> claret::Result<()> {
    claret::kernels! {
        unsafe extern source(r"
            kernel void copy(write_only image2d_t to, read_only image2d_t from) {
                write_imagef(to, (int2)0, read_imagef(from, (int2)0));
            }
        ") {
            safe fn copy(to: &mut Image2d, from: &claret::Image2d) where items = 1;
        }
    }
    if lacks(Need::Images) {
        return Ok(());
    }
    let (queue, pixel) = (queue(), [1.0, 2.0, 3.0, 4.0]);
    let from = Image2d::<Rgba<f32>>::upload(&queue, [1, 1], &[pixel])?;
    let mut between = Image2d::<Rgba<f32>>::new(queue.context(), [1, 1])?.into_dynamic();
    let mut to = Image2d::<Rgba<f32>>::new(queue.context(), [1, 1])?;
    copy(&queue, &mut between, &from)?;
    copy(&queue, &mut to, &between)?;
    assert_eq!(queue.download_image(&to)?, [pixel]);
    Ok(())
}

#[test]
fn a_typedef_of_an_image_or_a_sampler_is_read_rightly_or_refused() -> claret::Result<()> {
    claret::kernels! {
        unsafe extern source(r"
            typedef image2d_t texture;
            typedef sampler_t lookup;
            #define READ *red = read_imagef(picture, how, (int2)0).x
            kernel void plain(global float *red, image2d_t picture, sampler_t how) { READ; }
            kernel void by_texture(global float *red, texture picture, sampler_t how) { READ; }
            kernel void by_lookup(global float *red, image2d_t picture, lookup how) { READ; }
        ") {
            safe fn plain(red: &mut [f32], picture: &Image2d<Rgba<f32>>, how: &Sampler)
                where items = 1, red.len() == 1;
            safe fn by_texture(red: &mut [f32], picture: &Image2d<Rgba<f32>>, how: &Sampler)
                where items = 1, red.len() == 1;
            safe fn by_lookup(red: &mut [f32], picture: &Image2d<Rgba<f32>>, how: &Sampler)
                where items = 1, red.len() == 1;
        }
    }
    if lacks(Need::Images) {
        return Ok(());
    }
    // The second context finds the program in the cache.
    for queue in [queue(), queue()] {
        let picture = Image2d::upload(&queue, [1, 1], &[[7.0; 4]])?;
        let (context, edge) = (queue.context(), Addressing::CLAMP_TO_EDGE);
        let how = Sampler::new(context, Coordinates::Pixels, edge, Filter::NEAREST)?;
        let is_pocl = queue.device().platform().name() == "Portable Computing Language";
        for typedef in [None, Some("`picture`"), Some("`how`")] {
            let mut red = queue.zeroed(1)?;
            let launched = match typedef {
                None => plain(&queue, &mut red, &picture, &how),
                Some("`picture`") => by_texture(&queue, &mut red, &picture, &how),
                Some(_) => by_lookup(&queue, &mut red, &picture, &how),
            };
            if let (true, Some(name)) = (is_pocl, typedef) {
                assert_refused(launched, &[name, "typedef", "write the type itself"]);
            } else {
                launched?;
                assert_eq!(queue.download(&red)?, [7.0]);
            }
        }
    }
    Ok(())
}

#[test]
fn a_packed_struct_is_read_rightly_or_refused() -> claret::Result<()> {
    #[derive(Clone, Copy, Element)]
    #[repr(C, packed)]
    struct Item {
        kind: i32,
        sizes: claret::vector::Int2,
        flag: u8,
    }
    #[derive(Clone, Copy, Element)]
    #[repr(C)]
    struct Pair {
        items: [Item; 2],
    }
    claret::kernels! {
        unsafe extern source(r"
            typedef struct __attribute__((packed)) { int kind; int2 sizes; uchar flag; } Item;
            typedef struct { Item items[2]; } Pair;
            kernel void first(global int *x, Item one) { *x = one.sizes.y; }
            kernel void second(global int *x, Pair two) { *x = two.items[1].sizes.y; }
        ") {
            safe fn first(x: &mut [i32], one: Item) where items = 1, x.len() == 1;
            safe fn second(x: &mut [i32], two: Pair) where items = 1, x.len() == 1;
        }
    }
    let item = |size| Item {
        kind: 1,
        sizes: [2, size].into(),
        flag: 3,
    };
    let queue = queue();
    let mut x = queue.zeroed(1)?;
    first(&queue, &mut x, item(7))?;
    assert_eq!(queue.download(&x)?, [7]);
    // Only the second item is misaligned.
    let launched = second(
        &queue,
        &mut x,
        Pair {
            items: [8, 9].map(item),
        },
    );
    if queue.device().platform().name() == "rusticl" {
        assert_refused(launched, &["`two`", "packed struct", "in a buffer"]);
    } else {
        launched?;
        assert_eq!(queue.download(&x)?, [9]);
    }
    Ok(())
}
