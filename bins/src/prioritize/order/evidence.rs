//! What is known before the tests run: coverage, earlier results and the change.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use testsift_collect::Options;
use testsift_core::{Change, Spectrum, SpectrumBuilder};
use testsift_coverage::{ErrorKind, Format, ReadOptions, TestReport, Warning, read_outcomes, sift};
use testsift_prioritize::{Configuration, ParameterMap, Strategy};
use testsift_project::{WorkFolder, changed_lines};

use super::names::{Roster, report_of};
use super::running;
use crate::collect::{CollectArgs, run_tests};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::{format_parser, warn};

const HEADING: &str = "What to order by";

#[derive(Debug, clap::Args)]
pub(super) struct EvidenceArgs {
    /// A project, per-test coverage or a test report. A project's coverage is collected once, and kept
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Durations and failures of an earlier run: JUnit XML or a folder of it. Repeat it, oldest first
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    history: Vec<PathBuf>,

    /// The change is what differs from this git revision [default: a project's uncommitted changes]
    #[arg(long, value_name = "REV", help_heading = HEADING)]
    since: Option<String>,

    /// Do not look at what has changed in the code
    #[arg(long, conflicts_with = "since", help_heading = HEADING)]
    no_changes: bool,

    /// The change is what differs between two configuration files: properties or Hadoop XML
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, requires = "parameters", help_heading = HEADING)]
    config: Vec<PathBuf>,

    /// The tests that read each parameter, as JSON: {"parameter": ["test", ...]}
    #[arg(long, value_name = "FILE", requires = "config", help_heading = HEADING)]
    parameters: Option<PathBuf>,

    /// The tests that exist now, one a line, to tell new and deleted ones; --run needs no list
    #[arg(long, value_name = "FILE", conflicts_with = "run", help_heading = HEADING)]
    tests: Option<PathBuf>,

    /// The coverage's format, instead of recognising it from the content
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(Format::ALL), ignore_case = true, help_heading = HEADING)]
    from: Option<Format>,

    /// The project that the coverage or the report is of [default: the current folder]
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    source_root: Option<PathBuf>,
}

pub(super) struct Known {
    pub(super) spectrum: Spectrum,
    /// Whether the tests ran just now, to collect the spectrum.
    pub(super) is_fresh: bool,
    /// How to run the project's tests.
    pub(super) options: Options,
    /// What earlier uses of `--run` left in the project.
    pub(super) last_run: Option<Spectrum>,
    history: Vec<(PathBuf, TestReport)>,
    change: Option<Change>,
    parameters: Option<(ParameterMap, Vec<String>)>,
    present: Option<Vec<String>>,
}

impl Known {
    pub(super) fn gather(
        args: &EvidenceArgs,
        collect: &CollectArgs,
        console: &Console,
    ) -> Result<Self, Failure> {
        let path = &args.path;
        let is_project =
            args.from.is_none() && path.is_dir() && !testsift_coverage::holds_coverage(path);
        let root = match &args.source_root {
            _ if is_project => path,
            Some(root) => root,
            None => Path::new("."),
        };
        let mut known = Self {
            spectrum: SpectrumBuilder::new().build(),
            is_fresh: false,
            options: collect.options(root),
            last_run: None,
            history: Vec::new(),
            change: match &args.since {
                Some(revision) => Some(changed_lines(root, revision)?),
                // A project need not be under git.
                None if is_project && !args.no_changes => changed_lines(root, "HEAD").ok(),
                None => None,
            },
            parameters: read_parameters(args)?,
            present: args.tests.as_deref().map(read_names).transpose()?,
        };
        for path in &args.history {
            known.history.push((path.clone(), read_outcomes(path)?));
        }
        if is_project {
            known.open_project(console)?;
        } else {
            known.read(args, console)?;
        }
        if args.since.is_some() && known.spectrum.element_count() == 0 {
            console.warn("without coverage, only their names tie tests to the change; run `testsift coverage collect`");
        }
        Ok(known)
    }

