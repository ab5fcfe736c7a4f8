use crate::days_in_month;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    year: u32,
    month: u32,
    day: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Date {
    pub fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        if year == 0 || !(1..=12).contains(&month) {
            return None;
        }
        if day == 0 || day > days_in_month(year, month) {
            return None;
        }
        Some(Self { year, month, day })
    }

    /// Reads `YYYY-MM-DD`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.splitn(3, '-').map(|part| part.parse().ok());
        Self::new(numbers.next()??, numbers.next()??, numbers.next()??)
    }

    pub fn tomorrow(self) -> Self {
        let Self { year, month, day } = self;
        Self::new(year, month, day + 1)
            .or_else(|| Self::new(year, month + 1, 1))
            .or_else(|| Self::new(year + 1, 1, 1))
            .expect("every year has a first day")
    }

    /// From 1, for the first of January.
    pub fn day_of_year(self) -> u32 {
        let earlier = (1..self.month).map(|month| days_in_month(self.year, month));
        earlier.sum::<u32>() + self.day
    }

    pub fn weekday(self) -> Weekday {
        use Weekday::*;
        let years = self.year - 1;
        let leap_days = years / 4 - years / 100 + years / 400;
        let days = 365 * years + leap_days + self.day_of_year();
        [
            Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday,
        ][days as usize % 7]
    }
}
