//! The inputs of a plot: files and named readers.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use softraster_formats::FileFormat;

/// The format of a [`Source`]. Either may be gzipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceFormat {
    /// Delimited text, such as CSV or TSV. The delimiter is inferred.
    Table,
    /// GeoJSON, as one document or as a sequence of features.
    GeoJson,
}

impl SourceFormat {
    /// Selects the format by the extension before any `.gz`. Tables have too many extensions to
    /// list, so they are the default.
    fn from_path(path: &Path) -> Self {
        match FileFormat::from_path(path) {
            Some(FileFormat::GeoJson) => Self::GeoJson,
            _ => Self::Table,
        }
    }
}

type Opener<'a> = dyn FnOnce() -> io::Result<Box<dyn Read + Send + 'a>> + Send + 'a;

/// The input for one layer of a [`Plot`](crate::Plot). Any path converts to a source.
pub struct Source<'a> {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) format: SourceFormat,
    pub(crate) byte_len: Option<u64>,
    pub(crate) open: Box<Opener<'a>>,
}

impl<'a> Source<'a> {
    /// A file. The extension selects the format, and the file name is the legend label.
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        let (name, format) = (path.display().to_string(), SourceFormat::from_path(&path));
        let label = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let byte_len = path.metadata().ok().map(|metadata| metadata.len());
        Self { label, byte_len, ..Self::from_opener(name, format, || File::open(path)) }
    }

    /// A reader. `name` identifies it in errors, warnings and the legend.
    pub fn from_reader(
        name: impl Into<String>,
        format: SourceFormat,
        reader: impl Read + Send + 'a,
    ) -> Self {
        Self::from_opener(name, format, || Ok(reader))
    }

    /// A reader that `open` creates when a thread starts to read this source, so that many sources
    /// need few file descriptors. `name` identifies it in errors, warnings and the legend.
    pub fn from_opener<R: Read + Send + 'a>(
        name: impl Into<String>,
        format: SourceFormat,
        open: impl FnOnce() -> io::Result<R> + Send + 'a,
    ) -> Self {
        let name = name.into();
        let open: Box<Opener<'a>> = Box::new(|| Ok(Box::new(open()?)));
        Self { label: name.clone(), name, format, byte_len: None, open }
    }

    /// Overrides the format.
    #[must_use]
    pub fn with_format(self, format: SourceFormat) -> Self {
        Self { format, ..self }
    }

    /// Sets the label of this layer in the legend.
    #[must_use]
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Sets the length of the input in bytes, so that a map over the size limit is rejected before
    /// it is read.
    #[must_use]
    pub fn with_byte_len(self, byte_len: u64) -> Self {
        Self { byte_len: Some(byte_len), ..self }
    }
}

impl<P: AsRef<Path>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self::from_path(path)
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Source");
        fields.field("name", &self.name).field("format", &self.format).finish_non_exhaustive()
    }
}
