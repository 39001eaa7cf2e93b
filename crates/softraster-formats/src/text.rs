//! Decoding text whose encoding is not declared.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Bounds the cost of detection, which runs about 25 candidate decoders over each byte.
const MAX_SAMPLE_BYTES: usize = 4096;

/// Returns valid UTF-8 unchanged, and decodes other `bytes` in their detected legacy encoding.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    decode_utf8_or(bytes, detect_legacy_encoding(bytes).unwrap_or(UTF_8))
}

/// Returns valid UTF-8 unchanged, and decodes other `bytes` as `legacy_encoding`.
pub(crate) fn decode_utf8_or<'a>(
    bytes: &'a [u8],
    legacy_encoding: &'static Encoding,
) -> Cow<'a, str> {
    let decode_legacy = |_| legacy_encoding.decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(decode_legacy, Cow::Borrowed)
}

/// Runs `chardetng` on the lines, cells or strings of `bytes` that are not UTF-8. Returns
/// `None` if there are none.
///
/// Detection is statistical and often wrong for a single word (`µm`, `£`, `Tromsø`), so a reader
/// of many short fields should detect once per file and then use [`decode_utf8_or`].
pub(crate) fn detect_legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if str::from_utf8(bytes).is_ok() {
        return None;
    }
    // No supported encoding uses these bytes within a multibyte character.
    let fields = bytes.split_inclusive(|byte| b"\n\r\t\",;".contains(byte));
    let legacy_bytes = fields.filter(|field| str::from_utf8(field).is_err()).flatten();
    let sample = Vec::from_iter(legacy_bytes.copied().take(MAX_SAMPLE_BYTES));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < MAX_SAMPLE_BYTES);
    Some(detector.guess(None, Utf8Detection::Deny))
}
