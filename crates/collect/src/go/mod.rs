//! `go test`. Each package's tests are compiled once, from instrumented copies that an overlay puts
//! in place of the sources, and run in one process, as `go test` runs them.

mod arguments;
mod binary;
mod build;
mod log;

use std::path::Path;

use rustc_hash::FxHashMap;

use self::arguments::Arguments;
use self::binary::{Batch, Runner};
use self::build::Binary;
use crate::framework::{Framework, program_name};
use crate::session::{Session, in_parallel};
use crate::{Error, scope};

pub(crate) struct Go;

impl Framework for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn detects(&self, root: &Path) -> bool {
        ["go.mod", "go.work"]
            .iter()
            .any(|file| root.join(file).is_file())
    }

    fn owns_command(&self, words: &[String]) -> bool {
        matches!(words, [go, test, ..] if program_name(go) == "go" && test == "test")
    }

    fn is_test_code(&self, path: &str) -> bool {
        path.ends_with("_test.go") || scope::in_test_folder(path)
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let words = session.options().command.as_slice();
        let arguments = match words {
            [go, _, rest @ ..] if self.owns_command(words) => Arguments::parse(go, rest)?,
            _ => Arguments::parse("go", words)?,
        };
        session.progress().begin("Building tests", None);
        let (binaries, table) = build::build(session, &arguments)?;
        let runner = Runner::new(session, &arguments, &table)?;
        let batches = batches(session, &runner, &binaries)?;
        session.progress().begin("Running tests", None);
        in_parallel(&batches, session.jobs(), |index, batch| {
            if session.has_seen_enough() {
                return Ok(());
            }
            runner.run(index, batch)
        })
    }
}

/// Selecting and ordering work on top-level tests, since only they are known before a run.
fn batches<'a>(
    session: &Session<'_>,
    runner: &Runner<'_>,
    binaries: &'a [Binary],
) -> Result<Vec<Batch<'a>>, Error> {
    let selection = session.selection();
    if selection.shard.is_none()
        && selection.only.is_none()
        && selection.skip.is_empty()
        && selection.order.is_none()
    {
        return Ok(binaries.iter().map(Batch::whole).collect());
    }
    let mut batches = Vec::new();
    let mut wanted = Vec::new();
    for binary in binaries {
        let Some(tests) = runner.list(binary)? else {
            // It dies before its tests, which one shard should report.
            if selection.contains(&binary.import_path) {
                batches.push(Batch::whole(binary));
            }
            continue;
        };
        let places = selection
            .order
            .as_ref()
            .map(|order| first_places(binary, order.iter().map(|(name, &place)| (name, place))));
        let only = selection
            .only
            .as_ref()
            .map(|only| first_places(binary, only.iter().map(|name| (name, 0))));
        for (position, test) in tests.iter().enumerate() {
            let name = binary.full_name(test);
            if selection.shard.is_none_or(|shard| shard.contains(&name))
                && only
                    .as_ref()
                    .is_none_or(|only| only.contains_key(test.as_str()))
                && !selection.skip.contains(&name)
            {
                let place = places
                    .as_ref()
                    .and_then(|places| places.get(test.as_str()).copied());
                wanted.push((place.unwrap_or(0), binary, position, test.clone()));
            }
        }
    }
    wanted.sort_by_key(|&(place, ..)| place);
    // One start of a binary runs its tests in source order, whatever it is told.
    let runs = wanted.chunk_by(|a, b| std::ptr::eq(a.1, b.1) && a.2 < b.2);
    batches.extend(runs.map(|run| Batch {
        binary: run[0].1,
        tests: Some(run.iter().map(|(.., test)| test.clone()).collect()),
    }));
    Ok(batches)
}

/// For each top-level test of the binary, the lowest place among its own name and its subtests'.
fn first_places<'a>(
    binary: &Binary,
    places: impl Iterator<Item = (&'a String, usize)>,
) -> FxHashMap<&'a str, usize> {
    let mut first = FxHashMap::default();
    for (name, place) in places {
        if let Some(test) = binary
            .short_name(name)
            .and_then(|test| test.split('/').next())
        {
            let lowest = first.entry(test).or_insert(place);
            *lowest = place.min(*lowest);
        }
    }
    first
}
