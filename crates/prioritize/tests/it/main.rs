//! The crate through its public interface.

mod configuration;
mod detection;
mod results;
mod study;
mod suite;

use std::path::{Path, PathBuf};

fn testdata(path: &str) -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    repository.join("testdata/prioritize").join(path)
}
