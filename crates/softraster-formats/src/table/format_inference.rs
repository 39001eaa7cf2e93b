//! Parsing a cell under both candidate formats, and inferring the format from the cells that are
//! valid under only one.

use encoding_rs::{Encoding, UTF_8};

use super::rows::decode_cell;
use super::{date, number};

/// A choice between a primary and an alternate format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ambiguity {
    /// For numbers: decimal point (primary) or decimal comma (alternate).
    DecimalMark,
    /// For dates: month first (primary) or day first (alternate).
    DateOrder,
}

/// Parses `cell` as a number, or else as a date. Returns its `[primary, alternate]` values, each of
/// which is NaN if the cell is invalid in that format.
#[inline(always)]
pub(super) fn parse_candidates(
    cell: &[u8],
    legacy_encoding: &'static Encoding,
) -> (Ambiguity, [f64; 2]) {
    match number::parse_fast(cell) {
        Some(numbers) => (Ambiguity::DecimalMark, numbers),
        None => parse_candidates_slow(cell, legacy_encoding),
    }
}

#[inline(never)]
fn parse_candidates_slow(cell: &[u8], legacy_encoding: &'static Encoding) -> (Ambiguity, [f64; 2]) {
    let (untrimmed, cell) = (cell, cell.trim_ascii());
    if let Some(numbers) = (cell != untrimmed).then(|| number::parse_fast(cell)).flatten() {
        return (Ambiguity::DecimalMark, numbers);
    }
    if let Some(value) = number::parse_long_with_comma(cell) {
        return (Ambiguity::DecimalMark, [f64::NAN, value]);
    }
    if let Some(seconds) =
        cell.get(4).filter(|&&byte| byte == b'-').and_then(|_| date::parse_iso(cell))
    {
        return (Ambiguity::DateOrder, [seconds; 2]);
    }
    let cell = decode_cell(cell, legacy_encoding);
    let (ambiguity, values) = match number::parse(&cell) {
        [None, None] => (Ambiguity::DateOrder, date::parse(&cell)),
        numbers => (Ambiguity::DecimalMark, numbers),
    };
    (ambiguity, values.map(|value| value.unwrap_or(f64::NAN)))
}

/// Applies [`parse_candidates`] to a cell that is already decoded.
pub(super) fn parse_text_candidates(cell: &str) -> (Ambiguity, [f64; 2]) {
    parse_candidates(cell.as_bytes(), UTF_8)
}

/// Whether `cell` is a number or a date in any format.
pub(super) fn is_value(cell: &str) -> bool {
    parse_text_candidates(cell).1.iter().any(|value| !value.is_nan())
}

/// For each [`Ambiguity`], the number of cells that are valid in neither format, only the primary,
/// only the alternate, and both.
#[derive(Clone, Copy, Default)]
pub(super) struct FormatCounts([[usize; 4]; 2]);

impl FormatCounts {
    pub(super) fn from_cells<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = Self::default();
        cells.for_each(|cell| counts.record(parse_text_candidates(cell)));
        counts
    }

    /// Counts one result of [`parse_candidates`].
    #[inline(always)]
    pub(super) fn record(&mut self, (ambiguity, [primary, alternate]): (Ambiguity, [f64; 2])) {
        let validity_mask = usize::from(!primary.is_nan()) + 2 * usize::from(!alternate.is_nan());
        self.0[ambiguity as usize][validity_mask] += 1;
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(count, other_count)| *count += other_count);
    }

    /// Returns `Some(true)` for decimal comma or day-first, `Some(false)` for decimal point or
    /// month-first, and `None` if the unambiguous cells conflict or there are none.
    pub(super) fn infer_format(self, ambiguity: Ambiguity) -> Option<bool> {
        let [_, primary_only, alternate_only, _] = self.0[ambiguity as usize];
        ((primary_only > 0) != (alternate_only > 0)).then_some(alternate_only > 0)
    }

    /// Classifies the valid cells by majority as numbers or dates; `None` if no cell is valid.
    pub(super) fn infer_ambiguity(self) -> Option<Ambiguity> {
        let [number_count, date_count] = self.0.map(|counts| counts[1..].iter().sum::<usize>());
        (number_count + date_count > 0).then_some(if date_count > number_count {
            Ambiguity::DateOrder
        } else {
            Ambiguity::DecimalMark
        })
    }

    pub(super) fn has_dates(self) -> bool {
        self.infer_ambiguity() == Some(Ambiguity::DateOrder)
    }
}
