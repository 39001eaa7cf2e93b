//! SWAR (SIMD within a register) pixel arithmetic, generic over one packed pixel and a vector of
//! 16.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{call_outlined, f32x16, i32x16, u16x32, u32x16};
use fearless_simd::prelude::*;

/// One `u32` or a vector of `u32` lanes. Several methods treat each lane as two 16-bit halves.
pub trait PackedPixels:
    Copy
    + Add<Output = Self>
    + Add<u32, Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<Output = Self>
    + BitOr<u32, Output = Self>
    + BitXor<u32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Broadcasts `value` to every lane, using the SIMD token of `self`.
    fn splat_like(self, value: u32) -> Self;

    /// Converts a byte value to the `factor` format of [`scale_halves`](Self::scale_halves).
    fn to_scale_factor(self) -> Self;

    /// Multiplies both halves by `factor`. Each product must be below 2^16.
    fn scale_halves(self, factor: Self) -> Self;

    /// Shifts each half right by 8 bits.
    fn high_bytes(self) -> Self;

    /// Returns `self | high << 8` in each half. All halves of `self` and `high` must be below 256.
    #[inline(always)]
    fn with_high_bytes(self, high: Self) -> Self {
        self | (high << 8)
    }

    /// Returns `byte * factor + term` in 16-bit halves, as `[even bytes, odd bytes]` of `self`.
    /// `factor` must be below 256.
    #[inline(always)]
    fn scale_bytes(self, factor: Self, terms: [Self; 2]) -> [Self; 2] {
        scale_bytes_by_halves(self, factor, terms)
    }

    /// Returns `from * (255 - weight) + to * weight + 128` in 16-bit halves, as
    /// `[even bytes, odd bytes]`. Returns `None` unless the SIMD level has a multiply-add that is
    /// cheaper than four multiplications.
    #[inline(always)]
    fn try_weighted_sums(_from: Self, _to: Self, _weight: Self) -> Option<[Self; 2]> {
        None
    }

    /// Returns `half * 257 >> 16` for each half, which equals `(half - 1) / 255` rounded down.
    /// Halves must be in `1..=255 * 255 + 128`.
    fn div_halves_by_255(self) -> Self;

    /// Returns `self / divisor`, rounded down. The quotient must be below 256, `self` below 2^24
    /// and `divisor` below 2^16. The result is unspecified where `divisor` is 0.
    fn divide_by(self, divisor: Self) -> Self;

    /// Returns the lane-wise minimum of `self` and `limit`.
    fn clamp_to_max(self, limit: u32) -> Self;

    /// Returns `if_true` in the lanes where `self` equals `value`, and `if_false` elsewhere.
    fn select_if_equal(self, value: u32, if_true: Self, if_false: Self) -> Self;

    /// Returns whether every lane is at least `value`.
    fn all_lanes_ge(self, value: u32) -> bool;

    /// Calls `body(self, b, c)` in a cold, non-inlined function with the target features of this
    /// type enabled.
    fn call_outlined(self, b: Self, c: Self, body: impl FnOnce(Self, Self, Self) -> Self) -> Self;
}

#[inline(always)]
fn scale_bytes_by_halves<W: PackedPixels>(words: W, factor: W, [even, odd]: [W; 2]) -> [W; 2] {
    let factor = factor.to_scale_factor();
    [
        (words & 0x00FF_00FF).scale_halves(factor) + even,
        words.high_bytes().scale_halves(factor) + odd,
    ]
}

impl PackedPixels for u32 {
    #[inline(always)]
    fn to_scale_factor(self) -> Self {
        self
    }

    #[inline(always)]
    fn splat_like(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn scale_halves(self, factor: Self) -> Self {
        self * factor
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        (self >> 8) & 0x00FF_00FF
    }

    #[inline(always)]
    fn div_halves_by_255(self) -> Self {
        (self + self.high_bytes()).high_bytes()
    }

    #[inline(always)]
    fn divide_by(self, divisor: Self) -> Self {
        self / Ord::max(divisor, 1)
    }

    #[inline(always)]
    fn clamp_to_max(self, limit: u32) -> Self {
        Ord::min(self, limit)
    }

    #[inline(always)]
    fn select_if_equal(self, value: u32, if_true: Self, if_false: Self) -> Self {
        if self == value { if_true } else { if_false }
    }

    #[inline(always)]
    fn all_lanes_ge(self, value: u32) -> bool {
        self >= value
    }

    #[cold]
    #[inline(never)]
    fn call_outlined(self, b: Self, c: Self, body: impl FnOnce(Self, Self, Self) -> Self) -> Self {
        body(self, b, c)
    }
}

impl<S: Simd> PackedPixels for u32x16<S> {
    #[inline(always)]
    fn to_scale_factor(self) -> Self {
        self | (self << 16)
    }

