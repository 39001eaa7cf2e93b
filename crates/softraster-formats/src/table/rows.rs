//! The CSV tokenizer: splitting text into rows and cells.
//!
//! SIMD comparisons turn each 64 bytes into a bitmask of *delimiters* (separators, line breaks and
//! quotes), and the tokenizer iterates over the set bits. There is no per-byte loop and no copying.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use memchr::{memchr, memchr_iter, memchr2, memrchr};

use crate::text::decode_utf8_or;

const WINDOW_BYTES: usize = 64;

/// A cursor over the rows of a text, including empty rows.
pub(super) struct RowCursor<'a> {
    text: &'a [u8],
    separator: u8,
    legacy_encoding: &'static Encoding,
    /// Whether consecutive separators count as one.
    pub(super) merges_separators: bool,
    scanner: DelimiterScanner,
    /// The cells of the current row, without their enclosing quotes.
    pub(super) cells: Vec<&'a [u8]>,
    /// The byte range of the current row, including its line break.
    pub(super) span: Range<usize>,
    /// Whether a quoted cell spans line breaks and is not closed at a cell boundary.
    pub(super) has_unclosed_quote: bool,
}

impl<'a> RowCursor<'a> {
    /// Creates a cursor positioned before the row at byte offset `start`.
    pub(super) fn new(
        text: &'a [u8],
        start: usize,
        separator: u8,
        legacy_encoding: &'static Encoding,
    ) -> Self {
        Self {
            text,
            separator,
            legacy_encoding,
            merges_separators: separator == b' ',
            scanner: DelimiterScanner::new(text, start, separator),
            cells: Vec::new(),
            span: 0..start,
            has_unclosed_quote: false,
        }
    }

    /// Moves to the next row. Returns `false` at the end of the text.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> bool {
        let Self { text, separator, .. } = *self;
        let (row_start, mut cell_start) = (self.span.end, self.span.end);
        if row_start >= text.len() {
            return false;
        }
        self.cells.clear();
        loop {
            let mut delimiter = self.scanner.find_next(text, separator);
            let mut cell = &text[cell_start..delimiter];
            if text.get(delimiter) == Some(&b'"') {
                (cell, delimiter) = self.read_quoted_cell(cell_start, delimiter);
            }
            if delimiter > cell_start || !self.merges_separators {
                self.cells.push(cell);
            }
            cell_start = delimiter + 1;
            if text.get(delimiter) != Some(&separator) {
                if text[delimiter..].starts_with(b"\r\n") {
                    cell_start = self.scanner.find_next(text, separator) + 1;
                }
                self.span = row_start..cell_start.min(text.len());
                return true;
            }
        }
    }

    /// Reads the cell at offset `start`, whose first quote is at offset `quote`. Returns the cell
    /// and the offset of the delimiter that ends it.
    fn read_quoted_cell(&mut self, start: usize, quote: usize) -> (&'a [u8], usize) {
        let Self { text, separator, .. } = *self;
        let closing_quote =
            is_opening_quote(text, quote, separator).then(|| find_closing_quote(text, quote));
        let end = loop {
            let delimiter = self.scanner.find_next(text, separator);
            if delimiter >= closing_quote.unwrap_or(0) && text.get(delimiter) != Some(&b'"') {
                break delimiter;
            }
        };
        let Some(closing_quote) = closing_quote else { return (&text[start..end], end) };
        let content = &text[quote + 1..closing_quote];
        if closing_quote < end && text[closing_quote + 1..end].trim_ascii().is_empty() {
            return (content, end);
        }
        // An unclosed quote on the last line encloses no other row, so it is tolerated.
        let content = if closing_quote == text.len() { content.trim_ascii_end() } else { content };
        self.has_unclosed_quote |= memchr2(b'\n', b'\r', content).is_some()
            && (closing_quote == end || !self.decode(&text[closing_quote..end]).is_empty());
        (&text[start..end], end)
    }

    /// The cell at `index` in the current row; empty if the row is too short.
    #[inline(always)]
    pub(super) fn cell(&self, index: usize) -> &'a [u8] {
        self.cells.get(index).copied().unwrap_or_default()
    }

    /// The decoded cell at `index` in the current row; empty if the row is too short.
    pub(super) fn cell_text(&self, index: usize) -> Cow<'a, str> {
        self.decode(self.cell(index))
    }

    /// The decoded cells of the current row.
    pub(super) fn cell_texts(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.cells.iter().map(|cell| self.decode(cell))
    }

    pub(super) fn is_blank(&self) -> bool {
        self.cell_texts().all(|text| text.is_empty())
    }

    /// Applies [`decode_cell`] with the table's legacy encoding.
    pub(super) fn decode(&self, cell: &'a [u8]) -> Cow<'a, str> {
        decode_cell(cell, self.legacy_encoding)
    }
}

/// Finds the offsets of separators, line breaks and quotes, one window at a time.
struct DelimiterScanner {
    window_start: usize,
    /// One bit per byte of the window, set for each delimiter that has not been returned yet.
    mask: u64,
}

