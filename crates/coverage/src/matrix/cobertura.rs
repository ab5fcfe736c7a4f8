//! Writes a folder with one Cobertura report for each test, its outcome in `<result pass>`.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::escape::escape;
use rustc_hash::FxHashSet;
use testsift_core::{Element, Outcome, Spectrum, Test};

use super::lcov::distinct_lines;
use super::{folder, judged_tests};
use crate::syntax::one_line;
use crate::{Error, Warning};
use testsift_files::write_atomically;

/// Well within every file system's limit on a name.
const LONGEST_STEM: usize = 120;

type Lines<'a> = [(Element<'a>, bool)];

/// Replaces files of the same names, and warns of other reports that stay.
pub(crate) fn write(spectrum: &Spectrum, folder: &Path) -> Result<Option<Warning>, Error> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::new(folder, cause))?;
    // In lower case, as some file systems ignore case.
    let mut written = FxHashSet::default();
    for (id, test) in judged_tests(spectrum) {
        let mut stem = file_stem(&test.name);
        while !written.insert(format!("{stem}.xml").to_lowercase()) {
            stem = format!("{stem}-{}", id.index() + 1);
        }
        let path = folder.join(format!("{stem}.xml"));
        let lines = distinct_lines(spectrum, spectrum.row(id).iter(), spectrum.element_ids());
        write_atomically(&path, |output| write_report(test, &stem, &lines, output))
            .map_err(|cause| Error::new(&path, cause))?;
    }
    let mut older = folder::entries(folder)?;
    older.retain(|path| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        name.ends_with(".xml") && !written.contains(&name)
    });
    Ok((!older.is_empty()).then_some(Warning::OlderFilesKept(older)))
}

fn file_stem(test: &str) -> String {
    let name = &test[..test.floor_char_boundary(LONGEST_STEM)];
    let stem = name.replace(
        |character: char| !character.is_alphanumeric() && !"._-".contains(character),
        "_",
    );
    if stem.is_empty() || stem.starts_with('.') {
        format!("_{stem}")
    } else {
        stem
    }
}

fn write_report(
    test: &Test,
    stem: &str,
    lines: &Lines<'_>,
    output: &mut dyn Write,
) -> io::Result<()> {
    writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        output,
        r#"<coverage {} lines-covered="{}" lines-valid="{}" branches-covered="0" branches-valid="0" timestamp="0" version="testsift 1">"#,
        rates(lines),
        covered(lines),
        lines.len()
    )?;
    writeln!(
        output,
        "\t<packages>\n\t\t<package name=\".\" {}>\n\t\t\t<classes>",
        rates(lines)
    )?;
    for lines in lines.chunk_by(|one, next| one.0.file == next.0.file) {
        let file = escape(one_line(lines[0].0.file.unwrap_or_default()));
        writeln!(
            output,
            "\t\t\t\t<class name=\"{file}\" filename=\"{file}\" {}>",
            rates(lines)
        )?;
        writeln!(output, "\t\t\t\t\t<methods/>\n\t\t\t\t\t<lines>")?;
        for (element, covered) in lines {
            writeln!(
                output,
                "\t\t\t\t\t\t<line number=\"{}\" hits=\"{}\"/>",
                element.line.unwrap_or_default(),
                u8::from(*covered)
            )?;
        }
        writeln!(output, "\t\t\t\t\t</lines>\n\t\t\t\t</class>")?;
    }
    writeln!(output, "\t\t\t</classes>\n\t\t</package>\n\t</packages>")?;
    if test.outcome != Outcome::Unknown {
        let name = if stem == test.name {
            String::new()
        } else {
            format!(" name=\"{}\"", escape(one_line(&test.name)))
        };
        writeln!(
            output,
            "\t<result pass=\"{}\"{name} />",
            u8::from(test.failed())
        )?;
    }
    writeln!(output, "</coverage>")
}

fn covered(lines: &Lines<'_>) -> usize {
    lines.iter().filter(|(_, covered)| *covered).count()
}

fn rates(lines: &Lines<'_>) -> String {
    let rate = covered(lines) as f64 / lines.len().max(1) as f64;
    format!(r#"line-rate="{rate:.4}" branch-rate="0" complexity="0""#)
}
