//! Logs and generated sources that hold no secret.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use testsift_files::write_atomically;
use testsift_process::{Command, Finished};
use walkdir::WalkDir;

use crate::error::Error;
use crate::secrets::Secrets;

/// The files into which a value can get, as a tool prints it or a generated test asserts it.
const TEXT_EXTENSIONS: [&str; 4] = ["java", "log", "py", "txt"];

impl Secrets {
    /// Runs a command, and appends its output to `log`, masked. Standard output is written as it
    /// comes, and each masked line of it is also handed to `on_line`.
    pub fn run_logged(
        &self,
        command: &Command,
        log: Option<&Path>,
        mut on_line: impl FnMut(&str),
    ) -> Result<Finished, Error> {
        let open =
            |log| (File::options().create(true).append(true).open(log)).map_err(Error::io(log));
        let mut log = log.map(open).transpose()?;
        let mut append = |text: &str| {
            // A full disk is no reason to lose hours of a tool's work.
            let _ = log.as_mut().map(|log| log.write_all(text.as_bytes()));
        };
        let finished = command.run_with_lines(|line| {
            let line = self.mask(line);
            on_line(&line);
            append(&(line + "\n"));
        })?;
        append(&self.mask(&finished.stderr_text()));
        Ok(finished)
    }

    /// Masks the logs and the Java and Python sources under `folder`, which must be our own.
    pub fn mask_files(&self, folder: &Path) -> Result<(), Error> {
        for entry in WalkDir::new(folder).into_iter().flatten() {
            let (path, extension) = (entry.path(), entry.path().extension().unwrap_or_default());
            if entry.file_type().is_file() && TEXT_EXTENSIONS.iter().any(|end| *end == extension) {
                let bytes = fs::read(path).map_err(Error::io(path))?;
                let text = String::from_utf8_lossy(&bytes);
                let masked = self.mask_whole(&text);
                if masked != text {
                    write_atomically(path, |file| file.write_all(masked.as_bytes()))
                        .map_err(Error::io(path))?;
                }
            }
        }
        Ok(())
    }
}
