//! `testsift generate` as a program of its own.

fn main() -> std::process::ExitCode {
    testsift::generate()
}
