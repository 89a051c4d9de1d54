//! A device that takes only finished binaries.

use std::path::Path;
use std::{env, fs};

use claret::{ErrorKind, Program, ProgramBuilder, Queue, Result, Version};
use claret_algo::prelude::*;
use pollster::block_on;

use crate::scenes::{ALGORITHMS, LAUNCHES, MEMORY, Scene, TRANSFERS, old};
use crate::support::{ANSWER, Process, add, answer, assert_error, queue, role};

/// The traits of a driver, and what to do on it.
type Step = (&'static str, fn(Queue));

/// Runs each step in a process of its own. They share a program cache, which starts empty.
fn in_steps(steps: &[Step]) {
    if let Some(step) = role() {
        return steps[step.parse::<usize>().unwrap()].1(queue());
    }
    let (cache, library) = (tempfile::tempdir().unwrap(), fake_driver::library_path());
    for (step, (traits, _)) in steps.iter().enumerate() {
        Process::start(&step.to_string(), |command| {
            (command.env("CLARET_CACHE", cache.path()))
                .env("CLARET_LIBRARY", &library)
                .env("FAKE_DRIVER", traits)
        })
        .assert_passes();
    }
}

fn source() -> ProgramBuilder {
    Program::builder().text("a.cl", ANSWER).define("VALUE", 5)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(queue: &Queue, result: Result<T>) {
    let cause = format!("{} takes only finished binaries", queue.device());
    assert_error(result, ErrorKind::Unsupported, &[&cause, "has no compiler"]);
}

fn play(queue: &Queue, scene: &Scene) {
    if scene.is_skipped() {
        return;
    }
    let mut target = queue.upload(&old(scene.len)).unwrap();
    (scene.work)(queue, &mut target).expect(scene.name);
    let is_right = queue.download(&target).unwrap() == (scene.expected)(scene.len);
    assert!(is_right, "{}", scene.name);
}

#[test]
fn memory_works_without_a_build() {
    let work = |queue: Queue| {
        assert_eq!(
            queue.download(&queue.zeroed::<u8>(3).unwrap()).unwrap(),
            [0; 3]
        );
        // No driver fills with a pattern of this size.
        let mut x = queue.filled([1u8, 2, 3], 1000).unwrap();
        queue.map_mut(&mut x).unwrap()[999] = [7; 3];
        let copy = queue.download(&queue.duplicate(&x).unwrap()).unwrap();
        assert_eq!(copy[998..], [[1, 2, 3], [7; 3]]);
        let with_kernels = ["a fill", "shared virtual memory"];
        ([TRANSFERS, MEMORY].into_iter().flatten())
            .filter(|scene| !with_kernels.contains(&scene.name))
            .for_each(|scene| play(&queue, scene));
    };
    in_steps(&[
        ("no-compiler,dirty", work),
        ("no-compiler,dirty,1.1,gpu", work),
    ]);
}

#[test]
fn whatever_needs_a_build_names_the_cause_and_loses_nothing() {
    in_steps(&[("no-compiler", |queue| {
        let (context, mut x) = (queue.context(), queue.upload(&[3u32, 1, 2]).unwrap());
        assert_refused(&queue, source().build(context));
        assert_refused(&queue, source().shared().build(context));
        assert_refused(&queue, block_on(source().build_async(context)));
        if queue.device().version() >= Version::V1_2 {
            assert_refused(&queue, source().compile(context));
        }
        assert_refused(&queue, add(&queue, &mut x, 1));
        assert_refused(&queue, x.iter().sum(&queue));
        assert_refused(&queue, x.iter().map(|x| x + 1).collect(&queue));
        assert_refused(&queue, x.sort(&queue));
        assert_eq!(queue.download(&x).unwrap(), [3, 1, 2]);
    })]);
}

#[test]
fn a_given_binary_runs() {
    fn file() -> std::path::PathBuf {
        Path::new(&env::var_os("CLARET_CACHE").unwrap()).join("given.bin")
    }
    in_steps(&[
        ("plain", |queue| {
            let program = source().cache(None).build(queue.context()).unwrap();
            fs::write(file(), &program.binaries().unwrap()[0].1).unwrap();
        }),
        ("no-compiler", |queue| {
            let binary = fs::read(file()).unwrap();
            // SAFETY: this driver has just written it.
            let given = unsafe { Program::builder().binary(queue.device(), binary) };
            assert_eq!(answer(&queue, &given).unwrap(), (5, false));
        }),
    ]);
}

#[test]
fn everything_runs_from_a_cache_that_a_compiler_has_filled() {
    let work = |queue: Queue| {
        let has_compiler = queue.device().has_compiler().unwrap();
        assert_eq!(answer(&queue, &source()).unwrap(), (5, !has_compiler));
        for scene in [TRANSFERS, MEMORY, LAUNCHES, ALGORITHMS]
            .into_iter()
            .flatten()
        {
            play(&queue, scene);
        }
    };
    in_steps(&[("plain", work), ("no-compiler", work)]);
}
