//! 3D geometry: meshes, bounding boxes, normal generation and deformation.

mod attributes;
mod bounds;
mod deform;
mod geometry;
mod normals;
mod procedural;

pub use attributes::{Influence, MorphTarget, Topology, UvSet};
pub use bounds::Bounds;
pub use deform::normal_matrix;
pub use geometry::Mesh;
