//! Pynguin, and pytest to run what it writes.

use std::env;
use std::path::{Path, PathBuf};

use testsift_collect::{Error, Options};
use testsift_core::Spectrum;
use testsift_generate::{Generator, Pynguin, Request, Suite};
use testsift_process::Command;

use super::{Prepared, Target, Toolchain, failure_of};
use crate::collect::run_tests;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::write_file;

/// With a configuration of their own, the tests have the same names on each version of the project.
const SUPPORT_FILES: [(&str, &str); 2] = [
    ("pytest.ini", "[pytest]\n"),
    ("conftest.py", include_str!("conftest.py")),
];
const FIND_TOOLS: &str =
    "import importlib.metadata as m; m.version('pynguin'); m.version('pytest')";

#[derive(Debug, clap::Args)]
#[group(id = "python-options")]
#[command(next_help_heading = "Python")]
pub(super) struct Args {
    /// The interpreter that has Pynguin, pytest and the project's dependencies [default: the virtualenv's]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,

    /// Accept that Pynguin runs your code with random inputs; PYNGUIN_DANGER_AWARE does too
    #[arg(long)]
    danger_aware: bool,
}

pub(super) struct Python<'a> {
    args: &'a super::Args,
    console: &'a Console,
    interpreter: String,
    /// From the project's root.
    import_root: PathBuf,
    tests: PathBuf,
}

pub(super) fn is_project(options: &Options) -> bool {
    matches!(testsift_collect::detect(options), Ok("pytest"))
}

impl<'a> Python<'a> {
    pub(super) fn new(args: &'a super::Args, console: &'a Console) -> Result<Self, Failure> {
        if !args.python.danger_aware && env::var_os("PYNGUIN_DANGER_AWARE").is_none() {
            let problem = "Pynguin runs your code with random inputs, which can change or delete files; add --danger-aware to accept that";
            return Err(Failure::new(Exit::Usage, problem));
        }
        let interpreter = interpreter(args);
        if !Command::new(&interpreter)
            .args(["-c", FIND_TOOLS])
            .run()
            .map_err(Error::from)?
            .success()
        {
            let advice =
                "install them with `pip install pynguin pytest`, or name another with --python";
            return Err(Failure::new(
                Exit::ToolMissing,
                format_args!("{interpreter} lacks Pynguin or pytest; {advice}"),
            ));
        }
        Ok(Self {
            args,
            console,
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
    fn run_own_tests(&self, mut options: Options) -> Result<Spectrum, Failure> {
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
        Ok(run_tests(&options, self.console)?.spectrum)
    }

    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Failure> {
        let root = &self.args.path;
        self.import_root = import_root(root, Path::new(targets[0].file));
        let mut modules = Vec::new();
        for file in targets.iter().map(|target| Path::new(target.file)) {
            match file.strip_prefix(&self.import_root) {
                Ok(path) => modules.push(module_name(path)),
                Err(_) => self.console.warn(format_args!(
                    "{} gets no tests, as it is outside {}",
                    file.display(),
                    self.import_root.display()
                )),
            }
        }
        let pynguin = Pynguin::new(&self.interpreter, root.join(&self.import_root))
            .assertions(true)
            .danger_aware(true);
        let pynguin = modules
            .iter()
            .fold(pynguin, Pynguin::module)
            .arguments(&self.args.generator_arg);
        let suite = pynguin.generate(request).map_err(failure_of)?;
        for (name, text) in SUPPORT_FILES {
            write_file(&request.output.join(name), |output| {
                output.write_all(text.as_bytes())
            })?;
        }
        self.tests.clone_from(&request.output);
        Ok((modules, suite))
    }

    fn prepare(&self, _: &Suite, root: &Path, _: &Path) -> Result<Prepared<'_>, Failure> {
        let inherited = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let own = std::path::absolute(root.join(&self.import_root))
            .map_err(|cause| Failure::io(root, cause))?;
        let search_path = env::join_paths(
            [own]
                .into_iter()
                .chain(inherited.iter().flat_map(env::split_paths)),
        );
        let search_path =
            search_path.map_err(|cause| Failure::io(root, std::io::Error::other(cause)))?;
        let run = move |mut options: Options| {
            options.framework = Some("pytest".into());
            let arguments =
                [&self.tests.to_string_lossy(), "-p", "no:cacheprovider"].map(str::to_owned);
            options.command = self.pytest().chain(arguments).collect();
            options.environment.push((
                "PYTHONPATH".into(),
                search_path.to_string_lossy().into_owned(),
            ));
            let mut spectrum = run_tests(&options, self.console)?.spectrum;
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

fn interpreter(args: &super::Args) -> String {
    let (program, fallback) = if cfg!(windows) {
        ("Scripts/python.exe", "python")
    } else {
        ("bin/python", "python3")
    };
    let virtualenvs = env::var_os("VIRTUAL_ENV")
        .map(PathBuf::from)
        .into_iter()
        .chain([".venv", "venv"].map(|name| args.path.join(name)));
    let found = virtualenvs
        .map(|folder| folder.join(program))
        .find(|python| python.is_file());
    let python = args
        .python
        .python
        .clone()
        .or(found)
        .unwrap_or(fallback.into());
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
