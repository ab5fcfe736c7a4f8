//! Where the Ctest dataset keeps its files.

use std::fs::File;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::technique::{Base, Criterion, Link, Technique, Tokens};
use crate::ranking::TimeUse;
use crate::{Error, text};

const RESULTS: &str = "ctestData/testResult";

/// A file that only some techniques need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Input {
    DefaultTimes,
    ParameterMap,
    MethodCoverage,
    StatementCoverage,
    StackTraces,
    Documents(Tokens),
}

impl Input {
    pub(super) fn needed_by(technique: Technique) -> impl Iterator<Item = Self> {
        let timed = technique.time_use != TimeUse::Ignore || technique.base == Base::Quickest;
        let scores = match technique.base {
            Base::Random | Base::Quickest => None,
            Base::Retrieval(tokens) => Some(Self::Documents(tokens)),
            Base::Total(criterion) | Base::Additional(criterion) => match criterion {
                Criterion::Statements => Some(Self::StatementCoverage),
                Criterion::Methods => Some(Self::MethodCoverage),
                Criterion::StackTraces(_) => Some(Self::StackTraces),
                Criterion::Parameters(_) => Some(Self::ParameterMap),
                Criterion::PeerChanges(link) | Criterion::PeerParameters(link) => {
                    (link == Link::ReadParameter).then_some(Self::ParameterMap)
                }
            },
        };
        scores
            .into_iter()
            .chain(timed.then_some(Self::DefaultTimes))
    }
}

/// A file on disk, or a member of a zip archive.
pub(super) struct Location {
    /// Where the file would be if unpacked.
    pub(super) path: PathBuf,
    zipped: Option<(PathBuf, String)>,
}

impl Location {
    pub(super) fn exists(&self) -> bool {
        match self.archive() {
            // A damaged archive counts as present, so that reading it reports the damage.
            Some((archive, member)) => {
                archive.is_file()
                    && open(archive).map_or(true, |zip| zip.index_for_name(member).is_some())
            }
            None => self.path.is_file(),
        }
    }

    /// The path to show: `archive.zip/member` for what is, or should be, in an archive.
    pub(super) fn shown(&self) -> PathBuf {
        match self.archive() {
            Some((archive, member)) => archive.join(member),
            None => self.path.clone(),
        }
    }

    pub(super) fn read(&self) -> Result<String, Error> {
        let Some((archive, member)) = self.archive() else {
            return text::read(&self.path);
        };
        let unreadable = |source| Error::read(&self.shown(), source);
        let mut zip = open(archive).map_err(unreadable)?;
        let member = zip.by_name(member).map_err(|zip| unreadable(zip.into()))?;
        let size = member.size();
        text::read_from(member, size, &self.shown())
    }

    fn archive(&self) -> Option<(&Path, &str)> {
        let (archive, member) = self.zipped.as_ref().filter(|_| !self.path.is_file())?;
        Some((archive, member))
    }
}

fn open(archive: &Path) -> std::io::Result<ZipArchive<File>> {
    Ok(ZipArchive::new(File::open(archive)?)?)
}

/// The names of the dataset's projects.
pub(super) fn projects(root: &Path) -> Result<Vec<String>, Error> {
    text::list(root)?;
    let results = root.join(RESULTS);
    if !results.is_dir() {
        return Err(Error::NotADataset(root.to_owned()));
    }
    let entries = text::list(&results)?;
    let folders = entries.iter().filter(|path| path.is_dir());
    Ok(folders
        .filter_map(|path| name(path))
        .map(str::to_owned)
        .collect())
}

pub(super) struct Layout<'a> {
    pub(super) root: &'a Path,
    pub(super) project: &'a str,
}

impl Layout<'_> {
    pub(super) fn locate(&self, input: Input) -> Location {
        let project = self.project;
        let plain = |path: String| Location {
            path: self.root.join(path),
            zipped: None,
        };
        let zipped = |folder: &str, level: &str| {
            let folder = self.root.join("testInfo").join(folder);
            let member = format!("{project}/{project}-{level}.json");
            Location {
                path: folder.join(&member),
                zipped: Some((folder.join(format!("{project}.zip")), member)),
            }
        };
        match input {
            Input::DefaultTimes => plain(format!(
                "testInfo/execTime/{project}/{project}-testcase.tsv"
            )),
            Input::ParameterMap => {
                plain(format!("ctestData/ctestMapping/opensource-{project}.json"))
            }
            Input::MethodCoverage => zipped("codeCoverage", "method"),
            Input::StatementCoverage => zipped("codeCoverage", "stmt"),
            Input::StackTraces => zipped("stackTrace", "method"),
            Input::Documents(tokens) => {
                plain(format!("testInfo/irDoc/{}/{project}.json", tokens.name()))
            }
        }
    }

    /// The changes' names, sorted, with their files of results.
    pub(super) fn changes(&self) -> Result<Vec<(String, PathBuf)>, Error> {
        let change = |path: PathBuf| {
            let name = name(&path)?.strip_prefix("test_result_")?;
            Some((name.strip_suffix(".tsv")?.to_owned(), path))
        };
        let files = text::list(&self.root.join(RESULTS).join(self.project))?;
        let mut changes: Vec<_> = files.into_iter().filter_map(change).collect();
        changes.sort();
        Ok(changes)
    }

    pub(super) fn failures(&self, change: &str) -> PathBuf {
        let project = self.project;
        self.root.join(format!(
            "ctestData/failureToMisconf/{project}/failed_test_result_{change}.tsv"
        ))
    }

    /// The first of the change's possible files that exists, or else the first.
    pub(super) fn configuration(&self, change: &str) -> PathBuf {
        let folder = self.root.join("ctestData/dockerConf").join(self.project);
        let paths = ["xml", "cfg", "properties"].map(|end| folder.join(format!("{change}.{end}")));
        let found = paths.iter().find(|path| path.is_file());
        found.unwrap_or(&paths[0]).clone()
    }

    pub(super) fn renames(&self) -> PathBuf {
        self.root.join("dmap.txt")
    }

    pub(super) fn exclusions(&self) -> PathBuf {
        self.root.join("special.list")
    }
}

fn name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}
