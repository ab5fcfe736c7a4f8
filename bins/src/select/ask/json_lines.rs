//! The dialogue with a script: one JSON object per line, in each direction.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Dialogue, Question, Reply, Suspect};

pub(super) struct JsonLines;

impl Dialogue for JsonLines {
    fn show(
        &self,
        suspects: &[Suspect<'_>],
        question: Option<&Question<'_>>,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let event = match question {
            Some(question) => json!({
                "event": "question",
                "number": question.number,
                "test": question.test.name,
                "file": question.test.file,
                "fitness": question.fitness,
                "source": question.source,
                "suspects": suspects,
            }),
            None => json!({ "event": "done", "suspects": suspects }),
        };
        writeln!(output, "{event}")
    }

    /// `{"answer": "right"}`, or the word alone.
    fn parse(&self, line: &str) -> Option<Reply> {
        match serde_json::from_str::<Value>(line.trim_start_matches('\u{feff}')) {
            Ok(value) => Reply::parse(value.get("answer").unwrap_or(&value).as_str()?),
            Err(_) => Reply::parse(line),
        }
    }

    fn complain(&self, problem: &str, output: &mut dyn Write) -> io::Result<()> {
        writeln!(
            output,
            "{}",
            json!({ "event": "error", "message": problem })
        )
    }
}
