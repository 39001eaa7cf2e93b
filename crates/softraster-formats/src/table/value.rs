//! Parsing a column of numbers or dates whose cells may be ambiguous.
//!
//! `1,234` and `01/02/2024` are each valid in two formats. The format is inferred from cells that
//! are valid in only one: first from the same column, then from all columns of the sample. If the
//! sample is inconclusive, both values are stored until the entire column has been parsed.

use encoding_rs::{Encoding, UTF_8};

use super::chunk_stats::ColumnStats;
use super::format_inference::{Ambiguity, FormatCounts, parse_candidates, parse_text_candidates};
use super::rows::decode_cell;
use super::year::{YearPosition, parse_year_first};
use super::{DateOrder, DecimalMark, Error, Options, date, number};

/// Parses a number with a decimal point, or an unambiguous date or time. A date is returned as
/// seconds since the Unix epoch, as in a table.
pub fn parse_value(text: &str) -> Option<f64> {
    parse_unambiguous(text).map(|parsed| parsed.value)
}

/// A number, or a date in seconds since the Unix epoch.
#[derive(Clone, Copy)]
pub(crate) struct ParsedValue {
    pub(crate) value: f64,
    pub(crate) is_date: bool,
}

/// Parses a number with a decimal point, or an unambiguous date or time.
pub(crate) fn parse_unambiguous(text: &str) -> Option<ParsedValue> {
    if let Some(value) = text.parse().ok().filter(|value: &f64| value.is_finite()) {
        return Some(ParsedValue { value, is_date: false });
    }
    let value = date::parse_iso(text.as_bytes()).or_else(|| match date::parse(text) {
        [month_first, day_first] if month_first == day_first => month_first,
        _ => None,
    })?;
    Some(ParsedValue { value, is_date: true })
}

/// Parses `cells` as a table column, with `None` for each invalid cell. Returns `None` if the
/// column's format is ambiguous.
pub(crate) fn parse_column(cells: &[&str]) -> Option<Vec<Option<ParsedValue>>> {
    let (options, mut counts) = (&Options::default(), FormatCounts::default());
    let context = InferenceContext {
        options,
        sample_counts: counts,
        separator: b',',
        legacy_encoding: UTF_8,
    };
    let parser = ColumnParser::new(0, "", cells, false, context).ok()?;
    let is_date = parser.ambiguity == Some(Ambiguity::DateOrder);
    let parse_cell = |cell: &&str| match parser.parse(cell.as_bytes(), &mut counts) {
        CellValue::Unambiguous(value) | CellValue::Ambiguous { value, alternate: None } => {
            Some((!value.is_nan()).then_some(ParsedValue { value, is_date }))
        }
        CellValue::Ambiguous { .. } => None,
    };
    cells.iter().map(parse_cell).collect()
}

/// The table-wide inputs of format inference.
#[derive(Clone, Copy)]
pub(super) struct InferenceContext<'a> {
    pub(super) options: &'a Options,
    /// The counts over all columns of the sample.
    pub(super) sample_counts: FormatCounts,
    pub(super) separator: u8,
    pub(super) legacy_encoding: &'static Encoding,
}

/// The parser of one column of numbers or dates, configured from the column's sample.
pub(super) struct ColumnParser {
    /// The column's 0-based index in the file.
    pub(super) index: usize,
    legacy_encoding: &'static Encoding,
    /// Whether the sample has mainly numbers or mainly dates; cells of the other type are invalid.
    /// `None` if the sample has neither.
    ambiguity: Option<Ambiguity>,
    /// Whether ambiguous cells use the alternate format; `None` if the sample is inconclusive.
    is_alternate_format: Option<bool>,
    /// Overrides the general parser for dates that it would misinterpret, such as `20240229`.
    date_parser: Option<DateParser>,
    /// The only date in the sample, if its year could be the first or the last field.
    pub(super) ambiguous_year_date: Option<String>,
    /// Whether the column contains longitudes or latitudes.
    has_degrees: bool,
    /// The maximum magnitude of the sample's numbers that have no point or comma.
    max_integer: f64,
    /// The minimum magnitude of the sample's ambiguous numbers, parsed with a decimal separator.
    min_ambiguous: f64,
}

