//! What all runs on one subject share.

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, TestId};
use testsift_select::{Oracle, Question, Scoreboard, Selection, Session, Standings, study};

use super::options::{Detail, Options};
use super::simulation::{Iteration, JudgedTest, Run, Simulation};
use crate::select::subject::Subject;
use crate::warning::Warning;

pub(super) struct Experiment<'a> {
    options: &'a Options,
    subject: &'a Subject<'a>,
    scoreboard: Scoreboard<'a>,
    /// The true verdict on each test. A skipped one takes no part, and an unknown one is broken.
    verdicts: Vec<Outcome>,
    /// Each fault's name, and the entries in which it can be found.
    faults: Vec<(String, Vec<usize>)>,
    /// With every verdict known.
    full: Standings,
}

impl<'a> Experiment<'a> {
    pub(super) fn new(
        options: &'a Options,
        subject: &'a Subject<'a>,
        scoreboard: Scoreboard<'a>,
        verdicts: Vec<Outcome>,
        faults: Vec<(String, Vec<usize>)>,
    ) -> Self {
        let mut judged = subject.spectrum.clone();
        for (test, &verdict) in judged.tests_mut().iter_mut().zip(&verdicts) {
            test.outcome = verdict;
        }
        let known = Vec::from_iter(judged.failing().chain(judged.passing()));
        let mut scores = options.subject.formula().scores(&judged);
        let priors = subject.priors(&judged, &known, scoreboard.level());
        scores
            .iter_mut()
            .zip(priors)
            .for_each(|(score, prior)| *score *= prior);
        Self {
            full: scoreboard.standings(&scores),
            options,
            subject,
            scoreboard,
            verdicts,
            faults,
        }
    }

    pub(super) fn run(&self, mut session: Session<'_>, selection: Selection, noise: f64) -> Run {
        let Options {
            budget,
            each_failing,
            seed,
            ..
        } = *self.options;
        let budget = budget.unwrap_or(if each_failing { 20 } else { 3 });
        let oracle = Oracle::new(self.verdicts.iter().copied()).with_noise(noise, seed);
        let mut iterations = vec![self.iteration(&session, None)];
        while iterations.len() <= budget
            && let Some(question) = oracle.answer_next(&mut session, &selection)
        {
            iterations.push(self.iteration(&session, Some(question)));
        }
        Run {
            setting: self.setting(selection, noise, session.initial()[0]),
            seed,
            initial: session
                .initial()
                .iter()
                .map(|&test| self.name(test))
                .collect(),
            record: self.record(selection, noise, &iterations),
            iterations,
        }
    }

    pub(super) fn conclude(
        &self,
        initial: &[TestId],
        runs: Vec<Run>,
        warnings: Vec<Warning>,
    ) -> Simulation {
        let (spectrum, detail) = (&self.subject.spectrum, self.options.detail);
        let is_faulty = |entry| {
            self.faults
                .iter()
                .any(|(_, entries)| entries.contains(&entry))
        };
        let lines = spectrum.elements().filter(|_| detail >= Detail::Coverage);
        Simulation {
            subject: self.subject.name.clone(),
            summary: self.summary().into(),
            faults: self.faults.iter().map(|(name, _)| name.clone()).collect(),
            full_ranks: self.ranks(&self.full),
            runs,
            tests: if detail >= Detail::Entries {
                self.tests(initial)
            } else {
                Vec::new()
            },
            entries: (self
                .kept_entries()
                .map(|it| (self.scoreboard.name(it), is_faulty(it))))
            .collect(),
            lines: lines.map(|line| line.to_string()).collect(),
            warnings,
        }
    }

    fn iteration(&self, session: &Session<'_>, question: Option<Question>) -> Iteration {
        let standings = self
            .scoreboard
            .standings(&session.scores(self.options.subject.formula()));
        let mut initial = session.initial().iter().copied();
        let start = || initial.find(|&test| self.subject.spectrum.test(test).failed());
        let test = question.map(|it| it.test).or_else(start);
        Iteration {
            test: test.map(|test| self.name(test)).unwrap_or_default(),
            fitness: question.map(|it| it.fitness),
            oracle: question.map(|it| it.oracle.into()),
            response: question.map(|it| it.response.into()),
            ranks: self.ranks(&standings),
            standings: (self
                .kept_entries()
                .map(|it| (standings.rank(it), standings.score(it))))
            .collect(),
        }
    }

    fn kept_entries(&self) -> std::ops::Range<usize> {
        match self.options.detail >= Detail::Entries {
            true => 0..self.scoreboard.entries(),
            false => 0..0,
        }
    }

