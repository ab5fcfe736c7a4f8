//! Which version of each source a spectrum is of, and where its lines are today.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use imara_diff::{Algorithm, Diff, InternedInput};
use testsift_core::Spectrum;

use crate::SourceTree;

/// Records in `spectrum` a hash of each line of its files and of its tests' files.
///
/// `began` is when the run did: what was measured of a file that was saved since is not known.
pub fn record_sources(spectrum: &mut Spectrum, sources: &SourceTree, began: SystemTime) {
    let of_tests = spectrum.tests().iter().flat_map(|test| {
        let frames = test.frames.iter().map(|frame| frame.file.as_str());
        frames.chain(test.file.as_deref())
    });
    let files: BTreeSet<&str> = spectrum.files().chain(of_tests).collect();
    let run = began..=SystemTime::now();
    let hashes = |file: &str| {
        // The hash of a line with a short password would give it away.
        let path = sources
            .inside(file)
            .filter(|path| !sources.is_ignored(path))?;
        let saved = sources
            .root()
            .join(&path)
            .metadata()
            .ok()?
            .modified()
            .ok()?;
        let hashes = match run.contains(&saved) {
            true => Vec::new(),
            false => Some(line_hashes(&sources.text(&path)?)).filter(|all| !all.is_empty())?,
        };
        Some((file.to_owned(), hashes))
    };
    spectrum.provenance_mut().sources = files.into_iter().filter_map(hashes).collect();
}

/// Moves the lines of `spectrum` to where they are in today's sources, and returns the files that
/// differ from those measured. A line that is no longer there loses its number.
pub fn align_with_sources(spectrum: &mut Spectrum, sources: &SourceTree) -> Vec<String> {
    let mut moves = BTreeMap::new();
    for (file, measured) in &mut spectrum.provenance_mut().sources {
        let today = sources.text(file).map(|text| line_hashes(&text));
        if let Some(today) = today.filter(|today| today != measured) {
            moves.insert(file.clone(), lines_today(measured, &today));
            *measured = today;
        }
    }
    if !moves.is_empty() {
        spectrum.renumber_lines(|file, line| match moves.get(file) {
            Some(today) => *today.get((line as usize).checked_sub(1)?)?,
            None => Some(line),
        });
    }
    moves.into_keys().collect()
}

fn line_hashes(text: &str) -> Vec<u32> {
    let hash = |line: &str| crc32fast::hash(line.trim_end().as_bytes());
    text.lines().map(hash).collect()
}

/// For each measured line, its number today.
fn lines_today(measured: &[u32], today: &[u32]) -> Vec<Option<u32>> {
    let mut input = InternedInput::default();
    input.update_before(measured.iter().copied());
    input.update_after(today.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let mut kept = (0..today.len() as u32).filter(|&index| !diff.is_added(index));
    (0..measured.len() as u32)
        .map(|index| match diff.is_removed(index) {
            true => None,
            false => kept.next().map(|index| index + 1),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_their_text_or_are_lost() {
        let today = line_hashes("new\r\na\r\nB\r\nc \r\n");
        assert_eq!(
            lines_today(&line_hashes("a\nb\nc\nd"), &today),
            [Some(2), None, Some(4), None]
        );
    }
}
