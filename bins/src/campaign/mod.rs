//! `testsift campaign`.

mod charts;
mod findings;
mod page;
mod plot;
mod progress;
mod run;
mod status;
mod table;

use std::path::{Path, PathBuf};

use testsift_campaign::{Curve, Error};
use testsift_generate::GeneratorError;
use testsift_project::java::JvmError;

use crate::console::Console;
use crate::exit::{Exit, Failure};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift campaign run campaign.toml && testsift campaign plot --html report.html"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Run the trials of a campaign that have no result yet
    #[command(after_help = run::HELP)]
    Run(run::Args),
    /// Plot coverage by time limit, and say which condition wins
    #[command(after_help = plot::HELP)]
    Plot(plot::Args),
    /// Average the coverage of several projects into csv/Average.csv
    #[command(after_help = table::HELP)]
    Table(table::Args),
    /// Run one task of a job array, as the scripts that `run --executor slurm` submits do
    #[command(
        hide = true,
        after_help = "Example:\n  testsift campaign slurm-task batch.json 0"
    )]
    SlurmTask { batch: PathBuf, task: usize },
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.action {
        Action::Run(args) => run::run(&args, console),
        Action::Plot(args) => plot::run(&args, console),
        Action::Table(args) => table::run(&args, console),
        Action::SlurmTask { batch, task } => {
            let observer = |event: testsift_campaign::Event<'_>| progress::show(event, console);
            Ok(testsift_campaign::run_slurm_task(&batch, task, &observer)?)
        }
    }
}

/// Where results are when the user names none.
fn default_results() -> PathBuf {
    let usual = Path::new("experiments");
    if usual.is_dir() {
        usual
    } else {
        Path::new(".")
    }
    .to_owned()
}

/// The curves of data files and of campaigns' folders, in the order given.
fn read_curves(paths: &[PathBuf], console: &Console) -> Result<Vec<Curve>, Failure> {
    let mut curves = Vec::new();
    for path in paths {
        if path.is_dir() {
            curves.extend(Curve::read_folder(path)?);
        } else {
            curves.push(Curve::read(path)?);
        }
    }
    for warning in curves.iter().flat_map(|curve| &curve.warnings) {
        console.warn(warning);
    }
    Ok(curves)
}

/// A value with two decimals, or an empty cell.
fn decimal(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.2}")).unwrap_or_default()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use testsift_process::Error::{Interrupted, NotFound};

        let exit = match &error {
            Error::Io { .. } => Exit::Io,
            Error::Malformed { .. } | Error::Invalid(_) | Error::Mismatch(_) => Exit::BadInput,
            Error::Generator(GeneratorError::NeedsConsent) => Exit::Usage,
            Error::Setup(_) | Error::Jvm(JvmError::Failed { .. }) => Exit::BuildFailed,
            Error::Tool(_) | Error::Jvm(JvmError::NoJdk { .. }) => Exit::ToolMissing,
            Error::Process(NotFound { .. }) => Exit::ToolMissing,
            Error::Process(Interrupted) => Exit::Interrupted,
            Error::Busy(_) => Exit::Busy,
            _ => Exit::ToolFailed,
        };
        Self::new(exit, error)
    }
}
