//! File formats for [`softraster`]: readers of models, tables and maps, and image encoders.
//!
//! | Module | Formats | Cargo features | Result |
//! | --- | --- | --- | --- |
//! | [`model`] | glTF, GLB, OBJ with MTL, STL, PLY | `gltf`, `obj`, `stl`, `ply` | A [`World`](softraster::World) and its animations |
//! | [`table`] | CSV, TSV | `csv` | Any number of points, segments or triangles |
//! | [`map`] | GeoJSON | `geojson` | Points, lines and polygons |
//! | [`encode`] | PNG, APNG, JPEG, WebP, GIF, NPY, PFM | `png`, `jpeg`, `webp`, `gif`, `npy`, `pfm` | Image, animation and depth map files |
//!
//! All features are enabled by default. Only the model features enable the `3d` feature of
//! `softraster`, and they decode every texture format regardless of the encoder features.
//! [`FileFormat`] maps file extensions to formats.
//!
//! Any input may be gzipped. A file that is corrupt or exceeds a limit gives a one-line error, in
//! which text from the file is quoted and escaped.

#![cfg_attr(
    not(feature = "default"),
    allow(dead_code, reason = "a shared helper or limit may serve only the disabled formats")
)]

#[cfg(feature = "csv")]
mod attribute;
#[cfg(feature = "csv")]
mod diagnostics;
#[cfg(feature = "_encoder")]
pub mod encode;
mod file_format;
#[cfg(feature = "_reader")]
mod limits;
#[cfg(feature = "geojson")]
pub mod map;
#[cfg(feature = "_reader")]
mod message;
#[cfg(feature = "_model")]
pub mod model;
#[cfg(feature = "_reader")]
mod stream;
#[cfg(feature = "csv")]
pub mod table;
#[cfg(feature = "_reader")]
mod text;

#[cfg(feature = "csv")]
pub use attribute::{Attribute, AttributeOptions, Category};
#[cfg(feature = "csv")]
pub use diagnostics::Faults;
#[cfg(feature = "csv")]
pub use encoding_rs::Encoding;
pub use file_format::{FileFormat, FileKind};
