//! Major's `mutants.log`, joined with the tables that its analysis writes.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use rustc_hash::FxHashMap;
use testsift_files::Table;

use super::major_table::{for_each_row, integer};
use super::text::{for_each_line, known_line, open};
use crate::error::Error;
use crate::mutant::{Mutant, Status, java_file};
use crate::report::{Report, Test};
use crate::tool::Tool;

/// Major escapes nothing, so the line is anchored on `:class:line:`, outside literals if possible.
static LOG_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?x) ^ ([0-9]+) : ([A-Za-z_]+) :
        ( (?: "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | [^"'] )*? : [^:]* | .*? : [^:]* ) :
        ( [^:@0-9\s"'][^:@\s"']* ) (?: @ ([^:]*) )? : (-?[0-9]+) : (?: -?[0-9]+ : )?
        ( .* \|==> .* ) $"#,
    )
    .expect("the pattern is valid")
});

/// The files of one run.
pub(super) struct Files {
    pub(super) log: PathBuf,
    pub(super) statuses: PathBuf,
    pub(super) summary: Option<PathBuf>,
    pub(super) test_map: Option<PathBuf>,
    pub(super) kill_map: Option<PathBuf>,
}

pub(super) fn is_log_line(line: &str) -> bool {
    line.contains("|==>") && LOG_LINE.is_match(line.trim())
}

pub(super) fn read(path: &Path, files: &Files) -> Result<Report, Error> {
    let mut report = Report::new(Tool::Major, path);
    let mut statuses = read_statuses(&files.statuses)?;
    let mut killers = FxHashMap::default();
    if let Some(kill_map) = &files.kill_map {
        killers = read_kill_map(kill_map, files.test_map.as_deref(), &mut report.tests)?;
        report.full_matrix = true;
    }
    let mut seen = FxHashMap::default();
    for_each_line(&files.log, open(&files.log)?, |number, line| {
        let line = line.trim();
        if line.is_empty() {
            return Ok(());
        }
        let fields = LOG_LINE
            .captures(line)
            .ok_or("expected `id:operator:from:to:class:line:before |==> after`")?;
        let field = |group| fields.get(group).map_or("", |text| text.as_str());
        let id = integer(field(1))?;
        if let Some(earlier) = seen.insert(id, number) {
            return Err(format!("mutant {id} is already on line {earlier}"));
        }
        // Major 1 leaves the mutants that no test reaches out of its table.
        let status_name = statuses
            .remove(&id)
            .map_or_else(|| "UNCOV".to_owned(), |(_, name)| name);
        report.push(&Mutant {
            file: &java_file(field(4)),
            class: field(4),
            function: field(5),
            line: field(6).parse().ok().and_then(known_line),
            operator: field(2),
            site: field(3),
            description: field(7),
            replacement: field(7).rsplit("|==>").next().unwrap_or_default().trim(),
            status: status(&status_name),
            status_name: &status_name,
            killed_by: killers.get(&id).map_or(&[], Vec::as_slice),
            ..Mutant::default()
        });
        Ok(())
    })?;
    if let Some((id, (line, _))) = statuses.into_iter().min() {
        let problem = format!(
            "mutant {id} is not in {}, which is cut off or of another run",
            files.log.display()
        );
        return Err(Error::malformed(&files.statuses, line, problem));
    }
    if let Some(summary) = &files.summary {
        check_summary(summary, &report)?;
    }
    Ok(report)
}

fn status(name: &str) -> Status {
    match name {
        "FAIL" | "EXC" => Status::Killed,
        "TIME" => Status::Timeout,
        "LIVE" => Status::Survived,
        "UNCOV" => Status::Uncovered,
        _ => Status::Ignored,
    }
}

/// Each mutant's line in the table, and its status.
fn read_statuses(path: &Path) -> Result<FxHashMap<u64, (u64, String)>, Error> {
    let mut statuses = FxHashMap::default();
    for_each_row(path, "mutantno", |line, row| match row {
        [id, name, ..] if !name.is_empty() => {
            match statuses.insert(integer(id)?, (line, name.to_ascii_uppercase())) {
                None => Ok(()),
                Some((earlier, _)) => Err(format!("mutant {id} is already on line {earlier}")),
            }
        }
        _ => Err("expected a mutant's number and its status".to_owned()),
    })?;
    Ok(statuses)
}

fn read_kill_map(
    path: &Path,
    test_map: Option<&Path>,
    tests: &mut Vec<Test>,
) -> Result<FxHashMap<u64, Vec<u32>>, Error> {
    let mut index_of = FxHashMap::default();
    if let Some(test_map) = test_map {
        for_each_row(test_map, "testno", |_, row| {
            let [number, name, rest @ ..] = row else {
                return Err("expected a test's number and its name".to_owned());
            };
            let duration = rest
                .first()
                .and_then(|ms| ms.parse().ok())
                .map(Duration::from_millis);
            index_of.insert(integer(number)?, tests.len() as u32);
            tests.push(Test {
                duration,
                ..Test::named(name)
            });
            Ok(())
        })?;
    }
    let mut killers = FxHashMap::<u64, Vec<u32>>::default();
    for_each_row(path, "testno", |_, row| {
        let [test, mutant, ..] = row else {
            return Err("expected the numbers of a test and a mutant".to_owned());
        };
        let number = integer(test)?;
        if test_map.is_some() && !index_of.contains_key(&number) {
            return Err(format!("test {number} is not in the test map"));
        }
        let index = *index_of.entry(number).or_insert_with(|| {
            tests.push(Test::named(&format!("test {number}")));
            tests.len() as u32 - 1
        });
        killers.entry(integer(mutant)?).or_default().push(index);
        Ok(())
    })?;
    Ok(killers)
}

/// A table that is cut off looks like uncovered mutants; only Major's own totals tell them apart.
fn check_summary(path: &Path, report: &Report) -> Result<(), Error> {
    let (mutants, killed) = (report.mutants().len() as u64, report.tally().killed);
    let table = Table::open(path, |row| row.column("MutantsGenerated").is_some())?;
    let columns = (table.column("MutantsGenerated")).zip(table.column("MutantsKilled"));
    let (all, dead) = columns.unwrap_or((0, 2));
    for row in table {
        let row = row?;
        if let (Ok(all), Ok(dead)) = (row.whole_number(all), row.whole_number(dead))
            && (all, dead) != (mutants, killed)
        {
            let problem = format!(
                "Major killed {dead} of {all} mutants, but the other files have {killed} of \
                 {mutants}: they are cut off or of another run"
            );
            return Err(row.error(problem).into());
        }
    }
    Ok(())
}
