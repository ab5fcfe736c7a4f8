//! `testsift generate tests`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::generate::suite;
use testsift_engine::generate::tests::{self, Options};

use crate::collect::CollectArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift generate tests --java-home ~/jdk8 --budget 180
  testsift generate tests --danger-aware --id second --seed 2 --fixed ../repaired")]
pub(super) struct Args {
    /// A Maven project, a Defects4J checkout or a pytest project, with a failing test
    #[arg(default_value = ".")]
    path: PathBuf,

    /// How long to search, shared among the targets; start-up and minimising come on top
    #[arg(short, long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,

    /// The generator's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The suite's name; an earlier suite of that name is replaced
    #[arg(short, long, default_value = "1", value_parser = suite::parse_id)]
    id: String,

    /// The project with its fault fixed: a test that fails there has recorded wrong behaviour
    #[arg(long, value_name = "PATH")]
    fixed: Option<PathBuf>,

    /// Aim only at the N most suspicious files [default: all that the failing tests run]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,

    /// How many more times to run the new tests, to find the flaky ones
    #[arg(long, value_name = "N", default_value_t = 2)]
    repeat: u32,

    /// Leave the project's passing tests out of the suite's coverage
    #[arg(long)]
    failing_only: bool,

    /// Pass an option on to EvoSuite or Pynguin; repeat for more
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    generator_arg: Vec<String>,

    #[command(flatten)]
    output: OutputArgs,

    /// The JDK for EvoSuite and its tests, which for EvoSuite 1.0.6 must be Java 8 [default: JAVA_HOME]
    #[arg(long, value_name = "DIR", help_heading = "Java")]
    java_home: Option<PathBuf>,

    /// EvoSuite's jar [default: 1.0.6, which Maven fetches]
    #[arg(long, value_name = "JAR", help_heading = "Java")]
    evosuite: Option<PathBuf>,

    /// The interpreter that has Pynguin, pytest and the project's dependencies [default: the virtualenv's]
    #[arg(long, value_name = "PROGRAM", help_heading = "Python")]
    python: Option<PathBuf>,

    /// Accept that Pynguin runs your code with random inputs; PYNGUIN_DANGER_AWARE does too
    #[arg(long, help_heading = "Python")]
    danger_aware: bool,

    #[command(flatten)]
    collect: CollectArgs,
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let mut options = Options::new(&args.path);
    options.collect = args.collect.options(&args.path);
    (options.budget, options.seed, options.id) = (args.budget.into(), args.seed, args.id);
    (options.fixed, options.top, options.repeats) = (args.fixed, args.top, args.repeat);
    (options.failing_only, options.generator_arguments) = (args.failing_only, args.generator_arg);
    (options.java_home, options.evosuite) = (args.java_home, args.evosuite);
    (options.python, options.danger_aware) = (args.python, args.danger_aware);
    let generated = tests::run(&options, console, &Cancel::current())?;
    console.warn_all(&generated.warnings);
    args.output.render(console, &generated)?;
    console.note(format_args!(
        "to judge the tests that tell the most: testsift select ask {}",
        generated.folder.display()
    ));
    Ok(())
}
