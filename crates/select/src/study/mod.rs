//! Accuracy over many simulated runs: mAP and acc@n after each question.
//!
//! ```
//! use testsift_select::study::{Run, accuracy};
//!
//! let table = "metric,bug,ranks_0,ranks_1\nProx,1,8,1\nProx,2,20 40,2 4\n";
//! let runs = Run::parse_table(table)?;
//! let curve = accuracy(&runs);
//! assert_eq!((curve[0].within(10), curve[1].within(10)), (1.0, 2.0));
//! assert_eq!(curve[1].map, 0.75);
//! # Ok::<(), testsift_select::Error>(())
//! ```

mod table;

use std::collections::BTreeMap;

use serde::Serialize;

/// One simulation of one bug.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// What picked the tests.
    pub metric: String,
    /// What ranked the lines, if not Ochiai.
    pub formula: String,
    /// The chance of a wrong answer.
    pub noise: f64,
    /// The seconds spent on generating the candidates, if they were generated.
    pub time_budget: Option<u64>,
    /// Which of several generated suites the candidates were.
    pub suite: String,
    /// The project of the bug.
    pub project: String,
    /// The bug, within its project.
    pub bug: String,
    /// The ranks of the faults at the start, and after each question.
    pub ranks: Vec<Vec<usize>>,
    /// Their ranks once every test is judged. Empty if that is not known.
    pub full_ranks: Vec<usize>,
}

impl Run {
    /// The ranks after this many questions. A run that ran out of candidates keeps its last.
    pub fn ranks_at(&self, iteration: usize) -> &[usize] {
        self.ranks
            .get(iteration)
            .or(self.ranks.last())
            .map_or(&[], Vec::as_slice)
    }
}

/// How well some runs rank their faults at one moment.
///
/// The runs of a bug are averaged, then the bugs of a suite are taken together, then the suites are
/// averaged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The number of bugs in a suite.
    pub bugs: f64,
    /// The mean average precision. A fault's precision is the number of faults ranked no worse,
    /// over its rank.
    pub map: f64,
    /// How many bugs have each best rank.
    best_ranks: BTreeMap<usize, f64>,
}

impl Accuracy {
    /// acc@n: how many bugs have a fault at rank `n` or better.
    pub fn within(&self, n: usize) -> f64 {
        self.best_ranks
            .range(..=n)
            .fold(0.0, |sum, (_, bugs)| sum + bugs)
    }
}

/// The accuracy at the start, and after each question of the longest run.
pub fn accuracy<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Accuracy> {
    let shares = shares(runs);
    let iterations = shares
        .iter()
        .map(|share| share.run.ranks.len())
        .max()
        .unwrap_or(0);
    (0..iterations)
        .map(|iteration| measure(&shares, |run| run.ranks_at(iteration)))
        .collect()
}

/// The accuracy once every test is judged, if all runs tell it.
pub fn full_accuracy<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<Accuracy> {
    let shares = shares(runs);
    let is_known = shares.iter().all(|share| !share.run.full_ranks.is_empty());
    is_known.then(|| measure(&shares, |run| &run.full_ranks))
}

/// What one run counts for.
struct Share<'a> {
    run: &'a Run,
    in_sums: f64,
    in_means: f64,
}

fn shares<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Share<'a>> {
    let mut suites: BTreeMap<_, BTreeMap<_, Vec<&Run>>> = BTreeMap::new();
    for run in runs {
        let bugs = suites.entry(&run.suite).or_default();
        bugs.entry((&run.project, &run.bug)).or_default().push(run);
    }
    let mut shares = Vec::new();
    for bugs in suites.values() {
        for runs in bugs.values() {
            let in_sums = 1.0 / (suites.len() * runs.len()) as f64;
            shares.extend(runs.iter().map(|run| Share {
                run,
                in_sums,
                in_means: in_sums / bugs.len() as f64,
            }));
        }
    }
    shares
}

fn measure(shares: &[Share<'_>], ranks_of: impl Fn(&Run) -> &[usize]) -> Accuracy {
    let mut accuracy = Accuracy {
        bugs: 0.0,
        map: 0.0,
        best_ranks: BTreeMap::new(),
    };
    for share in shares {
        let mut ranks = ranks_of(share.run).to_vec();
        ranks.sort_unstable();
        accuracy.bugs += share.in_sums;
        if let Some(&best) = ranks.first() {
            let precision =
                |&rank: &usize| ranks.partition_point(|&other| other <= rank) as f64 / rank as f64;
            accuracy.map +=
                share.in_means * ranks.iter().map(precision).sum::<f64>() / ranks.len() as f64;
            *accuracy.best_ranks.entry(best).or_default() += share.in_sums;
        }
    }
    accuracy
}
