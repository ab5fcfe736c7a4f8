//! Where the failing tests were when they failed.

use rustc_hash::FxHashMap;
use testsift_core::{Spectrum, Test};

use super::lines::Lines;
use crate::paths::same_file;

/// Marks the functions and lines on the stack of a failure with their depth, from 1.
///
/// Only frames on a line that a failing test ran count, which leaves out the test and its
/// framework, and each function counts once.
pub(super) fn mark_frames(spectrum: &Spectrum, lines: &mut Lines) {
    let stacks: Vec<_> = spectrum
        .failing()
        .map(|id| frames(spectrum.test(id)))
        .collect();
    let mut lines_numbered: FxHashMap<u32, Vec<usize>> =
        (stacks.iter().flatten().map(|frame| (frame.1, Vec::new()))).collect();
    if lines_numbered.is_empty() {
        return;
    }
    for (index, line) in lines.lines.iter().enumerate() {
        let number = spectrum.element(line.element).line;
        if let Some(found) = number.and_then(|number| lines_numbered.get_mut(&number)) {
            found.push(index);
        }
    }

    for stack in &stacks {
        let mut entered = Vec::new();
        for (file, number) in stack {
            let in_file = |&index: &usize| {
                let element = spectrum.element(lines.lines[index].element);
                element.file.is_some_and(|own| same_file(own, file))
            };
            let Some(index) = lines_numbered[number].iter().copied().find(in_file) else {
                continue;
            };
            let line = &mut lines.lines[index];
            if !entered.contains(&line.function) {
                entered.push(line.function);
                let depth = entered.len() as u32;
                for mark in [&mut line.depth, &mut lines.functions[line.function].depth] {
                    *mark = Some(mark.map_or(depth, |known| known.min(depth)));
                }
            }
        }
    }
}

/// Files and lines, innermost first: from the collector, or else from the text of the failure.
fn frames(test: &Test) -> Vec<(String, u32)> {
    if !test.frames.is_empty() {
        return (test
            .frames
            .iter()
            .map(|frame| (frame.file.clone(), frame.line)))
        .collect();
    }
    let text = test.failure.as_deref().unwrap_or_default();
    let python: Vec<_> = text.lines().rev().filter_map(python_frame).collect();
    if !python.is_empty() {
        return python;
    }
    // A root cause is printed last, and is the deepest.
    let causes = text.rsplit("Caused by:");
    causes
        .flat_map(str::split_whitespace)
        .filter_map(frame)
        .collect()
}

/// `File "a.py", line 3, in f`, or pytest's `a.py:3: in f`.
fn python_frame(line: &str) -> Option<(String, u32)> {
    let (file, rest) = match line.trim_start().strip_prefix("File \"") {
        Some(quoted) => quoted.split_once("\", line ")?,
        None => line.split_at(line.find(".py:")? + ".py".len()),
    };
    let number = rest.trim_start_matches(':').split([',', ':']).next()?;
    Some((file.replace('\\', "/"), number.parse().ok()?))
}

/// `org.Cart.add(Cart.java:3)`, or `path:3` and `path:3:7`, perhaps in brackets.
fn frame(word: &str) -> Option<(String, u32)> {
    let (method, place) = word.rsplit_once('(').unwrap_or(("", word));
    let mut parts = place.trim_end_matches([')', ':']).rsplit(':').peekable();
    let numbers = std::iter::from_fn(|| parts.next_if(|part| part.parse::<u32>().is_ok()));
    let number = numbers.last()?.parse().ok()?;
    let file = parts.next()?.trim_start_matches("./").replace('\\', "/");
    let class = method.rsplit('/').next().unwrap_or(method);
    Some(match class.rsplitn(3, '.').nth(2) {
        Some(package) => (format!("{}/{file}", package.replace('.', "/")), number),
        None => (file, number),
    })
}

#[cfg(test)]
mod tests {
    use testsift_core::Outcome;

    use super::*;

    #[test]
    fn reads_each_languages_traces_innermost_first() {
        for (text, expected) in [
            (
                "E at app//a.b.C$D.f(C.java:3) at T.t(T.java:9) Caused by: E at a.G.<init>(G.java:1)",
                "a/G.java:1 a/b/C.java:3 T.java:9",
            ),
            (
                "  File \"t.py\", line 9, in t\n  File \"s\\a.py\", line 3, in f",
                "s/a.py:3 t.py:9",
            ),
            ("t.py:9: in t\n    f()\na.py:3: KeyError", "a.py:3 t.py:9"),
            (
                "Error\n at f (/ci/a.js:3:7)\n at /ci/t.js:9:1",
                "/ci/a.js:3 /ci/t.js:9",
            ),
            ("panicked at ./src/a.rs:3:7:\nno", "src/a.rs:3"),
        ] {
            let mut test = Test::new("t", Outcome::Failed);
            test.failure = Some(text.into());
            let found: Vec<_> = frames(&test)
                .iter()
                .map(|(file, line)| format!("{file}:{line}"))
                .collect();
            assert_eq!(found.join(" "), expected);
        }
    }
}
