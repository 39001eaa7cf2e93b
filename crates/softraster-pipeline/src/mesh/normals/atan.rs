//! A fast arctangent for angle-weighted normals.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// Approximates `atan2(y, x)` for positive `y` within 0.005 radians. The result is 0 on the
/// positive x axis, and complementary angles still sum to π/2, so a rectangle's weight does not
/// depend on which diagonal splits the rectangle.
pub(super) fn approx_atan2(y: f32, x: f32) -> f32 {
    let t = (y - x.abs()) / (y + x.abs());
    let acute = FRAC_PI_4 + t * (FRAC_PI_4 + 0.273 * (1.0 - t.abs()));
    FRAC_PI_2 - (FRAC_PI_2 - acute).copysign(x)
}
