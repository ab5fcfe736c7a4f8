//! A line per trial, so that the log of a run of days says how far it has come.

use std::num::NonZeroUsize;
use std::time::Duration;

use testsift_engine::campaign::{Event, Record, Status};

/// Something to tell of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// How far it has come.
    Note(String),
    /// What went wrong in a trial.
    Warning(String),
}

/// What there is to tell of an event.
pub fn lines(event: Event<'_>) -> Vec<Line> {
    match event {
        Event::Slurm(news) => vec![Line::Note(news.to_owned())],
        Event::Started {
            pending, time_left, ..
        } => {
            let (pending, time) = (trials(pending), time(time_left));
            vec![Line::Note(format!(
                "{pending} to go, with {time} of generating"
            ))]
        }
        Event::Finished {
            record, pending: 0, ..
        } => trial_lines(record, "done"),
        Event::Finished {
            record,
            pending,
            time_left,
            ..
        } => trial_lines(
            record,
            &format!("{pending} to go, about {} left", time(time_left)),
        ),
        _ => Vec::new(),
    }
}

fn trial_lines(record: &Record, outlook: &str) -> Vec<Line> {
    let (cell, mut lines) = (&record.cell, Vec::new());
    for attempt in &record.attempts {
        if let Some(why) = attempt.outcome.failure() {
            lines.push(Line::Warning(format!(
                "{cell}, seed {}: {why}",
                attempt.seed
            )));
        }
        for skipped in &attempt.skipped_targets {
            let headline = skipped.lines().next().unwrap_or_default();
            let headline = headline.trim_end_matches(':');
            lines.push(Line::Warning(format!("{cell}: no tests for {headline}")));
        }
    }
    let result = match record.measurement().map(|it| (it.lines, it.branches)) {
        Some((lines, branches)) => format!(
            "{} of {} lines, {} of {} branches",
            lines.covered, lines.total, branches.covered, branches.total
        ),
        None => "no result".to_owned(),
    };
    lines.push(Line::Note(format!("{cell}: {result}; {outlook}")));
    lines
}

/// How long the pending trials will take, `jobs` at a time.
pub fn outlook(status: &Status, jobs: Option<NonZeroUsize>) -> String {
    let total = time(Duration::from_secs(status.seconds));
    let at_once = jobs.map_or(1, NonZeroUsize::get).min(status.pending).max(1);
    let left = time(Duration::from_secs(status.pending_seconds / at_once as u64));
    format!(
        "{} with a total budget of {total}. {} to run, {at_once} at a time: {left}, plus compiling \
         and measuring",
        trials(status.trials),
        status.pending
    )
}

/// Such as `1 trial` or `5 trials`.
pub fn trials(count: usize) -> String {
    format!("{count} trial{}", if count == 1 { "" } else { "s" })
}

/// The two largest units, such as `2days 3h`.
fn time(duration: Duration) -> String {
    let text = humantime::format_duration(duration).to_string();
    Vec::from_iter(text.split(' ').take(2)).join(" ")
}
