//! Dates in the Gregorian calendar, with a fault put in on purpose.

mod date;
mod month;

pub use date::{Date, Weekday};
pub use month::{days_in_month, is_leap_year};
