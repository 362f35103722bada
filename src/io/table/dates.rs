//! Dates and times as people write them, in seconds.

use jiff::{Timestamp, civil};

pub(super) const DAY: f64 = 86_400.0;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// Since 1970.
    At(f64),
    /// As `01/02/2024` is. A reading that the calendar lacks is NaN.
    Either { month_first: f64, day_first: f64 },
    /// A time that starts again with each `period`, such as a time of day.
    Within { seconds: f64, period: f64 },
}

impl Moment {
    /// ISO 8601 alone, with a time of day as it stands.
    pub(super) fn standard(text: &str) -> Option<Self> {
        let instant = text.parse::<Timestamp>().map(|at| at.as_duration().as_secs_f64());
        let dated = instant.or_else(|_| text.parse().map(since_1970)).map(Self::At);
        let of_day = |at| civil::Time::midnight().duration_until(at).as_secs_f64();

        dated.or_else(|_| text.parse().map(of_day).map(Self::At)).ok()
    }

    /// ISO 8601, or a date, a month or a quarter in another usual form, perhaps with a time of day.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let has_digit = text.len() < 48 && text.contains(|c: char| c.is_ascii_digit());
        has_digit.then_some(())?;
        let (standard, informal) =
            (|| Self::standard(text), || Self::informal(&text.to_ascii_lowercase()));
        let is_of_day = text.bytes().take(3).any(|byte| byte == b':');
        if is_of_day { informal().or_else(standard) } else { standard().or_else(informal) }
    }

    fn informal(text: &str) -> Option<Self> {
        let Some(colon) = text.find(':') else { return Self::dated(text, 0.0) };
        let (date, hour) = text[..colon].rsplit_once(' ').unwrap_or(("", &text[..colon]));
        let (seconds, period) = time_of_day(&text[colon - hour.len()..])?;
        if date.is_empty() {
            Some(Self::Within { seconds, period })
        } else {
            Self::dated(date, seconds)
        }
    }

    fn dated(date: &str, seconds: f64) -> Option<Self> {
        let at = |year, month, day| Some(day_start(year, month, day)? + seconds);
        // A duration, as pandas writes it.
        if let Some(days) = date.strip_suffix(" days") {
            return Some(Self::At(f64::from(days.parse::<u32>().ok()?) * DAY + seconds));
        }
        // "2024q1" and "2024m01" have no space before their letter.
        let spaced = match date.split_at_checked(4) {
            Some((year, rest)) if year.parse::<u16>().is_ok() => &format!("{year} {rest}"),
            _ => date,
        };
        let parts = spaced.split([' ', '-', '/', '.', ',']).filter(|part| !part.is_empty());
        let parts = parts.map(Part::of).collect::<Option<Vec<_>>>()?;
        use Part::{Month, Small, Year};
        match parts[..] {
            [Year(year), Month(month) | Small(month), Small(day)]
            | [Month(month), Small(day), Year(year) | Small(year)]
            | [Small(day), Month(month), Year(year) | Small(year)] => at(year, month, day),
            [Year(year), Month(month)] | [Month(month), Year(year) | Small(year)] => {
                at(year, month, 1)
            }
            // With a point, these would be numbers.
            [Year(year), Small(month)] | [Small(month), Year(year)]
                if date.contains(['-', '/']) =>
            {
                at(year, month, 1)
            }
            [Small(first), Small(second), Year(year) | Small(year)] => {
                let readings = [at(year, first, second), at(year, second, first)];
                let [month_first, day_first] = readings.map(|at| at.unwrap_or(f64::NAN));
                let is_date = readings != [None, None];
                return is_date.then_some(Self::Either { month_first, day_first });
            }
            _ => None,
        }
        .map(Self::At)
    }
}

#[derive(Clone, Copy)]
enum Part {
    Year(i16),
    /// A month that cannot be a day: by its name, or the first of a quarter.
    Month(i16),
    Small(i16),
}

