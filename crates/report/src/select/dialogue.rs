//! A sitting as text in both directions.

use std::cmp::Ordering;
use std::io::{self, BufRead, Write};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use testsift_engine::Warning;
use testsift_engine::select::ask::{Answer, Ending, Judge, Question, Reply, Sitting, Suspect};

use crate::{Table, one_line, terminal_text};

const BOLD: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();
const PROMPT: &str = "Is this behaviour [r]ight or [w]rong?  Or [s]kip, [u]ndo, [q]uit: ";
const WIDEST_CODE: usize = 60;

/// Who is at the other end of a [`Dialogue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Gets tables and a prompt, in colour.
    Person,
    /// Gets one JSON object per line, and may answer in the same way.
    Script,
}

/// A [`Judge`] that writes each question and reads the reply. The end of the input quits.
#[derive(Debug)]
pub struct Dialogue<R, W> {
    audience: Audience,
    input: R,
    output: W,
}

impl<R: BufRead, W: Write> Dialogue<R, W> {
    /// Talks over these two streams.
    pub fn new(audience: Audience, input: R, output: W) -> Self {
        Self {
            audience,
            input,
            output,
        }
    }

    /// Writes how the sitting has ended.
    pub fn end(&mut self, sitting: &Sitting) -> io::Result<()> {
        if self.audience == Audience::Script {
            let warnings = Vec::from_iter(sitting.warnings.iter().map(Warning::to_caveat));
            let Sitting {
                suspects, ending, ..
            } = sitting;
            let event = json!({ "event": "done", "suspects": suspects, "ending": ending, "warnings": warnings });
            return writeln!(self.output, "{event}");
        }
        write!(self.output, "\n{}", table(&sitting.suspects))?;
        if sitting.ending == Ending::NoCandidateLeft {
            writeln!(self.output, "\nNo candidate is left to ask about.")?;
        }
        Ok(())
    }

    fn put(&mut self, question: &Question, suspects: &[Suspect]) -> io::Result<()> {
        let Question {
            number,
            test,
            file,
            fitness,
            source,
            ..
        } = question;
        if self.audience == Audience::Script {
            let event = json!({
                "event": "question", "number": number, "test": test, "file": file,
                "fitness": fitness, "source": source, "suspects": suspects,
            });
            return writeln!(self.output, "{event}");
        }
        write!(self.output, "\n{}", table(suspects))?;
        writeln!(
            self.output,
            "\n{BOLD}Question {number}: {}{BOLD:#}",
            one_line(test)
        )?;
        for line in source.iter().flat_map(|source| source.lines()) {
            writeln!(self.output, "    {CODE}{}{CODE:#}", terminal_text(line))?;
        }
        if source.is_none() {
            writeln!(self.output, "    (its source was not found in the project)")?;
        }
        write!(self.output, "{PROMPT}")
    }
}

impl<R: BufRead, W: Write> Judge for Dialogue<R, W> {
    fn reply(&mut self, question: &Question, suspects: &[Suspect]) -> io::Result<Reply> {
        self.put(question, suspects)?;
        loop {
            self.output.flush()?;
            let mut line = Vec::new();
            if self.input.read_until(b'\n', &mut line)? == 0 {
                return Ok(Reply::Quit);
            }
            let problem = match parse(&testsift_files::decode(&line)) {
                Some(Reply::Undo) if question.number == 1 => "there is no answer to undo",
                Some(reply) => return Ok(reply),
                None => "answer right, wrong, skip, undo or quit",
            };
            match self.audience {
                Audience::Person => write!(self.output, "{problem}\n{PROMPT}")?,
                Audience::Script => writeln!(
                    self.output,
                    "{}",
                    json!({ "event": "error", "message": problem })
                )?,
            }
        }
    }
}

/// `{"answer": "right"}`, or the word alone.
fn parse(line: &str) -> Option<Reply> {
    let value = serde_json::from_str(line).unwrap_or_else(|_| Value::from(line));
    let word = value.get("answer").unwrap_or(&value).as_str()?;
    Some(match word.trim().to_lowercase().as_str() {
        "r" | "right" | "y" | "yes" | "pass" => Reply::Answer(Answer::Right),
        "w" | "wrong" | "n" | "no" | "fail" => Reply::Answer(Answer::Wrong),
        "s" | "skip" => Reply::Answer(Answer::Skip),
        "u" | "undo" => Reply::Undo,
        "q" | "quit" => Reply::Quit,
        _ => return None,
    })
}

fn table(suspects: &[Suspect]) -> Table {
    let mut table = Table::new(["Rank", "Moved", "Score", "Suspect", ""]);
    for suspect in suspects {
        let code = suspect.code.iter().flat_map(|code| code.chars());
        table.push([
            positions(suspect),
            movement(suspect),
            format!("{:.3}", suspect.score),
            suspect.name.clone(),
            code.take(WIDEST_CODE).collect(),
        ]);
    }
    table
}

fn positions(suspect: &Suspect) -> String {
    match suspect.tied {
        1 => suspect.rank.to_string(),
        tied => format!("{}-{}", suspect.rank + 1 - tied, suspect.rank),
    }
}

fn movement(suspect: &Suspect) -> String {
    let previous = suspect.previous_rank.unwrap_or(suspect.rank);
    match suspect.rank.cmp(&previous) {
        Ordering::Less => format!("up from {previous}"),
        Ordering::Greater => format!("down from {previous}"),
        Ordering::Equal => String::new(),
    }
}
