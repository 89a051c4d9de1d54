//! `CLARET_TRACE` is read once a process, so each test here runs itself again.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use claret::{ErrorKind, Queue};
use serde_json::Value;

#[allow(dead_code)]
#[path = "it/common.rs"]
mod common;

use common::{assert_error, kernel, out_of_order, pattern, queue};
use skips::skip;

const ODD_LABEL: &str = "a \"b\"\\\n\u{1}é";

fn is_traced() -> bool {
    std::env::var_os("CLARET_TRACE").is_some()
}

fn run_traced(test: &str, path: &Path) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .args(["--exact", "--nocapture", test])
        .env("CLARET_TRACE", path)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && text.contains("1 passed"),
        "{text}"
    );
    (text.lines().filter(|line| line.contains("skipped:"))).for_each(|line| println!("{line}"));
}

fn workload() {
    let queue = queue();
    queue.set_label(ODD_LABEL);
    let (add, mut x) = (kernel(&queue, "add"), queue.zeroed::<u32>(1 << 16).unwrap());
    x.set_label(ODD_LABEL);
    queue.write(&mut x, &pattern(1 << 16)).unwrap();
    for queue in [queue.clone(), out_of_order(&queue).unwrap_or(queue.clone())] {
        for _ in 0..50 {
            // SAFETY: each item touches one element.
            unsafe { add.launch(&queue, x.len(), (&mut x, 1u32)) }.unwrap();
        }
        queue.finish().unwrap();
    }
    assert_eq!(queue.download(&x.slice(..1).unwrap()).unwrap(), [101]);
}

