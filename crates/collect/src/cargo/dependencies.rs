//! Hands the dependencies that one target folder has built to another.
//!
//! The measured and the plain build cannot use one folder: programs and some libraries have the
//! same path in both, and cargo would take one for the other.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;
use testsift_files::write_if_changed;
use walkdir::WalkDir;

use super::messages::{Message, is_downloaded};

const LIST: &str = "dependencies";
const HASH_LENGTH: usize = 16;

/// The hashes that cargo puts into the names of all that belongs to downloaded packages.
#[derive(Default)]
pub(super) struct Dependencies(FxHashSet<String>);

impl Dependencies {
    pub(super) fn add(&mut self, message: &Message) {
        let (package, paths) = match message {
            Message::CompilerArtifact(artifact) => (&artifact.package_id, &artifact.filenames[..]),
            Message::BuildScriptExecuted {
                package_id,
                out_dir,
            } => (package_id, std::slice::from_ref(out_dir)),
            Message::Said { .. } => return,
        };
        if is_downloaded(package) {
            let hashes = paths.iter().filter_map(|path| hashes(path).next_back());
            self.0.extend(hashes.map(String::from));
        }
    }

    /// Keeps the list beside the `target` folder that holds them, for [`lend`](Self::lend).
    pub(super) fn store(&self, target: &Path) {
        let mut hashes = Vec::from_iter(self.0.iter().map(String::as_str));
        hashes.sort_unstable();
        // Without it, a copy of the project builds them again.
        let _ = write_if_changed(&target.with_extension(LIST), hashes.join("\n").as_bytes());
    }

    /// Hands the [stored](Self::store) dependencies of a project to a copy of it.
    pub(super) fn lend(from: &Path, to: &Path) {
        let stored = fs::read(from.with_extension(LIST)).unwrap_or_default();
        let lent = to.with_extension(LIST);
        if fs::read(&lent).unwrap_or_default() != stored {
            let hashes = String::from_utf8_lossy(&stored);
            Self(hashes.lines().map(String::from).collect()).copy(from, to);
            let _ = write_if_changed(&lent, &stored);
        }
    }

    /// What `to` has already stays. Whatever is not copied whole, cargo builds again.
    pub(super) fn copy(&self, from: &Path, to: &Path) {
        let entries = WalkDir::new(from).into_iter();
        let entries = entries.filter_entry(|entry| entry.file_name() != "incremental");
        let mut files: Vec<_> = (entries.flatten())
            .filter(|entry| !entry.file_type().is_dir())
            .filter_map(|entry| Some(entry.path().strip_prefix(from).ok()?.to_owned()))
            .filter(|path| hashes(path).any(|hash| self.0.contains(hash)))
            .collect();
        // A fingerprint vouches for the other files, so it comes last.
        files.sort_by_key(|path| path.iter().any(|part| part == ".fingerprint"));
        let _ = (files.iter()).try_for_each(|path| copy_file(&from.join(path), &to.join(path)));
    }
}

fn hashes(path: &Path) -> impl DoubleEndedIterator<Item = &str> {
    path.iter().filter_map(|part| {
        let hash = part.to_str()?.rsplit_once('-')?.1.split('.').next()?;
        (hash.len() == HASH_LENGTH && hash.bytes().all(|it| it.is_ascii_hexdigit())).then_some(hash)
    })
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    if to.exists() {
        return Ok(());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    // rustc replaces a library, where cargo rewrites its own files in place.
    let is_library = (from.extension()).is_some_and(|it| it == "rlib" || it == "rmeta");
    if is_library && fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    fs::copy(from, to)?;
    let is_writable = !fs::metadata(to)?.permissions().readonly();
    let copy = File::options().read(true).write(is_writable).open(to)?;
    copy.set_modified(fs::metadata(from)?.modified()?)
}
