//! Source code and failure messages, as `sift`, the collectors and the generators read them.
#![no_main]

use std::hint::black_box;

use testsift_core::{Element, Outcome, Silent, SpectrumBuilder, Test};
use testsift_localize::{Level, Method, Project};
use testsift_syntax::{JavaFile, RustFile, edits};

const FILES: [&str; 7] = ["a.py", "a.rs", "a.go", "A.java", "a.js", "a.c", "a.cpp"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = FILES[text.len() % FILES.len()];
    black_box((JavaFile::parse(text), RustFile::parse(text)));
    black_box(edits(file, text, 3));

    let mut builder = SpectrumBuilder::new();
    let lines: Vec<_> = (1..60)
        .map(|line| builder.element(Element::at(file, line)))
        .collect();
    let mut failing = Test::new(text.lines().next().unwrap_or("t"), Outcome::Failed);
    failing.failure = Some(text.to_owned());
    builder.add_test(failing, lines.into_iter().step_by(2));
    let text_of = |_: &str| Some(text.to_owned());
    let project = Project::new(&text_of, testsift_syntax::outline);
    black_box(Method::default().diagnose(&builder.build(), Level::Line, project, &Silent)).ok();
});
