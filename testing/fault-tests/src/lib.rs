//! What must hold of each of claret's parsers, whatever its input. The targets in `fuzz/` and this
//! crate's seeded tests both call these.

// These are private to their crates, and need nothing else of them.
#[allow(dead_code)]
#[path = "../../../crates/claret/src/driver/bugs/stack_overflow/bitcode/mod.rs"]
mod bitcode;
#[path = "../../../crates/claret/src/objects/program/entry.rs"]
mod entry;
#[path = "../../../crates/claret/src/driver/bugs/ignored_line_marks.rs"]
mod log;
#[allow(dead_code)]
#[path = "../../../crates/claret-cli/src/types.rs"]
mod types;

use claret::{Device, ErrorKind, PciAddress, Uuid, Version};
use claret_source::Reader;

/// A source that may include itself is refused, or becomes whole lines.
pub fn includes(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // An absolute name would have the machine's own files read.
    if text.contains("\"/") || text.contains("</") || text.contains("\"\\") || text.contains("<\\")
    {
        return;
    }
    let reader = Reader::new().header("self.h", text);
    if let Ok(source) = reader.read_bytes("main.cl", input) {
        assert!(source.text().ends_with('\n'));
    }
}

/// The private memory that a PoCL binary gives the kernel `name`. Any other bytes give none.
pub fn private_bytes(binary: &[u8], name: &str) -> Option<u64> {
    let needs = bitcode::needs([binary].into_iter());
    needs.get(name).map(|needs| needs.private_bytes)
}

/// An entry to start mutating from.
pub fn good_cache_entry() -> Vec<u8> {
    entry::encode(b"key", b"binary")
}

/// Only an entry that claret would have written is decoded, and any binary survives.
pub fn cache_entry(input: &[u8]) {
    if let Some(binary) = entry::decode(input, b"key") {
        assert_eq!(input, entry::encode(b"key", binary));
    }
    assert_eq!(
        entry::decode(&entry::encode(b"key", input), b"key"),
        Some(input)
    );
}

/// A version that is read prints as text that reads the same.
pub fn version(input: &[u8]) {
    if let Some(version) = Version::parse(&String::from_utf8_lossy(input)) {
        assert_eq!(Version::parse(&version.to_string()), Some(version));
    }
}

/// A log keeps its lines, and is unchanged where the source has no marks. A NUL parts the two.
pub fn build_log(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (log, source) = text.split_once('\0').unwrap_or((&text, ""));
    let lines = |text: &str| text.matches('\n').count();
    assert_eq!(lines(&log::locate(log, source)), lines(log));
    assert_eq!(log::locate(log, ""), log);
    assert_eq!(entry::split(&entry::join(log, input)), Some((log, input)));
}

/// A pattern finds a device or says that it finds none, and addresses print as they are read.
pub fn selector(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(uuid) = text.parse::<Uuid>() {
        assert_eq!(uuid.to_string().parse().ok(), Some(uuid));
    }
    if let Ok(address) = text.parse::<PciAddress>() {
        assert_eq!(address.to_string().parse().ok(), Some(address));
    }
    if let Err(error) = Device::select().matching(text).best() {
        assert_eq!(error.kind(), ErrorKind::NoDevice, "{error}");
    }
}

/// A value that the command accepts for a type prints as text that reads the same.
pub fn argument(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = types::parse_count(&text);
    for types::Numeric { scalar, .. } in types::Numeric::all().filter(|of| of.lanes == 1) {
        let (mut first, mut second) = (vec![0; scalar.size], vec![0; scalar.size]);
        if scalar.parse(&text, &mut first).is_ok() {
            let shown = scalar.show(&first);
            assert!(scalar.parse(&shown, &mut second).is_ok(), "{shown}");
            assert_eq!(scalar.show(&second), shown);
        }
    }
}
