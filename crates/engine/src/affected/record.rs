//! What the cache keeps of a run, so that the next can tell what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use testsift_collect::Options;
use testsift_core::Spectrum;
use testsift_coverage::sift;
use testsift_files::write_disposable;
use testsift_project::{Cache, Snapshot, canonical};

use super::columns::Places;

const FOLDER: &str = "affected";
/// It changes with the layout of a record, or with its meaning.
const VERSION: u32 = 3;
/// The records of so many commands are kept.
const MOST_KEPT: usize = 4;
const LARGEST: usize = 1 << 30;
const TOOLS: [&str; 12] = [
    "c++", "cargo", "cc", "cmake", "go", "gradle", "java", "mvn", "node", "python", "python3",
    "rustc",
];
/// How the names begin of the variables that differ between two shells of one user.
const OF_THE_SHELL: [&str; 22] = [
    "ALACRITTY_",
    "ATUIN_",
    "COLUMNS",
    "DIRENV_",
    "GNOME_TERMINAL_",
    "GPG_TTY",
    "ITERM_",
    "KITTY_",
    "KONSOLE_",
    "LINES",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "SSH_",
    "STARSHIP_",
    "TERM_",
    "TMUX",
    "VSCODE_",
    "WEZTERM_",
    "WINDOWID",
    "WT_",
    "XDG_SESSION_",
];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The files as the tests saw them.
    pub(super) tree: Snapshot,
    /// The stamp of each tool and dependency, outside that tree.
    pub(super) foreign: BTreeMap<PathBuf, Option<u32>>,
    /// The lines that ran outside any test.
    pub(super) outside: Places,
    /// The tests whose outcome was set aside or had to be measured another way.
    pub(super) unsettled: BTreeSet<String>,
    /// The failing tests that pass without the others.
    pub(super) pass_alone: Vec<String>,
    /// Whether all the tests have passed as the user's own command runs them, in this run or in
    /// one that it supplements.
    pub(super) is_confirmed: bool,
    /// Of the file beside this one, which two runs must not have written one each.
    pub(super) checksum: u32,
    #[serde(skip)]
    pub(super) spectrum: Spectrum,
}

impl Record {
    /// That of the last run with the same options and environment. One that is damaged is none.
    pub(super) fn read(options: &Options) -> Option<Self> {
        let file = folder_for(options)?.join(name_for(options));
        let layout = bincode::config::standard().with_limit::<LARGEST>();
        let bytes = fs::read(&file).ok()?;
        let (bytes, checksum) = bytes.split_last_chunk()?;
        (crc32fast::hash(bytes).to_le_bytes() == *checksum).then_some(())?;
        let (mut record, _): (Self, _) = bincode::serde::decode_from_slice(bytes, layout).ok()?;
        let file = file.with_extension("sift");
        record.spectrum = sift::read(&file).ok()?;
        (checksum_of(&file)? == record.checksum).then_some(record)
    }

    /// If this fails, the next run only has more tests to run.
    pub(super) fn write(mut self, options: &Options) -> Option<()> {
        let folder = folder_for(options)?;
        // If the project's own folder has been cleaned away since the run, it stays so.
        let _ = fs::create_dir(&folder);
        let file = folder.join(name_for(options));
        let mut spectrum = Vec::new();
        sift::encode(&self.spectrum, &mut spectrum).ok()?;
        write_disposable(&file.with_extension("sift"), &spectrum).ok()?;
        self.checksum = crc32fast::hash(&spectrum);
        let mut bytes = bincode::serde::encode_to_vec(&self, bincode::config::standard()).ok()?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        write_disposable(&file, &bytes).ok()?;

        let mut files = Vec::from_iter(fs::read_dir(folder).ok()?.flatten());
        files.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
        let mut oldest = files.iter().rev().skip(2 * MOST_KEPT);
        oldest.try_for_each(|file| fs::remove_file(file.path()).ok())
    }

    /// A tool or a dependency that is no longer as it was.
    pub(super) fn changed_dependency(&self, options: &Options) -> Option<PathBuf> {
        let mut known = self.foreign.iter();
        let changed = known.find(|(path, stamp)| Snapshot::stamp_of(path) != **stamp);
        let is_new = |tool: &PathBuf| !self.foreign.contains_key(tool);
        (changed.map(|(path, _)| path.clone())).or_else(|| tools(options).find(is_new))
    }
}

/// The programs that may build or run the tests, and what chooses Rust's version.
pub(super) fn tools(options: &Options) -> impl Iterator<Item = PathBuf> {
    let own = options.command.first().filter(|word| !word.contains('/'));
    let programs = TOOLS.into_iter().chain(own.map(String::as_str));
    let programs = programs.filter_map(|name| canonical(&which::which(name).ok()?).ok());
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".rustup")));
    let home = home.filter(|_| options.root.join("Cargo.toml").is_file());
    let installed = home
        .iter()
        .flat_map(|it| fs::read_dir(it.join("toolchains")));
    let installed = installed.flatten().flatten();
    let compilers = Vec::from_iter(installed.map(|it| it.path().join("bin")));
    (programs.chain(compilers)).chain(home.map(|it| it.join("settings.toml")))
}

fn folder_for(options: &Options) -> Option<PathBuf> {
    let root = canonical(&options.root).ok()?;
    Some(Cache::find().ok()?.folder_of(&root).join(FOLDER))
}

fn checksum_of(file: &Path) -> Option<u32> {
    Some(crc32fast::hash(&fs::read(file).ok()?))
}

/// All that is not in a file, and may bear on an outcome or on a test's lines.
fn name_for(options: &Options) -> String {
    let mut options = options.clone();
    (options.root, options.jobs) = (PathBuf::new(), None);
    let variables = env::vars_os().filter(|(name, _)| {
        let name = name.to_string_lossy();
        name != "_" && !OF_THE_SHELL.iter().any(|start| name.starts_with(start))
    });
    let mut hasher = DefaultHasher::new();
    (VERSION, env!("CARGO_PKG_VERSION"), format!("{options:?}")).hash(&mut hasher);
    BTreeMap::from_iter(variables).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
