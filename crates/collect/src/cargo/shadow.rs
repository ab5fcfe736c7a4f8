//! A folder of links into a workspace, with a `Cargo.lock` of its own.
//!
//! Cargo writes that file beside the manifest, and has no stable way to put it elsewhere. It does
//! not resolve links, so it takes this folder for the workspace, while all else sees the real files.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::Error;

const LOCK_FILE: &str = "Cargo.lock";

pub(super) struct Shadow {
    folder: PathBuf,
    workspace: PathBuf,
}

/// Whether a lock file may already belong to this manifest.
pub(super) fn may_have_lock_file(manifest: &Path) -> bool {
    (manifest.ancestors()).any(|folder| folder.join(LOCK_FILE).is_file())
}

impl Shadow {
    pub(super) fn new(folder: PathBuf, workspace: &Path) -> Result<Self, Error> {
        let shadow = Self {
            folder,
            workspace: workspace.to_owned(),
        };
        shadow.link_entries(workspace, Path::new(LOCK_FILE))?;
        // Without one of the user's, ours stays, so that versions are chosen only once.
        if let Ok(text) = fs::read(workspace.join(LOCK_FILE)) {
            let own = shadow.path_of(workspace).join(LOCK_FILE);
            fs::write(&own, text).map_err(Error::io(&own))?;
        }
        Ok(shadow)
    }

    pub(super) fn path_of(&self, real: &Path) -> PathBuf {
        let parts = real.components();
        let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
        self.folder.join(PathBuf::from_iter(parts))
    }

    /// Lets paths such as `../sibling` lead where they did.
    pub(super) fn link_surroundings(&self) -> Result<(), Error> {
        for inner in self.workspace.ancestors() {
            if let (Some(folder), Some(name)) = (inner.parent(), inner.file_name()) {
                self.link_entries(folder, Path::new(name))?;
            }
        }
        Ok(())
    }

    /// Links that are right stay, since cargo looks at their times.
    fn link_entries(&self, real: &Path, except: &Path) -> Result<(), Error> {
        let own = self.path_of(real);
        let names = |folder: &Path| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let names = entries.map(|entry| entry.file_name());
            Vec::from_iter(names.filter(|name| name != except))
        };
        let update = || {
            fs::create_dir_all(&own)?;
            for name in names(&own) {
                let path = own.join(&name);
                match fs::symlink_metadata(&path)? {
                    kind if kind.is_symlink() && path.exists() => {}
                    kind if kind.is_dir() => fs::remove_dir_all(path)?,
                    _ => fs::remove_file(path)?,
                }
            }
            let mut missing = names(real);
            missing.retain(|name| !own.join(name).is_symlink());
            (missing.iter()).try_for_each(|name| link(&real.join(name), &own.join(name)))
        };
        update().map_err(Error::io(&own))
    }
}

#[cfg(unix)]
fn link(real: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(real, link)
}

#[cfg(windows)]
fn link(real: &Path, link: &Path) -> io::Result<()> {
    match real.is_dir() {
        true => std::os::windows::fs::symlink_dir(real, link),
        false => std::os::windows::fs::symlink_file(real, link),
    }
}
