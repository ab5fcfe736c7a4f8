//! A condition: a generator and its arguments.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_generate::{AnyCommand, EvoSuite, Generator, Pynguin, Randoop, RandoopDialect};

use crate::error::Error;
use crate::preset::{PRESETS, place};
use crate::site::Site;
use crate::subject::{JavaSubject, Language, Prepared};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Condition {
    pub(crate) name: String,
    generator: Option<Tool>,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: Vec<String>,
    pub(crate) jar: Option<PathBuf>,
    dialect: Option<Dialect>,
    #[serde(default)]
    classpath: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tool {
    #[serde(alias = "Randoop")]
    Randoop,
    #[serde(alias = "EvoSuite")]
    EvoSuite,
    #[serde(alias = "Pynguin")]
    Pynguin,
    Command,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    #[default]
    Upstream,
    Fork,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RandoopConfig {
    pub(crate) jar: Option<PathBuf>,
    pub(crate) dialect: Dialect,
}

/// A generator aimed at a subject, with the jars that its tests need.
pub(crate) struct Aimed {
    pub(crate) generator: Box<dyn Generator>,
    pub(crate) runtime: Vec<PathBuf>,
}

impl Condition {
    pub(crate) fn presets() -> Vec<Self> {
        let named = |(name, ..): (&str, _, _)| Self {
            name: name.to_owned(),
            ..Self::default()
        };
        PRESETS.map(named).into()
    }

    /// Fills in what a preset's name, a command or the `[randoop]` table implies.
    pub(crate) fn complete(&mut self, randoop: &RandoopConfig) -> Result<(), String> {
        let preset = PRESETS.get(place(&self.name));
        let tool = match (self.generator, self.command.is_empty(), preset) {
            (Some(Tool::Command) | None, false, _) => Tool::Command,
            (Some(Tool::Command), true, _) => return Err("it needs a `command`".into()),
            (Some(_), false, _) => return Err("it has both a `generator` and a `command`".into()),
            (Some(tool), true, _) => tool,
            (None, true, Some(_)) => Tool::Randoop,
            (None, true, None) => {
                return Err(
                    "it needs a `generator` (randoop, evosuite, pynguin) or a `command`".into(),
                );
            }
        };
        self.generator = Some(tool);
        if tool != Tool::Randoop {
            return Ok(());
        }
        self.jar = self.jar.take().or_else(|| randoop.jar.clone());
        let options = match self.dialect.get_or_insert(randoop.dialect) {
            Dialect::Upstream => ["--input-selection=ORIENTEERING", "--literal-tfidf=true"],
            Dialect::Fork => ["--weighted-sequences=true", "--weighted-constants=true"],
        };
        let wanted = preset.map_or([false; 2], |&(_, sequences, constants)| {
            [sequences, constants]
        });
        let options = options
            .into_iter()
            .zip(wanted)
            .filter(|(_, wanted)| *wanted);
        self.arguments
            .splice(..0, options.map(|(option, _)| option.to_owned()));
        Ok(())
    }

    pub(crate) fn suits(&self, language: Language) -> bool {
        match self.generator {
            Some(Tool::Randoop | Tool::EvoSuite) => language == Language::Java,
            Some(Tool::Pynguin) => language == Language::Python,
            Some(Tool::Command) | None => true,
        }
    }

    /// What decides the results, without the paths that differ between machines.
    pub(crate) fn definition(&self) -> serde_json::Value {
        serde_json::json!({
            "generator": self.generator,
            "arguments": self.arguments,
            "command": self.command,
            "jar": self.jar.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy()),
        })
    }

    pub(crate) fn aim(&self, site: &Site, subject: &Prepared) -> Result<Aimed, Error> {
        let root = site.root.to_string_lossy();
        let arguments = self
            .arguments
            .iter()
            .map(|argument| argument.replace("{root}", &root));
        let mut runtime: Vec<PathBuf> = self.classpath.iter().map(|path| site.path(path)).collect();
        let generator: Box<dyn Generator> = match (self.generator, subject) {
            (Some(Tool::Randoop), Prepared::Java(subject)) => {
                let dialect = match self.dialect.unwrap_or_default() {
                    Dialect::Upstream => RandoopDialect::Upstream,
                    Dialect::Fork => RandoopDialect::Fork,
                };
                let jar = self.named_jar(site)?.ok_or_else(|| {
                    self.lacks(
                        "Randoop's jar: name it as `jar` under [randoop] in the campaign's file",
                    )
                })?;
                let randoop = Randoop::new(subject.setup(), jar, dialect).arguments(arguments);
                Box::new(subject.targets.iter().fold(randoop, Randoop::class))
            }
            (Some(Tool::EvoSuite), Prepared::Java(subject)) => {
                let jar = self.evosuite_jar(site, subject)?;
                runtime.push(jar.clone());
                let evosuite = EvoSuite::new(subject.setup(), jar).arguments(arguments);
                Box::new(subject.targets.iter().fold(evosuite, EvoSuite::class))
            }
            (Some(Tool::Pynguin), Prepared::Python(subject)) => {
                subject.require("pynguin")?;
                let pynguin = Pynguin::new(&subject.python, &subject.import_root)
                    .danger_aware(site.danger_aware)
                    .arguments(arguments);
                Box::new(subject.targets.iter().fold(pynguin, Pynguin::module))
            }
            _ => Box::new(self.any_command(site, subject)),
        };
        Ok(Aimed { generator, runtime })
    }

    fn any_command(&self, site: &Site, subject: &Prepared) -> AnyCommand {
        let mut words = [&self.command[..], &self.arguments].concat();
        if let Some(program) = words
            .first_mut()
            .filter(|program| !program.starts_with('{'))
        {
            *program = site
                .program(Path::new(program))
                .to_string_lossy()
                .into_owned();
        }
        let command = AnyCommand::new(words).value("root", site.root.to_string_lossy());
        (subject.placeholders().into_iter())
            .fold(command, |command, (name, value)| command.value(name, value))
    }

    fn named_jar(&self, site: &Site) -> Result<Option<PathBuf>, Error> {
        match self.jar.as_deref().map(|jar| site.path(jar)) {
            Some(jar) if !jar.is_file() => {
                Err(self.lacks(&format!("{}, which is missing", jar.display())))
            }
            jar => Ok(jar),
        }
    }

    fn evosuite_jar(&self, site: &Site, subject: &JavaSubject) -> Result<PathBuf, Error> {
        match (self.named_jar(site)?, subject.jdk.version()) {
            (Some(jar), _) => Ok(jar),
            (None, 8) => JavaSubject::fetch(site, [EvoSuite::MAVEN_ARTIFACT]).map(|[jar]| jar),
            (None, version) => Err(self.lacks(&format!(
                "Java 8 for EvoSuite 1.0.6, but found Java {version}: set `java_home`, or name a newer `jar`"
            ))),
        }
    }

    fn lacks(&self, what: &str) -> Error {
        Error::Tool(format!("the condition {} needs {what}", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presets_are_spelled_for_either_randoop() {
        let arguments = |dialect| {
            Condition::presets().into_iter().map(move |mut condition| {
                condition
                    .complete(&RandoopConfig { jar: None, dialect })
                    .unwrap();
                condition.arguments.join(" ")
            })
        };
        let [sequences, constants] = ["--weighted-sequences=true", "--weighted-constants=true"];
        assert!(arguments(Dialect::Fork).eq([
            "",
            sequences,
            constants,
            &format!("{sequences} {constants}")
        ]));
        let [sequences, constants] = ["--input-selection=ORIENTEERING", "--literal-tfidf=true"];
        assert!(arguments(Dialect::Upstream).eq([
            "",
            sequences,
            constants,
            &format!("{sequences} {constants}")
        ]));
    }
}
