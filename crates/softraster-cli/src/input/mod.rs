//! Input files: directory expansion, format detection and reading with progress.

mod explicit_args;
mod format;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use softraster_formats::{FileFormat, FileKind};

pub(crate) use explicit_args::ExplicitArgs;
pub(crate) use format::Format;

use crate::terminal::Progress;

/// A group of formats that can be rendered into one image. Each has a module with its options,
/// its `render` function and its viewer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InputKind {
    /// Tables and maps.
    Plot,
    /// 3D models.
    Model,
}

impl InputKind {
    /// Returns the common kind of the nonempty `inputs`. Fails if their kinds differ, or if one is
    /// known to be unreadable.
    pub(crate) fn from_inputs(inputs: &[Input]) -> Result<Self> {
        inputs.iter().try_for_each(Input::check_readable)?;
        let first = &inputs[0];
        if let Some(other) = inputs.iter().find(|input| input.kind() != first.kind()) {
            bail!(
                "cannot combine a 3D model with a table or map ({} and {}); process them separately",
                first.name,
                other.name
            );
        }
        Ok(first.kind())
    }
}

/// An input file, or standard input.
pub(crate) struct Input {
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    /// The display name, for messages.
    pub(crate) name: String,
    pub(crate) format: Format,
}

impl Input {
    /// Expands the positional arguments `paths` into inputs. `format` overrides the extensions.
    pub(crate) fn from_paths(paths: &[PathBuf], format: Option<Format>) -> Result<Vec<Self>> {
        let files = paths.iter().map(|path| expand_directory(path)).collect::<Result<Vec<_>>>()?;
        let inputs = Vec::from_iter(files.iter().flatten().map(|file| {
            let path = (file != Path::new("-")).then(|| file.clone());
            let name =
                path.as_deref().map_or("standard input".into(), Path::to_string_lossy).into();
            let format = format.or(Format::from_path(file)).unwrap_or(Format::FALLBACK);
            Self { path, name, format }
        }));
        let stdin_count = inputs.iter().filter(|input| input.path.is_none()).count();
        ensure!(stdin_count <= 1, "standard input can be read only once; specify - once");
        Ok(inputs)
    }

    pub(crate) fn kind(&self) -> InputKind {
        if self.format.kind() == FileKind::Model { InputKind::Model } else { InputKind::Plot }
    }

    /// Rejects an unsupported model format or a device, without opening the file.
    fn check_readable(&self) -> Result<()> {
        let Self { path: Some(path), name, .. } = self else { return Ok(()) };
        // With a model format from `--format`, the extension is irrelevant.
        if self.kind() != InputKind::Model
            && let Some(format) = path.extension().and_then(FileFormat::from_extension)
            && !format.is_supported()
        {
            bail!(
                "{name}: the {format} format is not supported; convert it to glTF, OBJ, STL or PLY"
            );
        }
        #[cfg(unix)]
        if let Ok(file_type) = path.metadata().map(|metadata| metadata.file_type()) {
            use std::os::unix::fs::FileTypeExt;
            ensure!(
                !file_type.is_char_device() && !file_type.is_block_device(),
                "{name}: the path is a device; specify a file, or - for standard input"
            );
        }
        Ok(())
    }

    /// Opens a reader that shows a progress bar if reading is slow.
    pub(crate) fn open(&self) -> io::Result<impl Read + Send> {
        let stream: Box<dyn Read + Send> = match &self.path {
            None => Box::new(io::stdin()),
            Some(path) => Box::new(File::open(path)?),
        };
        let progress = Progress::for_bytes(&format!("reading {}", self.name), self.file_len());
        Ok(ProgressReader { stream, progress })
    }

    /// The length in bytes, or `None` unless the input is a regular file.
    pub(crate) fn file_len(&self) -> Option<u64> {
        let metadata = self.path.as_ref()?.metadata().ok()?;
        metadata.is_file().then_some(metadata.len())
    }
}

/// Returns the sorted, non-hidden regular files with a readable extension if `path` is a directory,
/// and `path` itself otherwise.
fn expand_directory(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = path.display();
    let files =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = files.with_context(|| name.to_string())?;
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    files.retain(|file| {
        Format::from_path(file).is_some()
            && file.is_file()
            && !file.file_name().is_some_and(is_hidden)
    });
    files.sort();
    ensure!(!files.is_empty(), "{name}: the directory contains no models, tables or maps");
    Ok(files)
}

/// Advances a progress bar by the number of bytes read.
struct ProgressReader<R> {
    stream: R,
    progress: Progress,
}

impl<R: Read> Read for ProgressReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&byte_count| self.progress.advance(byte_count))
    }
}
