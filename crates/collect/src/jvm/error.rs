use testsift_process::last_lines;
use testsift_project::java::JvmError;

use crate::Error;

impl From<JvmError> for Error {
    fn from(error: JvmError) -> Self {
        match error {
            JvmError::NoJdk { place, .. } => Self::ToolMissing {
                tool: format!("a JDK {place}"),
                advice: "install one (Java 8 or later) and set JAVA_HOME to it".to_owned(),
            },
            JvmError::Failed { task, output, .. } => Self::BuildFailed {
                tool: format!("Asked to {task}, the tool"),
                output: last_lines(&output, 40).to_owned(),
            },
            JvmError::File { path, source } => Self::Io { path, source },
            JvmError::Process(error) => error.into(),
            JvmError::Cache(error) => error.into(),
            _ => Self::Usage(error.to_string()),
        }
    }
}
