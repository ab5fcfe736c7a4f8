//! Folders that are named after the time of their making.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::error::RunError;
use super::installation::entries;

/// The runs that were collected in a folder such as `tools_output/pit`, oldest first.
pub fn runs_in(folder: &Path) -> Vec<PathBuf> {
    let is_dated = |name: &str| {
        let shape: String = name
            .chars()
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect();
        shape.starts_with("0000-00-00_00-00-00")
    };
    let mut runs = entries(folder);
    runs.retain(|run| {
        run.is_dir()
            && run
                .file_name()
                .and_then(|name| name.to_str())
                .is_some_and(is_dated)
    });
    runs
}

/// An unused path in `folder`, named after the time in UTC.
pub(super) fn fresh_dated_path(folder: &Path) -> Result<PathBuf, RunError> {
    fs::create_dir_all(folder).map_err(RunError::io(folder))?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let time = time
        .trim_end_matches('Z')
        .replace('T', "_")
        .replace(':', "-");
    let mut path = folder.join(&time);
    let mut attempt = 1;
    while path.exists() {
        attempt += 1;
        path = folder.join(format!("{time}_{attempt}"));
    }
    Ok(path)
}
