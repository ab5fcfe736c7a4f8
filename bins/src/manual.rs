//! `testsift completions` and `testsift man`: the command line, described to shells and to `man`.

use std::path::{Path, PathBuf};

use clap::Command;
use clap_complete::Shell;

use crate::console::Console;
use crate::exit::Failure;
use crate::output::{emit, write_file};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  source <(testsift completions bash)
  testsift completions fish > ~/.config/fish/completions/testsift.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift man ~/.local/share/man/man1")]
pub(crate) struct ManArgs {
    /// Where to write a page per command
    folder: PathBuf,
}

pub(crate) fn completions(
    args: &CompletionsArgs,
    mut program: Command,
    console: &Console,
) -> Result<(), Failure> {
    // The generator panics on a closed pipe, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "testsift", &mut script);
    emit(None, console, |output| output.write_all(&script))
}

pub(crate) fn man(args: &ManArgs, program: Command) -> Result<(), Failure> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    write_pages(&program, &args.folder)
}

fn write_pages(command: &Command, folder: &Path) -> Result<(), Failure> {
    let page = clap_mangen::Man::new(command.clone());
    write_file(&folder.join(page.get_filename()), |output| {
        page.render(output)
    })?;
    (command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set()))
    .try_for_each(|inner| write_pages(inner, folder))
}
