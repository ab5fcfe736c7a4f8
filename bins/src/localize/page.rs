//! `--html`: the ranking as a page.

use std::io::{self, Write};

use testsift_localize::Level;
use testsift_report::Page;

use super::Findings;

/// The list ends here. Every line still shows its rank in the source.
const LISTED_BLOCKS: usize = 1000;

pub(super) fn write(findings: &Findings<'_>, output: &mut dyn Write) -> io::Result<()> {
    let (diagnosis, ranking) = (&findings.diagnosis, &findings.diagnosis.ranking);
    let spectrum = ranking.spectrum();
    let mut page = Page::new(spectrum, ranking.scores());
    page.method = findings.method.into();

    for block in ranking.blocks(LISTED_BLOCKS) {
        let first = block[0];
        let name = match ranking.level() {
            Level::Function => spectrum.element(first.element).function,
            Level::File => {
                (spectrum.element(first.element).file).and_then(|file| file.rsplit('/').next())
            }
            _ => None,
        };
        if findings.has_evidence(first.element) {
            page.add_suspect(first.place, name, block.iter().map(|line| line.element));
        }
    }
    for file in spectrum.files() {
        if let Some((path, text)) = findings
            .sources
            .locate(file)
            .zip(findings.sources.text(file))
        {
            page.add_source(file, &path, &text);
            if page.title.is_empty() {
                let root = findings.root();
                page.title = root.file_name().unwrap_or_default().display().to_string();
            }
        }
    }
    for element in spectrum.element_ids() {
        for reason in diagnosis.reasons(element) {
            page.add_reason(element, reason.to_string());
        }
    }
    for cause in &findings.causes {
        page.add_cause(cause.tests.iter().copied());
    }
    page.write(output)
}
