//! Pynguin (Lukasczyk and Fraser, ICSE 2022), which searches for tests one module at a time.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use testsift_process::Command;

use super::generator::{Generator, Request, Suite};
use super::session::Session;
use crate::error::GeneratorError;

const CONSENT: &str = "PYNGUIN_DANGER_AWARE";
const PRINT_VERSION: &str = "import importlib.metadata as m; print(m.version('pynguin'))";

/// Drives Pynguin, which writes one pytest file per module: `test_shop_parcel.py` for `shop.parcel`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pynguin {
    python: PathBuf,
    import_root: PathBuf,
    modules: Vec<String>,
    assertions: bool,
    danger_aware: bool,
    arguments: Vec<String>,
    version: OnceLock<Option<String>>,
}

impl Pynguin {
    /// A driver with no targets yet. `python` is an interpreter that has Pynguin and the subject's
    /// dependencies, and `import_root` is the folder from which the subject is imported.
    pub fn new(python: impl Into<PathBuf>, import_root: impl Into<PathBuf>) -> Self {
        Self {
            python: python.into(),
            import_root: import_root.into(),
            modules: Vec::new(),
            assertions: false,
            danger_aware: false,
            arguments: Vec::new(),
            version: OnceLock::new(),
        }
    }

    /// Aims at a module, by its dotted name. Modules share the budget equally.
    pub fn module(mut self, module: impl Into<String>) -> Self {
        self.modules.push(module.into());
        self
    }

    /// Whether tests assert the values that they saw, which coverage alone has no need of.
    pub fn assertions(mut self, assertions: bool) -> Self {
        self.assertions = assertions;
        self
    }

    /// Passes on the user's consent to running their code with random inputs. Without it, the
    /// environment variable `PYNGUIN_DANGER_AWARE` must be set.
    pub fn danger_aware(mut self, consent: bool) -> Self {
        self.danger_aware = consent;
        self
    }

    /// Adds options such as `--algorithm=MOSA`. They override the driver's own.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    fn interpreter(&self) -> Result<Command, GeneratorError> {
        // A bare name is for the PATH to resolve. Links stay, or a virtualenv would be lost.
        let python = match self.python.components().count() {
            1 => self.python.clone(),
            _ => absolute(&self.python)?,
        };
        Ok(Command::new(python).env("PYTHONDONTWRITEBYTECODE", "1"))
    }

    fn installed_version(&self) -> Option<String> {
        let finished = self
            .interpreter()
            .ok()?
            .args(["-c", PRINT_VERSION])
            .run()
            .ok()?;
        (finished.success()).then(|| format!("Pynguin {}", finished.stdout_text().trim()))
    }
}

impl Generator for Pynguin {
    fn generate(&self, request: &Request) -> Result<Suite, GeneratorError> {
        if !self.danger_aware && env::var_os(CONSENT).is_none() {
            return Err(GeneratorError::NeedsConsent);
        }
        let mut session = Session::start("Pynguin", request)?;
        for module in &self.modules {
            let seconds = session.seconds(1, self.modules.len());
            // Pynguin names its file after the last part of the module's name, which may repeat.
            let folder = session.output().join(module);
            let assertions = if self.assertions { "SIMPLE" } else { "NONE" };
            let command = (self
                .interpreter()?
                .env(CONSENT, "1")
                .env("PYTHONHASHSEED", "0"))
            .args(["-m", "pynguin", "--no-rich", "--module-name", module])
            .arg("--project-path")
            .arg(absolute(&self.import_root)?)
            .arg("--output-path")
            .arg(&folder)
            .args(["--maximum-search-time", &seconds.to_string()])
            .args(["--seed", &request.seed.to_string()])
            .args(["--assertion-generation", assertions])
            .args(&self.arguments);
            session.run(module, command, seconds, |_| None)?;
            session.hoist(&folder, &format!("test_{}", module.replace('.', "_")))?;
        }
        let mut suite = session.finish()?;
        suite
            .version
            .clone_from(self.version.get_or_init(|| self.installed_version()));
        Ok(suite)
    }
}

fn absolute(path: &Path) -> Result<PathBuf, GeneratorError> {
    std::path::absolute(path).map_err(GeneratorError::io(path))
}
