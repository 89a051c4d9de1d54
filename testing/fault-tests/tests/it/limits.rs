//! Input past a stated limit is refused within a cap on memory and time, and text stays text.

use std::fs;

use claret::{ErrorKind, Program, Queue};
use claret_algo::prelude::*;

use crate::support::{ANSWER, alone, answer, assert_error, cap, queue};

/// Runs `test` with 1 GiB more than the driver has taken, and a minute of the processor.
#[track_caller]
fn capped(test: fn(&Queue)) {
    let capped = || {
        let queue = queue();
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let size = status.split("VmSize:").nth(1).unwrap();
        let kib: u64 = size.split_whitespace().next().unwrap().parse().unwrap();
        cap(libc::RLIMIT_AS, (kib << 10) + (1 << 30));
        cap(libc::RLIMIT_CPU, 60);
        test(&queue);
    };
    alone(|command| command, capped);
}

#[test]
fn endless_huge_deep_and_circular_sources_are_refused() {
    capped(|queue| {
        let folder = tempfile::tempdir().unwrap();
        let refusal = |builder: claret::ProgramBuilder| {
            builder.build(queue.context()).unwrap_err().to_string()
        };
        let huge = folder.path().join("huge.cl");
        fs::File::create(&huge).unwrap().set_len(1 << 36).unwrap();
        for path in [huge.as_path(), "/dev/zero".as_ref()] {
            let message = refusal(Program::builder().file(path));
            assert!(message.contains("64 MiB"), "{message}");
        }
        let with_headers = |count, header: fn(usize) -> String| {
            let main = Program::builder().text("main.cl", "#include <0>\n");
            refusal((0..count).fold(main, |main, i| main.header(i.to_string(), header(i))))
        };
        let deep = with_headers(1000, |i| format!("#include <{}>\n", i + 1));
        assert!(deep.contains("200"), "{deep}");
        let doubling = with_headers(60, |i| format!("#include <{}>\n", i + 1).repeat(2));
        assert!(doubling.contains("50000"), "{doubling}");
        let circular = with_headers(2, |i| format!("#include <{}>\n", 1 - i));
        assert!(circular.contains("cycle"), "{circular}");
    });
}

#[test]
fn an_expression_of_a_million_steps_is_refused() {
    capped(|queue| {
        let deep = range(0u32..4).map(|x| (0..1_000_000).fold(x, |y, _| y * y + x));
        assert_error(deep.sum(queue), ErrorKind::InvalidInput, &["65536"]);
    });
}

#[test]
fn spaces_and_quotes_in_a_folder_or_a_define_never_become_an_option() {
    let (queue, root) = (queue(), tempfile::tempdir().unwrap());
    fs::write(root.path().join("empty.h"), "").unwrap();
    // A computed include is the one case in which folders are given to the driver.
    let source = "#define NAME \"empty.h\"\n#include NAME\n#ifdef EXTRA\n#error\n#endif\n";
    let mut builder = Program::builder().text("a.cl", format!("{source}{ANSWER}"));
    for name in [
        "",
        "a -DEXTRA",
        "a\" -DEXTRA \"",
        "a' -DEXTRA '",
        "a\t-DEXTRA",
    ] {
        fs::create_dir_all(root.path().join(name)).unwrap();
        builder = builder.include_dir(root.path().join(name));
    }
    let builder = builder.define("VALUE", "sizeof \"' -DEXTRA '\"");
    assert_eq!(answer(&queue, &builder).unwrap().0, 12);
}

#[test]
fn a_file_as_windows_saves_it_builds_and_keeps_its_line_numbers() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let path = folder.path().join("my kernel.cl");
    let text = format!("\u{feff}// café\r\n\r\n{ANSWER}");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"// caf\xe9\r\n\r\n", ANSWER.as_bytes()].concat();
    for bytes in [text.into_bytes(), utf16, latin1] {
        fs::write(&path, bytes).unwrap();
        let builder = Program::builder().file(&path).define("VALUE", "__LINE__");
        assert_eq!(answer(&queue, &builder).unwrap().0, 3);
    }
}
