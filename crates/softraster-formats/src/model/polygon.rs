//! Triangulation of polygons and triangle strips.

use earcut::Earcut;
use softraster::glam::DVec3;

use super::{Error, Result};
use crate::limits::MAX_FACE_VERTICES;

/// Scratch buffers, reused from one polygon to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// Returns a triangle list of indices into `polygon`, with the polygon's winding. `polygon` may
    /// be concave or non-planar. Uses a triangle fan if possible, and otherwise ear clipping.
    pub(super) fn triangulate(&mut self, polygon: impl Iterator<Item = DVec3>) -> &[u32] {
        let Self { earcut, points, indices } = self;
        points.clear();
        points.extend(polygon);
        indices.clear();
        let compute_normal = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            (b - a).cross(c - a)
        };
        let fan = (2..points.len() as u32).map(|index| [0, index - 1, index]);
        let normal: DVec3 = fan.clone().map(compute_normal).sum();
        let is_reversed = |triangle: [u32; 3]| compute_normal(triangle).dot(normal) < 0.0;
        // A fan covers the polygon exactly unless one of its triangles has the opposite winding.
        if !fan.clone().any(is_reversed) || !normal.is_finite() {
            indices.extend(fan.flatten());
            return indices;
        }
        // Project along the dominant axis of the normal.
        let axis = normal.abs().max_position();
        let projected = points.iter().map(|point| [point[(axis + 1) % 3], point[(axis + 2) % 3]]);
        earcut.earcut(projected, &[], indices);
        for triangle in indices.as_chunks_mut().0 {
            if is_reversed(*triangle) {
                triangle.swap(1, 2);
            }
        }
        indices
    }
}

/// Fails if a polygon has too many vertices for ear clipping, whose worst case is quadratic.
pub(super) fn check_polygon_size(vertex_count: usize) -> Result<()> {
    Error::check_count(vertex_count as u64, MAX_FACE_VERTICES, "vertices per face")
}

/// Converts a triangle strip to a triangle list with the winding of the first triangle.
pub(super) fn triangulate_strip(strip: &[u32]) -> impl Iterator<Item = u32> {
    let triangles = strip.windows(3).enumerate();
    triangles.flat_map(|(i, triangle)| [triangle[0], triangle[1 + i % 2], triangle[2 - i % 2]])
}
