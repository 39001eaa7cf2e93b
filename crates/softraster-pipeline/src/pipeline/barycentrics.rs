//! Perspective-correct barycentrics, by 2D homogeneous rasterization.
//!
//! Barycentrics are computed from the vertices before the perspective divide, so they remain valid
//! for clipped primitives. Relative to a pixel (px, py), a vertex lies at `(x - px * w, y - py *
//! w)`, and the barycentrics are the weights that put the mean of the three vertices at 0. Each is
//! therefore a ratio of two signed areas, both linear in px and py.

use super::prepared_draw::{PreparedDraw, RasterPrimitive};
use crate::Rect;
use crate::shader::{Float, Operand, Vec2, Vec3, Vec4};
use crate::simd::*;

/// The plane equations of the signed areas, for 16 primitives: the numerator for vertex 1, the
/// numerator for vertex 2, and their common denominator.
///
/// In each plane, x and y are the gradient, and z is the value at an origin near the primitive,
/// from which offsets are small enough for `f32`. The w components hold the origin's x in the tile,
/// its y, and the facing, which is positive for a front face.
#[derive(Clone, Copy)]
pub(super) struct BarycentricPlanes<S: Simd>(pub(super) [Vec4<S>; 3]);

/// The barycentric coordinates of vertices 1 and 2, and their screen-space derivatives.
#[derive(Clone, Copy)]
pub(super) struct Barycentrics<S: Simd> {
    pub(super) value: Vec2<S>,
    pub(super) dx: Vec2<S>,
    pub(super) dy: Vec2<S>,
}

impl<S: Simd> BarycentricPlanes<S> {
    /// `positions` are homogeneous, and `first_screen` is vertex 0 after the perspective divide.
    /// For a line, a pixel gets the barycentrics of the nearest point on the line.
    #[inline(always)]
    pub(super) fn new(
        positions: [Vec4<S>; 3],
        draw: &PreparedDraw<'_>,
        first_screen: Vec2<S>,
        tile_rect: Rect,
    ) -> Self {
        let (Rect { left, top, right, bottom }, simd) = (tile_rect, first_screen.lanes());
        let origin = Vec2::new(
            first_screen.x.clamp(left as f32, right as f32).floor(),
            first_screen.y.clamp(top as f32, bottom as f32).floor(),
        );
        let tile_offset = origin - glam::vec2(left as f32, top as f32);
        // Normalizing by the largest |w| keeps the products from overflowing or underflowing,
        // whatever the scene's unit of length.
        let scale =
            positions[0].w.abs().max(positions[1].w.abs()).max(positions[2].w.abs()).recip();
        let mut relative = [origin.extend(0.0); 3];
        for (relative, Vec4 { x, y, w, .. }) in relative.iter_mut().zip(positions) {
            *relative = (Vec2 { x, y } - origin * w).extend(w) * scale;
        }
        let [p, q, r] = relative;
        if draw.primitive != RasterPrimitive::Triangle {
            let direction = (p * q.z - q * p.z).truncate();
            let (from, to) = (make_distance_plane(p, direction), make_distance_plane(q, direction));
            let zero = glam::Vec3::ZERO.widen(simd);
            let denominator = (from - to).extend(1.0);
            return Self([from.extend(tile_offset.x), zero.extend(tile_offset.y), denominator]);
        }
        let (area0, area1, area2) = (q.cross(r), r.cross(p), p.cross(q));
        let sign = (area0.z * p.z + area1.z * q.z + area2.z * r.z).cmplt(0.0).select(-1.0, 1.0);
        // Subpixel snapping can flip a sliver's winding. With culling on, a triangle that is drawn
        // has the facing that is not culled, whatever `sign` says.
        let winding = if draw.cull_sign == 0.0 { sign } else { (-draw.cull_sign).widen(simd) };
        let denominator = ((area0 + area1 + area2) * sign).extend(winding * draw.front_sign);
        Self([
            (area1 * sign).extend(tile_offset.x),
            (area2 * sign).extend(tile_offset.y),
            denominator,
        ])
    }

    #[inline(always)]
    pub(super) fn facing(self) -> Float<S> {
        self.0[2].w
    }

    /// The barycentrics at tile-relative positions, clamped to `-margin..=1 + margin`.
    ///
    /// A covered sample can lie just outside the unsnapped triangle. On a sliver, clamping to 0..=1
    /// would move the shading position far along the triangle, so triangles use a wide margin that
    /// only bounds extrapolation.
    #[inline(always)]
    pub(super) fn evaluate(self, position: Vec2<S>, margin: f32) -> Barycentrics<S> {
        let [area1, area2, total] = self.0;
        let (x, y) = (position.x - area1.w, position.y - area2.w);
        let (areas_dx, areas_dy) = (Vec2::new(area1.x, area2.x), Vec2::new(area1.y, area2.y));
        // The denominator falls to 0 at the horizon, and rounding can make it negative.
        let inverse_total = (total.x * x + (total.y * y + total.z)).max(1e-20).recip();
        let raw = (areas_dx * x + (areas_dy * y + Vec2::new(area1.z, area2.z))) * inverse_total;
        let value =
            Vec2::new(raw.x.clamp(-margin, 1.0 + margin), raw.y.clamp(-margin, 1.0 + margin));
        // Analytic derivatives, by the quotient rule.
        let (dx, dy) = (areas_dx - value * total.x, areas_dy - value * total.y);
        Barycentrics { value, dx: dx * inverse_total, dy: dy * inverse_total }
    }
}

/// The plane equation, over pixel positions, of the offset from a pixel to the homogeneous
/// `vertex`, projected onto `direction`.
#[inline(always)]
fn make_distance_plane<S: Simd>(vertex: Vec3<S>, direction: Vec2<S>) -> Vec3<S> {
    (direction * -vertex.z).extend(vertex.truncate().dot(direction))
}

/// The [`BarycentricPlanes`] of a tile's primitives: one array per plane, by entry index.
#[derive(Default)]
pub(super) struct BarycentricTable(pub(super) [Vec<[f32; 4]>; 3]);

impl BarycentricTable {
    /// Grows the table so that a full packet can be stored at any index below `entry_count`.
    pub(super) fn reserve(&mut self, entry_count: usize) {
        for array in &mut self.0 {
            array.resize(array.len().max(entry_count + LANES), [0.0; 4]);
        }
    }

    /// Stores the planes of the 16 entries from `first_index` on.
    #[inline(always)]
    pub(super) fn store_packet<S: Simd>(&mut self, first_index: u32, planes: BarycentricPlanes<S>) {
        for (array, plane) in self.0.iter_mut().zip(planes.0) {
            let words: &mut [u32] =
                bytemuck::cast_slice_mut(&mut array[first_index as usize..][..LANES]);
            let vectors = words.as_chunks_mut::<LANES>().0;
            for (words, quads) in vectors.iter_mut().zip(interleave_quads(plane.to_bits())) {
                quads.store_slice(words);
            }
        }
    }
}
