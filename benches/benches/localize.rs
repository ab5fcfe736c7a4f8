//! The kernels behind a ranking, and a ranking from a stored spectrum beside reading that file.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use testsift_benches::synthetic_spectrum;
use testsift_core::{ColumnGroups, Ranks, Silent, TestId, bits};
use testsift_coverage::sift;
use testsift_localize::{Bpnn, Formula, Level, Method, Project};

fn kernels(criterion: &mut Criterion) {
    let spectrum = synthetic_spectrum(5_000, 50_000, 0.02);
    let tests: Vec<TestId> = spectrum.test_ids().collect();
    let counts = spectrum.counts();
    let scores = Formula::OCHIAI.scores_of(&counts);
    let groups = ColumnGroups::new(&spectrum, &tests, spectrum.element_ids());
    let matrix = groups.matrix(&spectrum, &tests);

    let mut group = criterion.benchmark_group("5000 by 50000");
    group.bench_function("counts", |b| b.iter(|| spectrum.counts()));
    group.bench_function("formula", |b| b.iter(|| Formula::OCHIAI.scores_of(&counts)));
    group.bench_function("ranks", |b| b.iter(|| Ranks::new(&scores)));
    group.bench_function("column groups", |b| {
        b.iter(|| ColumnGroups::new(&spectrum, &tests, spectrum.element_ids()))
    });
    group.bench_function("projection", |b| {
        b.iter(|| groups.matrix(&spectrum, &tests))
    });
    group.bench_function("bits in common", |b| {
        b.iter(|| {
            (0..matrix.rows())
                .map(|row| bits::count_both(matrix.row(0), matrix.row(row)))
                .sum::<usize>()
        });
    });
    for name in ["sift", "flitsr", "flitsr-star"] {
        let method = Method::named(name).unwrap();
        group.bench_function(name, |b| {
            b.iter(|| method.diagnose(&spectrum, Level::Line, Project::unknown(), &Silent))
        });
    }
}

fn network(criterion: &mut Criterion) {
    let spectrum = synthetic_spectrum(500, 2_000, 0.1);
    let mut network = Bpnn::default();
    network.updates = 1_000;
    criterion.bench_function("500 by 2000/bpnn, 1000 updates", |b| {
        b.iter(|| network.train(&spectrum, &Silent))
    });
}

fn stored(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("large.sift");
    sift::write(&synthetic_spectrum(20_000, 500_000, 0.02), &file).unwrap();

    let mut group = criterion.benchmark_group("20000 by 500000");
    group.bench_function("read and checksum", |b| {
        b.iter(|| crc32fast::hash(&std::fs::read(&file).unwrap()))
    });
    for name in ["ochiai", "sift"] {
        let method = Method::named(name).unwrap();
        group.bench_function(format!("read and rank by {name}"), |b| {
            b.iter(|| {
                let spectrum = sift::read(&file).unwrap();
                black_box(
                    method
                        .diagnose(&spectrum, Level::Line, Project::unknown(), &Silent)
                        .unwrap(),
                );
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    kernels(&mut criterion);
    network(&mut criterion);
    stored(&mut criterion);
    criterion.final_summary();
}
