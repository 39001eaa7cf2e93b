//! Options of the model readers.

use std::path::{Path, PathBuf};

use super::{Error, Format, Result};

/// Options for reading a [`Model`](super::Model).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The file's format. If set, the file extension is ignored.
    pub format: Option<Format>,
    /// Directories, besides the model's directory, in and below which referenced files may be read.
    pub assets: Vec<PathBuf>,
    /// Whether to omit textures, which saves the time to decode them.
    pub skips_textures: bool,
}

impl Options {
    /// Returns `self.format`, or else the format for the extension of `path`.
    pub(super) fn select_format(&self, path: &Path) -> Result<Format> {
        self.format.or(Format::of(path)).ok_or(Error::UnknownFormat)
    }
}