#[test]
fn a_trace_has_every_command_on_one_clock_and_labels_stay_text() {
    if is_traced() {
        return workload();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my trace.json");
    run_traced(
        "a_trace_has_every_command_on_one_clock_and_labels_stay_text",
        &path,
    );
    let events: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let named = |name: &str| {
        events
            .iter()
            .filter(|event| event["name"] == name)
            .collect::<Vec<_>>()
    };
    let start = |event: &Value| event["ts"].as_f64().unwrap();
    let end = |event: &Value| start(event) + event["dur"].as_f64().unwrap();

    let (kernels, write) = (named("add"), named("WriteBuffer")[0]);
    let build = [named("build common.cl"), named("load cached common.cl")].concat()[0];
    assert_eq!(kernels.len(), 100);
    assert!(
        kernels
            .iter()
            .all(|kernel| kernel["cat"] == "kernel" && kernel["args"]["memory"] == ODD_LABEL)
    );
    assert_eq!(write["args"]["bytes"], 4 << 16);
    let row = named("thread_name")
        .into_iter()
        .find(|row| row["tid"] == write["tid"])
        .unwrap();
    assert!(row["args"]["name"].as_str().unwrap().starts_with(ODD_LABEL));
    // The host's build, the device's commands and the host's last wait come in that order.
    assert!(end(build) <= start(write) && end(write) <= start(kernels[0]) + 0.002);
    assert!(start(kernels[99]) <= end(named("wait for finish")[1]) + 1000.0);
}

#[test]
fn a_trace_that_cannot_be_written_is_an_error_that_names_the_file() {
    if is_traced() {
        return assert_error(
            Queue::best(),
            ErrorKind::Io,
            &["CLARET_TRACE", "no such folder"],
        );
    }
    run_traced(
        "a_trace_that_cannot_be_written_is_an_error_that_names_the_file",
        Path::new("no such folder/t.json"),
    );
}

/// The commands in the trace so far.
fn commands_written() -> usize {
    let trace = std::fs::read_to_string(std::env::var_os("CLARET_TRACE").unwrap()).unwrap();
    trace.matches(r#""cat":"kernel""#).count()
}

/// Windows may run no exit handler, and a killed process never does.
#[test]
fn what_has_been_waited_for_is_in_the_file_before_the_process_ends() {
    if !is_traced() {
        let folder = tempfile::tempdir().unwrap();
        let test = "what_has_been_waited_for_is_in_the_file_before_the_process_ends";
        return run_traced(test, &folder.path().join("t.json"));
    }
    let queue = queue();
    let (add, mut x) = (kernel(&queue, "add"), queue.upload(&[0u32]).unwrap());
    for launches in 1..=3 {
        // SAFETY: the one item touches one element.
        unsafe { add.launch(&queue, 1, (&mut x, 1u32)) }.unwrap();
        queue.finish().unwrap();
        assert_eq!(commands_written(), launches);
    }
}

#[test]
fn a_command_that_outlives_its_queue_is_written_when_it_ends() {
    if !is_traced() {
        let folder = tempfile::tempdir().unwrap();
        let test = "a_command_that_outlives_its_queue_is_written_when_it_ends";
        return run_traced(test, &folder.path().join("t.json"));
    }
    let queue = queue();
    let (add, mut x) = (kernel(&queue, "add"), queue.upload(&[0u32]).unwrap());
    let go = claret::UserEvent::new(queue.context()).unwrap();
    // SAFETY: the one item touches one element.
    unsafe { add.launch(&queue.after([go.event()]), 1, (&mut x, 1u32)) }.unwrap();
    drop(queue);
    go.complete().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while commands_written() == 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(commands_written(), 1);
}

#[test]
fn a_process_that_inherits_the_variable_writes_a_file_of_its_own() {
    const TEST: &str = "a_process_that_inherits_the_variable_writes_a_file_of_its_own";
    if let Some(path) = std::env::var_os("CLARET_TRACE") {
        let is_first = !Path::new(&path).exists();
        workload();
        if is_first {
            run_traced(TEST, path.as_ref());
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    run_traced(TEST, &folder.path().join("t.json"));
    let kernels = std::fs::read_dir(folder.path()).unwrap().map(|entry| {
        let trace = std::fs::read(entry.unwrap().path()).unwrap();
        let events: Vec<Value> = serde_json::from_slice(&trace).unwrap();
        events.iter().filter(|event| event["name"] == "add").count()
    });
    assert_eq!(Vec::from_iter(kernels), [100, 100]);
}

#[test]
fn commands_are_written_as_they_end_even_past_one_that_waits() {
    if !is_traced() {
        let folder = tempfile::tempdir().unwrap();
        let test = "commands_are_written_as_they_end_even_past_one_that_waits";
        return run_traced(test, &folder.path().join("t.json"));
    }
    let queue = queue();
    let Some(queue) = out_of_order(&queue) else {
        return;
    };
    let add = kernel(&queue, "add");
    let [mut held, mut free] = [(); 2].map(|()| queue.upload(&[0u32]).unwrap());
    // SAFETY: the one item touches one element.
    let launch =
        |queue: &Queue, x: &mut claret::Buffer<u32>| unsafe { add.launch(queue, 1, (x, 1u32)) };
    let gate = claret::UserEvent::new(queue.context()).unwrap();
    launch(&queue.after([gate.event()]), &mut held).unwrap();
    let first = queue.record(|queue| launch(queue, &mut free)).unwrap();
    let deadline = Instant::now() + Duration::from_secs(10);
    while !first.has_ended().unwrap() {
        if Instant::now() > deadline {
            gate.complete().unwrap();
            return skip!("the driver lets no command pass one that waits");
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    for _ in 0..40 {
        (0..99).for_each(|_| launch(&queue, &mut free).unwrap());
        let last = queue.record(|queue| launch(queue, &mut free));
        last.unwrap().wait().unwrap();
    }
    let written = commands_written();
    gate.complete().unwrap();
    queue.finish().unwrap();
    assert!(
        written > 2000,
        "only {written} of 4000 commands had left memory"
    );
}

#[cfg(feature = "tracing")]
mod spans {
    use std::fmt::{Debug, Write};
    use std::sync::{Arc, Mutex};

    use tracing::field::Field;
    use tracing::span::{Attributes, Id, Record};
    use tracing::{Event, Metadata, Subscriber};

    /// Keeps each span as one line.
    #[derive(Default)]
    struct Lines(Mutex<Vec<String>>);

    impl Subscriber for Lines {
        fn enabled(&self, metadata: &Metadata<'_>) -> bool {
            metadata.target() == "claret"
        }

        fn new_span(&self, span: &Attributes<'_>) -> Id {
            let mut lines = self.0.lock().unwrap();
            lines.push(format!(
                "{} {}",
                span.metadata().level(),
                span.metadata().name()
            ));
            let id = Id::from_u64(lines.len() as u64);
            drop(lines);
            self.record(&id, &Record::new(span.values()));
            id
        }

        fn record(&self, id: &Id, values: &Record<'_>) {
            let line = &mut self.0.lock().unwrap()[id.into_u64() as usize - 1];
            values.record(&mut |field: &Field, value: &dyn Debug| {
                write!(line, " {field}={value:?}").unwrap()
            });
        }

        fn record_follows_from(&self, _: &Id, _: &Id) {}
        fn event(&self, _: &Event<'_>) {}
        fn enter(&self, _: &Id) {}
        fn exit(&self, _: &Id) {}
    }

    claret::kernels! {
        unsafe extern source("kernel void twice(global uint *x) { x[get_global_id(0)] *= 2; }") {
            safe fn twice(x: &mut [u32]) where items = x.len();
        }
    }

    #[test]
    fn builds_launches_and_waits_are_spans() {
        let (lines, folder) = (Arc::new(Lines::default()), tempfile::tempdir().unwrap());
        tracing::subscriber::with_default(lines.clone(), || {
            let queue = super::queue();
            let builder = claret::Program::builder().text("idle.cl", "kernel void idle(int n) {}");
            let builder = builder.cache(Some(claret::ProgramCache::at(folder.path())));
            let [_, cached] = [(); 2].map(|()| builder.build(queue.context()).unwrap());
            // SAFETY: the kernel does nothing.
            unsafe { cached.kernel("idle").unwrap().launch(&queue, [2, 3], (0,)) }.unwrap();
            let mut x = queue.upload(&[1, 2]).unwrap();
            (0..3).for_each(|_| twice(&queue, &mut x).unwrap());
            queue.finish().unwrap();
        });
        let lines = lines.0.lock().unwrap();
        for (line, count) in [
            (r#"INFO build name="idle.cl""#, 1),
            (r#"INFO build name="idle.cl" cached=true"#, 1),
            (r#"TRACE launch kernel="idle" items=[2, 3]"#, 1),
            (r#"TRACE launch kernel="twice" items=2"#, 3),
            (r#"DEBUG wait name="finish""#, 1),
        ] {
            assert_eq!(
                lines.iter().filter(|found| *found == line).count(),
                count,
                "{line} in {lines:#?}"
            );
        }
    }
}
