//! The checks of the fuzz targets, on seeded mutations of good input.

use fastrand::Rng;

/// Gives `check` splices of `samples` with bytes changed, cut and repeated.
fn mutate(check: fn(&[u8]), rounds: usize, samples: &[&[u8]]) {
    let mut random = Rng::with_seed(1);
    for _ in 0..rounds {
        let mut input = random.choice(samples).unwrap().to_vec();
        for _ in 0..random.u8(..5) {
            let start = random.usize(..=input.len());
            let end = random.usize(start..=input.len().min(start + 8));
            let other = random.choice(samples).unwrap();
            let patch = match random.u8(..5) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => input[start..end].repeat(random.usize(..30)),
                3 => random
                    .choice(["é", "İ", "\0", "18446744073709551615"])
                    .unwrap()
                    .into(),
                _ => other[random.usize(..other.len())..].to_vec(),
            };
            input.splice(start..end, patch);
        }
        let checked = std::panic::catch_unwind(|| check(&input));
        assert!(checked.is_ok(), "on {}", input.escape_ascii());
    }
}

#[test]
fn includes() {
    let samples: &[&[u8]] = &[
        b"#pragma once\n#include \"self.h\"\n#if __has_include(<a.h>)\n#else\n#endif\n",
        b"\xef\xbb\xbf#ifndef A\r\n#define A /* \\\n */\n#include <self.h> // x\n#endif",
        b"\xff\xfe#\0i\0f\0 \x000\0\n\0",
        b"#line 7 \"x\"\n'\\'' \"//\" #include NAME\n",
    ];
    mutate(fault_tests::includes, 3000, samples);
}

#[test]
fn cache_entries() {
    let entry = fault_tests::good_cache_entry();
    mutate(fault_tests::cache_entry, 10_000, &[&entry]);
}

#[test]
fn bitcode() {
    let queue = claret::Queue::best().unwrap();
    if queue.device().platform().name() != "Portable Computing Language" {
        return skips::skip!("this is about PoCL on a CPU");
    }
    let source = "kernel void k(global int *x) { int a[100]; a[x[0]] = x[1]; x[2] = a[x[3]]; }";
    let program = claret::Program::builder().text("k.cl", source);
    let mut binaries = program.build(queue.context()).unwrap().binaries().unwrap();
    let (_, mut binary) = binaries.remove(0);
    assert_eq!(fault_tests::private_bytes(&binary, "k"), Some(400));
    // The machine code comes after the bitcode.
    binary.truncate(binary.windows(4).position(|it| it == b"\x7fELF").unwrap());
    let survives = |input: &[u8]| _ = fault_tests::private_bytes(input, "k");
    mutate(survives, 2000, &[&binary]);
}

#[test]
fn versions() {
    let samples: &[&[u8]] = &[b"OpenCL 3.0 CUDA 13.0.84", b"OpenCL C 1.2-beta(7)", b"2.1."];
    mutate(fault_tests::version, 20_000, samples);
}

#[test]
fn build_logs() {
    let samples: &[&[u8]] = &[
        b"<kernel>:4:1: error <kernel>:2\0#line 1 \"C:\\\\a \\\"b\\\".h\"\n\nbad\n#line 20\nx\n",
        b"<kernel>:<kernel>:0\0#line 0\n",
    ];
    mutate(fault_tests::build_log, 20_000, samples);
}

#[test]
fn device_selectors() {
    let samples: &[&[u8]] = &[
        b"GPU-8f6c1a2b-0c3d-4e5f-8a9b-0c1d2e3f4a5b",
        b"0000:3b:00.0",
        b"cpu",
        b"0",
    ];
    mutate(fault_tests::selector, 1000, samples);
}

#[test]
fn argument_values() {
    let samples: &[&[u8]] = &[b"-128", b"0xFF_ffu", b"6.5e4f", b"-inf", b"nan", b"1e-45"];
    mutate(fault_tests::argument, 3000, samples);
}
