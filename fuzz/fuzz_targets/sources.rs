//! Source code and failure messages, as `sift`, the collectors and the generators scan them.
#![no_main]
#![allow(dead_code, reason = "private modules are included whole")]

#[path = "../../crates/generate/src/java/source.rs"]
mod java;
#[path = "../../crates/collect/src/pytest/functions.rs"]
mod python;
#[path = "../../crates/collect/src/cargo/outline.rs"]
mod rust;

use std::hint::black_box;

use testsift_core::{Element, Outcome, Silent, SpectrumBuilder, Test};
use testsift_localize::{Level, Method, Project};

const FILES: [&str; 4] = ["a.py", "a.rs", "a.js", "a.c"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    black_box((java::package(text), java::test_methods(text)));
    black_box(python::Functions::of(text).at(3));
    black_box(rust::Outline::of(text).map(|outline| outline.is_test(3)));

    let mut builder = SpectrumBuilder::new();
    let file = FILES[text.len() % FILES.len()];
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
