//! Conversion of the multi-indexed polygon meshes of OBJ and PLY to single-indexed [`Mesh`]es.
//!
//! A *corner* is one face's use of a vertex. In these formats each corner has a separate index for
//! each attribute, whereas a [`Mesh`] has one index for all attributes.

mod normals;
mod triangulate;
mod unify;

use std::sync::Arc;

use rayon::prelude::*;
use softraster::glam::{DVec3, Vec2, Vec3};
use softraster::{
    AlphaMode, Color, CullMode, Material, MaterialMap, Mesh, Node, Part, Topology, UvSet,
};

use super::Result;
use super::attributes::{references_all_vertices, with_attribute};
use super::defaults::with_default_normals;

/// The attribute index of a corner that lacks the attribute.
pub(super) const NO_INDEX: u32 = u32::MAX;
/// The number of faces in one parallel task.
const BATCH_LEN: usize = 8192;

/// The values of one attribute, and the index into them of each corner.
#[derive(Default)]
pub(super) struct IndexedAttribute<T> {
    pub(super) values: Vec<T>,
    /// One per corner. If empty, `values` is either empty or indexed like the positions.
    pub(super) indices: Vec<u32>,
}

impl<T: Copy> IndexedAttribute<T> {
    /// Returns the index into `values` for `corner`, or [`NO_INDEX`] if it is out of range.
    fn index_at(&self, corner: usize, position_index: u32) -> u32 {
        let index = *self.indices.get(corner).unwrap_or(&position_index);
        if (index as usize) < self.values.len() { index } else { NO_INDEX }
    }

    /// Returns the values at `indices`, with `default` for [`NO_INDEX`]. Returns `None` if every
    /// index is [`NO_INDEX`].
    fn gather(&self, indices: impl Iterator<Item = u32> + Clone, default: T) -> Option<Vec<T>> {
        let get_value = |index: u32| *self.values.get(index as usize).unwrap_or(&default);
        indices.clone().any(|index| index != NO_INDEX).then(|| indices.map(get_value).collect())
    }

    /// Returns `values` if there is exactly one per position.
    fn into_per_vertex(self, position_count: usize) -> Option<Vec<T>> {
        Some(self.values).filter(|values| values.len() == position_count)
    }
}

/// A list of lines or points with one material.
pub(super) struct PrimitiveList<M = u32> {
    pub(super) topology: Topology,
    pub(super) material: M,
    pub(super) position_indices: Vec<u32>,
}

/// The geometry of an OBJ or PLY file. Without faces, lines or points, it is a point cloud.
#[derive(Default)]
pub(super) struct PolygonMesh {
    /// The origin that `positions` are relative to.
    pub(super) origin: DVec3,
    pub(super) positions: Vec<Vec3>,
    /// One per corner, in face order. All are in range, as are those in `lines_and_points`.
    pub(super) position_indices: Vec<u32>,
    /// The number of corners of each face. If empty, `position_indices` is a triangle list.
    pub(super) face_sizes: Vec<u32>,
    /// One per face. If empty, every face has material 0.
    pub(super) material_indices: Vec<u32>,
    pub(super) normals: IndexedAttribute<Vec3>,
    pub(super) uvs: IndexedAttribute<Vec2>,
    pub(super) colors: IndexedAttribute<Color>,
    pub(super) lines_and_points: Vec<PrimitiveList>,
}

impl PolygonMesh {
    /// Builds a node with one part for each combination of topology and material in use.
    pub(super) fn into_node(mut self, materials: &[Material]) -> Result<Node> {
        let origin = self.origin;
        let is_textured =
            |material: &Material| maps_mut(&mut material.clone()).iter().any(|map| map.is_some());
        if !materials.iter().any(is_textured) {
            self.uvs = IndexedAttribute::default();
        }
        let cull = if self.has_reversed_duplicates() { CullMode::Back } else { CullMode::None };
        self.triangulate()?;
        let mut meshes = Vec::new();
        for list in std::mem::take(&mut self.lines_and_points) {
            meshes.push((self.build_line_or_point_mesh(&list)?, list.material));
        }
        if !self.position_indices.is_empty() {
            meshes.extend(self.into_triangle_meshes(materials.len())?);
        } else if meshes.is_empty() {
            meshes.push((self.into_point_cloud()?, 0));
        }
        let parts = meshes.into_iter().map(|(mesh, material_index)| {
            build_part(mesh, Material { cull, ..materials[material_index as usize].clone() })
        });
        Ok(Node { parts: parts.collect(), ..Node::default() }.at(origin))
    }

    /// Returns whether each face is followed by a copy with reversed winding, as in a "two-sided"
    /// export. Without back-face culling, the copies would z-fight.
    fn has_reversed_duplicates(&self) -> bool {
        let mut remaining = &self.position_indices[..];
        let mut next_face = |size: u32| {
            let indices = remaining.split_off(..size as usize).unwrap_or_default();
            indices.iter().map(|&index| self.positions[index as usize])
        };
        let (pairs, unpaired) = self.face_sizes.as_chunks();
        !pairs.is_empty()
            && unpaired.is_empty()
            && pairs.iter().all(|&[front_size, back_size]| {
                let (front, reversed) = (next_face(front_size), next_face(back_size).rev());
                let first = front.clone().next();
                let offset = reversed.clone().position(|position| Some(position) == first);
                offset.is_some_and(|offset| {
                    front.eq(reversed.clone().cycle().skip(offset).take(reversed.len()))
                })
            })
    }

