//! Scalar operations that auto-vectorize and give identical results at every SIMD level.
//!
//! The standard forms are slower: `as i32` saturates, which is compiled lane by lane; `f64::floor`
//! is a library call on baseline x86-64; and `f64::min` spends three instructions on NaN.

/// The magic number `1.5 * 2^52` for rounding. `f64` values near it have a spacing of 1, so the low
/// mantissa bits of `value + ROUNDING_BIAS` hold the integer nearest to `value`.
pub(super) const ROUNDING_BIAS: f64 = (3_u64 << 51) as f64;

/// Rounds `value` to the nearest integer, ties to even. Outside the range of `i32` the result is
/// unspecified.
#[inline(always)]
pub fn round_to_i32(value: f64) -> i32 {
    (value + ROUNDING_BIAS).to_bits() as i32
}

/// Rounds `value` toward negative infinity. Outside the range of `i32` the result is unspecified.
#[inline(always)]
pub fn floor(value: f64) -> i32 {
    let sum = value + ROUNDING_BIAS;
    (if sum - ROUNDING_BIAS > value { sum - 1.0 } else { sum }).to_bits() as i32
}

/// Rounds `value` toward positive infinity. Outside the range of `i32` the result is unspecified.
#[inline(always)]
pub fn ceil(value: f64) -> i32 {
    floor(-value).wrapping_neg()
}

/// Rounds `value` to the nearest integer, ties to even. At magnitudes of 2^51 or more the result
/// may be off by a rounding error.
#[inline(always)]
pub fn round_ties_even(value: f64) -> f64 {
    value + ROUNDING_BIAS - ROUNDING_BIAS
}

/// Returns the minimum of `p` and `q`, or `q` if either is NaN.
#[inline(always)]
pub fn min_select<T: PartialOrd>(p: T, q: T) -> T {
    if p < q { p } else { q }
}

/// Returns the maximum of `p` and `q`, or `q` if either is NaN.
#[inline(always)]
pub fn max_select<T: PartialOrd>(p: T, q: T) -> T {
    if p > q { p } else { q }
}

/// Clamps `value` to `low..=high`. NaN maps to `low`. If `low > high`, the result is `high`.
#[inline(always)]
pub fn clamp_nan_to_low<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min_select(max_select(value, low), high)
}

/// Returns `(q, p)` if `swap` is true, else `(p, q)`. Branchless, because `swap` depends on edge
/// directions, which are unpredictable.
#[inline(always)]
pub fn swap_if<T: Copy>(swap: bool, p: T, q: T) -> (T, T) {
    (std::hint::select_unpredictable(swap, q, p), std::hint::select_unpredictable(swap, p, q))
}

/// Iterates over the indices of the set bits of `bits`, in ascending order.
#[inline(always)]
pub fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(index as usize)
    })
}
