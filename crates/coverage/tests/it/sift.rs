//! The `.sift` file: what it keeps, and damage to it.

use std::fs;
use std::time::Duration;

use testsift_core::{Element, Frame, Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::sift;

use crate::files::{Scratch, sample};

#[test]
fn keeps_every_field() {
    let mut builder = SpectrumBuilder::new();
    let ids = [
        Element::at("é.rs", 7).in_function("f"),
        Element::named("mutant 1"),
    ]
    .map(|element| builder.element(element));
    let mut failed = Test::new("line\nbreak", Outcome::Failed);
    (failed.duration, failed.file, failed.line) =
        (Some(Duration::from_nanos(5)), Some("t.rs".into()), Some(3));
    (failed.failure, failed.frames) = (Some("boom".into()), vec![Frame::new("é.rs", 7)]);
    builder.add_test(failed, ids);
    for outcome in [Outcome::Passed, Outcome::Skipped, Outcome::Unknown] {
        builder.add_test(Test::new("", outcome), []);
    }
    let scratch = Scratch::new();
    for spectrum in [builder.build(), Spectrum::default()] {
        sift::write(&spectrum, &scratch.path("a.sift")).unwrap();
        assert_eq!(sift::read(&scratch.path("a.sift")).unwrap(), spectrum);
    }
}

#[test]
fn any_changed_or_added_byte_is_noticed() {
    let (scratch, whole) = (
        Scratch::new(),
        fs::read(sample("stored/fares.sift")).unwrap(),
    );
    for position in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[position] ^= 1 << (position % 8);
        assert!(
            sift::read(&scratch.write("a.sift", damaged)).is_err(),
            "byte {position}"
        );
    }
    assert!(sift::read(&scratch.write("a.sift", [&whole[..], &[0]].concat())).is_err());
}

#[test]
fn a_later_version_asks_for_an_upgrade() {
    let mut later = fs::read(sample("stored/fares.sift")).unwrap();
    later[sift::MAGIC.len()] = 3;
    let error = sift::read(&Scratch::new().write("a.sift", later)).unwrap_err();
    assert!(error.to_string().contains("format version 3"), "{error}");
}

#[test]
fn damage_behind_a_right_checksum_gives_an_error_or_a_usable_spectrum() {
    let (scratch, whole) = (
        Scratch::new(),
        fs::read(sample("stored/fares.sift")).unwrap(),
    );
    let mut usable = 0;
    for (position, byte) in (16..whole.len()).flat_map(|position| [(position, 0), (position, 0xfd)])
    {
        let mut damaged = whole.clone();
        damaged[position] = byte;
        let checksum = crc32fast::hash(&damaged[16..]);
        damaged[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(spectrum) = sift::read(&scratch.write("a.sift", damaged)) {
            assert_eq!(crate::files::rows(&spectrum).len(), 4);
            assert_eq!(spectrum.counts().iter().len(), spectrum.elements().count());
            usable += 1;
        }
    }
    assert!(usable > 0);
}

#[test]
fn both_versions_open_and_the_second_keeps_its_provenance() {
    let first = sift::read(&sample("stored/fares.sift")).unwrap();
    let second = sift::read(&sample("stored/fares-2.sift")).unwrap();
    assert_eq!(first.provenance(), &Default::default());
    assert_eq!((second.test_count(), second.failing().count()), (4, 1));
    assert!(second.provenance().sources["src/fare.py"].len() >= 10);

    let mut partial = second.clone();
    partial.provenance_mut().is_partial = true;
    (partial.provenance_mut().caveats).push(testsift_core::Caveat::new("partial", "stopped"));
    let file = Scratch::new();
    sift::write(
        &testsift_coverage::merge(&[second, partial.clone()]),
        &file.path("a.sift"),
    )
    .unwrap();
    assert_eq!(
        sift::read(&file.path("a.sift")).unwrap().provenance(),
        partial.provenance()
    );
}
