//! Vertex welding: merges identical vertices and identifies coincident positions.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use glam::Vec3;

use crate::Color;
use crate::mesh::geometry::Mesh;

impl Mesh {
    /// Welds identical vertices if the mesh has no attributes other than positions and colors.
    ///
    /// Moves the index buffer out of the mesh, and returns the buffer with the position ID of each
    /// vertex. The ID list is empty if the positions are known to be distinct.
    pub(super) fn weld(&mut self) -> (Vec<u32>, Vec<u32>) {
        let (corner_count, indices) = (3 * self.primitive_count(), self.indices.take());
        let mut indices = indices.map(Arc::unwrap_or_clone);
        let can_weld = self.tangents.is_none()
            && self.uvs.iter().all(Option::is_none)
            && self.influences.is_empty()
            && self.morph_targets.is_empty();
        if can_weld {
            let mut ids = assign_unique_ids(&self.positions, self.colors());
            retain_first_occurrences(&mut self.positions, &ids);
            self.colors.iter_mut().for_each(|colors| retain_first_occurrences(colors, &ids));
            indices.iter_mut().flatten().for_each(|index| *index = ids[*index as usize]);
            ids.truncate(corner_count);
            indices.get_or_insert(ids);
        }
        let are_distinct = can_weld && self.colors.is_none();
        let position_ids =
            if are_distinct { Vec::new() } else { assign_unique_ids(&self.positions, None) };
        (indices.unwrap_or_else(|| (0..corner_count as u32).collect()), position_ids)
    }
}

/// Returns an ID for each vertex. Identical vertices get the same ID, and IDs are assigned in order
/// of first occurrence.
fn assign_unique_ids(positions: &[Vec3], colors: Option<&[Color]>) -> Vec<u32> {
    let key = |vertex: usize| -> u128 {
        // Adding zero converts -0.0 to 0.0, so that both have the same key.
        let [x, y, z] = (positions[vertex] + 0.0).to_array().map(f32::to_bits);
        bytemuck::cast([x, y, z, colors.map_or(0, |colors| colors[vertex].to_u32())])
    };
    // A fixed-capacity hash table with linear probing. Each slot holds 0 if empty, or 1 + the index
    // of the first vertex with a given key.
    let (mut table, hasher) = (vec![0_u32; positions.len() * 3 / 2 + 1], RandomState::default());
    let (mut ids, mut next_ids) = (Vec::with_capacity(positions.len()), 0..);
    for vertex in 0..positions.len() {
        let vertex_key = key(vertex);
        let mut slot = (((hasher.hash_one(vertex_key) >> 32) * table.len() as u64) >> 32) as usize;
        while table[slot] != 0 && key(table[slot] as usize - 1) != vertex_key {
            slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
        }
        if table[slot] == 0 {
            table[slot] = vertex as u32 + 1;
            ids.extend(next_ids.next());
        } else {
            ids.push(ids[table[slot] as usize - 1]);
        }
    }
    ids
}

/// Compacts `values` to the first element with each ID in `ids`.
fn retain_first_occurrences<T: Copy>(values: &mut Arc<Vec<T>>, ids: &[u32]) {
    let (values, mut unique_count) = (Arc::make_mut(values), 0);
    for (vertex, &id) in ids.iter().enumerate() {
        values[unique_count] = values[vertex];
        unique_count += usize::from(id as usize == unique_count);
    }
    values.truncate(unique_count);
    values.shrink_to_fit();
}

/// Returns the position ID of `vertex`. A vertex beyond the end of `position_ids` uses its index as
/// the ID.
pub(super) fn position_id(vertex: u32, position_ids: &[u32]) -> usize {
    *position_ids.get(vertex as usize).unwrap_or(&vertex) as usize
}
