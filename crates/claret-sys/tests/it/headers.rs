//! Compiles a C program against the system's headers, which checks what the bindings declare.
//!
//! The headers may be older than the registry, so each check applies only to names that they have.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::mem::offset_of;
use std::path::Path;
use std::process::{Command, Stdio};

use claret_sys::*;
use skips::skip;

const PRELUDE: &str = "#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
";

/// Experimental extensions change between revisions, and these have.
const REVISED: &[&str] = &["command_buffer", "mutable", "semaphore"];

/// Pairs of a name, and a C condition that holds if the bindings have it right.
type Checks = Vec<(&'static str, String)>;

fn layout<T>(name: &'static str) -> (&'static str, String) {
    (
        name,
        format!(
            "sizeof({name}) == {} && _Alignof({name}) == {}",
            size_of::<T>(),
            align_of::<T>()
        ),
    )
}

fn value(name: &'static str, rust_type: &str, value: String) -> (&'static str, String) {
    let condition = match (rust_type, value.as_str()) {
        (_, "NaN") => format!("isnan({name})"),
        (_, "inf") => format!("{name} == INFINITY"),
        ("f32", _) => format!("{name} == {value}f"),
        ("f64", _) => format!("{name} == {value}"),
        // The headers give most constants as an `int`, so (0xFF << 24) is negative there.
        ("u32", _) => format!("(uint32_t){name} == {value}ULL"),
        _ => format!("(uint64_t){name} == {value}ULL"),
    };
    (name, condition)
}

macro_rules! aliases {
    ($($name:ident)*) => {
        fn aliases() -> Checks {
            vec![$(layout::<$name>(stringify!($name))),*]
        }
    };
}

macro_rules! structs {
    ($($name:ident { $($field:ident)* })*) => {
        fn structs() -> Checks {
            let offset = |name, field: &str, offset| {
                (name, format!("offsetof({name}, {}) == {offset}", field.trim_start_matches("r#")))
            };
            vec![$(
                layout::<$name>(stringify!($name)),
                $(offset(stringify!($name), stringify!($field), offset_of!($name, $field)),)*
            )*]
        }
    };
}

macro_rules! constants {
    ($($name:ident)*) => {
        fn constants() -> Checks {
            vec![$(value(stringify!($name), std::any::type_name_of_val(&$name), format!("{:?}", $name))),*]
        }
    };
}

include!("listing.rs");

macro_rules! vectors {
    ($($name:ident)*) => {
        vec![$(layout::<$name>(stringify!($name))),*]
    };
}

macro_rules! signatures {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($parameter:ident: $type:ty,)*) -> $result:ty,
            from $origin:literal $(, status in $status:ident)?;
    )*) => {
        vec![$(($origin, stringify!($name), stringify!($result), &[$(stringify!($type)),*][..])),*]
    };
}

/// The C spelling of a type in the bindings.
fn c_type(rust: &str) -> String {
    let rust = rust.replace(char::is_whitespace, "");
    if let Some(pointee) = rust.strip_prefix("*const") {
        format!("{} const*", c_type(pointee))
    } else if let Some(pointee) = rust.strip_prefix("*mut") {
        format!("{}*", c_type(pointee))
    } else if let Some((_, parameters)) = rust.split_once("fn(") {
        let parameters: Vec<_> = parameters
            .trim_end_matches([')', '>'])
            .split(',')
            .map(c_type)
            .collect();
        format!("void (*)({})", parameters.join(", "))
    } else {
        match rust.as_str() {
            "()" => "void",
            "usize" => "size_t",
            "u8" => "unsigned char",
            other => other.trim_start_matches("c_"),
        }
        .to_owned()
    }
}

fn functions() -> Checks {
    let all = [
        core_functions!(signatures),
        extension_functions!(signatures),
    ]
    .concat();
    let stable = all.into_iter().filter(|(origin, ..)| !is_revised(origin));
    let check = |(_, name, result, parameters): (_, _, _, &[&str])| {
        let parameters: Vec<_> = parameters.iter().map(|rust| c_type(rust)).collect();
        let signature = format!("{} ({})", c_type(result), parameters.join(", "));
        (
            name,
            format!("__builtin_types_compatible_p(__typeof__({name}), {signature})"),
        )
    };
    stable.map(check).collect()
}

fn is_revised(name: &str) -> bool {
    REVISED
        .iter()
        .any(|part| name.to_lowercase().contains(part))
}

/// Every name that the headers declare or define, if there are headers and a compiler.
fn declared_names() -> Option<HashSet<String>> {
    let mut preprocessor = Command::new("cc")
        .args(["-E", "-dD", "-xc", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    preprocessor
        .stdin
        .take()?
        .write_all(PRELUDE.as_bytes())
        .ok()?;
    let output = preprocessor
        .wait_with_output()
        .ok()
        .filter(|output| output.status.success())?;
    let text = String::from_utf8_lossy(&output.stdout);
    Some(
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_owned)
            .collect(),
    )
}

/// Has C evaluate the checks on names that it knows, of which there must be `at_least`.
fn compare(topic: &str, mut checks: Checks, at_least: usize) {
    let Some(declared) = declared_names() else {
        return skip!("there is no C compiler with the OpenCL headers");
    };
    checks.retain(|(name, _)| declared.contains(*name) && !is_revised(name));
    assert!(
        checks.len() >= at_least,
        "the headers allow only {} checks",
        checks.len()
    );

    let mut program = format!("{PRELUDE}int main(void) {{\n");
    for (_, condition) in &checks {
        program += &format!("if (!({condition})) puts(\"{condition}\");\n");
    }
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("headers-{topic}"));
    let source = executable.with_extension("c");
    fs::write(&source, program + "}\n").unwrap();
    let compiler = Command::new("cc")
        .args(["-w", "-o"])
        .args([&executable, &source])
        .output()
        .unwrap();
    assert!(
        compiler.status.success(),
        "{}",
        String::from_utf8_lossy(&compiler.stderr)
    );

    let output = Command::new(&executable).output().unwrap();
    let wrong = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && wrong.is_empty(),
        "false in C:\n{wrong}"
    );
    println!("{} checks hold", checks.len());
}

#[test]
fn constants_have_the_values_of_the_headers() {
    compare("constants", constants(), 800);
}

#[test]
fn types_have_the_layout_of_the_headers() {
    compare("types", [aliases(), structs()].concat(), 120);
}

#[test]
fn vectors_have_the_layout_of_the_headers() {
    let checks = vectors! {
        cl_char2 cl_char3 cl_char4 cl_char8 cl_char16 cl_uchar2 cl_uchar3 cl_uchar4 cl_uchar8 cl_uchar16
        cl_short2 cl_short3 cl_short4 cl_short8 cl_short16 cl_ushort2 cl_ushort3 cl_ushort4 cl_ushort8
        cl_ushort16 cl_int2 cl_int3 cl_int4 cl_int8 cl_int16 cl_uint2 cl_uint3 cl_uint4 cl_uint8 cl_uint16
        cl_long2 cl_long3 cl_long4 cl_long8 cl_long16 cl_ulong2 cl_ulong3 cl_ulong4 cl_ulong8 cl_ulong16
        cl_half2 cl_half3 cl_half4 cl_half8 cl_half16 cl_float2 cl_float3 cl_float4 cl_float8 cl_float16
        cl_double2 cl_double3 cl_double4 cl_double8 cl_double16
    };
    compare("vectors", checks, 55);
}

#[test]
fn functions_have_the_signatures_of_the_headers() {
    compare("functions", functions(), 114);
}
