use claret_source::BuildOption::{Define, IncludeDir, Other, Undefine};
use claret_source::split_options;

#[test]
fn options_are_split_with_or_without_spaces_and_quotes() {
    let text =
        " -I inc -I\"C:\\my kernels\"\n-D A -DB= -D C=x==y -DH=\\\"a.h\\\" -DD='d' -UA -s \"a b\" ";
    let define = |name: &str, value: &str| Define(name.into(), value.into());
    let expected = [
        IncludeDir("inc".into()),
        IncludeDir("C:\\my kernels".into()),
        define("A", "1"),
        define("B", ""),
        define("C", "x==y"),
        define("H", "\"a.h\""),
        define("D", "'d'"),
        Undefine("A".into()),
        Other("-s".into()),
        Other("\"a b\"".into()),
    ];
    assert_eq!(split_options(text).unwrap(), expected);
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
