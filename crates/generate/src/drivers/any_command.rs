//! Any program that writes tests into a folder.

use testsift_process::Command;

use super::generator::{Generator, Request, Suite};
use super::session::Session;
use crate::error::GeneratorError;

const TOOL: &str = "the generator";

/// Runs a program, without a shell, in a scratch folder.
///
/// In its words, `{budget}` becomes the budget in seconds, `{seed}` the seed and `{output}` the
/// folder for the tests. Each value is also in an environment variable, such as `TESTSIFT_SEED`.
#[derive(Clone, Debug)]
#[must_use]
pub struct AnyCommand {
    words: Vec<String>,
    values: Vec<(String, String)>,
}

impl AnyCommand {
    /// The program, then its arguments.
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            values: Vec::new(),
        }
    }

    /// Defines one more placeholder, `{name}`.
    pub fn value(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.values.push((name.into(), value.into()));
        self
    }
}

impl Generator for AnyCommand {
    fn generate(&self, request: &Request) -> Result<Suite, GeneratorError> {
        let mut session = Session::start(TOOL, request)?;
        let seconds = session.seconds(1, 1);
        let values = (self.clone().value("budget", seconds.to_string()))
            .value("seed", request.seed.to_string())
            .value("output", session.output().to_string_lossy())
            .values;
        let variables = (values.iter())
            .map(|(name, value)| (format!("TESTSIFT_{}", name.to_uppercase()), value));
        let command = Command::from_words(self.words.iter().map(|word| fill(word, &values)))
            .ok_or(GeneratorError::NoTargets(TOOL))?
            .envs(variables);
        session.run("all targets", command, seconds, |_| None)?;
        session.finish()
    }
}

/// Replaces known placeholders in one pass, so that braces within a value stay as they are.
fn fill(word: &str, values: &[(String, String)]) -> String {
    let mut pieces = word.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            let (_, value) = values.iter().find(|(known, _)| known == name)?;
            Some([value.as_str(), rest])
        });
        filled.extend(known.unwrap_or(["{", piece]));
    }
    filled
}
