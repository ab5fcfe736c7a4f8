//! `--faults`: how well the ranking did.

use std::io::{self, Read, Write};
use std::path::Path;

use serde_json::{Map, Value, json};
use testsift_core::Ties;
use testsift_localize::{Evaluation, Faults, Ranking};
use testsift_report::Table;

use super::data::rank_number;
use crate::console::Console;
use crate::exit::{Exit, Failure};

const CUTOFFS: [usize; 4] = [1, 3, 5, 10];

/// Reads a list of faults. Of a table of several bugs, it takes the one named like `input`.
pub(crate) fn read_faults(file: &Path, input: &Path) -> Result<Faults, Failure> {
    let text = read_text(file)?;
    let input = input.canonicalize().unwrap_or_default();
    let bug = input.file_prefix().unwrap_or_default().to_string_lossy();
    Faults::parse(&text, &bug)
        .map_err(|error| Failure::new(Exit::BadInput, format_args!("{}: {error}", file.display())))
}

pub(crate) fn read_text(file: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    testsift_files::open_text(file)
        .and_then(|mut input| input.read_to_end(&mut bytes))
        .map_err(|cause| Failure::io(file, cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) struct Judgement {
    faults: Faults,
    evaluation: Evaluation,
}

impl Judgement {
    pub(super) fn new(faults: Faults, ranking: &Ranking<'_>, console: &Console) -> Self {
        let evaluation = Evaluation::new(ranking, &faults);
        for (fault, _) in faults
            .iter()
            .zip(&evaluation.faults)
            .filter(|(_, entry)| entry.is_none())
        {
            console.warn(format_args!(
                "the coverage has no line for the fault {}",
                fault.name
            ));
        }
        Self { faults, evaluation }
    }

    pub(super) fn json(&self, ties: Ties) -> Value {
        let evaluation = &self.evaluation;
        let faults = self.faults.iter().zip(&evaluation.faults).map(|(fault, entry)| {
            json!({ "name": fault.name, "rank": entry.map(|entry| rank_number(entry.place.rank(ties))) })
        });
        let first = evaluation.first.map(|first| {
            json!({
                "best": rank_number(first.place.rank(Ties::Best)),
                "average": rank_number(first.place.rank(Ties::Average)),
                "worst": rank_number(first.place.rank(Ties::Worst)),
                "expected": first.expected_rank(),
                "tied_faults": first.faulty,
            })
        });
        let by_cutoff = |measure: &dyn Fn(usize) -> Value| -> Map<String, Value> {
            CUTOFFS
                .iter()
                .map(|&n| (n.to_string(), measure(n)))
                .collect()
        };
        json!({
            "faults": faults.collect::<Vec<_>>(),
            "first": first,
            "top": by_cutoff(&|n| evaluation.in_top(n, ties).into()),
            "expected_top": by_cutoff(&|n| evaluation.expected_top(n).into()),
            "exam": evaluation.exam,
            "map": evaluation.average_precision,
        })
    }

    pub(super) fn write(&self, ties: Ties, output: &mut dyn Write) -> io::Result<()> {
        let evaluation = &self.evaluation;
        let mut ranks = Table::new(["Fault", "Rank", "Tied"]);
        for (fault, entry) in self.faults.iter().zip(&evaluation.faults) {
            ranks.push(match entry {
                Some(entry) => [
                    fault.name.clone(),
                    entry.place.rank(ties).to_string(),
                    entry.place.tied.to_string(),
                ],
                None => [fault.name.clone(), "-".into(), "-".into()],
            });
        }
        let mut tops = Table::new(["Top", "Found", "Expected"]);
        for n in CUTOFFS {
            let found = if evaluation.in_top(n, ties) {
                "yes"
            } else {
                "no"
            };
            tops.push([
                n.to_string(),
                found.into(),
                format!("{:.3}", evaluation.expected_top(n)),
            ]);
        }
        let exam = evaluation
            .exam
            .map_or("-".into(), |exam| format!("{exam:.4}"));
        writeln!(
            output,
            "\n{ranks}\n{tops}\nEXAM {exam}, MAP {:.4}",
            evaluation.average_precision
        )
    }
}