/// Parses a cell, given the table's legacy encoding, to seconds since the Unix epoch.
type DateParser = fn(&[u8], &'static Encoding) -> Option<f64>;

pub(super) enum CellValue {
    /// NaN if the cell is missing or invalid.
    Unambiguous(f64),
    /// `value` is the more likely one. `alternate` is `None` once the column's format is known.
    Ambiguous { value: f64, alternate: Option<f64> },
}

impl ColumnParser {
    pub(super) fn new(
        index: usize,
        name: &str,
        sample: &[&str],
        has_degrees: bool,
        context: InferenceContext<'_>,
    ) -> Result<Self, Error> {
        let counts = FormatCounts::from_cells(sample.iter().copied());
        let mut parser = Self {
            index,
            legacy_encoding: context.legacy_encoding,
            ambiguity: counts.infer_ambiguity(),
            is_alternate_format: None,
            date_parser: None,
            ambiguous_year_date: None,
            has_degrees,
            max_integer: 0.0,
            min_ambiguous: f64::INFINITY,
        };
        let (mut valid_cells, mut first_ambiguous_cell) = (Vec::new(), None);
        for &cell in sample {
            let (ambiguity, [primary, alternate]) = parse_text_candidates(cell);
            if Some(ambiguity) != parser.ambiguity || primary.min(alternate).is_nan() {
                continue;
            }
            valid_cells.push(cell);
            if is_ambiguous(primary, alternate) {
                first_ambiguous_cell = first_ambiguous_cell.or(Some(cell));
                parser.min_ambiguous = parser.min_ambiguous.min(primary.abs()).min(alternate.abs());
            } else if primary == alternate {
                parser.max_integer = parser.max_integer.max(primary.abs());
            }
        }
        parser.is_alternate_format =
            first_ambiguous_cell.and_then(|cell| parser.choose_format(cell, counts, context));

        let is_compact_date = |cell: &&str| date::parse_compact(cell.as_bytes()).is_some();
        if parser.ambiguity == Some(Ambiguity::DateOrder) {
            match YearPosition::infer(&valid_cells, context.options.date_order)? {
                YearPosition::First => {
                    parser.date_parser =
                        Some(|cell, encoding| parse_year_first(&decode_cell(cell, encoding)));
                }
                YearPosition::Unknown(date) => parser.ambiguous_year_date = Some(date.to_owned()),
                YearPosition::Last => {}
            }
        } else if date::is_date_column_name(name)
            && !valid_cells.is_empty()
            && valid_cells.iter().all(is_compact_date)
        {
            parser.date_parser = Some(|cell, _| date::parse_compact(cell));
        }
        Ok(parser)
    }

    /// Returns whether the ambiguous `cell` is in the alternate format, or `None` if that cannot be
    /// inferred. The options take precedence, then `column_counts`, then heuristics.
    fn choose_format(
        &self,
        cell: &str,
        column_counts: FormatCounts,
        context: InferenceContext<'_>,
    ) -> Option<bool> {
        let InferenceContext { options, sample_counts, separator, .. } = context;
        let (ambiguity, [primary, alternate]) = parse_text_candidates(cell);
        let column_format = column_counts.infer_format(ambiguity);
        let table_format = sample_counts.infer_format(ambiguity);
        if ambiguity == Ambiguity::DateOrder {
            let explicit_format = options.date_order.map(|order| order == DateOrder::Dmy);
            // No locale writes month-first dates with dots.
            let likely_format = date::is_dotted(cell).then_some(true);
            return explicit_format.or(column_format).or(table_format).or(likely_format);
        }
        let (has_comma, magnitude) = (cell.contains(','), primary.abs().min(alternate.abs()));
        // Prefer the value that is nearer by ratio to the column's integers: in a column with 950,
        // `1,050` is more likely 1050 than 1.05.
        let is_thousands = self.max_integer < 1000.0
            && self.max_integer > 1000_f64.sqrt() * self.min_ambiguous.min(magnitude);
        let likely_format = match separator {
            _ if self.has_degrees && magnitude <= 360.0 => Some(has_comma),
            // In a comma-separated file, "3,4" in another column is too weak evidence to parse
            // `1.234` as 1234.
            b',' if !has_comma => Some(false),
            _ if table_format.is_some() => table_format,
            // Locales with a decimal comma use the semicolon as the separator.
            _ if has_comma || separator == b';' => is_thousands.then_some(!has_comma),
            _ => (!is_thousands).then_some(false),
        };
        let explicit_format = options.decimal_mark.map(|mark| mark == DecimalMark::Comma);
        explicit_format.or(column_format).or(likely_format)
    }

    /// Parses `cell`, and records in `counts` the formats in which it is valid.
    #[inline(always)]
    pub(super) fn parse(&self, cell: &[u8], counts: &mut FormatCounts) -> CellValue {
        if let Some(parse_date) = self.date_parser {
            let seconds = parse_date(cell, self.legacy_encoding).unwrap_or(f64::NAN);
            counts.record((Ambiguity::DateOrder, [seconds; 2]));
            return CellValue::Unambiguous(seconds);
        }
        let (ambiguity, [primary, alternate]) = parse_candidates(cell, self.legacy_encoding);
        if ambiguity == Ambiguity::DateOrder && self.has_degrees {
            let degrees = number::parse_degrees(&decode_cell(cell, self.legacy_encoding));
            return CellValue::Unambiguous(degrees.unwrap_or(f64::NAN));
        }
        if self.ambiguity.is_some_and(|expected| expected != ambiguity) {
            return CellValue::Unambiguous(f64::NAN);
        }
        counts.record((ambiguity, [primary, alternate]));
        match self.is_alternate_format {
            _ if !is_ambiguous(primary, alternate) => {
                CellValue::Unambiguous(if primary.is_nan() { alternate } else { primary })
            }
            Some(is_alternate) => {
                let value = if is_alternate { alternate } else { primary };
                CellValue::Ambiguous { value, alternate: None }
            }
            None => CellValue::Ambiguous { value: primary, alternate: Some(alternate) },
        }
    }

    /// Whether the stored alternate values are the correct ones, given the `stats` of the entire
    /// column. Fails if the format is still ambiguous, or contradicts the format of the sample.
    pub(super) fn needs_alternate_values(
        &self,
        stats: &ColumnStats,
        context: InferenceContext<'_>,
    ) -> Result<bool, Error> {
        let Some((line, value)) = stats.first_ambiguous_cell.clone() else { return Ok(false) };
        match (self.is_alternate_format, self.choose_format(&value, stats.format_counts, context)) {
            (None, Some(is_alternate)) => Ok(is_alternate),
            (Some(sample_format), final_format) if final_format != Some(!sample_format) => {
                Ok(false)
            }
            _ => Err(match parse_text_candidates(&value).0 {
                Ambiguity::DecimalMark => Error::AmbiguousNumber { line, value },
                Ambiguity::DateOrder => Error::AmbiguousDate { line, value },
            }),
        }
    }
}

/// Whether the two values differ and neither is NaN.
#[inline(always)]
fn is_ambiguous(primary: f64, alternate: f64) -> bool {
    (primary - alternate).abs() > 0.0
}
