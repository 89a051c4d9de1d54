//! Fails every call, and every command, in turn. The fake driver also checks each run for leaks,
//! double releases and hangs.

use std::time::Duration;

use claret::{Context, Device, Program, ProgramCache, Queue, Result, sys};
use fake_driver::{Config, Driver, Fault};

use crate::scenes::{ALGORITHMS, LAUNCHES, MEMORY, Scene, TRANSFERS, old};
use crate::support::{ANSWER, add, answer, queue};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failing {
    /// With a status after which claret empties the pool and tries again.
    CallOutOfMemory,
    Call,
    ThreeCalls,
    Command,
}

impl Failing {
    const ALL: [Self; 4] = [
        Self::CallOutOfMemory,
        Self::Call,
        Self::ThreeCalls,
        Self::Command,
    ];

    fn fault(self) -> Fault {
        let refusal = Fault::any_call().status(sys::CL_INVALID_OPERATION);
        match self {
            Self::CallOutOfMemory => Fault::any_call(),
            Self::Call => refusal,
            Self::ThreeCalls => refusal.times(3),
            Self::Command => Fault::any_command(),
        }
    }
}

/// Runs `scene` with the `turn`th call or command failing. Gives `None` if there are not that
/// many, and otherwise what went wrong, if anything.
fn run_once(
    driver: &Driver,
    context: &Context,
    (scene, after): (&Scene, &[u32]),
    (failing, turn): (Failing, usize),
) -> Option<Vec<String>> {
    let before = old(scene.len);
    let [queue, other] = [(); 2].map(|()| Queue::new(context).unwrap());
    let mut target = queue.upload(&before).unwrap();
    queue.finish().unwrap();

    driver.inject(failing.fault().after(turn));
    let outcome = (scene.work)(&queue, &mut target);
    let hit_in_work = driver.faults_hit();
    let first_read = queue.download(&target);
    let hit = *driver.clear_faults().first()?;

    let touched = failing == Failing::Command && hit_in_work.contains(&scene.writer);
    let derived = other.duplicate(&target);
    let reads = [
        ("the first read", first_read),
        ("a copy", derived.and_then(|copy| other.download(&copy))),
        ("a later read", queue.download(&target)),
    ];
    let squares = |all: &[u32]| {
        all.iter()
            .fold(0u64, |sum, &x| sum.wrapping_add(u64::from(x).pow(2)))
    };
    let is_old =
        |found: &[u32]| found == before || scene.reorders && squares(found) == squares(&before);
    let mut wrongs = Vec::new();
    for (read, found) in reads {
        if let Ok(found) = found
            && found != after
            && (outcome.is_ok() || touched || !is_old(&found))
        {
            let contents = if found == before { "old" } else { "mixed" };
            wrongs.push(format!("{read} gave {contents} contents after {outcome:?}"));
        }
    }

    let _ = (queue.finish(), other.finish());
    let again = (queue.write(&mut target, &before))
        .and_then(|()| (scene.work)(&queue, &mut target))
        .and_then(|()| queue.download(&target));
    if !again.as_ref().is_ok_and(|found| *found == after) {
        wrongs.push(format!("the next run is wrong too: {:?}", again.err()));
    }
    let place = format!("{}, {failing:?} {turn} ({hit})", scene.name);
    Some(wrongs.iter().map(|why| format!("{place}: {why}")).collect())
}

fn sweep(config: Config, scenes: &[Scene]) {
    let config = config.timeout(Duration::from_secs(900));
    fake_driver::run(config.dirty_memory(), |driver| {
        let (context, mut wrongs) = (queue().context().clone(), Vec::new());
        for scene in scenes.iter().filter(|scene| !scene.is_skipped()) {
            let queue = Queue::new(&context).unwrap();
            let outcome = (scene.work)(&queue, &mut queue.upload(&old(scene.len)).unwrap());
            outcome.and_then(|()| queue.finish()).expect(scene.name);
            let after = (scene.expected)(scene.len);
            for failing in Failing::ALL {
                let runs = (0..)
                    .map_while(|turn| run_once(driver, &context, (scene, &after), (failing, turn)));
                let runs: Vec<_> = runs.collect();
                println!("{}: {} runs of {failing:?}", scene.name, runs.len());
                assert!(!runs.is_empty());
                wrongs.extend(runs.concat());
            }
        }
        assert!(wrongs.is_empty(), "{}", wrongs.join("\n"));
    });
}

#[test]
fn transfers_are_right_or_an_error() {
    sweep(Config::new(), TRANSFERS);
}

#[test]
fn transfers_to_a_gpu_are_right_or_an_error() {
    sweep(Config::new().discrete_gpu(), TRANSFERS);
}

#[test]
fn maps_shared_memory_and_images_are_right_or_an_error() {
    sweep(Config::new(), MEMORY);
}

#[test]
fn launches_are_right_or_an_error() {
    sweep(Config::new(), LAUNCHES);
    sweep(Config::new().version(1, 1).discrete_gpu(), LAUNCHES);
}

#[test]
fn a_failure_that_only_its_own_event_tells_is_an_error() {
    sweep(Config::new().quiet_failures(), TRANSFERS);
    sweep(Config::new().quiet_failures(), LAUNCHES);
}

#[test]
fn algorithms_are_right_or_an_error() {
    sweep(Config::new(), ALGORITHMS);
}

#[test]
fn a_whole_program_from_its_first_listing_is_right_or_an_error() {
    fake_driver::run(Config::new().discrete_gpu().dirty_memory(), |driver| {
        let folder = tempfile::tempdir().unwrap();
        let builder = Program::builder().text("a.cl", ANSWER).define("VALUE", 5);
        let builder = builder.cache(Some(ProgramCache::at(folder.path())));
        let work = || -> Result<(i32, Vec<u32>)> {
            let queue = Queue::new(&Context::new(&Device::best()?)?)?;
            let mut numbers = queue.upload(&[1, 2])?;
            add(&queue, &mut numbers, 1)?;
            Ok((answer(&queue, &builder)?.0, queue.download(&numbers)?))
        };
        let expected = (5, vec![2, 3]);
        assert_eq!(work().unwrap(), expected);
        for failing in [Failing::Call, Failing::Command] {
            let outcomes = driver.fail_in_turn(failing.fault(), work);
            println!("{} runs of {failing:?}", outcomes.len());
            for (function, outcome) in outcomes {
                assert!(outcome.ok().is_none_or(|got| got == expected), "{function}");
            }
        }
        assert_eq!(work().unwrap(), expected);
    });
}
