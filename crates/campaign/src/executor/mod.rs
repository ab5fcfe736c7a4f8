//! Where trials run.

mod batch;
mod choice;
mod local;
mod pause;
mod slurm;
mod slurm_task;

pub use choice::Executor;
pub use slurm_task::run_slurm_task;
