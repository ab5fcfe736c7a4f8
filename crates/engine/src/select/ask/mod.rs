//! Puts one test at a time to a judge, and ranks anew after each answer.

mod saved;
mod source;
mod turn;

use std::path::PathBuf;

use testsift_core::Outcome;
use testsift_localize::Level;
use testsift_process::Cancel;
use testsift_select::{Pick, Scoreboard, Selection, Session, Standings};

use self::saved::SessionFile;
pub use self::turn::{Answer, Ending, Judge, Question, Reply, Sitting, Suspect};
use super::error::Error;
use super::options::SubjectOptions;
use super::subject::Subject;
use crate::shown_sources::ShownSources;

/// The options of [`run`]. Start from [`Options::new`], then set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to start from.
    pub subject: SubjectOptions,
    /// What picks the tests.
    pub selection: Selection,
    /// The sitting ends once so many tests are judged, over all sittings.
    pub budget: Option<usize>,
    /// How many suspects the judge is shown.
    pub suspects: usize,
    /// Where the answers are kept. By default that is under the project's `.testsift/select/`.
    pub session: Option<PathBuf>,
    /// Forgets the earlier answers.
    pub restart: bool,
}

impl Options {
    /// Asks by FDG until the judge quits.
    pub fn new(subject: SubjectOptions) -> Self {
        Self {
            subject,
            selection: Selection::Fdg(0.5),
            budget: None,
            suspects: 5,
            session: None,
            restart: false,
        }
    }
}

/// Holds a sitting. Each answer is saved at once, and the same options resume.
pub fn run(options: &Options, judge: &mut dyn Judge, cancel: &Cancel) -> Result<Sitting, Error> {
    let subject = Subject::load(&options.subject, true)?;
    let has_open_tests = (subject.spectrum.tests().iter()).any(|it| it.outcome == Outcome::Unknown);
    let initial = subject.initial(has_open_tests)?;
    let scoreboard = subject.scoreboard(Level::Line)?;
    let mut session = subject.session(&initial, scoreboard.level())?;
    if session.candidates().next().is_none() {
        return Err(Error::NoCandidates);
    }
    let file = SessionFile::lock(options.session.as_deref(), &subject.root, &session)?;
    match options.restart {
        true => file.save(&session)?,
        false => file.restore(&mut session)?,
    }
    judge.begin(session.answers().len(), &subject.warnings);

    let mut board = Board {
        options,
        scoreboard,
        session,
        sources: ShownSources::new(&subject.sources),
    };
    let mut previous = None;
    let (ending, suspects) = loop {
        let standings = board
            .scoreboard
            .standings(&board.session.scores(options.subject.formula()));
        let suspects = board.suspects(&standings, previous.as_ref());
        let pick = match board.pick() {
            Ok(_) if cancel.is_requested() => break (Ending::Quit, suspects),
            Ok(pick) => pick,
            Err(ending) => break (ending, suspects),
        };
        match judge
            .reply(&board.question(pick), &suspects)
            .map_err(Error::Judge)?
        {
            Reply::Answer(answer) => board.session.answer(pick.test, answer.outcome())?,
            Reply::Undo => drop(board.session.undo()),
            Reply::Quit => break (Ending::Quit, board.suspects(&standings, None)),
        }
        file.save(&board.session)?;
        previous = Some(standings);
    };
    Ok(Sitting {
        ending,
        suspects,
        answers: board.session.answers().len(),
        file: file.path().to_owned(),
        warnings: subject.warnings.clone(),
    })
}

/// The state of a sitting.
struct Board<'a> {
    options: &'a Options,
    session: Session<'a>,
    scoreboard: Scoreboard<'a>,
    sources: ShownSources<'a>,
}

impl Board<'_> {
    fn pick(&self) -> Result<Pick, Ending> {
        let answers = self.session.answers().iter();
        let judged = answers
            .filter(|(_, verdict)| *verdict != Outcome::Skipped)
            .count();
        if self.options.budget.is_some_and(|budget| judged >= budget) {
            return Err(Ending::BudgetSpent);
        }
        self.session
            .pick(&self.options.selection)
            .ok_or(Ending::NoCandidateLeft)
    }

    fn question(&mut self, pick: Pick) -> Question {
        let test = self.session.spectrum().test(pick.test);
        Question {
            number: self.session.answers().len() + 1,
            test: test.name.clone(),
            file: test.file.clone(),
            fitness: pick.fitness,
            source: source::of(test, &mut self.sources),
        }
    }

    fn suspects(&mut self, standings: &Standings, previous: Option<&Standings>) -> Vec<Suspect> {
        let top = standings.order().take(self.options.suspects);
        let suspects = top.map(|entry| {
            let element = self
                .session
                .spectrum()
                .element(self.scoreboard.first_line(entry));
            let name = self.scoreboard.name(entry);
            let place = element
                .file
                .zip(element.line)
                .filter(|_| name == element.to_string());
            let code = place.and_then(|(file, line)| self.sources.file(file).line(line));
            Suspect {
                rank: standings.rank(entry),
                tied: standings.place(entry).tied,
                previous_rank: previous.map(|previous| previous.rank(entry)),
                score: standings.score(entry),
                code: code.map(|code| code.trim().to_owned()),
                name,
                file: element.file.map(String::from),
                line: element.line,
            }
        });
        suspects.collect()
    }
}
