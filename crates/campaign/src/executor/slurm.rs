//! Trials as Slurm job arrays.
//!
//! The records alone say what is done, and the queue alone what is running. So no accounting
//! database is needed, and a new run can take over the job of one that was killed.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use testsift_process::{Cancel, Command, defer_interrupts, interrupted, last_lines};

use super::batch::Batch;
use super::pause::pause;
use crate::campaign::Campaign;
use crate::cell::{Cell, digest};
use crate::error::Error;
use crate::stored::write_json;
use crate::tracker::{Event, Tracker};

/// Arrays stay within Slurm's default `MaxArraySize`, which is kind to any cluster's queue.
const MOST_TASKS: usize = 1000;
const MOST_FRUITLESS_JOBS: u32 = 3;
/// How long the controller may be out of reach, as during its restart.
const LONGEST_OUTAGE: Duration = Duration::from_secs(900);
const SHORTEST_POLL: Duration = Duration::from_millis(500);
const LONGEST_POLL: Duration = Duration::from_secs(30);

pub(super) struct Cluster<'a> {
    campaign: &'a Campaign,
    worker: &'a [String],
    jobs: Option<NonZeroUsize>,
    /// The same for every run of this grid in this folder.
    job_name: String,
}

impl<'a> Cluster<'a> {
    pub(super) fn new(
        campaign: &'a Campaign,
        worker: &'a [String],
        jobs: Option<NonZeroUsize>,
        grid: &[Cell],
    ) -> Self {
        let store = campaign.store();
        let folder = store
            .folder()
            .canonicalize()
            .unwrap_or_else(|_| store.folder().to_owned());
        let key = (folder.to_string_lossy(), grid);
        let key = serde_json::to_vec(&key).unwrap_or_default();
        Self {
            campaign,
            worker,
            jobs,
            job_name: format!("testsift-{:08x}", digest(&key)),
        }
    }

    pub(super) fn run(&self, mut pending: Vec<&Cell>, tracker: &Tracker<'_>) -> Result<(), Error> {
        let _guard = defer_interrupts();
        let result = self.submit_until_done(&mut pending, tracker);
        if interrupted() {
            self.cancel()?;
            (tracker.observer)(Event::Slurm(&format!(
                "Cancelled the job {}",
                self.job_name
            )));
            return Err(Error::INTERRUPTED);
        }
        result
    }

    fn submit_until_done(
        &self,
        pending: &mut Vec<&Cell>,
        tracker: &Tracker<'_>,
    ) -> Result<(), Error> {
        let tell = |message: String| (tracker.observer)(Event::Slurm(&message));
        if let Some(job) = self.queued_job()? {
            tell(format!(
                "Following job {job}, which an earlier run submitted"
            ));
            self.follow(pending, tracker)?;
        }
        let mut fruitless = 0;
        while !pending.is_empty() {
            let (before, batch) = (pending.len(), self.batch(pending)?);
            let (job, folder) = self.submit(&batch)?;
            tell(format!(
                "Submitted job {job}: {} in {}",
                counted(batch.cells.len(), "trial"),
                counted(batch.tasks, "task")
            ));
            self.follow(pending, tracker)?;

            let lost = batch.cells.len().saturating_sub(before - pending.len());
            fruitless = if pending.len() == before {
                fruitless + 1
            } else {
                0
            };
            if fruitless == MOST_FRUITLESS_JOBS {
                let log = fs::read_to_string(folder.join("task-0.log")).unwrap_or_default();
                return Err(Error::Slurm(format!(
                    "{fruitless} jobs in a row ended without finishing a trial; see the logs in {}\n{}",
                    folder.display(),
                    last_lines(&log, 10)
                )));
            } else if lost > 0 {
                tell(format!(
                    "Job {job} lost {}, which will be submitted again",
                    counted(lost, "trial")
                ));
            }
        }
        Ok(())
    }

    /// As many of the pending trials as one array can hold.
    fn batch(&self, pending: &[&Cell]) -> Result<Batch, Error> {
        let settings = slurm(Command::new("scontrol").args(["show", "config"]))?;
        let allowed = settings.lines().find_map(|line| {
            line.strip_prefix("MaxArraySize")?
                .trim_start_matches([' ', '='])
                .trim()
                .parse()
                .ok()
        });
        let most_tasks = allowed.unwrap_or(MOST_TASKS).clamp(1, MOST_TASKS);
        let per_task = (self.campaign.config.slurm.trials_per_task)
            .map_or(pending.len().div_ceil(most_tasks), NonZeroUsize::get);
        let taken = pending.iter().take(per_task.saturating_mul(most_tasks));
        let cells: Vec<Cell> = taken.map(|&cell| cell.clone()).collect();
        Ok(Batch {
            campaign: self.campaign.clone(),
            tasks: cells.len().div_ceil(per_task),
            cells,
        })
    }

