//! The trials of a campaign, and their order.

use testsift_core::Shard;

use crate::campaign::Campaign;
use crate::cell::Cell;
use crate::config::Experiment;
use crate::error::Error;
use crate::subject::Prepared;
use crate::tracker::Observer;

const MOST_TRIALS: u64 = 2_000_000;

/// The trials in running order: every first trial before any second one, with conditions taking
/// turns, so that a half-finished campaign is balanced and a drifting machine favours none.
pub(crate) fn cells(
    campaign: &Campaign,
    shard: Option<Shard>,
    observer: Observer<'_>,
) -> Result<Vec<Cell>, Error> {
    let (config, site) = (&campaign.config, campaign.site());
    let (limits, trials) = (config.limits(), config.trials());
    let mut rows = Vec::new();
    for subject in &config.subjects {
        let language = subject.language(&site);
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
            Experiment::Complete => match subject.stated_class_count() {
                Some(count) => count,
                None => Prepared::new(subject, &site, observer)?.targets().len() as u64,
            },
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
