//! Reading and writing one spectrum in each format, in bytes of the file per second.

use std::fs;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use testsift_benches::synthetic_spectrum;
use testsift_coverage::{Format, ReadOptions, read_spectrum, write_spectrum};

fn bytes_at(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_at(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let folder = tempfile::tempdir().unwrap();
    for &format in Format::WRITABLE {
        // Cobertura lists every line for every test.
        let tests = if format == Format::Cobertura {
            50
        } else {
            2_000
        };
        let (spectrum, path) = (
            synthetic_spectrum(tests, 10_000, 0.05),
            folder.path().join(format.name()),
        );
        write_spectrum(&spectrum, &path, format).unwrap();

        let mut group = criterion.benchmark_group(format!("{format}, {tests} by 10000"));
        group.throughput(Throughput::Bytes(bytes_at(&path)));
        group.bench_function("read", |b| {
            b.iter(|| read_spectrum(&path, &ReadOptions::default()).unwrap())
        });
        group.bench_function("write", |b| {
            b.iter(|| write_spectrum(&spectrum, &path, format).unwrap())
        });
    }
    criterion.final_summary();
}
