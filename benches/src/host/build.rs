//! Builds a program that has been built before, in a new process, and makes its kernel.
//!
//! A driver's first build in a process has a cost of its own, so the next one is timed too.

use std::io::stdin;
use std::process::Command;

use anyhow::{Context, Result};

use crate::child::Child;
use crate::library::churn::{Churn, Rig, SOURCE};
use crate::library::{self, Libraries, Library, Workload};
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::target::Target;
use crate::trial::{Steps, Trial};

const PROCESSES: usize = 3;

pub fn first(session: &Session, name: &str) -> Result<()> {
    run(session, name, Build { is_next: false })
}

pub fn next(session: &Session, name: &str) -> Result<()> {
    run(session, name, Build { is_next: true })
}

fn run(session: &Session, name: &str, build: Build) -> Result<()> {
    let processes = PROCESSES * usize::from(session.options.effort);
    // Opening a device is slow and is not timed, so all processes do that at once.
    let wanted = library::ALL.into_iter().filter(|&who| session.wants(who));
    let started: Vec<_> = wanted
        .map(|who| (who, start(session, who, build, processes)))
        .collect();
    let mut race = Race::new(session, name, 1, Unit::Time);
    for (who, children) in started {
        race.enter(who, || {
            let mut children = children?;
            for child in &mut children {
                session.target.ensure_named(&child.receive()?)?;
            }
            Ok(NewProcesses { children, used: 0 })
        });
    }
    race.run(Pace::cold(PROCESSES))
}

fn start(session: &Session, who: Who, build: Build, processes: usize) -> Result<Vec<Child>> {
    // This build fills the library's cache and the driver's.
    session.libraries.trial(who, &build)?.time(1)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--serve-build").arg(who.to_string());
    command.args(build.is_next.then_some("--build-next"));
    (0..processes).map(|_| Child::start(&mut command)).collect()
}

/// The life of one new process. It ends only when told to, so as not to disturb the others.
pub fn serve(who: Who, is_next: bool) -> Result<()> {
    let build = Build { is_next };
    let target = Target::best()?;
    let libraries = Libraries::new(target.clone());
    let mut trial = libraries.trial(who, &build)?;
    println!("ok {}", target.name());
    for request in stdin().lines() {
        match request?.as_str() {
            "run" => println!("ok {}", trial.time(1)?[0]),
            _ => trial.check().map(|()| println!("ok right"))?,
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Build {
    /// Whether another program is built first, untimed.
    is_next: bool,
}

impl Workload for Build {
    fn trial<'a, L: Library>(&'a self, library: &'a L) -> Result<impl Trial + 'a> {
        if self.is_next {
            library.build_from(&SOURCE.replace("x * factor", "x / factor"))?;
        }
        Ok(Steps::new(
            None,
            |kernel| library.build().map(|built| *kernel = Some(built)),
            |kernel| {
                let mut rig = Rig::around(library, kernel.take().context("nothing was built")?)?;
                rig.launch(library, Churn::QUICK)?;
                rig.check(library, Churn::QUICK)
            },
        ))
    }
}

struct NewProcesses {
    children: Vec<Child>,
    used: usize,
}

impl Trial for NewProcesses {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let unused = self.children[self.used..][..calls].iter_mut();
        self.used += calls;
        unused.map(|child| Ok(child.ask("run")?.parse()?)).collect()
    }

    fn check(&mut self) -> Result<()> {
        let mut used = self.children[..self.used].iter_mut();
        used.try_for_each(|child| child.ask("check").map(drop))
    }
}
