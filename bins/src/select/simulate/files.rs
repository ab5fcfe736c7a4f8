//! The CSV files of a simulation, with the columns of the FDG artifact's tables.

use std::io::{self, Write};
use std::path::Path;

use testsift_core::{Outcome, TestId};
use testsift_report::{Table, spreadsheet_text};
use testsift_select::{Selection, Standings, study};

use super::{Experiment, Run};
use crate::exit::Failure;
use crate::output::write_file;
use crate::select::summarize::RUNS_MARK;

pub(super) fn write(
    experiment: &Experiment<'_>,
    runs: &[Run],
    folder: &Path,
) -> Result<(), Failure> {
    let file = |kind: &str| {
        let name = format!("{}{kind}.csv", experiment.subject.name);
        folder.join(name.replace(
            |character: char| !character.is_alphanumeric() && !"._-".contains(character),
            "_",
        ))
    };
    let save = |kind: &str, table: Table| write_file(&file(kind), |output| table.write_csv(output));
    save("-summary", experiment.summary_table())?;
    save("-oracle", experiment.oracle_table())?;
    write_file(&file("-covmat"), |output| experiment.write_matrix(output))?;
    for run in runs {
        let setting = experiment.setting(run);
        save(&format!("-tests-{setting}"), experiment.tests_table(run))?;
        save(&format!("-ranks-{setting}"), experiment.ranks_table(run))?;
        if !experiment.faults.is_empty() {
            save(&format!("{RUNS_MARK}{setting}"), experiment.runs_table(run))?;
        }
    }
    Ok(())
}

impl Experiment<'_> {
    /// All that sets a run apart from others on the subject, so that none overwrites another.
    fn setting(&self, run: &Run) -> String {
        let is_random = run.noise > 0.0 || matches!(run.selection, Selection::Random(_));
        let formula = self.args.subject.label();
        let parts = [
            Some(run.selection.to_string()),
            (!formula.is_empty()).then_some(formula),
            (run.noise > 0.0).then(|| format!("noise_{}", run.noise)),
            (is_random && self.args.seed != 0).then(|| format!("seed_{}", self.args.seed)),
            self.subject
                .suite
                .as_ref()
                .map(|(_, manifest)| format!("suite_{}", manifest.id)),
            self.args
                .each_failing
                .then(|| format!("start_{}", run.initial[0].index())),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("_")
    }

    fn summary_table(&self) -> Table {
        let mut table = Table::new(["name", "value"]);
        for (measure, value) in self.summary() {
            table.push([measure.to_owned(), value.to_string()]);
        }
        table
    }

    /// The initial tests and then the candidates, each with its origin.
    fn origins(&self) -> impl Iterator<Item = (&str, TestId)> {
        let spectrum = &self.subject.spectrum;
        let mut is_candidate: Vec<bool> = self
            .verdicts
            .iter()
            .map(|&verdict| verdict != Outcome::Skipped)
            .collect();
        self.initial
            .iter()
            .for_each(|test| is_candidate[test.index()] = false);
        let candidates = spectrum
            .test_ids()
            .filter(move |test| is_candidate[test.index()]);
        (self.initial.iter().map(|&test| ("initial_test", test))).chain(candidates.map(|test| {
            (
                spectrum.test(test).file.as_deref().unwrap_or("candidate"),
                test,
            )
        }))
    }

    fn oracle_table(&self) -> Table {
        let mut table = Table::new(["origin", "name", "value"]);
        for (origin, test) in self.origins() {
            table.push([
                origin,
                self.test_name(test),
                code(self.verdicts[test.index()]),
            ]);
        }
        table
    }

    /// A row at a time, as the whole can be gigabytes.
    fn write_matrix(&self, output: &mut dyn Write) -> io::Result<()> {
        let spectrum = &self.subject.spectrum;
        let mut writer = csv::Writer::from_writer(output);
        let lines = spectrum
            .elements()
            .map(|line| spreadsheet_text(&line.to_string()).into_owned());
        writer.write_record(
            ["origin", "name"]
                .map(str::to_owned)
                .into_iter()
                .chain(lines),
        )?;
        let mut cells = vec!["0"; spectrum.element_count()];
        for (origin, test) in self.origins() {
            cells.fill("0");
            spectrum
                .row(test)
                .runs()
                .for_each(|run| cells[run].fill("1"));
            let labels = [origin, self.test_name(test)].map(spreadsheet_text);
            writer.write_record(
                labels
                    .iter()
                    .map(AsRef::as_ref)
                    .chain(cells.iter().copied()),
            )?;
        }
        writer.flush()
    }

    fn tests_table(&self, run: &Run) -> Table {
        let mut table = Table::new(["iteration", "test", "fitness", "oracle", "response"]);
        for (question, iteration) in run.questions.iter().zip(1_usize..) {
            let (name, fitness) = (self.test_name(question.test), question.fitness.to_string());
            table.push([
                &iteration.to_string(),
                name,
                &fitness,
                code(question.oracle),
                code(question.response),
            ]);
        }
        table
    }

    fn ranks_table(&self, run: &Run) -> Table {
        let titles = (0..run.standings.len())
            .flat_map(|iteration| [format!("rank-{iteration}"), format!("score-{iteration}")]);
        let mut table = Table::new(
            ["method", "is_buggy"]
                .map(str::to_owned)
                .into_iter()
                .chain(titles),
        );
        for entry in 0..self.scoreboard.entries() {
            let is_buggy = self
                .faults
                .iter()
                .any(|(_, entries)| entries.contains(&entry));
            let labels = [
                self.scoreboard.name(entry),
                if is_buggy { "True" } else { "False" }.to_owned(),
            ];
            let history = run.standings.iter().flat_map(|standings| {
                [
                    standings.rank(entry).to_string(),
                    standings.score(entry).to_string(),
                ]
            });
            table.push(labels.into_iter().chain(history));
        }
        table
    }

    fn runs_table(&self, run: &Run) -> Table {
        let name = self.subject.name.as_str();
        let (project, bug) = name
            .rsplit_once('-')
            .filter(|(_, bug)| bug.parse::<u32>().is_ok())
            .unwrap_or(("", name));
        let mut record = study::Run::default();
        record.metric = run.selection.to_string();
        record.formula = self.args.subject.label();
        record.noise = run.noise;
        record.suite = self.args.subject.id.clone();
        if let Some((_, manifest)) = &self.subject.suite {
            (record.suite, record.time_budget) = (manifest.id.clone(), Some(manifest.budget));
        }
        (record.project, record.bug) = (project.to_owned(), bug.to_owned());
        // Two faults in one function are one faulty function.
        let shared: Vec<bool> = (self.faults.iter().enumerate())
            .map(|(index, (_, entries))| {
                self.faults[..index]
                    .iter()
                    .any(|(_, earlier)| earlier.iter().any(|entry| entries.contains(entry)))
            })
            .collect();
        let ranks = |standings: &Standings| {
            let ranks = self.ranks(standings).into_iter().zip(&shared);
            ranks
                .filter_map(|(rank, shared)| rank.filter(|_| !shared))
                .collect()
        };
        record.ranks = run.standings.iter().map(ranks).collect();
        record.full_ranks = ranks(&self.full);

        let (titles, cells): (Vec<_>, Vec<_>) = record.row().into_iter().unzip();
        let mut table = Table::new(titles);
        table.push(cells);
        table
    }
}

/// The artifact's numbers for a verdict.
fn code(verdict: Outcome) -> &'static str {
    match verdict {
        Outcome::Failed => "0",
        Outcome::Passed => "1",
        _ => "3",
    }
}
