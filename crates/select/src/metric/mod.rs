//! How much a candidate's verdict would be worth.

mod ambiguity;
mod flint;
mod reach;

use std::fmt;
use std::str::FromStr;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Candidate, Error, Evidence};

/// Gives the fitness of any candidate in one round.
pub type Rater<'a> = Box<dyn Fn(&Candidate<'_>) -> f64 + Sync + 'a>;

/// A way to rate candidates. Implement it to add your own.
///
/// ```
/// use testsift_select::{Evidence, Metric, Rater};
///
/// /// Prefers the tests that are quickest to read.
/// struct Shortest;
///
/// impl Metric for Shortest {
///     fn rater<'a>(&'a self, _: &'a Evidence<'a>) -> Rater<'a> {
///         Box::new(|candidate| -f64::from(candidate.lines()))
///     }
/// }
/// ```
pub trait Metric {
    /// Does the work that all candidates of a round share, and returns what rates each of them.
    fn rater<'a>(&'a self, evidence: &'a Evidence<'a>) -> Rater<'a>;

    /// Whether the lowest fitness wins, rather than the highest.
    fn is_minimised(&self) -> bool {
        false
    }
}

/// The built-in metrics. They parse from their names, in either letter case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Selection {
    /// `FDG:alpha`, fault diagnosability gain: `alpha` parts of splitting to `1 − alpha` of covering.
    Fdg(f64),
    /// How finely the suspicious lines end up divided.
    Split,
    /// How much suspicion the test covers.
    Cover,
    /// The product of the suite's density, diversity and uniqueness.
    Ddu,
    /// How close the suite's density comes to a half.
    EntBug,
    /// The lines covered.
    Total,
    /// The lines that no judged test covers.
    Add,
    /// The lines that one expects to read in vain inside a group. Minimised.
    Rapter,
    /// The number of groups.
    Tfd,
    /// The expected entropy of the Tarantula scores. Minimised.
    Flint,
    /// The likeness to the failing tests.
    Prox,
    /// How evenly the test divides lines of equal suspicion.
    S3,
    /// A baseline: an order drawn from this seed. It parses with the seed 0.
    Random(u64),
}

impl Selection {
    /// The twelve metrics of the literature, with FDG at its usual alpha.
    pub const PUBLISHED: &[Self] = &[
        Self::Fdg(0.5),
        Self::Split,
        Self::Cover,
        Self::Ddu,
        Self::EntBug,
        Self::Total,
        Self::Add,
        Self::Rapter,
        Self::Tfd,
        Self::Flint,
        Self::Prox,
        Self::S3,
    ];

    /// The same metric, with this seed if it has one.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        match self {
            Self::Random(_) => Self::Random(seed),
            _ => self,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Fdg(_) => "FDG",
            Self::Split => "Split",
            Self::Cover => "Cover",
            Self::Ddu => "DDU",
            Self::EntBug => "EntBug",
            Self::Total => "Total",
            Self::Add => "Add",
            Self::Rapter => "RAPTER",
            Self::Tfd => "TfD",
            Self::Flint => "FLINT",
            Self::Prox => "Prox",
            Self::S3 => "S3",
            Self::Random(_) => "Random",
        }
    }

    fn named() -> impl Iterator<Item = Self> {
        Self::PUBLISHED.iter().copied().chain([Self::Random(0)])
    }

    pub(crate) fn names() -> String {
        Self::named().map(Self::name).collect::<Vec<_>>().join(", ")
    }
}

impl Metric for Selection {
    fn rater<'a>(&'a self, evidence: &'a Evidence<'a>) -> Rater<'a> {
        match *self {
            Self::Fdg(alpha) => ambiguity::fdg(evidence, alpha),
            Self::Split => ambiguity::split(evidence),
            Self::Ddu => ambiguity::ddu(evidence),
            Self::Rapter => ambiguity::rapter(evidence),
            Self::Tfd => Box::new(|candidate| ambiguity::groups_with(evidence, candidate)),
            Self::S3 => ambiguity::s3(evidence),
            Self::Cover => reach::cover(evidence),
            Self::EntBug => Box::new(|candidate| reach::balance(evidence, candidate)),
            Self::Total => Box::new(|candidate| candidate.lines().into()),
            Self::Add => reach::additional(evidence),
            Self::Prox => reach::proximity(evidence),
            Self::Flint => flint::expected_entropy(evidence),
            Self::Random(seed) => {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                let draws: Vec<f64> = evidence
                    .spectrum()
                    .test_ids()
                    .map(|_| random.random())
                    .collect();
                Box::new(move |candidate| draws[candidate.test().index()])
            }
        }
    }

    fn is_minimised(&self) -> bool {
        matches!(self, Self::Rapter | Self::Flint)
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, parameter) = text
            .split_once(':')
            .map_or((text, None), |(name, rest)| (name, Some(rest)));
        let metric = Self::named().find(|metric| metric.name().eq_ignore_ascii_case(name.trim()));
        match (metric, parameter) {
            (Some(metric), None) => Ok(metric),
            (Some(Self::Fdg(_)), Some(alpha)) => match alpha.trim().parse() {
                Ok(alpha) if (0.0..=1.0).contains(&alpha) => Ok(Self::Fdg(alpha)),
                _ => Err(Error::Alpha(alpha.to_owned())),
            },
            _ => Err(Error::UnknownMetric(text.to_owned())),
        }
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fdg(alpha) => write!(f, "FDG:{alpha:?}"),
            _ => f.write_str(self.name()),
        }
    }
}
