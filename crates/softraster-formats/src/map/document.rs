//! Splitting a document into the JSON of each feature, so that features can be parsed in parallel.

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Error;
use crate::message::describe_json_error;
use crate::text::{decode_utf8_or, detect_legacy_encoding};

pub(super) struct Document<'a> {
    text: &'a str,
    /// Subslices of `text`, each containing one feature or bare geometry.
    pub(super) features: Vec<&'a str>,
}

#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Root<'a> {
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
}

impl<'a> Document<'a> {
    /// Accepts any number of top-level objects: concatenated, prefixed with the record separator of
    /// RFC 8142, or in an array.
    pub(super) fn split(text: &'a str) -> Result<Self, Error> {
        let is_delimiter =
            |c: char| c.is_whitespace() || matches!(c, '\u{1E}' | '[' | ',' | ']' | '\0');
        let mut document = Self { text, features: Vec::new() };
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(is_delimiter);
            let mut roots = serde_json::Deserializer::from_str(rest).into_iter::<Root<'_>>();
            let Some(root) = roots.next() else { return Ok(document) };
            let root = root.map_err(|error| document.to_syntax_error(rest, &error))?;
            let json;
            (json, rest) = rest.split_at(roots.byte_offset());
            match root.features {
                Some(features) => document.features.extend(features.iter().map(|raw| raw.get())),
                None => document.features.push(json),
            }
        }
    }

    /// Returns the 1-based line and column at which `slice`, a subslice of the text, starts.
    pub(super) fn locate(&self, slice: &str) -> (usize, usize) {
        let prefix = &self.text.as_bytes()[..slice.as_ptr().addr() - self.text.as_ptr().addr()];
        let line_start = memchr::memrchr(b'\n', prefix).map_or(0, |end| end + 1);
        (1 + memchr::memchr_iter(b'\n', prefix).count(), 1 + prefix.len() - line_start)
    }

    /// Converts an `error` from parsing `slice` to an error with a position in the entire document.
    pub(super) fn to_syntax_error(&self, slice: &str, error: &serde_json::Error) -> Error {
        let (line, column) = match (self.locate(slice), error.line()) {
            ((line, column), 0 | 1) => (line, column + error.column().saturating_sub(1)),
            ((line, _), line_in_slice) => (line + line_in_slice - 1, error.column()),
        };
        Error::Syntax { line, column, cause: describe_json_error(error) }
    }
}

/// Decodes each string separately, so that one invalid string does not affect the UTF-8 ones.
/// Also returns the detected encoding, unless `bytes` is UTF-8.
pub(super) fn decode_json(bytes: Vec<u8>) -> (String, Option<&'static Encoding>) {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, None),
        Err(error) => error.into_bytes(),
    };
    let encoding = detect_legacy_encoding(&bytes);
    let segments = bytes.split_inclusive(|&byte| byte == b'"');
    (segments.map(|segment| decode_utf8_or(segment, encoding.unwrap_or(UTF_8))).collect(), encoding)
}

/// Replaces each `NaN` and `Infinity` literal with `null`, or returns `None` if `text` has none.
/// Python's `json` module writes these literals, although JSON does not allow them.
pub(super) fn replace_non_finite_literals(text: &str) -> Option<String> {
    let (mut output, mut copied_len) = (String::new(), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) || offset < copied_len => {}
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'N' | b'I' | b'-' if !is_quoted => {
                let mut literals = ["NaN", "Infinity", "-Infinity"].into_iter();
                if let Some(literal) = literals.find(|literal| text[offset..].starts_with(literal))
                {
                    output.extend([&text[copied_len..offset], "null"]);
                    copied_len = offset + literal.len();
                }
            }
            _ => {}
        }
    }
    (copied_len > 0).then(|| output + &text[copied_len..])
}
