//! `testsift select simulate`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::select::Selection;
use testsift_engine::select::simulate::{self, Detail, Options};
use testsift_report::select::{result_files, simulation_json, simulation_table, write_simulation};

use super::subject::{SubjectArgs, parse_chance};
use crate::console::Console;
use crate::exit::Failure;
use crate::output::{Format, OutputArgs, emit, emit_data, write_file, write_json};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift select simulate spectrum.csv --faults faults.txt --budget 10
  testsift select simulate spectrum.csv --faults faults.txt -s FDG:0.5,Prox -n 0,0.3 --results runs")]
pub(super) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,

    /// The known faults, one function, `path:line` or element per line
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,

    /// How many tests to ask about [default: 3, or 20 with --each-failing]
    #[arg(short, long, visible_alias = "iter", value_name = "N")]
    budget: Option<usize>,

    /// The metrics: FDG:alpha, Split, Cover, DDU, EntBug, Total, Add, RAPTER, TfD, FLINT, Prox, S3, Random
    #[arg(
        short,
        long,
        short_alias = 'm',
        visible_alias = "metric",
        value_name = "METRIC,..."
    )]
    #[arg(default_value = "FDG:0.5", value_delimiter = ',')]
    selection: Vec<Selection>,

    /// The chance that an answer is wrong; several give a run each
    #[arg(short, long, value_name = "P,...", default_value = "0", value_delimiter = ',', value_parser = parse_chance)]
    noise: Vec<f64>,

    /// The seed of the noise and of Random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Make one run for each failing test, starting from that test alone
    #[arg(long, conflicts_with = "initial")]
    each_failing: bool,

    /// The verdicts on the tests that have none: any test report [default: a generated suite's own]
    #[arg(long, value_name = "FILE")]
    oracle: Option<PathBuf>,

    /// Get no answer on a test that is broken on the fixed version, instead of `fail`
    #[arg(long)]
    skip_broken: bool,

    /// Write the summary, oracle, tests, ranks and runs files into this folder
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,

    /// Write the covmat file too: every test by every line, which can be gigabytes
    #[arg(long, requires = "results")]
    covmat: bool,

    /// What those files call the subject, such as Lang-1 [default: from PATH]
    #[arg(long)]
    name: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let output = args.output.output.as_deref();
    let (output, results) = match output.filter(|path| path.is_dir()) {
        Some(folder) => (None, Some(folder)),
        None => (output, args.results.as_deref()),
    };
    let mut options = Options::new(args.subject.options());
    options.faults.clone_from(&args.faults);
    options.budget = args.budget;
    options.selections.clone_from(&args.selection);
    options.noises.clone_from(&args.noise);
    options.seed = args.seed;
    options.each_failing = args.each_failing;
    options.oracle.clone_from(&args.oracle);
    options.skip_broken = args.skip_broken;
    options.name.clone_from(&args.name);
    options.detail = match results {
        Some(_) if args.covmat => Detail::Coverage,
        Some(_) => Detail::Entries,
        None => Detail::Faults,
    };
    let simulation = simulate::run(&options, console, &Cancel::current())?;
    console.warn_all(&simulation.warnings);
    if let Some(folder) = results {
        for file in result_files(&simulation) {
            write_file(&folder.join(file.name()), |output| file.write(output))?;
        }
        console.note(format_args!(
            "wrote the result files into {}",
            folder.display()
        ));
    }
    let emit = if args.output.format == Format::Csv {
        emit_data
    } else {
        emit
    };
    emit(
        output,
        console,
        |output: &mut dyn std::io::Write| match args.output.format {
            Format::Table => write_simulation(&simulation, output),
            Format::Csv => simulation_table(&simulation).write_csv(output),
            Format::Json => write_json(output, &simulation_json(&simulation)),
        },
    )
}
