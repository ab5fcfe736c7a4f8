//! Finds the packages, instruments them, and compiles their tests.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::arguments::Arguments;
use crate::Error;
use crate::probes::Table;
use crate::session::Session;

const INSTRUMENTER: [(&str, &str); 4] = [
    ("instrument/main.go", include_str!("instrument/main.go")),
    ("instrument/source.go", include_str!("instrument/source.go")),
    (
        "instrument/statements.go",
        include_str!("instrument/statements.go"),
    ),
    (
        "instrument/tracking.go",
        include_str!("instrument/tracking.go"),
    ),
];
const PROBE: &str = include_str!("probe/probe.go");
/// The folder in the project's module in which the overlay makes the probe package appear.
const PROBE_PACKAGE: &str = "testsift_probe";
/// Keeps a command line within what Windows allows.
const PACKAGES_PER_BUILD: usize = 200;

/// The compiled tests of one package.
pub(super) struct Binary {
    pub(super) import_path: String,
    pub(super) folder: PathBuf,
    pub(super) path: PathBuf,
}

impl Binary {
    pub(super) fn full_name(&self, test: &str) -> String {
        format!("{}.{test}", self.import_path)
    }

    pub(super) fn short_name<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.import_path)?.strip_prefix('.')
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Module {
    path: String,
    dir: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    dir: PathBuf,
    import_path: String,
    r#match: Vec<String>,
    go_files: Vec<String>,
    cgo_files: Vec<String>,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
}

pub(super) fn build(
    session: &Session<'_>,
    arguments: &Arguments,
) -> Result<(Vec<Binary>, Table), Error> {
    let modules: Vec<Module> = list(session, arguments, ["-m", "-json"])?;
    let folders: Vec<_> = modules
        .iter()
        .filter_map(|module| Some((module, module.dir.as_ref()?)))
        .collect();
    let Some(&(home, home_folder)) = folders.first() else {
        return Err(Error::Usage(format!(
            "{} is in no Go module: testsift needs a go.mod",
            session.root().display()
        )));
    };
    // Tests may reach any package of the project, whichever of them the user wants tested.
    let own: Vec<String> = match folders.as_slice() {
        [_] => vec!["./...".to_owned()],
        _ => folders
            .iter()
            .filter(|(_, folder)| *folder == session.root() || session.relative(folder).is_some())
            .map(|(_, folder)| folder.join("...").display().to_string())
            .collect(),
    };
    let fields = "-json=Dir,ImportPath,Match,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles";
    let patterns = own.iter().chain(&arguments.packages).map(String::as_str);
    let packages: Vec<Package> = list(
        session,
        arguments,
        ["-e", "-find", fields].into_iter().chain(patterns),
    )?;

    let copies = session.fresh_folder("overlay")?;
    let (mut files, mut measured) = (Vec::new(), BTreeMap::new());
    for package in &packages {
        let names = [
            &package.go_files,
            &package.cgo_files,
            &package.test_go_files,
            &package.x_test_go_files,
        ];
        for path in names
            .into_iter()
            .flatten()
            .map(|name| package.dir.join(name))
        {
            if session.relative(&path).is_some() {
                measured.insert(path.clone(), session.measured(&path).is_some());
                files.push(path);
            }
        }
    }
    let request = json!({
        "Folder": copies.to_string_lossy(),
        "ProbeFolder": home_folder.join(PROBE_PACKAGE),
        "ProbeImport": format!("{}/{PROBE_PACKAGE}", home.path),
        "Files": files,
        "Measured": measured,
    });
    instrument(session, arguments, &request.to_string())?;

    let wanted = if arguments.packages.is_empty() {
        &own
    } else {
        &arguments.packages
    };
    let tested = packages.iter().filter(|package| {
        package.test_go_files.len() + package.x_test_go_files.len() > 0
            && package.r#match.iter().any(|pattern| {
                wanted
                    .iter()
                    .any(|wanted| wanted.trim_end_matches('/') == pattern.trim_end_matches('/'))
            })
    });
    let binaries = compile(session, arguments, tested, &copies.join("overlay.json"))?;
    Ok((binaries, Table::read(&copies.join("go.json"))?))
}

