//! Floating-point vector operations that give identical results at every SIMD level.

use super::{f32x16, f64x8, i32x16, lane_indices, u32x16};
use fearless_simd::prelude::*;

/// Converts each lane to `f32`.
#[inline(always)]
pub fn to_f32<S: Simd>(integers: i32x16<S>) -> f32x16<S> {
    integers.to_float()
}

/// Returns the vector `[first, first + 1, ..., first + 15]`.
#[inline(always)]
pub fn ramp_from<S: Simd>(simd: S, first: i32) -> f32x16<S> {
    to_f32(lane_indices(simd) + first)
}

/// Rounds each lane to the nearest integer, ties to even. Magnitudes must be below 2^22.
#[inline(always)]
pub fn round_lanes_to_i32<S: Simd>(values: f32x16<S>) -> i32x16<S> {
    // Magic-number rounding: `f32` values near 1.5 * 2^23 have a spacing of 1, so the low mantissa
    // bits of the sum hold the integer.
    const ROUNDING_BIAS: f32 = (3 << 22) as f32;
    (values + ROUNDING_BIAS).bitcast::<i32x16<S>>() - ROUNDING_BIAS.to_bits() as i32
}

/// Returns whether the native `min` and `max` of this level return their second operand when an
/// operand is NaN or both are zero.
#[inline(always)]
fn min_max_returns_second<S: Simd>(simd: S) -> bool {
    cfg!(any(target_arch = "x86", target_arch = "x86_64")) && !simd.level().is_fallback()
}

/// Lane-wise [`min_select`](super::min_select) for `f32` or `f64` vectors.
#[inline(always)]
pub fn min_select_lanes<S: Simd, V: SimdFloat<S>>(p: V, q: V) -> V {
    if min_max_returns_second(p.token()) { p.min(q) } else { p.simd_lt(q).select(p, q) }
}

/// Lane-wise [`max_select`](super::max_select) for `f32` or `f64` vectors.
#[inline(always)]
pub fn max_select_lanes<S: Simd, V: SimdFloat<S>>(p: V, q: V) -> V {
    if min_max_returns_second(p.token()) { p.max(q) } else { p.simd_gt(q).select(p, q) }
}

/// Clamps each lane to `low..=high`. NaN maps to `low`.
#[inline(always)]
pub fn clamp_lanes<S: Simd>(values: f32x16<S>, low: f32, high: f32) -> f32x16<S> {
    let (low, high) = (f32x16::splat(values.simd, low), f32x16::splat(values.simd, high));
    min_select_lanes(max_select_lanes(values, low), high)
}

/// Clamps each lane to `0..=255` and rounds it to the nearest integer.
#[inline(always)]
pub fn round_lanes_to_u8<S: Simd>(values: f32x16<S>) -> u32x16<S> {
    round_lanes_to_i32(clamp_lanes(values, 0.0, 255.0)).cast_unsigned()
}

/// Clamps the 16 `f64` values in `halves` to `low..=high` and rounds them toward positive infinity.
#[inline(always)]
pub fn ceil_clamped<S: Simd>(halves: [f64x8<S>; 2], low: i32, high: i32) -> i32x16<S> {
    let simd = halves[0].simd;
    let (low, high) = (f64x8::splat(simd, low.into()), f64x8::splat(simd, high.into()));
    let mut words = [i32x16::splat(simd, 0); 2];
    for (words, values) in words.iter_mut().zip(halves) {
        *words = (min_select_lanes(max_select_lanes(values, low), high).ceil()
            + super::scalar::ROUNDING_BIAS)
            .bitcast();
    }
    words[0].unzip_low(words[1])
}
