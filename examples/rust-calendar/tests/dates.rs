use calendar::{Date, Weekday};

fn date(text: &str) -> Date {
    Date::parse(text).unwrap()
}

#[test]
fn reads_a_date() {
    assert_eq!(Date::parse("2025-03-14"), Date::new(2025, 3, 14));
}

#[test]
fn refuses_days_that_do_not_exist() {
    for text in ["2025-13-01", "2025-04-31", "2025-02-29", "soon"] {
        assert_eq!(Date::parse(text), None);
    }
}

#[test]
fn steps_into_a_new_year() {
    assert_eq!(date("2025-12-31").tomorrow(), date("2026-01-01"));
}

#[test]
fn steps_onto_a_leap_day() {
    assert_eq!(date("2024-02-28").tomorrow().day_of_year(), 60);
}

#[test]
fn counts_the_days_of_a_year() {
    assert_eq!(date("2024-12-31").day_of_year(), 366);
}

#[test]
fn counts_the_days_of_a_distant_year() {
    assert_eq!(date("2400-12-31").day_of_year(), 366);
}

#[test]
fn knows_the_day_of_the_moon_landing() {
    assert_eq!(date("1969-07-20").weekday(), Weekday::Sunday);
}

#[test]
fn knows_the_day_of_a_date_long_ago() {
    assert_eq!(date("1600-03-01").weekday(), Weekday::Wednesday);
}
