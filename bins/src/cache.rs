//! `testsift cache`: the builds and scratch files that are kept for projects.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use indicatif::HumanBytes;
use testsift_project::{Cache, CacheEntry};
use testsift_report::Table;

use crate::console::Console;
use crate::exit::Failure;
use crate::output::{Format, OutputArgs};

#[derive(Debug, clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "\
TESTSIFT_CACHE moves the cache, and TESTSIFT_CACHE_LIMIT bounds it, as in 5G.

Examples:
  testsift cache
  testsift cache clean ."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List the projects in the cache, with their sizes; this is the default
    #[command(after_help = "Example:\n  testsift cache show --format json")]
    Show(OutputArgs),
    /// Remove what is kept for one project, or for all
    #[command(after_help = "Example:\n  testsift cache clean .")]
    Clean {
        /// The project's folder [default: every project]
        project: Option<PathBuf>,
    },
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let cache = Cache::find()?;
    let size = |entries: &[CacheEntry]| HumanBytes(entries.iter().map(|it| it.bytes).sum());
    let folder = cache.folder().display();
    match args.action.unwrap_or(Action::Show(args.output)) {
        Action::Show(output) => {
            let entries = cache.entries();
            let limit = HumanBytes(cache.limit());
            console.note(format_args!(
                "{folder} holds {} of at most {limit}",
                size(&entries)
            ));
            output.show(console, &table(&entries, output.format), &entries)
        }
        Action::Clean { project } => {
            let removed = cache.clean(project.as_deref())?;
            console.note(format_args!("removed {} from {folder}", size(&removed)));
            Ok(())
        }
    }
}

fn table(entries: &[CacheEntry], format: Format) -> Table {
    let mut table = Table::new(["project", "size", "used"]);
    for entry in entries {
        let size = match format {
            Format::Table => HumanBytes(entry.bytes).to_string(),
            _ => entry.bytes.to_string(),
        };
        let used = entry.used.max(UNIX_EPOCH);
        let used = humantime::format_rfc3339_seconds(used).to_string();
        table.push([entry.project.display().to_string(), size, used]);
    }
    table
}
