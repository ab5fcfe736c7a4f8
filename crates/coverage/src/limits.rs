//! The sizes past which input is refused.

use crate::ErrorKind;

/// The most that a file may hold of something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    what: &'static str,
    pub(crate) most: u64,
}

pub(crate) const LINE_NUMBER: Limit = Limit {
    what: "as a line number",
    most: 10_000_000,
};
pub(crate) const ELEMENTS: Limit = Limit {
    what: "source lines",
    most: 20_000_000,
};
pub(crate) const SPAN: Limit = Limit {
    what: "lines in one block of code",
    most: 200_000,
};
pub(crate) const TESTS: Limit = Limit {
    what: "tests",
    most: 5_000_000,
};
pub(crate) const RECORD_BYTES: Limit = Limit {
    what: "bytes in one line or XML node",
    most: 128 << 20,
};
pub(crate) const XML_DEPTH: Limit = Limit {
    what: "levels of nesting",
    most: 128,
};
pub(crate) const DOCUMENT_BYTES: Limit = Limit {
    what: "bytes in a JSON file or a packed database",
    most: 2 << 30,
};

/// Failure text is cut here, rather than refused: its start says what went wrong.
pub(crate) const FAILURE_BYTES: usize = 256 << 10;

impl Limit {
    pub(crate) fn check(self, amount: impl TryInto<u64>) -> Result<(), ErrorKind> {
        match amount.try_into() {
            Ok(amount) if amount <= self.most => Ok(()),
            _ => Err(self.exceeded()),
        }
    }

    pub(crate) fn exceeded(self) -> ErrorKind {
        ErrorKind::TooLarge {
            what: self.what,
            limit: self.most,
        }
    }
}

/// Adds `more` to a test's failure text, as far as there is room.
pub(crate) fn append_failure(failure: &mut String, more: &str) {
    let room = FAILURE_BYTES.saturating_sub(failure.len());
    failure.push_str(&more[..more.floor_char_boundary(room)]);
}
