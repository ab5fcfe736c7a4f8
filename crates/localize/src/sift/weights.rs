//! How much each signal counts.

use super::signal::SIGNALS;

/// The weights of the signals.
///
/// A score is Ochiai's times one factor per signal, raised to that signal's weight. So 0 turns a
/// signal off. The defaults are fitted to real bugs, and may be refitted.
#[derive(Clone, Debug, PartialEq)]
pub struct Sift {
    /// In the order of the table of signals.
    pub(super) weights: [f64; SIGNALS.len()],
}

impl Default for Sift {
    fn default() -> Self {
        Self {
            weights: SIGNALS.map(|signal| signal.weight),
        }
    }
}

impl Sift {
    /// The name and the weight of each signal.
    pub fn weights(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let names = SIGNALS.map(|signal| signal.name);
        names.into_iter().zip(self.weights)
    }

    /// The weight of the signal of this name.
    pub fn weight_mut(&mut self, name: &str) -> Option<&mut f64> {
        let index = SIGNALS.iter().position(|signal| signal.name == name)?;
        Some(&mut self.weights[index])
    }
}