fn list<'a, T: DeserializeOwned>(
    session: &Session<'_>,
    arguments: &Arguments,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<T>, Error> {
    let listing = session
        .command(&arguments.go)
        .arg("list")
        .args(&arguments.build)
        .args(words)
        .run()?;
    let values = serde_json::Deserializer::from_slice(&listing.stdout)
        .into_iter()
        .collect();
    match values {
        Ok(values) if listing.success() => Ok(values),
        _ => Err(Error::build_failed("go list", &listing)),
    }
}

fn instrument(session: &Session<'_>, arguments: &Arguments, request: &str) -> Result<(), Error> {
    session.write("overlay/probe.go", PROBE)?;
    // Run from the project, it gets the project's toolchain, which knows all the project's syntax.
    let mut command = session
        .command(&arguments.go)
        .arg("run")
        .env_remove("GOARCH")
        .stdin(request);
    for (name, text) in INSTRUMENTER {
        command = command.arg(session.write(name, text)?);
    }
    let run = command.run()?;
    if run.success() {
        Ok(())
    } else {
        Err(Error::runner_failed("go run", &run))
    }
}

/// What `go test -c` calls a package's binary: `example.com/tool/v2` gives `tool.test`.
fn binary_name(import_path: &str) -> String {
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|number| {
            !number.starts_with(['0', '+']) && number.parse::<u64>().is_ok_and(|major| major > 1)
        })
    };
    let name = match import_path.rsplit_once('/') {
        Some((head, last)) if is_version(last) => head.rsplit('/').next().unwrap_or(head),
        Some((_, last)) => last,
        None => import_path,
    };
    format!("{name}.test{EXE_SUFFIX}")
}

fn compile<'a>(
    session: &Session<'_>,
    arguments: &Arguments,
    packages: impl Iterator<Item = &'a Package>,
    overlay: &Path,
) -> Result<Vec<Binary>, Error> {
    // One build writes into one folder, so packages of the same name need separate builds.
    let mut builds: Vec<BTreeMap<String, &str>> = Vec::new();
    let folder = |build: usize| session.folder().join("binaries").join(build.to_string());
    let mut binaries = Vec::new();
    for package in packages {
        let name = binary_name(&package.import_path);
        let has_room = |build: &BTreeMap<_, _>| {
            build.len() < PACKAGES_PER_BUILD && !build.contains_key(&name.to_lowercase())
        };
        let build = builds.iter().position(has_room).unwrap_or_else(|| {
            builds.push(BTreeMap::new());
            builds.len() - 1
        });
        builds[build].insert(name.to_lowercase(), &package.import_path);
        binaries.push(Binary {
            import_path: package.import_path.clone(),
            folder: package.dir.clone(),
            path: folder(build).join(name),
        });
    }
    for (index, build) in builds.iter().enumerate() {
        let folder = folder(index);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let command = session
            .command(&arguments.go)
            .args(["test", "-c", "-vet=off", "-overlay"])
            .arg(overlay);
        let built = command
            .arg("-o")
            .arg(folder.join(""))
            .args(&arguments.build)
            .args(build.values())
            .merge_output()
            .run()?;
        if !built.success() {
            return Err(in_users_terms(
                session,
                Error::build_failed("go test", &built),
                overlay,
            ));
        }
    }
    Ok(binaries)
}

/// The compiler names the copies, whose lines are those of the user's files.
fn in_users_terms(session: &Session<'_>, mut error: Error, overlay: &Path) -> Error {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Overlay {
        replace: BTreeMap<PathBuf, PathBuf>,
    }
    let overlay = fs::read(overlay)
        .ok()
        .and_then(|text| serde_json::from_slice::<Overlay>(&text).ok());
    if let (Error::BuildFailed { output, .. }, Some(overlay)) = (&mut error, overlay) {
        for (original, copy) in &overlay.replace {
            if let (Some(original), Some(copy)) =
                (session.relative(original), session.relative(copy))
            {
                *output = output.replace(&copy, &original);
            }
        }
    }
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_major_version_is_no_part_of_a_binary_name() {
        for (package, name) in [
            ("a.com/tool/v2", "tool"),
            ("a.com/api/v1", "v1"),
            ("a.com/x/vet", "vet"),
            ("tool", "tool"),
        ] {
            assert_eq!(binary_name(package), format!("{name}.test{EXE_SUFFIX}"));
        }
    }
}
