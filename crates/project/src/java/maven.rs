use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_process::Command;

use super::error::{JvmError, succeed};
use super::jdk::{Jdk, join_classpath};
use super::listing::{files_in, listed_jars};
use super::toolkit::{Toolkit, digest, shared_folder};

const BUILD_CLASSPATH: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

const DESCRIBER: Toolkit = crate::java_toolkit!("modules":
    "META-INF/sisu/javax.inject.Named",
    "testsift/modules/Describer.java",
);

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
    /// `mvn`.
    pub fn new(root: &Path) -> Self {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        let wrapper = root.join(if cfg!(windows) { "mvnw.cmd" } else { "mvnw" });
        // Jars are fetched with a POM elsewhere, for which Maven would not read this file.
        let config = fs::read_to_string(root.join(".mvn").join("maven.config"));
        let config = Vec::from_iter(
            config
                .unwrap_or_default()
                .split_whitespace()
                .map(String::from),
        );
        Self {
            program: which::which(wrapper).map_or_else(|_| "mvn".into(), OsString::from),
            root,
            options: Vec::new(),
            jdk: None,
        }
        .following_command(None, &config)
    }

    /// Runs Maven on this JDK.
    #[must_use]
    pub fn with_jdk(mut self, jdk: &Jdk) -> Self {
        self.jdk = Some(jdk.clone());
        self
    }

    /// Takes the program, if one is given, and the options that say where jars come from.
    #[doc(hidden)]
    #[must_use]
    pub fn following_command(mut self, program: Option<&String>, arguments: &[String]) -> Self {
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

    /// The wrapper, `mvn`, or the program of the command that it follows.
    #[doc(hidden)]
    pub fn program(&self) -> &OsStr {
        &self.program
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
        match Self::downloaded(artifacts) {
            Some(jars) => Ok(jars),
            None => self.resolve(&pom(artifacts, false)?, artifacts),
        }
    }

    /// The jars of these artifacts and of all that they depend on.
    pub fn fetch_with_dependencies(&self, artifacts: &[&str]) -> Result<Vec<PathBuf>, JvmError> {
        self.resolve(&pom(artifacts, true)?, artifacts)
    }

    /// The jars, if the usual local repository has them all.
    #[doc(hidden)]
    pub fn downloaded(artifacts: &[&str]) -> Option<Vec<PathBuf>> {
        let repository = env::home_dir()?.join(".m2").join("repository");
        let jar = |artifact: &&str| Some(Coordinates::parse(artifact).ok()?.jar_in(&repository));
        artifacts
            .iter()
            .map(|artifact| jar(artifact).filter(|jar| jar.is_file()))
            .collect()
    }

    fn resolve(&self, pom: &str, artifacts: &[&str]) -> Result<Vec<PathBuf>, JvmError> {
        let work = shared_folder()?;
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

    /// The value of `maven.ext.class.path` for these extensions, and for one that describes each
    /// module in the folder that the variable `TESTSIFT_MODULES` names.
    #[doc(hidden)]
    pub fn extensions(&self, jdk: &Jdk, others: &[&Toolkit]) -> Result<OsString, JvmError> {
        let mut known = None;
        let mut folders = Vec::new();
        for toolkit in [&DESCRIBER].iter().chain(others) {
            folders.push(toolkit.compiled(jdk, || match &known {
                Some(libraries) => Ok(Vec::clone(libraries)),
                None => Ok(known.insert(self.libraries()?).clone()),
            })?);
        }
        Ok(join_classpath(&folders))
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
        files_in(&Path::new(home.trim()).join("lib"), "jar")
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
