use std::fmt;

use serde::Serialize;

/// How a mutant counts in the score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The tests noticed it.
    Killed,
    /// The tests did not notice it.
    Live,
    /// It is left out of the score.
    Unscored,
}

impl Verdict {
    /// `killed`, `live` or `unscored`.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Killed => "killed",
            Verdict::Live => "live",
            Verdict::Unscored => "unscored",
        }
    }
}

/// What became of a mutant, in terms that all tools share.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A test failed.
    Killed,
    /// The tests ran past their time limit.
    Timeout,
    /// The run broke down, and the tool counts that as a kill.
    Crashed,
    /// Tests ran and passed.
    Survived,
    /// No test reaches it.
    Uncovered,
    /// It has no result yet, and the tool counts it as live.
    NotRun,
    /// It does not compile.
    Unviable,
    /// The run broke down, and the tool leaves it out of the score.
    Errored,
    /// It has no result yet, and the tool leaves it out of the score.
    Pending,
    /// It was passed over, or its status is not one that we know.
    #[default]
    Ignored,
}

impl Status {
    /// How a mutant with this status counts in the score.
    pub fn verdict(self) -> Verdict {
        match self {
            Status::Killed | Status::Timeout | Status::Crashed => Verdict::Killed,
            Status::Survived | Status::Uncovered | Status::NotRun => Verdict::Live,
            Status::Unviable | Status::Errored | Status::Pending | Status::Ignored => {
                Verdict::Unscored
            }
        }
    }
}

/// The source text that a mutant replaces. Lines and columns count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The line and column of the first character.
    pub start: (u32, u32),
    /// The line and column after the last character.
    pub end: (u32, u32),
}

/// One change to the code, and what the tests made of it. Text that a tool omits is empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mutant<'a> {
    /// The source file, with `/` between folders. For Java it starts at the package root.
    pub file: &'a str,
    /// The qualified name of the Java class.
    pub class: &'a str,
    /// The function or method.
    pub function: &'a str,
    /// The JVM descriptor of the method.
    pub descriptor: &'a str,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// The exact text replaced.
    pub span: Option<Span>,
    /// The mutation operator.
    pub operator: &'a str,
    /// The change, in the tool's words.
    pub description: &'a str,
    /// The code put in.
    pub replacement: &'a str,
    /// What else the tool records to tell mutants apart, such as PIT's instruction indexes.
    pub site: &'a str,
    /// What became of it.
    pub status: Status,
    /// The status as the tool spells it.
    pub status_name: &'a str,
    /// The tests known to kill it, as indexes into [`Report::tests`](crate::Report::tests).
    pub killed_by: &'a [u32],
}

impl<'a> Mutant<'a> {
    /// How it counts in the score.
    pub fn verdict(&self) -> Verdict {
        self.status.verdict()
    }

    /// The class that it is in or, outside Java, the file.
    pub fn unit(&self) -> &'a str {
        if self.class.is_empty() {
            self.file
        } else {
            self.class
        }
    }

    /// The operator without the package that PIT puts before it.
    pub fn short_operator(&self) -> &'a str {
        match self.operator.strip_prefix("org.pitest.") {
            Some(name) => name.rsplit('.').next().unwrap_or(name),
            None => self.operator,
        }
    }

    /// `file:line`, with the column where it is known.
    pub fn location(&self) -> String {
        match (self.span, self.line) {
            (Some(Span { start, .. }), _) => format!("{}:{}:{}", self.file, start.0, start.1),
            (None, Some(line)) => format!("{}:{line}", self.file),
            (None, None) => self.file.to_owned(),
        }
    }

    /// The change in a few words.
    pub fn change(&self) -> String {
        match (self.description, self.replacement) {
            ("", "") => self.short_operator().to_owned(),
            ("", replacement) => format!("{} -> {replacement}", self.short_operator()),
            (description, _) => description.to_owned(),
        }
    }
}

impl fmt::Display for Mutant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.location(), self.change())
    }
}

/// The class itself, or the outermost class around a nested one.
pub(crate) fn outer_class(class: &str) -> &str {
    let simple_name = class.rfind('.').map_or(0, |dot| dot + 1);
    let nested = class.match_indices('$').find(|&(at, _)| at > simple_name);
    nested.map_or(class, |(at, _)| &class[..at])
}

/// Where Java's conventions put the source of a class.
pub(crate) fn java_file(class: &str) -> String {
    outer_class(class).replace('.', "/") + ".java"
}
