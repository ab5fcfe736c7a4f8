//! Named lists of techniques.

use std::str::FromStr;

use super::technique::{Base, CRITERIA, Criterion, Link, Scope, Spelling, Technique, Tokens};
use crate::Error;
use crate::ranking::TimeUse;

/// The groups that the paper compares, each in a test of its own.
const COMPARED: [&str; 7] = [
    "nonpeer",
    "nonpeer_div",
    "nonpeer_bt",
    "peer",
    "peer_div",
    "peer_bt",
    "final",
];

/// Techniques to study, parsed from group and technique names separated by commas.
///
/// The groups are `fast`, `nonpeer`, `peer`, those two with `_div` or `_bt`, `final` and `alltcp`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    name: String,
    techniques: Vec<Technique>,
}

impl Group {
    /// The seven groups that the paper compares, each in a test of its own.
    pub fn compared() -> impl Iterator<Item = Self> {
        COMPARED.into_iter().filter_map(|name| name.parse().ok())
    }

    /// The name of the one group or technique that was asked for, or else `custom`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The members, each once, in the order given.
    pub fn techniques(&self) -> &[Technique] {
        &self.techniques
    }
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        let names: Vec<String> = list
            .split([',', ' '])
            .filter(|name| !name.is_empty())
            .map(str::to_ascii_lowercase)
            .collect();
        let mut techniques = Vec::new();
        for name in &names {
            let named = match members(name) {
                Some(members) => members,
                None => vec![name.parse()?],
            };
            for technique in named {
                if !techniques.contains(&technique) {
                    techniques.push(technique);
                }
            }
        }
        let name = match names.as_slice() {
            [] => return Err(Error::UnknownTechnique(list.to_owned())),
            [only] => only.clone(),
            _ => "custom".to_owned(),
        };
        Ok(Self { name, techniques })
    }
}

fn members(group: &str) -> Option<Vec<Technique>> {
    Some(match group {
        "fast" => with(TimeUse::Ignore, [Base::Random, Base::Quickest]),
        "nonpeer" => nonpeer(TimeUse::Ignore),
        "nonpeer_div" => nonpeer(TimeUse::Divide),
        "nonpeer_bt" => nonpeer(TimeUse::BreakTies),
        "peer" => peer(TimeUse::Ignore),
        "peer_div" => peer(TimeUse::Divide),
        "peer_bt" => peer(TimeUse::BreakTies),
        "final" => finalists(),
        "alltcp" => all(),
        _ => return None,
    })
}

pub(super) fn all() -> Vec<Technique> {
    let time_uses = [TimeUse::Ignore, TimeUse::Divide, TimeUse::BreakTies];
    [time_uses.map(nonpeer), time_uses.map(peer)]
        .into_iter()
        .flatten()
        .flatten()
        .collect()
}

pub(super) fn nonpeer(time_use: TimeUse) -> Vec<Technique> {
    let mut bases = vec![Base::Random, Base::Quickest];
    bases.extend(both_strategies(&CRITERIA[..6]));
    bases.extend([Tokens::High, Tokens::Low].map(Base::Retrieval));
    if time_use != TimeUse::Ignore {
        // The published hybrid groups list methods before statements, and low before high.
        bases[2..6].rotate_left(2);
        bases[14..].reverse();
    }
    with(time_use, bases)
}

pub(super) fn peer(time_use: TimeUse) -> Vec<Technique> {
    with(time_use, both_strategies(&CRITERIA[6..]))
}

pub(super) fn finalists() -> Vec<Technique> {
    let traces = Base::Additional(Criterion::StackTraces(Scope::System));
    let peers = Base::Additional(Criterion::PeerParameters(Link::ReadParameter));
    [
        (Base::Random, TimeUse::Ignore),
        (Base::Quickest, TimeUse::Ignore),
        (traces, TimeUse::Ignore),
        (Base::Additional(Criterion::Methods), TimeUse::Divide),
        (peers, TimeUse::Ignore),
        (peers, TimeUse::BreakTies),
    ]
    .map(|(base, time_use)| Technique { base, time_use })
    .to_vec()
}

fn both_strategies(criteria: &[Spelling]) -> impl Iterator<Item = Base> {
    let criteria = criteria.iter().map(|spelling| spelling.criterion);
    criteria.flat_map(|criterion| [Base::Total(criterion), Base::Additional(criterion)])
}

fn with(time_use: TimeUse, bases: impl IntoIterator<Item = Base>) -> Vec<Technique> {
    let technique = |base| Technique { base, time_use };
    bases.into_iter().map(technique).collect()
}
