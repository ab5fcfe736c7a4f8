//! The file of events that the agent in one JVM writes; `Journal.java` is its other half.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use testsift_core::Outcome;

use super::exec::{self, Fields, Hits};

pub(super) type Text<'a> = Cow<'a, str>;

pub(super) enum Entry<'a> {
    /// `retries`: the runner tries failing tests again by itself.
    Opened {
        folder: Text<'a>,
        retries: bool,
    },
    Class(Class<'a>),
    GroupStarted(Text<'a>),
    /// What the innermost group ran before its first test.
    SetUp(Vec<Hits<'a>>),
    GroupEnded(Vec<Hits<'a>>),
    TestStarted(Text<'a>),
    Result(Verdict<'a>),
    /// What ran outside all groups.
    Stray(Vec<Hits<'a>>),
    Warning(Text<'a>),
    Closed {
        cut_short: bool,
    },
    /// The results that follow are of tests that ran past the time limit.
    TimedOut,
    /// TestNG has started, whose tests are not recorded.
    TestNg,
}

pub(super) struct Class<'a> {
    pub(super) id: u64,
    pub(super) name: Text<'a>,
    pub(super) file: Text<'a>,
    pub(super) methods: Vec<Method<'a>>,
}

pub(super) struct Method<'a> {
    pub(super) name: Text<'a>,
    /// Each probe with its line.
    pub(super) probes: Vec<(u32, u32)>,
}

pub(super) struct Verdict<'a> {
    pub(super) name: Text<'a>,
    pub(super) outcome: Outcome,
    pub(super) duration: Option<Duration>,
    pub(super) hits: Vec<Hits<'a>>,
    pub(super) failure: Text<'a>,
    pub(super) frames: Vec<StackFrame<'a>>,
}

pub(super) struct StackFrame<'a> {
    pub(super) class: Text<'a>,
    pub(super) file: Text<'a>,
    pub(super) line: u32,
}

/// A journal that may still be growing.
pub(super) struct Journal {
    file: File,
    unread: Vec<u8>,
}

impl Journal {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: File::open(path)?,
            unread: Vec::new(),
        })
    }

    /// Hands over the entries that have been completed since the last call.
    pub(super) fn read(&mut self, mut each: impl FnMut(Entry<'_>)) -> io::Result<()> {
        self.file.read_to_end(&mut self.unread)?;
        let mut fields = Fields(&self.unread);
        let mut left = self.unread.len();
        while let Some(content) = bytes(&mut fields) {
            each(entry(&mut Fields(content)).ok_or(io::ErrorKind::InvalidData)?);
            left = fields.0.len();
        }
        self.unread.drain(..self.unread.len() - left);
        Ok(())
    }
}

fn entry<'a>(fields: &mut Fields<'a>) -> Option<Entry<'a>> {
    Some(match number(fields)? {
        0 => Entry::Opened {
            folder: text(fields)?,
            retries: number(fields)? != 0,
        },
        1 => Entry::Class(Class {
            id: u64::from_be_bytes(fields.array()?),
            name: text(fields)?,
            file: text(fields)?,
            methods: until_the_end(fields, method)?,
        }),
        2 => Entry::GroupStarted(text(fields)?),
        3 => Entry::SetUp(hits(fields)?),
        4 => Entry::GroupEnded(hits(fields)?),
        5 => Entry::TestStarted(text(fields)?),
        6 => Entry::Result(verdict(fields)?),
        7 => Entry::Stray(hits(fields)?),
        8 => Entry::Warning(text(fields)?),
        9 => Entry::Closed {
            cut_short: number(fields)? != 0,
        },
        10 => Entry::TimedOut,
        11 => Entry::TestNg,
        _ => return None,
    })
}

fn method<'a>(fields: &mut Fields<'a>) -> Option<Method<'a>> {
    let name = text(fields)?;
    let probes = (0..number(fields)?).map(|_| Some((number(fields)?, number(fields)?)));
    Some(Method {
        name,
        probes: probes.collect::<Option<_>>()?,
    })
}

fn verdict<'a>(fields: &mut Fields<'a>) -> Option<Verdict<'a>> {
    let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Skipped];
    Some(Verdict {
        name: text(fields)?,
        outcome: *outcomes.get(number(fields)? as usize)?,
        duration: Some(Duration::from_nanos(u64::from_be_bytes(fields.array()?))),
        hits: hits(fields)?,
        failure: text(fields)?,
        frames: until_the_end(fields, |fields| {
            Some(StackFrame {
                class: text(fields)?,
                file: text(fields)?,
                line: number(fields)?,
            })
        })?,
    })
}

fn until_the_end<'a, T>(
    fields: &mut Fields<'a>,
    item: impl Fn(&mut Fields<'a>) -> Option<T>,
) -> Option<Vec<T>> {
    std::iter::from_fn(|| (!fields.0.is_empty()).then(|| item(fields))).collect()
}

fn number(fields: &mut Fields<'_>) -> Option<u32> {
    fields.array().map(u32::from_be_bytes)
}

fn bytes<'a>(fields: &mut Fields<'a>) -> Option<&'a [u8]> {
    let length = number(fields)?;
    fields.take(length as usize)
}

fn text<'a>(fields: &mut Fields<'a>) -> Option<Text<'a>> {
    bytes(fields).map(String::from_utf8_lossy)
}

fn hits<'a>(fields: &mut Fields<'a>) -> Option<Vec<Hits<'a>>> {
    exec::parse(bytes(fields)?)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn an_entry_is_handed_over_once_and_only_when_it_is_whole() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let mut journal = Journal::open(file.path()).unwrap();
        let warning = [0, 0, 0, 10, 0, 0, 0, 8, 0, 0, 0, 2, b'h', b'm'];
        let mut heard = Vec::new();
        for (written, byte) in warning.repeat(2).into_iter().enumerate() {
            file.write_all(&[byte]).unwrap();
            let note = |entry: Entry<'_>| {
                assert!(matches!(entry, Entry::Warning(text) if text == "hm"));
                heard.push(written + 1);
            };
            journal.read(note).unwrap();
        }
        assert_eq!(heard, [14, 28]);
    }
}