    /// Gives the job's id, and the folder of its script and logs.
    fn submit(&self, batch: &Batch) -> Result<(String, PathBuf), Error> {
        let batches = self.campaign.store().folder().join("slurm");
        let folder = fs::create_dir_all(&batches)
            .and_then(|()| {
                tempfile::Builder::new()
                    .prefix("batch-")
                    .tempdir_in(&batches)
            })
            .map_err(Error::io(&batches))?
            .keep();
        let (file, script) = (folder.join("batch.json"), folder.join("task.sh"));
        write_json(&file, batch)?;
        fs::write(&script, self.script(&file)?).map_err(Error::io(&script))?;

        let throttle = self.jobs.map(|jobs| format!("%{jobs}")).unwrap_or_default();
        let sbatch = Command::new("sbatch")
            .current_dir(&folder)
            .args(["--output=task-%a.log", "--open-mode=append"])
            .args(&self.campaign.config.slurm.options)
            .args(["--parsable", "--job-name", &self.job_name])
            .arg(format!("--array=0-{}{throttle}", batch.tasks - 1))
            .arg(&script);
        let answer = slurm(sbatch)?;
        Ok((
            answer
                .trim()
                .split(';')
                .next()
                .unwrap_or_default()
                .to_owned(),
            folder,
        ))
    }

    fn script(&self, batch: &Path) -> Result<String, Error> {
        let batch = batch.to_string_lossy();
        let words = self.worker.iter().map(String::as_str).chain([&*batch]);
        let command = shlex::try_join(words).map_err(|error| Error::Slurm(error.to_string()))?;
        Ok(format!(
            "#!/bin/sh\nexec {command} \"$SLURM_ARRAY_TASK_ID\"\n"
        ))
    }

    /// Takes finished trials out of `pending` until the job has left the queue.
    fn follow(&self, pending: &mut Vec<&Cell>, tracker: &Tracker<'_>) -> Result<(), Error> {
        let store = self.campaign.store();
        let (started, mut last_answer) = (Instant::now(), Instant::now());
        loop {
            pause((started.elapsed() / 20).clamp(SHORTEST_POLL, LONGEST_POLL))?;
            // The queue first: a task may store a record and end between the two looks.
            let has_ended = match self.queued_job() {
                Ok(job) => {
                    last_answer = Instant::now();
                    job.is_none()
                }
                Err(Error::Slurm(_)) if last_answer.elapsed() < LONGEST_OUTAGE => false,
                Err(error) => return Err(error),
            };
            for cell in std::mem::take(pending) {
                match store.record(cell)? {
                    Some(record) => tracker.finished(&record),
                    None => pending.push(cell),
                }
            }
            if has_ended {
                return Ok(());
            }
        }
    }

    fn queued_job(&self) -> Result<Option<String>, Error> {
        let squeue = Command::new("squeue").args(["--noheader", "--all", "--format=%F"]);
        // These variables are filters, which would hide our job.
        let filters = [
            "SQUEUE_ACCOUNT",
            "SQUEUE_PARTITION",
            "SQUEUE_QOS",
            "SQUEUE_STATES",
            "SQUEUE_USERS",
        ];
        let squeue = filters.into_iter().fold(squeue, Command::env_remove);
        let jobs = slurm(squeue.args(["--name", &self.job_name]))?;
        Ok(jobs.split_whitespace().next().map(str::to_owned))
    }

    /// By name, since Ctrl-C may have come before `sbatch` told the id.
    fn cancel(&self) -> Result<(), Error> {
        // Under the token of the run, which has ended, no command would start.
        let scancel = Command::new("scancel").cancel_with(&Cancel::new());
        match scancel.args(["--name", &self.job_name]).run() {
            Ok(finished) if finished.success() => Ok(()),
            _ => Err(Error::Slurm(format!(
                "could not cancel the job: run `scancel --name {}`",
                self.job_name
            ))),
        }
    }
}

/// The output of one of Slurm's commands, which must succeed.
fn slurm(command: Command) -> Result<String, Error> {
    let finished = command.run()?;
    if !finished.success() {
        return Err(Error::Slurm(format!(
            "`{command}` {}:\n{}",
            finished.ending,
            finished.tail(10)
        )));
    }
    Ok(finished.stdout_text().into_owned())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
