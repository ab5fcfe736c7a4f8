use std::env;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_process::Command;

use super::Jdk;
use super::error::{JvmError, succeed};
use super::toolkit::{self, EXTENSION, digest, work_folder};

const BUILD_CLASSPATH: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

/// The user's Maven, with their mirrors, proxies and local repository.
#[derive(Clone, Debug)]
pub struct Maven {
    root: PathBuf,
    program: OsString,
    options: Vec<String>,
    jdk: Option<Jdk>,
}

impl Maven {
    /// The Maven for a folder, which need not be a Maven project: its wrapper if it has one, or else
    /// `mvn`. Working files go under the folder's `.testsift/`.
    pub fn new(root: &Path) -> Self {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        let wrapper = root.join(if cfg!(windows) { "mvnw.cmd" } else { "mvnw" });
        Self {
            program: which::which(wrapper).map_or_else(|_| "mvn".into(), OsString::from),
            root,
            options: Vec::new(),
            jdk: None,
        }
    }

    /// Runs Maven on this JDK.
    #[must_use]
    pub fn with_jdk(mut self, jdk: &Jdk) -> Self {
        self.jdk = Some(jdk.clone());
        self
    }

    /// Takes the program, if one is given, and the options that say where jars come from.
    pub(super) fn following_command(
        mut self,
        program: Option<&String>,
        arguments: &[String],
    ) -> Self {
        let takes_file =
            |word: &str| matches!(word, "-s" | "--settings" | "-gs" | "--global-settings");
        let stands_alone = |word: &str| {
            let prefixes = ["-Dmaven.repo.local=", "--settings=", "--global-settings="];
            matches!(word, "-o" | "--offline")
                || prefixes.iter().any(|prefix| word.starts_with(prefix))
        };
        let mut previous = "";
        for word in arguments {
            if takes_file(word) || takes_file(previous) || stands_alone(word) {
                self.options.push(word.clone());
            }
            previous = word;
        }
        self.program = program.map_or(self.program, OsString::from);
        self
    }

    /// Maven in batch mode, in the folder, waiting for its goals.
    pub fn command(&self) -> Command {
        let command = Command::new(&self.program)
            .args(["--batch-mode", "-Dstyle.color=never"])
            .current_dir(&self.root)
            .merge_output();
        match &self.jdk {
            Some(jdk) => jdk.select_for(command),
            None => command,
        }
    }

    /// The jar of each `group:artifact:version[:classifier]`, in the same order. Maven starts only
    /// when one of them is not on this machine yet.
    pub fn fetch(&self, artifacts: &[&str]) -> Result<Vec<PathBuf>, JvmError> {
        match downloaded(artifacts) {
            Some(jars) => Ok(jars),
            None => self.resolve(&pom(artifacts, false)?, artifacts),
        }
    }

    /// The jars of these artifacts and of all that they depend on.
    pub fn fetch_with_dependencies(&self, artifacts: &[&str]) -> Result<Vec<PathBuf>, JvmError> {
        self.resolve(&pom(artifacts, true)?, artifacts)
    }

    fn resolve(&self, pom: &str, artifacts: &[&str]) -> Result<Vec<PathBuf>, JvmError> {
        let work = work_folder(&self.root)?;
        let list = work.join(format!("jars-{}.txt", digest([pom])));
        if let Ok(jars) = listed_jars(&list) {
            return Ok(jars);
        }
        let draft = tempfile::tempdir_in(&work).map_err(JvmError::file(&work))?;
        let (file, output) = (draft.path().join("pom.xml"), draft.path().join("jars.txt"));
        fs::write(&file, pom).map_err(JvmError::file(&file))?;
        let command = self
            .command()
            .args(&self.options)
            .args(["--quiet", BUILD_CLASSPATH, "-DoutputEncoding=UTF-8"])
            .args(["-Dmdep.outputFile=jars.txt", "--file"])
            .arg(&file);
        succeed(&command, &format!("fetch {}", artifacts.join(", ")))?;
        fs::rename(&output, &list).map_err(JvmError::file(&output))?;
        listed_jars(&list)
    }

