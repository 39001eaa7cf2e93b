//! Parsing dates and times in common formats to seconds since the Unix epoch.

use std::borrow::Cow;

use jiff::civil::{Date, DateTime, ISOWeekDate, Weekday};
use jiff::fmt::temporal::DateTimeParser;

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;

/// The English, German and French names of each month.
const MONTH_NAMES: [&[&str]; 12] = [
    &["january", "jänner", "janvier"],
    &["february", "février", "fevrier"],
    &["march", "märz", "mrz", "mars"],
    &["april", "avril"],
    &["may", "mai"],
    &["june", "juni", "juin"],
    &["july", "juli", "juillet"],
    &["august", "août", "aout"],
    &["september", "septembre"],
    &["october", "oktober", "octobre"],
    &["november", "novembre"],
    &["december", "dezember", "décembre", "decembre"],
];
/// Tokens that are skipped after the first number, as in `29th at 9:00` and `2024M02`.
const IGNORED_TOKENS: [&str; 12] =
    ["st", "nd", "rd", "th", "er", "at", "um", "à", "m", "年", "月", "日"];
const WEEKDAY_NAMES: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const EPOCH: Date = Date::constant(1970, 1, 1);
/// Longer cells are rejected without parsing.
const MAX_DATE_BYTES: usize = 80;

/// Parses ISO 8601. Unlike [`parse`], this fast path does not allocate.
pub(super) fn parse_iso(cell: &[u8]) -> Option<f64> {
    let pieces = DateTimeParser::new().parse_pieces(cell).ok()?;
    let datetime = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let elapsed = datetime.duration_since(EPOCH.into());
    let utc_offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
    let seconds = elapsed.as_secs() - i64::from(utc_offset);
    Some(seconds as f64 + 1e-9 * f64::from(elapsed.subsec_nanos()))
}

/// Parses `cell` as `[month first, day first]`. A time without a UTC offset is taken as UTC, and a
/// time without a date as on 1970-01-01.
pub(super) fn parse(cell: &str) -> [Option<f64>; 2] {
    if cell.len() > MAX_DATE_BYTES || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        return [None; 2];
    }
    let cell = cell.to_lowercase();
    match parse_normalized(&cell) {
        [None, None] => normalize_time(&cell).map_or([None; 2], |cell| parse_normalized(&cell)),
        values => values,
    }
}

/// Rewrites a time after a date into the colon-separated form. Handles `12.30.05`, `123005`,
/// `t1230z`, `9 am` and `下午1:30`.
fn normalize_time(cell: &str) -> Option<String> {
    for (marker, meridiem) in [("上午", "am"), ("下午", "pm")] {
        if let Some((date, time)) = cell.split_once(marker) {
            return Some(format!("{date} {} {meridiem}", time.trim()));
        }
    }
    let is_time_start = |pair: &[u8; 2]| matches!(pair, [b' ' | b't' | b'_', b'0'..=b'9']);
    let (date, time) = cell.split_at(cell.as_bytes().array_windows().rposition(is_time_start)? + 1);
    let (digits, rest) = time.split_at(time.bytes().take_while(u8::is_ascii_digit).count());
    let time = match digits.len() {
        1 | 2 if rest.starts_with('.') => time.replacen('.', ":", 2),
        1 | 2 if rest.ends_with('m') => format!("{digits}:00{rest}"),
        4 => format!("{}:{}", &time[..2], &time[2..]),
        6 => format!("{}:{}:{}", &time[..2], &time[2..4], &time[4..]),
        _ => return None,
    };
    Some(format!("{date}{time}"))
}

/// Parses a lowercase `cell` whose time, if any, is colon-separated, as `[month first, day first]`.
fn parse_normalized(cell: &str) -> [Option<f64>; 2] {
    let mut cell = Cow::Borrowed(cell);
    let is_digit = |c: char| c.is_ascii_digit();
    // Remove the colons from the date in Exif's `2024:02:29 12:00` and in the Common Log Format's
    // `29/Feb/2024:12:00`.
    match cell.split_once(':').map(|(head, _)| (head.len(), head.trim_end_matches(is_digit).len()))
    {
        Some((4, 0)) => cell = cell.replacen(':', " ", 2).into(),
        Some((end, start)) if end - start == 4 => cell = cell.replacen(':', " ", 1).into(),
        _ => {}
    }
    let (date, trailing_year, seconds) = match cell.split_once(':') {
        Some((head, _)) => {
            let (date, time) = cell.split_at(head.trim_end_matches(is_digit).len());
            // C's `ctime` and the `date` command write the year after the time.
            let is_year = |word: &str| word.len() == 4 && word.chars().all(is_digit);
            let (time, year) =
                time.rsplit_once(' ').filter(|&(_, word)| is_year(word)).unwrap_or((time, ""));
            // A time without a date may be a duration, or minutes and seconds. With a date, 24:00
            // is the end of the day.
            let max_hour = if date.is_empty() { 99 } else { 24 };
            (date.trim_suffix(['t', '_']), year, parse_time(time, max_hour))
        }
        None => (&*cell, "", Some(0.0)),
    };
    let days = match (date, trailing_year) {
        ("", "") => [Some(0); 2],
        _ => parse_epoch_days(date, trailing_year).unwrap_or_default(),
    };
    days.map(|days| Some(SECONDS_PER_DAY * f64::from(days?) + seconds?))
}

