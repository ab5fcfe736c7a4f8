//! One iteration of the loop with each metric, on 10,000 candidates by 50,000 lines.

use std::time::Duration;

use criterion::{BatchSize, Criterion};
use testsift_benches::synthetic_spectrum;
use testsift_core::{Outcome, Spectrum};
use testsift_localize::{Formula, Level};
use testsift_select::{Scoreboard, Selection, Session};

/// Picks, answers and ranks.
fn iterate(session: &mut Session<'_>, metric: Selection, scoreboard: &Scoreboard<'_>) -> usize {
    let pick = session.pick(&metric).unwrap();
    session.answer(pick.test, Outcome::Passed).unwrap();
    scoreboard
        .standings(&session.scores(Formula::OCHIAI))
        .rank(0)
}

fn bench_subject(criterion: &mut Criterion, name: &str, spectrum: &Spectrum) {
    let start = || Session::new(spectrum, spectrum.failing().take(1)).unwrap();
    let (fresh, scoreboard) = (start(), Scoreboard::new(spectrum, Level::Function).unwrap());
    let mut group = criterion.benchmark_group(name);
    group.bench_function("start", |b| b.iter(start));
    for metric in Selection::PUBLISHED
        .iter()
        .copied()
        .chain([Selection::Random(0)])
    {
        let mut session = fresh.clone();
        for _ in 0..4 {
            iterate(&mut session, metric, &scoreboard);
        }
        group.bench_function(format!("fifth iteration/{metric}"), |b| {
            b.iter_batched_ref(
                || session.clone(),
                |session| iterate(session, metric, &scoreboard),
                BatchSize::PerIteration,
            );
        });
    }

    // The groups are at their most when a whole suite is known from the start.
    let mut session = Session::new(spectrum, spectrum.test_ids().take(1000)).unwrap();
    group.bench_function("after 1000 verdicts/iteration", |b| {
        b.iter_batched_ref(
            || session.clone(),
            |session| iterate(session, Selection::Fdg(0.5), &scoreboard),
            BatchSize::PerIteration,
        );
    });
    iterate(&mut session, Selection::Fdg(0.5), &scoreboard);
    group.bench_function("after 1000 verdicts/undo", |b| {
        b.iter_batched_ref(|| session.clone(), Session::undo, BatchSize::PerIteration);
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .configure_from_args();
    for (name, density) in [
        ("10000 by 50000, 2% covered", 0.02),
        ("10000 by 50000, 10% covered", 0.1),
    ] {
        bench_subject(
            &mut criterion,
            name,
            &synthetic_spectrum(10_001, 50_000, density),
        );
    }
    criterion.final_summary();
}
