//! `testsift coverage collect MODULE FUNCTION`: a Python function, run on a folder of cases.

use std::path::{Path, PathBuf};

use testsift_core::Spectrum;
use testsift_engine::Cancel;
use testsift_engine::generate::cases;

use crate::collect::CollectArgs;
use crate::console::Console;
use crate::exit::Failure;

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

pub(crate) struct Subject(cases::Subject);

impl CaseArgs {
    /// `None` when a project's tests are to be run instead.
    pub(crate) fn subject(&self, module: &Path) -> Result<Option<Subject>, Failure> {
        let subject = |function| cases::Subject::new(module, function, self.src.as_deref());
        Ok(self
            .function
            .as_deref()
            .map(subject)
            .transpose()?
            .map(Subject))
    }
}

impl Subject {
    pub(crate) fn reports(&self) -> Result<PathBuf, Failure> {
        Ok(self.0.reports()?)
    }

    pub(crate) fn collect(
        &self,
        args: &CollectArgs,
        console: &Console,
    ) -> Result<Spectrum, Failure> {
        let options = args.options(self.0.root());
        let collection = cases::collect(&self.0, &options, console, &Cancel::current())?;
        console.warn_all(&collection.warnings);
        Ok(collection.spectrum)
    }
}
