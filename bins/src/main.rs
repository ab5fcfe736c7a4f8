//! The `testsift` program.

fn main() -> std::process::ExitCode {
    testsift::run()
}
