//! `testsift campaign table`.

use std::path::{Path, PathBuf};

use testsift_campaign::{Average, Comparison, Means, Metric};
use testsift_report::Table;

use super::{decimal, default_results, read_curves};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{OutputArgs, write_file};

pub(super) const HELP: &str = r#"Examples:
  testsift campaign table experiments
  testsift campaign table "csv/Math Individual" "csv/Time Individual""#;

const ENDINGS: [&str; 2] = [
    " Line Coverage Percentage.csv",
    " Branch Coverage Percentage.csv",
];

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

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let paths = if args.paths.is_empty() {
        vec![default_results()]
    } else {
        args.paths.clone()
    };
    let (mut subjects, mut prefixes) = (Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() {
            subjects.extend(read_folder(path, args.complete, console)?);
        } else if !Path::new(&(prefix(&path) + ENDINGS[0])).exists() {
            let problem = "is neither a folder of results nor the start of the names of CSV files from `campaign plot`";
            return Err(Failure::new(
                Exit::Io,
                format_args!("{} {problem}", path.display()),
            ));
        } else if !prefixes.contains(&prefix(&path)) {
            prefixes.push(prefix(&path));
        }
    }
    for prefix in prefixes {
        let [lines, branches] =
            ENDINGS.map(|ending| Means::read(format!("{prefix}{ending}").as_ref()));
        subjects.push([lines?, branches?]);
    }

    let average = Average::new(&subjects)?;
    if !average.left_out.is_empty() {
        let left_out = average.left_out.join(", ");
        console.warn(format_args!(
            "left out {left_out}, which some projects lack"
        ));
    }
    let file = args.out_dir.join("csv").join("Average.csv");
    write_file(&file, |output| {
        output.write_all(average.to_csv().as_bytes())
    })?;
    console.note(format_args!("wrote {}", file.display()));
    args.output.show(console, &table(&average), &average)
}

/// A shell completes a prefix to the whole name of either file.
fn prefix(path: &Path) -> String {
    let path = path.to_string_lossy();
    let prefix = ENDINGS.iter().find_map(|ending| path.strip_suffix(ending));
    prefix.unwrap_or(path.trim_end()).to_owned()
}

/// The line and branch means of each subject of one experiment.
fn read_folder(
    folder: PathBuf,
    complete: bool,
    console: &Console,
) -> Result<Vec<[Means; 2]>, Failure> {
    let mut comparisons = Comparison::group(read_curves(&[folder], console)?)?;
    let is_complete =
        |comparison: &Comparison| comparison.experiment().eq_ignore_ascii_case("Complete");
    let complete = complete || comparisons.iter().all(is_complete);
    comparisons.retain(|comparison| is_complete(comparison) == complete);
    if comparisons.is_empty() {
        return Err(Failure::new(
            Exit::BadInput,
            "there are no results of the complete experiment",
        ));
    }
    let pair = |subject: &[Comparison]| match subject {
        [lines, branches] => Ok([lines, branches].map(Means::new)),
        _ => Err(Failure::new(
            Exit::BadInput,
            format_args!(
                "{} needs results for both lines and branches",
                subject[0].subject()
            ),
        )),
    };
    let together = |a: &Comparison, b: &Comparison| {
        (a.subject(), a.experiment()) == (b.subject(), b.experiment())
    };
    comparisons.chunk_by(together).map(pair).collect()
}

fn table(average: &Average) -> Table {
    let titles = ["Metric", "Limit (s)"].into_iter();
    let mut table = Table::new(titles.chain(average.lines.conditions().iter().map(String::as_str)));
    for (metric, means) in [
        (Metric::Line, &average.lines),
        (Metric::Branch, &average.branches),
    ] {
        for (limit, row) in means.rows() {
            let values = row.iter().map(|&mean| decimal(Some(mean)));
            table.push(
                [metric.to_string(), limit.to_string()]
                    .into_iter()
                    .chain(values),
            );
        }
    }
    table
}
