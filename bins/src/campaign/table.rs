//! `testsift campaign table`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::campaign::{AverageOptions, average};
use testsift_report::campaign::average_file;

use crate::console::Console;
use crate::exit::Failure;
use crate::output::{OutputArgs, write_file};

pub(super) const HELP: &str = r#"Examples:
  testsift campaign table experiments
  testsift campaign table "csv/Math Individual" "csv/Time Individual""#;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Folders of results, or how the names of `plot`'s CSV files start, such as "csv/Math
    /// Individual" [default: experiments if there is one, or else the current folder]
    #[arg(value_name = "PREFIX")]
    paths: Vec<PathBuf>,

    /// From a folder that has both experiments, take the complete one
    #[arg(short, long)]
    complete: bool,

    /// Where csv/ goes
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let mut options = AverageOptions::default();
    (options.paths, options.complete) = (args.paths, args.complete);
    let averaged = average(&options, console, &Cancel::current())?;
    console.warn_all(&averaged.warnings);
    let (name, text) = average_file(&averaged);
    let file = args.out_dir.join(name);
    write_file(&file, |output| output.write_all(text.as_bytes()))?;
    console.note(format_args!("wrote {}", file.display()));
    args.output.render(console, &averaged)
}
