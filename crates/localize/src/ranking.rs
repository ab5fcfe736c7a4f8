//! Lines, functions or files in order of suspicion.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use testsift_core::{ColumnGroups, Element, ElementId, Place, Ranks, Spectrum, TestId};

use crate::Error;

/// What a ranking lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// The elements of the spectrum.
    #[default]
    Line,
    /// Functions, each with the score of its best line. A file's other lines count as one function.
    Function,
    /// Files, each with the score of its best line.
    File,
}

/// One entry of a [`Ranking`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suspect {
    /// The line or, of a function or a file, the first of its best lines.
    pub element: ElementId,
    /// The higher, the more suspicious.
    pub score: f64,
    /// How many entries are above it, and how many tie with it.
    pub place: Place,
}

/// The lines, functions or files of a spectrum by falling score.
#[derive(Clone, Debug)]
pub struct Ranking<'a> {
    spectrum: &'a Spectrum,
    level: Level,
    scores: Vec<f64>,
    /// Absent where each element is a unit of its own.
    units: Option<Units>,
    ranks: Ranks,
}

impl<'a> Ranking<'a> {
    /// Ranks by `scores`, one per element. A missing score or NaN comes last.
    pub fn new(spectrum: &'a Spectrum, mut scores: Vec<f64>, level: Level) -> Result<Self, Error> {
        scores.resize(spectrum.element_count(), f64::NAN);
        let none_has =
            |part: fn(Element<'_>) -> bool| !scores.is_empty() && !spectrum.elements().any(part);
        let units = match level {
            Level::Line => None,
            Level::Function if none_has(|element| element.qualified_function().is_some()) => {
                return Err(Error::MissingLevel("function"));
            }
            Level::File if none_has(|element| element.file.is_some()) => {
                return Err(Error::MissingLevel("file"));
            }
            Level::Function | Level::File => Some(Units::new(spectrum, &scores, level)),
        };
        let ranks = match &units {
            None => Ranks::new(&scores),
            Some(units) => Ranks::new(
                &units
                    .best
                    .iter()
                    .map(|id| scores[id.index()])
                    .collect::<Vec<_>>(),
            ),
        };
        Ok(Self {
            spectrum,
            level,
            scores,
            units,
            ranks,
        })
    }

    /// The spectrum that is ranked.
    pub fn spectrum(&self) -> &'a Spectrum {
        self.spectrum
    }

    /// What is ranked.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The score of each element, whatever the level.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The entries, best first. Those that tie are in the order of the spectrum.
    pub fn suspects(&self) -> impl ExactSizeIterator<Item = Suspect> + '_ {
        self.ranks.order().map(|unit| self.suspect(unit))
    }

    /// The entry that `element` is, or is part of.
    pub fn suspect_of(&self, element: ElementId) -> Option<Suspect> {
        let index = Some(element.index()).filter(|&index| index < self.scores.len())?;
        Some(
            self.suspect(
                self.units
                    .as_ref()
                    .map_or(index, |units| units.of[index] as usize),
            ),
        )
    }

    /// The name of an entry: that of its element, function or file.
    pub fn name(&self, suspect: Suspect) -> String {
        unit_name(self.spectrum.element(suspect.element), self.level).into_owned()
    }

    /// The first `count` blocks. A block is the lines that have the same score and that the same
    /// tests cover; a function or a file is a block of its own.
    pub fn blocks(&self, count: usize) -> Vec<Vec<Suspect>> {
        if self.units.is_some() {
            return self
                .suspects()
                .take(count)
                .map(|suspect| vec![suspect])
                .collect();
        }
        // Each tie holds at least one block.
        let mut ties = 0;
        let starts_tie =
            |position: usize, suspect: &Suspect| usize::from(position == suspect.place.above);
        let leading: Vec<Suspect> = (self.suspects().enumerate())
            .take_while(|(position, suspect)| {
                ties += starts_tie(*position, suspect);
                ties <= count
            })
            .map(|(_, suspect)| suspect)
            .collect();

        let tests: Vec<TestId> = self
            .spectrum
            .failing()
            .chain(self.spectrum.passing())
            .collect();
        let groups = ColumnGroups::new(
            self.spectrum,
            &tests,
            leading.iter().map(|suspect| suspect.element),
        );
        let mut blocks: Vec<Vec<Suspect>> = Vec::new();
        let mut block_of = FxHashMap::default();
        for suspect in leading {
            let block = *block_of
                .entry((suspect.place, groups.group_of(suspect.element)))
                .or_insert(blocks.len());
            blocks.resize_with(blocks.len().max(block + 1), Vec::new);
            blocks[block].push(suspect);
        }
        blocks.truncate(count);
        blocks
    }

    fn suspect(&self, unit: usize) -> Suspect {
        let element = self
            .units
            .as_ref()
            .map_or(ElementId::new(unit), |units| units.best[unit]);
        Suspect {
            element,
            score: self.scores[element.index()],
            place: self.ranks.place(unit),
        }
    }
}

/// The functions or the files of a spectrum.
#[derive(Clone, Debug)]
struct Units {
    /// Per element, its unit.
    of: Vec<u32>,
    /// Per unit, its best element.
    best: Vec<ElementId>,
}

impl Units {
    fn new(spectrum: &Spectrum, scores: &[f64], level: Level) -> Self {
        let mut units = Self {
            of: Vec::with_capacity(scores.len()),
            best: Vec::new(),
        };
        let mut by_name = FxHashMap::default();
        for (id, &score) in spectrum.element_ids().zip(scores) {
            let unit = *by_name
                .entry(unit_name(spectrum.element(id), level))
                .or_insert(units.best.len());
            match units.best.get_mut(unit) {
                None => units.best.push(id),
                Some(best) if score > scores[best.index()] || scores[best.index()].is_nan() => {
                    *best = id
                }
                Some(_) => {}
            }
            units.of.push(unit as u32);
        }
        units
    }
}

fn unit_name(element: Element<'_>, level: Level) -> Cow<'_, str> {
    let name = match level {
        Level::Line => None,
        Level::Function => element
            .qualified_function()
            .or_else(|| Some(format!("{}::<top level>", element.file?).into())),
        Level::File => element.file.map(Cow::from),
    };
    name.unwrap_or_else(|| element.to_string().into())
}
