//! Resource names, whose text encoding OBJ, MTL and PLY files do not declare.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use encoding_rs::Encoding;

use super::ResolveError;
use crate::text::decode_text;

/// Every ASCII-compatible encoding that has a Windows code page number.
static CODE_PAGES: LazyLock<Vec<&Encoding>> = LazyLock::new(|| {
    let encodings = (0..=u16::MAX).filter_map(codepage::to_encoding);
    encodings.filter(|encoding| encoding.is_ascii_compatible()).collect()
});

/// A reference to a resource, as written in a model or a material library.
///
/// The name is untrusted input. It may be a relative path, an absolute path from another machine or
/// a URL, with either kind of slash. A glTF URI is already percent-decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceName {
    bytes: Vec<u8>,
    text: String,
}

impl ResourceName {
    /// Creates a name from bytes in UTF-8 or a legacy encoding.
    pub fn new(name: impl AsRef<[u8]>) -> Self {
        Self { bytes: name.as_ref().to_owned(), text: decode_text(name.as_ref()).into_owned() }
    }

    /// Returns the most likely decoding. If the bytes are not UTF-8, it is a statistical guess.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns [`as_str`](Self::as_str), followed by the name's other decodings unless it is ASCII.
    /// A file name is too short for reliable detection, so the right decoding is the one that names
    /// an existing file.
    pub fn decodings(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let encodings = if self.bytes.is_ascii() { None } else { Some(&CODE_PAGES) };
        let encodings = encodings.into_iter().flat_map(|encodings| encodings.iter());
        let others = encodings.filter_map(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(&self.bytes)
        });
        let mut distinct = HashSet::new();
        [Cow::from(&self.text)]
            .into_iter()
            .chain(others)
            .filter(move |text| distinct.insert(text.clone()))
    }

    /// Returns the name's bytes, not decoded.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Calls `find_path` with each decoding as a [normalized](normalize_path) path, and returns the
    /// first success, or else the first error other than [`ResolveError::NotFound`].
    pub(super) fn resolve_by(
        &self,
        find_path: impl Fn(&str) -> Result<PathBuf, ResolveError>,
    ) -> Result<PathBuf, ResolveError> {
        let mut error = ResolveError::NotFound;
        for text in self.decodings() {
            match find_path(&normalize_path(&text)) {
                Ok(path) => return Ok(path),
                Err(other) if error == ResolveError::NotFound => error = other,
                Err(_) => {}
            }
        }
        Err(error)
    }
}

/// Removes a `file://` prefix, and replaces backslashes with slashes.
pub(super) fn normalize_path(name: &str) -> String {
    name.trim_start_matches("file://").replace('\\', "/")
}
