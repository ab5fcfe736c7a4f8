//! A line per trial, so that the log of a run of days says how far it has come.

use std::time::Duration;

use testsift_campaign::{Event, Record};
use testsift_core::Progress;

use crate::console::Console;

pub(super) fn show(event: Event<'_>, console: &Console) {
    match event {
        Event::Preparing(step) => console.begin(step, None),
        Event::Slurm(news) => console.note(news),
        Event::Started {
            pending, time_left, ..
        } => {
            let outlook = format!(
                "{} to go, with {} of generating",
                trials(pending),
                time(time_left)
            );
            console.note(&outlook);
            console.begin(&outlook, None);
        }
        Event::Finished {
            record,
            pending,
            time_left,
            ..
        } => {
            let outlook = match pending {
                0 => "done".to_owned(),
                _ => format!("{pending} to go, about {} left", time(time_left)),
            };
            show_record(record, &outlook, console);
            console.begin(&outlook, None);
        }
        _ => {}
    }
}

fn show_record(record: &Record, outlook: &str, console: &Console) {
    let cell = &record.cell;
    for attempt in &record.attempts {
        if let Some(why) = attempt.outcome.failure() {
            console.warn(format_args!("{cell}, seed {}: {why}", attempt.seed));
        }
        for skipped in &attempt.skipped_targets {
            let headline = skipped.lines().next().unwrap_or_default();
            let headline = headline.trim_end_matches(':');
            console.warn(format_args!("{cell}: no tests for {headline}"));
        }
    }
    let result = match record.measurement() {
        Some(measurement) => format!(
            "{} of {} lines, {} of {} branches",
            measurement.lines.covered,
            measurement.lines.total,
            measurement.branches.covered,
            measurement.branches.total
        ),
        None => "no result".to_owned(),
    };
    console.note(format_args!("{cell}: {result}; {outlook}"));
}

pub(super) fn trials(count: usize) -> String {
    format!("{count} trial{}", if count == 1 { "" } else { "s" })
}

/// The two largest units, such as `2days 3h`.
pub(super) fn time(duration: Duration) -> String {
    let text = humantime::format_duration(duration).to_string();
    Vec::from_iter(text.split(' ').take(2)).join(" ")
}
