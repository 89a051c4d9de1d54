use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use claret::{ErrorKind, Program, ProgramBuilder, ProgramCache, Queue};
use fake_driver::Config;
use skips::skip;

use crate::common::{assert_error, kernel, queue};

const ANSWER: &str = "kernel void answer(global int *x) { *x = VALUE; }\n";

/// Builds and runs a program with the `answer` kernel, and says whether it was cached.
fn answer(queue: &Queue, builder: &ProgramBuilder) -> (i32, bool) {
    let program = builder.build(queue.context()).unwrap();
    let mut x = queue.zeroed::<i32>(1).unwrap();
    // SAFETY: the kernel writes one `int`.
    unsafe {
        program
            .kernel("answer")
            .unwrap()
            .launch(queue, 1, (&mut x,))
    }
    .unwrap();
    (queue.download(&x).unwrap()[0], program.is_from_cache())
}

fn cached_in(folder: &Path) -> ProgramBuilder {
    Program::builder().cache(Some(ProgramCache::at(folder)))
}

#[test]
fn a_build_error_gives_the_file_the_line_and_the_compilers_words() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("broken.h"),
        "\n\nint f(void) { return no_such_name; }\n",
    )
    .unwrap();
    fs::write(
        folder.path().join("main.cl"),
        "#include \"broken.h\"\nkernel void k(void) {}\n",
    )
    .unwrap();
    let built = Program::builder()
        .file(folder.path().join("main.cl"))
        .define("A", 1)
        .build(queue().context());
    assert!(
        built
            .as_ref()
            .unwrap_err()
            .build_log()
            .unwrap()
            .contains("no_such_name")
    );
    assert_error(built, ErrorKind::Build, &["broken.h:3", "no_such_name"]);
}

#[test]
fn bad_inputs_are_named() {
    let queue = queue();
    let build = |builder: ProgramBuilder| builder.build(queue.context());
    assert_error(
        build(Program::builder()),
        ErrorKind::InvalidInput,
        &["source"],
    );
    assert_error(
        build(Program::builder().file("absent.cl")),
        ErrorKind::Io,
        &["absent.cl"],
    );
    assert_error(
        build(Program::builder().text("a.cl", ANSWER).define("A B", 1)),
        ErrorKind::InvalidInput,
        &["A B"],
    );
    let program = kernel(&queue, "add").program().clone();
    assert_error(
        program.kernel("ad"),
        ErrorKind::InvalidInput,
        &["`ad`", "add, add_from"],
    );
}

#[test]
fn the_cache_serves_a_second_build_but_never_a_stale_one() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let headers = folder.path().join("my headers");
    fs::create_dir(&headers).unwrap();
    fs::write(headers.join("value.h"), "#define VALUE (1 + EXTRA)\n").unwrap();
    let builder = cached_in(folder.path())
        .text("a.cl", format!("#include \"value.h\"\n{ANSWER}"))
        .include_dir(&headers);
    let builder = builder.define("EXTRA", "10 + 10");
    assert_eq!(
        [(); 2].map(|()| answer(&queue, &builder)),
        [(21, false), (21, true)]
    );
    fs::write(headers.join("value.h"), "#define VALUE (2 + EXTRA)\n").unwrap();
    assert_eq!(answer(&queue, &builder), (22, false));
    assert_eq!(
        answer(&queue, &builder.clone().define("EXTRA", 0)),
        (2, false)
    );
    let cache = ProgramCache::at(folder.path());
    assert_eq!(cache.usage().unwrap().0, 3);
    cache.clear().unwrap();
    assert_eq!(
        (cache.usage().unwrap(), headers.join("value.h").exists()),
        ((0, 0), true)
    );
}

#[test]
fn a_full_cache_drops_the_entry_that_was_used_longest_ago() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let builder = cached_in(folder.path()).text("a.cl", ANSWER);
    let first = builder.clone().define("VALUE", 1);
    assert_eq!(answer(&queue, &first), (1, false));
    let entry = fs::read_dir(folder.path()).unwrap().next().unwrap();
    let entry = entry.unwrap().path();
    let oldest = entry.with_file_name("oldest");
    let oldest = oldest.with_extension(entry.extension().unwrap());
    fs::copy(&entry, &oldest).unwrap();
    // Under Wine, `copy` says that it copied no bytes.
    let size = fs::metadata(&oldest).unwrap().len();
    let file = fs::File::options().write(true).open(&oldest).unwrap();
    let day = Duration::from_secs(24 * 60 * 60);
    file.set_modified(SystemTime::now() - day).unwrap();
    drop(file);

    // There is room for two entries, but not for three.
    let cache = ProgramCache::at(folder.path()).with_limit(size * 5 / 2);
    let second = builder.define("VALUE", 2).cache(Some(cache.clone()));
    assert_eq!(answer(&queue, &second), (2, false));
    assert_eq!((cache.usage().unwrap().0, oldest.exists()), (2, false));
    assert_eq!(answer(&queue, &first), (1, true));
}

