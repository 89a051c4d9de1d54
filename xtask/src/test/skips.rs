//! The list of the skips that are expected.

const LIST: &str = include_str!("../../skips.txt");

/// Whether tests may skip for `reason` in the run named `run`.
pub fn is_listed(run: &str, reason: &str) -> bool {
    entries(LIST)
        .any(|(runs, listed)| listed == reason && runs.iter().any(|&name| covers(name, run)))
}

fn covers(name: &str, run: &str) -> bool {
    name == run || name == "all"
}

/// Each reason, after the names in the heading above it.
fn entries(list: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    let mut runs = Vec::new();
    let lines = list
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(move |line| match line.strip_prefix('[') {
        Some(heading) => {
            runs = heading.trim_end_matches(']').split(' ').collect();
            None
        }
        None => Some((runs.clone(), line)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test::plan::RUNS;

    #[test]
    fn a_reason_holds_only_for_the_runs_above_it() {
        assert!(is_listed("1.0", "no images"));
        assert!(!is_listed("intel", "no images"));
        assert!(!is_listed("1.0", "no image"));
    }

    #[test]
    fn every_heading_names_runs() {
        for name in entries(LIST).flat_map(|(runs, _)| runs) {
            assert!(RUNS.iter().any(|run| covers(name, run.name)), "{name}");
        }
    }
}
