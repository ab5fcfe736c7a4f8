//! Configures and builds the project in a folder of ours.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use testsift_process::Command;

use super::arguments::Arguments;
use super::cache::{self, Cache};
use super::listing::{self, Definition};
use crate::Error;
use crate::session::Session;

/// The usual names of a target that builds the tests which `all` leaves out.
const TEST_TARGETS: [&str; 4] = ["tests", "build_tests", "build-tests", "buildtests"];

struct Build<'a> {
    session: &'a Session<'a>,
    arguments: &'a Arguments,
    folder: PathBuf,
    /// Where programs that run during the build leave their counters.
    discarded: PathBuf,
}

/// Returns the build folder and its tests.
pub(super) fn build(
    session: &Session<'_>,
    arguments: &Arguments,
) -> Result<(PathBuf, Vec<Definition>), Error> {
    let build = Build {
        session,
        arguments,
        folder: session.folder().join("build"),
        discarded: session.fresh_folder("discarded")?,
    };
    build.configure()?;
    build.compile(&[])?;
    let mut tests = build.tests()?;

    let cache =
        Cache::read(&build.folder).filter(|_| tests.is_empty() && arguments.filters.is_empty());
    let switches = cache.iter().flat_map(Cache::test_switches);
    let switches: Vec<_> = switches.map(|name| format!("-D{name}=ON")).collect();
    if !switches.is_empty() {
        session.warn(format!(
            "the project builds no tests by default, so it was configured with {}",
            switches.join(" ")
        ));
        build.check(&build.cmake().args(&switches).arg(&build.folder))?;
        build.compile(&[])?;
        tests = build.tests()?;
    }

    let unbuilt = |tests: &[Definition]| {
        tests
            .iter()
            .filter(|test| test.command.is_empty())
            .map(|test| test.name.clone())
            .collect::<Vec<_>>()
    };
    let guesses = TEST_TARGETS
        .map(|target| vec![target.to_owned()])
        .into_iter()
        .chain([unbuilt(&tests)]);
    for targets in guesses {
        if !unbuilt(&tests).is_empty() && build.compile(&targets).is_ok() {
            tests = build.tests()?;
        }
    }
    if let Some(first) = unbuilt(&tests).first() {
        session.warn(format!(
            "the program of {first} was not built, so the test fails, as it does under ctest"
        ));
    }
    Ok((build.folder, tests))
}

impl Build<'_> {
    fn cmake(&self) -> Command {
        self.session
            .command("cmake")
            .env("GCOV_PREFIX", &self.discarded)
            .merge_output()
    }

    fn check(&self, command: &Command) -> Result<(), Error> {
        let finished = command.run()?;
        if finished.success() {
            Ok(())
        } else {
            Err(Error::build_failed("cmake", &finished))
        }
    }

    fn settings(&self) -> Result<Vec<String>, Error> {
        let (session, arguments) = (self.session, self.arguments);
        let users_build = match &arguments.test_dir {
            _ if arguments.has_preset() => None,
            Some(folder) => session
                .root()
                .join(folder)
                .ancestors()
                .find_map(Cache::read),
            None => Cache::find(session.root()),
        };
        let mut settings = users_build
            .as_ref()
            .map(Cache::settings)
            .unwrap_or_default();
        let has_generator = arguments.has_preset()
            || session.variable("CMAKE_GENERATOR").is_some()
            || arguments.configure.iter().any(|word| word == "-G");
        let generator = match &users_build {
            Some(cache) => cache.value("CMAKE_GENERATOR"),
            None => which::which("ninja").is_ok().then_some("Ninja"),
        };
        settings.extend(
            generator
                .filter(|_| !has_generator)
                .map(|name| format!("-G{name}")),
        );
        settings.extend(arguments.configure.iter().cloned());
        session.write("crash.c", include_str!("runtime/crash.c"))?;
        let script = session.write("coverage.cmake", include_str!("runtime/coverage.cmake"))?;
        settings.push(format!(
            "-DCMAKE_PROJECT_INCLUDE:FILEPATH={}",
            script.display()
        ));
        Ok(settings)
    }

    /// CMake remembers settings that are no longer given, so new ones start from an empty cache.
    fn configure(&self) -> Result<(), Error> {
        let settings = self.settings()?;
        let (record, text) = (
            self.folder.join("testsift-settings.txt"),
            settings.join("\n"),
        );
        if fs::read_to_string(&record).is_ok_and(|recorded| recorded == text) {
            return Ok(());
        }
        for stale in [&record, &self.folder.join(cache::FILE)] {
            if stale.exists() {
                fs::remove_file(stale).map_err(Error::io(stale))?;
            }
        }
        let folders: [&Path; 4] = [
            "-S".as_ref(),
            self.session.root(),
            "-B".as_ref(),
            &self.folder,
        ];
        self.check(&self.cmake().args(folders).args(&settings))?;
        fs::write(&record, text).map_err(Error::io(&record))
    }

    fn configuration(&self) -> &str {
        self.arguments.configuration.as_deref().unwrap_or("Debug")
    }

    fn compile(&self, targets: &[String]) -> Result<(), Error> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let command = self.cmake().arg("--build").arg(&self.folder).args([
            "--config",
            self.configuration(),
            "--parallel",
            &cores.to_string(),
        ]);
        self.check(&command.args(targets.iter().flat_map(|target| ["--target", target])))
    }

    fn tests(&self) -> Result<Vec<Definition>, Error> {
        let command = self
            .session
            .command("ctest")
            .current_dir(&self.folder)
            .env("GCOV_PREFIX", &self.discarded);
        listing::list(
            command
                .args(["-C", self.configuration()])
                .args(&self.arguments.filters),
        )
    }
}
