//! What is written can be read again, today and by later versions.

use std::fs;
use std::io;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::{ErrorKind, Format, Warning, write_spectrum};
use testsift_files::write_atomically;

use crate::files::{Scratch, fares, rows, sample, spectrum_at, spectrum_in};

fn sorted_rows(spectrum: &Spectrum) -> Vec<String> {
    let mut rows = rows(spectrum);
    rows.sort();
    rows
}

#[test]
fn the_stored_sample_of_each_format_opens() {
    let mut expected = fares();
    expected.sort();
    for name in [
        "fares.sift",
        "fares.tcm",
        "fares.csv",
        "fares.info",
        "fares-without-counts.info",
        "gzoltar",
        "cobertura",
    ] {
        let spectrum = spectrum_at(&sample("stored").join(name));
        assert_eq!(
            (sorted_rows(&spectrum), spectrum.element_count()),
            (expected.clone(), 7),
            "{name}"
        );
    }
}

fn spectra() -> impl Strategy<Value = Spectrum> {
    let name = "[=@a-zé][a-zé,;\"'<&/:#=|.\\[\\]]{0,8}";
    let test = (
        name,
        any::<bool>(),
        prop::collection::vec(0..80usize, 0..40),
    );
    (1..80usize, prop::collection::vec(test, 1..6)).prop_map(|(width, tests)| {
        let mut builder = SpectrumBuilder::new();
        for index in 0..width {
            let file = ["-a, \"b\".c", "src/<é&>.rs"][usize::from(index > 20)];
            builder.element(Element::at(file, index as u32 + 1));
        }
        for (index, (name, failed, covered)) in tests.into_iter().enumerate() {
            let outcome = if failed {
                Outcome::Failed
            } else {
                Outcome::Passed
            };
            builder.add_test(
                Test::new(format!("{name}{index}"), outcome),
                covered.into_iter().map(ElementId::new),
            );
        }
        builder.build()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_format_keeps_tests_outcomes_and_lines(original in spectra()) {
        let scratch = Scratch::new();
        for &format in Format::WRITABLE {
            let path = scratch.path(format.name());
            write_spectrum(&original, &path, format).unwrap();
            let copy = spectrum_at(&path);
            prop_assert_eq!(sorted_rows(&copy), sorted_rows(&original), "{}", format);
            prop_assert!(copy.elements().eq(original.elements()), "{}", format);
        }
    }
}

#[test]
fn a_name_ending_in_gz_is_packed() {
    let scratch = Scratch::new();
    let path = scratch.path("new folder/a.tcm.gz");
    write_spectrum(
        &spectrum_at(&sample("stored/fares.sift")),
        &path,
        Format::Tcm,
    )
    .unwrap();
    assert!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(rows(&spectrum_at(&path)), fares());
}

#[test]
fn names_become_neither_formulas_nor_paths() {
    let (scratch, spectrum) = (
        Scratch::new(),
        spectrum_in("test,outcome,=a.c:1\n=1+1,fail,1\n../../up,pass,1\n").unwrap(),
    );
    write_spectrum(&spectrum, &scratch.path("a.csv"), Format::Csv).unwrap();
    assert!(
        fs::read_to_string(scratch.path("a.csv"))
            .unwrap()
            .starts_with("test,outcome,'=a.c:1\n'=1+1,")
    );

    write_spectrum(&spectrum, &scratch.path("a/b/reports"), Format::Cobertura).unwrap();
    assert_eq!(
        fs::read_dir(scratch.path("a/b/reports")).unwrap().count(),
        2
    );
    assert_eq!(
        sorted_rows(&spectrum_at(&scratch.path("a/b/reports"))),
        sorted_rows(&spectrum)
    );
}

#[test]
fn what_a_format_cannot_hold_is_refused_or_reported() {
    let scratch = Scratch::new();
    let write = |csv: &str, format| {
        write_spectrum(&spectrum_in(csv).unwrap(), &scratch.path("out"), format)
    };
    for (csv, format) in [
        ("test,outcome,a.c:1\nt,,1\n", Format::Tcm),
        ("test,outcome,x\nt,fail,1\n", Format::Lcov),
    ] {
        assert!(matches!(
            write(csv, format).unwrap_err().kind,
            ErrorKind::Unwritable(_) | ErrorKind::OutcomeNeeded(_)
        ));
        assert!(!scratch.path("out").exists());
    }
    assert_eq!(
        write("test,outcome,x\nt,skip,1\n", Format::Tcm).unwrap(),
        [Warning::SkippedTestsDropped(1)]
    );
}

#[test]
fn a_write_that_is_under_way_or_fails_leaves_the_earlier_file() {
    let scratch = Scratch::new();
    let path = scratch.write("result", "earlier");
    let outcome = write_atomically(&path, |output| {
        output.write_all(&[0; 1 << 20])?;
        assert_eq!(fs::read(&path)?, b"earlier");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn two_writes_at_once_do_not_mix() {
    let scratch = Scratch::new();
    let path = &scratch.path("result");
    write_atomically(path, |outer| {
        outer.write_all(&[b'a'; 1 << 17])?;
        write_atomically(path, |inner| inner.write_all(b"b"))?;
        outer.write_all(b"a")
    })
    .unwrap();
    assert_eq!(fs::read(path).unwrap(), [b'a'; (1 << 17) + 1]);
}
