//! `testsift mutation table` and `effectiveness`.

use std::path::{Path, PathBuf};

use testsift_engine::Cancel;
use testsift_engine::mutation::{self, EffectivenessOptions, TableOptions};

use super::reading::ReadArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::{Format, OutputArgs};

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
    fn output(&self) -> OutputArgs {
        let (format, output) = match (self.format, self.output.clone()) {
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
    let (output, mut options) = (args.compared.output(), TableOptions::default());
    (options.reports, options.reading) = (args.compared.reports, args.compared.read.into());
    (options.killed, options.legacy_ids) = (args.killed, args.legacy_ids);
    let table = mutation::tabulate(&options, console, &Cancel::current())?;
    console.warn_all(&table.warnings);
    output.render(console, &table)?;
    if table.mutants.is_empty() {
        let verdict = table.verdict.name();
        console.note(format_args!("no mutant is {verdict} in any report"));
    }
    Ok(())
}

pub(super) fn effectiveness(args: EffectivenessArgs, console: &Console) -> Result<(), Failure> {
    let (output, mut options) = (args.compared.output(), EffectivenessOptions::default());
    (options.reports, options.reading) = (args.compared.reports, args.compared.read.into());
    options.base = usize::try_from(args.base_index).unwrap_or(0);
    let effectiveness = mutation::effectiveness(&options, console, &Cancel::current())?;
    console.warn_all(&effectiveness.warnings);
    output.render(console, &effectiveness)
}
