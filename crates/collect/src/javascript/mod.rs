//! Jest and Vitest. Scripts that the binary carries start the project's own copy of the runner,
//! with the project's own configuration, and keep a [journal](crate::journal) of each test file.

mod invocation;
mod results;
mod rounds;

use std::path::Path;

use self::invocation::{Invocation, Manifest};
pub(crate) use self::results::FileResults;
use crate::framework::Framework;
use crate::session::Session;
use crate::{Error, scope};

macro_rules! scripts {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("scripts/", $name)))),*]
    };
}

const SHARED_SCRIPTS: &[(&str, &str)] = scripts!["journal.cjs", "plan.cjs", "table.cjs"];
const TEST_FOLDERS: [&str; 4] = ["__fixtures__", "__snapshots__", "__test__", "e2e"];

pub(crate) const JEST: Runner = Runner {
    name: "jest",
    scripts: scripts![
        "jest.cjs",
        "jest-reporter.cjs",
        "jest-runner.cjs",
        "jest-sequencer.cjs"
    ],
};
pub(crate) const VITEST: Runner = Runner {
    name: "vitest",
    scripts: scripts![
        "vitest.cjs",
        "instrumenter.cjs",
        "vitest-provider.mjs",
        "vitest-runner.mjs"
    ],
};

pub(crate) struct Runner {
    /// Of the npm package, and of the script that starts it.
    name: &'static str,
    scripts: &'static [(&'static str, &'static str)],
}

impl Framework for Runner {
    fn name(&self) -> &'static str {
        self.name
    }

    fn detects(&self, root: &Path) -> bool {
        let manifest = Manifest::read(root);
        let is_configured =
            ["js", "cjs", "mjs", "ts", "cts", "mts", "json"]
                .iter()
                .any(|extension| {
                    root.join(format!("{}.config.{extension}", self.name))
                        .is_file()
                });
        match [JEST.name, VITEST.name]
            .into_iter()
            .find(|name| manifest.tests_with(name))
        {
            Some(name) => name == self.name,
            None => is_configured || manifest.mentions(self.name),
        }
    }

    fn owns_command(&self, words: &[String]) -> bool {
        invocation::starts(self.name, words)
    }

    fn is_test_code(&self, path: &str) -> bool {
        let mut parts = path.rsplit('/');
        let name = parts.next().unwrap_or(path);
        scope::in_test_folder(path)
            || parts.any(|folder| TEST_FOLDERS.contains(&folder))
            || [".test.", ".spec.", ".test-d."]
                .iter()
                .any(|infix| name.contains(infix))
            || ["jest.", "vitest.", "setupTests.", "test."]
                .iter()
                .any(|prefix| name.starts_with(prefix))
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let invocation = Invocation::find(session, self.name)?;
        for (name, text) in SHARED_SCRIPTS.iter().chain(self.scripts) {
            session.write(name, text)?;
        }
        session.progress().begin("Running tests", None);
        rounds::run(session, self.name, &invocation)
    }
}
