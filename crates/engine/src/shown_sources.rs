//! The text of the sources, as far as it may be shown.

use std::collections::BTreeMap;

use testsift_project::{Secrets, SourceTree};

use crate::warning::Warning;

/// Reads each file once.
pub(crate) struct ShownSources<'a> {
    sources: &'a SourceTree,
    secrets: Secrets,
    files: BTreeMap<String, ShownFile>,
}

#[derive(Default)]
pub(crate) struct ShownFile {
    /// From the project's folder, if the file was found.
    pub(crate) path: Option<String>,
    pub(crate) is_ignored: bool,
    /// With secrets masked.
    pub(crate) lines: Option<Vec<String>>,
}

impl<'a> ShownSources<'a> {
    pub(crate) fn new(sources: &'a SourceTree) -> Self {
        Self {
            sources,
            secrets: Secrets::of_project(sources.root()),
            files: BTreeMap::new(),
        }
    }

    /// The file that a spectrum calls `name`.
    pub(crate) fn file(&mut self, name: &str) -> &ShownFile {
        if !self.files.contains_key(name) {
            let path = self.sources.locate(name);
            let is_ignored = path.as_ref().is_some_and(|it| self.sources.is_ignored(it));
            let text = path
                .as_ref()
                .filter(|_| !is_ignored)
                .and_then(|it| self.sources.text(it));
            let lines = text.map(|text| {
                self.secrets
                    .mask_whole(&text)
                    .lines()
                    .map(String::from)
                    .collect()
            });
            self.files.insert(
                name.to_owned(),
                ShownFile {
                    path,
                    is_ignored,
                    lines,
                },
            );
        }
        &self.files[name]
    }

    /// Names the files that were asked for, and whose text was left out.
    pub(crate) fn warning(&self) -> Option<Warning> {
        let ignored = self.files.values().filter(|file| file.is_ignored);
        let files = Vec::from_iter(ignored.filter_map(|file| file.path.clone()));
        (!files.is_empty()).then_some(Warning::IgnoredSources { files })
    }
}

impl ShownFile {
    pub(crate) fn line(&self, number: u32) -> Option<&str> {
        let line = self
            .lines
            .as_ref()?
            .get((number as usize).checked_sub(1)?)?;
        Some(line.trim_end())
    }
}
