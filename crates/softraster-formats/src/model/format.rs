//! The model file formats.

use std::path::Path;

use softraster::glam::DVec3;

use crate::FileFormat;

/// A model file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0, as JSON or GLB.
    Gltf,
    /// Wavefront OBJ.
    Obj,
    /// STL, ASCII or binary.
    Stl,
    /// PLY, ASCII or binary.
    Ply,
}

impl Format {
    /// Returns the format for the extension of `path`, ignoring case and a trailing `.gz`.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        Self::from_file_format(FileFormat::from_path(path)?)
    }

    /// Returns the model format for `format`, or `None` if this crate has no model reader for it.
    pub const fn from_file_format(format: FileFormat) -> Option<Self> {
        match format {
            FileFormat::Gltf => Some(Self::Gltf),
            FileFormat::Obj => Some(Self::Obj),
            FileFormat::Stl => Some(Self::Stl),
            FileFormat::Ply => Some(Self::Ply),
            _ => None,
        }
    }

    /// Returns the format's conventional up axis: +Z for STL, and +Y for the other formats.
    pub fn up(self) -> DVec3 {
        if self == Self::Stl { DVec3::Z } else { DVec3::Y }
    }
}
