//! Writes a synthetic `.sift` file, to time whole commands on.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [tests, lines, density, file] = &arguments[..] else {
        return Err("usage: synthetic-spectrum TESTS LINES DENSITY FILE".into());
    };
    let spectrum =
        testsift_benches::synthetic_spectrum(tests.parse()?, lines.parse()?, density.parse()?);
    Ok(testsift_coverage::sift::write(&spectrum, Path::new(file))?)
}
