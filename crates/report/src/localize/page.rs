//! The findings as a page.

use std::io::{self, Write};

use testsift_core::{ElementId, TestId};
use testsift_engine::localize::{Findings, Level};

use super::verdicts;
use super::wording::notices;
use crate::page::Page;

/// Writes one HTML page that loads nothing. The findings must have their
/// [`listing`](Findings::listing).
pub fn write_page(findings: &Findings, output: &mut dyn Write) -> io::Result<()> {
    let listing = findings.listing.as_ref();
    let listing = listing.ok_or_else(|| io::Error::other("the findings have no listing"))?;
    let spectrum = &listing.spectrum;
    let mut page = Page::new(spectrum, &listing.scores);
    page.method = findings.method.into();
    let shown = findings
        .verdicts
        .iter()
        .map(|it| verdicts::paragraph(it, ""));
    page.shown = shown.collect();
    page.warnings = notices(findings).collect();
    if !listing.sources.is_empty() {
        let name = findings.folders.project.file_name().unwrap_or_default();
        page.title = name.display().to_string();
    }
    for (place, elements) in &listing.blocks {
        let first = spectrum.element(ElementId::new(elements[0]));
        let name = match findings.level {
            Level::Function => first.function,
            Level::File => first.file.and_then(|file| file.rsplit('/').next()),
            _ => None,
        };
        page.add_suspect(*place, name, elements.iter().copied().map(ElementId::new));
    }
    for source in &listing.sources {
        page.add_source(&source.file, &source.path, source.lines.as_deref());
    }
    for (element, reasons) in &listing.reasons {
        for reason in reasons {
            page.add_reason(ElementId::new(*element), reason.to_string());
        }
    }
    let failing: Vec<TestId> = spectrum.failing().collect();
    for cause in &findings.causes {
        page.add_cause(cause.failures.iter().map(|&index| failing[index]));
    }
    page.write(output)
}