/// Parses `YYYYMMDD[hh[mm[ss]]]` with a year from 1800 to 2199.
pub(super) fn parse_compact(cell: &[u8]) -> Option<f64> {
    let cell = cell.trim_ascii();
    if !matches!(cell.len(), 8 | 10 | 12 | 14) || !cell.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let pairs = cell.as_chunks().0;
    let [century, year, month, day, hour, minute, second] = std::array::from_fn(|i| {
        pairs.get(i).map_or(0, |&[tens, ones]| (10 * (tens - b'0') + (ones - b'0')) as i8)
    });
    let year = (18..=21).contains(&century).then(|| 100 * i16::from(century) + i16::from(year))?;
    let datetime = DateTime::new(year, month, day, hour, minute, second, 0).ok()?;
    Some(datetime.duration_since(EPOCH.into()).as_secs_f64())
}

/// Whether the column `name` suggests that integers such as `20240229` are dates.
pub(super) fn is_date_column_name(name: &str) -> bool {
    let name = name.to_lowercase();
    ["date", "datum", "day", "time", "yyyy", "日期"].iter().any(|keyword| name.contains(keyword))
}

/// Whether the date in `cell` is dot-separated, as in `1.2.2024`.
pub(super) fn is_dotted(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.')
}

/// Returns 1900 or 2000 for a two-digit `year`, with the pivot of POSIX `strptime`.
pub(super) fn infer_century(year: i16) -> i16 {
    if year < 69 { 2000 } else { 1900 }
}

/// Splits `date` into runs of digits and runs of other characters, skipping delimiters.
fn tokenize(mut date: &str) -> impl Iterator<Item = &str> {
    let is_delimiter = |c| matches!(c, ' ' | '/' | '-' | '.' | ',');
    std::iter::from_fn(move || {
        date = date.trim_start_matches(is_delimiter);
        let is_number = date.chars().next()?.is_ascii_digit();
        let end = date.find(|c: char| is_delimiter(c) || c.is_ascii_digit() != is_number);
        let token;
        (token, date) = date.split_at(end.unwrap_or(date.len()));
        Some(token)
    })
}

/// Parses the ISO week date `2024-w09-4`, split at the `w`, to days since the Unix epoch. The
/// weekday defaults to Monday.
fn parse_week_date(year: &str, week_and_day: &str) -> Option<i32> {
    let (week, day) = week_and_day.split_at_checked(2)?;
    let day = if day.is_empty() { 1 } else { day.trim_start_matches('-').parse().ok()? };
    let year = Some(year.trim_end_matches('-')).filter(|year| year.len() == 4)?.parse().ok()?;
    let weekday = Weekday::from_monday_one_offset(day).ok()?;
    let date = ISOWeekDate::new(year, week.parse().ok()?, weekday).ok()?.date();
    Some(date.since(EPOCH).ok()?.get_days())
}

