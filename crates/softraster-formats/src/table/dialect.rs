//! Dialect sniffing: inferring the separator from a sample of the first rows.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::Error;
use super::rows::{RowCursor, count_line_breaks};
use super::sample::{
    find_header_above_data, find_named_header, is_comment, is_data, trimmed_width,
};
use crate::text::decode_utf8_or;

/// The number of rows, excluding comments, from which the dialect and the header are inferred.
const SAMPLE_ROWS: usize = 200;
const MAX_SAMPLE_COMMENTS: usize = 10 * SAMPLE_ROWS;

/// In order of precedence for equal scores. Commas and spaces also occur within numbers.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

pub(super) struct Dialect<'a> {
    /// The first bytes of the file.
    head: &'a [u8],
    pub(super) separator: u8,
    /// The encoding of the cells that are not UTF-8.
    pub(super) legacy_encoding: &'static Encoding,
    /// Whether consecutive separators count as one, as in whitespace-aligned columns.
    pub(super) merges_separators: bool,
    /// The decoded cells of the first non-blank rows.
    pub(super) sample: Vec<Vec<String>>,
    /// The exclusive end offset in `head` of each sample row.
    row_ends: Vec<usize>,
}

impl<'a> Dialect<'a> {
    /// Prefers the separator that yields a header with `requested_columns` or with conventional
    /// coordinate names, and then the separator that yields the most data rows.
    pub(super) fn sniff(
        head: &'a [u8],
        legacy_encoding: &'static Encoding,
        requested_columns: &[String],
    ) -> Result<Self, Error> {
        check_file_type(head)?;
        // `max_by_key` returns the last maximum, so the precedence order is reversed.
        let candidates = SEPARATORS
            .iter()
            .rev()
            .filter(|&&separator| separator == b',' || memchr::memchr(separator, head).is_some());
        let dialects =
            candidates.map(|&separator| Self::with_separator(head, separator, legacy_encoding));
        dialects
            .max_by_key(|dialect| dialect.score(requested_columns))
            .filter(|best| !best.sample.is_empty())
            .ok_or(Error::NoRows)
    }

    /// The byte offset of sample row `row`, including any blank lines before it.
    pub(super) fn row_offset(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |previous| self.row_ends[previous])
    }

    /// The unsplit text of sample row `row`.
    pub(super) fn row_text(&self, row: usize) -> Cow<'a, str> {
        let bytes = self.head[self.row_offset(row)..self.row_ends[row]].trim_ascii();
        decode_utf8_or(bytes, self.legacy_encoding)
    }

    /// The 1-based number of the line on which sample row `row` ends.
    pub(super) fn line_number(&self, row: usize) -> usize {
        1 + count_line_breaks(self.head[..self.row_ends[row]].trim_ascii_end())
    }

    fn with_separator(head: &'a [u8], separator: u8, legacy_encoding: &'static Encoding) -> Self {
        let (mut sample, mut row_ends) = (Vec::new(), Vec::new());
        let mut cursor = RowCursor::new(head, 0, separator, legacy_encoding);
        let mut comment_count = 0;
        while sample.len() < SAMPLE_ROWS + comment_count.min(MAX_SAMPLE_COMMENTS)
            && cursor.advance()
        {
            if cursor.is_blank() {
                continue;
            }
            let mut row = Vec::from_iter(cursor.cell_texts().map(Cow::into_owned));
            if separator == b' ' {
                join_comment_marker_and_units(&mut row);
            }
            comment_count += usize::from(is_comment(&row[0]));
            sample.push(row);
            row_ends.push(cursor.span.end);
        }
        let is_tab_aligned = separator == b'\t' && has_alignment_padding(&sample);
        if is_tab_aligned {
            sample.iter_mut().for_each(|row| row.retain(|cell| !cell.is_empty()));
        }
        let merges_separators = separator == b' ' || is_tab_aligned;
        Self { head, separator, legacy_encoding, merges_separators, sample, row_ends }
    }

    /// Rates how well the separator fits the sample. The criteria compare lexicographically.
    fn score(&self, requested_columns: &[String]) -> impl Ord + use<> {
        let sample = &self.sample;
        let data_row_count = sample.iter().filter(|row| is_data(row)).count();
        let named_header = find_named_header(sample, requested_columns);
        let header = find_header_above_data(sample);
        // A constant row width also counts, since the sample's values may all be missing or in an
        // unknown format.
        let is_rectangular = header.is_some_and(|header| {
            header + 1 < sample.len()
                && sample[header..].iter().all(|row| row.len() == sample[header].len())
        });
        (
            named_header.is_some() && data_row_count > 0,
            named_header.is_some_and(|row| !is_comment(&sample[row][0])) && is_rectangular,
            // Free text contains many spaces and numbers, so the space separator is a last resort.
            (data_row_count > 0 || is_rectangular) && self.separator != b' ',
            data_row_count,
            named_header.is_some(),
            header.is_some(),
            self.separator != b' ',
        )
    }
}

/// Rejects binary data, JSON and XML.
fn check_file_type(head: &[u8]) -> Result<(), Error> {
    // Exported text can have trailing NUL padding and a few stray NUL bytes.
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).unwrap_or(0)];
    if memchr::memchr_iter(0, unpadded).count() > 1 + head.len() / 1000 {
        return Err(Error::NotText);
    }
    let content = head.trim_ascii_start();
    if let [b'{' | b'[', rest @ ..] = content
        && let [b'{' | b'"', ..] = rest.trim_ascii_start()
    {
        return Err(Error::Json);
    }
    let is_xml = ["<?xml", "<gpx", "<kml"].iter().any(|tag| content.starts_with(tag.as_bytes()));
    if is_xml { Err(Error::Xml) } else { Ok(()) }
}

/// In a space-separated row, joins a comment marker (numpy's `# x y`) or a unit (`x [mm]`) to the
/// adjacent cell, since neither is a column.
fn join_comment_marker_and_units(row: &mut Vec<String>) {
    if row.len() > 1 && matches!(&*row[0], "#" | "%") {
        row.remove(0);
        row[0].insert(0, '#');
    }
    if !is_data(row) {
        let mut is_in_brackets = false;
        row.dedup_by(|word, name| {
            let is_unit = is_in_brackets || word.starts_with(['(', '[']);
            is_in_brackets = is_unit && !word.contains([')', ']']);
            if is_unit {
                name.extend([" ", word]);
            }
            is_unit
        });
    }
}

/// Whether empty cells are only alignment padding: the header and the data rows differ in width,
/// but all have the same number of non-empty cells.
fn has_alignment_padding(sample: &[Vec<String>]) -> bool {
    let header = find_header_above_data(sample).map(|row| &sample[row]);
    let rows = Vec::from_iter(header.into_iter().chain(sample.iter().filter(|row| is_data(row))));
    let count_non_empty = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
    rows.iter().all(|row| count_non_empty(row) == count_non_empty(rows[0]))
        && rows.iter().any(|row| trimmed_width(row) != trimmed_width(rows[0]))
}