impl Part {
    fn of(text: &str) -> Option<Self> {
        let after = |letter| text.strip_prefix(letter)?.parse::<u8>().ok().map(i16::from);
        let named =
            || (1..).zip(MONTHS).find(|(_, name)| text.starts_with(name)).map(|named| named.0);
        match (text.parse(), text.len()) {
            (Ok(year), 4) => Some(Self::Year(year)),
            (Ok(small), 1 | 2) => Some(Self::Small(small)),
            _ => after('q')
                .map(|quarter| 3 * quarter - 2)
                .or(after('m'))
                .or_else(named)
                .map(Self::Month),
        }
    }
}

/// The seconds, and after how many they start again.
fn time_of_day(text: &str) -> Option<(f64, f64)> {
    let half = [("am", 0.0), ("pm", 12.0)].into_iter().find(|(mark, _)| text.ends_with(mark));
    let digits = text.trim_end_matches(['a', 'p', 'm', ' ']).replace(',', ".");
    let part = |part: &str| part.parse().ok().filter(|value| (0.0..1e6).contains(value));
    let parts = digits.split(':').map(part).collect::<Option<Vec<f64>>>()?;
    let (hour, minute, second) = match parts[..] {
        // As a spreadsheet shows a time that has fractions of a second.
        [minute, second] if digits.contains('.') => return Some((60.0 * minute + second, 3600.0)),
        [hour, minute] => (hour, minute, 0.0),
        [hour, minute, second] => (hour, minute, second),
        [hour, minute, second, milli] => (hour, minute, second + milli / 1000.0),
        _ => return None,
    };
    let hour = half.map_or(hour, |(_, start)| hour % 12.0 + start);
    Some((3600.0 * hour + 60.0 * minute + second, DAY))
}

/// A date that is written as one number: 20240131, or 202401 for a month.
pub(super) fn packed(number: f64) -> Option<f64> {
    let digits = if number < 1e6 { number * 100.0 + 1.0 } else { number };
    let digits = Some(digits as u32).filter(|digits| (16_000_000..22_000_000).contains(digits))?;
    day_start((digits / 10_000) as i16, (digits / 100 % 100) as i16, (digits % 100) as i16)
}

fn day_start(year: i16, month: i16, day: i16) -> Option<f64> {
    // Years of two digits, by the rule of POSIX.
    let year = match year {
        ..69 => year + 2000,
        69..100 => year + 1900,
        _ => year,
    };
    let date = civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(since_1970(date.into()))
}

fn since_1970(at: civil::DateTime) -> f64 {
    civil::date(1970, 1, 1).at(0, 0, 0, 0).duration_until(at).as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_times_become_seconds() {
        let april = 90.0 * DAY;
        for text in "1970-04-01|90 days 00:00:00|1970/4/1|1970Q2|1970-Q2|Q2 1970|1970-04|1970M04|4/1970|Apr 1, 1970|\
                     1-Apr-70|April 1970|1970-04-01T01:00:00+01:00|1970/04/01 12:00 AM"
            .split('|')
        {
            assert_eq!(Moment::parse(text), Some(Moment::At(april)), "{text}");
        }
        let either = Moment::Either { month_first: april + 60.5, day_first: 3.0 * DAY + 60.5 };
        assert_eq!(Moment::parse("04/01/1970 0:01:00,5"), Some(either));
        let within = |seconds, period| Some(Moment::Within { seconds, period });
        assert_eq!(Moment::parse("1:00:07 pm"), within(46_807.0, DAY));
        assert_eq!(Moment::parse("59:58.5"), within(3598.5, 3600.0));
        assert_eq!(
            [19_700_401.0, 197_004.0, 197_013.0].map(packed),
            [Some(april), Some(april), None]
        );
        for text in ["S01", "1970Q5", "31/31/1970", "a:1", "1.5 mV", "12 34"] {
            assert_eq!(Moment::parse(text), None, "{text}");
        }
    }
}
