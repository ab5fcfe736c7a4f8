//! Gets the runner started, the quickest way that is still the user's own.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use rustc_hash::FxHashSet;
use testsift_process::{Command, Ending, Finished};

use super::commands::Commands;
use super::invocation::Invocation;
use super::results::Note;
use super::starts::{Entered, Start, Starts, Subject};
use super::tree::Tree;
use crate::journal::{Follower, Hits, Journal};
use crate::session::Session;
use crate::threads::lock;
use crate::turns::Turn;
use crate::{Error, Warning};

/// How long a test that is known to hang runs the second time, just to show its lines.
const SECOND_WAIT: Duration = Duration::from_secs(3);
/// What the scripts refuse, once they see it.
const REFUSED: [&str; 3] = [
    "Jest before version 22",
    "Vitest's browser mode",
    "this version of AVA",
];

pub(super) struct Launcher {
    pub(super) invocation: Invocation,
    pub(super) tree: Tree,
    way: Mutex<Way>,
}

/// How a rerun gets to the runner.
#[derive(Clone)]
enum Way {
    /// Through the user's command, without its checks.
    Whole,
    /// By the runner's own step, since the command does not get that far.
    Alone,
    /// As the command has started the runner.
    Again(Starts),
}

/// What one launch is for.
pub(super) struct Aim<'a> {
    /// Whether the user's command itself is to run, however often it has before.
    pub(super) every_step: bool,
    /// `None` for all test files.
    pub(super) files: Option<FxHashSet<&'a str>>,
    pub(super) known_to_hang: &'a [Turn],
}

/// What one launch has left.
pub(super) struct Launch {
    pub(super) finished: Finished,
    pub(super) journals: Vec<Journal<Note>>,
    /// The user's command, if it failed before it got to the runner.
    pub(super) early_failure: Option<Finished>,
}

type Run<'a> = &'a mut dyn FnMut(Command) -> Result<Launch, Error>;

impl Launcher {
    pub(super) fn new(session: &Session<'_>, invocation: Invocation) -> Result<Self, Error> {
        let launcher = Self {
            tree: Tree::new(session, invocation.outline.writes)?,
            invocation,
            way: Mutex::new(Way::Whole),
        };
        let subject = (launcher.subject(session)).filter(|_| session.options().origin.is_some());
        if let Some(starts) = subject.and_then(|it| Starts::recall(&it, &launcher.tree.root)) {
            *lock(&launcher.way) = Way::Again(starts);
        }
        Ok(launcher)
    }

    /// `None` if what is seen of one version of the code says nothing of another.
    fn subject(&self, session: &Session<'_>) -> Option<Subject> {
        let (invocation, origin) = (&self.invocation, session.options().origin.as_deref());
        (invocation.outline.suits_any_version() && !self.tree.is_wider()).then(|| Subject {
            project: origin.unwrap_or(session.root()).to_owned(),
            command: format!("{} {}", invocation.folder.display(), invocation.name),
            outline: invocation.outline.clone(),
        })
    }

    pub(super) fn launch(
        &self,
        session: &Session<'_>,
        aim: &Aim<'_>,
        hits: &mut Hits,
    ) -> Result<Launch, Error> {
        let (invocation, tree) = (&self.invocation, &self.tree);
        let commands = Commands {
            session,
            invocation,
            tree,
        };
        let mut run = |command: Command| follow(session, tree, &command, aim.known_to_hang, hits);
        let way = lock(&self.way).clone();
        let launch = match way {
            Way::Alone if !aim.every_step => run(commands.runner_alone()?)?,
            Way::Again(starts) if !aim.every_step => {
                let chosen = starts.of(aim.files.as_ref()).unwrap_or_default();
                let outline = &invocation.outline;
                let has_own_step =
                    outline.runners().count() == 1 && outline.runner_alone().is_some();
                match run_again(&commands, &chosen, &mut run)? {
                    Some(launch) if launch.has_arrived() => return Ok(launch),
                    // It went through a file that is gone, as under nyc before version 15.
                    Some(_) if has_own_step => run(commands.runner_alone()?)?,
                    _ => self.run_command(&commands, false, &mut run)?,
                }
            }
            _ => self.run_command(&commands, aim.every_step, &mut run)?,
        };
        self.learn(session, &launch, aim.files.is_none());
        Ok(launch)
    }

