//! Jumble's console output, for one class or several in a row.

use std::io::BufRead;
use std::path::Path;

use super::text::{for_each_line, known_line};
use crate::error::Error;
use crate::mutant::{Mutant, Status, java_file};
use crate::report::{Report, Unlisted};
use crate::tool::Tool;

/// The output about one class, from `Mutating` to `Score`.
#[derive(Default)]
struct Section {
    class: String,
    /// How many results to expect. They start once this is known.
    points: Option<u64>,
    killed: u64,
    timeouts: u64,
    live: Vec<Live>,
}

struct Live {
    position: u64,
    line: i64,
    description: String,
}

pub(super) fn mutated_class(line: &str) -> Option<&str> {
    let class = line.trim().strip_prefix("Mutating ")?;
    (!class.contains(' ')).then_some(class)
}

pub(super) fn read(path: &Path, input: impl BufRead) -> Result<Report, Error> {
    let mut report = Report::new(Tool::Jumble, path);
    let mut open: Option<Section> = None;
    let mut failure = None;
    let lines = for_each_line(path, input, |_, line| {
        let Some(section) = &mut open else {
            open = mutated_class(line).map(|class| Section {
                class: class.to_owned(),
                ..Section::default()
            });
            return Ok(());
        };
        let Some(score) = line.trim().strip_prefix("Score:") else {
            return section.read_line(line.trim());
        };
        match score
            .split_once('(')
            .map(|(_, reason)| reason.trim_end_matches(')'))
        {
            None => section.check_complete()?,
            Some("INTERFACE" | "NO MUTATIONS POSSIBLE") => {}
            Some(reason) => {
                failure = Some(format!("{} for {}", reason.to_lowercase(), section.class))
            }
        }
        open.take()
            .map_or(Ok(()), |section| section.add_to(&mut report))
    })?;
    if let Some(reason) = failure {
        return Err(Error::failed_run(path, reason));
    }
    match open {
        None => Ok(report),
        Some(section) => {
            let problem = format!(
                "the output is truncated: {} has {} results and no score",
                section.class,
                section.results()
            );
            Err(Error::malformed(path, lines, problem))
        }
    }
}

impl Section {
    fn results(&self) -> u64 {
        self.killed + self.timeouts + self.live.len() as u64
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if let Some(rest) = line.strip_prefix("Mutation points = ") {
            let count = rest.split(',').next().unwrap_or(rest).trim();
            self.points = Some(
                count
                    .parse()
                    .map_err(|_| format!("`{count}` is not a number of points"))?,
            );
        } else if self.points.is_some() && !line.starts_with("Jumbling took") {
            self.read_results(line)?;
        }
        Ok(())
    }

    fn read_results(&mut self, line: &str) -> Result<(), String> {
        let (marks, failure) = line
            .split_once("M FAIL:")
            .map_or((line, None), |(a, b)| (a, Some(b)));
        for mark in marks.chars() {
            match mark {
                '.' => self.killed += 1,
                'T' => self.timeouts += 1,
                _ => return Err(format!("expected `.`, `T` or `M FAIL`, found `{marks}`")),
            }
        }
        if let Some(failure) = failure {
            let mut fields = failure.splitn(3, ':').skip(1);
            let (Some(Ok(line)), Some(description)) =
                (fields.next().map(str::parse), fields.next())
            else {
                return Err("expected `M FAIL: class:line: description`".to_owned());
            };
            let description = description.trim().to_owned();
            self.live.push(Live {
                position: self.results(),
                line,
                description,
            });
        }
        Ok(())
    }

    fn check_complete(&self) -> Result<(), String> {
        match self.points {
            Some(points) if points == self.results() => Ok(()),
            Some(points) => Err(format!(
                "{} results for {points} mutation points",
                self.results()
            )),
            None => Err("a score comes before `Mutation points`".to_owned()),
        }
    }

    fn add_to(self, report: &mut Report) -> Result<(), String> {
        if report
            .class_sizes
            .insert(self.class.clone(), self.results())
            .is_some()
        {
            return Err(format!(
                "{} is mutated twice: keep each run in its own file",
                self.class
            ));
        }
        let file = java_file(&self.class);
        for live in &self.live {
            report.push(&Mutant {
                file: &file,
                class: &self.class,
                line: known_line(live.line),
                operator: "Jumble",
                description: &live.description,
                site: &live.position.to_string(),
                status: Status::Survived,
                status_name: "fail",
                ..Mutant::default()
            });
        }
        let counted = [
            (Status::Killed, "pass", self.killed),
            (Status::Timeout, "timeout", self.timeouts),
        ];
        for (status, status_name, count) in counted.into_iter().filter(|&(.., count)| count > 0) {
            report.unlisted.push(Unlisted {
                class: self.class.clone(),
                status,
                status_name,
                count,
            });
        }
        Ok(())
    }
}
