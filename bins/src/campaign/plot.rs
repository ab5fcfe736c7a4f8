//! `testsift campaign plot`.

use std::path::PathBuf;

use testsift_campaign::{Comparison, Means};
use testsift_report::terminal_text;

use super::charts::Chart;
use super::findings::{Findings, Rows};
use super::{default_results, page, read_curves};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{Format, OutputArgs, emit, write_file, write_plot};

pub(super) const HELP: &str = "Examples:
  testsift campaign plot experiments --html report.html
  testsift campaign plot -l Time_Individual_Randoop_Line.txt Time_Individual_DigDog_Line.txt";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Folders of results, or the data files of one project, experiment and metric
    /// [default: experiments if there is one, or else the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Draw lines through the means, with 95% confidence bands, instead of boxes
    #[arg(short, long)]
    line: bool,

    /// Draw lines through the medians, which a stray trial does not move
    #[arg(long)]
    median: bool,

    /// The kind of picture
    #[arg(
        long,
        value_name = "KIND",
        value_enum,
        default_value_t,
        ignore_case = true
    )]
    image: Image,

    /// Where csv/ and plots/ go
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,

    /// Also write one page with the verdicts, plots and tests
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Also write the data files into this folder, with their limits merged and sorted
    #[arg(long, value_name = "DIR")]
    write_data: Option<PathBuf>,

    /// Show each time limit: mean, confidence interval, median, Mann-Whitney U and A12
    #[arg(long)]
    by_limit: bool,

    /// The condition that the others are tested against at each limit [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,

    /// Add +small-tests to the first condition's name, and write under smalltestData/
    #[arg(short, long)]
    small_tests: bool,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Image {
    #[default]
    Png,
    Svg,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let comparisons = args.comparisons(console)?;
    let findings = Findings::new(&comparisons, args.baseline(&comparisons)?);
    for comparison in &comparisons {
        warn_of_gaps(comparison, console);
        args.write_files(comparison, console)?;
    }
    if let Some(file) = &args.html {
        let html = page::html(&findings).map_err(|error| Failure::new(Exit::BadInput, error))?;
        write_file(file, |output| output.write_all(html.as_bytes()))?;
        console.note(format_args!("wrote {}", file.display()));
    }

    let rows = if args.by_limit {
        Rows::Limits
    } else {
        Rows::Conditions
    };
    if args.output.format != Format::Table {
        return args
            .output
            .show(console, &rows.table(&findings.comparisons, true), &findings);
    }
    emit(args.output.output.as_deref(), console, |output| {
        write!(
            output,
            "{}",
            rows.table(&findings.comparisons, comparisons.len() > 1)
        )?;
        findings.verdicts.iter().try_for_each(|judgement| {
            let text = format!("{}\n  {}", judgement.heading(), judgement.summary);
            writeln!(output, "\n{}", terminal_text(&text))
        })
    })
}

impl Args {
    fn comparisons(&self, console: &Console) -> Result<Vec<Comparison>, Failure> {
        let paths = if self.paths.is_empty() {
            vec![default_results()]
        } else {
            self.paths.clone()
        };
        let mut curves = read_curves(&paths, console)?;
        if let Some(first) = curves.first_mut().filter(|_| self.small_tests) {
            first.condition.push_str("+small-tests");
        }
        if paths.iter().all(|path| !path.is_dir()) {
            return Ok(vec![Comparison::new(curves)?]);
        }
        Ok(Comparison::group(curves)?)
    }

    /// The baseline as the results spell it.
    fn baseline<'a>(&self, comparisons: &'a [Comparison]) -> Result<Option<&'a str>, Failure> {
        let Some(wanted) = &self.baseline else {
            return Ok(None);
        };
        let mut curves = comparisons.iter().flat_map(Comparison::curves);
        match curves.find(|curve| curve.condition.to_lowercase() == wanted.to_lowercase()) {
            Some(curve) => Ok(Some(&curve.condition)),
            None => Err(Failure::new(
                Exit::Usage,
                format_args!("the results have no condition `{wanted}`"),
            )),
        }
    }

    fn write_files(&self, comparison: &Comparison, console: &Console) -> Result<(), Failure> {
        let chart = match (self.median, self.line) {
            (true, _) => Chart::Medians,
            (_, true) => Chart::Means,
            _ => Chart::Boxes,
        };
        let extension = match self.image {
            Image::Png => "png",
            Image::Svg => "svg",
        };
        let folder = self.out_dir.join(if self.small_tests {
            "smalltestData"
        } else {
            ""
        });
        let folder = folder.strip_prefix(".").unwrap_or(&folder);
        let title = comparison.title();
        let csv = folder.join("csv").join(format!("{title}.csv"));
        let plot = folder.join("plots").join(format!("{title}.{extension}"));
        write_file(&csv, |output| {
            output.write_all(Means::new(comparison).to_csv().as_bytes())
        })?;
        write_plot(&plot, &chart.of(comparison))?;
        console.note(format_args!(
            "wrote {} and {}",
            csv.display(),
            plot.display()
        ));

        if let Some(folder) = &self.write_data {
            let mut measured = comparison
                .curves()
                .iter()
                .filter(|curve| curve.measured() > 0);
            measured.try_for_each(|curve| curve.write(folder))?;
        }
        Ok(())
    }
}

fn warn_of_gaps(comparison: &Comparison, console: &Console) {
    let (title, shared) = (comparison.title(), comparison.shared_limits());
    let partial: Vec<String> = (comparison.limits().iter())
        .filter(|limit| shared.binary_search(limit).is_err())
        .map(u64::to_string)
        .collect();
    if !partial.is_empty() {
        console.warn(format_args!(
            "{title}: some conditions lack {} s, which is left out of the CSV file and the areas",
            partial.join(", ")
        ));
    }
}
