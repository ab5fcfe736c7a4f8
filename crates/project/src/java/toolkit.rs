//! Our own Java code: carried as source, compiled once with the user's JDK.

use std::fs;
use std::path::PathBuf;

use testsift_files::write_if_changed;

use super::error::JvmError;
use super::jdk::Jdk;
use crate::Cache;

/// Files that are compiled together.
#[derive(Debug)]
pub struct Toolkit {
    /// The start of its folder's name.
    pub name: &'static str,
    /// Each file's path and text.
    pub files: &'static [(&'static str, &'static str)],
}

/// The [`Toolkit`] of these files in the calling crate's `java/NAME`.
#[doc(hidden)]
#[macro_export]
macro_rules! java_toolkit {
    ($name:literal: $($path:literal),+ $(,)?) => {
        $crate::java::Toolkit {
            name: $name,
            files: &[$((
                $path,
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/java/", $name, "/", $path)),
            )),+],
        }
    };
}

impl Toolkit {
    /// The folder of its classes, in the cache. `classpath` is called only when they must be compiled.
    pub fn compiled(
        &self,
        jdk: &Jdk,
        classpath: impl FnOnce() -> Result<Vec<PathBuf>, JvmError>,
    ) -> Result<PathBuf, JvmError> {
        let shared = shared_folder()?;
        let texts = self.files.iter().map(|(_, text)| *text);
        let folder = shared.join(format!("{}-{}", self.name, digest(texts)));
        if folder.is_dir() {
            return Ok(folder);
        }
        let draft = tempfile::tempdir_in(&shared).map_err(JvmError::file(&shared))?;
        let mut java_files = Vec::new();
        for (name, text) in self.files {
            let path = draft.path().join(name);
            write_if_changed(&path, text.as_bytes()).map_err(JvmError::file(&path))?;
            java_files.extend(name.ends_with(".java").then_some(path));
        }
        // Other projects, and this one's tests, may run on an older Java.
        let release: &[&str] = match jdk.version() {
            ..=8 => &[],
            _ => &["--release", "8"],
        };
        jdk.compile_with(release, &java_files, &classpath()?, draft.path())?;
        match fs::rename(draft.path(), &folder) {
            Err(source) if !folder.is_dir() => Err(JvmError::file(&folder)(source)),
            _ => Ok(folder),
        }
    }
}

/// The folder in the cache that serves every Java project.
pub(super) fn shared_folder() -> Result<PathBuf, JvmError> {
    Ok(Cache::find()?.tool("java")?)
}

/// A short name for some texts, which changes when they do.
pub(super) fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    texts
        .into_iter()
        .for_each(|text| hasher.update(text.as_bytes()));
    format!("{:08x}", hasher.finalize())
}
