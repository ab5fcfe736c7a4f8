//! The stack that `crash.c` writes when a signal ends a test: an offset and a module on each line.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashMap;
use testsift_core::Frame;

use crate::Error;
use crate::session::Session;

/// A stack overflow repeats a few frames many times.
const SHOWN_FRAMES: usize = 20;

pub(super) struct Symbolizer<'a> {
    session: &'a Session<'a>,
    /// By the line of the stack. One fault often crashes many tests at the same place.
    known: FxHashMap<String, Option<Frame>>,
}

impl<'a> Symbolizer<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> Self {
        Self {
            session,
            known: FxHashMap::default(),
        }
    }

    /// The frames that are in the project, innermost first; none if there is no such file.
    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<Frame>, Error> {
        let text = fs::read_to_string(path).unwrap_or_default();
        let mut offsets = FxHashMap::<&str, Vec<&str>>::default();
        for (offset, module) in text
            .lines()
            .filter(|line| !self.known.contains_key(*line))
            .filter_map(|line| line.split_once(' '))
        {
            if self.session.relative(module).is_some() {
                offsets.entry(module).or_default().push(offset);
            }
        }
        for (module, offsets) in offsets {
            let places = match self
                .session
                .command("addr2line")
                .args(["-e", module])
                .args(&offsets)
                .run()
            {
                Err(testsift_process::Error::NotFound { .. }) => {
                    self.session.warn("a test crashed; with addr2line, from binutils, its stack would help to rank the lines");
                    continue;
                }
                other => other?,
            };
            for (offset, place) in offsets.iter().zip(places.stdout_text().lines()) {
                let frame =
                    file_and_line(place).and_then(|(file, line)| self.session.frame(file, line));
                self.known.insert(format!("{offset} {module}"), frame);
            }
        }
        Ok(text
            .lines()
            .filter_map(|line| self.known.get(line)?.clone())
            .collect())
    }
}

/// `a.c:7 (discriminator 2)`, or `??:0` for an unknown place.
fn file_and_line(place: &str) -> Option<(&str, u32)> {
    let (file, rest) = place.rsplit_once(':')?;
    let line = rest.split(' ').next()?.parse().ok()?;
    (line > 0).then_some((file, line))
}

pub(super) fn describe(frames: &[Frame]) -> String {
    let shown = frames.iter().take(SHOWN_FRAMES);
    shown
        .map(|frame| format!("\n    at {}:{}", frame.file, frame.line))
        .collect()
}
