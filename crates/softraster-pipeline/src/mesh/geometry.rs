//! The [`Mesh`] type: validated vertex attributes and indices.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::attributes::{Influence, MorphTarget, Topology, UvSet};
use super::bounds::Bounds;
use crate::{Color, Error};

/// An optional per-vertex attribute array, shared between clones of a mesh.
type Attribute<T> = Option<Arc<Vec<T>>>;

/// 3D points, lines or triangles with optional vertex attributes. Cheap to clone.
///
/// A mesh is validated on construction, so drawing cannot fail.
///
/// ```
/// use softraster::glam::vec3;
/// use softraster::{Color, Mesh, Topology};
///
/// let vertices = vec![vec3(0., 0., 0.), vec3(1., 0., 0.), vec3(1., 1., 0.), vec3(0., 1., 0.)];
/// let square = Mesh::indexed(Topology::Triangles, vertices.clone(), vec![0, 1, 2, 0, 2, 3])?
///     .with_colors(vec![Color::RED, Color::GREEN, Color::BLUE, Color::WHITE])?;
/// assert_eq!(square.primitive_count(), 2);
/// assert!(Mesh::indexed(Topology::Lines, vertices, vec![0, 4]).is_err());
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Mesh {
    pub(super) topology: Topology,
    pub(super) positions: Arc<Vec<Vec3>>,
    pub(super) bounds: Bounds,
    pub(super) indices: Option<Arc<Vec<u32>>>,
    pub(super) normals: Attribute<Vec3>,
    pub(super) tangents: Attribute<Vec4>,
    pub(super) colors: Attribute<Color>,
    pub(super) uvs: [Attribute<Vec2>; 2],
    pub(super) influences: Vec<Arc<Vec<Influence>>>,
    pub(super) morph_targets: Vec<Arc<MorphTarget>>,
}

impl Mesh {
    /// The maximum vertex count of an indexed mesh.
    pub const MAX_INDEXED: usize = 1 << 30;

    /// Creates a non-indexed mesh. Trailing vertices that do not complete a primitive are not
    /// drawn.
    pub fn new(topology: Topology, positions: Vec<Vec3>) -> Self {
        let bounds = Bounds::from_positions(&positions);
        Self { topology, bounds, positions: positions.into(), ..Self::default() }
    }

    /// Creates an indexed mesh, whose primitives are assembled from `indices`.
    ///
    /// # Errors
    /// Fails if an index is out of range, `indices.len()` is not a multiple of the vertex count per
    /// primitive, or `positions` has more than [`Mesh::MAX_INDEXED`] elements.
    pub fn indexed(
        topology: Topology,
        positions: Vec<Vec3>,
        indices: Vec<u32>,
    ) -> Result<Self, Error> {
        let (vertex_count, primitive_size, limit) =
            (positions.len(), topology.corners(), Self::MAX_INDEXED);
        let message = match indices.iter().copied().max() {
            _ if vertex_count > limit => {
                format!("vertex count {vertex_count} exceeds the limit of {limit}")
            }
            _ if !indices.len().is_multiple_of(primitive_size) => {
                format!("index count {} is not a multiple of {primitive_size}", indices.len())
            }
            Some(index) if index as usize >= vertex_count => {
                format!("index {index} is out of range for {vertex_count} vertices")
            }
            _ => {
                return Ok(Self {
                    indices: Some(indices.into()),
                    ..Self::new(topology, positions)
                });
            }
        };
        Err(Error::Mesh(message))
    }

    /// Returns the mesh with the per-vertex `normals`.
    ///
    /// # Errors
    /// Fails unless there is exactly one element per vertex, as do the other attribute setters.
    pub fn with_normals(self, normals: Vec<Vec3>) -> Result<Self, Error> {
        Ok(Self { normals: Some(self.validate_attribute("normals", normals)?), ..self })
    }

    /// Returns the mesh with the per-vertex `tangents`, which point along increasing u. As in glTF,
    /// the bitangent `normal × tangent * w` points toward the top of the texture. Normal mapping
    /// also works without tangents.
    pub fn with_tangents(self, tangents: Vec<Vec4>) -> Result<Self, Error> {
        Ok(Self { tangents: Some(self.validate_attribute("tangents", tangents)?), ..self })
    }

    /// Returns the mesh with the per-vertex `colors`.
    pub fn with_colors(self, colors: Vec<Color>) -> Result<Self, Error> {
        Ok(Self { colors: Some(self.validate_attribute("colors", colors)?), ..self })
    }

    /// Returns the mesh with `uvs` as texture coordinate set `set`. (0, 0) is the top-left corner
    /// of the texture.
    pub fn with_uvs(mut self, set: UvSet, uvs: Vec<Vec2>) -> Result<Self, Error> {
        self.uvs[set as usize] = Some(self.validate_attribute("uvs", uvs)?);
        Ok(self)
    }

    /// Returns the mesh without vertex colors.
    pub fn without_colors(self) -> Self {
        Self { colors: None, ..self }
    }

    pub(super) fn validate_attribute<T>(
        &self,
        name: &str,
        values: Vec<T>,
    ) -> Result<Arc<Vec<T>>, Error> {
        self.check_attribute_len(name, values.len()).map(|()| values.into())
    }

    pub(super) fn check_attribute_len(&self, name: &str, actual_len: usize) -> Result<(), Error> {
        match self.positions.len() {
            vertex_count if vertex_count == actual_len => Ok(()),
            vertex_count => Err(Error::Mesh(format!(
                "attribute {name} has {actual_len} elements, expected {vertex_count}"
            ))),
        }
    }

    /// Returns the primitive topology.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Returns the number of points, lines or triangles.
    pub fn primitive_count(&self) -> usize {
        self.indices().map_or(self.positions.len(), <[u32]>::len) / self.topology.corners()
    }

    /// Returns the bounding box of the finite positions.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Returns the vertex positions.
    #[inline]
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Returns the indices, or `None` for a non-indexed mesh.
    #[inline]
    pub fn indices(&self) -> Option<&[u32]> {
        attribute_slice(&self.indices)
    }

    /// Returns the vertex normals, if present.
    #[inline]
    pub fn normals(&self) -> Option<&[Vec3]> {
        attribute_slice(&self.normals)
    }

    /// Returns the vertex tangents, if present.
    #[inline]
    pub fn tangents(&self) -> Option<&[Vec4]> {
        attribute_slice(&self.tangents)
    }

    /// Returns the vertex colors, if present.
    #[inline]
    pub fn colors(&self) -> Option<&[Color]> {
        attribute_slice(&self.colors)
    }

    /// Returns texture coordinate set `set`, if present.
    #[inline]
    pub fn uvs(&self, set: UvSet) -> Option<&[Vec2]> {
        attribute_slice(&self.uvs[set as usize])
    }
}

fn attribute_slice<T>(attribute: &Attribute<T>) -> Option<&[T]> {
    attribute.as_deref().map(Vec::as_slice)
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (primitive_count, vertex_count) = (self.primitive_count(), self.positions.len());
        write!(f, "Mesh({primitive_count} {:?}, {vertex_count} vertices)", self.topology)
    }
}
