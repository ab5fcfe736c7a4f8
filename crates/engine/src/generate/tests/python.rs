//! Pynguin, and pytest to run what it writes.

use std::path::{Path, PathBuf};
use std::{env, io};

use testsift_collect::Options;
use testsift_core::Spectrum;
use testsift_files::write_if_changed;
use testsift_generate::{Generator, Pynguin, Request, Suite};
use testsift_process::Command;
use testsift_project::python;

use super::toolchain::{Job, Prepared, Target, Toolchain};
use crate::generate::error::Error;
use crate::generate::warning::Warning;

/// With a configuration of their own, the tests have the same names on each version of the project.
const SUPPORT_FILES: [(&str, &str); 2] = [
    ("pytest.ini", "[pytest]\naddopts = --runxfail\n"),
    ("conftest.py", include_str!("conftest.py")),
];
const FIND_TOOLS: &str =
    "import importlib.metadata as m; m.version('pynguin'); m.version('pytest')";

pub(super) struct Python<'a> {
    job: &'a Job<'a>,
    interpreter: String,
    /// From the project's root.
    import_root: PathBuf,
    tests: PathBuf,
}

pub(super) fn is_project(options: &Options) -> bool {
    matches!(testsift_collect::detect(options), Ok("pytest"))
}

impl<'a> Python<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Result<Self, Error> {
        if !job.options.danger_aware && env::var_os("PYNGUIN_DANGER_AWARE").is_none() {
            return Err(Error::NeedsConsent);
        }
        let interpreter = interpreter(job);
        let search = Command::new(&interpreter).args(["-c", FIND_TOOLS]);
        if !search.run()?.success() {
            let python = interpreter;
            return Err(Error::NoPynguin { python });
        }
        Ok(Self {
            job,
            interpreter,
            import_root: PathBuf::new(),
            tests: PathBuf::new(),
        })
    }

    fn pytest(&self) -> impl Iterator<Item = String> {
        [&self.interpreter, "-m", "pytest"]
            .map(str::to_owned)
            .into_iter()
    }
}

impl Toolchain for Python<'_> {
    fn run_own_tests(&self, mut options: Options) -> Result<Spectrum, Error> {
        options.framework = Some("pytest".into());
        let is_argument = |word: &String| {
            word.starts_with('-')
                || options
                    .root
                    .join(word.split("::").next().unwrap_or(word))
                    .exists()
        };
        if options.command.first().is_none_or(|first| {
            is_argument(first) && !first.contains("pytest") && !first.contains("python")
        }) {
            options.command = self.pytest().chain(options.command).collect();
        }
        self.job.collect(&options)
    }

    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Error> {
        let root = self.job.root();
        self.import_root = import_root(root, Path::new(targets[0].file));
        let mut modules = Vec::new();
        for file in targets.iter().map(|target| Path::new(target.file)) {
            match file.strip_prefix(&self.import_root) {
                Ok(path) => modules.push(module_name(path)),
                Err(_) => self.job.warn(Warning::NotImportable {
                    file: file.display().to_string(),
                    folder: self.import_root.clone(),
                }),
            }
        }
        let pynguin = Pynguin::new(&self.interpreter, root.join(&self.import_root))
            .assertions(true)
            .danger_aware(true);
        let pynguin = modules
            .iter()
            .fold(pynguin, Pynguin::module)
            .arguments(&self.job.options.generator_arguments);
        let suite = pynguin.generate(request)?;
        for (name, text) in SUPPORT_FILES {
            let file = request.output.join(name);
            write_if_changed(&file, text.as_bytes()).map_err(Error::io(&file))?;
        }
        self.tests.clone_from(&request.output);
        Ok((modules, suite))
    }

    fn prepare(&self, _: &Suite, root: &Path, _: &Path) -> Result<Prepared<'_>, Error> {
        let inherited = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let own = std::path::absolute(root.join(&self.import_root)).map_err(Error::io(root))?;
        let search_path = env::join_paths(
            [own]
                .into_iter()
                .chain(inherited.iter().flat_map(env::split_paths)),
        );
        let search_path = search_path
            .map_err(io::Error::other)
            .map_err(Error::io(root))?;
        let run = move |mut options: Options| {
            options.framework = Some("pytest".into());
            let arguments =
                [&self.tests.to_string_lossy(), "-p", "no:cacheprovider"].map(str::to_owned);
            options.command = self.pytest().chain(arguments).collect();
            options.environment.push((
                "PYTHONPATH".into(),
                search_path.to_string_lossy().into_owned(),
            ));
            let mut spectrum = self.job.collect(&options)?;
            for test in spectrum.tests_mut() {
                test.file = test.name.split("::").next().map(str::to_owned);
            }
            Ok(spectrum)
        };
        Ok(Prepared {
            not_compiling: Vec::new(),
            run: Box::new(run),
        })
    }
}

fn interpreter(job: &Job<'_>) -> String {
    let found = || Some(python::Python::find(job.root())?.interpreter().to_owned());
    let python = (job.options.python.clone().or_else(found)).unwrap_or_else(|| "python3".into());
    // Links stay, or a virtualenv would be lost. A bare name is for the PATH to resolve.
    let absolute = std::path::absolute(&python)
        .ok()
        .filter(|_| python.components().count() > 1);
    absolute.unwrap_or(python).to_string_lossy().into_owned()
}

/// The folder from which `file` is imported: above its outermost package, or else `src` or the root.
fn import_root(project: &Path, file: &Path) -> PathBuf {
    let is_package = |folder: &&Path| project.join(folder).join("__init__.py").is_file();
    let outermost = file.ancestors().skip(1).filter(is_package).last();
    let usual = if file.starts_with("src") { "src" } else { "" };
    outermost
        .and_then(Path::parent)
        .unwrap_or(Path::new(usual))
        .to_owned()
}

fn module_name(file: &Path) -> String {
    let path = file.with_extension("");
    let parts = path
        .iter()
        .map(|part| part.to_string_lossy())
        .filter(|part| part != "__init__");
    parts.collect::<Vec<_>>().join(".")
}
