//! Locale-independent number parsing. A pair of results is `[decimal point, decimal comma]`.

/// Currency and unit symbols, which may precede or follow the digits.
const UNIT_SYMBOLS: [char; 8] = ['$', '€', '£', '¥', '₹', '%', '°', '\''];
/// Thousands separators that are valid with either decimal separator.
const GROUP_SEPARATORS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];

/// The fast path of [`parse`], for a `cell` without padding, units or [`GROUP_SEPARATORS`]. A value
/// is NaN if the cell is invalid in that format.
#[inline(always)]
pub(super) fn parse_fast(cell: &[u8]) -> Option<[f64; 2]> {
    parse_short(cell).or_else(|| {
        // `+1.234` is as ambiguous as `1.234`, which only the slow path would detect.
        cell.first().filter(|&&first| first != b'+')?;
        let value = fast_float2::parse(cell).ok().filter(|value: &f64| value.is_finite())?;
        let has_point = cell.iter().take(16).any(|&byte| byte == b'.');
        Some([value, if has_point { f64::NAN } else { value }])
    })
}

/// Parses a number with a decimal comma that is too long for [`parse_fast`], and therefore too long
/// for its single comma to be a thousands separator.
pub(super) fn parse_long_with_comma(cell: &[u8]) -> Option<f64> {
    let mut buffer = [0; 32];
    let normalized = buffer.get_mut(..cell.len()).filter(|_| cell.len() > 15)?;
    normalized.copy_from_slice(cell);
    *normalized.iter_mut().find(|byte| **byte == b',')? = b'.';
    fast_float2::parse(normalized).ok().filter(|value: &f64| value.is_finite())
}

/// Parses up to 15 digits with at most one point or comma, by Clinger's fast path: the mantissa and
/// the power of ten are both exact in `f64`, so their quotient is correctly rounded.
#[inline(always)]
fn parse_short(cell: &[u8]) -> Option<[f64; 2]> {
    const POWERS_OF_TEN: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = *cell.first()? == b'-';
    let digits = &cell[usize::from(is_negative)..];
    if !(1..=15).contains(&digits.len()) {
        return None;
    }
    let (mut mantissa, mut mark_index) = (0, None);
    for (index, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => mantissa = 10 * mantissa + i64::from(byte - b'0'),
            b'.' | b',' if mark_index.is_none() && digits.len() > 1 => mark_index = Some(index),
            _ => return None,
        }
    }
    let integer = f64::from_bits((mantissa as f64).to_bits() | u64::from(is_negative) << 63);
    let Some(mark_index) = mark_index else { return Some([integer; 2]) };
    let fraction_len = digits.len() - mark_index - 1;
    let may_be_grouped = fraction_len == 3 && (1..=3).contains(&mark_index) && digits[0] != b'0';
    let decimal = integer / POWERS_OF_TEN[fraction_len];
    let grouped = if may_be_grouped { integer } else { f64::NAN };
    Some(if digits[mark_index] == b'.' { [decimal, grouped] } else { [grouped, decimal] })
}

/// Parses `cell` with a decimal point and with a decimal comma.
pub(super) fn parse(cell: &str) -> [Option<f64>; 2] {
    if cell.bytes().any(|byte| matches!(byte, b'/' | b':')) {
        return [None; 2];
    }
    if cell.chars().any(|c| to_half_width(c) != c) {
        return parse(&cell.chars().map(to_half_width).collect::<String>());
    }
    let has_minutes = |(_, rest): (&str, &str)| rest.bytes().any(|byte| byte.is_ascii_digit());
    if cell.split_once('°').is_some_and(has_minutes) || cell.contains("deg") {
        return [parse_degrees(cell); 2];
    }
    let Some((sign, digits)) = split_sign(cell) else { return [None; 2] };
    [('.', ','), (',', '.')]
        .map(|(decimal, thousands)| Some(sign * parse_unsigned(digits, decimal, thousands)?))
}

/// Parses an angle such as `48.85N`, `W 2 21` or `48°51'24"N` to decimal degrees. Outside a
/// longitude or latitude column, a bare hemisphere letter is more likely a unit.
pub(super) fn parse_degrees(cell: &str) -> Option<f64> {
    const HEMISPHERE_LETTERS: [char; 4] = ['N', 'E', 'S', 'W'];
    const DELIMITERS: [char; 9] = ['°', 'º', '\'', '′', '’', '"', '″', '”', ' '];
    let is_negative = cell.starts_with(['-', 'S', 'W']) || cell.ends_with(['S', 'W']);
    let digits = cell.trim_matches(HEMISPHERE_LETTERS).trim_start_matches('-');
    let mut parts =
        digits.split("deg").flat_map(|part| part.split(DELIMITERS)).filter(|part| !part.is_empty());
    // The outer `None` is an absent part, and the inner `None` an invalid part.
    let mut parse_part = |max: f64| {
        let value = parts.next().map(|part| part.replace(',', ".").parse().ok());
        value.map(|value| value.filter(|value| (0.0..=max).contains(value)))
    };
    let degrees = parse_part(360.0)??;
    let [minutes, seconds] = [(); 2].map(|()| parse_part(60.0).unwrap_or(Some(0.0)));
    let value = degrees + minutes? / 60.0 + seconds? / 3600.0;
    parts.next().is_none().then_some(if is_negative { -value } else { value })
}

/// Maps a full-width form, as Chinese and Japanese input methods produce, to its ASCII equivalent.
fn to_half_width(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    }
}

/// Splits `-$5`, `$-5`, `(5)`, `5-`, `−5 %` or `5° W` into a sign of ±1 and the digits.
fn split_sign(cell: &str) -> Option<(f64, &str)> {
    let is_padding = |c: char| c.is_whitespace() || UNIT_SYMBOLS.contains(&c);
    let cell = cell.trim_matches(is_padding);
    let negative_digits = cell
        .strip_prefix(['-', '−', '–'])
        .or(cell.strip_suffix('-'))
        .or_else(|| cell.strip_circumfix('(', ')'));
    let strip_hemisphere = |letters: [char; 2]| {
        cell.strip_suffix(letters).filter(|rest| rest.trim_end().ends_with('°'))
    };
    let (sign, digits) = match negative_digits.or_else(|| strip_hemisphere(['S', 'W'])) {
        Some(digits) => (-1.0, digits),
        None => {
            (1.0, cell.strip_prefix('+').or_else(|| strip_hemisphere(['N', 'E'])).unwrap_or(cell))
        }
    };
    let digits = digits.trim_matches(is_padding);
    digits
        .starts_with(|first: char| first.is_ascii_digit() || matches!(first, '.' | ','))
        .then_some((sign, digits))
}

/// Parses `digits` with the given `decimal` and `thousands` separators.
fn parse_unsigned(digits: &str, decimal: char, thousands: char) -> Option<f64> {
    let (integer, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let is_group_separator = |c: char| c == thousands || GROUP_SEPARATORS.contains(&c);
    if let Some((head, tail)) = integer.split_once(is_group_separator) {
        // Groups have three digits. In Indian notation, the groups before the last have two.
        let mut lengths = tail.rsplit(is_group_separator).map(str::len);
        let is_grouped = lengths.next() == Some(3) && lengths.all(|len| matches!(len, 2 | 3));
        if !is_grouped || !(1..=3).contains(&head.len()) || head.starts_with('0') {
            return None;
        }
    }
    let mut normalized = integer.replace(is_group_separator, "");
    if !fraction.is_empty() {
        normalized.extend([".", fraction]);
    }
    normalized.parse().ok().filter(|value: &f64| value.is_finite())
}
