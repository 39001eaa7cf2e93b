//! Inferring whether the two-digit year of dates such as `23-01-12` is the first or the last field.

use super::{DateOrder, Error, date};

pub(super) enum YearPosition<'a> {
    First,
    /// Also the result for dates whose year position is unambiguous.
    Last,
    /// The first and last fields never vary, so the sample gives no evidence. Holds the first date.
    Unknown(&'a str),
}

impl<'a> YearPosition<'a> {
    /// Uses `order` if given. Otherwise assumes that the day field of `dates` has more distinct
    /// values than the year field, and that `dates` are mostly monotonic.
    pub(super) fn infer(dates: &[&'a str], order: Option<DateOrder>) -> Result<Self, Error> {
        if let Some(order) = order {
            return Ok(if order == DateOrder::Ymd { Self::First } else { Self::Last });
        }
        let parse = |cell: &&str| parse_outer_fields(cell).and(parse_year_first(cell));
        let Some(year_first_times) = dates.iter().map(parse).collect::<Option<Vec<_>>>() else {
            return Ok(Self::Last);
        };
        let outer_fields = || dates.iter().filter_map(|cell| parse_outer_fields(cell));
        if outer_fields().any(|[first, _]| first > 31) {
            return Ok(Self::First);
        }
        let year_last_times = [0, 1].into_iter().filter_map(|format| {
            dates.iter().map(|cell| date::parse(cell)[format]).collect::<Option<Vec<_>>>()
        });
        let Some(year_last_reversals) = year_last_times.map(|times| count_reversals(&times)).min()
        else {
            return Ok(Self::First);
        };
        let year_first_reversals = count_reversals(&year_first_times);
        // A field is at most 99, so a `u128` can hold the set of its values.
        let [distinct_first, distinct_last] = [0, 1]
            .map(|i| outer_fields().fold(0_u128, |set, fields| set | 1 << fields[i]).count_ones());
        if (distinct_first, distinct_last) == (1, 1) {
            Ok(Self::Unknown(dates[0]))
        } else if distinct_last <= distinct_first || 2 * year_last_reversals < year_first_reversals
        {
            Ok(Self::Last)
        } else if 2 * year_first_reversals < year_last_reversals {
            Ok(Self::First)
        } else {
            Err(Error::AmbiguousYear { value: dates[0].to_owned() })
        }
    }
}

/// Parses a date that starts with a two-digit or four-digit year.
pub(super) fn parse_year_first(cell: &str) -> Option<f64> {
    let short_year = cell.split(['-', '/', '.']).next().filter(|year| year.len() == 2);
    match short_year.and_then(|year| year.parse().ok()) {
        Some(year) => date::parse(&format!("{}{cell}", date::infer_century(year) / 100))[0],
        None => date::parse(cell)[0],
    }
}

/// Parses the first and last fields of a date that has three two-digit fields.
fn parse_outer_fields(cell: &str) -> Option<[u8; 2]> {
    let date = cell.split([' ', 'T', '_']).next()?;
    match date.as_bytes() {
        [_, _, b'-' | b'/', _, _, b'-' | b'/', _, _] => {
            Some([date[..2].parse().ok()?, date[6..].parse().ok()?])
        }
        _ => None,
    }
}

/// Counts the steps in `times` that go against the majority direction; 0 if `times` is monotonic.
fn count_reversals(times: &[f64]) -> usize {
    let increase_count = times.array_windows().filter(|[a, b]| a < b).count();
    increase_count.min(times.array_windows().filter(|[a, b]| a > b).count())
}
