//! From a project, or its coverage, to the lines most likely to blame.
//!
//! [`run`] takes [`Options`] and gives [`Findings`]. Its stages have a file each: `subject` runs
//! the tests or reads their coverage, `ranking` scores the lines, and `assembly` gathers what is
//! to be shown.

mod assembly;
mod error;
mod evaluation;
mod findings;
mod frames;
mod listing;
mod options;
mod ranking;
mod subject;

use testsift_core::Progress;
pub use testsift_core::{Place, Ties};
pub use testsift_localize::sift::Reason;
pub use testsift_localize::{Level, Method};
use testsift_process::Cancel;

pub use self::error::Error;
pub use self::evaluation::{Cutoff, Evaluation, FaultRank, FirstFault};
pub use self::findings::{Block, Cause, Conclusion, Entry, Failure, Findings, Folders, Line};
pub use self::listing::{ListedSource, Listing};
pub use self::options::{Changes, Extent, Options};
use self::subject::Subject;
use crate::faults::read_faults;

/// Runs a project's tests, or reads coverage, and ranks the lines.
///
/// A [`Cancel::stop`] while the tests run gives the findings so far, marked as partial.
pub fn run(options: &Options, progress: &dyn Progress, cancel: &Cancel) -> Result<Findings, Error> {
    cancel.scope(|| {
        // Read before the tests run, so that a slip in the list costs no test run.
        let faults = options.faults.as_deref();
        let faults = faults
            .map(|file| read_faults(file, &options.input.path))
            .transpose()?;
        let subject = Subject::load(options, progress)?;
        let diagnosis = ranking::rank(&subject, options, progress)?;
        Ok(assembly::assemble(
            &subject,
            &diagnosis,
            faults.as_ref(),
            options,
        ))
    })
}
