//! The tokenizer for the line-based text formats: OBJ, MTL, ASCII STL and PLY.

use super::Error;
use crate::message::quote_text;

/// The approximate number of bytes in one parallel parsing task.
const CHUNK_LEN: usize = 128 << 10;

/// A cursor over whitespace-separated tokens. A line ends with LF, CRLF or CR, and a trailing
/// backslash continues it.
#[derive(Clone, Copy)]
pub(super) struct Tokenizer<'a> {
    /// The whole text, used to compute line numbers.
    source: &'a [u8],
    /// The unread bytes, a subslice of `source`.
    pub(super) remaining: &'a [u8],
}

impl<'a> Tokenizer<'a> {
    pub(super) fn new(source: &'a [u8]) -> Self {
        Self { source, remaining: source }
    }

    /// Splits the remaining text at line boundaries into chunks of about [`CHUNK_LEN`] bytes.
    pub(super) fn split_chunks(mut self) -> Vec<Self> {
        let mut chunks = Vec::new();
        while !self.remaining.is_empty() {
            let remaining = &self.remaining[CHUNK_LEN.min(self.remaining.len())..];
            let mut next = Self { remaining, ..self };
            // The first line break may be escaped by a backslash just before the split offset.
            next.next_line();
            while next.next_line().ends_with(b"\\") {}
            let chunk_len = self.remaining.len() - next.remaining.len();
            chunks.push(Self { remaining: &self.remaining[..chunk_len], ..self });
            self = next;
        }
        chunks
    }

    /// Advances to the start of the next line, and returns the rest of the current line, trimmed.
    #[inline]
    pub(super) fn next_line(&mut self) -> &'a [u8] {
        if let [b'\n', rest @ ..] = self.remaining {
            self.remaining = rest;
            return &[];
        }
        let end = memchr::memchr2(b'\n', b'\r', self.remaining).unwrap_or(self.remaining.len());
        let (line, rest) = self.remaining.split_at(end);
        self.remaining = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest);
        line.trim_ascii()
    }

    /// Skips whitespace, and returns whether the line has another token before any `#` comment.
    #[inline]
    pub(super) fn has_token(&mut self) -> bool {
        loop {
            self.remaining = match self.remaining {
                [b' ', rest @ ..] => rest,
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                [b'\\', b'\r', b'\n', rest @ ..] | [b'\\', b'\n' | b'\r', rest @ ..] => rest,
                [..=b' ', rest @ ..] => rest,
                _ => return true,
            };
        }
    }

    /// Consumes the next token of the current line. Returns an empty slice at the end of the line.
    #[inline]
    pub(super) fn next_token(&mut self) -> &'a [u8] {
        if !self.has_token() {
            return &[];
        }
        let end = self.remaining.iter().position(|&byte| byte <= b' ');
        self.remaining.split_off(..end.unwrap_or(self.remaining.len())).unwrap_or_default()
    }

    /// Consumes the next token if it is a number. Any other token is left unread.
    #[inline]
    pub(super) fn next_number(&mut self) -> Option<f64> {
        if !self.has_token() {
            return None;
        }
        match fast_float2::parse_partial(self.remaining) {
            Ok((number, len))
                if matches!(self.remaining.get(len), None | Some(..=b' ' | b'\\')) =>
            {
                self.remaining = &self.remaining[len..];
                Some(number)
            }
            _ => self.next_nonstandard_number(),
        }
    }

    /// Parses other output of C's `printf`: a decimal comma, and on Windows `-1.#IND` or
    /// `nan(ind)`.
    #[cold]
    fn next_nonstandard_number(&mut self) -> Option<f64> {
        let mut lookahead = *self;
        let token = str::from_utf8(lookahead.next_token()).ok()?.to_ascii_lowercase();
        if token.contains("1.#") || token.contains("nan(") {
            *self = lookahead;
            return Some(f64::NAN);
        }
        let digits = token.split('#').next()?;
        let number = digits.trim_end_matches(',').replacen(',', ".", 1).parse().ok()?;
        self.remaining = &self.remaining[digits.len()..];
        Some(number)
    }

    /// Consumes `N` numbers, or fails at the first token that is not a number.
    #[inline]
    pub(super) fn expect_numbers<const N: usize>(&mut self) -> Result<[f64; N], Error> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.next_number().ok_or_else(|| self.error_expected("a number"))?;
        }
        Ok(numbers)
    }

    /// Returns an error with the line number, the `expected` input and the next token.
    #[cold]
    pub(super) fn error_expected(mut self, expected: &str) -> Error {
        let found = match self.next_token() {
            [] => "end of line".to_owned(),
            token => quote_text(token),
        };
        let offset = self.remaining.as_ptr().addr() - self.source.as_ptr().addr();
        let [lf_count, cr_count] =
            b"\n\r".map(|byte| memchr::memchr_iter(byte, &self.source[..offset]).count());
        let line = 1 + lf_count.max(cr_count);
        Error::Line { line, fault: format!("expected {expected}, found {found}") }
    }
}

/// Removes the whitespace and the double quotes around a file name.
pub(super) fn trim_quotes(text: &[u8]) -> &[u8] {
    text.trim_ascii().trim_prefix(b"\"").trim_suffix(b"\"")
}
