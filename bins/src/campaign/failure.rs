//! The exit codes and hints of `testsift campaign`.

use testsift_engine::campaign::{CampaignError, Error, Warning};
use testsift_generate::GeneratorError;
use testsift_project::java::JvmError;

use crate::advice::Advised;
use crate::exit::{Exit, Failure};

impl Advised for Warning {
    fn advice(&self) -> Option<&str> {
        matches!(self, Self::FailedTrials { .. }).then_some("--retry-failed tries again")
    }
}

impl Advised for Error {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::NoFile => Some("name the campaign's file; --help shows one"),
            Self::Campaign(CampaignError::Conflict { .. }) => {
                Some("use another name or folder, or --overwrite")
            }
            _ => None,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use CampaignError as E;
        use testsift_process::Error::{Interrupted, NotFound};

        let exit = match error {
            Error::Campaign(E::Project(error)) => return error.into(),
            Error::NoFile | Error::NoSuchCondition { .. } => Exit::Usage,
            Error::NoResults { .. } => Exit::Io,
            Error::Interrupted => Exit::Interrupted,
            Error::Campaign(ref error) => match error {
                E::Io { .. } => Exit::Io,
                E::Malformed { .. } | E::Invalid(_) | E::Mismatch(_) | E::Conflict { .. } => {
                    Exit::BadInput
                }
                E::Generator(GeneratorError::NeedsConsent) => Exit::Usage,
                E::Setup(_) | E::Jvm(JvmError::Failed { .. }) => Exit::BuildFailed,
                E::Tool(_) | E::Jvm(JvmError::NoJdk { .. }) => Exit::ToolMissing,
                E::Process(NotFound { .. }) => Exit::ToolMissing,
                E::Process(Interrupted) => Exit::Interrupted,
                E::Busy(_) => Exit::Busy,
                _ => Exit::ToolFailed,
            },
            _ => Exit::BadInput,
        };
        Self::new(exit, error.with_advice())
    }
}
