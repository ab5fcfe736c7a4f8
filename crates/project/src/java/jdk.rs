use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_process::Command;

use super::error::{JvmError, succeed};

/// An installed Java Development Kit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    home: PathBuf,
    version: u32,
}

impl Jdk {
    /// The JDK in `home`; without one, that of `JAVA_HOME`, or else of the `java` on the `PATH`.
    pub fn find(home: Option<&Path>) -> Result<Self, JvmError> {
        let java_home = env::var_os("JAVA_HOME").filter(|value| !value.is_empty());
        let named = home.map(Path::to_owned).or(java_home.map(PathBuf::from));
        let missing = || JvmError::NoJdk {
            place: match &named {
                Some(home) => format!("in {}", home.display()),
                None => "on the PATH".to_owned(),
            },
        };
        let home = named.clone().or_else(home_on_path).ok_or_else(missing)?;
        let home = std::path::absolute(&home).map_err(JvmError::file(&home))?;
        // Up to Java 8, the runtime is a folder of the JDK.
        let has_compiler = |folder: &&Path| program(folder, "javac").is_file();
        let home = home.ancestors().take(2).find(has_compiler);
        let home = home.ok_or_else(missing)?.to_owned();
        let version = version_in(&home).ok_or_else(missing)?;
        Ok(Self { home, version })
    }

    /// The folder that `JAVA_HOME` would name.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The feature release, such as 8 or 21.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// A command for one of the JDK's programs, such as `java` or `javap`.
    pub fn command(&self, name: &str) -> Command {
        Command::new(program(&self.home, name)).env("JAVA_HOME", &self.home)
    }

    /// Makes a command and its children use this JDK, through `JAVA_HOME` and the `PATH`.
    pub fn select_for(&self, command: Command) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(self.home.join("bin")).chain(env::split_paths(&inherited));
        let path = env::join_paths(folders).unwrap_or_else(|_| inherited.clone());
        command.env("JAVA_HOME", &self.home).env("PATH", path)
    }

    /// `javac` as [`compile`](Self::compile) runs it, waiting for its class path, folder and files.
    /// It takes no source from the class path, and its messages are its standard output.
    pub fn compiler(&self) -> Command {
        self.command("javac")
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
            .args(["-J-Duser.language=en", "-g", "-nowarn", "-proc:none"])
            .args(["-encoding", "UTF-8", "-Xmaxerrs", "100000"])
            .args(["-sourcepath", ""])
            .merge_output()
    }

    /// Compiles UTF-8 sources into `output`, with line numbers. When they do not compile, the
    /// [`JvmError::Failed`] has all of the compiler's messages, in English.
    pub fn compile(
        &self,
        sources: &[PathBuf],
        classpath: &[PathBuf],
        output: &Path,
    ) -> Result<(), JvmError> {
        self.compile_with(&[], sources, classpath, output)
    }

    pub(super) fn compile_with(
        &self,
        options: &[&str],
        sources: &[PathBuf],
        classpath: &[PathBuf],
        output: &Path,
    ) -> Result<(), JvmError> {
        fs::create_dir_all(output).map_err(JvmError::file(output))?;
        // A file of arguments has no limit on its length.
        let words = [OsString::from("-cp"), join_classpath(classpath)]
            .into_iter()
            .chain(sources.iter().map(OsString::from));
        let quoted = words.map(|word| {
            let escaped = word.to_string_lossy().replace('\\', r"\\");
            format!("\"{}\"\n", escaped.replace('"', "\\\""))
        });
        let list = tempfile::NamedTempFile::new_in(output).map_err(JvmError::file(output))?;
        fs::write(&list, quoted.collect::<String>()).map_err(JvmError::file(list.path()))?;
        let finished = self
            .compiler()
            .args(options)
            .arg("-d")
            .arg(output)
            .arg(format!("@{}", list.path().display()))
            .run()?;
        if finished.success() {
            return Ok(());
        }
        Err(JvmError::Failed {
            task: "compile the Java sources".to_owned(),
            output: finished.stdout_text().into_owned(),
        })
    }
}

/// Folders and jars as the value of `-cp`.
pub fn join_classpath(entries: &[PathBuf]) -> OsString {
    let separator = OsString::from(if cfg!(windows) { ";" } else { ":" });
    let entries: Vec<_> = entries.iter().map(|entry| entry.as_os_str()).collect();
    entries.join(&separator)
}

fn program(home: &Path, name: &str) -> PathBuf {
    home.join("bin")
        .join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// Java itself is asked, because what is on the `PATH` may be a shim.
fn home_on_path() -> Option<PathBuf> {
    property(Command::new("java"), "java.home").map(PathBuf::from)
}

fn version_in(home: &Path) -> Option<u32> {
    let release = fs::read_to_string(home.join("release")).unwrap_or_default();
    let stated = release
        .lines()
        .find_map(|line| line.strip_prefix("JAVA_VERSION="));
    stated.and_then(feature_release).or_else(|| {
        let java = Command::new(program(home, "java"));
        feature_release(&property(java, "java.version")?)
    })
}

fn property(java: Command, name: &str) -> Option<String> {
    let java = java.args(["-XshowSettings:properties", "-version"]);
    let finished = succeed(&java.merge_output(), "start Java").ok()?;
    let text = finished.stdout_text();
    let value = text
        .lines()
        .find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    value.map(str::to_owned)
}

fn feature_release(version: &str) -> Option<u32> {
    let version = version.trim_matches('"');
    let version = version.strip_prefix("1.").unwrap_or(version);
    let digits = version.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_version_numbers_give_the_feature_release() {
        for (text, release) in [("\"1.8.0_452\"", 8), ("17.0.15", 17), ("26-ea", 26)] {
            assert_eq!(feature_release(text), Some(release));
        }
    }

    #[test]
    fn a_folder_without_a_compiler_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let message = Jdk::find(Some(folder.path())).unwrap_err().to_string();
        assert!(message.contains(&*folder.path().to_string_lossy()));
    }
}