    #[inline(always)]
    fn splat_like(self, value: u32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn scale_halves(self, factor: Self) -> Self {
        (self.bitcast::<u16x32<S>>() * factor.bitcast::<u16x32<S>>()).bitcast()
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        (self.bitcast::<u16x32<S>>() >> 8).bitcast()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn with_high_bytes(self, high: Self) -> Self {
        super::x86::zip_low_bytes(self, high).unwrap_or(self | (high << 8))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn scale_bytes(self, factor: Self, terms @ [even, odd]: [Self; 2]) -> [Self; 2] {
        // `pmaddubsw` takes signed bytes, so each byte is biased by -128. Adding `128 * factor` to
        // the terms cancels the bias.
        let (factors, bytes) = (factor.to_scale_factor(), self ^ 0x8080_8080);
        let products = [
            super::x86::mul_add_bytes(factors, bytes),
            super::x86::mul_add_bytes(factors << 8, bytes),
        ];
        let [Some(first), Some(second)] = products else {
            return scale_bytes_by_halves(self, factor, terms);
        };
        let add = super::annotate_closure(
            #[inline(always)]
            |p: Self, q: Self| (p.bitcast::<u16x32<S>>() + q.bitcast::<u16x32<S>>()).bitcast(),
        );
        [add(first, add(even, factors << 7)), add(second, add(odd, factors << 7))]
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn try_weighted_sums(from: Self, to: Self, weight: Self) -> Option<[Self; 2]> {
        if const { super::register_lanes::<S>() < 8 } {
            return None;
        }
        let byte_offsets = super::lane_byte_offsets(from.simd);
        let weights = weight.swizzle_dyn_within_blocks(byte_offsets.to_bytes()) ^ 0x00FF_00FF;
        // `pmaddubsw` takes signed bytes, so each byte is biased by -128. The bias subtracts 128 *
        // 255 from each sum, and flipping the top bit adds 128 * 256, which leaves +128.
        let to_shifted = (to.bitcast::<u16x32<S>>() << 8).bitcast::<Self>();
        let even = (from & 0x00FF_00FF) ^ (to_shifted ^ 0x8080_8080);
        let odd = from.high_bytes() ^ ((to & 0xFF00_FF00) ^ 0x8080_8080);
        Some([
            super::x86::mul_add_bytes(weights, even)? ^ 0x8000_8000,
            super::x86::mul_add_bytes(weights, odd)? ^ 0x8000_8000,
        ])
    }

    #[inline(always)]
    fn divide_by(self, divisor: Self) -> Self {
        // Both operands are exact in `f32`. A non-integer quotient is more than 2^-16 below the
        // next integer, and the spacing of `f32` below 256 is at most 2^-16, so rounding never
        // reaches that integer.
        let [dividend, divisor]: [f32x16<S>; 2] =
            [self.cast_signed().to_float(), divisor.cast_signed().to_float()];
        (dividend / divisor).to_int::<i32x16<S>>().cast_unsigned()
    }

    #[inline(always)]
    fn clamp_to_max(self, limit: u32) -> Self {
        self.min(limit)
    }

    #[inline(always)]
    fn select_if_equal(self, value: u32, if_true: Self, if_false: Self) -> Self {
        self.simd_eq(value).select(if_true, if_false)
    }

    #[inline(always)]
    fn all_lanes_ge(self, value: u32) -> bool {
        self.simd_ge(value).all_true()
    }

    #[inline(always)]
    fn div_halves_by_255(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(result) = super::x86::mul_high_u16(self, self.splat_like(0x0101_0101)) {
            return result;
        }
        (self + self.high_bytes()).high_bytes()
    }

    #[inline(always)]
    fn call_outlined(self, b: Self, c: Self, body: impl FnOnce(Self, Self, Self) -> Self) -> Self {
        std::hint::cold_path();
        let result = call_outlined(
            self.simd,
            #[inline(always)]
            move || body(self, b, c),
        );
        // The `| 0` forces a copy. Otherwise the caller's inlined branches share the outlined
        // call's stack return slot and are spilled too.
        result | 0
    }
}

/// Returns `from + round((to - from) * weight / 2^15)` in each half. All halves must be below 2^15,
/// and both halves of a lane of `weight` must be equal.
#[inline(always)]
pub fn lerp_halves<S: Simd>(from: u32x16<S>, to: u32x16<S>, weight: u32x16<S>) -> u32x16<S> {
    let from = from.bitcast::<u16x32<S>>();
    let delta = (to.bitcast::<u16x32<S>>() - from).bitcast::<u32x16<S>>();
    #[cfg(target_arch = "x86_64")]
    if let Some(step) = super::x86::mul_round_q15(delta, weight) {
        return (from + step.bitcast::<u16x32<S>>()).bitcast();
    }
    let (delta, weight) = (delta.cast_signed(), weight.cast_signed() >> 16);
    let (low, high) = (((delta << 16) >> 16) * weight + 0x4000, (delta >> 16) * weight + 0x4000);
    let step = ((low >> 15) & 0xFFFF) | ((high >> 15) << 16);
    (from + step.bitcast::<u16x32<S>>()).bitcast()
}