impl DelimiterScanner {
    #[inline(always)]
    fn new(text: &[u8], window_start: usize, separator: u8) -> Self {
        let mut padded = [0; WINDOW_BYTES];
        let bytes = text[window_start..].first_chunk().unwrap_or_else(|| {
            padded[..text.len() - window_start].copy_from_slice(&text[window_start..]);
            &padded
        });
        // The baseline SIMD level can be inlined, which gains more here than wider registers would.
        let mask = dispatch!(Level::baseline(), simd => {
            let bytes = u8x64::simd_from(simd, *bytes);
            let line_breaks = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
            (line_breaks | bytes.simd_eq(separator) | bytes.simd_eq(b'"')).to_bitmask()
        });
        Self { window_start, mask }
    }

    /// Returns the offset of the next delimiter, or `text.len()` if there is none.
    #[inline(always)]
    fn find_next(&mut self, text: &[u8], separator: u8) -> usize {
        while self.mask == 0 {
            if self.window_start + WINDOW_BYTES >= text.len() {
                return text.len();
            }
            *self = Self::new(text, self.window_start + WINDOW_BYTES, separator);
        }
        let offset = self.window_start + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        offset
    }
}

/// Returns the offset past the last unquoted line break. `text` must start at a row boundary.
pub(super) fn find_last_row_end(text: &[u8], separator: u8) -> Option<usize> {
    if let (None, Some(line_feed)) = (memchr(b'"', text), memrchr(b'\n', text)) {
        return Some(line_feed + 1);
    }
    // Passing the quote as the separator makes the scanner report only quotes and line breaks.
    let mut scanner = DelimiterScanner::new(text, 0, b'"');
    let (mut is_quoted, mut row_end) = (false, None);
    loop {
        let offset = scanner.find_next(text, b'"');
        match (&text[offset..], is_quoted) {
            // A trailing CR may be the first half of a CRLF whose LF has not been read yet.
            ([] | [b'\r'], _) => return row_end,
            ([b'"', b'"', ..], true) => _ = scanner.find_next(text, b'"'),
            ([b'"', ..], true) => is_quoted = false,
            ([b'"', ..], false) => is_quoted = is_opening_quote(text, offset, separator),
            (_, true) => {}
            (_, false) => row_end = Some(offset + 1),
        }
    }
}

/// Whether only spaces precede offset `quote` in its cell. Any other quote is literal text.
fn is_opening_quote(text: &[u8], quote: usize, separator: u8) -> bool {
    let previous = text[..quote].iter().rfind(|&&byte| byte != b' ' || byte == separator);
    previous.is_none_or(|&byte| byte == separator || matches!(byte, b'\n' | b'\r'))
}

/// Returns the offset of the first unescaped quote after `opening_quote`, or `text.len()`.
fn find_closing_quote(text: &[u8], opening_quote: usize) -> usize {
    let mut start = opening_quote + 1;
    while let Some(distance) = memchr(b'"', &text[start..]) {
        if text.get(start + distance + 1) != Some(&b'"') {
            return start + distance;
        }
        start += distance + 2;
    }
    text.len()
}

/// Decodes `cell` as UTF-8 or else `legacy_encoding`, trims its padding, and unescapes its quotes.
pub(super) fn decode_cell<'a>(cell: &'a [u8], legacy_encoding: &'static Encoding) -> Cow<'a, str> {
    // U+001A (Ctrl-Z) is the end-of-file marker of DOS.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{1A}' | '\u{FEFF}' | '\0');
    match decode_utf8_or(cell, legacy_encoding) {
        Cow::Borrowed(text) if !text.contains('"') => text.trim_matches(is_padding).into(),
        text => {
            let text = text.trim_matches(is_padding);
            // Exports use the formula `="1.50"` to stop Excel from reformatting a number.
            let unquoted = text
                .strip_prefix('"')
                .or(text.strip_prefix("=\""))
                .and_then(|rest| rest.strip_suffix('"'));
            let unquoted = unquoted.or((text == "\"").then_some(""));
            unquoted.unwrap_or(text).replace("\"\"", "\"").into()
        }
    }
}

/// Counts the LF bytes in `text`, or the CR bytes if there is no LF.
pub(super) fn count_line_breaks(text: &[u8]) -> usize {
    match memchr_iter(b'\n', text).count() {
        0 => memchr_iter(b'\r', text).count(),
        count => count,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn row_cursor_round_trips_csv_crate_output() {
        let mut rng = fastrand::Rng::with_seed(1);
        for terminator in [csv::Terminator::CRLF, csv::Terminator::Any(b'\n')] {
            let mut random_cell = || {
                let bytes = (0..rng.usize(..9).pow(2)).map(|_| rng.choice(b"ab ,\"\r\n"));
                format!("<{}>", String::from_iter(bytes.flatten().map(|&byte| char::from(byte))))
            };
            let table: Vec<[String; 3]> =
                (0..500).map(|_| [random_cell(), random_cell(), random_cell()]).collect();
            let mut writer = csv::WriterBuilder::new().terminator(terminator).from_writer(vec![]);
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = writer.into_inner().unwrap();

            let mut cursor = RowCursor::new(&text, 0, b',', encoding_rs::UTF_8);
            for row in &table {
                assert!(cursor.advance() && !cursor.has_unclosed_quote);
                assert_eq!(Vec::from_iter(cursor.cell_texts()), row);
            }
            assert!(!cursor.advance());
        }
    }
}
