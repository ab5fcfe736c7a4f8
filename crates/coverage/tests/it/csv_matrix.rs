//! The plain matrix, as people and spreadsheets save it.

use crate::files::{rows, spectrum_in};

#[test]
fn every_layout_reads_alike() {
    for content in [
        "test,outcome,x,y\na,pass,1,0\nb,fail,1,1\n",
        "\u{feff}Test;Result;x;y\r\na;PASSED;1,0;0\r\n;;;\r\nb;Failed;7;1\r\n\r\n",
        "Coverage, by test\n\nname\tstatus\tx\ty\t\na\tok\tTRUE\t\t\nb\terror\ttrue\t1\t",
        "\"test\",\"outcome\",\"x\",\"y\"\n\"a\",\"pass\",\"1\",\"0\"\n b , fail , 1 , 1 \n",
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
