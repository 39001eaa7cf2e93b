//! Non-fatal problems found by the model readers.

use std::fmt;
use std::path::PathBuf;

use crate::message::quote_text;

/// A problem that did not prevent the model from loading.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Warning {
    /// A texture or a material library could not be resolved.
    #[error("{0}")]
    Missing(Missing),
    #[error("{} cannot be read: {reason}", quote_text(.name))]
    Unreadable { name: String, reason: String },
    #[error("material {} is not defined", quote_text(.0))]
    NoMaterial(String),
    #[error("skipped {0}")]
    LeftOut(String),
    #[error("no endsolid after the last facet; the file may be truncated")]
    Unfinished,
}

/// A file that a model refers to and that could not be resolved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Missing {
    /// The file name as written in the model.
    pub name: String,
    /// The file's directory, if the file exists outside the readable directories. Add the directory
    /// to [`Options::assets`](super::Options::assets) to read the file.
    pub folder: Option<PathBuf>,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.folder {
            Some(_) => "is outside the model's directory",
            None if self.name.contains("://") => "is not found; URLs are not downloaded",
            None => "is not found",
        };
        write!(f, "{} {reason}", quote_text(&self.name))
    }
}