    fn open_project(&mut self, console: &Console) -> Result<(), Failure> {
        let root = &self.options.root;
        let saved = root.join(WorkFolder::NAME).join("spectrum.sift");
        self.last_run = running::last_run(root, &saved, console);
        if saved.is_file() {
            self.spectrum = sift::read(&saved)?;
        } else if self.history.is_empty()
            && testsift_collect::detect(&self.options).is_err()
            && let Ok(reports) = read_outcomes(root)
        {
            self.history.push((root.clone(), reports));
        } else if self.history.is_empty() && self.parameters.is_none() {
            console.note(
                "no coverage is saved yet, so all tests run once in their own order to collect it",
            );
            self.spectrum = run_tests(&self.options, console)?.spectrum;
            (self.is_fresh, self.last_run) = (true, None);
            if let Err(error) = sift::write(&self.spectrum, &saved) {
                console.warn(format_args!("the coverage was not saved: {error}"));
            }
        }
        Ok(())
    }

    fn read(&mut self, args: &EvidenceArgs, console: &Console) -> Result<(), Failure> {
        let mut options = ReadOptions::in_project(&self.options.root);
        options.format = args.from;
        match testsift_coverage::read_spectrum(&args.path, &options) {
            Ok(mut reading) => {
                // An order needs no outcomes.
                reading
                    .warnings
                    .retain(|warning| *warning != Warning::NoOutcomes);
                warn(&reading.warnings, console);
                self.spectrum = reading.spectrum;
            }
            Err(error) if matches!(error.kind, ErrorKind::WrongFormat { .. }) => {
                let report = read_outcomes(&args.path)?;
                self.history.insert(0, (args.path.clone(), report));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// The tests, with all that bears on their order.
    pub(super) fn roster(&self, console: &Console) -> Result<Roster<'_>, Failure> {
        let mut roster = Roster::new(&self.spectrum, &self.options);
        if let Some(run) = &self.last_run {
            roster.record(&report_of(run.tests()));
        }
        for (path, report) in &self.history {
            // Without coverage, each report may be of another module.
            if self.spectrum.test_count() > 0 {
                roster.check_fit(path, report)?;
            }
            roster.record(report);
        }
        if let Some(present) = &self.present {
            roster.keep_only(present);
        }
        if let Some((map, changed)) = &self.parameters {
            change_parameters(&mut roster, map, changed, console);
        }
        if let Some(change) = &self.change {
            roster.suite.change_code(change);
        }
        if roster.order(Strategy::Recorded, 0).is_empty() {
            return Err(Failure::new(Exit::NoTests, "there are no tests to order"));
        }
        if !roster.suite.is_timed() {
            console.note("no durations are known, so all tests are taken to be equally quick; give JUnit XML with --history");
        }
        Ok(roster)
    }
}

fn change_parameters(
    roster: &mut Roster<'_>,
    map: &ParameterMap,
    changed: &[String],
    console: &Console,
) {
    let tests = map.tests();
    if roster.suite.names().is_empty() {
        for test in &tests {
            roster.suite.add(test);
        }
    }
    let pairs = super::names::pairs(&roster.suite.names(), &tests);
    let mut unread = Vec::new();
    for parameter in changed {
        let names: HashSet<&str> = map.readers(parameter).collect();
        let readers = pairs
            .iter()
            .filter(|&&(_, mapped)| names.contains(tests[mapped]));
        let mut readers: Vec<usize> = readers.map(|&(test, _)| test).collect();
        readers.dedup();
        if readers.is_empty() {
            unread.push(parameter.as_str());
        }
        roster.suite.change_parameter(parameter, &readers);
    }
    if changed.is_empty() {
        console.warn("the two configuration files give every parameter the same value");
    } else if !unread.is_empty() {
        console.warn(format_args!("no known test reads {}", unread.join(", ")));
    }
}

/// The map, and the parameters that have changed.
fn read_parameters(args: &EvidenceArgs) -> Result<Option<(ParameterMap, Vec<String>)>, Failure> {
    let (Some(map), [old, new]) = (&args.parameters, args.config.as_slice()) else {
        return Ok(None);
    };
    let changed = Configuration::read(old)?.changed_in(&Configuration::read(new)?);
    Ok(Some((ParameterMap::read(map)?, changed)))
}

fn read_names(path: &Path) -> Result<Vec<String>, Failure> {
    let lines = testsift_files::open_text(path).and_then(|text| text.lines().collect());
    let lines: Vec<String> = lines.map_err(|cause| Failure::io(path, cause))?;
    let names = lines
        .iter()
        .flat_map(|line| line.split('\r'))
        .map(str::trim);
    Ok(names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect())
}
