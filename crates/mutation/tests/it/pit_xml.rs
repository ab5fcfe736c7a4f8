//! Small PIT reports, made on the spot.

use testsift_mutation::Report;

pub(crate) fn mutation(status: &str, method: &str, line: u32, index: u32, tests: &str) -> String {
    let detected = !matches!(status, "SURVIVED" | "NO_COVERAGE" | "STARTED");
    format!(
        "<mutation detected='{detected}' status='{status}'><sourceFile>A.java</sourceFile>\
         <mutatedClass>p.A</mutatedClass><mutatedMethod>{method}</mutatedMethod>\
         <lineNumber>{line}</lineNumber><mutator>Math</mutator><index>{index}</index>{tests}\
         </mutation>\n"
    )
}

pub(crate) fn document(mutations: &[String]) -> String {
    format!("<mutations>\n{}</mutations>\n", mutations.concat())
}

pub(crate) fn read(text: &str) -> Report {
    Report::from_reader("report", text.as_bytes()).unwrap()
}

/// Mutants of one line, with these statuses.
pub(crate) fn with_statuses(statuses: &[&str]) -> Report {
    let mutations = (0..)
        .zip(statuses)
        .map(|(index, status)| mutation(status, "f", 5, index, ""));
    read(&document(&Vec::from_iter(mutations)))
}
