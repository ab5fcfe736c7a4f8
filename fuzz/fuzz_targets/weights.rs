//! A neural network's table of weights.
#![no_main]

use testsift_core::ElementId;
use testsift_localize::bpnn::Weights;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(weights) = Weights::from_csv(&String::from_utf8_lossy(bytes)) {
        std::hint::black_box(weights.output(ElementId::new(0)));
    }
});
