use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A measure of how soon an order finds misconfigurations, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The average share found over the time spent.
    Apmdc,
    /// The average share found over the tests run.
    Apmd,
}

impl Metric {
    /// In the order of a log's scores.
    /// Both, in the order of a log.
    pub const ALL: [Self; 2] = [Self::Apmdc, Self::Apmd];
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Apmdc => "APMDc",
            Self::Apmd => "APMD",
        })
    }
}

impl serde::Serialize for Metric {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = |metric: &Self| metric.to_string().eq_ignore_ascii_case(name.trim());
        let found = Self::ALL.into_iter().find(named);
        found.ok_or_else(|| Error::UnknownMetric(name.to_owned()))
    }
}
