//! The conditions that need only their name.

use crate::name;

/// The conditions of the DigDog study, with whether each weights sequences and constants.
pub(crate) const PRESETS: [(&str, bool, bool); 4] = [
    ("Randoop", false, false),
    ("Orienteering", true, false),
    ("ConstantMining", false, true),
    ("DigDog", true, true),
];

/// A condition's place among the presets; all others come after them.
pub(crate) fn place(condition: &str) -> usize {
    let is_named = |preset: &(&str, bool, bool)| name::same(preset.0, condition);
    PRESETS.iter().position(is_named).unwrap_or(PRESETS.len())
}
