//! `testsift mutation table` and `effectiveness`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use testsift_mutation::{Comparison, MutantId, Report, TableRow, Verdict, abbreviate};
use testsift_report::{Table, terminal_text};

use super::reports::{ReadArgs, brief_change, labels, mutant_json, path_text, share};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{Format, OutputArgs, emit, write_json};

#[derive(Debug, clap::Args)]
struct ComparedArgs {
    /// Reports that one tool made of the same code
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,

    /// How to write the result [default: table, or csv with --output]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write the result to this file; without --format, as CSV, adding .csv if need be
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift mutation table base.xml extended.xml -o live.csv")]
pub(super) struct TableArgs {
    /// Show killed mutants instead of live ones
    #[arg(long)]
    killed: bool,

    /// Name one class's Judy or Jumble mutants as the Defects4J analyzer scripts do
    #[arg(long, conflicts_with = "killed")]
    legacy_ids: bool,

    #[command(flatten)]
    compared: ComparedArgs,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift mutation effectiveness base.xml extended.xml")]
pub(super) struct EffectivenessArgs {
    /// Which report is the base, from 0; out of range, the nearest
    #[arg(
        long,
        value_name = "I",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    base_index: i64,

    #[command(flatten)]
    compared: ComparedArgs,
}

impl ComparedArgs {
    fn output(self) -> OutputArgs {
        let (format, output) = match (self.format, self.output) {
            (None, Some(mut file)) => {
                let is_plain = file != Path::new("-") && (file.is_file() || !file.exists());
                if is_plain
                    && !file
                        .extension()
                        .is_some_and(|end| end.eq_ignore_ascii_case("csv"))
                {
                    file.as_mut_os_string().push(".csv");
                }
                (Format::Csv, Some(file))
            }
            (format, output) => (format.unwrap_or_default(), output),
        };
        OutputArgs { format, output }
    }
}

pub(super) fn table(args: TableArgs, console: &Console) -> Result<(), Failure> {
    let (reports, hashes) = args
        .compared
        .read
        .read_hashed(&args.compared.reports, console)?;
    let verdict = if args.killed {
        Verdict::Killed
    } else {
        Verdict::Live
    };
    let mut rows = Comparison::new(&reports)?.table(verdict)?;
    let texts = if args.legacy_ids {
        rename_as_legacy(&reports, &mut rows)?
    } else {
        rows.iter().map(|row| row.mutant.to_string()).collect()
    };
    let (ids, labels) = (
        abbreviate(rows.iter().map(|row| row.id)),
        labels(&reports, &hashes),
    );
    let output = args.compared.output();
    emit(output.output.as_deref(), console, |out| {
        match output.format {
            Format::Json => {
                let row_json = |row: &TableRow<'_>| {
                    let mut json = mutant_json(row.id, &row.mutant);
                    json[verdict.name()] = json!(row.present);
                    json
                };
                let reports =
                    Value::from_iter(reports.iter().zip(&hashes).map(
                        |(report, hash)| json!({"path": path_text(report.path()), "hash": hash}),
                    ));
                write_json(
                    out,
                    &json!({"reports": reports, "mutants": Value::from_iter(rows.iter().map(row_json))}),
                )
            }
            Format::Csv => {
                let mut table = Table::new(
                    ["Mutant"]
                        .into_iter()
                        .chain(labels.iter().map(String::as_str)),
                );
                for ((row, id), text) in rows.iter().zip(&ids).zip(&texts) {
                    table.push([id.as_str()].into_iter().chain(marks(row, text, "")));
                }
                table.write_csv(out)
            }
            Format::Table => {
                for (label, report) in labels.iter().zip(&reports) {
                    writeln!(
                        out,
                        "{label} = {}",
                        terminal_text(&path_text(report.path()))
                    )?;
                }
                let header = ["mutant"]
                    .into_iter()
                    .chain(labels.iter().map(String::as_str));
                let mut table = Table::new(header.chain(["location", "change"]));
                for (row, id) in rows.iter().zip(&ids) {
                    let about = [row.mutant.location(), brief_change(&row.mutant)];
                    let cells = [id.as_str()]
                        .into_iter()
                        .chain(marks(row, verdict.name(), "-"));
                    table.push(cells.chain(about.iter().map(String::as_str)));
                }
                write!(out, "\n{table}")
            }
        }
    })?;
    if rows.is_empty() {
        console.note(format_args!(
            "no mutant is {} in any report",
            verdict.name()
        ));
    }
    Ok(())
}

fn marks<'a>(
    row: &'a TableRow<'_>,
    present: &'a str,
    absent: &'a str,
) -> impl Iterator<Item = &'a str> {
    row.present
        .iter()
        .map(move |&is_present| if is_present { present } else { absent })
}

/// Gives each row its legacy id, and returns the legacy texts.
fn rename_as_legacy(reports: &[Report], rows: &mut [TableRow<'_>]) -> Result<Vec<String>, Failure> {
    let mut legacy = HashMap::<MutantId, (MutantId, String)>::new();
    for report in reports {
        let problem = "--legacy-ids needs Judy or Jumble reports of one class; --class picks one";
        let names = report
            .legacy_ids()
            .ok_or_else(|| Failure::new(Exit::Usage, problem))?;
        let live = report
            .ids()
            .into_iter()
            .zip(report.mutants())
            .filter(|(_, mutant)| mutant.verdict() == Verdict::Live);
        for ((id, _), name) in live.zip(names) {
            legacy.entry(id).or_insert(name);
        }
    }
    let rename = |row: &mut TableRow<'_>| {
        let (id, text) = legacy
            .remove(&row.id)
            .unwrap_or((row.id, row.mutant.to_string()));
        row.id = id;
        text
    };
    Ok(rows.iter_mut().map(rename).collect())
}

pub(super) fn effectiveness(args: EffectivenessArgs, console: &Console) -> Result<(), Failure> {
    let (reports, hashes) = args
        .compared
        .read
        .read_hashed(&args.compared.reports, console)?;
    if reports.len() < 2 {
        return Err(Failure::new(
            Exit::Usage,
            "effectiveness needs two or more reports: a base, and those that extend it",
        ));
    }
    let base = usize::try_from(args.base_index).unwrap_or(0);
    let results = Comparison::new(&reports)?.effectiveness(base)?;
    if results.iter().any(|result| result.value.is_none()) {
        console.warn("the base suite leaves no mutant live, so effectiveness is undefined");
    }
    let output = args.compared.output();
    let columns = ["live_count", "live_total_count", "effectiveness"];
    let is_text = output.format == Format::Table;
    let mut table = Table::new(
        [if is_text { "hash" } else { "" }]
            .into_iter()
            .chain(columns)
            .chain(is_text.then_some("report")),
    );
    let mut json = Vec::new();
    for (index, label) in labels(&reports, &hashes).into_iter().enumerate() {
        let (result, path) = (results[index], path_text(reports[index].path()));
        let cells = [
            label,
            result.live.to_string(),
            result.base_live.to_string(),
            share(result.value, output.format),
        ];
        table.push(cells.iter().chain(is_text.then_some(&path)));
        json.push(json!({
            "path": path,
            "hash": hashes[index],
            "live_count": result.live,
            "live_total_count": result.base_live,
            "effectiveness": result.value,
        }));
    }
    output.show(console, &table, &json)
}
