//! `testsift localize` as a program of its own.

fn main() -> std::process::ExitCode {
    testsift::run_task("localize")
}