    fn into_point_cloud(mut self) -> Result<Mesh> {
        // Some exporters write zero vectors when they have no normals.
        if !self.normals.values.iter().any(|normal| normal.length_squared() > 0.0) {
            self.normals = IndexedAttribute::default();
        }
        self.into_single_mesh(Topology::Points)
    }

    fn build_line_or_point_mesh(&self, list: &PrimitiveList) -> Result<Mesh> {
        let indices = list.position_indices.iter().copied();
        let positions = indices.clone().map(|index| self.positions[index as usize]).collect();
        let has_vertex_colors = self.colors.indices.is_empty() && !self.colors.values.is_empty();
        let colors = has_vertex_colors.then(|| self.colors.gather(indices, Color::WHITE));
        with_attribute(Mesh::new(list.topology, positions), colors.flatten(), Mesh::with_colors)
    }

    /// Returns one mesh for each material in use, with the material's index.
    fn into_triangle_meshes(mut self, material_count: usize) -> Result<Vec<(Mesh, u32)>> {
        let first_material = self.material_indices.first().copied().unwrap_or(0);
        // An unreferenced vertex must not reach a mesh, where it would enlarge the bounding box.
        let is_single_mesh = self.material_indices.iter().all(|&index| index == first_material)
            && self.uvs.indices.is_empty()
            && self.colors.indices.is_empty()
            && references_all_vertices(&self.position_indices, self.positions.len());
        if is_single_mesh && self.normals.values.is_empty() {
            let mesh = self.into_single_mesh(Topology::Triangles)?;
            return Ok(vec![(with_default_normals(mesh)?, first_material)]);
        }
        self.repair_normals()?;
        if is_single_mesh && self.normals.indices.is_empty() {
            return Ok(vec![(self.into_single_mesh(Topology::Triangles)?, first_material)]);
        }
        let mut triangles_by_material = vec![Vec::new(); material_count];
        for triangle in 0..self.position_indices.len() / 3 {
            let material_index = *self.material_indices.get(triangle).unwrap_or(&0);
            triangles_by_material[material_index as usize].push(triangle as u32);
        }
        let groups = triangles_by_material.par_iter().enumerate();
        let groups = groups.filter(|(_, triangles)| !triangles.is_empty());
        let new_chain_heads = || vec![NO_INDEX; self.positions.len()];
        let meshes =
            groups.map_init(new_chain_heads, |chain_heads, (material_index, triangles)| {
                Ok((self.unify_indices(triangles, chain_heads)?, material_index as u32))
            });
        meshes.collect()
    }

    /// Moves all positions into one mesh, with each attribute that has one value per position.
    fn into_single_mesh(self, topology: Topology) -> Result<Mesh> {
        let count = self.positions.len();
        let mesh = match topology {
            Topology::Triangles => Mesh::indexed(topology, self.positions, self.position_indices)?,
            _ => Mesh::new(topology, self.positions),
        };
        with_vertex_attributes(
            mesh,
            self.normals.into_per_vertex(count),
            self.uvs.into_per_vertex(count),
            self.colors.into_per_vertex(count),
        )
    }
}

fn with_vertex_attributes(
    mesh: Mesh,
    normals: Option<Vec<Vec3>>,
    uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<Color>>,
) -> Result<Mesh> {
    let mesh = with_attribute(mesh, normals, Mesh::with_normals)?;
    let mesh = with_attribute(mesh, uvs, |mesh, uvs| mesh.with_uvs(UvSet::First, uvs))?;
    with_attribute(mesh, colors, Mesh::with_colors)
}

/// Returns the texture slots that the OBJ and PLY readers fill.
fn maps_mut(material: &mut Material) -> [&mut Option<MaterialMap>; 3] {
    [&mut material.color_map, &mut material.emissive_map, &mut material.normal_map]
}

/// Adapts `material` to `mesh`: removes the textures if the mesh has no texture coordinates, and
/// enables blending if its vertex colors are translucent.
fn build_part(mesh: Mesh, mut material: Material) -> Part {
    if mesh.uvs(UvSet::First).is_none() {
        maps_mut(&mut material).into_iter().for_each(|map| *map = None);
    }
    // Exporters that do not use alpha write a constant 255, 0 or 1. A nearly opaque mesh is also
    // drawn opaque, because blended triangles are not depth-sorted.
    let alphas = mesh.colors().unwrap_or_default().iter().map(|color| color.a);
    if alphas.clone().any(|alpha| alpha < 240) && alphas.clone().any(|alpha| alpha > 1) {
        material.alpha = AlphaMode::Blend;
    }
    Part { mesh, material: Arc::new(material) }
}
