//! Each test gives one declaration a source that does not fit it.

use claret::vector::Float4;
use claret::{Element, ErrorKind, Local, Program, Queue};
use skips::{Need, lacks, skip};

use super::{assert_refused, queue};

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Item {
    place: Float4,
    mass: f32,
    tags: [i32; 3],
}

claret::kernels! {
    unsafe extern runtime {
        fn plain(y: &mut [f32], x: &[f32], #[constant] w: &[i32], rows: u32, cols: u32, scratch: Local<f32>);
    }
    unsafe extern runtime {
        fn with_struct(items: &mut [Item]);
    }
    unsafe extern runtime {
        const SIZE: u32 = 4;
        fn stated(x: &[f32] as "global real*", handle: u64 as "word");
    }
}

const PARAMETERS: &str = "global float *y, global const float *x, constant int *w, uint rows, uint cols, local float *scratch";

/// Builds `plain` in two contexts, so that the second finds whatever the first left in the cache.
#[track_caller]
fn assert_plain_refused(source: &str, parts: &[&str]) {
    for _ in 0..2 {
        // SAFETY: nothing is launched.
        let result = unsafe { PlainKernel::builder().text("plain.cl", source) }.build(&queue());
        assert_eq!(result.as_ref().unwrap_err().kind(), ErrorKind::Build);
        assert_refused(result, parts);
    }
}

#[track_caller]
fn assert_change_refused(from: &str, to: &str, parts: &[&str]) {
    let source = format!("kernel void plain({}) {{}}", PARAMETERS.replace(from, to));
    assert_plain_refused(&source, &[&["kernel `plain`"], parts].concat());
}

#[test]
fn typedefs_macros_and_harmless_qualifiers_are_seen_through() {
    let source = "typedef float real;\n#define IN(T) __global T const *restrict\nkernel void plain(global real *Y, \
                  IN(real) x, constant signed *const w, const unsigned rows, uint n, local real scratch[]) {}";
    for _ in 0..2 {
        // SAFETY: nothing is launched.
        unsafe { PlainKernel::builder().text("plain.cl", source) }
            .build(&queue())
            .unwrap();
    }
}

#[test]
fn a_missing_kernel_is_named_beside_those_there_are() {
    assert_plain_refused("kernel void other(void) {}", &["plain", "other"]);
}

#[test]
fn a_wrong_count_names_the_odd_parameter() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_change_refused(", local float *scratch", "", &["5 parameters", "`scratch`"]);
    assert_change_refused(
        "*scratch",
        "*scratch, int more",
        &["7 parameters", "`more`"],
    );
}

#[test]
fn swapped_parameters_of_one_type_are_refused() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_change_refused(
        "uint rows, uint cols",
        "uint cols, uint rows",
        &["`rows`", "4", "5"],
    );
}

#[test]
fn swapped_names_are_refused_although_the_same_source_is_cached() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    claret::kernels! {
        unsafe extern source("kernel void k(uint rows, uint cols) {}") { #[link_name = "k"] fn right(rows: u32, cols: u32); }
        unsafe extern source("kernel void k(uint rows, uint cols) {}") { #[link_name = "k"] fn wrong(cols: u32, rows: u32); }
    }
    let queue = queue();
    RightKernel::new(&queue).unwrap();
    assert_refused(WrongKernel::new(&queue), &["kernel `k`", "`cols`"]);
}

#[test]
fn a_wrong_type_names_the_parameter_and_both_types() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_change_refused("uint cols", "int cols", &["`cols`", "`u32`", "`int`"]);
    assert_change_refused("const float *x", "const float4 *x", &["`x`", "`&[f32]`"]);
}

#[test]
fn a_wrong_address_space_names_the_parameter() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_change_refused("constant int", "global const int", &["`w`", "__global"]);
    assert_change_refused("local float", "global float", &["`scratch`"]);
    assert_change_refused(
        "global const float",
        "constant float",
        &["`x`", "#[constant]"],
    );
}

#[test]
fn wrong_constness_names_the_parameter_and_the_way_out() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_change_refused(
        "const float *x",
        "float *x",
        &["`x`", "&mut", "as \"__global float*\""],
    );
    assert_change_refused("float *y", "const float *y", &["`y`", "const"]);
}

#[test]
fn every_parameter_and_field_at_fault_is_listed_with_both_types() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let parameters = (PARAMETERS.replace("uint cols", "long cols"))
        .replace("constant int", "constant const short2");
    assert_plain_refused(
        &format!("kernel void plain({parameters}) {{}}"),
        &[
            "`w` is `&[i32]`, so `__constant int*`, but the source has `__constant short2*`; write `&[Short2]`",
            "`cols` is `u32`, so `uint`, but the source has `long`; write `i64`",
        ],
    );
    let source = "typedef struct { float4 place; int mass; uint tags[3]; } Item;\n\
                  kernel void with_struct(global Item *items) {}";
    // SAFETY: nothing is launched.
    let builder = unsafe { WithStructKernel::builder().text("item.cl", source) };
    assert_refused(
        builder.build(&queue()),
        &[
            "kernel `with_struct`",
            "in parameter `items`, the field `mass` of `Item` is `float` in Rust, but `int` in the source; write `i32`",
            "`tags` of `Item` is `int[3]` in Rust, but `uint[3]` in the source; write `[u32; 3]`",
        ],
    );
}

#[test]
fn a_typedef_or_a_macro_cannot_hide_a_wrong_type() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let parameters = PARAMETERS
        .replace("float *y", "real *y")
        .replace("uint cols", "bad cols");
    let source =
        format!("typedef float real; typedef ulong bad; kernel void plain({parameters}) {{}}");
    assert_plain_refused(&source, &["`cols`", "`bad`"]);
    let hidden = format!("{source}\n#define bad uint");
    assert_plain_refused(&hidden, &["`cols`", "`bad`"]);
    assert_plain_refused(
        &format!("#define float int\nkernel void plain({PARAMETERS}) {{}}"),
        &["`y`"],
    );
}

