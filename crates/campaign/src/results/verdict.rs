//! Which condition wins, and how sure that is.

use std::fmt;

use serde::Serialize;
use testsift_stats::{MannWhitney, VanElteren, holm, mean};

use super::comparison::Comparison;

const SIGNIFICANCE: f64 = 0.05;
/// Areas closer than this differ only by the order in which their terms were added.
const ROUNDING: f64 = 1e-9;

/// The conditions ranked by the area under their curves, with a test of each pair.
///
/// It displays as a few sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Best first. Only conditions that were measured on every subject take part.
    pub standings: Vec<Standing>,
    /// Each condition against each one below it.
    pub pairs: Vec<PairTest>,
}

/// A condition's place in a [`Verdict`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The condition.
    pub condition: String,
    /// Its [area](crate::Curve::area) over the shared limits, with subjects weighing equally.
    pub area: f64,
}

/// Van Elteren's test of one condition against another, with a stratum per subject and limit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairTest {
    /// The condition with the larger area.
    pub condition: String,
    /// The other.
    pub against: String,
    /// The chance that a trial of `condition` beats one of the other, at the same subject and limit.
    pub a12: f64,
    /// The two-sided p-value.
    pub p: f64,
    /// The p-value after Holm's correction over all pairs.
    pub p_holm: f64,
}

impl PairTest {
    /// Whether the corrected p-value is at most 0.05. Then `a12` says which is better.
    pub fn is_significant(&self) -> bool {
        self.p_holm <= SIGNIFICANCE
    }

    fn is_won(&self) -> bool {
        self.a12 > 0.5 && self.is_significant()
    }
}

impl Verdict {
    /// Judges one comparison, or those of several subjects together.
    pub fn new<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> Self {
        let subjects: Vec<Subject<'_>> = (comparisons.into_iter())
            .map(|comparison| Subject {
                comparison,
                limits: comparison.shared_limits(),
            })
            .collect();
        let mut standings: Vec<Standing> = (subjects.iter().take(1))
            .flat_map(|subject| subject.comparison.measured())
            .filter_map(|curve| standing(&subjects, &curve.condition))
            .collect();
        standings.sort_by(|a, b| b.area.total_cmp(&a.area));

        let mut pairs = Vec::new();
        for (place, ahead) in standings.iter().enumerate() {
            let test = |behind: &Standing| pair(&subjects, &ahead.condition, &behind.condition);
            pairs.extend(standings[place + 1..].iter().filter_map(test));
        }
        let adjusted = holm(&pairs.iter().map(|pair| pair.p).collect::<Vec<_>>());
        for (pair, p_holm) in pairs.iter_mut().zip(adjusted) {
            pair.p_holm = p_holm;
        }
        Self { standings, pairs }
    }

    /// The condition with the largest area, if it is significantly better than each of the others.
    pub fn winner(&self) -> Option<&str> {
        let contests = self.leader_pairs();
        let leader = contests.first()?.condition.as_str();
        (self.leaders().len() == 1 && contests.iter().all(PairTest::is_won)).then_some(leader)
    }

    /// The conditions that share the largest area.
    fn leaders(&self) -> Vec<String> {
        let is_level = |other: &&Standing| self.standings[0].area - other.area < ROUNDING;
        let leaders = self.standings.iter().take_while(is_level);
        leaders.map(|leader| leader.condition.clone()).collect()
    }

    fn leader_pairs(&self) -> &[PairTest] {
        self.pairs
            .chunk_by(|a, b| a.condition == b.condition)
            .next()
            .unwrap_or_default()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leader = match &self.standings[..] {
            [] => {
                return formatter.write_str(
                    "Nothing to compare: the results share no condition, or no time limit.",
                );
            }
            [only] => {
                return write!(
                    formatter,
                    "Only {} was measured throughout.",
                    only.condition
                );
            }
            [leader, ..] => &leader.condition,
        };
        let (won, others): (Vec<_>, Vec<_>) = self.leader_pairs().iter().partition(|p| p.is_won());
        if self.winner().is_some() {
            return write!(formatter, "{leader} wins: it beats {}.", list(&won));
        }
        let (lost, open): (Vec<_>, Vec<_>) = others.into_iter().partition(|p| p.is_significant());
        let (standing, [capital, small]) = match &self.leaders()[..] {
            [_] => (format!("{leader} has the largest area"), ["It", "it"]),
            all if all.len() == self.standings.len() => (
                format!("{} have equal areas", joined(all)),
                [&leader[..]; 2],
            ),
            some => (
                format!("{} share the largest area", joined(some)),
                [&leader[..]; 2],
            ),
        };
        write!(formatter, "No clear winner. {standing}.")?;
        for (opening, pairs) in [
            (format!("{capital} beats"), won),
            (format!("{capital} cannot be told apart from"), open),
            (format!("Trial by trial, {small} loses to"), lost),
        ] {
            if !pairs.is_empty() {
                write!(formatter, " {opening} {}.", list(&pairs))?;
            }
        }
        Ok(())
    }
}

fn list(pairs: &[&PairTest]) -> String {
    let rival = |pair: &&PairTest| match pair.p_holm {
        ..0.001 => format!("{} (A12 {:.2}, p < 0.001)", pair.against, pair.a12),
        p => format!("{} (A12 {:.2}, p = {p:.3})", pair.against, pair.a12),
    };
    joined(&Vec::from_iter(pairs.iter().map(rival)))
}

fn joined(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

struct Subject<'a> {
    comparison: &'a Comparison,
    limits: Vec<u64>,
}

fn standing(subjects: &[Subject<'_>], condition: &str) -> Option<Standing> {
    let area = |subject: &Subject<'_>| subject.comparison.curve(condition)?.area(&subject.limits);
    let areas: Vec<f64> = subjects.iter().map(area).collect::<Option<_>>()?;
    Some(Standing {
        condition: condition.to_owned(),
        area: mean(&areas)?,
    })
}

fn pair(subjects: &[Subject<'_>], condition: &str, against: &str) -> Option<PairTest> {
    let mut strata = Vec::new();
    for Subject { comparison, limits } in subjects {
        let (first, second) = (comparison.curve(condition)?, comparison.curve(against)?);
        let test = |&limit| MannWhitney::new(&first.percentages(limit), &second.percentages(limit));
        strata.extend(limits.iter().filter_map(test));
    }
    let test = VanElteren::new(&strata)?;
    Some(PairTest {
        condition: condition.to_owned(),
        against: against.to_owned(),
        a12: test.a12(),
        p: test.p_value(),
        p_holm: test.p_value(),
    })
}
