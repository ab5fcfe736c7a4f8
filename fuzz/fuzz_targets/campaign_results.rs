//! A campaign's data files, trial records and tables of means.
#![no_main]

use std::hint::black_box;

use testsift_campaign::{Comparison, Means, Store};
use testsift_fuzz::{file, folder};

const RECORD: &str = "trials/Individual/Shop/Mine/1s-1/trial.json";
const DATA_FILE: &str = "Shop_Individual_Random_Line.txt";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    black_box(
        Means::read(&file("means.csv", bytes))
            .map(|means| means.to_csv())
            .ok(),
    );
    let name = if bytes.starts_with(b"{") {
        RECORD
    } else {
        DATA_FILE
    };
    let results = folder(&[name], bytes);
    for comparison in Store::new(&results)
        .curves()
        .and_then(Comparison::group)
        .unwrap_or_default()
    {
        black_box((comparison.tests("Random"), Means::new(&comparison).to_csv()));
        for curve in comparison.curves() {
            black_box((curve.points(), curve.area(&comparison.limits())));
        }
    }
    std::fs::remove_file(results.join(name)).unwrap();
});
