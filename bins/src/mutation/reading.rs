//! The options of the commands that read reports.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use testsift_engine::mutation::{Reading, Tool};

const HEADING: &str = "Reading reports";

#[derive(Debug, clap::Args)]
pub(super) struct ReadArgs {
    /// The tool that wrote the reports [default: recognised from their content]
    #[arg(short, long, visible_alias = "from", value_parser = tool_parser(Tool::ALL), ignore_case = true, help_heading = HEADING)]
    tool: Option<Tool>,

    /// Keep only this class or, outside Java, this file
    #[arg(long = "class", value_name = "NAME", conflicts_with = "project", help_heading = HEADING)]
    classes: Vec<String>,

    /// With --bug, keep only the classes that this Defects4J project's bug modifies
    #[arg(short, long, requires = "bug", help_heading = HEADING)]
    project: Option<String>,

    /// The number of the Defects4J bug
    #[arg(short, long, requires = "project", help_heading = HEADING)]
    bug: Option<u32>,
}

pub(super) fn tool_parser(tools: &[Tool]) -> impl TypedValueParser<Value = Tool> {
    PossibleValuesParser::new(tools.iter().map(|tool| tool.name()))
        .try_map(|name| name.parse::<Tool>())
}

impl From<ReadArgs> for Reading {
    fn from(args: ReadArgs) -> Self {
        let mut reading = Self::default();
        (reading.tool, reading.classes) = (args.tool, args.classes);
        reading.bug = args.project.zip(args.bug);
        reading
    }
}
