//! Lookup by file name, for references whose path does not exist as written.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::text::decode_utf8_or;

/// Maps an indexed path to its canonical path, or to `None` if the file must not be read.
type Canonicalize<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

/// A set of files, keyed by file name.
#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
    /// The keys come from [`fold_name`].
    paths: HashMap<String, Vec<PathBuf>>,
}

impl NameIndex {
    pub(super) fn insert(&mut self, path: PathBuf) {
        self.paths.entry(fold_name(path.file_name().unwrap_or_default())).or_default().push(path);
    }

    /// Finds the file with the file name of `path`, ignoring case and Unicode normalization, and
    /// percent-decoding `path` if necessary. The longest common path suffix wins, then the smallest
    /// depth. Returns `None` on a tie.
    pub(super) fn find(&self, path: &str, canonicalize: Canonicalize<'_>) -> Option<PathBuf> {
        [path.into(), percent_decode_str(path).decode_utf8_lossy()].iter().find_map(|path| {
            let matches = self.list_matches(path, canonicalize);
            select_best(
                matches.map(|(suffix_len, depth, file)| ((Reverse(suffix_len), depth), file)),
            )
        })
    }

    /// Lists the readable files whose name has the same key as the file name of `path`. Yields the
    /// number of trailing components shared with `path`, the depth and the canonical path.
    fn list_matches(
        &self,
        path: &str,
        canonicalize: Canonicalize<'_>,
    ) -> impl Iterator<Item = (usize, usize, PathBuf)> {
        let keys = Vec::from_iter(path.rsplit('/').map(|component| fold_name(component.as_ref())));
        self.paths.get(&keys[0]).into_iter().flatten().filter_map(move |file| {
            let pairs = file.iter().rev().zip(&keys);
            let suffix_len = pairs.take_while(|&(name, key)| fold_name(name) == *key).count();
            Some((suffix_len, file.iter().count(), canonicalize(file)?))
        })
    }
}

/// Returns the path with the lowest rank, or `None` if two different paths have that rank.
fn select_best<R: Ord>(ranked: impl Iterator<Item = (R, PathBuf)>) -> Option<PathBuf> {
    let mut ranked = BTreeSet::from_iter(ranked);
    let (best_rank, path) = ranked.pop_first()?;
    ranked.first().is_none_or(|(rank, _)| *rank != best_rank).then_some(path)
}

/// Converts `name` to lowercase and to NFC. File names from macOS are decomposed (NFD). A name that
/// is not UTF-8 is read as Windows-1252, which maps each byte to a distinct character.
fn fold_name(name: &OsStr) -> String {
    decode_utf8_or(name.as_encoded_bytes(), WINDOWS_1252).to_lowercase().nfc().collect()
}
