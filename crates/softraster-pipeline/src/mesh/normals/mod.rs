//! Vertex normal generation with a crease angle.
//!
//! Most positions of a typical mesh are smooth, and two passes over the triangles compute their
//! normals. Only the triangle corners on creases are sorted by position. The mesh is updated in
//! place: each vertex keeps its index for its first normal, and a duplicate is appended for each
//! additional normal.

mod atan;
mod creases;
mod weld;

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::attributes::Topology;
use super::geometry::Mesh;
use crate::Error;
use atan::approx_atan2;
use creases::{NormalSmoother, VertexAdjacency};
use weld::position_id;

/// The approximate maximum number of corners sorted per pass, which bounds the working memory.
const CORNERS_PER_PASS: usize = 4 << 20;
/// Limits the number of passes, because each pass scans all corners.
const MAX_PASSES: usize = 16;

impl Mesh {
    /// Returns the mesh with vertex normals computed from its faces, replacing any existing
    /// normals.
    ///
    /// Faces that share a vertex, by index or only by position, are smoothed where their normals
    /// differ by less than `crease_angle` radians, and keep a sharp edge elsewhere. Each face is
    /// weighted by its area times its angle at the vertex, so that a wide face stays flat next to a
    /// narrow bevel. Adjacent faces with opposite winding are also smoothed, and each gets a normal
    /// on its front side. Vertices are split and welded as needed, and the triangle order is
    /// preserved. Point and line meshes are returned unchanged.
    ///
    /// # Errors
    /// Fails if the result requires more than [`Mesh::MAX_INDEXED`] vertices.
    pub fn with_computed_normals(mut self, crease_angle: f32) -> Result<Self, Error> {
        if self.topology != Topology::Triangles {
            return Ok(self);
        }
        let corner_count = 3 * self.primitive_count();
        if i32::try_from(corner_count.max(self.positions.len())).is_err() {
            return Err(Error::Mesh(format!(
                "index count {corner_count} or the vertex count exceeds i32::MAX"
            )));
        }
        self.normals = None;
        self.morph_targets.iter_mut().for_each(|target| Arc::make_mut(target).normals.clear());
        let (mut indices, position_ids) = self.weld();
        let (vertex_count, crease_angle) =
            (self.positions.len(), f64::from(crease_angle.clamp(0.0, PI)));
        let (mut normals, is_creased) =
            self.compute_average_normals(indices.as_chunks().0, &position_ids, crease_angle);
        normals = match &position_ids[..] {
            [] => normals,
            position_ids => position_ids.iter().map(|&id| normals[id as usize]).collect(),
        };

        let positions_per_pass = vertex_count
            .div_ceil(corner_count.div_ceil(CORNERS_PER_PASS).clamp(1, MAX_PASSES))
            .max(1);
        for (first_id, is_creased) in
            (0..).step_by(positions_per_pass).zip(is_creased.chunks(positions_per_pass))
        {
            let adjacency = VertexAdjacency::new(&indices, &position_ids, first_id, is_creased);
            let smoother = NormalSmoother {
                positions: &self.positions,
                triangles: indices.as_chunks().0,
                min_cosine: libm::cos(crease_angle) - 1e-6,
            };
            for updates in smoother.smooth_positions(&adjacency) {
                updates
                    .assigned
                    .iter()
                    .for_each(|&(vertex, normal)| normals[vertex as usize] = normal);
                for (corner, duplicate_index) in updates.remapped_corners {
                    indices[corner as usize] = normals.len() as u32 + duplicate_index;
                }
                normals.extend(updates.duplicates.iter().map(|duplicate| duplicate.1));
                self.append_duplicates(&updates.duplicates);
            }
        }
        let positions = Arc::unwrap_or_clone(self.positions);
        let Self { positions, indices, .. } = Self::indexed(self.topology, positions, indices)?;
        Self { positions, indices, ..self }.with_normals(normals)
    }

    /// Returns the weighted average normal at each position ID, and whether the position may lie on
    /// a crease. If all incident faces are within half of `crease_angle` of the average, every pair
    /// of faces is within `crease_angle`, so the position is smooth.
    fn compute_average_normals(
        &self,
        triangles: &[[u32; 3]],
        position_ids: &[u32],
        crease_angle: f64,
    ) -> (Vec<Vec3>, Vec<bool>) {
        // Normalizing by the mesh size makes `f32` sufficient. A face that still underflows is
        // flagged as creased, and handled by the `f64` path.
        let scale = self.bounds.size().max_element().recip() as f32;
        let edge_vectors = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            [(b - a) * scale, (c - b) * scale, (a - c) * scale]
        };
        let mut averages = vec![Vec3::ZERO; self.positions.len()];
        for triangle in triangles {
            let [ab, bc, ca] = edge_vectors(triangle);
            let cross = ab.cross(bc);
            let area = cross.length();
            if area > 0.0 && area.is_finite() {
                let [first, second] = [ca.dot(ab), ab.dot(bc)].map(|dot| approx_atan2(area, -dot));
                for (&vertex, angle) in triangle.iter().zip([first, second, PI - first - second]) {
                    averages[position_id(vertex, position_ids)] += cross * angle;
                }
            }
        }
        averages
            .iter_mut()
            .for_each(|average| *average = average.as_dvec3().normalize_or(DVec3::Z).as_vec3());

        let (mut is_creased, min_cosine) =
            (vec![false; averages.len()], libm::cos(crease_angle / 2.0) as f32);
        for triangle in triangles {
            let [ab, bc, _] = edge_vectors(triangle);
            let cross = ab.cross(bc);
            let min_dot = min_cosine * cross.length();
            for id in triangle.map(|vertex| position_id(vertex, position_ids)) {
                is_creased[id] |= !(min_dot > 0.0 && cross.dot(averages[id]) >= min_dot);
            }
        }
        (averages, is_creased)
    }

    /// Appends a copy of every attribute except the normal for each source vertex in `duplicates`.
    fn append_duplicates(&mut self, duplicates: &[(u32, Vec3)]) {
        fn append<T: Copy>(values: &mut Vec<T>, duplicates: &[(u32, Vec3)]) {
            for &(source, _) in if values.is_empty() { &[] } else { duplicates } {
                values.push(values[source as usize]);
            }
        }
        append(Arc::make_mut(&mut self.positions), duplicates);
        self.tangents.iter_mut().for_each(|values| append(Arc::make_mut(values), duplicates));
        self.colors.iter_mut().for_each(|values| append(Arc::make_mut(values), duplicates));
        self.uvs.iter_mut().flatten().for_each(|values| append(Arc::make_mut(values), duplicates));
        self.influences.iter_mut().for_each(|values| append(Arc::make_mut(values), duplicates));
        for target in self.morph_targets.iter_mut().map(Arc::make_mut) {
            append(&mut target.positions, duplicates);
            append(&mut target.tangents, duplicates);
        }
    }
}
