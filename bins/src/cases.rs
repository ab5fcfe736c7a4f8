//! `testsift coverage collect MODULE FUNCTION`: a Python function, run on a folder of cases.

use std::path::{Path, PathBuf};
use std::time::Duration;

use testsift_collect::Cases;
use testsift_core::Spectrum;

use crate::collect::{CollectArgs, with_warnings};
use crate::console::Console;
use crate::exit::{Exit, Failure};

pub(crate) const SORTING_FOLDER: &str = "tc_sorting";
pub(crate) const SYMBOLS_FOLDER: &str = "tc_symbcount";

/// A case takes far less than a test, and an endless loop is apt to strike many.
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Debug, clap::Args)]
pub(crate) struct CaseArgs {
    /// Call this function on each case, for 2 seconds at most unless --timeout says otherwise.
    /// PROJECT is then a Python module or its file, and the reports go into a folder of its name
    function: Option<String>,

    /// With FUNCTION, the folder of cases [default: tc_sorting or tc_symbcount]
    #[arg(
        long,
        value_name = "DIR",
        requires = "function",
        conflicts_with = "framework"
    )]
    src: Option<PathBuf>,
}

/// A function of a module, and the folder from which the module is imported.
pub(crate) struct Subject {
    root: PathBuf,
    module: String,
    cases: Cases,
}

impl CaseArgs {
    /// `None` when a project's tests are to be run instead.
    pub(crate) fn subject(&self, module: &Path) -> Result<Option<Subject>, Failure> {
        let Some(function) = &self.function else {
            return Ok(None);
        };
        let root = module.parent().filter(|root| *root != Path::new(""));
        let name = module.file_name().unwrap_or_default().to_string_lossy();
        let module = name.strip_suffix(".py").unwrap_or(&name).to_owned();
        if module.is_empty() {
            let problem = format!(
                "name a Python module before `{function}`, or put a test command after `--`"
            );
            return Err(Failure::new(Exit::Usage, problem));
        }
        Ok(Some(Subject {
            root: root.unwrap_or(Path::new(".")).to_owned(),
            cases: Cases::new(&module, function, self.folder()?),
            module,
        }))
    }

    fn folder(&self) -> Result<PathBuf, Failure> {
        let exists = |folder| Path::new(folder).is_dir();
        let problem = match (&self.src, exists(SORTING_FOLDER), exists(SYMBOLS_FOLDER)) {
            (Some(folder), ..) => return Ok(folder.clone()),
            (None, true, false) => return Ok(SORTING_FOLDER.into()),
            (None, false, true) => return Ok(SYMBOLS_FOLDER.into()),
            (None, true, true) => {
                "both tc_sorting and tc_symbcount are here: choose one with --src"
            }
            (None, false, false) => {
                "name a folder of cases with --src; `testsift generate` writes one"
            }
        };
        Err(Failure::new(Exit::Usage, problem))
    }
}

impl Subject {
    /// Where the reports go by default: a folder named after the module.
    pub(crate) fn reports(&self) -> Result<PathBuf, Failure> {
        let folder = PathBuf::from(&self.module);
        if folder.join("__init__.py").exists() {
            let problem = format!(
                "{} holds the sources: name a folder for the reports with --output",
                self.module
            );
            return Err(Failure::new(Exit::Usage, problem));
        }
        Ok(folder)
    }

    pub(crate) fn collect(
        &self,
        args: &CollectArgs,
        console: &Console,
    ) -> Result<Spectrum, Failure> {
        let mut options = args.options(&self.root);
        options.time_limit = args.timeout.or(Some(TIME_LIMIT));
        // The user typed the interpreter's path from here, not from the module's folder.
        if let Some(python) = options.command.first_mut()
            && Path::new(python).components().count() > 1
        {
            let absolute = std::path::absolute(&*python)
                .map_err(|cause| Failure::io(Path::new(python), cause))?;
            *python = absolute.display().to_string();
        }
        Ok(with_warnings(self.cases.collect(&options, console), console)?.spectrum)
    }
}
