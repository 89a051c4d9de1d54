use skips::skip;

use crate::support::{Folder, assert_has, fails, succeeds};

#[test]
fn kernels_are_listed_with_their_signatures_and_limits() {
    let folder = Folder::new();
    let expected = [
        "saxpy(global float *y, global const float *x, float a, uint n)",
        "exactly 4 x 1 x 1",
    ];
    assert_has(&folder.ok("check kernels.cl"), &expected);

    folder.write(
        "tile.cl",
        "kernel void turn(global int *x) {
        local int tile[N];
        tile[get_local_id(0)] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = tile[x[0]];
    }",
    );
    let reports = folder.json("check tile.cl -D N=256 --all-devices");
    assert_eq!(
        reports.as_array().unwrap().len(),
        claret::Device::all().unwrap().len()
    );
    let first = &claret::Device::all().unwrap()[0];
    let counts_none = first.platform().name().starts_with("Portable")
        && first.driver_version().starts_with(['5', '6']);
    match reports[0]["kernels"][0]["local_bytes"].as_u64().unwrap() {
        0 if counts_none => {
            skip!("local memory, which PoCL 5 and 6 do not count")
        }
        bytes => assert!(bytes >= 1024),
    }
}

#[test]
fn an_error_is_shown_at_its_line_however_the_header_was_saved() {
    let folder = Folder::new();
    folder.write(
        "main.cl",
        "\u{feff}#include \"one.h\"\r\nkernel void k(global int *x) { *x = one(); }\r\n",
    );
    let check = || {
        let mut command = folder.command("check main.cl -I");
        command.arg("mes en-têtes");
        command
    };
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    folder.write(
        "mes en-têtes/one.h",
        b"// caf\xe9\nint one(void) { return 1; }",
    );
    assert_has(&succeeds(&mut check()), &["k(global int *x)"]);
    folder.write(
        "mes en-têtes/one.h",
        utf16("\u{feff}\r\nint one(void) { return nothing; }"),
    );
    let shown = "2 | int one(void) { return nothing; }\n  |                        ^^^^^^^";
    fails(&mut check(), &["one.h:2:24", shown]);
}

#[test]
fn every_file_is_tried_and_any_failure_sets_the_status() {
    let folder = Folder::new();
    folder.write("bad.cl", "kernel void k(global int *x) {\n  *x = y;\n}");
    let output = folder
        .command("check absent.cl bad.cl kernels.cl --json")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    let reports: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        [0, 1, 2].map(|index| reports[index]["passed"].as_bool().unwrap()),
        [false, false, true]
    );
    let error = &reports[1]["diagnostics"][0];
    assert_eq!(
        (&error["severity"], &error["line"], &error["column"]),
        (&"error".into(), &2.into(), &8.into())
    );
}

#[test]
fn a_warning_fails_only_when_denied_and_is_not_lost_to_a_cache() {
    let folder = Folder::new();
    folder.write(
        "w.cl",
        "#warning mind the gap\nkernel void k(global int *x) {}",
    );
    folder.ok("check w.cl");
    folder.refuses(
        "check w.cl --deny-warnings",
        &["warning: mind the gap", "w.cl:1:2"],
    );
}

#[test]
#[cfg(unix)]
fn a_quote_in_a_files_name_stays_text() {
    let folder = Folder::new();
    folder.write("a\"/*/k.cl", "kernel void k(int n) {}");
    assert_has(
        &folder.ok("check a\"/*/k.cl --deny-warnings"),
        &["k(int n)"],
    );
}
