//! The outlines that were made last. One run asks for that of a file to measure it, to rank it and
//! to show it, and a watch again after each save.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use testsift_core::outline::Outline;

/// An outline takes some ten times the memory of its text.
const MOST_TEXT: usize = 4 << 20;
/// A change is read as the file before it and the file after it.
const VERSIONS: usize = 2;

struct Parsed {
    text: String,
    outline: Outline,
}

struct Recent {
    /// By path, the one used last first.
    files: BTreeMap<String, Vec<Arc<Parsed>>>,
    text_size: usize,
}

static RECENT: Mutex<Recent> = Mutex::new(Recent::EMPTY);

/// What `parse` gives for this text of the file `path`.
pub(crate) fn outline(
    path: &str,
    text: &str,
    parse: impl FnOnce() -> Option<Outline>,
) -> Option<Outline> {
    let known = recent().find(path, text);
    if let Some(known) = known {
        return Some(known.outline.clone());
    }
    let outline = parse()?;
    if text.len() <= MOST_TEXT {
        let (text, outline) = (text.to_owned(), outline.clone());
        recent().add(path, Parsed { text, outline });
    }
    Some(outline)
}

fn recent() -> MutexGuard<'static, Recent> {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recent {
    const EMPTY: Self = Self {
        files: BTreeMap::new(),
        text_size: 0,
    };

    fn find(&mut self, path: &str, text: &str) -> Option<Arc<Parsed>> {
        let versions = self.files.get_mut(path)?;
        let at = versions.iter().position(|it| it.text == text)?;
        versions[..=at].rotate_right(1);
        versions.first().cloned()
    }

    fn add(&mut self, path: &str, parsed: Parsed) {
        if self.text_size + parsed.text.len() > MOST_TEXT {
            *self = Self::EMPTY;
        }
        self.text_size += parsed.text.len();
        let versions = self.files.entry(path.to_owned()).or_default();
        versions.insert(0, Arc::new(parsed));
        for old in versions.drain(VERSIONS.min(versions.len())..) {
            self.text_size -= old.text.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(recent: &mut Recent, path: &str, text: &str) {
        let (text, outline) = (text.to_owned(), Outline::default());
        recent.add(path, Parsed { text, outline });
    }

    #[test]
    fn saving_a_file_again_and_again_keeps_only_the_versions_in_use() {
        let mut recent = Recent::EMPTY;
        add(&mut recent, "a.py", "first");
        for save in 100..300 {
            assert!(recent.find("a.py", "first").is_some());
            add(&mut recent, "a.py", &save.to_string());
        }
        assert_eq!(recent.text_size, "first299".len());
        assert!(recent.find("a.py", "298").is_none());
        assert!(recent.find("a.rs", "299").is_none());
    }

    #[test]
    fn many_files_stay_within_the_limit() {
        let (mut recent, text) = (Recent::EMPTY, "x".repeat(MOST_TEXT / 3));
        for file in 0..10 {
            add(&mut recent, &file.to_string(), &text);
            assert!(recent.files.len() <= 3);
        }
        assert!(recent.find("9", &text).is_some());
    }
}