    /// Maven with our extension, which writes a description of each module into `modules`.
    pub(super) fn describing(&self, jdk: &Jdk, modules: &Path) -> Result<Command, JvmError> {
        let extension = self.extension(jdk)?;
        Ok(self
            .command()
            .arg(format!("-Dmaven.ext.class.path={}", extension.display()))
            .env("TESTSIFT_MODULES", modules))
    }

    pub(super) fn extension(&self, jdk: &Jdk) -> Result<PathBuf, JvmError> {
        toolkit::compiled(&EXTENSION, jdk, &work_folder(&self.root)?, || {
            self.libraries()
        })
    }

    fn libraries(&self) -> Result<Vec<PathBuf>, JvmError> {
        let task = "find Maven's home";
        let finished = succeed(&self.command().arg("--version"), task)?;
        let text = finished.stdout_text();
        let home = text
            .lines()
            .find_map(|line| line.strip_prefix("Maven home: "));
        let home = home.ok_or_else(|| JvmError::Failed {
            task: task.to_owned(),
            output: finished.tail(10),
        })?;
        toolkit::files_in(&Path::new(home.trim()).join("lib"), "jar")
    }
}

struct Coordinates<'a> {
    group: &'a str,
    name: &'a str,
    version: &'a str,
    classifier: Option<&'a str>,
}

impl<'a> Coordinates<'a> {
    fn parse(text: &'a str) -> Result<Self, JvmError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "._-+".contains(c);
        let parts: Vec<_> = text.split(':').collect();
        let well_formed = |part: &&str| !part.is_empty() && part.chars().all(plain);
        match parts[..] {
            [group, name, version] | [group, name, version, _] if parts.iter().all(well_formed) => {
                Ok(Self {
                    group,
                    name,
                    version,
                    classifier: parts.get(3).copied(),
                })
            }
            _ => Err(JvmError::Coordinates(text.to_owned())),
        }
    }

    fn jar_in(&self, repository: &Path) -> PathBuf {
        let Self { name, version, .. } = self;
        let suffix = self.classifier.map(|text| format!("-{text}"));
        let file = format!("{name}-{version}{}.jar", suffix.unwrap_or_default());
        let mut path = repository.to_owned();
        path.extend(self.group.split('.').chain([*name, *version, &file]));
        path
    }
}

/// The jars of a file that holds a class path, if they are all still there.
pub(super) fn listed_jars(list: &Path) -> Result<Vec<PathBuf>, JvmError> {
    let text = fs::read_to_string(list).map_err(JvmError::file(list))?;
    let existing = |jar: PathBuf| {
        fs::metadata(&jar)
            .map_err(JvmError::file(&jar))
            .map(|_| jar)
    };
    env::split_paths(&text).map(existing).collect()
}

/// The jars, if the usual local repository has them all.
pub(super) fn downloaded(artifacts: &[&str]) -> Option<Vec<PathBuf>> {
    let repository = env::home_dir()?.join(".m2").join("repository");
    let jar = |artifact: &&str| Some(Coordinates::parse(artifact).ok()?.jar_in(&repository));
    artifacts
        .iter()
        .map(|artifact| jar(artifact).filter(|jar| jar.is_file()))
        .collect()
}

fn pom(artifacts: &[&str], transitive: bool) -> Result<String, JvmError> {
    let exclusions = if transitive {
        ""
    } else {
        "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
    };
    let mut dependencies = String::new();
    for artifact in artifacts {
        let Coordinates {
            group,
            name,
            version,
            classifier,
        } = Coordinates::parse(artifact)?;
        let classifier = classifier.unwrap_or_default();
        let _ = writeln!(
            dependencies,
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>\
             <version>{version}</version><classifier>{classifier}</classifier>{exclusions}</dependency>"
        );
    }
    Ok(format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>testsift</groupId>\
         <artifactId>jars</artifactId><version>1</version><packaging>pom</packaging>\n\
         <dependencies>\n{dependencies}</dependencies></project>\n"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_give_the_place_in_a_repository() {
        let coordinates = Coordinates::parse("org.example:tool:1.2:runtime").unwrap();
        assert_eq!(
            coordinates.jar_in(Path::new("repository")),
            Path::new("repository/org/example/tool/1.2/tool-1.2-runtime.jar")
        );
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["junit", "junit::4", "a:b:<c>", "a:b:c:d:e"] {
            assert!(matches!(pom(&[text], true), Err(JvmError::Coordinates(_))));
        }
    }
}
