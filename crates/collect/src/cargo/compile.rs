//! Has cargo build the tests, and learns from it how it would start each test program.

use std::collections::BTreeMap;

use testsift_process::{Command, Finished};

use super::dependencies::Dependencies;
use super::messages::{Artifact, Message, Target, from_first_error, package_name};
use super::program::{Launch, Program};
use super::workspace::{Workspace, build_failed};
use crate::session::Session;
use crate::{Error, Mode};

#[derive(Default)]
pub(super) struct Build {
    /// Those of the project's own packages.
    pub(super) artifacts: Vec<Artifact>,
    pub(super) dependencies: Dependencies,
    /// In the order in which cargo runs them.
    pub(super) programs: Vec<Program>,
    /// The errors of each target that does not compile, by the name of its test program.
    pub(super) unbuilt: BTreeMap<String, String>,
}

/// One build, in as many runs of cargo as it takes.
pub(super) struct Builder<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) workspace: &'a Workspace,
    pub(super) mode: Mode,
}

impl<'a> Builder<'a> {
    pub(super) fn new(session: &'a Session<'a>, workspace: &'a Workspace, mode: Mode) -> Self {
        Self {
            session,
            workspace,
            mode,
        }
    }

    /// Builds what the user's command would.
    pub(super) fn start(&self) -> Result<Finished, Error> {
        let invocation = &self.workspace.invocation;
        let mut targets = invocation.targets();
        if invocation.is_nextest() && targets.is_empty() {
            targets.push("--tests".to_owned());
        }
        self.describe(&[&invocation.packages[..], &targets].concat())
    }

    /// Takes the result of [`start`](Self::start). If that failed, it builds what can be built.
    pub(super) fn finish(&self, first: &Finished) -> Result<Build, Error> {
        let mut build = Build::default();
        let log = self.read(first, &mut build);
        let has_started_tests = log.contains("    Finished ") && log.contains("     Running ");
        if has_started_tests && build.programs.iter().all(|it| it.executable.is_none()) {
            return Err(Error::Usage(
                "cargo is set to start tests through a runner, which testsift cannot measure"
                    .into(),
            ));
        }
        if first.success() {
            return Ok(build);
        }
        if log.contains("could not compile") || log.contains("failed to run custom build command") {
            self.build_the_rest(&mut build)?;
        }
        if build.programs.is_empty() {
            return Err(build_failed(&log));
        }
        if build.unbuilt.is_empty() {
            build.unbuilt.insert("cargo".into(), from_first_error(&log));
        }
        Ok(build)
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let cargo = self.workspace.cargo(self.session, self.mode, &[subcommand]);
        (cargo.args(self.workspace.invocation.translated_options())).arg("--message-format=json")
    }

    /// `cargo test`, in which the shim stands for every test program and for rustdoc.
    fn describe(&self, chosen: &[String]) -> Result<Finished, Error> {
        let (shim, invocation) = (&self.workspace.tools.shim, &self.workspace.invocation);
        let runner = serde_json::json!([shim.to_string_lossy(), "--describe"]);
        let filters = match invocation.is_nextest() {
            // Nextest's own list is applied afterwards.
            true => ["--", "--include-ignored"].map(String::from).to_vec(),
            false => invocation.filter_words(),
        };
        let cargo = self.cargo("test").env("RUSTDOC", shim);
        let cargo = cargo.arg(format!("--config=target.'cfg(all())'.runner={runner}"));
        Ok(cargo.args(chosen).args(filters).run()?)
    }

    /// `cargo test` gives up at the first error, so `cargo build` finds out what does compile.
    fn build_the_rest(&self, build: &mut Build) -> Result<(), Error> {
        let invocation = &self.workspace.invocation;
        let options = [&invocation.options[..], &invocation.translated_options()].concat();
        let has_profile =
            |word: &String| word == "-r" || word == "--release" || word.starts_with("--profile");
        let mut targets = invocation.targets();
        targets.retain(|word| word != "--doc" && word != "--tests");
        let cargo = (self.cargo("build").args(["--keep-going", "--tests"]))
            .args((!options.iter().any(has_profile)).then_some("--profile=test"))
            .args(invocation.has_default_targets().then_some("--examples"));
        self.read(
            &cargo.args(&invocation.packages).args(targets).run()?,
            build,
        );

        let mut survivors = BTreeMap::<_, Vec<Target>>::new();
        for artifact in std::mem::take(&mut build.artifacts) {
            let target = artifact.target;
            if artifact.profile.test && invocation.selects(target.kind(), &target.name) {
                survivors
                    .entry(artifact.package_id)
                    .or_default()
                    .push(target);
            }
        }
        for (package, targets) in survivors {
            let mut options: Vec<_> = targets.iter().map(Target::option).collect();
            options.sort();
            options.dedup();
            let has_doctests =
                invocation.has_default_targets() && targets.iter().any(|target| target.doctest);
            let doctests = has_doctests.then(|| vec!["--doc".to_owned()]);
            for mut chosen in [options].into_iter().chain(doctests) {
                chosen.push(format!("--package={package}"));
                let finished = self.describe(&chosen)?;
                let log = self.read(&finished, build);
                if !finished.success() {
                    let name = package_name(&package).to_owned();
                    build.unbuilt.entry(name).or_insert(from_first_error(&log));
                }
            }
        }
        Ok(())
    }

    /// Adds what a run of cargo has built or failed to, and returns its errors and its log.
    fn read(&self, finished: &Finished, build: &mut Build) -> String {
        let lines = || finished.stdout.split(|&byte| byte == b'\n');
        let mut errors = BTreeMap::<String, String>::new();
        for message in lines().filter_map(|line| serde_json::from_slice(line).ok()) {
            build.dependencies.add(&message);
            match message {
                Message::CompilerArtifact(artifact) if self.is_own(&artifact) => {
                    build.artifacts.push(artifact);
                }
                Message::Said {
                    package_id,
                    target,
                    message,
                } if message.level.starts_with("error") && self.is_needed(&target) => {
                    let name = target.program_name(package_name(&package_id));
                    let (all, text) = (errors.entry(name).or_default(), message.rendered);
                    // A library is compiled twice, once with its tests.
                    all.extend(text.filter(|text| !all.contains(text)));
                }
                _ => {}
            }
        }
        let launches = lines().filter_map(|line| serde_json::from_slice::<Launch>(line).ok());
        for launch in launches {
            let (session, workspace) = (self.session, self.workspace);
            let program = Program::of(session, workspace, self.mode, launch, &build.artifacts);
            build.programs.extend(program);
        }
        let log = String::from_iter(errors.values().cloned()) + &finished.stderr_text();
        let errors = errors.into_iter();
        (build.unbuilt).extend(errors.map(|(name, text)| (name, from_first_error(&text))));
        log
    }

    fn is_own(&self, artifact: &Artifact) -> bool {
        artifact.target.kind() != "custom-build"
            && (artifact.executable.is_some()
                || self.session.frame(&artifact.target.src_path, 1).is_some())
    }

    fn is_needed(&self, target: &Target) -> bool {
        matches!(target.kind(), "lib" | "bin" | "custom-build")
            || (self.workspace.invocation).selects(target.kind(), &target.name)
    }
}
