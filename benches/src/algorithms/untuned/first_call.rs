//! The first call of each main algorithm in a new process, when an earlier one has filled the caches.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::algorithms::main_six;
use crate::options::Who;
use crate::report::{Figure, Record, Row, Unit};
use crate::session::Session;

const LEN: usize = 1 << 16;

pub fn run(session: &Session, name: &str) -> Result<()> {
    let mut records = Vec::new();
    for who in [Who::Claret, Who::Boost, Who::Pyopencl, Who::Cub] {
        if session.wants(who) {
            first_calls(session, who)?;
            records.extend(first_calls(session, who)?);
        }
    }
    for (algorithm, _) in main_six::<u32>() {
        let records = records.iter().filter(|record| record.bench == algorithm);
        let figure = |record: &Record| Figure {
            who: record.who,
            variant: None,
            outcome: record.outcome.clone(),
        };
        let (bench, figures) = (
            &format!("{name}_{algorithm}"),
            records.map(figure).collect(),
        );
        session.report.borrow_mut().add(&Row {
            bench,
            size: LEN,
            unit: Unit::Time,
            figures,
        })?;
    }
    Ok(())
}

fn first_calls(session: &Session, who: Who) -> Result<Vec<Record>> {
    let names = main_six::<u32>().map(|(name, _)| name).join("|");
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(format!("algorithms/({names})$")).args([
        "--first-calls",
        "--no-variants",
        "--json",
    ]);
    command.args(["--who", &who.to_string(), "--sizes", &LEN.to_string()]);
    if let Some(folder) = &session.options.peers {
        command.arg("--peers").arg(folder);
    }
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?)
}
