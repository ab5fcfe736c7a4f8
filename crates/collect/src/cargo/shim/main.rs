//! Stands between cargo and the programs that it starts. The user's own rustc compiles this file.
//!
//! As cargo's runner, it prints how a test program would have been started. As rustc's wrapper, it
//! instruments the project's crates alone, and leaves the user's own flags in force.

use std::env;
use std::path::PathBuf;
use std::process::{Command, exit};

fn main() -> std::io::Result<()> {
    let mut arguments = env::args();
    let program = arguments.nth(1).unwrap_or_default();
    if program == "--describe" {
        let folder = env::current_dir()?.to_string_lossy().into_owned();
        let words: Vec<_> = arguments.map(String::into_bytes).collect();
        let variables: Vec<_> = env::vars_os()
            .filter_map(|(name, value)| Some([name.into_string().ok()?, value.into_string().ok()?]))
            .map(|pair| pair.map(String::into_bytes))
            .collect();
        // Lists of numbers are JSON as they stand.
        println!("[{:?},{:?},{:?}]", folder.as_bytes(), words, variables);
        return Ok(());
    }

    let mut compiler = Command::new(program);
    compiler.args(arguments);
    let folder = |name| PathBuf::from(env::var_os(name)?).canonicalize().ok();
    let inside = || {
        let package = folder("CARGO_MANIFEST_DIR")?;
        let project = folder("TESTSIFT_PROJECT")?;
        // Dependencies can lie inside the project: vendored, or in a cargo home that CI caches.
        let is_foreign = package.join(".cargo-checksum.json").exists()
            || folder("CARGO_HOME").is_some_and(|home| package.starts_with(home));
        Some(package == project || (package.starts_with(project) && !is_foreign))
    };
    if inside() == Some(true) {
        compiler.args(["-Cinstrument-coverage", "-Cdebuginfo=1", "-Cstrip=none"]);
        if cfg!(target_os = "linux") {
            // Lets the counters live in the profile's file, where they outlast a crash.
            compiler.arg("-Cllvm-args=-runtime-counter-relocation");
        }
    }
    exit(compiler.status()?.code().unwrap_or(1))
}
