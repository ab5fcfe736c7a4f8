//! The files and commands of one attempt at a trial.

use std::path::Path;
use std::time::Duration;

use testsift_coverage::{ReadOptions, Tally, read_run};
use testsift_generate::GeneratorError;
use testsift_process::{Command, Ending, Finished};
use testsift_project::Secrets;

use crate::error::Error;
use crate::record::{Count, Outcome};

/// Why an attempt ends early.
pub(crate) enum Stop {
    /// The attempt's own fault, which is recorded.
    Outcome(Outcome),
    /// A fault that every other trial would meet too, which ends the campaign.
    Error(Error),
}

/// The files and commands of a running attempt.
pub(crate) struct Workspace<'a> {
    /// The attempt's own folder, which is kept.
    pub(crate) folder: &'a Path,
    /// A folder that is removed afterwards.
    pub(crate) scratch: &'a Path,
    pub(crate) secrets: &'a Secrets,
    pub(crate) log: &'a Path,
    pub(crate) time_limit: Duration,
    pub(crate) commands: &'a mut Vec<String>,
}

impl Workspace<'_> {
    /// Runs a step of measuring in the scratch folder. It must end with one of the `accepted` codes.
    pub(crate) fn run(
        &mut self,
        tool: &str,
        command: Command,
        accepted: &[i32],
    ) -> Result<Finished, Stop> {
        self.commands.push(command.to_string());
        let command = command
            .current_dir(self.scratch)
            .time_limit(self.time_limit);
        let command = command.merge_output().output_limit(1 << 20);
        let finished = self.secrets.run_logged(&command, Some(self.log), |_| {});
        let finished = finished.map_err(Error::from)?;
        match finished.ending {
            Ending::Exited(code) if accepted.contains(&code) => Ok(finished),
            ending => Err(Stop::ended(
                ending,
                format!("{tool} {ending}:\n{}", finished.tail(15)),
            )),
        }
    }
}

impl Stop {
    pub(crate) fn failed(message: impl ToString) -> Self {
        Self::Outcome(Outcome::Failed(message.to_string()))
    }

    fn ended(ending: Ending, message: String) -> Self {
        match ending {
            Ending::TimedOut => Self::Outcome(Outcome::TimedOut(message)),
            _ => Self::failed(message),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<GeneratorError> for Stop {
    fn from(error: GeneratorError) -> Self {
        match error {
            GeneratorError::Failed { ending, .. } => Self::ended(ending, error.to_string()),
            GeneratorError::NoTests { .. } => Self::failed(error),
            error => Self::Error(error.into()),
        }
    }
}

/// The lines and the branches of a JaCoCo or Cobertura report.
pub(crate) fn read_totals(report: &Path) -> Result<(Count, Count), Stop> {
    let run = read_run(report, &ReadOptions::default()).map_err(Stop::failed)?;
    let count = |tally: Tally| Count {
        covered: tally.covered,
        total: tally.total,
    };
    Ok((count(run.line_total()), count(run.branch_total())))
}
