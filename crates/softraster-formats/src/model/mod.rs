//! 3D model readers: glTF 2.0 and GLB, OBJ with MTL, STL and PLY, each optionally gzipped.
//!
//! ```no_run
//! use softraster::{Camera, Image, Pipeline};
//! use softraster_formats::model::{Model, Options};
//!
//! let Model { world, .. } = Model::load("duck.glb", &Options::default())?;
//! let camera = Camera::looking_at([1.0, 0.5, 1.0], [0.0; 3]).framing(world.bounds(), 1.0);
//! let mut image = Image::new(512, 512)?;
//! world.draw(&mut Pipeline::multisampled(), &mut image.canvas(), &camera);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The readers get external buffers, material libraries and textures from a [`ResourceResolver`].
//! [`Model::load`] uses a [`DirectoryResolver`]. [`Model::read_with`] accepts any resolver, such
//! as a [`MemoryResolver`].

mod attributes;
mod contents;
mod context;
mod defaults;
mod error;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod merge;
#[cfg(feature = "obj")]
mod obj;
mod options;
mod origin;
#[cfg(feature = "ply")]
mod ply;
mod polygon;
mod polygon_mesh;
mod references;
mod resolver;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "_textures")]
mod texture;
mod tokenizer;
mod warning;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use softraster::glam::DVec3;
use softraster::{Animation, Node, NodeId, World};

use contents::Contents;
use context::ReadContext;
pub use error::Error;
use error::Result;
pub use format::Format;
pub use options::Options;
pub use references::References;
pub use resolver::{
    DirectoryResolver, MemoryResolver, ResolveError, Resource, ResourceName, ResourceResolver,
};
pub use warning::{Missing, Warning};

use crate::limits::MAX_MODEL_BYTES;
use crate::stream::check_len;

/// The scene, animations and metadata of a model file.
///
/// ```
/// use softraster_formats::model::{Format, Model, Options};
///
/// let square = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4";
/// let model = Model::read(square.as_bytes(), Format::Obj, &Options::default())?;
/// assert_eq!(model.world.bounds().size().to_array(), [2.0, 2.0, 0.0]);
/// # Ok::<(), softraster_formats::model::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The scene graph, in the file's coordinate system. To preserve `f32` precision, a mesh far
    /// from the origin is recentered, and its node's transform restores the offset.
    pub world: World,
    /// The up axis of `world`, as a unit vector. See [`Format::up`].
    pub up: DVec3,
    /// The length of one `world` unit in meters: `Some(1.0)` for glTF, and `None` for OBJ, STL and
    /// PLY, which define no unit.
    pub meters_per_unit: Option<f64>,
    /// The animations, in file order.
    pub animations: Vec<Animation>,
    /// The camera name, which may be empty, and the id of each node that has a camera.
    pub cameras: Vec<(String, NodeId)>,
    /// The files on disk that the model refers to. Empty with a [`MemoryResolver`].
    pub references: References,
    /// The non-fatal problems found while reading, such as missing textures.
    pub warnings: Vec<Warning>,
}

impl Default for Model {
    /// Returns an empty model with +Y up and no unit.
    fn default() -> Self {
        Self {
            world: World::default(),
            up: DVec3::Y,
            meters_per_unit: None,
            animations: Vec::new(),
            cameras: Vec::new(),
            references: References::default(),
            warnings: Vec::new(),
        }
    }
}

impl Model {
    /// Reads the model file at `path` and the files that it refers to. After symbolic links are
    /// resolved, each referenced file must be in or below the model's directory or one of
    /// [`Options::assets`]. Nothing is fetched from a network.
    ///
    /// # Errors
    /// If the file is unreadable or invalid, exceeds a limit, or has no geometry. A missing texture
    /// or material is not an error; it is reported in [`Model::warnings`].
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (path, format) = (path.as_ref(), options.select_format(path.as_ref())?);
        let mut file = File::open(path)?;
        let len = file.metadata()?.len();
        let resolver = DirectoryResolver::for_model(path, &options.assets);
        Self::read_sized(&mut file, len, format, options, &resolver)
    }

    /// Reads a model from `stream`. A stream has no directory, so referenced files are searched for
    /// only in [`Options::assets`].
    ///
    /// # Errors
    /// As for [`Model::load`].
    pub fn read(stream: impl Read + Send, format: Format, options: &Options) -> Result<Self> {
        Self::read_with(stream, format, options, &DirectoryResolver::new(&options.assets))
    }

    /// Reads a model from `stream`, and gets every buffer, material library and texture that it
    /// refers to from `resolver`. [`Options::assets`] is ignored.
    ///
    /// ```
    /// use softraster::Color;
    /// use softraster_formats::model::{Format, MemoryResolver, Model, Options};
    ///
    /// let mut resolver = MemoryResolver::new();
    /// resolver.insert("paint.mtl", b"newmtl red\nKd 1 0 0");
    ///
    /// let obj = "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    /// let model = Model::read_with(obj.as_bytes(), Format::Obj, &Options::default(), &resolver)?;
    /// let (_, node) = model.world.nodes().next().unwrap();
    /// assert_eq!(node.parts[0].material.color, Color::RED.to_linear());
    /// # Ok::<(), softraster_formats::model::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Model::load`].
    pub fn read_with(
        mut stream: impl Read + Send,
        format: Format,
        options: &Options,
        resolver: &dyn ResourceResolver,
    ) -> Result<Self> {
        Self::read_sized(&mut stream, 0, format, options, resolver)
    }

    /// `len` is the byte length of `stream`, or 0 if unknown. This function is not generic, so that
    /// the decoders are compiled once for all stream types.
    fn read_sized(
        stream: &mut (dyn Read + Send),
        len: u64,
        format: Format,
        options: &Options,
        resolver: &dyn ResourceResolver,
    ) -> Result<Self> {
        check_len(len, MAX_MODEL_BYTES)?;
        let context = ReadContext::new(resolver, options);
        let read = match format {
            #[cfg(feature = "gltf")]
            Format::Gltf => gltf::read_model,
            #[cfg(feature = "obj")]
            Format::Obj => obj::read_model,
            #[cfg(feature = "stl")]
            Format::Stl => stl::read_model,
            #[cfg(feature = "ply")]
            Format::Ply => ply::read_model,
            #[allow(unreachable_patterns, reason = "reachable if a format is disabled")]
            _ => return Err(Error::DisabledFormat(format)),
        };
        let model = read(stream, len, &context)?;
        if !model.has_geometry() {
            return Err(Error::Empty);
        }
        let (references, warnings) = (resolver.references(), context.into_warnings());
        Ok(Self { up: format.up(), references, warnings, ..model })
    }

    fn from_node(node: Node) -> Self {
        let mut model = Self::default();
        model.world.add(node);
        model
    }

    fn has_geometry(&self) -> bool {
        let mut parts = self.world.nodes().flat_map(|(_, node)| &node.parts);
        parts.any(|part| part.mesh.primitive_count() > 0 && !part.mesh.bounds().is_empty())
    }
}
