//! `testsift select` as a program of its own.

fn main() -> std::process::ExitCode {
    testsift::select()
}
