//! The dialogue with a person.

use std::cmp::Ordering;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use testsift_report::{Table, terminal_text};

use super::{Dialogue, Question, Reply, Suspect};

const BOLD: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();
const PROMPT: &str = "Is this behaviour [r]ight or [w]rong?  Or [s]kip, [u]ndo, [q]uit: ";
const WIDEST_CODE: usize = 60;

pub(super) struct Terminal;

impl Dialogue for Terminal {
    fn show(
        &self,
        suspects: &[Suspect<'_>],
        question: Option<&Question<'_>>,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let mut table = Table::new(["Rank", "Moved", "Score", "Suspect", ""]);
        for suspect in suspects {
            let code = suspect
                .code
                .iter()
                .flat_map(|code| code.chars())
                .take(WIDEST_CODE)
                .collect();
            table.push([
                positions(suspect),
                movement(suspect),
                format!("{:.3}", suspect.score),
                suspect.name.clone(),
                code,
            ]);
        }
        write!(output, "\n{table}")?;
        let Some(question) = question else {
            return Ok(());
        };
        writeln!(
            output,
            "\n{BOLD}Question {}: {}{BOLD:#}",
            question.number,
            terminal_text(&question.test.name)
        )?;
        match &question.source {
            Some(source) => {
                for line in terminal_text(source).lines() {
                    writeln!(output, "    {CODE}{line}{CODE:#}")?;
                }
            }
            None => writeln!(
                output,
                "    (its source was not found; --source-root names the project)"
            )?,
        }
        write!(output, "{PROMPT}")
    }

    fn parse(&self, line: &str) -> Option<Reply> {
        Reply::parse(line)
    }

    fn complain(&self, problem: &str, output: &mut dyn Write) -> io::Result<()> {
        write!(output, "{problem}\n{PROMPT}")
    }
}

fn positions(suspect: &Suspect<'_>) -> String {
    match suspect.tied {
        1 => suspect.rank.to_string(),
        tied => format!("{}-{}", suspect.rank + 1 - tied, suspect.rank),
    }
}

fn movement(suspect: &Suspect<'_>) -> String {
    let previous = suspect.previous_rank.unwrap_or(suspect.rank);
    match suspect.rank.cmp(&previous) {
        Ordering::Less => format!("up from {previous}"),
        Ordering::Greater => format!("down from {previous}"),
        Ordering::Equal => String::new(),
    }
}
