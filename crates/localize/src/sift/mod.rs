//! The default method: Ochiai, weighted by what a formula ignores.
//!
//! [`Signals`] gathers the evidence on each line from a spectrum and its [`Project`]. [`Sift`]
//! holds the weights that turn it into scores, and a [`Reason`] puts it into words.

mod definitions;
mod lines;
mod reason;
mod resemblance;
mod signals;
mod source;
mod stack;
mod test_name;
mod vocabulary;
mod words;

use testsift_core::Change;

pub use reason::Reason;
pub use signals::Signals;

/// The weights of the signals.
///
/// A line's score is its Ochiai score times one factor per signal, raised to that signal's weight.
/// So 0 turns a signal off. Past six failing tests, all weights but `change` shrink in proportion.
/// The defaults are fitted to real bugs, and may be refitted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sift {
    /// The line or its function is on the stack of a failure.
    pub stack: f64,
    /// Its function, class and file are named like a failing test.
    pub name: f64,
    /// The number of its operators, calls and constants.
    pub complexity: f64,
    /// It opens a class, and only borrows the coverage of lines that are ranked themselves. This
    /// weight is negative.
    pub class_header: f64,
    /// It is part of a definition, and has rare words of a failing test's name or message.
    pub wording: f64,
    /// How many lines of its function the failing tests ran. It counts only for ranking functions.
    pub size: f64,
    /// It has changed.
    pub change: f64,
}

impl Default for Sift {
    fn default() -> Self {
        Self {
            stack: 2.3,
            name: 1.6,
            complexity: 0.9,
            class_header: -1.7,
            wording: 2.3,
            size: 0.4,
            change: 2.0,
        }
    }
}

/// Gives the text of a file that a spectrum names.
pub type SourceText<'a> = dyn Fn(&str) -> Option<String> + 'a;

/// What is known of a project beyond its spectrum. The default is nothing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Project<'a> {
    /// The source files.
    pub sources: Option<&'a SourceText<'a>>,
    /// What has changed since the tests last passed.
    pub change: Option<&'a Change>,
}
