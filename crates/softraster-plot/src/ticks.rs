//! Tick values at nice numbers or calendar boundaries, and their labels.

use std::ops::Range;

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, ToSpan};

// Durations in seconds.
const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.44 * DAY;
/// An axis within this range is labeled without dates. Times without a date are parsed as up to
/// 99 hours after the Unix epoch, and the range adds a margin to that.
const TIME_ONLY_RANGE: Range<f64> = -0.5 * DAY..5.0 * DAY;
const UNIX_EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The kind of value on an axis, which determines its tick steps and label format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Notation {
    Number,
    /// Numbers with integer ticks, unless the range is shorter than 1.
    Year,
    /// Seconds since the Unix epoch.
    Date,
    /// With `wraps`, 190°E is labeled 170°W.
    Longitude {
        wraps: bool,
    },
    Latitude,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Tick {
    pub(crate) value: f64,
    /// For a date, a second line has the larger units if they differ from the previous tick's.
    pub(crate) label: String,
}

impl Notation {
    /// Returns the ticks in `range`, at least `(max - min) / max_intervals` apart.
    pub(crate) fn generate_ticks(
        self,
        range @ [min, max]: [f64; 2],
        max_intervals: f64,
    ) -> Vec<Tick> {
        let max_magnitude = min.abs().max(max.abs());
        let min_step = (max / max_intervals - min / max_intervals).max(1e-15 * max_magnitude);
        let is_integer = self == Self::Year && max - min >= 1.0;
        let min_step = if is_integer { min_step.max(1.0) } else { min_step };
        if !min_step.is_normal() {
            return Vec::new();
        }
        if self == Self::Date
            && let Some(ticks) = generate_date_ticks(range, min_step)
        {
            return ticks;
        }
        let max_degrees = match self {
            Self::Date | Self::Number | Self::Year => None,
            Self::Longitude { wraps: true } => Some(540.0),
            Self::Longitude { wraps: false } => Some(360.0),
            Self::Latitude => Some(90.0),
        };
        let mut step = TickStep::at_least(min_step);
        if max_degrees.is_some() && min_step > 20.0 {
            // Large angular steps are divisors of 180 degrees.
            let tens = [3.0, 6.0, 9.0].into_iter().find(|tens| 10.0 * tens >= min_step);
            step = TickStep { mantissa: tens.unwrap_or(18.0), exponent: 1 };
        }
        let limit = max_degrees.unwrap_or(f64::MAX);
        let to_tick =
            |value| Tick { value, label: self.format_number(value, step.exponent, max_magnitude) };
        step.multiples_in([min.max(-limit), max.min(limit)]).map(to_tick).collect()
    }

    /// Formats `value` with enough digits to distinguish it from `value + resolution`.
    pub(crate) fn format_value(self, value: f64, resolution: f64) -> String {
        let exponent = libm::log10(resolution.max(1e-16 * value.abs())).floor().max(-300.0) as i32;
        match to_date_time(value).filter(|_| self == Self::Date) {
            Some(time) if resolution >= DAY => time.strftime("%Y-%m-%d").to_string(),
            Some(time) => {
                format!("{} {}", time.strftime("%Y-%m-%d"), format_time(time, resolution))
            }
            None => self.format_number(value, exponent, value.abs()),
        }
    }

    /// Formats `value` to a precision of 10^`exponent`. `max_magnitude` is the largest absolute
    /// value on the axis, and selects fixed-point or scientific notation for all its labels.
    fn format_number(self, value: f64, exponent: i32, max_magnitude: f64) -> String {
        let decimals = (-exponent).max(0) as usize;
        let format_degrees = |value: f64, [negative, positive]: [&str; 2]| {
            let hemisphere = match value {
                0.0 | 180.0 | -180.0 => "",
                ..0.0 => negative,
                _ => positive,
            };
            format!("{:.*}°{hemisphere}", decimals.min(15), value.abs())
        };
        match self {
            Self::Longitude { wraps: true } if value > 180.0 => {
                format_degrees(value - 360.0, ["W", "E"])
            }
            Self::Longitude { wraps: true } if value < -180.0 => {
                format_degrees(value + 360.0, ["W", "E"])
            }
            Self::Longitude { .. } => format_degrees(value, ["W", "E"]),
            Self::Latitude => format_degrees(value, ["S", "N"]),
            _ if value == 0.0 && (decimals == 0 || max_magnitude < 1e-4) => "0".to_owned(),
            _ if (1e-4..1e7).contains(&max_magnitude) || (max_magnitude >= 1.0 && exponent < 4) => {
                format!("{value:.decimals$}")
            }
            _ => {
                let digits = libm::log10(max_magnitude).floor() as i32 - exponent;
                format!("{value:.*e}", digits.clamp(0, 16) as usize)
            }
        }
    }
}

/// The distance between ticks: `mantissa` × 10^`exponent`.
#[derive(Clone, Copy)]
struct TickStep {
    mantissa: f64,
    exponent: i32,
}

impl TickStep {
    /// The smallest nice number (1, 2 or 5 times a power of ten) that is at least `min_step`.
    fn at_least(min_step: f64) -> Self {
        let exponent = libm::log10(min_step).floor() as i32;
        let candidates = [1.0, 2.0, 5.0].map(|mantissa| Self { mantissa, exponent });
        let step = candidates.into_iter().find(|step| step.size() >= min_step);
        step.unwrap_or(Self { mantissa: 1.0, exponent: exponent + 1 })
    }

    fn size(self) -> f64 {
        self.multiply(1.0)
    }

    /// Returns `count` steps. Negative powers of ten are inexact in binary, so this divides by the
    /// positive power, which rounds correctly.
    fn multiply(self, count: f64) -> f64 {
        let (product, power) = (count * self.mantissa, libm::exp10(self.exponent.abs().into()));
        if self.exponent < 0 { product / power } else { product * power }
    }

    /// The multiples of the step in `[min, max]`, with a tolerance of 1e-9 steps for rounding.
    fn multiples_in(self, [min, max]: [f64; 2]) -> impl Iterator<Item = f64> {
        let size = self.size();
        let (first, last) = ((min / size - 1e-9).ceil() as i64, (max / size + 1e-9).floor() as i64);
        let multiples = (first..=last).map(move |count| self.multiply(count as f64));
        multiples.filter(|value| value.is_finite())
    }
}

/// Converts Unix time, rounded to microseconds: the precision of `f64` for present-day timestamps.
fn to_date_time(seconds: f64) -> Option<DateTime> {
    UNIX_EPOCH.checked_add(SignedDuration::from_micros((1e6 * seconds).round() as i64)).ok()
}

/// Formats the time of day with enough fields to resolve `step` seconds.
fn format_time(time: DateTime, step: f64) -> String {
    let format = match step {
        MINUTE.. => "%H:%M",
        1.0.. => "%H:%M:%S",
        0.001.. => "%H:%M:%S%.3f",
        _ => "%H:%M:%S%.6f",
    };
    time.strftime(format).to_string()
}

/// Returns the smallest calendar step of at least `min_step`, in seconds.
fn select_date_step(min_step: f64) -> f64 {
    const DIVISORS_OF_60: [f64; 6] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0];
    let units: [(f64, &[f64]); 5] = [
        (1.0, &DIVISORS_OF_60),
        (MINUTE, &DIVISORS_OF_60),
        (HOUR, &[1.0, 2.0, 3.0, 6.0, 12.0]),
        (DAY, &[1.0, 2.0, 7.0, 14.0]),
        (MONTH, &[1.0, 2.0, 3.0, 6.0]),
    ];
    let mut steps =
        units.iter().flat_map(|(unit, counts)| counts.iter().map(move |count| count * unit));
    match steps.find(|&step| step >= min_step) {
        _ if min_step < 0.5 => TickStep::at_least(min_step.max(1e-6)).size(),
        Some(step) => step,
        None => 12.0 * MONTH * TickStep::at_least((min_step / (12.0 * MONTH)).max(1.0)).size(),
    }
}

