use std::fs::{self, File};

use tempfile::NamedTempFile;
use testsift_prioritize::{Configuration, Error, ParameterMap};

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    file
}

fn read(content: impl AsRef<[u8]>) -> Result<Configuration, Error> {
    Configuration::read(file(content).path())
}

#[test]
fn every_spelling_of_a_configuration_reads_alike() {
    let plain = "a.url=x=1&y\nb=2\n";
    let utf16: Vec<u8> = (format!("\u{feff}{plain}").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    for spelling in [
        "\u{feff}# note\r\n\r\n a.url : x=1&y \r\n! note\r\nb 2".as_bytes(),
        b"b=1\ra.url = x=\\\r    1&y\rb=2\r# caf\xe9",
        b"<configuration><property><name>\n a.url </name><value>x=1&amp;y</value></property>
          <!-- <property/> --><property name='b' value='2'/></configuration>",
        &utf16,
    ] {
        assert_eq!(read(spelling).unwrap(), read(plain).unwrap());
    }
}

#[test]
fn added_removed_and_altered_parameters_have_changed() {
    let (old, new) = (read("a=x=1\nb=1\nc=1"), read("a=x=2\nc=1\nd=1"));
    assert_eq!(old.unwrap().changed_in(&new.unwrap()), ["a", "b", "d"]);
}

#[test]
fn entities_are_not_expanded() {
    let xml = "<!DOCTYPE configuration [<!ENTITY e 'expanded'>]>
        <configuration><property><name>&e;</name></property></configuration>";
    assert!(read(xml).unwrap().parameters().eq(["&e;"]));
}

#[test]
fn damage_is_reported_with_its_line() {
    for xml in [
        "\n<project/>",
        "<configuration>\n<property>",
        "<configuration>\n</name>",
    ] {
        let error = read(xml).unwrap_err();
        assert!(matches!(error, Error::Malformed { line: 2, .. }), "{error}");
    }
    let error = ParameterMap::read(file("{\n\"a\": 1}").path()).unwrap_err();
    assert!(matches!(error, Error::Malformed { line: 2, .. }), "{error}");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sparse = file("");
    File::create(&sparse).unwrap().set_len(2 << 30).unwrap();
    let error = Configuration::read(sparse.path()).unwrap_err();
    assert!(error.to_string().contains("limit of 1 GiB"), "{error}");
}