/// Parses `date` to days since the Unix epoch, as `[month first, day first]`. `trailing_year` is a
/// year that followed the time, or empty.
fn parse_epoch_days(date: &str, trailing_year: &str) -> Option<[Option<i32>; 2]> {
    if let Some(seconds) = parse_compact(date.as_bytes()) {
        return Some([Some((seconds / SECONDS_PER_DAY).floor() as i32); 2]);
    }
    if let Some(days) = date.split_once('w').and_then(|(year, rest)| parse_week_date(year, rest)) {
        return Some([Some(days); 2]);
    }
    let abbreviates = |token: &str, name: &str| token.len() >= 3 && name.starts_with(token);
    // Each item of `numbers` is `(value, digit count)`.
    let (mut numbers, mut month) = (Vec::with_capacity(3), None);
    let date = match date.split_once('q') {
        // `2024-Q1` and `Q1 2024` denote the first day of the quarter.
        Some((before, after)) => {
            let (quarter, after) = after.split_at_checked(1)?;
            month = Some(3 * quarter.parse::<i16>().ok()? - 2);
            if before.is_empty() { after } else { after.is_empty().then_some(before)? }
        }
        None => date,
    };
    for token in tokenize(date).chain(tokenize(trailing_year)) {
        let matches_any = |names: &[&str]| names.iter().any(|name| abbreviates(token, name));
        if let Ok(number @ 0..) = token.parse::<i16>() {
            numbers.push((number, token.len()));
        } else if let Some(index) = MONTH_NAMES.iter().position(|names| matches_any(names)) {
            month = Some(index as i16 + 1);
        } else if !matches_any(&WEEKDAY_NAMES)
            && (numbers.is_empty() || !IGNORED_TOKENS.contains(&token))
        {
            return None;
        }
    }
    let to_days = |(year, digit_count): (i16, usize), month: i16, day: i16| {
        let century = match digit_count {
            2 => infer_century(year),
            4 => 0,
            _ => return None,
        };
        let date = Date::new(century + year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Some(date.since(EPOCH).ok()?.get_days())
    };
    Some(match (month, &numbers[..]) {
        (Some(month), &[year @ (_, 4)])
        | (None, &[year @ (_, 4), (month, 2)] | &[(month, 1 | 2), year @ (_, 4)]) => {
            [to_days(year, month, 1); 2]
        }
        // Excel writes a month and year as `Feb-24`, but a day and month as `24-Feb`.
        (Some(month), &[year]) if date.starts_with(char::is_alphabetic) && date.contains('-') => {
            [to_days(year, month, 1); 2]
        }
        (Some(month), &[year @ (_, 4), (day, _)] | &[(day, _), year]) => {
            [to_days(year, month, day); 2]
        }
        (None, &[year @ (_, 4), (month, _), (day, _)]) => [to_days(year, month, day); 2],
        // A first field above 31 cannot be a day or a month.
        (None, &[year @ (32.., 2), (month, _), (day, 1 | 2)]) => [to_days(year, month, day); 2],
        (None, &[(first, _), (second, _), year]) => {
            [to_days(year, first, second), to_days(year, second, first)]
        }
        _ => return None,
    })
}

/// Parses a lowercase `time` such as `9:05`, `09:05:30.25 pm` or `09:05:30+01:00` to seconds since
/// midnight UTC. A named time zone such as `cet` or `europe/paris` is ignored, so the result is the
/// local time.
fn parse_time(time: &str, max_hour: u8) -> Option<f64> {
    let is_clock_char = |c: char| c.is_ascii_digit() || matches!(c, ':' | '.' | ',');
    let (clock, suffix) = time.split_at(time.find(|c| !is_clock_char(c)).unwrap_or(time.len()));
    // SQL Server separates the milliseconds with a third colon.
    let split_at_third_colon =
        || clock.match_indices(':').nth(2).map(|(i, _)| (&clock[..i], &clock[i + 1..]));
    let (clock, fraction) =
        clock.split_once(['.', ',']).or_else(split_at_third_colon).unwrap_or((clock, ""));
    let mut parts = clock.splitn(3, ':').map(str::parse::<u8>);
    let (mut hour, minute) = (parts.next()?.ok()?, parts.next()?.ok()?);
    let second = parts.next().or(fraction.is_empty().then_some(Ok(0)))?.ok()?;
    let digits = &fraction[..fraction.len().min(9)];
    let nanoseconds = match digits {
        "" => 0,
        _ => digits.parse::<u32>().ok()? * 10_u32.pow(9 - digits.len() as u32),
    };
    // Second 60 is a leap second.
    if hour > max_hour || minute > 59 || second > 60 {
        return None;
    }

    // JavaScript's `Date.toString` appends the time zone name in parentheses.
    let mut zone = suffix.split('(').next()?.trim();
    for (meridiem, base_hour) in [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)] {
        if let Some(rest) = zone.strip_prefix(meridiem) {
            (hour, zone) = (hour % 12 + base_hour, rest.trim());
        }
    }
    let offset = zone.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_iana_name =
        offset.starts_with('/') && offset != zone && !offset.contains(|c: char| c.is_ascii_digit());
    let offset_minutes = match offset.replace(':', "") {
        _ if is_iana_name => 0,
        _ if zone.len() - offset.len() > 4 => return None,
        offset if offset.is_empty() => 0,
        offset if !offset.starts_with(['+', '-']) => return None,
        offset if offset.len() <= 3 => 60 * offset.parse::<i32>().ok()?,
        offset => offset.parse::<i16>().ok().map(|hhmm| i32::from(hhmm / 100 * 60 + hhmm % 100))?,
    };
    let minutes = 60 * i32::from(hour) + i32::from(minute) - offset_minutes;
    Some(f64::from(60 * minutes + i32::from(second)) + 1e-9 * f64::from(nanoseconds))
}
