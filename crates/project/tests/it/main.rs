//! Real trees and real repositories.

mod checkout;
#[cfg(unix)]
mod mirror;
#[path = "../../../../testdata/untouched.rs"]
#[cfg(unix)]
mod untouched;
