//! What reaches the terminal: results on standard output, and all else on standard error.

use std::fmt::{Display, Write as _};
use std::io::{ErrorKind, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();

#[derive(clap::Args)]
pub struct Format {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Prints `result` as JSON, or as `describe` words it.
    pub fn print<T: Serialize>(
        &self,
        result: &T,
        describe: impl FnOnce(&T) -> String,
    ) -> Result<()> {
        match self.json {
            true => print(&(serde_json::to_string_pretty(result)? + "\n")),
            false => print(&describe(result)),
        }
    }
}

/// Each command prints once, at its end, so a closed pipe does not change its exit status.
pub fn print(text: &str) -> Result<()> {
    let mut output = anstream::stdout().lock();
    match (output.write_all(text.as_bytes())).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{message}");
}

pub fn error(message: impl Display) {
    tell(format_args!("{BAD}error{BAD:#}: {message}"));
}

pub fn warn(message: impl Display) {
    tell(format_args!("{DOUBTFUL}warning{DOUBTFUL:#}: {message}"));
}

/// A spinner that shows only on a terminal, until it is dropped.
pub fn progress(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

/// Lines up `rows`. The first `left` columns are flush left, and the rest flush right.
pub fn table<const N: usize>(indent: usize, left: usize, rows: &[[String; N]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0).min(80));
    let mut text = String::new();
    for row in rows {
        let mut line = " ".repeat(indent);
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            let _ = match column < left {
                true => write!(line, "{cell:width$}  "),
                false => write!(line, "{cell:>width$}  "),
            };
        }
        text = text + line.trim_end() + "\n";
    }
    text
}

pub fn bytes(count: u64) -> String {
    indicatif::BinaryBytes(count).to_string().replace(".00", "")
}

pub fn time(seconds: f64) -> String {
    let duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    format!("{duration:.1?}")
}

pub fn join(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}
