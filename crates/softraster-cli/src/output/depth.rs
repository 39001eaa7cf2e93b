//! The destination of `--depth`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use softraster_formats::FileFormat;
use softraster_formats::encode::{describe_depth_step, format_frame_path, write_depth};

use super::{Output, PendingFile};

/// The path and format of a depth map. The path may have a `%d` placeholder.
#[derive(Clone)]
pub(crate) struct DepthOutput {
    path: PathBuf,
    format: FileFormat,
}

impl DepthOutput {
    /// Parses the value of `--depth`.
    pub(crate) fn parse_path(path: PathBuf) -> Result<Self, &'static str> {
        match path.extension().and_then(FileFormat::from_extension) {
            Some(format) if format.can_store_depth() => Ok(Self { path, format }),
            _ => Err("expected the extension .npy or .pfm (32-bit float), or .png (16-bit)"),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Returns one output per frame. Fails if several frames would have one path, or if a path is
    /// also among `color_outputs`.
    pub(crate) fn resolve_frames(
        &self,
        frame_count: usize,
        color_outputs: &[Output],
    ) -> Result<Vec<Self>> {
        let (Self { path, format }, name) = (self, self.path.display());
        ensure!(
            frame_count == 1 || format_frame_path(path, 0).is_some(),
            "{name}: a depth map holds one frame; \
             number the files, as in depth%03d.npy, or specify --time"
        );
        let frames = Vec::from_iter((0..frame_count).map(|index| Self {
            path: format_frame_path(path, index).unwrap_or_else(|| path.clone()),
            format: *format,
        }));
        let color_paths: HashSet<PathBuf> =
            color_outputs.iter().filter_map(Output::path).filter_map(canonicalize_output).collect();
        let mut depth_paths = frames.iter().map(Self::path).filter_map(canonicalize_output);
        ensure!(
            !depth_paths.any(|path| color_paths.contains(&path)),
            "{name}: --depth and --output are the same file; choose another path"
        );
        Ok(frames)
    }

    /// For a PNG, returns a message that tells how to convert its values to distances.
    pub(crate) fn describe_step(&self, step: f64) -> Option<String> {
        (self.format == FileFormat::Png)
            .then(|| format!("{}: {}", self.path.display(), describe_depth_step(step)))
    }

    /// Encodes one distance per pixel, top row first, without committing the file. `step` is the
    /// distance per unit of a 16-bit PNG.
    pub(crate) fn write_pending(
        &self,
        distances: &[f64],
        size: (u32, u32),
        step: f64,
    ) -> Result<PendingFile> {
        PendingFile::write_file(&self.path, |stream| {
            Ok(write_depth(stream, self.format, distances, size, step)?)
        })
    }
}

/// Canonicalizes the path of a file that need not exist. Returns `None` if its directory does not.
fn canonicalize_output(path: &Path) -> Option<PathBuf> {
    let directory = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
    path.canonicalize().ok().or(Some(directory.join(path.file_name()?)))
}
