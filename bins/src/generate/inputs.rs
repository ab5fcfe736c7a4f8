//! `testsift generate sorting` and `symbols`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::value_parser;
use testsift_engine::Cancel;
use testsift_engine::generate::inputs::{self, Inputs, Options, SORTING_FOLDER, SYMBOLS_FOLDER};

use crate::console::Console;
use crate::exit::Failure;

const MOST: i64 = 1_000_000;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift generate sorting --ntc 100 --len 8 --seed 1")]
pub(super) struct SortingArgs {
    #[command(flatten)]
    batch: Batch,

    /// How many integers each case has
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(..=MOST))]
    len: u32,

    /// The largest integer; the smallest is 1
    #[arg(long, value_name = "N", default_value = "1001")]
    max: NonZeroU32,

    /// The folder to write into
    #[arg(long, short_alias = 'o', alias = "output", value_name = "DIR", default_value = SORTING_FOLDER)]
    dest: PathBuf,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift generate symbols --ntc 100 --seed 1")]
pub(super) struct SymbolsArgs {
    #[command(flatten)]
    batch: Batch,

    /// The folder to write into
    #[arg(long, short_alias = 'o', alias = "output", value_name = "DIR", default_value = SYMBOLS_FOLDER)]
    dest: PathBuf,
}

#[derive(Debug, clap::Args)]
struct Batch {
    /// How many cases to write
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u32).range(1..=MOST))]
    ntc: u32,

    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Delete the numbered cases that an earlier, larger run left in the folder
    #[arg(long)]
    clean: bool,
}

pub(super) fn sorting(args: &SortingArgs, console: &Console) -> Result<(), Failure> {
    let inputs = Inputs::Sorting {
        len: args.len,
        max: args.max,
    };
    args.batch.write(inputs, &args.dest, console)
}

pub(super) fn symbols(args: &SymbolsArgs, console: &Console) -> Result<(), Failure> {
    args.batch.write(Inputs::Symbols, &args.dest, console)
}

impl Batch {
    fn write(&self, inputs: Inputs, folder: &Path, console: &Console) -> Result<(), Failure> {
        let mut options = Options::new(inputs, folder);
        (options.count, options.seed, options.clean) = (self.ntc, self.seed, self.clean);
        let written = inputs::write(&options, console, &Cancel::current())?;
        let (count, folder) = (written.count, folder.display());
        console.note(format_args!("wrote {count} case(s) to {folder}"));
        if written.deleted > 0 {
            console.note(format_args!("deleted {} stale case(s)", written.deleted));
        }
        console.warn_all(&written.warnings);
        Ok(())
    }
}
