//! `testsift mutation summary`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use testsift_mutation::{Mutant, MutantId, Report, Tally, abbreviate};
use testsift_report::{Table, terminal_text};

use super::reports::{ReadArgs, brief_change, labels, mutant_json, path_text, share, tally_json};
use crate::console::Console;
use crate::exit::Failure;
use crate::output::{Format, OutputArgs, emit, write_json};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  testsift mutation summary target/pit-reports/mutations.xml
  testsift mutation summary mutants.out --by file")]
pub(super) struct Args {
    /// Report files or folders
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,

    /// Also list the mutants, killed ones first
    #[arg(long, conflicts_with = "by")]
    full: bool,

    /// Also score each file or operator
    #[arg(long, value_enum, ignore_case = true)]
    by: Option<Group>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Group {
    File,
    Operator,
}

const COUNTS: [&str; 5] = ["total", "killed", "live", "score", "unscored"];
const MUTANT_COLUMNS: [&str; 5] = ["mutant", "verdict", "status", "location", "change"];

/// What is shown of a report beyond its totals.
enum Detail<'a> {
    Nothing,
    Groups(&'static str, BTreeMap<String, Tally>),
    Mutants(Vec<(MutantId, Mutant<'a>)>),
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let (reports, hashes) = args.read.read_hashed(&args.reports, console)?;
    let details = reports
        .iter()
        .map(|report| Detail::of(report, args, console));
    let details = details.collect::<Result<Vec<_>, _>>()?;
    emit(args.output.output.as_deref(), console, |out| {
        match args.output.format {
            Format::Json => {
                let each = reports.iter().zip(&hashes).zip(&details);
                write_json(
                    out,
                    &Vec::from_iter(
                        each.map(|((report, hash), detail)| to_json(report, hash, detail)),
                    ),
                )
            }
            Format::Csv => to_csv(&reports, &hashes, &details).write_csv(out),
            Format::Table => {
                for (index, label) in labels(&reports, &hashes).iter().enumerate() {
                    if index > 0 {
                        writeln!(out)?;
                    }
                    write_text(out, &reports[index], label, &details[index])?;
                }
                Ok(())
            }
        }
    })
}

impl<'a> Detail<'a> {
    fn of(report: &'a Report, args: &Args, console: &Console) -> Result<Self, Failure> {
        Ok(match args.by {
            Some(Group::File) => Self::Groups("file", report.by_file()),
            Some(Group::Operator) => Self::Groups("operator", report.by_operator()?),
            None if args.full => {
                if !report.tool().lists_killed() {
                    console.note(format_args!(
                        "{} lists only live mutants, and counts the killed ones",
                        report.tool()
                    ));
                }
                let mut mutants: Vec<_> = report.ids().into_iter().zip(report.mutants()).collect();
                mutants.sort_by_key(|(_, mutant)| mutant.verdict());
                Self::Mutants(mutants)
            }
            None => Self::Nothing,
        })
    }

    /// The header and the rows.
    fn cells(&self, format: Format) -> Option<(Vec<&str>, Vec<Vec<String>>)> {
        match self {
            Self::Nothing => None,
            Self::Groups(title, tallies) => {
                let row = |(name, tally): (&String, _)| {
                    [vec![name.clone()], counts(tally, format)].concat()
                };
                Some((
                    [&[*title][..], &COUNTS].concat(),
                    tallies.iter().map(row).collect(),
                ))
            }
            Self::Mutants(mutants) => {
                let row = |(id, (_, mutant)): (String, &(_, Mutant<'_>))| {
                    let change = if format == Format::Table {
                        brief_change(mutant)
                    } else {
                        mutant.change()
                    };
                    vec![
                        id,
                        mutant.verdict().name().to_owned(),
                        mutant.status_name.to_owned(),
                        mutant.location(),
                        change,
                    ]
                };
                let ids = abbreviate(mutants.iter().map(|(id, _)| id));
                Some((
                    MUTANT_COLUMNS.to_vec(),
                    ids.into_iter().zip(mutants).map(row).collect(),
                ))
            }
        }
    }
}

fn counts(tally: &Tally, format: Format) -> Vec<String> {
    let [total, killed, live, unscored] =
        [tally.total(), tally.killed, tally.live, tally.unscored].map(|count| count.to_string());
    vec![total, killed, live, share(tally.score(), format), unscored]
}

fn write_text(
    out: &mut dyn Write,
    report: &Report,
    label: &str,
    detail: &Detail<'_>,
) -> io::Result<()> {
    let tally = report.tally();
    let mut field =
        |name: &str, value: String| writeln!(out, "{name:<9} {}", terminal_text(&value));
    field(
        "report",
        format!("{} ({}, {label})", report.path().display(), report.tool()),
    )?;
    let is_java = report.mutants().all(|mutant| !mutant.class.is_empty());
    match (Vec::from_iter(report.units()).as_slice(), is_java) {
        ([], _) => {}
        ([unit], _) => field(if is_java { "class" } else { "file" }, (*unit).to_owned())?,
        (units, _) => field(
            if is_java { "classes" } else { "files" },
            units.len().to_string(),
        )?,
    }
    field("total", tally.total().to_string())?;
    let statuses = report.statuses();
    for (name, count) in [
        ("killed", tally.killed),
        ("live", tally.live),
        ("unscored", tally.unscored),
    ] {
        let own = statuses
            .iter()
            .filter(|((status, _), _)| status.verdict().name() == name);
        let parts = Vec::from_iter(own.map(|((_, status), count)| format!("{status} {count}")));
        match count {
            0 if name == "unscored" => {}
            0 => field(name, count.to_string())?,
            _ => field(name, format!("{count} ({})", parts.join(", ")))?,
        }
    }
    let score = match (tally.score(), tally.covered_score()) {
        (None, _) => "undefined: no mutant is killed or live".to_owned(),
        (Some(all), Some(covered)) if tally.uncovered > 0 => {
            format!("{all:.4} ({covered:.4} of the covered mutants)")
        }
        (Some(all), _) => format!("{all:.4}"),
    };
    field("score", score)?;
    if !report.tool().lists_killed() {
        field("listed", "only live mutants".to_owned())?;
    }
    if let Some((header, rows)) = detail.cells(Format::Table) {
        let mut table = Table::new(header);
        rows.into_iter().for_each(|row| table.push(row));
        write!(out, "\n{table}")?;
    }
    Ok(())
}

fn to_csv(reports: &[Report], hashes: &[String], details: &[Detail<'_>]) -> Table {
    let mut table = None;
    for ((report, hash), detail) in reports.iter().zip(hashes).zip(details) {
        let totals = || (COUNTS.to_vec(), vec![counts(&report.tally(), Format::Csv)]);
        let (header, rows) = detail.cells(Format::Csv).unwrap_or_else(totals);
        let table =
            table.get_or_insert_with(|| Table::new(["path", "hash", "tool"].iter().chain(&header)));
        let origin = [
            path_text(report.path()),
            hash.clone(),
            report.tool().to_string(),
        ];
        rows.iter()
            .for_each(|row| table.push(origin.iter().chain(row)));
    }
    table.unwrap_or_else(|| Table::new(COUNTS))
}

fn to_json(report: &Report, hash: &str, detail: &Detail<'_>) -> Value {
    let mut json = tally_json(&report.tally());
    json["tool"] = json!(report.tool().name());
    json["path"] = json!(path_text(report.path()));
    json["hash"] = json!(Some(hash).filter(|hash| !hash.is_empty()));
    json["units"] = json!(report.units());
    json["statuses"] = report
        .statuses()
        .into_iter()
        .map(|((_, name), count)| (name, count))
        .collect();
    json["lists_killed"] = json!(report.tool().lists_killed());
    json["unfinished"] = json!(report.is_unfinished());
    match detail {
        Detail::Nothing => {}
        Detail::Groups(title, tallies) => {
            json[format!("by_{title}")] = tallies
                .iter()
                .map(|(name, tally)| (name, tally_json(tally)))
                .collect();
        }
        Detail::Mutants(mutants) => {
            let with_status = |(id, mutant): &(MutantId, Mutant<'_>)| {
                let mut json = mutant_json(*id, mutant);
                json["verdict"] = json!(mutant.verdict().name());
                json["status"] = json!(mutant.status_name);
                json
            };
            json["mutants"] = mutants.iter().map(with_status).collect();
        }
    }
    json
}
