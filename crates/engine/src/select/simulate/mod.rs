//! The loop of [`ask`](super::ask) with known verdicts, which ranks known faults after each.

mod experiment;
mod options;
mod simulation;
mod verdicts;

use testsift_core::{Progress, Spectrum};
use testsift_localize::{Fault, Level};
use testsift_process::Cancel;
use testsift_select::Scoreboard;

use self::experiment::Experiment;
pub use self::options::{Detail, Options};
pub use self::simulation::{Iteration, JudgedTest, Run, Simulation, Verdict};
use super::error::Error;
use super::subject::Subject;
use crate::faults::read_faults;
use crate::warning::Warning;

/// Makes a run for each metric, noise and start.
pub fn run(
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Simulation, Error> {
    let faults = options.faults.as_deref();
    let faults = faults
        .map(|file| read_faults(file, &options.subject.input.path))
        .transpose()?;
    let mut subject = Subject::load(&options.subject, false)?;
    subject.name = options.name.clone().unwrap_or(subject.name);
    let oracle = verdicts::oracle_file(options, &subject)?;
    let initial = subject.initial(oracle.is_some())?;
    let verdicts = verdicts::settle(&mut subject, oracle.as_deref(), options.skip_broken)?;

    let (spectrum, scoreboard) = (&subject.spectrum, subject.scoreboard(Level::Function)?);
    let (level, mut warnings) = (scoreboard.level(), subject.warnings.clone());
    let session = subject.session(&initial, level)?;
    let faults = faults.iter().flat_map(|faults| faults.iter());
    let faults =
        Vec::from_iter(faults.map(|it| (it.name.clone(), entries_of(it, spectrum, &scoreboard))));
    warnings.extend(check_faults(&faults)?);
    let experiment = Experiment::new(options, &subject, scoreboard, verdicts, faults);

    let settings = Vec::from_iter(options.selections.iter().flat_map(|selection| {
        (options.noises.iter()).map(|&noise| (selection.seeded(options.seed), noise))
    }));
    let starts = match options.each_failing {
        true => Vec::from_iter(spectrum.failing().map(Some)),
        false => vec![None],
    };
    progress.begin("Simulating", Some((starts.len() * settings.len()) as u64));
    let mut runs = Vec::new();
    for start in starts {
        let own = start
            .map(|test| subject.session(&[test], level))
            .transpose()?;
        for &(selection, noise) in &settings {
            if cancel.is_requested() {
                return Err(Error::Interrupted);
            }
            runs.push(experiment.run(own.as_ref().unwrap_or(&session).clone(), selection, noise));
            progress.advance(1);
        }
    }
    Ok(experiment.conclude(&initial, runs, warnings))
}

fn entries_of(fault: &Fault, spectrum: &Spectrum, scoreboard: &Scoreboard<'_>) -> Vec<usize> {
    let mut lines = fault.elements(spectrum);
    // `Class.method(I)` stands for its descriptor with any return type.
    if lines.is_empty() && fault.name.ends_with(')') {
        let ids = spectrum.element_ids();
        lines.extend(ids.filter(|&id| spectrum.element(id).to_string().starts_with(&fault.name)));
    }
    lines
        .into_iter()
        .map(|line| scoreboard.entry_of(line))
        .collect()
}

fn check_faults(faults: &[(String, Vec<usize>)]) -> Result<Vec<Warning>, Error> {
    let missing = faults.iter().filter(|(_, entries)| entries.is_empty());
    let missing = Vec::from_iter(missing.map(|(name, _)| name.clone()));
    if !faults.is_empty() && missing.len() == faults.len() {
        return Err(Error::FaultsNotCovered { faults: missing });
    }
    Ok(missing
        .into_iter()
        .map(|fault| Warning::FaultNotCovered { fault })
        .collect())
}
