//! Transcendental functions and the sRGB transfer functions, as polynomial approximations that are
//! bit-identical on every processor.
//!
//! The coefficients are minimax fits over each reduced range.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI, TAU};

use super::float::{Float, Operand};
use super::lanes::{Lanes, per_packet};
use crate::simd::*;

impl<L: Lanes> Float<L> {
    /// Evaluates a polynomial by Horner's method. `coefficients[0]` is the constant term.
    #[inline(always)]
    fn evaluate_polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = coefficients[N - 1].widen(self.lanes());
        for i in 1..N {
            sum = sum * self + coefficients[N - 1 - i];
        }
        sum
    }

    /// `2^self`, to six significant digits. Returns 0 below -126.5, and infinity from 127.5 on.
    #[inline(always)]
    #[must_use]
    pub fn exp2(self) -> Self {
        let power = self.clamp(-127.0, 128.0);
        let integer = per_packet!(L, i => round_lanes_to_i32(power.packet(i)));
        let fraction = power - Self(per_packet!(L, i => to_f32(L::packet(integer, i))));
        let scale = Self(per_packet!(L, i => ((L::packet(integer, i) + 127) << 23).bitcast()));
        fraction.evaluate_polynomial([
            1.0,
            0.6931469,
            0.24022242,
            0.05550734,
            0.00967152,
            0.0013264746,
        ]) * scale
    }

    /// The base-2 logarithm, within 1e-5. Zero, negative values and NaN return -126.
    #[inline(always)]
    #[must_use]
    pub fn log2(self) -> Self {
        let positive = self.max(f32::MIN_POSITIVE);
        let bits = per_packet!(L, i => positive.packet(i).to_bits().cast_signed());
        // Range reduction: removing this exponent leaves a mantissa between sqrt(1/2) and sqrt(2).
        let exponent =
            per_packet!(L, i => (L::packet(bits, i) - FRAC_1_SQRT_2.to_bits() as i32) >> 23);
        let t = Self(
            per_packet!(L, i => (L::packet(bits, i) - (L::packet(exponent, i) << 23)).bitcast()),
        ) - 1.0;
        let coefficients =
            [1.4426997, -0.7213759, 0.48046497, -0.35896152, 0.29726335, -0.27270123, 0.17063595];
        t.evaluate_polynomial(coefficients) * t
            + Self(per_packet!(L, i => to_f32(L::packet(exponent, i))))
    }

    /// `self` raised to `exponent`. A base that is not positive is treated as `f32::MIN_POSITIVE`.
    #[inline(always)]
    #[must_use]
    pub fn powf(self, exponent: impl Operand<L, Wide = Self>) -> Self {
        // Flush results below 2^-60 to zero, because many processors are slow on subnormals.
        let power = self.log2() * exponent.widen(self.lanes());
        power.cmpgt(-60.0).select(power, -127.0).exp2()
    }

    /// The sine of an angle in radians, within 1e-5 for the first few periods around 0.
    #[inline(always)]
    #[must_use]
    pub fn sin(self) -> Self {
        // Range reduction: a triangle wave maps every angle to -0.25..=0.25 revolutions.
        let revolutions = ((self * TAU.recip() - 0.25).fract_gl() - 0.5).abs() - 0.25;
        (revolutions * revolutions).evaluate_polynomial([6.283164, -41.337143, 81.34074, -70.99312])
            * revolutions
    }

    /// The cosine of an angle in radians, within 1e-5 for the first few periods around 0.
    #[inline(always)]
    #[must_use]
    pub fn cos(self) -> Self {
        (self + FRAC_PI_2).sin()
    }

    /// The angle of the point (`x`, `self`) from the x axis, from -π to π, within 1e-5.
    #[inline(always)]
    #[must_use]
    pub fn atan2(self, x: Self) -> Self {
        let (abs_y, abs_x) = (self.abs(), x.abs());
        let ratio = (abs_y.min(abs_x) / abs_y.max(abs_x)).max(0.0);
        let coefficients =
            [0.99997723, -0.33262277, 0.19353992, -0.11642528, 0.05264599, -0.011718581];
        let angle = (ratio * ratio).evaluate_polynomial(coefficients) * ratio;
        let angle = abs_y.cmpgt(abs_x).select(FRAC_PI_2 - angle, angle);
        let angle = x.cmplt(0.0).select(PI - angle, angle);
        self.cmplt(0.0).select(-angle, angle)
    }

    /// Decodes an sRGB value in 0..=1 to linear, within 1/50 of an 8-bit step.
    #[inline(always)]
    #[must_use]
    pub fn to_linear(self) -> Self {
        let coefficients =
            [0.0009168678, 0.03274654, 0.51937956, 0.6671646, -0.30737874, 0.087281324];
        self.cmpgt(0.04045).select(self.evaluate_polynomial(coefficients), self * 12.92_f32.recip())
    }

    /// Encodes a linear value as sRGB, within 1/50 of an 8-bit step. Inputs above 1 are clamped.
    #[inline(always)]
    #[must_use]
    pub fn to_srgb(self) -> Self {
        let coefficients = [-0.06461096, 0.19613223, 1.1226892, -0.33550787, 0.08133163];
        self.cmpgt(0.0031308)
            .select(self.min(1.0).sqrt().sqrt().evaluate_polynomial(coefficients), self * 12.92)
    }
}
