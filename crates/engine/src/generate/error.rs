use std::io;
use std::path::{Path, PathBuf};

use testsift_generate::GeneratorError;
use testsift_project::java::JvmError;

/// Why nothing was generated, or the cases could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Collect(#[from] testsift_collect::Error),
    #[error(transparent)]
    Coverage(#[from] testsift_coverage::Error),
    #[error(transparent)]
    Generator(GeneratorError),
    #[error(transparent)]
    Ranking(#[from] testsift_localize::Error),
    #[error("`{id}` cannot name a suite: {problem}")]
    BadId { id: String, problem: &'static str },
    #[error(
        "{} is not a Maven project, a Defects4J checkout or a pytest project, for which tests can \
         be generated",
        root.display()
    )]
    Unsupported { root: PathBuf },
    #[error("Pynguin runs your code with random inputs, which can change or delete files")]
    NeedsConsent,
    #[error("{python} lacks Pynguin or pytest; install them with `pip install pynguin pytest`")]
    NoPynguin { python: String },
    #[error(
        "EvoSuite 1.0.6 needs Java 8, and this is Java {version}; install it, as with `micromamba \
         create -p ./jdk8 -c conda-forge openjdk=8`"
    )]
    NeedsJava8 { version: u32 },
    #[error(
        "{class} is compiled for Java {release}, and EvoSuite runs on Java {version}; build for \
         Java {version}"
    )]
    ClassTooNew {
        class: String,
        release: u32,
        version: u32,
    },
    #[error("no test fails, so there is nothing to aim new tests at")]
    NoFailingTest,
    #[error("the failing tests run no function of the project, so there is nothing to aim at")]
    NoTarget,
    #[error(
        "none of the {count} generated tests is stable and runs the project's code{}",
        failure.as_ref().map(|text| format!("; the first failed with:\n{text}")).unwrap_or_default()
    )]
    NoneUseful {
        count: usize,
        failure: Option<String>,
    },
    #[error("no Python module is named before `{function}`")]
    NoModule { function: String },
    #[error("there is no folder of cases here")]
    NoCaseFolder,
    #[error("both tc_sorting and tc_symbcount are here")]
    TwoCaseFolders,
    #[error("the reports would go into {module}, which holds the sources")]
    ReportsAmongSources { module: String },
}

impl Error {
    pub(super) const INTERRUPTED: Self = Self::Collect(testsift_collect::Error::Interrupted);

    /// For `map_err`.
    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }
}

impl From<GeneratorError> for Error {
    fn from(error: GeneratorError) -> Self {
        match error {
            GeneratorError::Process(error) => error.into(),
            GeneratorError::Project(error) => error.into(),
            GeneratorError::Io { path, source } => Self::Io { path, source },
            error => Self::Generator(error),
        }
    }
}

impl From<JvmError> for Error {
    fn from(error: JvmError) -> Self {
        Self::Collect(error.into())
    }
}

impl From<testsift_process::Error> for Error {
    fn from(error: testsift_process::Error) -> Self {
        Self::Collect(error.into())
    }
}

impl From<testsift_project::Error> for Error {
    fn from(error: testsift_project::Error) -> Self {
        Self::Collect(error.into())
    }
}
