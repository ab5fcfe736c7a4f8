//! Every file of the Ctest dataset, configurations and the parameter map among them.
#![no_main]

use testsift_core::Silent;
use testsift_fuzz::folder;
use testsift_prioritize::study::{Dataset, Fidelity, Group};

const FILES: [&str; 18] = [
    "ctestData/ctestMapping/opensource-depot.json",
    "ctestData/dockerConf/depot/both.xml",
    "ctestData/dockerConf/depot/low.port.cfg",
    "ctestData/dockerConf/depot/small.cache.properties",
    "ctestData/failureToMisconf/depot/failed_test_result_both.tsv",
    "ctestData/failureToMisconf/depot/failed_test_result_low.port.tsv",
    "ctestData/failureToMisconf/depot/failed_test_result_small.cache.tsv",
    "ctestData/testResult/depot/test_result_both.tsv",
    "ctestData/testResult/depot/test_result_low.port.tsv",
    "ctestData/testResult/depot/test_result_small.cache.tsv",
    "dmap.txt",
    "special.list",
    "testInfo/codeCoverage/depot/depot-method.json",
    "testInfo/codeCoverage/depot/depot-stmt.json",
    "testInfo/execTime/depot/depot-testcase.tsv",
    "testInfo/irDoc/high/depot.json",
    "testInfo/irDoc/low/depot.json",
    "testInfo/stackTrace/depot/depot-method.json",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let dataset = Dataset::open(&folder(&FILES, bytes)).unwrap();
    let group: Group = "alltcp".parse().unwrap();
    let fidelity = [Fidelity::Corrected, Fidelity::AsPublished][bytes.len() % 2];
    if let Ok(study) = dataset.study("depot", group.techniques(), fidelity) {
        study.run(1, 0, &Silent);
    }
});