    /// For each fault, the best rank of its entries.
    fn ranks(&self, standings: &Standings) -> Vec<Option<usize>> {
        let best = |entries: &[usize]| entries.iter().map(|&entry| standings.rank(entry)).min();
        self.faults
            .iter()
            .map(|(_, entries)| best(entries))
            .collect()
    }

    fn setting(&self, selection: Selection, noise: f64, first: TestId) -> String {
        let Options {
            seed, each_failing, ..
        } = *self.options;
        let is_random = noise > 0.0 || matches!(selection, Selection::Random(_));
        let parts = [
            Some(selection.to_string()),
            Some(self.options.subject.label()).filter(|label| !label.is_empty()),
            (noise > 0.0).then(|| format!("noise_{noise}")),
            (is_random && seed != 0).then(|| format!("seed_{seed}")),
            (self.subject.suite.as_ref()).map(|(_, manifest)| format!("suite_{}", manifest.id)),
            each_failing.then(|| format!("start_{}", first.index())),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("_")
    }

    fn record(&self, selection: Selection, noise: f64, iterations: &[Iteration]) -> study::Run {
        let name = self.subject.name.as_str();
        let numbered = name
            .rsplit_once('-')
            .filter(|(_, bug)| bug.parse::<u32>().is_ok());
        let (project, bug) = numbered.unwrap_or(("", name));
        let mut record = study::Run::default();
        (record.metric, record.noise) = (selection.to_string(), noise);
        (record.project, record.bug) = (project.to_owned(), bug.to_owned());
        record.formula = self.options.subject.label();
        (record.suite, record.time_budget) = match &self.subject.suite {
            Some((_, manifest)) => (manifest.id.clone(), Some(manifest.budget)),
            None => (self.options.subject.suite.clone(), None),
        };
        // Two faults in one function are one faulty function.
        let is_first_there = |index: usize| {
            let mut earlier = self.faults[..index].iter().flat_map(|(_, entries)| entries);
            !earlier.any(|entry| self.faults[index].1.contains(entry))
        };
        let counted = Vec::from_iter((0..self.faults.len()).filter(|&index| is_first_there(index)));
        let of_counted =
            |ranks: &[Option<usize>]| counted.iter().filter_map(|&it| ranks[it]).collect();
        record.ranks = iterations.iter().map(|it| of_counted(&it.ranks)).collect();
        record.full_ranks = of_counted(&self.ranks(&self.full));
        record
    }

    fn tests(&self, initial: &[TestId]) -> Vec<JudgedTest> {
        let spectrum = &self.subject.spectrum;
        let describe = |id: TestId, origin: &str| JudgedTest {
            origin: origin.to_owned(),
            name: self.name(id),
            verdict: self.verdicts[id.index()].into(),
            covered: match self.options.detail >= Detail::Coverage {
                true => spectrum.row(id).runs().collect(),
                false => Vec::new(),
            },
        };
        let known = FxHashSet::from_iter(initial.iter().copied());
        let candidates = (spectrum.test_ids())
            .filter(|id| self.verdicts[id.index()] != Outcome::Skipped && !known.contains(id))
            .map(|id| describe(id, spectrum.test(id).file.as_deref().unwrap_or("candidate")));
        initial
            .iter()
            .map(|&id| describe(id, "initial_test"))
            .chain(candidates)
            .collect()
    }

    fn summary(&self) -> [(&'static str, usize); 7] {
        let (spectrum, verdicts) = (&self.subject.spectrum, &self.verdicts);
        let failing = spectrum
            .test_ids()
            .filter(|id| verdicts[id.index()] == Outcome::Failed);
        let counts = spectrum.cover_counts(failing.clone());
        let suspicious = spectrum
            .element_ids()
            .filter(|line| counts[line.index()] > 0);
        let entries = suspicious
            .clone()
            .map(|line| self.scoreboard.entry_of(line));
        let taking_part = verdicts.iter().filter(|&&it| it != Outcome::Skipped);
        [
            ("num_total_tests", taking_part.count()),
            ("num_failing_tests", failing.count()),
            ("num_lines", spectrum.element_count()),
            ("num_suspicious_lines", suspicious.count()),
            ("num_total_methods", self.scoreboard.entries()),
            (
                "num_suspicious_methods",
                FxHashSet::from_iter(entries).len(),
            ),
            ("num_buggy_methods", self.faults.len()),
        ]
    }

    fn name(&self, test: TestId) -> String {
        self.subject.spectrum.test(test).name.clone()
    }
}