    /// If a step fails before the runner's, the tests still run, with as many steps as they can.
    fn run_command(
        &self,
        commands: &Commands<'_>,
        every_step: bool,
        run: Run<'_>,
    ) -> Result<Launch, Error> {
        let (invocation, outline) = (&self.invocation, &self.invocation.outline);
        *lock(&self.way) = Way::Whole;
        let own = run(match every_step {
            true => commands.own()?,
            false => commands.without_checks()?,
        })?;
        if own.has_arrived() {
            return Ok(own);
        }
        let own = own.finished;
        let may_be_a_check = every_step && !own.success() && outline.checks().next().is_some();
        let unchecked = may_be_a_check.then(|| run(commands.without_checks()?));
        let is_opaque = outline.runners().next().is_none();
        let mut launch = match unchecked.transpose()?.filter(Launch::has_arrived) {
            Some(launch) => launch,
            None if outline.runner_alone().is_some() || (is_opaque && !invocation.is_given) => {
                *lock(&self.way) = Way::Alone;
                run(commands.runner_alone()?)?
            }
            None if own.success() => {
                let (name, runner) = (&invocation.name, invocation.runner);
                return Err(Error::Usage(format!("`{name}` does not start {runner}")));
            }
            None => return Err(Error::runner_failed(&invocation.name, &own)),
        };
        commands.session.warn(Warning::RunnerNotReached {
            command: invocation.name.clone(),
            runner: invocation.runner.to_owned(),
        });
        launch.early_failure = (!own.success()).then_some(own);
        Ok(launch)
    }

    fn learn(&self, session: &Session<'_>, launch: &Launch, is_complete: bool) {
        let (outline, all) = (&self.invocation.outline, launch.starts());
        // Any further start comes from a step of which nothing is known.
        let is_foreseen = (1..=outline.runners().count()).contains(&all.len());
        if is_foreseen && outline.allows_shortcut(launch.finished.success()) {
            let starts = Starts::new(all, launch.files(), is_complete);
            if let Some(subject) = self.subject(session) {
                starts.remember(subject, &self.tree.root);
            }
            *lock(&self.way) = Way::Again(starts);
        }
    }
}

impl Launch {
    pub(super) fn notes(&self) -> impl Iterator<Item = &Note> {
        self.journals.iter().flat_map(|journal| &journal.notes)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Entered> {
        self.notes().filter_map(|note| match note {
            Note::File(file) => file.as_ref(),
            _ => None,
        })
    }

    fn has_arrived(&self) -> bool {
        self.finished.ending == Ending::TimedOut || !self.starts().is_empty()
    }

    /// In the order in which they came.
    fn starts(&self) -> Vec<Start> {
        let starts = self.notes().filter_map(|note| match note {
            Note::Start(start) => Some(start.clone()),
            _ => None,
        });
        let mut starts = Vec::from_iter(starts);
        starts.sort_by_key(|start| start.time);
        starts
    }
}

fn run_again(
    commands: &Commands<'_>,
    starts: &[&Start],
    run: Run<'_>,
) -> Result<Option<Launch>, Error> {
    let mut all: Option<Launch> = None;
    for start in starts {
        let mut launch = run(commands.again(start))?;
        if let Some(earlier) = all {
            launch.journals.extend(earlier.journals);
            if launch.finished.success() {
                launch.finished = earlier.finished;
            }
        }
        if launch.finished.ending == Ending::TimedOut {
            return Ok(Some(launch));
        }
        all = Some(launch);
    }
    Ok(all)
}

fn follow(
    session: &Session<'_>,
    tree: &Tree,
    command: &Command,
    known_to_hang: &[Turn],
    hits: &mut Hits,
) -> Result<Launch, Error> {
    let on_note = |note: &Note, journal: &Path| match note {
        // The environment may hold secrets. The folder is emptied at the next launch in any case.
        Note::Start(_) => drop(fs::remove_file(journal)),
        Note::Results(results) => results.announce_failures(session),
        Note::Unparsed(path) => {
            let file = session.measured(tree.original(path));
            file.into_iter()
                .for_each(|file| session.warn(Warning::ScriptNotMeasured { file }));
        }
        Note::Unfollowed => session.warn(Warning::ModulesNotMeasured),
        Note::Stale(path) => {
            let file = session.measured(tree.original(path));
            file.into_iter()
                .for_each(|file| session.warn(Warning::StaleBuild { file }));
        }
        _ => {}
    };
    session.fresh_folder("setups")?;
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
    for note in journals.iter().flat_map(|journal| &journal.notes) {
        if let Note::Refused(runner) = note {
            let runner = REFUSED.into_iter().find(|it| it == runner);
            let runner = runner.unwrap_or("this runner");
            return Err(Error::Unsupported { runner });
        }
    }
    Ok(Launch {
        finished,
        journals,
        early_failure: None,
    })
}
