//! `testsift generate sorting` and `symbols`.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::value_parser;
use rayon::prelude::*;
use testsift_core::Progress;
use testsift_generate::Inputs;

use crate::cases::{SORTING_FOLDER, SYMBOLS_FOLDER};
use crate::console::Console;
use crate::exit::Failure;
use crate::output::write_file;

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
        console.begin("Writing cases", Some(self.ntc.into()));
        fs::create_dir_all(folder).map_err(|cause| Failure::io(folder, cause))?;
        (0..self.ntc).into_par_iter().try_for_each(|index| {
            console.advance(1);
            let case = inputs.case(self.seed, index.into());
            write_file(&folder.join(file_name(index)), |file| {
                writeln!(file, "{case}")
            })
        })?;
        console.note(format_args!(
            "wrote {} case(s) to {}",
            self.ntc,
            folder.display()
        ));

        let stale = self
            .stale(folder)
            .map_err(|cause| Failure::io(folder, cause))?;
        let (Some(&first), count) = (stale.iter().min(), stale.len()) else {
            return Ok(());
        };
        if !self.clean {
            console.warn(format_args!(
                "{count} stale case(s) of an earlier run, from {} on, stay in {} and will be run \
                 with the new ones; --clean deletes them",
                file_name(first),
                folder.display()
            ));
            return Ok(());
        }
        for file in stale.into_iter().map(|index| folder.join(file_name(index))) {
            fs::remove_file(&file).map_err(|cause| Failure::io(&file, cause))?;
        }
        console.note(format_args!("deleted {count} stale case(s)"));
        Ok(())
    }

    /// The numbers of the generated files that this run has not replaced.
    fn stale(&self, folder: &Path) -> std::io::Result<Vec<u32>> {
        let mut stale = Vec::new();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().display().to_string();
            let index = name
                .trim_matches(|c: char| !c.is_ascii_digit())
                .parse()
                .ok();
            stale.extend(index.filter(|&index| index >= self.ntc && name == file_name(index)));
        }
        Ok(stale)
    }
}

fn file_name(index: u32) -> String {
    format!("testcases_{index}.txt")
}
