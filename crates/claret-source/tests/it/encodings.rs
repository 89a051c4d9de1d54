use claret_source::{Error, Reader};

use crate::Tree;

const MAIN: &str = "// größe\n#include \"a.h\"\nint x = \\\n A;\n";
const HEADER: &str = "#pragma once\n#define A 1\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_clean_text() {
    let clean = Tree::new(&[("main.cl", MAIN), ("a.h", HEADER)]).read();
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| {
            utf16(
                &format!("\u{feff}{text}").replace('\n', "\r\n"),
                u16::to_le_bytes,
            )
        },
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for save in savers {
        let saved = Tree::new(&[("main.cl", save(MAIN)), ("a.h", save(HEADER))]).read();
        let code = |text: &str| -> Vec<String> {
            let lines = text.lines().filter(|line| !line.contains("CLARET_ONCE"));
            lines.map(str::to_owned).collect()
        };
        assert_eq!(code(saved.text()), code(clean.text()));
    }
}

#[test]
fn a_latin1_comment_leaves_the_code_alone() {
    let source = Reader::new().read_bytes("k.cl", b"/* caf\xe9*/ int x; // \xe9\nint y;\n");
    let expected = "#line 1 \"k.cl\"\n/* caf\u{fffd}*/ int x; // \u{fffd}\nint y;\n";
    assert_eq!(source.unwrap().text(), expected);
}

#[test]
fn utf16_without_a_mark_is_refused_by_name() {
    let error = Reader::new().read_bytes("k.cl", &utf16("int x;", u16::to_le_bytes));
    assert!(matches!(error, Err(Error::NotText { name }) if name == "k.cl"));
}

#[test]
fn odd_names_stay_inside_their_mark() {
    let source = Reader::new().read_text("C:\\é \"x\"??/\n.cl", "").unwrap();
    assert_eq!(
        source.text(),
        "#line 1 \"C:\\\\é \\042x\\042?\\?/\u{fffd}.cl\"\n"
    );
}

#[test]
fn paths_may_hold_spaces_accents_and_backslashes() {
    let source = Tree::new(&[
        ("my kernels/main.cl", "#include \"é t\\a b.h\"\n"),
        ("my kernels/é t/a b.h", "found\n"),
    ])
    .read();
    assert!(source.text().contains("\"my kernels/é t/a b.h\"\nfound\n"));
}

#[test]
fn a_missing_file_is_named() {
    let message = Reader::new()
        .read_file("no/such.cl")
        .unwrap_err()
        .to_string();
    assert!(message.starts_with("cannot read no/such.cl: "), "{message}");
}

#[test]
fn the_terminator_of_a_c_string_is_dropped() {
    let read = |text| Reader::new().read_text("k.cl", text);
    for text in ["int x;\n\0", "int x;\0\n", "int x;\0\0\0"] {
        assert_eq!(read(text).unwrap(), read("int x;").unwrap());
    }
    assert!(matches!(read("int x;\0int y;"), Err(Error::NotText { .. })));
}
