//! The depth test and the depth plane equation.

use super::state::{DepthBias, DepthCompare};
use super::tile_grid::TILE_SIZE;
use crate::Rect;
use crate::shader::Float;
use crate::simd::*;

/// A branchless depth compare function.
///
/// Depths are floats in 0..=1, whose bit patterns sort like their values. Each compare function
/// therefore passes one wrapping range, `start..=end`, of the difference `new - stored` of the
/// bits.
#[derive(Clone, Copy)]
pub(super) struct DepthTest {
    start: u32,
    end: u32,
}

impl DepthTest {
    pub(super) const ALWAYS: Self = Self { start: 0, end: u32::MAX };

    /// Returns `None` for `DepthCompare::Never`.
    pub(super) fn new(compare: DepthCompare) -> Option<Self> {
        let (start, end) = match compare {
            DepthCompare::Never => return None,
            DepthCompare::Less => (i32::MIN, -1),
            DepthCompare::Equal => (0, 0),
            DepthCompare::LessOrEqual => (i32::MIN, 0),
            DepthCompare::Greater => (1, i32::MAX),
            DepthCompare::NotEqual => (1, -1),
            DepthCompare::GreaterOrEqual => (0, i32::MAX),
            DepthCompare::Always => (0, -1),
        };
        Some(Self { start: start as u32, end: end as u32 })
    }

    #[inline(always)]
    pub(super) fn test_scalar(self, new: u32, stored: u32) -> bool {
        new.wrapping_sub(stored).wrapping_sub(self.start) <= self.end.wrapping_sub(self.start)
    }

    #[inline(always)]
    pub(super) fn test_lanes<S: Simd>(self, new: u32x16<S>, stored: u32x16<S>) -> mask32x16<S> {
        (new - stored - self.start).simd_le(self.end.wrapping_sub(self.start))
    }
}

soa_struct! {
    /// The plane equation of a primitive's depth within one tile.
    pub(super) struct DepthPlane {
        /// A reference point inside the tile, in coordinates where pixel centers are integers.
        /// Offsets from it are small enough for `f32`.
        origin: [f32; 2],
        origin_depth: f32,
        /// dz/dx and dz/dy.
        gradient: [f32; 2],
        /// The minimum and maximum vertex depth. Clamping to them bounds rounding error on slivers.
        range: [f32; 2],
    }
}

impl DepthPlane {
    /// The plane with `gradient` through the first vertex, offset by `bias`.
    #[inline(always)]
    pub(super) fn new(
        [p, q, r]: [[f64; 3]; 3],
        gradient: [f64; 2],
        bias: DepthBias,
        tile_rect: Rect,
    ) -> Self {
        let (x, y) = (p[0] - 0.5, p[1] - 0.5);
        let origin = [
            clamp_nan_to_low(x, tile_rect.left.into(), f64::from(tile_rect.left + TILE_SIZE))
                as f32,
            clamp_nan_to_low(y, tile_rect.top.into(), f64::from(tile_rect.top + TILE_SIZE)) as f32,
        ];
        let max_slope = max_select(gradient[0].abs(), gradient[1].abs());
        let bias = f64::from(bias.constant) + f64::from(bias.slope) * max_slope;
        let delta =
            (f64::from(origin[0]) - x) * gradient[0] + (f64::from(origin[1]) - y) * gradient[1];
        let min_depth = min_select(min_select(p[2], q[2]), r[2]);
        let max_depth = max_select(max_select(p[2], q[2]), r[2]);
        Self {
            origin,
            origin_depth: (p[2] + delta + bias) as f32,
            gradient: [gradient[0] as f32, gradient[1] as f32],
            range: [
                clamp_nan_to_low((min_depth + bias) as f32, 0.0, 1.0),
                clamp_nan_to_low((max_depth + bias) as f32, 0.0, 1.0),
            ],
        }
    }

    /// The depth bits at 16 positions.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let row_depth = (y - self.origin[1]) * self.gradient[1] + self.origin_depth;
        let depth = Float::<S>((x - self.origin[0]) * self.gradient[0] + row_depth);
        depth.clamp(self.range[0], self.range[1]).0.to_bits()
    }
}
