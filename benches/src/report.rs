//! Prints results as they come: a table with ratios, or JSON lines.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::options::{Options, Who};
use crate::trial::Absent;

/// What became of a contender.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Seconds(f64),
    /// How much the memory in use grew.
    GrowthBytes(i64),
    Absent(String),
    Failed(String),
}

impl From<anyhow::Error> for Outcome {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast() {
            Ok(Absent(reason)) => Self::Absent(reason),
            Err(error) => Self::Failed(format!("{error:#}")),
        }
    }
}

/// One JSON line.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub bench: String,
    pub size: usize,
    pub device: String,
    pub who: Who,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// How the table shows a time.
#[derive(Clone, Copy)]
pub enum Unit {
    Time,
    /// Divided by the size.
    TimeEach,
    /// The size is in bytes, and large ones show as bytes a second.
    Rate,
}

/// One contender's result.
pub struct Figure {
    pub who: Who,
    pub variant: Option<&'static str>,
    pub outcome: Outcome,
}

/// All results of one bench at one size, claret's first.
pub struct Row<'a> {
    pub bench: &'a str,
    pub size: usize,
    pub unit: Unit,
    pub figures: Vec<Figure>,
}

pub struct Report {
    device: String,
    json: bool,
    save: Option<File>,
    heading: String,
    notes: BTreeSet<String>,
    claret_failures: usize,
}

impl Report {
    pub fn new(options: &Options, device: &str) -> Result<Self> {
        let save = options.save.as_ref().map(|path| {
            let file = File::options().append(true).create(true).open(path);
            file.with_context(|| format!("cannot write {}", path.display()))
        });
        let save = save.transpose()?;
        if !options.json {
            let legend = "Medians. A ratio is that time over claret's: above 1, claret is faster.";
            writeln!(io::stdout(), "Device: {device}\n{legend}")?;
        }
        Ok(Self {
            device: device.to_owned(),
            json: options.json,
            save,
            heading: String::new(),
            notes: BTreeSet::new(),
            claret_failures: 0,
        })
    }

    pub fn add(&mut self, row: &Row<'_>) -> Result<()> {
        for figure in &row.figures {
            let (who, size) = (figure.who, row.size);
            let bench = with_variant(row.bench, '_', figure.variant);
            match &figure.outcome {
                Outcome::Absent(why) => _ = self.notes.insert(format!("{who} is absent: {why}")),
                Outcome::Failed(why) => {
                    self.notes
                        .insert(format!("{who} failed {bench} at size {size}: {why}"));
                    self.claret_failures += usize::from(who == Who::Claret);
                }
                Outcome::Seconds(_) | Outcome::GrowthBytes(_) => {}
            }
            let (device, outcome) = (self.device.clone(), figure.outcome.clone());
            let line = serde_json::to_string(&Record {
                bench,
                size,
                device,
                who,
                outcome,
            })?;
            if let Some(file) = &mut self.save {
                writeln!(file, "{line}")?;
            }
            if self.json {
                writeln!(io::stdout(), "{line}")?;
            }
        }
        if !self.json && !row.figures.is_empty() {
            self.print(row)?;
        }
        Ok(())
    }

    fn print(&mut self, row: &Row<'_>) -> io::Result<()> {
        let line = |first: &str, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!(" {cell:<18}")).collect();
            format!("{first:<28}{cells}").trim_end().to_owned()
        };
        let label = |figure: &Figure| with_variant(&figure.who.to_string(), ' ', figure.variant);
        let heading = line("", row.figures.iter().map(label).collect());
        if heading != self.heading {
            writeln!(io::stdout(), "\n{heading}")?;
            self.heading = heading;
        }
        let first = format!("{} {}", row.bench, size_text(row));
        let cells = (0..row.figures.len()).map(|column| cell(row, column));
        writeln!(io::stdout(), "{}", line(&first, cells.collect()))
    }

    /// Says why contenders have no figure, and fails if claret did.
    pub fn finish(self) -> Result<()> {
        for note in &self.notes {
            eprintln!("{note}");
        }
        ensure!(
            self.claret_failures == 0,
            "claret failed {} times",
            self.claret_failures
        );
        Ok(())
    }
}

fn with_variant(name: &str, separator: char, variant: Option<&str>) -> String {
    variant.map_or(name.to_owned(), |variant| {
        format!("{name}{separator}{variant}")
    })
}

fn size_text(row: &Row<'_>) -> String {
    let step = row.size.trailing_zeros().min(30) / 10;
    match row.unit {
        Unit::Rate => {
            let unit = ["B", "KiB", "MiB", "GiB"][step as usize];
            format!("{} {unit}", row.size >> (10 * step))
        }
        _ => count_text(row.size),
    }
}

/// A count, as a power of two if it is a large one.
pub fn count_text(count: usize) -> String {
    if count.is_power_of_two() && count > 1024 {
        format!("2^{}", count.ilog2())
    } else {
        count.to_string()
    }
}

fn cell(row: &Row<'_>, column: usize) -> String {
    let seconds = match row.figures[column].outcome {
        Outcome::Seconds(seconds) => seconds,
        Outcome::GrowthBytes(bytes) => return format!("{:+} KiB", bytes / 1024),
        Outcome::Absent(_) => return "absent".into(),
        Outcome::Failed(_) => return "FAILED".into(),
    };
    let size = row.size as f64;
    let amount = match row.unit {
        Unit::Rate if row.size >= 1 << 20 => format!("{} GB/s", three_digits(size / seconds / 1e9)),
        Unit::TimeEach => time_text(seconds / size),
        _ => time_text(seconds),
    };
    match row.figures[0] {
        Figure {
            who: Who::Claret,
            outcome: Outcome::Seconds(claret),
            ..
        } if column > 0 => {
            format!("{amount} {}x", three_digits(seconds / claret))
        }
        _ => amount,
    }
}

/// A time in the unit that suits it.
pub fn time_text(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", three_digits(seconds * 1e6)),
        ..1.0 => format!("{} ms", three_digits(seconds * 1e3)),
        _ => format!("{} s", three_digits(seconds)),
    }
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_json_line_has_the_five_fields() {
        let (bench, device) = ("sort".into(), "a \"GPU\"".into());
        let outcome = Outcome::Seconds(0.5);
        let record = Record {
            bench,
            size: 16,
            device,
            who: Who::Opencl3,
            outcome,
        };
        assert_eq!(
            serde_json::to_string(&record).unwrap(),
            r#"{"bench":"sort","size":16,"device":"a \"GPU\"","who":"opencl3","seconds":0.5}"#
        );
    }

    #[test]
    fn a_ratio_is_the_peers_time_over_clarets() {
        let figure = |who, seconds| Figure {
            who,
            variant: None,
            outcome: Outcome::Seconds(seconds),
        };
        let figures = vec![figure(Who::Claret, 0.002), figure(Who::Ocl, 0.005)];
        let row = Row {
            bench: "launch",
            size: 2000,
            unit: Unit::TimeEach,
            figures,
        };
        assert_eq!([cell(&row, 0), cell(&row, 1)], ["1.00 µs", "2.50 µs 2.50x"]);
    }
}
