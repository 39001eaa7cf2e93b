//! Repair of missing and inverted normals.

use rayon::prelude::*;
use softraster::glam::Vec3;
use softraster::{Mesh, Topology};

use super::{BATCH_LEN, PolygonMesh};
use crate::model::Result;
use crate::model::defaults::CREASE_ANGLE;

/// The state of the three vertex normals of a triangle.
#[derive(Clone, Copy, PartialEq)]
enum NormalState {
    Valid,
    /// Their sum points away from the geometric normal.
    Inverted,
    /// At least one is absent, zero or NaN.
    Missing,
}

impl PolygonMesh {
    /// Computes normals for the triangles that lack them, and negates the normals that oppose their
    /// triangle's winding, which would light the wrong face. The mesh must be triangulated.
    pub(super) fn repair_normals(&mut self) -> Result<()> {
        let Self { positions, position_indices, normals, .. } = self;
        let triangles = position_indices.as_chunks::<3>().0.par_iter().with_min_len(BATCH_LEN);
        let states = triangles.enumerate().map(|(triangle, indices)| {
            let [a, b, c] = indices.map(|index| positions[index as usize].as_dvec3());
            let vertex_normals = [0, 1, 2]
                .map(|i| normals.index_at(3 * triangle + i, indices[i]))
                .map(|index| *normals.values.get(index as usize).unwrap_or(&Vec3::ZERO));
            let alignment = (b - a).cross(c - a).dot(vertex_normals.iter().sum::<Vec3>().into());
            match vertex_normals.iter().all(|normal| normal.length_squared() > 0.0) {
                true if alignment < 0.0 => NormalState::Inverted,
                true => NormalState::Valid,
                false => NormalState::Missing,
            }
        });
        let states: Vec<NormalState> = states.collect();
        if states.iter().all(|&state| state == NormalState::Valid) {
            return Ok(());
        }
        let mut computed = Mesh::default();
        if states.contains(&NormalState::Missing) {
            // Use all faces at once, so that no shading seam appears between two materials.
            computed =
                Mesh::indexed(Topology::Triangles, positions.clone(), position_indices.clone())?
                    .with_computed_normals(CREASE_ANGLE)?;
        }
        // The new `values` are the `count` originals, their negations, then the computed normals.
        let count = normals.values.len() as u32;
        let computed_indices = computed.indices().unwrap_or_default();
        let remap = |(corner, &position_index): (usize, &u32)| match states[corner / 3] {
            NormalState::Valid => normals.index_at(corner, position_index),
            NormalState::Inverted => count + normals.index_at(corner, position_index),
            NormalState::Missing => 2 * count + computed_indices[corner],
        };
        normals.indices = position_indices.iter().enumerate().map(remap).collect();
        normals.values.extend_from_within(..);
        normals.values[count as usize..].iter_mut().for_each(|normal| *normal = -*normal);
        normals.values.extend(computed.normals().unwrap_or_default());
        Ok(())
    }
}
