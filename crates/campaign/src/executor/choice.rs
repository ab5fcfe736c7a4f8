//! This machine, or a cluster.

use std::num::NonZeroUsize;

use super::{local, slurm};
use crate::cell::Cell;
use crate::error::Error;
use crate::tracker::{Observer, Tracker};
use crate::trial::Bench;

/// Where trials run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Executor {
    /// On this machine.
    #[default]
    Local,
    /// As a Slurm job array, on nodes that see the same files as this machine.
    #[non_exhaustive]
    Slurm {
        /// A program and its first arguments. Each task runs it with two more, a batch file and a
        /// task number, which it must hand to [`run_slurm_task`](crate::run_slurm_task).
        worker: Vec<String>,
    },
}

impl Executor {
    /// [`Executor::Slurm`] with this worker.
    pub fn slurm(worker: Vec<String>) -> Self {
        Self::Slurm { worker }
    }

    pub(crate) fn run(
        &self,
        bench: &Bench<'_>,
        grid: &[Cell],
        pending: Vec<&Cell>,
        jobs: Option<NonZeroUsize>,
        observer: Observer<'_>,
    ) -> Result<(), Error> {
        let at_once = jobs.map_or(1, NonZeroUsize::get);
        let tracker = Tracker::start(&pending, at_once, observer);
        match self {
            Self::Local => local::run(bench, &pending, at_once, &tracker),
            Self::Slurm { worker } => {
                slurm::Cluster::new(bench.campaign, worker, jobs, grid).run(pending, &tracker)
            }
        }
    }
}