#[test]
fn warnings_are_told_from_other_messages_and_outlast_the_cache() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let build = |head: &str| {
        let source = format!("{head}\nkernel void idle(int n) {{}}");
        let builder = Program::builder().text("idle.cl", source);
        let builder = builder.cache(Some(ProgramCache::at(folder.path())));
        builder.build(queue.context()).unwrap()
    };
    assert_eq!(build("").warnings().unwrap(), "");
    if queue.device().platform().name() == "rusticl" {
        return skip!("the driver keeps no log of a good build");
    }
    // A driver's own cache may not keep logs, so the code is new to it.
    let head = format!("#warning mind the gap\ntypedef int t{};", fastrand::u64(..));
    let (compiled, loaded) = (build(&head), build(&head));
    assert!(loaded.is_from_cache() && !compiled.is_from_cache());
    let warnings = compiled.warnings().unwrap();
    assert!(
        warnings.contains("mind the gap") && warnings.contains("idle.cl:1"),
        "{warnings}"
    );
    assert_eq!(loaded.kernel("idle").unwrap().warnings().unwrap(), warnings);
    let [first, second] = [compiled, loaded].map(|it| it.build_log(queue.device()).unwrap());
    assert_eq!(first, second);
}

#[test]
fn the_options_for_warnings_hold_for_one_build_alone() {
    let like_nvidia = Config::new().with_extension("cl_nv_compiler_options");
    for (config, are_kept_back) in [(Config::new(), false), (like_nvidia, true)] {
        fake_driver::run(config, |_| {
            let queue = queue();
            if queue.device().platform().name() == "rusticl" {
                return skip!("the driver keeps no log of a good build");
            }
            let with = |options: &str| {
                // A driver's own cache may not keep logs, so the code is new to it.
                let name = fastrand::u64(..);
                let source = format!("#warning mind the gap\nkernel void k{name}(int n) {{}}");
                Program::builder().text("a.cl", source).option(options)
            };
            for options in ["-w", "-w -Werror"] {
                let quiet = with(options).build(queue.context()).unwrap();
                assert_eq!(quiet.warnings().unwrap(), "");
                let given = quiet.build_options(queue.device()).unwrap();
                assert!(!(are_kept_back && given.contains("-w")), "{given}");
            }
            let strict = with("-Werror");
            for _ in 0..2 {
                let outcome = strict.build(queue.context());
                assert_error(outcome, ErrorKind::Build, &["mind the gap"]);
            }
            let plain = with("").build(queue.context()).unwrap();
            assert!(plain.warnings().unwrap().contains("mind the gap"));
        });
    }
}

#[test]
fn a_header_named_by_a_macro_is_never_stale() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let source = format!("#define NAME \"value.h\"\n#include NAME\n{ANSWER}");
    let builder = cached_in(folder.path())
        .text("a.cl", source)
        .include_dir(folder.path())
        .shared();
    for value in [1, 2] {
        fs::write(
            folder.path().join("value.h"),
            format!("#define VALUE {value}\n"),
        )
        .unwrap();
        assert_eq!(answer(&queue, &builder), (value, false));
    }
}

#[test]
fn a_damaged_or_unusable_cache_changes_nothing() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let builder = cached_in(folder.path())
        .text("a.cl", ANSWER)
        .define("VALUE", 5);
    assert_eq!(answer(&queue, &builder), (5, false));
    let entry = fs::read_dir(folder.path())
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let bytes = fs::read(&entry).unwrap();
    fs::write(&entry, &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(
        [(); 2].map(|()| answer(&queue, &builder)),
        [(5, false), (5, true)]
    );
    let under_a_file = builder.cache(Some(ProgramCache::at(entry.join("cache"))));
    assert_eq!(answer(&queue, &under_a_file), (5, false));
}

#[test]
fn a_context_builds_a_shared_program_once() {
    let queue = queue();
    assert_eq!(
        kernel(&queue, "add").program().as_raw(),
        kernel(&queue, "ids").program().as_raw()
    );
}

#[test]
fn a_kernel_may_have_the_name_of_a_built_in_function() {
    let built = Program::builder()
        .text("a.cl", "kernel void step(global int *x) { *x = 1; }")
        .build(queue().context());
    match built {
        Ok(program) => assert_eq!(program.kernel("step").unwrap().name(), "step"),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Build, "{error}");
            skip!("the compiler refuses a kernel with the name of a built-in function");
        }
    }
}
