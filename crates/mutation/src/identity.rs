use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::mutant::{Mutant, Span, Verdict};
use crate::report::Report;
use crate::tool::Tool;

/// Names a mutant in every report of the same code, on any machine.
///
/// It is a hash of where the mutant is and what it changes, never of its status or of the number
/// that the tool gave it. It is displayed as 32 hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MutantId(u128);

impl MutantId {
    pub(crate) fn of(text: &str) -> MutantId {
        let digest = Sha256::digest(text);
        MutantId(
            digest[..16]
                .iter()
                .fold(0, |id, &byte| id << 8 | u128::from(byte)),
        )
    }
}

impl fmt::Display for MutantId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Cuts hashes to the fewest digits, from 8 to 16, that tell the different ones apart.
pub fn abbreviate(hashes: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let hashes: Vec<String> = hashes.into_iter().map(|hash| hash.to_string()).collect();
    let mut sorted: Vec<&String> = hashes.iter().collect();
    sorted.sort_unstable();
    sorted.dedup();
    let shared = sorted.windows(2).map(|pair| {
        pair[0]
            .chars()
            .zip(pair[1].chars())
            .take_while(|(a, b)| a == b)
            .count()
    });
    let digits = (shared.max().unwrap_or(0) + 1).clamp(8, 16);
    hashes
        .iter()
        .map(|hash| hash.chars().take(digits).collect())
        .collect()
}

impl Report {
    /// The identity of each of [`mutants`](Report::mutants), in the same order. No two are equal.
    pub fn ids(&self) -> Vec<MutantId> {
        let mut seen = FxHashMap::<MutantId, u32>::default();
        seen.reserve(self.mutants().len());
        let mut text = String::new();
        let identify = |mutant: Mutant<'_>| {
            text.clear();
            write_identity(&mut text, self.tool, &mutant).expect("a string takes any text");
            let id = MutantId::of(&text);
            let earlier = seen.entry(id).and_modify(|count| *count += 1).or_default();
            match *earlier {
                0 => id,
                earlier => MutantId::of(&format!("{text}\0{earlier}")),
            }
        };
        self.mutants().map(identify).collect()
    }

    /// For each live mutant of one class, the hash and the text that the Defects4J analyzer
    /// scripts give it. Only Judy's and Jumble's are kept: theirs for PIT and Major merge mutants.
    pub fn legacy_ids(&self) -> Option<Vec<(MutantId, String)>> {
        let key = match self.tool {
            Tool::Judy | Tool::JudyLog => "operator",
            Tool::Jumble => "description",
            _ => return None,
        };
        let live = self
            .mutants()
            .filter(|mutant| mutant.verdict() == Verdict::Live);
        let class = live.clone().next().map(|mutant| mutant.class);
        let mut seen = FxHashMap::<_, u32>::default();
        let identify = |mutant: Mutant<'_>| {
            let line = mutant.line.map_or(-1, i64::from);
            let change = mutant.change();
            let n = *seen
                .entry((line, change.clone()))
                .and_modify(|n| *n += 1)
                .or_default();
            let text = format!("{{'line': {line}, '{key}': '{change}', 'counter': {n}}}");
            (Some(mutant.class) == class)
                .then(|| (MutantId::of(&format!("{line}_{change}_{n}")), text))
        };
        live.map(identify).collect()
    }
}

fn write_identity(text: &mut String, tool: Tool, mutant: &Mutant<'_>) -> fmt::Result {
    let Mutant {
        function,
        descriptor,
        operator,
        site,
        ..
    } = mutant;
    for field in [mutant.unit(), operator, site] {
        text.extend([field, "\0"]);
    }
    let line = mutant.line.unwrap_or(0);
    match (tool, mutant.span) {
        (Tool::Pit, _) => write!(text, "{function}\0{descriptor}"),
        (Tool::Jumble, _) => text.write_str(mutant.description),
        (Tool::Judy | Tool::JudyLog, _) => write!(text, "{line}"),
        (_, Some(Span { start, end })) => {
            write!(
                text,
                "{}:{}-{}:{}\0{}",
                start.0, start.1, end.0, end.1, mutant.replacement
            )
        }
        (_, None) => write!(
            text,
            "{line}\0{function}\0{}\0{}",
            mutant.description, mutant.replacement
        ),
    }
}
