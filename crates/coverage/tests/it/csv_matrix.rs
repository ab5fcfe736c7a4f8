//! The plain matrix, as people and spreadsheets save it.

use testsift_coverage::{Format, ReadOptions, Warning, read_spectrum, write_spectrum};

use crate::files::{Scratch, rows, spectrum_at, spectrum_in};

#[test]
fn every_layout_reads_alike() {
    for content in [
        "test,outcome,x,y\na,pass,1,0\nb,fail,1,1\n",
        "\u{feff}Test;Result;x;y\r\na;PASSED;1,0;0\r\n;;;\r\nb;Failed;7;1\r\n\r\n",
        "Coverage, by test\n\nname\tstatus\tx\ty\t\na\tok\tTRUE\t\t\nb\terror\ttrue\t1\t",
        "\"test\",\"outcome\",\"x\",\"y\"\n\"a\",\"pass\",\"1\",\"0\"\n b , fail , 1 , 1 \n",
        "sep=;\ntest;outcome;x;y\na;pass;1;0\nb;fail;1;1\nTotal;;2;1\n",
        "x,y,outcome,test\n1,0,pass,a\n1,1,fail,b\n",
        "test,x,y,failed\na,1,0,0\nb,1,1,1\n",
        "test,passed,x,y\na,True,1,0\nb,False,1,1\n",
        ",outcome,x,y\na,pass,1,0\nb,fail,1,1\n",
        ",test,outcome,x,y\n0,a,pass,1,0\n1,b,fail,1,1\n",
        "test,outcome,Duration,x,y,Notes\na,pass,0.5,1,0,\nb,fail,2,1,1,\"two\n\"\"lines\"\"\"\n",
    ] {
        let spectrum = spectrum_in(content).unwrap_or_else(|error| panic!("{content:?}: {error}"));
        assert_eq!(
            rows(&spectrum),
            ["a Passed: x", "b Failed: x y"],
            "{content:?}"
        );
        assert_eq!(spectrum.element_count(), 2);
    }
}

#[test]
fn names_may_hold_separators_and_quotes() {
    let spectrum =
        spectrum_in("test,outcome,\"f(a,b):1\"\n\"t[1,2]\",fail,1\n5\" nail,pass,0\n").unwrap();
    assert_eq!(
        rows(&spectrum),
        ["t[1,2] Failed: f(a,b):1", "5\" nail Passed:"]
    );
}

#[test]
fn names_are_written_whole() {
    let spectrum = spectrum_in("test,outcome,\"x\ny\"\n\"=a\n::b\u{1b}\",fail,1\n").unwrap();
    let scratch = Scratch::new();
    write_spectrum(&spectrum, &scratch.path("a"), Format::Csv).unwrap();
    let copy = spectrum_at(&scratch.path("a"));
    assert_eq!(rows(&copy), ["=a\n::b\u{1b} Failed: x\ny"]);
}

#[test]
fn remarks_are_told_from_elements() {
    let names = |names: &str| names.split('|').map(String::from).collect();
    let skipped = |titles| vec![Warning::ColumnsSkipped(names(titles))];
    for (content, elements, warnings) in [
        (
            "id,test,outcome,a.c:1\n1,t,fail,1\n",
            "a.c:1",
            skipped("id"),
        ),
        (
            "test,outcome,duration_ms,Time (s),a.c:1\nt,fail,0,0.1,1\nu,pass,1,2,0\n",
            "a.c:1",
            skipped("duration_ms|Time (s)"),
        ),
        (
            "test,outcome,a.c:1,a.c:2,Owner,Memory\nt,fail,1,1,Ann,12\n",
            "a.c:1|a.c:2",
            skipped("Owner|Memory"),
        ),
        (
            "test,outcome,a.c:1,parse\nt,fail,1,1\n",
            "a.c:1|parse",
            vec![Warning::ColumnsWithoutPlace(names("parse"))],
        ),
        (
            "test,outcome,main,time,message,name\nt,fail,7,1,1,1\n",
            "main|time|message|name",
            vec![],
        ),
        (
            "No.,test,outcome,main,time\n1,t,fail,1,0.5\n2,u,pass,1,1\n",
            "main",
            skipped("No.|time"),
        ),
    ] {
        let scratch = Scratch::new();
        let reading = read_spectrum(&scratch.write("a", content), &ReadOptions::default()).unwrap();
        let found: Vec<String> = reading
            .spectrum
            .elements()
            .map(|it| it.to_string())
            .collect();
        assert_eq!((found, reading.warnings), (names(elements), warnings));
    }
}
