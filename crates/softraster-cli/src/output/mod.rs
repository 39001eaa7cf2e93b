//! Output destinations: paths, formats and standard output. The encoders are in
//! [`softraster_formats::encode`].

mod atomic_file;
mod depth;
mod frame_sequence;
mod overwrite_guard;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use softraster::Image;
use softraster_formats::encode::{self, format_frame_path};
use softraster_formats::{FileFormat, FileKind};

pub(crate) use atomic_file::PendingFile;
pub(crate) use depth::DepthOutput;
pub(crate) use frame_sequence::FrameSequence;
pub(crate) use overwrite_guard::ProtectedPaths;

/// The destination of a color image or an animation.
#[derive(Clone)]
pub(crate) enum Output {
    /// PNG on standard output.
    Stdout,
    /// A path from `--output`, which may have a `%d` placeholder.
    File(PathBuf, FileFormat),
    /// A PNG file named after an input. A `%d` in the name is literal text.
    Literal(PathBuf),
}

impl Output {
    /// Parses the value of `--output`.
    pub(crate) fn parse_path(path: PathBuf) -> Result<Self, &'static str> {
        if path == Path::new("-") {
            return (!io::stdout().is_terminal())
                .then_some(Self::Stdout)
                .ok_or("standard output is a terminal; redirect it");
        }
        match path.extension().and_then(FileFormat::from_extension) {
            Some(format) if format.kind() == FileKind::Image => Ok(Self::File(path, format)),
            _ => Err("expected the extension .png, .jpg, .webp, .gif or .apng"),
        }
    }

    fn format(&self) -> FileFormat {
        match *self {
            Self::Stdout | Self::Literal(_) => FileFormat::Png,
            Self::File(_, format) => format,
        }
    }

    /// The file's path, or `None` for standard output.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path, _) | Self::Literal(path) => Some(path),
        }
    }

    /// Returns the output of the frame at `index`, or `None` if the path has no `%d` placeholder.
    pub(crate) fn resolve_frame(&self, index: usize) -> Option<Self> {
        let Self::File(path, format) = self else { return None };
        Some(Self::File(format_frame_path(path, index)?, *format))
    }

    /// Encodes `image` and commits the file.
    pub(crate) fn write(&self, image: &Image) -> Result<()> {
        PendingFile::commit_all(vec![self.write_pending(image)?])
    }

    /// Encodes `image` without committing the file.
    pub(crate) fn write_pending(&self, image: &Image) -> Result<PendingFile> {
        self.write_stream(|stream| {
            encode::write_image(stream, self.format(), image).map_err(|error| match error {
                encode::Error::ImageTooLarge { .. } => anyhow!("{error}; write a .png"),
                _ => error.into(),
            })
        })
    }

    fn write_stream(
        &self,
        write_contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<PendingFile> {
        match self.path() {
            None => PendingFile::write_stdout(write_contents),
            Some(path) => PendingFile::write_file(path, write_contents),
        }
    }
}