#[test]
fn an_error_in_the_source_is_reported_without_the_checks() {
    // SAFETY: nothing is launched.
    let builder =
        unsafe { PlainKernel::builder().text("plain.cl", "\nkernel void plain(void) { oops; }") };
    let message = builder.build(&queue()).unwrap_err().to_string();
    assert!(
        message.contains("oops") && !message.contains("claret_check"),
        "{message}"
    );
}

#[test]
fn a_struct_is_compared_by_fields_offsets_and_size() {
    let queue = queue();
    let build = |definition: &str| {
        let source = format!("{definition}\nkernel void with_struct(global void *items) {{}}");
        let source = if definition.is_empty() {
            source
        } else {
            source.replace("global void", "global Item")
        };
        // SAFETY: nothing is launched.
        unsafe { WithStructKernel::builder().text("item.cl", source) }.build(&queue)
    };
    let with_fields = |fields| build(&format!("typedef struct {{ {fields} }} Item;"));
    with_fields("float4 place; volatile float mass; int tags[3];").unwrap();
    for (fields, part) in [
        (
            "float4 place; int mass; int tags[3];",
            "`mass` of `Item` is `float` in Rust",
        ),
        (
            "float3 place; float mass; int tags[3];",
            "`place` of `Item` is `float4` in Rust",
        ),
        (
            "float4 place; float mass; int tags[2];",
            "`tags` of `Item` is `int[3]` in Rust",
        ),
        (
            "float4 place; float weight; int tags[3];",
            "`mass` of `Item` is in Rust but not",
        ),
        (
            "float4 place; int tags[3]; float mass;",
            "`mass` of `Item` is at byte 16",
        ),
        (
            "float4 place; float mass; int tags[3]; int more;",
            "`Item` has 32 bytes",
        ),
    ] {
        assert_refused(with_fields(fields), &[part]);
    }
    assert_refused(build(""), &["does not define the type `Item`"]);
}

fn stated_source(head: &str) -> String {
    format!("{head}\nkernel void stated(global real *x, word handle) {{}}")
}

fn build_stated(queue: &Queue, head: &str, options: &str) -> claret::Result<StatedKernel> {
    let source = stated_source(head);
    // SAFETY: nothing is launched.
    unsafe {
        StatedKernel::builder()
            .text("stated.cl", source)
            .option(options)
    }
    .build(queue)
}

#[test]
fn a_stated_type_must_have_the_size_and_kind_of_the_rust_one() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let queue = queue();
    let build = |head| build_stated(&queue, head, "");
    build("typedef int real; typedef long word;").unwrap();
    assert_refused(
        build("typedef long real; typedef long word;"),
        &["`x`", "4 byte"],
    );
    assert_refused(
        build("typedef int real; typedef global int *word;"),
        &["`handle`"],
    );
    assert_refused(
        build("typedef int real; typedef sampler_t word;"),
        &["`handle`", "not plain data"],
    );
    let redefined = build("typedef int real; typedef long word;\n#undef SIZE\n#define SIZE 8");
    assert_refused(redefined, &["redefines `SIZE`"]);
}

#[test]
fn plain_bytes_never_pass_for_a_device_queue() {
    if lacks(Need::Version(2, 0)) {
        return;
    }
    let queue = queue();
    let device = queue.device();
    if device.platform().name() == "rusticl" && device.driver_version().starts_with("25.") {
        return skip!("the driver aborts on any kernel that takes a `queue_t`");
    }
    let of_long = "typedef int real; typedef long word;";
    let of_queue = "typedef int real; typedef queue_t word;";
    for language in ["-cl-std=CL2.0", "-cl-std=CLC++"] {
        let unchecked = Program::builder()
            .text("stated.cl", stated_source(of_queue))
            .option(language);
        if unchecked.build(queue.context()).is_err() {
            skip!("the compiler has no `queue_t`");
            continue;
        }
        build_stated(&queue, of_long, language).unwrap();
        assert_refused(
            build_stated(&queue, of_queue, language),
            &["`handle`", "not plain data"],
        );
    }
    let of_own_name = "typedef int real; typedef long queue_t;\n#define word queue_t";
    build_stated(&queue, of_own_name, "-cl-std=CL1.2").unwrap();
}

#[test]
fn the_checks_raise_no_warning_in_any_language_version() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let queue = queue();
    let source = "typedef struct { float4 place; float mass; int tags[3]; } Item;\n\
                  kernel void with_struct(global Item *items) {}";
    let has_3 = queue.device().version() >= claret::Version::V3_0;
    for version in ["1.1", "1.2"].into_iter().chain(has_3.then_some("3.0")) {
        let options = format!("-Werror -cl-std=CL{version}");
        // SAFETY: nothing is launched.
        let builder = unsafe {
            WithStructKernel::builder()
                .text("item.cl", source)
                .option(options)
        };
        builder.build(&queue).unwrap();
    }
}

pub fn assert_swap_refused_beside_an_empty_kernel() {
    claret::kernels! {
        unsafe extern source("kernel void idle() {}\nkernel void k(uint rows, uint cols) {}") {
            fn idle();
            fn k(cols: u32, rows: u32);
        }
    }
    assert_refused(
        KKernel::new(&queue()),
        &["`cols` is parameter 1 in Rust, but 2"],
    );
}

#[test]
fn a_kernel_without_parameters_does_not_stop_the_check_on_names() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    assert_swap_refused_beside_an_empty_kernel();
}
