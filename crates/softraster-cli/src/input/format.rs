//! The values of `--format`.

use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use softraster_formats::{FileFormat, FileKind, model};

/// A [`FileFormat`] that has a reader.
#[derive(Clone, Copy)]
pub(crate) struct Format(FileFormat);

impl Format {
    /// The format of an input with an unknown extension. Delimited text has too many to list.
    pub(super) const FALLBACK: Self = Self(FileFormat::Csv);

    fn new(format: FileFormat) -> Option<Self> {
        let is_input = matches!(format.kind(), FileKind::Table | FileKind::Map | FileKind::Model);
        (is_input && format.is_supported()).then_some(Self(format))
    }

    /// Detects the format from the extension, ignoring a `.gz` suffix.
    pub(super) fn from_path(path: &Path) -> Option<Self> {
        Self::new(FileFormat::from_path(path)?)
    }

    pub(crate) fn kind(self) -> FileKind {
        self.0.kind()
    }

    /// Returns the model format, or `None` for a table or a map.
    pub(crate) fn to_model_format(self) -> Option<model::Format> {
        model::Format::from_file_format(self.0)
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        static FORMATS: LazyLock<Vec<Format>> =
            LazyLock::new(|| FileFormat::ALL.iter().copied().filter_map(Format::new).collect());
        &FORMATS
    }

    /// The value is the canonical extension, and the other extensions are aliases.
    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, aliases) = self.0.extensions().split_first()?;
        Some(PossibleValue::new(name).aliases(aliases))
    }
}
