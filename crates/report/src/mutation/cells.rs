//! The cells that the tables share.

use testsift_engine::mutation::MutantFacts;

/// Who reads a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Person,
    Program,
}

impl Reader {
    /// A share from 0 to 1: rounded for people, in full for programs.
    pub(super) fn share(self, value: Option<f64>) -> String {
        match (value, self) {
            (Some(value), Self::Person) => format!("{value:.4}"),
            (Some(value), Self::Program) => format!("{value:?}"),
            (None, _) => self.nothing().to_owned(),
        }
    }

    pub(super) fn nothing(self) -> &'static str {
        match self {
            Self::Person => "-",
            Self::Program => "",
        }
    }

    /// People get one short line, since a replacement can be a whole block.
    pub(super) fn change(self, mutant: &MutantFacts) -> String {
        const WIDTH: usize = 72;
        if self == Self::Program {
            return mutant.change.clone();
        }
        let mut change = Vec::from_iter(mutant.change.split_whitespace()).join(" ");
        if let Some((cut, _)) = change.char_indices().nth(WIDTH) {
            change.replace_range(cut.., "...");
        }
        change
    }
}
