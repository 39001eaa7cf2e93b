//! Per-corner normals at positions that may lie on a crease.
//!
//! A corner is one vertex of one triangle, identified by its offset in the index buffer.

use glam::{DVec3, Vec3};

use super::atan::approx_atan2;
use super::weld::position_id;
use crate::threads::{ExecutionContext, parallel_for_each};

/// The number of positions per parallel task.
const POSITIONS_PER_TASK: usize = 2048;
/// The faces around a position are smoothed in independent chunks of at most this many, which
/// bounds the quadratic cost at high-valence vertices.
const MAX_VALENCE: usize = 128;

/// The corners incident to each of a range of positions, in compressed sparse row (CSR) layout.
pub(super) struct VertexAdjacency {
    corners: Vec<u32>,
    /// The offset in `corners` at which each position's corners start, followed by the total
    /// length.
    offsets: Vec<u32>,
}

impl VertexAdjacency {
    /// Groups corners by position ID with a counting sort. Position `first_id + i` is included if
    /// `is_selected[i]` is true. Vertices duplicated by an earlier pass are never selected.
    pub(super) fn new(
        indices: &[u32],
        position_ids: &[u32],
        first_id: usize,
        is_selected: &[bool],
    ) -> Self {
        let indices = if is_selected.contains(&true) { indices } else { &[] };
        let selected_corners = (0..).zip(indices).filter_map(|(corner, &vertex)| {
            let id = position_id(vertex, position_ids).wrapping_sub(first_id);
            is_selected.get(id)?.then_some((corner, id))
        });
        let selected_corners: Vec<(u32, usize)> = selected_corners.collect();
        let mut offsets = vec![0; is_selected.len() + 1];
        selected_corners.iter().for_each(|&(_, id)| offsets[id] += 1);
        (1..offsets.len()).for_each(|id| offsets[id] += offsets[id - 1]);
        let mut corners = vec![0; offsets[is_selected.len()] as usize];
        for (corner, id) in selected_corners.into_iter().rev() {
            offsets[id] -= 1;
            corners[offsets[id] as usize] = corner;
        }
        Self { corners, offsets }
    }
}

/// The normals and vertex splits computed by one parallel task.
#[derive(Clone, Default)]
pub(super) struct NormalUpdates {
    /// Existing vertices, each with its first normal.
    pub(super) assigned: Vec<(u32, Vec3)>,
    /// Vertices to duplicate, each with the normal of the duplicate.
    pub(super) duplicates: Vec<(u32, Vec3)>,
    /// Corners to reindex, each with the index of its new vertex in `duplicates`.
    pub(super) remapped_corners: Vec<(u32, u32)>,
}

/// A triangle relative to one of its corners. `f64` keeps the products from overflowing or
/// underflowing.
struct IncidentFace {
    vertex: u32,
    /// The unit normal, or zero if the triangle is degenerate.
    normal: DVec3,
    /// The normal weighted by the triangle's area and by its angle at the corner.
    weighted_normal: DVec3,
    /// The far endpoints of the corner's outgoing and incoming edges, in that order.
    endpoints: [Vec3; 2],
    is_flipped: bool,
}

impl IncidentFace {
    fn flip_winding(&mut self) {
        (self.normal, self.weighted_normal, self.is_flipped) =
            (-self.normal, -self.weighted_normal, true);
        self.endpoints.reverse();
    }
}

pub(super) struct NormalSmoother<'a> {
    pub(super) positions: &'a [Vec3],
    pub(super) triangles: &'a [[u32; 3]],
    /// The cosine of the crease angle. Faces whose normals have a smaller dot product form a
    /// crease.
    pub(super) min_cosine: f64,
}

