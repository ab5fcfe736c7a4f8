//! `testsift mutation diff`.

use std::path::PathBuf;

use serde_json::{Value, json};
use testsift_mutation::{Change, Diff, Report, abbreviate};
use testsift_report::Table;

use super::reports::{ReadArgs, brief_change, mutant_json, share, tally_json};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{Format, OutputArgs, emit, write_json};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift mutation diff main.xml branch.xml --fail-under 80% --fail-on-new-survivors"
)]
pub(super) struct Args {
    /// The earlier report
    before: PathBuf,

    /// The later report
    after: PathBuf,

    /// Fail if the later score is below this: 0.8, 80 or 80%
    #[arg(long, value_name = "SCORE", value_parser = parse_score)]
    fail_under: Option<f64>,

    /// Fail if a mutant is live that was killed or did not exist
    #[arg(long)]
    fail_on_new_survivors: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

fn parse_score(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%');
    match percent.unwrap_or(text).trim().parse::<f64>() {
        Ok(share @ 0.0..=1.0) if percent.is_none() => Ok(share),
        Ok(percent @ 0.0..=100.0) => Ok(percent / 100.0),
        _ => Err("give a share up to 1, or a percentage up to 100"),
    }
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let reports = args
        .read
        .read(&[args.before.clone(), args.after.clone()], console)?;
    let (before, after) = (&reports[0], &reports[1]);
    let diff = Diff::new(before, after)?;
    if let [first, others @ ..] = diff.edited.as_slice() {
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" and {} more", others.len())
        };
        console.warn(format_args!("the runs have different mutants in {first}{others}; those are matched by kind and order"));
    }
    let format = args.output.format;
    emit(args.output.output.as_deref(), console, |out| match format {
        Format::Csv => changes_table(&diff, format).write_csv(out),
        Format::Json => write_json(
            out,
            &json!({
                "before": tally_json(&before.tally()),
                "after": tally_json(&after.tally()),
                "new_survivors": changes_json(&diff.new_survivors),
                "newly_killed": changes_json(&diff.newly_killed),
                "edited": diff.edited,
            }),
        ),
        Format::Table => {
            let [before, after] =
                [before, after].map(|report| share(report.tally().score(), format));
            let (survivors, killed) = (diff.new_survivors.len(), diff.newly_killed.len());
            writeln!(
                out,
                "score {before} -> {after}, new survivors {survivors}, newly killed {killed}"
            )?;
            if survivors + killed > 0 {
                write!(out, "\n{}", changes_table(&diff, format))?;
            }
            Ok(())
        }
    })
    // A closed pipe must not turn a failed check into a success.
    .or_else(|failure| {
        if failure.is_closed_pipe() {
            Ok(())
        } else {
            Err(failure)
        }
    })?;
    check(&args, after, &diff)
}

fn check(args: &Args, after: &Report, diff: &Diff<'_>) -> Result<(), Failure> {
    let mut failures = Vec::new();
    if (args.fail_under.is_some() || args.fail_on_new_survivors) && after.is_unfinished() {
        failures.push("the later run is unfinished".to_owned());
    }
    match (args.fail_under, after.tally().score()) {
        (Some(_), None) => failures.push("the later run has no score".to_owned()),
        // The margin absorbs the rounding of a percentage.
        (Some(least), Some(score)) if score < least - 1e-12 => {
            failures.push(format!("the score, {score:.4}, is under {least:.4}"))
        }
        _ => {}
    }
    if args.fail_on_new_survivors && !diff.new_survivors.is_empty() {
        failures.push(format!(
            "{} mutant(s) newly survive",
            diff.new_survivors.len()
        ));
    }
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::new(Exit::CheckFailed, failures.join("; ")))
    }
}

fn changes_table(diff: &Diff<'_>, format: Format) -> Table {
    let mut table = Table::new(["mutant", "news", "before", "after", "location", "change"]);
    for (news, changes) in [
        ("new survivor", &diff.new_survivors),
        ("newly killed", &diff.newly_killed),
    ] {
        for (id, change) in abbreviate(changes.iter().map(|change| change.id))
            .iter()
            .zip(changes)
        {
            let (unlisted, text) = match format {
                Format::Table => ("-", brief_change(&change.mutant)),
                _ => ("", change.mutant.change()),
            };
            let [before, after] =
                [change.before, change.after].map(|status| status.unwrap_or(unlisted));
            table.push([id, news, before, after, &change.mutant.location(), &text]);
        }
    }
    table
}

fn changes_json(changes: &[Change<'_>]) -> Value {
    let change_json = |change: &Change<'_>| {
        let mut json = mutant_json(change.id, &change.mutant);
        json["before"] = json!(change.before);
        json["after"] = json!(change.after);
        json
    };
    changes.iter().map(change_json).collect()
}
