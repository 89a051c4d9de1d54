use std::path::PathBuf;

use claret_source::split_options;

#[test]
fn options_are_split_with_or_without_spaces_and_quotes() {
    let text =
        " -I inc -I\"C:\\my kernels\"\n-D A -DB= -D C=x==y -DH=\\\"a.h\\\" -DD='d' -UA -s \"a b\" ";
    let options = split_options(text).unwrap();
    assert_eq!(
        options.include_dirs,
        ["inc", "C:\\my kernels"].map(PathBuf::from)
    );
    let defines = options
        .defines
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_deref()));
    let expected = [
        ("A", Some("1")),
        ("B", Some("")),
        ("C", Some("x==y")),
        ("H", Some("\"a.h\"")),
        ("D", Some("'d'")),
        ("A", None),
    ];
    assert_eq!(Vec::from_iter(defines), expected);
    assert_eq!(options.others, ["-s", "\"a b\""]);
}

#[test]
fn an_open_quote_or_a_missing_operand_is_refused() {
    for (text, cause) in [("-DA=\"b", "not closed"), ("-w -I", "folder or a name")] {
        let message = split_options(text).unwrap_err().to_string();
        assert!(
            message.contains(text) && message.contains(cause),
            "{message}"
        );
    }
}
