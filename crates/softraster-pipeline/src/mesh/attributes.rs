//! The value types that describe the primitives and vertex attributes of a mesh.

use glam::Vec3;

/// How a mesh's vertices or indices are assembled into primitives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// A point list: one vertex per point.
    Points,
    /// A line list: two vertices per line.
    Lines,
    /// A triangle list: three vertices per triangle, counterclockwise when viewed from the front.
    #[default]
    Triangles,
}

impl Topology {
    /// Returns the number of vertices per primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}

/// One of a mesh's two sets of texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
#[non_exhaustive]
pub enum UvSet {
    #[default]
    First,
    Second,
}

/// The skinning weights of one vertex, for up to four joints. Weights are normalized to sum to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Indices into the joint list of a `Skin`. Out-of-range indices are ignored.
    pub joints: [u16; 4],
    /// The weight of each joint.
    pub weights: [f32; 4],
}

/// Per-vertex displacements, which are scaled by the target's weight and added to the mesh's
/// attributes. Any of the arrays may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}
