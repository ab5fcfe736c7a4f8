use std::fs;
use std::path::{Path, PathBuf};

use testsift_files::write_if_changed;

use crate::Error;

/// A project's `.testsift/` folder. It holds results only, and git ignores it.
#[derive(Debug)]
#[non_exhaustive]
pub struct WorkFolder;

impl WorkFolder {
    /// The folder's name.
    pub const NAME: &str = ".testsift";

    /// Creates the folder in `root` if need be, and returns its path.
    pub fn create(root: &Path) -> Result<PathBuf, Error> {
        // Without this, a mistyped project would be created.
        fs::read_dir(root).map_err(Error::io(root))?;
        let path = root.join(Self::NAME);
        write_if_changed(&path.join(".gitignore"), b"*\n").map_err(Error::io(&path))?;
        Ok(path)
    }
}
