//! A project's tests, built once and run as often as asked.

use testsift_core::Progress;
use testsift_process::{Cancel, defer_interrupts};
use testsift_project::{Cache, canonical};

use crate::choice;
use crate::framework::{Framework, Prepared};
use crate::leftovers::Leftovers;
use crate::scope::Scope;
use crate::selection::Selection;
use crate::session::{Recording, Session};
use crate::setting::Setting;
use crate::timing::Timing;
use crate::{Collection, Error, Options, Warning};

/// How tests are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// With the lines of each test recorded.
    Measured,
    /// As the user's own command would run them.
    Plain,
}

/// Which tests a [`Runner`] runs, and how.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    mode: Mode,
    selection: Selection,
}

impl Request {
    /// Every test of the user's command, in the framework's order.
    pub fn all(mode: Mode) -> Self {
        Self {
            mode,
            selection: Selection::default(),
        }
    }

    /// The tests of these names, in the framework's order.
    pub fn only(mode: Mode, tests: &[String]) -> Self {
        Self {
            mode,
            selection: Selection::only(tests),
        }
    }

    /// The tests of these names, one at a time and in this order, as far as the framework allows.
    pub fn in_order(mode: Mode, tests: &[String]) -> Self {
        Self {
            mode,
            selection: Selection::only(tests).ordered(tests),
        }
    }
}

/// A project's tests, built. While it lives, no other run can use the project.
///
/// ```no_run
/// use testsift_collect::{Mode, Options, Request, Runner};
/// use testsift_core::Silent;
///
/// let runner = Runner::prepare(&Options::new("examples/rust-calendar"), &Silent)?;
/// let tests = ["calendar::dates reads_a_date".to_owned()];
/// for _ in 0..3 {
///     let run = runner.run(&Request::only(Mode::Plain, &tests), &Silent)?;
///     println!("{} fail", run.spectrum.failing().count());
/// }
/// # Ok::<(), testsift_collect::Error>(())
/// ```
pub struct Runner<'a> {
    pub(crate) framework: &'static str,
    pub(crate) prepared: Box<dyn Prepared + 'a>,
    pub(crate) setting: Setting,
    /// Those of choosing the framework and of building.
    pub(crate) warnings: Vec<Warning>,
}

impl Runner<'static> {
    /// Recognises the project's framework and builds its tests. It obeys the
    /// [current](Cancel::current) token from then on.
    pub fn prepare(options: &Options, progress: &dyn Progress) -> Result<Self, Error> {
        canonical(&options.root).map_err(Error::io(&options.root))?;
        let mut warnings = Vec::new();
        let framework = choice::choose(options, &mut warnings)?;
        let is_test_code = move |path: &str| framework.is_test_code(path);
        let mut runner = Self::prepare_with(framework, is_test_code, options, progress)?;
        runner.warnings.splice(0..0, warnings);
        Ok(runner)
    }
}

impl<'a> Runner<'a> {
    pub(crate) fn prepare_with(
        framework: &'a dyn Framework,
        is_test_code: impl Fn(&str) -> bool + Send + Sync + 'static,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let root = canonical(&options.root).map_err(Error::io(&options.root))?;
        let cache = Cache::find()?.lock(&root)?;
        let folder = cache.folder(framework.name())?;
        let setting = Setting {
            scope: Scope::new(root, options, is_test_code)?,
            options: options.clone(),
            cancel: Cancel::current(),
            timing: Timing::read(&folder, options.time_limit),
            folder,
            leftovers: Leftovers::default(),
            cache,
        };
        let session = Session::new(&setting, progress, Selection::default(), options.coverage);
        let prepared = framework.prepare(&session);
        setting.leftovers.forget();
        if setting.cancel.is_requested() {
            return Err(Error::Interrupted);
        }
        Ok(Self {
            framework: framework.name(),
            prepared: prepared?,
            warnings: session.finish().warnings,
            setting,
        })
    }

    /// The name of the project's framework.
    pub fn framework(&self) -> &'static str {
        self.framework
    }

    /// Runs tests once, and gives their outcomes as they came. Without
    /// [`Options::coverage`], every run is plain. No secret is masked in the result.
    pub fn run(&self, request: &Request, progress: &dyn Progress) -> Result<Collection, Error> {
        let recording = self.record(request.mode, request.selection.clone(), progress)?;
        Ok(Collection::of(self.framework, recording))
    }

    pub(crate) fn record(
        &self,
        mode: Mode,
        selection: Selection,
        progress: &dyn Progress,
    ) -> Result<Recording, Error> {
        let is_measuring = mode == Mode::Measured && self.setting.options.coverage;
        self.record_by(
            is_measuring,
            selection,
            progress,
            |session| match is_measuring {
                true => self.prepared.measure(session),
                false => self.prepared.run_plain(session),
            },
        )
    }

    pub(crate) fn record_by(
        &self,
        is_measuring: bool,
        selection: Selection,
        progress: &dyn Progress,
        run: impl FnOnce(&Session<'_>) -> Result<(), Error>,
    ) -> Result<Recording, Error> {
        let _between_children = defer_interrupts();
        let cancel = &self.setting.cancel;
        let session = Session::new(&self.setting, progress, selection, is_measuring);
        let ended = cancel.scope(|| session.watching_slow_tests(|| run(&session)));
        let recording = session.finish();
        // Whatever went wrong after a stop is the stop's doing.
        match (cancel.is_requested(), cancel.is_cancelled()) {
            (false, _) => ended.map(|()| recording),
            (true, false) if recording.spectrum.test_count() > 0 => Ok(recording),
            (true, _) => Err(Error::Interrupted),
        }
    }
}
