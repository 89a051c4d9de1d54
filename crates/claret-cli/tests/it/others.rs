use crate::support::{Folder, assert_has, succeeds};

#[test]
fn the_cache_is_measured_and_cleared_of_its_own_files_only() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(int n) {}");
    folder.ok("run k.cl k n=1 -g 1");
    folder.write("cache/notes.txt", "mine");
    let usage = folder.json("cache");
    assert_eq!(usage["folder"], folder.path("cache").to_str().unwrap());
    assert!(usage["entries"].as_u64() > Some(0) && usage["bytes"].as_u64() > Some(0));
    assert_eq!(folder.json("cache clear")["entries"], 0);
    assert_eq!(folder.path("cache").read_dir().unwrap().count(), 1);
    assert_has(
        &succeeds(folder.command("cache").env("CLARET_CACHE", "off")),
        &["off"],
    );
}

#[test]
fn bench_gives_a_figure_for_each_kind_of_work() {
    let report = Folder::new().json("bench --mebibytes 1");
    let results = report["results"].as_array().unwrap();
    for name in [
        "launch and wait",
        "host to device",
        "device memory",
        "float multiply-add",
        "scan",
    ] {
        let result = results
            .iter()
            .find(|result| result["name"] == name)
            .unwrap();
        assert!(result["value"].as_f64().unwrap() > 0.0, "{result}");
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let script = folder.ok("completions bash");
    for command in [
        "info",
        "check",
        "bind",
        "run",
        "bench",
        "cache",
        "trace",
        "completions",
    ] {
        assert_has(&folder.ok(&format!("{command} --help")), &["Example"]);
        assert_has(&script, &[command]);
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in ["info", "completions zsh", "cache --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::new().command(line).stdout(writer).output().unwrap();
        let usual = Folder::new().command(line).output().unwrap();
        assert!(
            output.status.success() && output.stderr == usual.stderr,
            "{output:?}"
        );
    }
}
