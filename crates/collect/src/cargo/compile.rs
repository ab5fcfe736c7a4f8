//! Has cargo build the tests, and learns from it how it would start each test program.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use testsift_process::Command;

use super::arguments::CargoTest;
use crate::Error;
use crate::session::Session;

const SHIM: &str = include_str!("shim/main.rs");
/// Each test's output is kept for its failure message alone.
const OUTPUT_LIMIT: usize = 1 << 20;

/// One of cargo's `compiler-artifact` messages.
#[derive(Debug, Deserialize)]
pub(super) struct Artifact {
    pub(super) target: Target,
    pub(super) executable: Option<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Target {
    name: String,
    kind: Vec<String>,
    pub(super) src_path: PathBuf,
}

impl Target {
    pub(super) fn kind(&self) -> &str {
        self.kind.first().map_or("lib", String::as_str)
    }
}

/// A test program.
pub(super) struct Program {
    /// As nextest names it: `package`, `package::target` or `package::bin/target`.
    pub(super) name: String,
    pub(super) target: Target,
    /// The folder of its package, in which it runs.
    pub(super) folder: PathBuf,
    pub(super) workspace: PathBuf,
    /// With cargo's environment, and no arguments.
    pub(super) command: Command,
    /// The user's filters and options.
    pub(super) arguments: Vec<String>,
}

pub(super) struct Build {
    /// Those of the project's own packages.
    pub(super) artifacts: Vec<Artifact>,
    /// In the order in which cargo runs them.
    pub(super) programs: Vec<Program>,
}

/// The folder, the words and the variables, as the shim prints them.
type Launch = (Vec<u8>, Vec<Vec<u8>>, Vec<(Vec<u8>, Vec<u8>)>);

pub(super) fn build(session: &Session<'_>) -> Result<Build, Error> {
    let typed = CargoTest::parse(&session.options().command)?;
    let target = session.folder().join("target");
    let shim = shim(session, &target)?;
    let runner = serde_json::json!([shim.to_string_lossy(), "--describe"]);
    // Build scripts and macros are instrumented too, and would leave profiles among the sources.
    let stray_profiles = session.fresh_folder("build-profiles")?.join("%m.profraw");
    let ours = [
        ("RUSTC_WRAPPER", shim.as_path()),
        ("CARGO_BUILD_BUILD_DIR", &target),
        ("LLVM_PROFILE_FILE", &stray_profiles),
        ("TESTSIFT_PROJECT", session.root()),
    ];
    let cargo = session
        .command(&typed.command[0])
        .args(&typed.command[1..])
        .args(&typed.options)
        .args(["--message-format=json-render-diagnostics", "--color=never"])
        .arg(format!("--config=target.'cfg(all())'.runner={runner}"))
        .arg("--target-dir")
        .arg(&target)
        .args(&typed.for_programs)
        .envs(ours);
    let mut finished = cargo.run()?;
    let stdout = std::mem::take(&mut finished.stdout);
    let lines = || stdout.split(|&byte| byte == b'\n');
    let launches: Vec<Launch> = lines()
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let log = finished.stderr_text();
    if launches.is_empty() && log.contains("     Running ") {
        return Err(Error::Usage(
            "cargo is set to start tests through a runner, which testsift cannot measure"
                .to_owned(),
        ));
    }
    if !finished.success() {
        return Err(Error::BuildFailed {
            tool: "cargo".to_owned(),
            output: from_first_error(&log),
        });
    }
    let mut artifacts: Vec<Artifact> = lines()
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    artifacts.retain(|artifact| {
        artifact.target.kind() != "custom-build"
            && (artifact.executable.is_some()
                || session.frame(&artifact.target.src_path, 1).is_some())
    });
    let own_variables = ours.map(|(name, _)| name);
    let programs = launches
        .into_iter()
        .filter_map(|launch| program(session, launch, &artifacts, &own_variables))
        .collect();
    Ok(Build {
        artifacts,
        programs,
    })
}

/// Cargo cannot tell that a wrapper has changed, so a new one starts from an empty `target`.
fn shim(session: &Session<'_>, target: &Path) -> Result<PathBuf, Error> {
    let version = crc32fast::hash(SHIM.as_bytes());
    let path = target.join(format!("shim-{version:08x}{EXE_SUFFIX}"));
    if !path.exists() {
        let unfinished = session
            .fresh_folder("target")?
            .join(format!("shim{EXE_SUFFIX}"));
        let compiler = session
            .variable("RUSTC")
            .unwrap_or_else(|| "rustc".to_owned());
        let finished = session
            .command(compiler)
            .args(["--edition=2021", "-Cstrip=debuginfo", "-o"])
            .args([&unfinished, &session.write("shim.rs", SHIM)?])
            .run()?;
        if !finished.success() {
            return Err(Error::build_failed("rustc", &finished));
        }
        fs::rename(&unfinished, &path).map_err(Error::io(&path))?;
    }
    Ok(path)
}

/// The first errors explain the later ones, and progress and warnings explain nothing.
fn from_first_error(log: &str) -> String {
    let start = log.lines().position(|line| line.starts_with("error"));
    let lines: Vec<&str> = log.lines().skip(start.unwrap_or(0)).take(60).collect();
    lines.join("\n")
}

fn program(
    session: &Session<'_>,
    (folder, words, variables): Launch,
    artifacts: &[Artifact],
    own_variables: &[&str],
) -> Option<Program> {
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let mut words = words.into_iter().map(text);
    let executable = PathBuf::from(words.next()?);
    let artifact = artifacts
        .iter()
        .find(|artifact| artifact.executable.as_ref() == Some(&executable))?;
    let folder = PathBuf::from(text(folder));
    let mut command = session
        .command(&executable)
        .current_dir(&folder)
        .output_limit(OUTPUT_LIMIT);
    let mut package = String::new();
    for (name, value) in variables {
        let (name, value) = (text(name), text(value));
        if name == "CARGO_PKG_NAME" {
            package.clone_from(&value);
        }
        if !own_variables.contains(&name.as_str())
            && session.variable(&name).as_ref() != Some(&value)
        {
            command = command.env(name, value);
        }
    }
    let target = artifact.target.clone();
    let name = match target.kind() {
        "test" => format!("{package}::{}", target.name),
        kind @ ("bin" | "bench" | "example") => format!("{package}::{kind}/{}", target.name),
        _ => package,
    };
    Some(Program {
        name,
        target,
        workspace: workspace_of(&folder).to_owned(),
        folder,
        command,
        arguments: words.collect(),
    })
}

/// Cargo has just left the workspace's lock file at its root.
fn workspace_of(package: &Path) -> &Path {
    let mut folders = package.ancestors();
    folders
        .find(|folder| folder.join("Cargo.lock").is_file())
        .unwrap_or(package)
}
