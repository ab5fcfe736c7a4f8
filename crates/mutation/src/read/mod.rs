//! One reader for each tool, chosen from a report's content.

mod bounded;
mod cargo_mutants;
mod json;
mod judy;
mod jumble;
mod layout;
mod location;
mod major;
mod major_table;
mod pit;
mod stryker;
mod text;

use std::io::{self, BufRead, Read};
use std::path::Path;

use testsift_files::{decoder, read_text};

use self::layout::{Kind, Layout};
use self::text::open;
use crate::error::Error;
use crate::report::{MUTATORS_FILE, Report};
use crate::tool::Tool;

impl Report {
    /// Reads the report in a file or folder, recognising the tool from the content.
    pub fn read(path: impl AsRef<Path>) -> Result<Report, Error> {
        read_path(path.as_ref(), None)
    }

    /// Reads the report of `tool` in a file or folder, and refuses any other.
    pub fn read_as(path: impl AsRef<Path>, tool: Tool) -> Result<Report, Error> {
        let report = read_path(path.as_ref(), Some(tool))?;
        match (tool, report.tool) {
            (expected, found) if expected == found => Ok(report),
            (Tool::JudyLog, Tool::Judy) => {
                let problem =
                    "Judy's log has no DEBUG line that names a killed mutant; read it as `judy`";
                Err(Error::not_a_report(&report.path, problem))
            }
            (expected, found) => Err(Error::WrongTool {
                path: report.path,
                expected,
                found,
            }),
        }
    }

    /// Reads a report of one file from text in any encoding. `name` stands for it in messages.
    pub fn from_reader(name: impl AsRef<Path>, input: impl Read + Send) -> Result<Report, Error> {
        let name = name.as_ref();
        Report::from_utf8(name, decoder(input).map_err(Error::io(name))?)
    }

    fn from_utf8(name: &Path, mut input: impl BufRead) -> Result<Report, Error> {
        let top = layout::top(name, &mut input)?;
        let input = top.as_slice().chain(input);
        match Kind::of(&top) {
            Kind::Xml => pit::read(name, input),
            Kind::Json => json::read(name, input),
            Kind::Jumble => jumble::read(name, input),
            Kind::Other if top.trim_ascii().is_empty() => {
                Err(Error::not_a_report(name, "the file is empty"))
            }
            Kind::Other => Err(Error::not_a_report(
                name,
                "this is not PIT's XML, nor a report of Major, Jumble, Judy, Stryker or cargo-mutants",
            )),
            _ => Err(Error::not_a_report(
                name,
                "this is one file of a Major report: name its folder",
            )),
        }
    }
}

/// The MD5 of a report's text, as the Defects4J analyzer scripts label it. A pipe has none.
pub fn fingerprint(path: impl AsRef<Path>, tool: Option<Tool>) -> Result<Option<String>, Error> {
    let files = match Layout::of(path.as_ref(), tool)? {
        Layout::File(file) if !file.is_file() => return Ok(None),
        Layout::File(file) => vec![file],
        Layout::Major(files) => vec![files.log, files.statuses],
        Layout::JudyWithLog { result, log } => vec![result, log],
    };
    let mut digest = md5::Context::new();
    for (index, file) in files.iter().enumerate() {
        if index > 0 {
            digest.consume("\n");
        }
        io::copy(&mut open(file)?, &mut digest).map_err(Error::io(file))?;
    }
    Ok(Some(format!("{:x}", digest.finalize())))
}

fn read_path(path: &Path, tool: Option<Tool>) -> Result<Report, Error> {
    let mut report = match Layout::of(path, tool)? {
        Layout::File(file) => {
            let mut report = Report::from_utf8(&file, open(&file)?)?;
            if report.tool == Tool::Pit {
                let noted = read_text(&file.with_file_name(MUTATORS_FILE)).ok();
                report.mutators = noted.map(|text| text.trim().to_owned());
            }
            report
        }
        Layout::Major(files) => major::read(path, &files)?,
        Layout::JudyWithLog { result, log } => {
            let mut report = Report::from_utf8(&result, open(&result)?)?;
            if report.tool == Tool::Judy {
                judy::add_log(&mut report, &log)?;
            }
            report
        }
    };
    report.path = path.to_owned();
    Ok(report)
}
