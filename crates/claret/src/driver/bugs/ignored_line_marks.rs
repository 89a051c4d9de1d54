//! NVIDIA's compiler ignores `#line`, so its logs count lines in the one text that it was given.

use std::fmt::Write;

/// What such a compiler calls that text.
pub(crate) const WHOLE_TEXT: &str = "<kernel>:";

/// Rewrites each `<kernel>:LINE` of `log` by the `#line` marks of `source`.
pub(crate) fn locate(log: &str, source: &str) -> String {
    let mut marks: Vec<Mark> = Vec::new();
    for (index, line) in source.lines().enumerate() {
        if let Some((number, name)) = parse_mark(line) {
            let name = name
                .or_else(|| marks.last().map(|mark| mark.name.clone()))
                .unwrap_or_default();
            marks.push(Mark {
                next_line: index + 2,
                number,
                name,
            });
        }
    }
    let mut pieces = log.split(WHOLE_TEXT);
    let mut located = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let place = piece[..piece.len() - rest.len()]
            .parse::<usize>()
            .ok()
            .and_then(|line| {
                let mark = marks[..marks.partition_point(|mark| mark.next_line <= line)].last()?;
                Some((
                    &mark.name,
                    mark.number.saturating_add(line - mark.next_line),
                ))
            });
        let _ = match place {
            Some((name, line)) => write!(located, "{name}:{line}{rest}"),
            None => write!(located, "{WHOLE_TEXT}{piece}"),
        };
    }
    located
}

struct Mark {
    next_line: usize,
    number: usize,
    name: String,
}

fn parse_mark(line: &str) -> Option<(usize, Option<String>)> {
    let rest = line.strip_prefix("#line ")?;
    let (number, quoted) = rest.split_once(' ').unwrap_or((rest, ""));
    let name = quoted
        .strip_prefix('"')
        .and_then(|name| name.strip_suffix('"'))
        .map(|escaped| {
            let mut characters = escaped.chars();
            std::iter::from_fn(|| match characters.next()? {
                '\\' if characters.as_str().starts_with("042") => characters.nth(2).map(|_| '"'),
                '\\' => characters.next(),
                plain => Some(plain),
            })
            .collect()
        });
    Some((number.parse().ok()?, name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_of_the_whole_text_become_lines_of_their_files() {
        let source = "#define A 1\n#line 1 \"C:\\\\my \\042a\\\".h\"\n\nbad\n#line 7 \"main.cl\"\nworse\n#line 20\nworst\n";
        let log =
            "<kernel>:4:1: error\n<kernel>:6:2: note <kernel>:8\n<kernel>:1:9: define <kernel>:x";
        let expected = "C:\\my \"a\".h:2:1: error\nmain.cl:7:2: note main.cl:20\n<kernel>:1:9: define <kernel>:x";
        assert_eq!(super::locate(log, source), expected);
    }
}
