//! A folder of cases: a text file each, whose first line is the input.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::Error;

const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Case {
    #[serde(skip)]
    pub(super) name: String,
    argument: Argument,
    expected: Vec<i64>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Argument {
    Numbers(Vec<i64>),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sorting,
    Symbols,
}

/// The cases directly in `folder`, in the natural order of their names.
pub(super) fn read(folder: &Path) -> Result<Vec<Case>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let is_text = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("txt"));
        if is_text && !name.starts_with('.') && path.is_file() {
            files.push((name, first_line(&path)?, path));
        }
    }
    files.sort_by(|one, other| natord::compare(&one.0, &other.0).then(one.2.cmp(&other.2)));
    let kind = Kind::of(files.iter().map(|(_, (_, line), _)| line.as_str()));
    let mut cases = Vec::new();
    for (name, (line, text), path) in files {
        let (argument, expected) = kind.parse(&text).ok_or_else(|| Error::BadCase {
            path,
            line,
            problem: kind.expectation(),
        })?;
        cases.push(Case {
            name,
            argument,
            expected,
        });
    }
    Ok(cases)
}

/// The first line that is not blank, and its number.
fn first_line(path: &Path) -> Result<(usize, String), Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    let mut bytes = Vec::new();
    let read = file.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    let refuse = |problem| Error::BadCase {
        path: path.to_owned(),
        line: 1,
        problem,
    };
    if read.map_err(Error::io(path))? as u64 > LARGEST_FILE {
        return Err(refuse("the case is larger than the limit of 64 MiB"));
    }
    if bytes.is_empty() {
        return Err(refuse(
            "the file is empty; the case of an empty list is a blank line",
        ));
    }
    let text = testsift_files::decode(&bytes);
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let (number, line) = lines.find(|(_, line)| !line.is_empty()).unwrap_or((1, ""));
    Ok((number, line.to_owned()))
}

impl Kind {
    /// The kind that most lines have. Six zeros are the counts of an empty text.
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let vote = |line| match Self::Symbols.parse(line) {
            Some(_) if numbers(line).is_none_or(|numbers| numbers == [0; 6]) => 1,
            _ => -1,
        };
        if lines.map(vote).sum::<i64>() > 0 {
            Self::Symbols
        } else {
            Self::Sorting
        }
    }

    fn parse(self, line: &str) -> Option<(Argument, Vec<i64>)> {
        match self {
            Self::Sorting => {
                let numbers = numbers(line)?;
                let mut sorted = numbers.clone();
                sorted.sort_unstable();
                Some((Argument::Numbers(numbers), sorted))
            }
            Self::Symbols => {
                let (first_comma, _) = line.rmatch_indices(',').nth(4)?;
                let start = line[..first_comma]
                    .trim_end()
                    .rfind([' ', '\t'])
                    .unwrap_or(0);
                let (text, counts) = line.split_at(start);
                let counts = numbers(counts).filter(|counts| counts.len() == 6)?;
                Some((Argument::Text(text.trim_end().to_owned()), counts))
            }
        }
    }

    fn expectation(self) -> &'static str {
        match self {
            Self::Sorting => "a sorting case is whole numbers joined by commas, such as `3,1,2`",
            Self::Symbols => {
                "a symbol case is a text, a space and six counts, such as `Ab1 1,1,1,0,0,0`"
            }
        }
    }
}

fn numbers(list: &str) -> Option<Vec<i64>> {
    let items = list
        .split_terminator([',', ';', '\t'])
        .skip_while(|item| item.is_empty());
    items.map(|item| item.trim().parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(files: &[(&str, &[u8])]) -> Result<Vec<Case>, Error> {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        read(folder.path())
    }

    #[test]
    fn a_case_reads_the_same_however_it_was_saved() {
        let clean = cases(&[("a.txt", b"3,-1,2\n")]).unwrap();
        assert_eq!(clean[0].expected, [-1, 2, 3]);
        for bytes in [
            &b"\xef\xbb\xbf3, -1, 2\r\nnotes\r\n"[..],
            b"\r\n 3;-1;2;",
            b"\xff\xfe3\0,\0-\x001\0,\x002\0",
        ] {
            assert_eq!(cases(&[("a.TXT", bytes)]).unwrap(), clean);
        }
    }

    #[test]
    fn texts_may_be_empty_or_look_like_numbers() {
        for (line, text) in [
            (" 0,0,0,0,0,0", ""),
            ("12 0,0,2,0,0,0", "12"),
            ("a, b 0, 2, 0, 0, 0, 0", "a, b"),
        ] {
            let found = cases(&[("a.txt", line.as_bytes())]).unwrap();
            assert_eq!(found[0].argument, Argument::Text(text.to_owned()));
        }
        let six = cases(&[("a.txt", b"6,5,4,3,2,1")]).unwrap();
        assert_eq!(six[0].expected, [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn only_text_files_are_cases_and_they_come_in_natural_order() {
        let found = cases(&[
            ("c_10.txt", b"1"),
            ("c_9.txt", b"\n"),
            ("c.md", b"?"),
            ("._c.txt", b"?"),
        ]);
        assert_eq!(
            Vec::from_iter(found.unwrap().into_iter().map(|case| case.name)),
            ["c_9", "c_10"]
        );
    }

    #[test]
    fn a_bad_case_is_named_with_its_line() {
        let message = cases(&[("a.txt", b"1,2"), ("b.txt", b"\n1,two")])
            .unwrap_err()
            .to_string();
        assert!(message.contains("b.txt:2: a sorting case is"), "{message}");
    }

    #[test]
    fn a_case_past_the_limit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        File::create(folder.path().join("a.txt"))
            .unwrap()
            .set_len(LARGEST_FILE + 1)
            .unwrap();
        assert!(
            read(folder.path())
                .unwrap_err()
                .to_string()
                .contains("64 MiB")
        );
    }
}
