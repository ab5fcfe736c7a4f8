//! The trials of a campaign, their order and their seeds.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use testsift_collect::Shard;

use crate::config::Experiment;
use crate::{Campaign, Error, Observer};

const MOST_TRIALS: u64 = 2_000_000;

/// One trial's place in the grid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// `Individual` or `Complete`.
    pub experiment: String,
    /// The subject's name.
    pub subject: String,
    /// The condition's name.
    pub condition: String,
    /// The time limit in seconds.
    pub limit: u64,
    /// Its number among the trials that share all of the above, from 1.
    pub trial: u32,
    /// The generator's seconds: the limit, times the subject's classes in the complete experiment.
    pub budget: u64,
}

impl Cell {
    /// Depends on nothing else in the grid, and fits the `int` that Java tools take.
    pub(crate) fn seed(&self, campaign_seed: u64, failed_attempts: usize) -> u64 {
        let Self {
            experiment,
            subject,
            condition,
            limit,
            trial,
            ..
        } = self;
        let key = format!(
            "{campaign_seed}/{experiment}/{subject}/{condition}/{limit}/{trial}/{failed_attempts}"
        );
        u64::from(digest(key.as_bytes()) >> 1)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            subject,
            condition,
            limit,
            trial,
            ..
        } = self;
        write!(
            formatter,
            "{subject}, {condition}, {limit} s, trial {trial}"
        )
    }
}

pub(crate) fn digest(bytes: &[u8]) -> u32 {
    let hash = Sha256::digest(bytes);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

/// The trials in running order: every first trial before any second one, with conditions taking
/// turns, so that a half-finished campaign is balanced and a drifting machine favours none.
pub(crate) fn cells(
    campaign: &Campaign,
    shard: Option<Shard>,
    observer: Observer<'_>,
) -> Result<Vec<Cell>, Error> {
    let config = &campaign.config;
    let (limits, trials) = (config.limits(), config.trials());
    let mut rows = Vec::new();
    for subject in &config.subjects {
        let language = subject.language(campaign);
        let conditions: Vec<&String> = (config.conditions.iter())
            .filter(|condition| language.is_none_or(|language| condition.suits(language)))
            .map(|condition| &condition.name)
            .collect();
        if conditions.is_empty() {
            return Err(Error::Invalid(format!(
                "no condition suits the subject {}: Randoop and EvoSuite test Java, and Pynguin Python",
                subject.name
            )));
        }
        let factor = match config.experiment {
            Experiment::Individual => 1,
            Experiment::Complete => subject.class_count(campaign, observer)?,
        };
        rows.push((&subject.name, factor, conditions));
    }
    let pairs: usize = rows.iter().map(|(.., conditions)| conditions.len()).sum();
    let size = ((pairs * limits.len()) as u64).saturating_mul(trials.into());
    if size > MOST_TRIALS {
        return Err(Error::Invalid(format!(
            "the grid has {size} trials, and the limit is {MOST_TRIALS}"
        )));
    }

    // Dealing equal budgets in turn evens out the shards. Rotating the conditions keeps one
    // condition from always landing on one shard's machine.
    let mut cells = Vec::new();
    for (&limit, (subject, factor, conditions)) in limits
        .iter()
        .flat_map(|l| rows.iter().map(move |row| (l, row)))
    {
        for trial in 0..trials {
            let turn = conditions
                .iter()
                .cycle()
                .skip(trial as usize % conditions.len());
            cells.extend(turn.take(conditions.len()).map(|&condition| Cell {
                experiment: config.experiment.name().to_owned(),
                subject: (*subject).clone(),
                condition: condition.clone(),
                limit,
                trial: trial + 1,
                budget: limit.saturating_mul(*factor),
            }));
        }
    }
    let is_ours =
        |(index, _): &(usize, Cell)| shard.is_none_or(|shard| shard.contains_index(*index));
    let mut cells: Vec<Cell> = cells
        .into_iter()
        .enumerate()
        .filter(is_ours)
        .map(|(_, cell)| cell)
        .collect();
    cells.sort_by_key(|cell| cell.trial);
    Ok(cells)
}
