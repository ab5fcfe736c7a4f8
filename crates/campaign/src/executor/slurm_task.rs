//! What one task of a job array does on its node.

use std::path::Path;
use std::time::Duration;

use testsift_files::Lock;

use super::batch::Batch;
use super::local;
use super::pause::pause;
use crate::cell::{Cell, one_per_series};
use crate::error::Error;
use crate::stored::read_json;
use crate::tracker::{Observer, Tracker};
use crate::trial::Bench;

/// Runs the trials of one task of a batch that [`Executor::Slurm`](crate::Executor::Slurm) submitted.
pub fn run_slurm_task(batch: &Path, task: usize, observer: Observer<'_>) -> Result<(), Error> {
    let missing = || {
        Error::Slurm(format!(
            "{} is missing, or has no task {task}",
            batch.display()
        ))
    };
    let Batch {
        campaign,
        tasks,
        cells,
    } = read_json(batch)?
        .filter(|batch: &Batch| task < batch.tasks)
        .ok_or_else(missing)?;
    let mut cells: Vec<&Cell> = cells.iter().skip(task).step_by(tasks).collect();
    let series = one_per_series(cells.iter().copied());
    let store = campaign.store();
    let _running = store.lock("run", Lock::shared)?;
    series.iter().try_for_each(|cell| campaign.claim(cell))?;
    let bench = Bench::prepare(&campaign, &series, observer)?;
    let tracker = Tracker::start(&cells, 1, observer);
    loop {
        local::run(&bench, &cells, 1, &tracker)?;
        // A trial that another run has under way would look lost if this task ended before it.
        cells.retain(|cell| !store.is_finished(cell));
        if cells.is_empty() {
            return Ok(());
        }
        pause(Duration::from_secs(5))?;
    }
}
