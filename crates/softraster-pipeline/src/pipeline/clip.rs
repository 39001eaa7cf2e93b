//! Homogeneous clipping (Sutherland-Hodgman) against the near plane, the far plane and a guard
//! band.
//!
//! The guard band is a fixed rectangle around the largest framebuffer. Primitives inside it are
//! never clipped in x or y, so tiles and the scissor only skip work and cannot change a pixel, and
//! few primitives need the clipper.

use super::vertex::ShadedVertices;
use crate::Rect;
use crate::shader::{Mask, Vec3, Vec4};
use crate::simd::*;

/// The minimum and maximum x and y, in pixels. Differences of subpixel-snapped coordinates in this
/// range are exact in `f32`.
const GUARD_BAND: [f32; 2] = [-16384.0, 49152.0];
/// A vertex that projects into this range is inside `GUARD_BAND`, whatever the rounding error.
const INNER_GUARD_BAND: [f32; 2] = [-16000.0, 49000.0];

/// The perspective divide. Returns the x and y in pixels and the depth of 16 positions, and the
/// mask of positions that need no clipping.
#[inline(always)]
pub(super) fn project<S: Simd>(position: Vec4<S>) -> (Vec3<S>, Mask<S>) {
    let (Vec4 { z, w, .. }, [min, max]) = (position, INNER_GUARD_BAND);
    let screen = position.truncate() * w.recip();
    let is_z_inside = z.cmpge(0.0) & z.cmple(w) & w.cmplt(f32::INFINITY);
    let is_x_inside = screen.x.cmpge(min) & screen.x.cmple(max);
    (screen, is_z_inside & is_x_inside & screen.y.cmpge(min) & screen.y.cmple(max))
}

/// The outcodes of 16 positions: one bit per plane that a position is outside of. The planes are
/// near, far, and the edges of `clip` moved outward by `margin` pixels.
#[inline(always)]
pub(super) fn compute_outcodes<S: Simd>(
    Vec4 { x, y, z, w }: Vec4<S>,
    clip: Rect,
    margin: f32,
) -> u32x16<S> {
    let outside_masks = [
        x.cmplt(w * (clip.left as f32 - margin)),
        x.cmpgt(w * (clip.right as f32 + margin)),
        y.cmplt(w * (clip.top as f32 - margin)),
        y.cmpgt(w * (clip.bottom as f32 + margin)),
        z.cmplt(0.0),
        z.cmpgt(w),
    ];
    let mut outcodes = u32x16::splat(x.lanes(), 0);
    for (bit, is_outside) in outside_masks.into_iter().enumerate() {
        outcodes = is_outside.0.select(outcodes | (1 << bit), outcodes);
    }
    outcodes
}

/// A line or a convex polygon. In exact arithmetic each clip plane adds at most one vertex; if
/// rounding exceeds the capacity, `push` drops the vertex.
#[derive(Clone, Copy)]
pub(super) struct Polygon<T> {
    vertices: [T; 12],
    len: usize,
}

impl<T: Copy + Default> Polygon<T> {
    fn new() -> Self {
        Self { vertices: [T::default(); 12], len: 0 }
    }

    fn push(&mut self, vertex: T) {
        if let Some(slot) = self.vertices.get_mut(self.len) {
            *slot = vertex;
            self.len += 1;
        }
    }

    pub(super) fn vertices(&self) -> &[T] {
        &self.vertices[..self.len]
    }
}

/// The plane `position[axis] == limit * w`.
#[derive(Clone, Copy)]
struct ClipPlane {
    axis: usize,
    limit: f64,
    /// 1.0 if positions above the limit are inside, and -1.0 if those below it are.
    sign: f64,
}

const CLIP_PLANES: [ClipPlane; 6] = {
    let [min, max] = [GUARD_BAND[0] as f64, GUARD_BAND[1] as f64];
    [
        ClipPlane { axis: 2, limit: 1.0, sign: -1.0 },
        ClipPlane { axis: 2, limit: 0.0, sign: 1.0 },
        ClipPlane { axis: 0, limit: min, sign: 1.0 },
        ClipPlane { axis: 0, limit: max, sign: -1.0 },
        ClipPlane { axis: 1, limit: min, sign: 1.0 },
        ClipPlane { axis: 1, limit: max, sign: -1.0 },
    ]
};

impl ClipPlane {
    /// Negative outside.
    fn signed_distance(self, position: [f64; 4]) -> f64 {
        self.sign * (position[self.axis] - self.limit * position[3])
    }

    /// The intersection with an edge. The endpoints are ordered by side, not by winding, so both
    /// triangles that share the edge get bit-identical results.
    fn intersect_edge(self, inside: [f64; 4], outside: [f64; 4]) -> [f64; 4] {
        let inside_distance = self.signed_distance(inside);
        let outside_distance = -self.signed_distance(outside);
        let mut point = std::array::from_fn(|i| {
            (inside[i] * outside_distance + outside[i] * inside_distance)
                / (inside_distance + outside_distance)
        });
        // With huge endpoints, cancellation ruins whichever of `axis` and w changes more along the
        // edge. Recompute that coordinate from the plane equation.
        let delta = |axis: usize| (inside[axis] - outside[axis]).abs();
        if delta(self.axis) >= self.limit.abs() * delta(3) {
            point[self.axis] = self.limit * point[3];
        } else {
            point[3] = point[self.axis] / self.limit;
        }
        point
    }

    fn clip_polygon(self, polygon: &[[f64; 4]]) -> Polygon<[f64; 4]> {
        let mut clipped = Polygon::new();
        for (i, &from) in polygon.iter().enumerate() {
            let to = polygon[(i + 1) % polygon.len()];
            let is_closing_edge_of_line = polygon.len() == 2 && i == 1;
            if self.signed_distance(from) >= 0.0 {
                clipped.push(from);
            }
            match (self.signed_distance(from) >= 0.0, self.signed_distance(to) >= 0.0) {
                _ if is_closing_edge_of_line => {}
                (true, false) => clipped.push(self.intersect_edge(from, to)),
                (false, true) => clipped.push(self.intersect_edge(to, from)),
                _ => {}
            }
        }
        clipped
    }
}

/// Clips the line or triangle whose vertices are at `addresses`, and projects the result like
/// [`project`]. The result is empty if any coordinate is not finite.
#[inline(never)]
pub(super) fn clip_primitive(vertices: ShadedVertices<'_>, addresses: &[u32]) -> Polygon<[f32; 3]> {
    let mut polygon = Polygon::new();
    for &address in addresses {
        polygon.push(vertices.0[0][address as usize].map(f64::from));
    }
    if !polygon.vertices().as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return Polygon::new();
    }
    for plane in CLIP_PLANES {
        if polygon.vertices().iter().any(|&vertex| plane.signed_distance(vertex) < 0.0) {
            polygon = plane.clip_polygon(polygon.vertices());
        }
    }
    let (mut projected, [min, max]) = (Polygon::new(), GUARD_BAND);
    for vertex in polygon.vertices() {
        let [x, y, z, w] = vertex.map(|coordinate| coordinate as f32);
        let inverse_w = w.recip();
        if !(inverse_w > 0.0 && inverse_w.is_finite()) {
            return Polygon::new();
        }
        let [x, y] = [x, y].map(|coordinate| clamp_nan_to_low(coordinate * inverse_w, min, max));
        projected.push([x, y, z * inverse_w]);
    }
    projected
}
