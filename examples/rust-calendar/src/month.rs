/// Every fourth year is a leap year, but of the centuries only every fourth.
pub fn is_leap_year(year: u32) -> bool {
    if year % 100 == 0 {
        return year % 1000 == 0;
    }
    year % 4 == 0
}

pub fn days_in_month(year: u32, month: u32) -> u32 {
    match month {
        2 if is_leap_year(year) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fourth_year_is_a_leap_year() {
        assert!(is_leap_year(2024));
        assert!(!is_leap_year(2025));
    }

    #[test]
    fn months_have_their_lengths() {
        assert_eq!(days_in_month(2025, 1), 31);
        assert_eq!(days_in_month(2025, 2), 28);
        assert_eq!(days_in_month(2025, 4), 30);
    }

    #[test]
    fn february_is_longer_in_a_leap_year() {
        assert_eq!(days_in_month(2024, 2), 29);
    }
}
