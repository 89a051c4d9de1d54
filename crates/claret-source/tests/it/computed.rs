use claret_source::Reader;

use crate::Tree;

const HERE: &str = "__FILE__ __LINE__\n";

/// The joined text is preprocessed in a folder that lacks the headers.
#[test]
fn a_header_named_by_macros_is_the_one_that_the_preprocessor_takes() {
    let definitions = "#define QUOTE_(x) # x\n#define QUOTE(x) QUOTE_(x)\n#define JOIN(a, b) a ## b\n\
                       #ifdef A\n#define STEM one\n#define NAME \"d/two.h\"\n\
                       #else\n#define STEM JOIN(tw, o)\n#define NAME OTHER\n#endif\n\
                       #define OTHER \"d/one.h\"\n";
    for includes in [
        "#include NAME\n",
        "#include QUOTE(d/STEM.h)\n",
        "#include OTHER\n#undef OTHER\n#define OTHER \"d/two.h\"\n#include OTHER\n",
        "#ifdef NEVER\n#include NEVER\n#endif\n",
    ] {
        let main = format!("{definitions}{HERE}{includes}{HERE}");
        let tree = Tree::new(&[("main.cl", &*main), ("d/one.h", HERE), ("d/two.h", HERE)]);
        tree.assert_same_as_cc(&[]);
        tree.assert_same_as_cc(&["-DA"]);
    }
}

#[test]
fn an_embedded_text_has_the_header_or_an_error_in_its_place() {
    let reader = Reader::new().header("a.h", "found").embedding();
    let unknown = reader.read_text("k.cl", "#include NAME").unwrap();
    assert!(unknown.certain_error().unwrap().contains("#include NAME"));

    let reader = reader.assume_defined("NAME", "<a.h>");
    let known = reader.read_text("k.cl", "#include NAME").unwrap();
    assert!(known.text().contains("\nfound\n") && !known.text().contains("\n#include"));
    assert!(known.is_self_contained() && known.certain_error().is_none());
}

#[test]
fn macros_that_grow_without_end_are_left_to_the_compiler() {
    let doubling = (0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1));
    let chain = (0..5000).map(|n| format!("#define M{n} M{}\n", n + 1));
    for macros in [
        doubling.collect(),
        chain.collect(),
        "#define M0 M0\n".to_owned(),
    ] {
        let source = Reader::new().read_text("k.cl", &(macros + "#include M0\n"));
        assert!(source.unwrap().text().contains("\n#include M0\n"));
    }
}
