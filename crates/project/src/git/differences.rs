//! The files that differ between a commit and the tree. Git names them and gives their old bytes;
//! comparing them is left to [`FileDiff`], which no git setting can change.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::repository::Repository;
use crate::folders::is_generated_or_installed;
use crate::{Error, FileDiff};

/// A larger file is data, and is not compared.
const LARGEST_FILE: u64 = 16 << 20;
const SUBMODULE: &str = "160000";
const LINK: &str = "120000";
const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// A file's former path, if it has moved, and the hash of its old content.
type Old<'a> = (Option<&'a str>, Option<&'a str>);

impl Repository {
    /// The files that differ from the commit of this hash, in the order of their paths. Uncommitted
    /// edits count, as do those in submodules, and new files that git does not ignore.
    pub fn differences(&self, commit: &str) -> Result<Vec<FileDiff>, Error> {
        // Unlike `git diff`, this never refreshes the user's index.
        let raw = ["diff-index", "--raw", "-z", "-M", "--relative"];
        let raw = self.text(&[&raw[..], &["--ignore-submodules=none", commit, "--"]].concat())?;
        let untracked = self.text(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let mut named = BTreeMap::<&str, Old<'_>>::new();
        let mut files = Vec::new();
        let mut is_foreign = BTreeMap::new();
        for path in untracked.split_terminator('\0') {
            let folders = Path::new(path).ancestors().skip(1);
            let mut folders = folders.filter(|it| !it.as_os_str().is_empty());
            if !folders.any(|folder| {
                let judge = || is_generated_or_installed(&self.root().join(folder));
                *is_foreign.entry(folder).or_insert_with(judge)
            }) {
                named.insert(path, (None, None));
            }
        }
        let mut fields = raw.split_terminator('\0');
        while let (Some(entry), Some(path)) = (fields.next(), fields.next()) {
            let entry = Vec::from_iter(entry.trim_start_matches(':').split(' '));
            let [old_mode, new_mode, hash, _, status] = entry[..] else {
                continue;
            };
            let moved_to = status.starts_with('R').then(|| fields.next()).flatten();
            let hash = Some(hash).filter(|hash| hash.bytes().any(|digit| digit != b'0'));
            if [old_mode, new_mode] == [SUBMODULE; 2] {
                files.extend(self.differences_in_submodule(path, hash.unwrap_or("HEAD")));
            } else if ![old_mode, new_mode]
                .iter()
                .any(|it| [SUBMODULE, LINK].contains(it))
            {
                named.insert(moved_to.unwrap_or(path), (moved_to.and(Some(path)), hash));
            }
        }
        // A file that has left git and is ignored now may hold anything.
        let ignored = self.ignored()?;
        named.retain(|path, _| {
            !self
                .root()
                .join(path)
                .ancestors()
                .any(|it| ignored.contains(it))
        });
        let mut blobs = self.blobs(named.values().filter_map(|(_, hash)| *hash))?;
        for (&path, &(moved_from, hash)) in &named {
            let old = hash.map(|_| blobs.next().flatten());
            let new = match fs::symlink_metadata(self.root().join(path)) {
                Ok(file) if file.is_file() && file.len() <= LARGEST_FILE => {
                    Some(fs::read(self.root().join(path)).ok())
                }
                Ok(_) => Some(None),
                Err(_) => None,
            };
            // A side that exists but cannot be had is not the same as none.
            if ![&old, &new].contains(&&Some(None)) {
                let mut file = FileDiff::new(path, old.flatten(), new.flatten());
                file.moved_from = moved_from.map(str::to_owned);
                files.extend((file.old != file.new || moved_from.is_some()).then_some(file));
            }
        }
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(files)
    }

    /// The files outside the project's folder that differ from the commit of this hash.
    pub fn differences_outside(&self, commit: &str) -> Result<Vec<String>, Error> {
        if self.root() == self.top() {
            return Ok(Vec::new());
        }
        let outside = ["--", ":/", ":!."];
        let status = ["status", "--porcelain", "-z", "--no-renames", "-uno"];
        let status = self.text(&[&status[..], &outside].concat())?;
        let committed = ["diff-tree", "-r", "-z", "--name-only", commit, "HEAD"];
        let committed = self.text(&[&committed[..], &outside].concat())?;
        let edited = status.split_terminator('\0').filter_map(|it| it.get(3..));
        Ok(edited
            .chain(committed.split_terminator('\0'))
            .map(str::to_owned)
            .collect())
    }

    /// Nothing, if it is not checked out or lacks the commit.
    fn differences_in_submodule(&self, folder: &str, commit: &str) -> Vec<FileDiff> {
        let inner = Self::of(&self.root().join(folder)).ok().flatten();
        let inner = inner.filter(|inner| inner.top() != self.top());
        let mut files = inner
            .and_then(|it| it.differences(commit).ok())
            .unwrap_or_default();
        for file in &mut files {
            for path in file.moved_from.iter_mut().chain([&mut file.path]) {
                *path = format!("{folder}/{path}");
            }
        }
        files
    }

    /// The content of each, unless it is missing, too large, or kept elsewhere.
    fn blobs<'a, Hashes: Iterator<Item = &'a str>>(
        &self,
        hashes: Hashes,
    ) -> Result<impl Iterator<Item = Option<Vec<u8>>> + use<Hashes>, Error> {
        let request = String::from_iter(hashes.flat_map(|hash| [hash, "\n"]));
        let answer = match request.is_empty() {
            true => Vec::new(),
            false => self.bytes(&self.command(&["cat-file", "--batch"]).stdin(request))?,
        };
        let (mut rest, mut blobs) = (&answer[..], Vec::new());
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            let size = header
                .rsplit(' ')
                .next()
                .and_then(|it| it.parse::<usize>().ok());
            rest = &rest[end + 1..];
            let content = size.and_then(|size| rest.get(..size));
            rest = rest
                .get(size.map_or(0, |size| size + 1)..)
                .unwrap_or_default();
            let is_usable =
                |it: &&[u8]| it.len() as u64 <= LARGEST_FILE && !it.starts_with(LFS_POINTER);
            blobs.push(content.filter(is_usable).map(<[u8]>::to_vec));
        }
        Ok(blobs.into_iter())
    }
}
