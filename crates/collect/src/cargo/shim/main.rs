//! Stands between cargo and the programs that it starts. The user's own rustc compiles this file.
//!
//! As cargo's runner and its rustdoc, it prints how a test program would have been started. As the
//! compiler's wrapper, it instruments the project's crates alone, and leaves the user's own flags in
//! force. As rustdoc's runner, it gives each doctest a folder for its records.

mod wording;

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

/// The program that holds many doctests runs each one by starting this again.
const MERGED: &str = "TESTSIFT_MERGED_DOCTESTS";
/// With this variable that program is the harness, and without it one of the tests.
const HARNESS: &str = "RUSTDOC_DOCTEST_BIN_PATH";
/// With it, a panic inside one of the project's macros has its place at the call of that macro.
const AT_MACRO_CALLS: &str = "-Ccollapse-macro-debuginfo=yes";
/// How long another doctest's turn is waited for.
const PATIENCE: Duration = Duration::from_secs(2);

fn main() -> io::Result<()> {
    let words: Vec<String> = env::args().skip(1).collect();
    let code = match words.first().map(String::as_str) {
        None => {
            let mut test = Command::new(env::var_os(MERGED).unwrap_or_default());
            doctest(test.env_remove(HARNESS).env_remove(MERGED))
        }
        Some("--describe") => describe(&words[1..]),
        Some("--doctest") if words.len() > 1 => doctest(
            (Command::new(&words[1]).args(&words[2..]))
                .env(HARNESS, env::current_exe()?)
                .env(MERGED, &words[1]),
        ),
        Some(option) if option.starts_with('-') => describe(&words),
        Some(_) => compile(words),
    };
    process::exit(code?)
}

fn describe(words: &[String]) -> io::Result<i32> {
    let folder = env::current_dir()?.to_string_lossy().into_owned();
    let words: Vec<_> = words.iter().map(String::as_bytes).collect();
    let variables: Vec<_> = env::vars_os()
        .filter_map(|(name, value)| Some([name.into_string().ok()?, value.into_string().ok()?]))
        .map(|pair| pair.map(String::into_bytes))
        .collect();
    // Lists of numbers are JSON as they stand.
    println!("[{:?},{:?},{:?}]", folder.as_bytes(), words, variables);
    Ok(0)
}

fn compile(mut words: Vec<String>) -> io::Result<i32> {
    if is_in_project() == Some(true) {
        let flags = instrumentation(&words);
        words.extend(flags);
    }
    let wrapper = env::var("TESTSIFT_WRAPPER").ok();
    words.splice(0..0, wrapper.filter(|wrapper| !wrapper.is_empty()));
    let status = Command::new(&words[0]).args(&words[1..]).status()?;
    Ok(status.code().unwrap_or(1))
}

fn is_in_project() -> Option<bool> {
    let folder = |name| PathBuf::from(env::var_os(name)?).canonicalize().ok();
    let (package, project) = (folder("CARGO_MANIFEST_DIR")?, folder("TESTSIFT_PROJECT")?);
    // The package's folder may be one of links into the project.
    let manifest = package.join("Cargo.toml").canonicalize().ok()?;
    let package = match package.starts_with(&project) {
        true => package.as_path(),
        false => manifest.parent()?,
    };
    // Dependencies can lie inside the project: vendored, or in a cargo home that CI caches.
    let is_foreign = package.join(".cargo-checksum.json").exists()
        || folder("CARGO_HOME").is_some_and(|home| package.starts_with(home));
    Some(package == project || (package.starts_with(project) && !is_foreign))
}

fn instrumentation(words: &[String]) -> Vec<String> {
    let value = |name| words.iter().skip_while(|word| *word != name).nth(1);
    let mut flags = vec!["-Cinstrument-coverage", "-Cdebuginfo=1", "-Cstrip=none"];
    if cfg!(target_os = "linux") {
        // Lets the counters live in the profile's file, where they outlast a crash.
        flags.push("-Cllvm-args=-runtime-counter-relocation");
        flags.push("-Csplit-debuginfo=off");
    }
    let libraries = standard_libraries();
    flags.extend(libraries.as_ref().map(|_| AT_MACRO_CALLS));
    let mut flags: Vec<String> = flags.into_iter().map(String::from).collect();
    let is_program = words.iter().any(|word| word == "--test")
        || value("--crate-type").is_some_and(|kind| kind == "bin");
    let is_for_host = value("--target").map_or(true, |target| {
        target.starts_with(env::consts::ARCH)
            && target.ends_with("-gnu") == cfg!(target_env = "gnu")
    });
    if let (Ok(runtime), true) = (env::var("TESTSIFT_RUNTIME"), is_program && is_for_host) {
        let tools = Path::new(&runtime).with_file_name("");
        let wording = libraries.and_then(|it| wording::link_arguments(&it, &tools));
        let wraps = "-Wl,--wrap=_Unwind_RaiseException,--wrap=sigaction,--wrap=_exit".to_owned();
        let arguments = wording.into_iter().flatten().chain([runtime, wraps]);
        flags.extend(arguments.map(|argument| format!("-Clink-arg={argument}")));
    }
    flags
}

/// Their folder. `None` for a rustc older than 1.79, which does not know the flag.
fn standard_libraries() -> Option<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args([AT_MACRO_CALLS, "--print=target-libdir"]);
    let answer = rustc.output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8(answer.stdout).ok()?.trim_end().into())
}

/// rustdoc does not say which test this is. It shows what a failing one prints under its name, and
/// a passing one is known by its turn.
fn doctest(command: &mut Command) -> io::Result<i32> {
    let program = &PathBuf::from(command.get_program());
    let pattern = PathBuf::from(env::var_os("TESTSIFT_DOCTEST_PROFILES").unwrap_or_default());
    let folder = pattern.with_file_name(process::id().to_string());
    fs::create_dir_all(&folder)?;
    let profiles = folder.join(pattern.file_name().unwrap_or_default());
    let status = command
        .env("LLVM_PROFILE_FILE", profiles)
        .env("TESTSIFT_RECORDS", &folder)
        .status()?;
    // rustdoc is about to remove the program, which holds the map of its counters.
    let copy = folder.join(program.file_name().unwrap_or_default());
    let _ = fs::hard_link(program, &copy).or_else(|_| fs::copy(program, &copy).map(drop));
    if status.code().is_none() {
        eprintln!("{status}");
    }
    if !status.success() {
        eprintln!("\ntestsift kept: {}", copy.display());
    }
    let note = folder.join("note");
    let starter = if env::args().len() > 1 { "rustdoc" } else { "harness" };
    fs::write(&note, format!("{starter} {} {}", status.success(), copy.display()))?;
    take_turn(&note, &pattern.with_file_name("turn"));
    Ok(status.code().unwrap_or(1))
}

/// Doctests end one at a time, so that the next verdict is that of the one whose note is the `turn`.
/// The reader of the verdicts removes it.
fn take_turn(note: &Path, turn: &Path) {
    let (mut holder, mut since) = (None, Instant::now());
    while fs::hard_link(note, turn).is_err_and(|it| it.kind() == io::ErrorKind::AlreadyExists) {
        let present = fs::read(turn).ok();
        if present != holder {
            (holder, since) = (present, Instant::now());
        } else if since.elapsed() > PATIENCE {
            let _ = fs::remove_file(turn);
        }
        thread::sleep(Duration::from_millis(1));
    }
}