impl NormalSmoother<'_> {
    pub(super) fn smooth_positions(
        &self,
        VertexAdjacency { corners, offsets }: &VertexAdjacency,
    ) -> Vec<NormalUpdates> {
        let mut task_updates =
            vec![NormalUpdates::default(); (offsets.len() - 1).div_ceil(POSITIONS_PER_TASK)];
        let thread_count = ExecutionContext::detect().thread_count_for(30 * corners.len() as u64);
        parallel_for_each(
            thread_count,
            task_updates.iter_mut().enumerate(),
            |(task_index, updates)| {
                let mut faces = Vec::new();
                for range in
                    offsets[task_index * POSITIONS_PER_TASK..].windows(2).take(POSITIONS_PER_TASK)
                {
                    let corner_chunks =
                        corners[range[0] as usize..range[1] as usize].chunks(MAX_VALENCE);
                    for (chunk_index, corners) in corner_chunks.enumerate() {
                        faces.clear();
                        faces.extend(
                            corners.iter().map(|&corner| self.incident_face(corner as usize)),
                        );
                        orient_faces(&mut faces);
                        self.smooth_corners(corners, &faces, chunk_index == 0, updates);
                    }
                }
            },
        );
        task_updates
    }

    fn incident_face(&self, corner: usize) -> IncidentFace {
        let [a, b, c] = self.triangles[corner / 3];
        let rotated @ [vertex, ..] = [[a, b, c], [b, c, a], [c, a, b]][corner % 3];
        let [position, endpoints @ ..] = rotated.map(|vertex| self.positions[vertex as usize]);
        let [next, previous] = endpoints.map(|endpoint| endpoint.as_dvec3() - position.as_dvec3());
        let (cross, dot) = (next.cross(previous), next.dot(previous));
        let (normal, weighted_normal) = match cross.length() {
            area @ f64::MIN_POSITIVE..f64::INFINITY => {
                let angle = approx_atan2(1.0, (dot / area).clamp(-1e9, 1e9) as f32);
                (cross * area.recip(), cross * f64::from(angle))
            }
            _ => (DVec3::ZERO, DVec3::ZERO),
        };
        // A face with coincident or non-finite vertices is adjacent to no other face; NaN endpoints
        // never compare equal.
        let is_isolated =
            endpoints.contains(&position) || endpoints[0] == endpoints[1] || !cross.is_finite();
        let endpoints = if is_isolated { [Vec3::NAN; 2] } else { endpoints };
        IncidentFace { vertex, normal, weighted_normal, endpoints, is_flipped: false }
    }

    /// Assigns each corner at one position the weighted average normal of the faces within the
    /// crease angle of the corner's face. Unless `may_reuse_vertex` is true, every corner gets a
    /// duplicated vertex.
    fn smooth_corners(
        &self,
        corners: &[u32],
        faces: &[IncidentFace],
        may_reuse_vertex: bool,
        updates: &mut NormalUpdates,
    ) {
        let (first_assigned, first_duplicate) = (updates.assigned.len(), updates.duplicates.len());
        for (&corner, face) in corners.iter().zip(faces) {
            let is_smooth = |other: &&IncidentFace| {
                other.normal.dot(face.normal) >= self.min_cosine || face.normal == DVec3::ZERO
            };
            let sum: DVec3 =
                faces.iter().filter(is_smooth).map(|other| other.weighted_normal).sum();
            let normal = (if face.is_flipped { -sum } else { sum }).normalize_or(DVec3::Z);
            let required = (face.vertex, normal.as_vec3());
            match updates.assigned[first_assigned..].iter().find(|entry| entry.0 == face.vertex) {
                Some(&entry) if entry == required => {}
                None if may_reuse_vertex => updates.assigned.push(required),
                _ => {
                    let existing = updates.duplicates[first_duplicate..]
                        .iter()
                        .position(|&entry| entry == required);
                    let duplicate_index =
                        existing.map_or(updates.duplicates.len(), |i| first_duplicate + i);
                    updates.remapped_corners.push((corner, duplicate_index as u32));
                    updates.duplicates.extend(existing.is_none().then_some(required));
                }
            }
        }
    }
}

/// Flips faces around one position until adjacent faces have consistent winding: a shared edge is
/// outgoing in one face and incoming in the other. Non-manifold edges are ignored.
fn orient_faces(faces: &mut [IncidentFace]) {
    let has_winding_conflict = |(i, face): (usize, &IncidentFace)| {
        faces[..i].iter().any(|other| {
            other.endpoints[0] == face.endpoints[0] || other.endpoints[1] == face.endpoints[1]
        })
    };
    if !faces.iter().enumerate().any(has_winding_conflict) {
        return;
    }
    let mut is_visited = [false; MAX_VALENCE];
    for first in 0..faces.len() {
        is_visited[first] = true;
        // Traverse the triangle fan in one direction, then in the other.
        for edge in 0..2 {
            let mut current = first;
            while let Some(next) =
                find_adjacent_face(faces, current, edge).filter(|&next| !is_visited[next])
            {
                if faces[next].endpoints[edge] == faces[current].endpoints[edge] {
                    faces[next].flip_winding();
                }
                (current, is_visited[next]) = (next, true);
            }
        }
    }
}

/// Returns the other face that shares edge `edge` of `faces[face]`, or `None` unless there is
/// exactly one.
fn find_adjacent_face(faces: &[IncidentFace], face: usize, edge: usize) -> Option<usize> {
    let shares_edge = |&other: &usize| {
        other != face && faces[other].endpoints.contains(&faces[face].endpoints[edge])
    };
    let mut others = (0..faces.len()).filter(shares_edge);
    others.next().filter(|_| others.next().is_none())
}
