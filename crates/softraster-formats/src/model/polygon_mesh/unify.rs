//! Index unification: one vertex for each distinct combination of attribute indices.

use softraster::glam::{Vec2, Vec3};
use softraster::{Color, Mesh, Topology};

use super::{NO_INDEX, PolygonMesh, with_vertex_attributes};
use crate::model::Result;

/// The number of vertices at one position that are searched for a duplicate. The bound keeps the
/// cost linear at a high-valence position, such as the apex of a cone.
const MAX_CHAIN_SEARCH: usize = 8;

/// An entry of a chained hash table whose bucket is the position index.
struct Vertex {
    /// The indices of the position, the normal, the texture coordinates and the color.
    attribute_indices: [u32; 4],
    /// The previous vertex with the same position index, or [`NO_INDEX`].
    previous: u32,
}

impl PolygonMesh {
    /// Builds a single-indexed mesh from `triangles`. `chain_heads` is scratch memory for the last
    /// vertex created at each position; every element is [`NO_INDEX`] on entry and on return.
    pub(super) fn unify_indices(&self, triangles: &[u32], chain_heads: &mut [u32]) -> Result<Mesh> {
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut indices = Vec::with_capacity(3 * triangles.len());
        for corner in triangles.iter().flat_map(|&i| 3 * i as usize..3 * i as usize + 3) {
            let position_index = self.position_indices[corner];
            let attribute_indices = [
                position_index,
                self.normals.index_at(corner, position_index),
                self.uvs.index_at(corner, position_index),
                self.colors.index_at(corner, position_index),
            ];
            let head = &mut chain_heads[position_index as usize];
            let get_vertex = |index: u32| vertices.get(index as usize);
            let chain = std::iter::successors(Some(*head), |&i| Some(get_vertex(i)?.previous));
            let duplicate = chain.take(MAX_CHAIN_SEARCH).find(|&index| {
                get_vertex(index).is_some_and(|other| other.attribute_indices == attribute_indices)
            });
            indices.push(duplicate.unwrap_or_else(|| {
                vertices.push(Vertex { attribute_indices, previous: *head });
                *head = vertices.len() as u32 - 1;
                *head
            }));
        }
        let [position_indices, normal_indices, uv_indices, color_indices] =
            [0, 1, 2, 3].map(|i| vertices.iter().map(move |vertex| vertex.attribute_indices[i]));
        position_indices.clone().for_each(|index| chain_heads[index as usize] = NO_INDEX);
        let positions = position_indices.map(|index| self.positions[index as usize]).collect();
        with_vertex_attributes(
            Mesh::indexed(Topology::Triangles, positions, indices)?,
            self.normals.gather(normal_indices, Vec3::ZERO),
            self.uvs.gather(uv_indices, Vec2::ZERO),
            self.colors.gather(color_indices, Color::WHITE),
        )
    }
}
