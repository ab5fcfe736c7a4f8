//! Gets the runner started, the quickest way that is still the user's own.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use testsift_process::{Command, Ending, Finished};

use super::invocation::{Invocation, Start};
use super::results::Note;
use crate::journal::{Follower, Hits, Journal};
use crate::session::Session;
use crate::threads::lock;
use crate::turns::Turn;
use crate::{Error, Warning};

/// How long a test that is known to hang runs the second time, just to show its lines.
const SECOND_WAIT: Duration = Duration::from_secs(3);

pub(super) struct Launcher {
    pub(super) invocation: Invocation,
    way: Mutex<Way>,
}

#[derive(Clone)]
enum Way {
    /// Through the user's command, with all its steps.
    Whole,
    /// As that command started the runner when it was last red, without its other steps.
    Again(Vec<Start>),
}

/// What one launch has left.
pub(super) struct Launch {
    pub(super) finished: Finished,
    pub(super) journals: Vec<Journal<Note>>,
    /// The user's command, if it failed before it got to the runner.
    pub(super) early_failure: Option<Finished>,
}

impl Launcher {
    pub(super) fn new(invocation: Invocation) -> Self {
        Self {
            invocation,
            way: Mutex::new(Way::Whole),
        }
    }

    /// With `every_step`, the user's command itself runs, however often it has before.
    pub(super) fn launch(
        &self,
        session: &Session<'_>,
        every_step: bool,
        known_to_hang: &[Turn],
        hits: &mut Hits,
    ) -> Result<Launch, Error> {
        let mut run = |command: Command| follow(session, &command, known_to_hang, hits);
        let way = lock(&self.way).clone();
        if let (Way::Again(starts), false) = (way, every_step) {
            let mut all: Option<Launch> = None;
            for start in &starts {
                let mut launch = run(start.again(session))?;
                if let Some(earlier) = all {
                    launch.journals.extend(earlier.journals);
                    if launch.finished.success() {
                        launch.finished = earlier.finished;
                    }
                }
                if launch.finished.ending == Ending::TimedOut {
                    return Ok(launch);
                }
                all = Some(launch);
            }
            if let Some(all) = all {
                return Ok(all);
            }
        }

        let invocation = &self.invocation;
        let mut launch = run(invocation.own_command(session)?)?;
        if launch.starts().is_empty() && launch.finished.ending != Ending::TimedOut {
            let own = launch.finished;
            if invocation.is_given && invocation.route.is_none() {
                return Err(match own.success() {
                    true => Error::Usage(format!(
                        "`{}` does not start {}",
                        invocation.name, invocation.runner
                    )),
                    false => Error::runner_failed(&invocation.name, &own),
                });
            }
            launch = run(invocation.runner_alone(session)?)?;
            session.warn(Warning::RunnerNotReached {
                command: invocation.name.clone(),
                runner: invocation.runner.to_owned(),
            });
            launch.early_failure = (!own.success()).then_some(own);
        }
        // After a green run, the script may have cleared away what its earlier steps set up.
        let is_simple = invocation
            .route
            .as_ref()
            .is_some_and(|route| route.is_simple);
        if is_simple && !launch.finished.success() {
            *lock(&self.way) = Way::Again(launch.starts());
        }
        Ok(launch)
    }
}

impl Launch {
    pub(super) fn notes(&self) -> impl Iterator<Item = &Note> {
        self.journals.iter().flat_map(|journal| &journal.notes)
    }

    fn starts(&self) -> Vec<Start> {
        let starts = self.notes().filter_map(|note| match note {
            Note::Start(start) => Some(start.clone()),
            _ => None,
        });
        starts.collect()
    }
}

fn follow(
    session: &Session<'_>,
    command: &Command,
    known_to_hang: &[Turn],
    hits: &mut Hits,
) -> Result<Launch, Error> {
    let on_note = |note: &Note, journal: &Path| match note {
        // The environment may hold secrets. The folder is emptied at the next launch in any case.
        Note::Start(_) => drop(fs::remove_file(journal)),
        Note::Results(results) => results.announce_failures(session),
        Note::Unparsed(path) => {
            let file = session.measured(path);
            file.into_iter()
                .for_each(|file| session.warn(Warning::ScriptNotMeasured { file }));
        }
        _ => {}
    };
    let folder = session.fresh_folder("journals")?;
    let follower = Follower {
        session,
        folder: &folder,
        prefix: "",
        patience: &|_, test| {
            known_to_hang
                .iter()
                .any(|turn| turn.test() == Some(test))
                .then_some(SECOND_WAIT)
        },
        on_note: &on_note,
    };
    let (finished, journals) = follower.run(command, hits)?;
    Ok(Launch {
        finished,
        journals,
        early_failure: None,
    })
}
