//! Errors of the model readers.

use std::fmt;

use rayon::prelude::*;

use super::{Format, Missing};
use crate::limits::{MAX_GLTF_BYTES, MAX_GLTF_RATIO, MAX_TEXTURE_PIXELS};
use crate::message::quote_text;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from reading a model. Messages quote and escape text that comes from the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("model exceeds the limit of {limit} {what}")]
    TooMany { what: &'static str, limit: u64 },
    #[error("total texture size exceeds the limit of {MAX_TEXTURE_PIXELS} pixels")]
    TooManyPixels,
    #[error(
        "decoded glTF data exceeds the limit of {MAX_GLTF_RATIO} times the file size, or {} GiB",
        MAX_GLTF_BYTES >> 30
    )]
    TooMuchData,
    #[error("unknown model format: expected the extension .gltf, .glb, .obj, .stl or .ply")]
    UnknownFormat,
    #[error("cannot read {0:?} files: the cargo feature for this format is disabled")]
    DisabledFormat(Format),
    #[error("file is a Git LFS pointer, not a model; fetch the model with `git lfs pull`")]
    LfsPointer,
    #[error("model has no triangles, lines or points")]
    Empty,
    #[error("unexpected end of file in {0}; copy or export the file again")]
    CutShort(String),
    #[error("line {line}: {fault}")]
    Line { line: usize, fault: String },
    #[error("line {line}, column {column}: not valid glTF: {cause}")]
    Syntax { line: usize, column: usize, cause: String },
    #[error("{0}")]
    Invalid(String),
    #[error("model requires the unsupported extension {}; export without it", quote_text(.0))]
    Extension(String),
    #[error("buffer file {0}")]
    Missing(Missing),
}

impl From<softraster::Error> for Error {
    fn from(error: softraster::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl Error {
    /// Fails if `count > limit`. `what` names the counted items, in the plural.
    pub(super) fn check_count(count: u64, limit: u64, what: &'static str) -> Result<()> {
        if count > limit { Err(Self::TooMany { what, limit }) } else { Ok(()) }
    }

    /// Prefixes the message of an [`Error::Invalid`] with `location`, such as "mesh 3".
    pub(super) fn with_location(self, location: impl fmt::Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{location}: {message}")),
            other => other,
        }
    }
}

/// Collects parallel `results`, and returns the first error in input order. Collecting straight
/// into a `Result` would return whichever error a thread reached first.
pub(super) fn try_collect_ordered<T: Send>(
    results: impl ParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Returns early with an [`Error::Invalid`] that has the formatted message.
#[cfg(any(feature = "gltf", feature = "ply", feature = "stl"))]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::model::Error::Invalid(format!($($message)*)))
    };
}
#[cfg(any(feature = "gltf", feature = "ply", feature = "stl"))]
pub(super) use bail;