/// Returns `None` if `range` exceeds the years -9999 to 9999, which `DateTime` can represent.
fn generate_date_ticks(range @ [min, max]: [f64; 2], min_step: f64) -> Option<Vec<Tick>> {
    let (first, last) = (to_date_time(min)?, to_date_time(max)?);
    let step = select_date_step(min_step);
    let values: Vec<f64> = if step < MONTH {
        // Weeks start on Monday, and the first Monday is four days after the Unix epoch.
        let offset = if step > 2.0 * DAY { 4.0 * DAY } else { 0.0 };
        let multiples =
            TickStep { mantissa: step, exponent: 0 }.multiples_in([min - offset, max - offset]);
        multiples.map(|value| value + offset).collect()
    } else {
        let months = (step / MONTH).round() as i32;
        let years = (months / 12).max(1) as i16;
        let january = Date::new(first.year() - first.year().rem_euclid(years), 1, 1).ok()?;
        let dates = january.series(months.months()).take_while(|&date| date <= last.date());
        let seconds =
            dates.map(|date| DateTime::from(date).duration_since(UNIX_EPOCH).as_secs_f64());
        seconds.filter(|&value| value >= min).collect()
    };

    let is_time_only = range.iter().all(|value| TIME_ONLY_RANGE.contains(value));
    let mut second_line = String::new();
    let to_tick = |value: f64| {
        let time = to_date_time(value)?;
        let format = |format: &str| time.strftime(format).to_string();
        let (label, larger_units) = match step {
            _ if is_time_only => {
                // Elapsed hours do not wrap at 24.
                let hours = if value < 0.0 { time.hour().into() } else { (value / HOUR) as i32 };
                (format!("{hours:02}{}", &format_time(time, step)[2..]), String::new())
            }
            ..DAY => (format_time(time, step), format("%Y-%m-%d")),
            ..MONTH => (format("%b %-d"), format("%Y")),
            _ if step < 12.0 * MONTH => (format("%b"), format("%Y")),
            _ => (format("%Y"), String::new()),
        };
        let has_changed = std::mem::replace(&mut second_line, larger_units) != second_line;
        let label = if has_changed { format!("{label}\n{second_line}") } else { label };
        Some(Tick { value, label })
    };
    values.into_iter().map(to_tick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_labels(notation: Notation, range: [f64; 2], expected: &str) {
        let labels = notation
            .generate_ticks(range, 5.0)
            .into_iter()
            .map(|tick| tick.label.replace('\n', "/"));
        assert_eq!(Vec::from_iter(labels).join(" | "), expected);
    }

    #[test]
    fn number_ticks_use_nice_steps_and_minimal_precision() {
        for (range, expected) in [
            ([0.0, 10.0], "0 | 2 | 4 | 6 | 8 | 10"),
            ([-0.11, 0.3], "-0.1 | 0.0 | 0.1 | 0.2 | 0.3"),
            ([1987.0, 2024.0], "1990 | 2000 | 2010 | 2020"),
            ([1e9, 1e9 + 3.0], "1000000000 | 1000000001 | 1000000002 | 1000000003"),
            ([0.0, 1.6e12], "0 | 5.0e11 | 1.0e12 | 1.5e12"),
            ([5e-9, 8e-9], "5e-9 | 6e-9 | 7e-9 | 8e-9"),
            ([f64::MIN, f64::MAX], "-1e308 | 0 | 1e308"),
        ] {
            assert_labels(Notation::Number, range, expected);
        }
    }

    #[test]
    fn degree_labels_include_hemisphere() {
        assert_labels(
            Notation::Longitude { wraps: true },
            [110.0, 310.0],
            "120°E | 180° | 120°W | 60°W",
        );
        assert_labels(Notation::Latitude, [-125.0, 10.0], "90°S | 60°S | 30°S | 0°");
    }

    #[test]
    fn date_ticks_align_to_calendar_units() {
        // 2024-01-01, a Monday.
        let start = 19_723.0 * DAY;
        for (from, to, expected) in [
            (0.0, 0.6, "00:00:00.000/2024-01-01 | 00:00:00.200 | 00:00:00.400"),
            (-7.0 * HOUR, 13.0 * HOUR, "18:00/2023-12-31 | 00:00/2024-01-01 | 06:00 | 12:00"),
            (-8.0 * DAY, 9.0 * DAY, "Dec 25/2023 | Jan 1/2024 | Jan 8"),
            (DAY, 370.0 * DAY, "Apr/2024 | Jul | Oct | Jan/2025"),
            (-1500.0 * DAY, 4500.0 * DAY, "2020 | 2025 | 2030 | 2035"),
        ] {
            assert_labels(Notation::Date, [start + from, start + to - 0.01], expected);
        }
        assert_labels(Notation::Date, [9.0 * HOUR, 12.0 * HOUR], "09:00 | 10:00 | 11:00 | 12:00");
        assert_labels(Notation::Date, [0.0, 40.0 * HOUR], "00:00 | 12:00 | 24:00 | 36:00");
        assert_labels(Notation::Year, [2017.9, 2020.1], "2018 | 2019 | 2020");
        assert_eq!(Notation::Date.format_value(start + 3723.0, 5.0), "2024-01-01 01:02:03");
    }
}
