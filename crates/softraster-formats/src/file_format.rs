//! The table of file formats.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;

/// What a [`FileFormat`] stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// Rows of delimited text.
    Table,
    /// Geographic features.
    Map,
    /// A 3D model.
    Model,
    /// A color image or an animation.
    Image,
    /// A 2D array of floats, such as a depth map.
    Array,
}

struct FormatInfo {
    name: &'static str,
    kind: FileKind,
    extensions: &'static [&'static str],
    is_supported: bool,
}

/// Defines [`FileFormat`] from rows of `Variant: name, kind, [extensions], is_supported;`.
macro_rules! define_formats {
    ($($variant:ident: $name:literal, $kind:ident, [$($extension:literal),+], $is_supported:expr;)+) => {
        /// A file format that this crate reads, writes, or only recognizes.
        ///
        /// ```
        /// use softraster_formats::{FileFormat, FileKind};
        ///
        /// assert_eq!(FileFormat::from_path("scans/Part.STL.gz"), Some(FileFormat::Stl));
        /// assert_eq!(FileFormat::Fbx.kind(), FileKind::Model);
        /// assert!(!FileFormat::Fbx.is_supported());
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FileFormat {
            $(#[doc = concat!($name, ":", $(" `.", $extension, "`"),+)] $variant,)+
        }

        impl FileFormat {
            /// All formats, including the unsupported ones.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            const fn info(self) -> FormatInfo {
                match self {
                    $(Self::$variant => FormatInfo {
                        name: $name,
                        kind: FileKind::$kind,
                        extensions: &[$($extension),+],
                        is_supported: $is_supported,
                    },)+
                }
            }
        }
    };
}

define_formats! {
    Csv:     "CSV",     Table, ["csv"],                 cfg!(feature = "csv");
    Tsv:     "TSV",     Table, ["tsv"],                 cfg!(feature = "csv");
    GeoJson: "GeoJSON", Map,   ["geojson", "json", "geojsonl", "geojsons", "geojsonseq", "jsonl",
                                "ndjson", "ndgeojson"], cfg!(feature = "geojson");
    Gltf:    "glTF",    Model, ["gltf", "glb", "vrm"],  cfg!(feature = "gltf");
    Obj:     "OBJ",     Model, ["obj"],                 cfg!(feature = "obj");
    Stl:     "STL",     Model, ["stl"],                 cfg!(feature = "stl");
    Ply:     "PLY",     Model, ["ply"],                 cfg!(feature = "ply");
    Png:     "PNG",     Image, ["png"],                 cfg!(feature = "png");
    Apng:    "APNG",    Image, ["apng"],                cfg!(feature = "png");
    Jpeg:    "JPEG",    Image, ["jpg", "jpeg"],         cfg!(feature = "jpeg");
    WebP:    "WebP",    Image, ["webp"],                cfg!(feature = "webp");
    Gif:     "GIF",     Image, ["gif"],                 cfg!(feature = "gif");
    Npy:     "NPY",     Array, ["npy"],                 cfg!(feature = "npy");
    Pfm:     "PFM",     Array, ["pfm"],                 cfg!(feature = "pfm");
    // Recognized so that callers can report them by name instead of parsing them as tables.
    Blender: "Blender", Model, ["blend"],               false;
    Collada: "COLLADA", Model, ["dae"],                 false;
    Draco:   "Draco",   Model, ["drc"],                 false;
    Fbx:     "FBX",     Model, ["fbx"],                 false;
    Iges:    "IGES",    Model, ["iges", "igs"],         false;
    Off:     "OFF",     Model, ["off"],                 false;
    Step:    "STEP",    Model, ["step", "stp"],         false;
    ThreeDs: "3DS",     Model, ["3ds"],                 false;
    ThreeMf: "3MF",     Model, ["3mf"],                 false;
    Usd:     "USD",     Model, ["usd", "usdc", "usdz"], false;
}

impl FileFormat {
    /// Looks up an extension, given without its dot. The match is case-insensitive.
    pub fn from_extension(extension: impl AsRef<OsStr>) -> Option<Self> {
        let is_match = |candidate: &&str| extension.as_ref().eq_ignore_ascii_case(candidate);
        Self::ALL.iter().copied().find(|format| format.extensions().iter().any(is_match))
    }

    /// Looks up the extension of an input file, ignoring a `.gz` suffix, since all readers
    /// decompress gzip. The match is case-insensitive.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let file_name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        Self::from_extension(file_name.trim_end_matches(".gz").rsplit_once('.')?.1)
    }

    /// The conventional name, such as `glTF`.
    pub const fn name(self) -> &'static str {
        self.info().name
    }

    /// What the format stores.
    pub const fn kind(self) -> FileKind {
        self.info().kind
    }

    /// The extensions, in lowercase and without a dot. There is at least one, and the first is
    /// the canonical one.
    pub const fn extensions(self) -> &'static [&'static str] {
        self.info().extensions
    }

    /// Whether this build has a reader (for tables, maps and models) or an encoder (for images
    /// and arrays). A format whose cargo feature is disabled is not supported.
    pub const fn is_supported(self) -> bool {
        self.info().is_supported
    }

    /// Whether one file can store several frames. An animated PNG may be named `.png`.
    pub const fn can_store_animation(self) -> bool {
        matches!(self, Self::Png | Self::Apng | Self::Gif)
    }

    /// Whether a file can store a depth map.
    pub const fn can_store_depth(self) -> bool {
        matches!(self, Self::Npy | Self::Pfm | Self::Png)
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
