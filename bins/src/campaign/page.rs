//! The HTML report of a campaign.

use std::slice;

use testsift_report::Document;
use testsift_report::plot::PlotError;

use super::charts::Chart;
use super::findings::{Finding, Findings, Judgement, Rows};

const METHOD: [&str; 4] = [
    "Area is the area under a condition's curve of mean coverage, divided by the time that the \
     curve spans: its average coverage over the time limits that all conditions share. Subjects \
     weigh equally.",
    "A12 is the chance that a trial of one condition beats a trial of the other, on the same \
     subject and at the same limit. At 0.5 they are alike.",
    "A condition wins if it has the largest area and beats each of the others with p at most \
     0.05. That p comes from van Elteren's test, which pools a Mann-Whitney U test per subject and \
     limit, and is corrected for the number of pairs by Holm's method. It speaks of these subjects \
     only.",
    "Failed trials have no coverage and are left out, which flatters a condition that often \
     fails. The test at a single limit is weak: with 3 trials a side, p is never below 0.1.",
];

pub(super) fn html(findings: &Findings<'_>) -> Result<String, PlotError> {
    let mut page = Document::new("Coverage campaign");
    page.section("Which condition wins");
    for judgement in &findings.verdicts {
        judge(&mut page, judgement);
        if judgement.has_pairs() {
            page.folded_table("Every pair of conditions", &judgement.pairs());
        }
    }
    page.section("How to read this");
    for paragraph in METHOD {
        page.paragraph(paragraph);
    }
    page.section("Subject by subject");
    for finding in &findings.comparisons {
        describe(&mut page, finding)?;
    }
    Ok(page.to_html())
}

fn judge(page: &mut Document, judgement: &Judgement<'_>) {
    page.subsection(&judgement.heading());
    page.conclusion(&judgement.summary);
}

fn describe(page: &mut Document, finding: &Finding<'_>) -> Result<(), PlotError> {
    let table = |rows: Rows| rows.table(slice::from_ref(finding), false);
    judge(page, &finding.verdict);
    page.table(&table(Rows::Conditions));
    let means = Chart::Means.of(finding.comparison);
    page.figure(&means, "Means, with 95% confidence bands")?;
    let boxes = Chart::Boxes.of(finding.comparison);
    page.figure(&boxes, "The trials: quartiles, whiskers and outliers")?;
    page.folded_table(
        "Each time limit, with Mann-Whitney U tests",
        &table(Rows::Limits),
    );
    Ok(())
}
