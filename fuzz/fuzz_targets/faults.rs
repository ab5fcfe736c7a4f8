//! Lists and tables of known faults.
#![no_main]

use testsift_fuzz::small_spectrum;
use testsift_localize::Faults;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(faults) = Faults::parse(&String::from_utf8_lossy(bytes), "fares") {
        let spectrum = small_spectrum();
        faults
            .iter()
            .for_each(|fault| drop(fault.elements(&spectrum)));
    }
});
