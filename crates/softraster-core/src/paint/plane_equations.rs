//! Plane equations for attributes that vary linearly in screen space.

use kurbo::Affine;

use crate::Image;
use crate::simd::*;

/// Two affine functions of the pixel center.
#[derive(Clone, Copy)]
pub(super) struct PlaneEquations {
    /// A pixel near the region where the functions are evaluated. Evaluating relative to this pixel
    /// preserves `f32` precision.
    anchor: [i32; 2],
    anchor_value: [f32; 2],
    ddx: [f32; 2],
    ddy: [f32; 2],
}

impl PlaneEquations {
    /// Returns the equations of the two output coordinates of `transform`. The anchor is
    /// `anchor_hint`, clamped to the largest image.
    #[inline(always)]
    pub(super) fn new(transform: Affine, anchor_hint: [f64; 2]) -> Self {
        let to_anchor =
            |value: f64| round_to_i32(clamp_nan_to_low(value, 0.0, Image::MAX_SIDE.into()));
        let anchor = [to_anchor(anchor_hint[0]), to_anchor(anchor_hint[1])];
        let mapped_anchor =
            transform * kurbo::Point::new(f64::from(anchor[0]) + 0.5, f64::from(anchor[1]) + 0.5);
        let [a, b, c, d, ..] = transform.as_coeffs();
        Self {
            anchor,
            anchor_value: [mapped_anchor.x as f32, mapped_anchor.y as f32],
            ddx: [a as f32, b as f32],
            ddy: [c as f32, d as f32],
        }
    }

    /// Returns the equations of the inverse of `transform`, which map pixels back to source
    /// coordinates.
    pub(super) fn from_inverse_transform(transform: Affine) -> Self {
        let [.., x, y] = transform.as_coeffs();
        Self::new(transform.inverse(), [x, y])
    }

    /// Evaluates both functions at the 16 pixels in row `y` that start at column `x`.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(&self, simd: S, x: i32, y: i32) -> [f32x16<S>; 2] {
        let (columns, row) = (ramp_from(simd, x - self.anchor[0]), (y - self.anchor[1]) as f32);
        [
            columns * self.ddx[0] + (row * self.ddy[0] + self.anchor_value[0]),
            columns * self.ddx[1] + (row * self.ddy[1] + self.anchor_value[1]),
        ]
    }
}
