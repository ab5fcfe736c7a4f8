//! A project to collect from, and what must hold in every language.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use testsift_collect::{Collection, Options};
use testsift_core::{Outcome, Silent, Spectrum, Test};

use crate::program::{Printed, copy_of, testsift};

/// A scratch copy of a project, in a folder with an awkward name.
pub(super) struct Project {
    pub(super) root: PathBuf,
    _parent: TempDir,
}

impl Project {
    pub(super) fn new(folder: &str) -> Self {
        let parent = TempDir::new().unwrap();
        let root = parent.path().join("my prøject");
        fs::rename(copy_of(folder).keep(), &root).unwrap();
        Self {
            root,
            _parent: parent,
        }
    }

    /// `variable` names a folder of npm packages.
    pub(super) fn with_packages(folder: &str, variable: &str) -> Self {
        let project = Self::new(folder);
        let packages = std::env::var_os(variable).expect("the runners are not installed");
        std::os::unix::fs::symlink(packages, project.root.join("node_modules")).unwrap();
        project
    }

    pub(super) fn collect(&self, adjust: impl FnOnce(&mut Options)) -> Collection {
        let mut options = Options::new(&self.root);
        adjust(&mut options);
        testsift_collect::collect(&options, &Silent).unwrap()
    }

    pub(super) fn line(&self, file: &str, number: u32) -> String {
        let text = fs::read_to_string(self.root.join(file)).unwrap();
        text.lines().nth(number as usize - 1).unwrap().to_owned()
    }

    /// The source lines that a test covers.
    pub(super) fn covered_text(&self, spectrum: &Spectrum, test: &str) -> String {
        let places = rows(spectrum).remove(test).unwrap().1;
        places
            .iter()
            .map(|(file, line)| self.line(file, *line) + "\n")
            .collect()
    }

    #[track_caller]
    pub(super) fn assert_covers(
        &self,
        spectrum: &Spectrum,
        test: &str,
        present: &str,
        absent: &str,
    ) {
        let text = self.covered_text(spectrum, test);
        assert!(
            text.contains(present) && !text.contains(absent),
            "{test} covers:\n{text}"
        );
    }

    #[track_caller]
    pub(super) fn assert_fails_at(&self, test: &Test, message: &str, code: &str) {
        assert!(
            test.failure
                .as_deref()
                .is_some_and(|failure| failure.contains(message)),
            "{test:?}"
        );
        let frame = test.frames.first().unwrap_or_else(|| panic!("{test:?}"));
        assert!(
            self.line(&frame.file, frame.line).contains(code),
            "{test:?}"
        );
    }

    /// One command, with no setup, puts the example's fault first.
    #[track_caller]
    pub(super) fn assert_finds_fault(
        &self,
        arguments: &[&str],
        tests: u64,
        function: Option<&str>,
    ) {
        let mut command = testsift();
        command
            .args(["localize", "--format", "json"])
            .arg(&self.root)
            .args(arguments);
        let report = command.assert().success().json();
        assert_eq!(
            (&report["tests"], &report["failing"]),
            (&tests.into(), &1.into())
        );
        let [first, second] = [0, 1].map(|place| &report["ranking"][place]);
        let line = self.line(
            first["file"].as_str().unwrap(),
            first["line"].as_u64().unwrap() as u32,
        );
        assert!(
            line.contains("The fault") && first["score"] != second["score"],
            "{report:#}"
        );
        assert_eq!(first["function"].as_str(), function);
    }

    pub(super) fn assert_shards_add_up(&self, prepare: impl Fn(&mut Options)) {
        let shards = ["1/2", "2/2"].map(|shard| {
            let collection = self.collect(|options| {
                prepare(options);
                options.shard = shard.parse().ok();
                options.jobs = 2.try_into().ok();
            });
            collection.spectrum
        });
        assert!(shards.iter().all(|shard| shard.test_count() > 0));
        let (merged, whole) = (
            testsift_coverage::merge(&shards),
            self.collect(prepare).spectrum,
        );
        assert_eq!(merged.test_count(), whole.test_count());
        assert!(merged.elements().eq(whole.elements()));
        assert_eq!(rows(&merged), rows(&whole));
    }

    pub(super) fn assert_runs_in_order(&self, order: &[&str]) {
        let collection = self.collect(|options| {
            options.order = Some(
                order
                    .iter()
                    .chain(&["gone"])
                    .map(|name| name.to_string())
                    .collect(),
            );
            options.coverage = false;
        });
        let names: Vec<_> = collection
            .spectrum
            .tests()
            .iter()
            .map(|test| &test.name)
            .collect();
        assert_eq!(names, order);
    }

    /// The example's failing test is the last of its file or package, but not of the `order`.
    pub(super) fn assert_stops_early(&self, order: &[&str]) {
        let collection = self.collect(|options| {
            options.order = Some(order.iter().map(|name| name.to_string()).collect());
            options.fail_fast = true;
        });
        let tests = collection.spectrum.tests();
        let last = tests
            .iter()
            .rfind(|test| test.outcome != Outcome::Skipped)
            .unwrap();
        assert!(
            last.failed() && !order.ends_with(&[&last.name]),
            "{tests:?}"
        );
    }

    pub(super) fn assert_build_fails(&self, file: &str) {
        fs::write(self.root.join(file), "package ) (").unwrap();
        let run = testsift().arg("localize").arg(&self.root).assert().code(4);
        assert!(run.err().contains(file), "{}", run.err());
    }
}

pub(super) type Places = BTreeSet<(String, u32)>;

pub(super) fn rows(spectrum: &Spectrum) -> BTreeMap<&str, (Outcome, Places)> {
    let row = |id| {
        let test = spectrum.test(id);
        let elements = spectrum
            .row(id)
            .iter()
            .map(|element| spectrum.element(element));
        let places =
            elements.map(|element| (element.file.unwrap().to_owned(), element.line.unwrap()));
        (test.name.as_str(), (test.outcome, places.collect()))
    };
    spectrum.test_ids().map(row).collect()
}
