//! A Python function, run on a folder of cases.

use std::path::{Path, PathBuf};
use std::time::Duration;

use testsift_collect::{Cases, Collection, Options};
use testsift_core::Progress;
use testsift_process::Cancel;

use super::error::Error;
use super::inputs::{SORTING_FOLDER, SYMBOLS_FOLDER};

/// A case takes far less than a test, and an endless loop is apt to strike many.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// A function of a module, and its cases.
#[derive(Clone, Debug)]
pub struct Subject {
    root: PathBuf,
    module: String,
    cases: Cases,
}

impl Subject {
    /// `module` is a name or a file. Without a folder of `cases`, it is whichever of the usual two
    /// exists.
    pub fn new(module: &Path, function: &str, cases: Option<&Path>) -> Result<Self, Error> {
        let root = module.parent().filter(|root| *root != Path::new(""));
        let name = module.file_name().unwrap_or_default().to_string_lossy();
        let module = name.strip_suffix(".py").unwrap_or(&name).to_owned();
        if module.is_empty() {
            let function = function.to_owned();
            return Err(Error::NoModule { function });
        }
        let exists = |folder| Path::new(folder).is_dir();
        let folder = match (cases, exists(SORTING_FOLDER), exists(SYMBOLS_FOLDER)) {
            (Some(folder), ..) => folder,
            (None, true, false) => SORTING_FOLDER.as_ref(),
            (None, false, true) => SYMBOLS_FOLDER.as_ref(),
            (None, true, true) => return Err(Error::TwoCaseFolders),
            (None, false, false) => return Err(Error::NoCaseFolder),
        };
        Ok(Self {
            root: root.unwrap_or(Path::new(".")).to_owned(),
            cases: Cases::new(&module, function, folder),
            module,
        })
    }

    /// The folder from which the module is imported.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the reports usually go: a folder named after the module.
    pub fn reports(&self) -> Result<PathBuf, Error> {
        let module = self.module.clone();
        match Path::new(&module).join("__init__.py").exists() {
            true => Err(Error::ReportsAmongSources { module }),
            false => Ok(module.into()),
        }
    }
}

/// Runs the function on each case, for 2 seconds at most unless the options give a limit. Their
/// root is the subject's, and their command names the interpreter.
pub fn collect(
    subject: &Subject,
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Collection, Error> {
    let mut options = options.clone();
    options.root.clone_from(&subject.root);
    options.time_limit.get_or_insert(TIME_LIMIT);
    // The interpreter's path starts here, not at the module's folder.
    if let Some(python) = options.command.first_mut()
        && Path::new(python).components().count() > 1
    {
        let absolute = std::path::absolute(&*python).map_err(Error::io(Path::new(python)))?;
        *python = absolute.display().to_string();
    }
    Ok(cancel.scope(|| subject.cases.collect(&options, progress))?)
}
