use std::path::Path;

use testsift_project::java::{Defects4j, JavaProject};

use super::agent::find_jdk;
use super::classpath::ClasspathTests;
use super::sources;
use super::workspace::Workspace;
use crate::framework::{Framework, Prepared, program_name};
use crate::session::Session;
use crate::{Error, Warning};

const BUILD_PROPERTIES: &str = "defects4j.build.properties";

/// The developers' tests of a checkout.
pub(crate) struct Defects4jTests;

impl Framework for Defects4jTests {
    fn name(&self) -> &'static str {
        "defects4j"
    }

    fn detects(&self, root: &Path) -> bool {
        root.join(BUILD_PROPERTIES).is_file()
    }

    fn owns_command(&self, words: &[String]) -> bool {
        words
            .first()
            .is_some_and(|word| program_name(word) == "defects4j")
    }

    fn is_test_code(&self, path: &str) -> bool {
        sources::is_test_code(path)
    }

    fn prepare(&self, session: &Session<'_>) -> Result<Box<dyn Prepared + '_>, Error> {
        let words: Vec<_> = session
            .options()
            .command
            .iter()
            .map(|word| program_name(word))
            .collect();
        let listing = match words.strip_prefix(&["defects4j", "test"]).unwrap_or(&words) {
            [] => "tests.all",
            ["-r"] => "tests.relevant",
            _ => {
                return Err(Error::Usage(
                    "a Defects4J checkout takes only `-r`, for its relevant tests".to_owned(),
                ));
            }
        };
        let root = session.root();
        let workspace = Workspace::copy_of(root, session)?;
        let checkout = Defects4j::read(&workspace.root)?;
        let checkout = checkout
            .ok_or_else(|| Error::Usage(format!("{} has no {BUILD_PROPERTIES}", root.display())))?;
        let jdk = find_jdk(session.variable("JAVA_HOME"))?;
        session.progress().begin("Building", None);
        let mut tests = ClasspathTests::of(&JavaProject::build(&workspace.root, &jdk)?, &jdk);
        if Defects4j::is_installed() || !words.is_empty() {
            let names = checkout.export(listing, &jdk)?;
            tests.test_classes = names.split_whitespace().map(str::to_owned).collect();
        } else {
            session.warn(Warning::WithoutDefects4j);
        }
        tests.prepare_in(workspace, session)
    }
}
