//! Per-lane floats and masks.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use super::lanes::{Lanes, per_packet};
use crate::simd::*;

/// An `f32` for each lane.
#[derive(Clone, Copy)]
pub struct Float<L: Lanes>(#[doc(hidden)] pub L::PerPacket<f32x16<L::Simd>>);

/// A `bool` for each lane, from a comparison such as [`Float::cmplt`].
#[derive(Clone, Copy)]
pub struct Mask<L: Lanes>(pub(crate) L::PerPacket<mask32x16<L::Simd>>, L);

/// A lane type, or a uniform (an `f32` or a glam vector) that is broadcast to all lanes.
pub trait Operand<L: Lanes>: Copy {
    /// The corresponding lane type.
    type Wide: Componentwise<L>;

    /// Broadcasts a uniform to all lanes. A lane type is returned unchanged.
    fn widen(self, lanes: L) -> Self::Wide;
}

/// A lane type that consists of [`Float`] components. This trait is sealed.
pub trait Componentwise<L: Lanes>: Copy {
    fn zip(self, other: Self, op: impl Fn(Float<L>, Float<L>) -> Float<L>) -> Self;
}

impl<L: Lanes> Componentwise<L> for Float<L> {
    #[inline(always)]
    fn zip(self, other: Self, op: impl Fn(Self, Self) -> Self) -> Self {
        op(self, other)
    }
}

impl<L: Lanes> Operand<L> for f32 {
    type Wide = Float<L>;

    #[inline(always)]
    fn widen(self, lanes: L) -> Float<L> {
        Float(per_packet!(L, _ => f32x16::splat(lanes.simd(), self)))
    }
}

impl<L: Lanes> Operand<L> for Float<L> {
    type Wide = Self;

    #[inline(always)]
    fn widen(self, _: L) -> Self {
        self
    }
}

macro_rules! impl_comparisons {
    ($($(#[$doc:meta])* $name:ident => $native:ident,)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: impl Operand<L, Wide = Self>) -> Mask<L> {
            let other = other.widen(self.lanes());
            Mask(per_packet!(L, i => self.packet(i).$native(other.packet(i))), self.lanes())
        }
    )+};
}

impl<L: Lanes> Float<L> {
    /// The [`Lanes`] token, which [`Operand::widen`] takes.
    #[inline(always)]
    pub fn lanes(self) -> L {
        L::new(self.packet(0).simd)
    }

    #[inline(always)]
    pub(crate) fn packet(self, packet: usize) -> f32x16<L::Simd> {
        L::packet(self.0, packet)
    }

    impl_comparisons! {
        /// The lanes where `self < other`.
        cmplt => simd_lt,
        /// The lanes where `self <= other`.
        cmple => simd_le,
        /// The lanes where `self == other`.
        cmpeq => simd_eq,
        /// The lanes where `self >= other`.
        cmpge => simd_ge,
        /// The lanes where `self > other`.
        cmpgt => simd_gt,
    }

    /// The minimum, or `other` if either value is NaN.
    #[inline(always)]
    #[must_use]
    pub fn min(self, other: impl Operand<L, Wide = Self>) -> Self {
        let other = other.widen(self.lanes());
        Self(per_packet!(L, i => min_select_lanes(self.packet(i), other.packet(i))))
    }

    /// The maximum, or `other` if either value is NaN.
    #[inline(always)]
    #[must_use]
    pub fn max(self, other: impl Operand<L, Wide = Self>) -> Self {
        let other = other.widen(self.lanes());
        Self(per_packet!(L, i => max_select_lanes(self.packet(i), other.packet(i))))
    }

    /// Clamps to `low..=high`. NaN returns `low`.
    #[inline(always)]
    #[must_use]
    pub fn clamp(
        self,
        low: impl Operand<L, Wide = Self>,
        high: impl Operand<L, Wide = Self>,
    ) -> Self {
        self.max(low).min(high)
    }

    /// Clamps to 0..=1. NaN returns 0.
    #[inline(always)]
    #[must_use]
    pub fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// Linear interpolation: `self` at `t = 0` and `other` at `t = 1`.
    #[inline(always)]
    #[must_use]
    pub fn lerp(
        self,
        other: impl Operand<L, Wide = Self>,
        t: impl Operand<L, Wide = Self>,
    ) -> Self {
        self + (other.widen(self.lanes()) - self) * t.widen(self.lanes())
    }

    /// Cubic Hermite interpolation from 0 at `low` to 1 at `high`, clamped outside that range.
    #[inline(always)]
    #[must_use]
    pub fn smoothstep(self, low: f32, high: f32) -> Self {
        let t = ((self - low) * (high - low).recip()).saturate();
        t * t * (3.0 - 2.0 * t)
    }

    /// The absolute value.
    #[inline(always)]
    #[must_use]
    pub fn abs(self) -> Self {
        Self(per_packet!(L, i => self.packet(i).abs()))
    }

    /// The largest integer less than or equal to `self`.
    #[inline(always)]
    #[must_use]
    pub fn floor(self) -> Self {
        Self(per_packet!(L, i => self.packet(i).floor()))
    }

    /// The smallest integer greater than or equal to `self`.
    #[inline(always)]
    #[must_use]
    pub fn ceil(self) -> Self {
        Self(per_packet!(L, i => self.packet(i).ceil()))
    }

    /// `self - self.floor()`, like GLSL's `fract`.
    #[inline(always)]
    #[must_use]
    pub fn fract_gl(self) -> Self {
        self - self.floor()
    }

    /// The square root.
    #[inline(always)]
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self(per_packet!(L, i => self.packet(i).sqrt()))
    }

    /// The reciprocal, `1 / self`.
    #[inline(always)]
    #[must_use]
    pub fn recip(self) -> Self {
        1.0 / self
    }
}

impl<L: Lanes> fmt::Debug for Float<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..L::PACKET_COUNT).flat_map(|i| self.packet(i).to_array()))
            .finish()
    }
}

impl<L: Lanes> Mask<L> {
    #[inline(always)]
    pub(crate) fn packet(self, packet: usize) -> mask32x16<L::Simd> {
        L::packet(self.0, packet)
    }

    /// Whether any lane is set. This is private because a shader's result must not depend on which
    /// fragments share a vector, and that grouping varies with the clip rectangle.
    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        (self.packet(0) | self.packet(L::PACKET_COUNT - 1)).any_true()
    }

    /// Returns `if_true` in the lanes that are set, and `if_false` in the others.
    #[inline(always)]
    pub fn select<Y: Operand<L>>(
        self,
        if_true: Y,
        if_false: impl Operand<L, Wide = Y::Wide>,
    ) -> Y::Wide {
        if_true.widen(self.1).zip(
            if_false.widen(self.1),
            #[inline(always)]
            |p, q| Float(per_packet!(L, i => self.packet(i).select(p.packet(i), q.packet(i)))),
        )
    }
}

impl<L: Lanes> BitAnd for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(per_packet!(L, i => self.packet(i) & other.packet(i)), self.1)
    }
}

impl<L: Lanes> BitOr for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(per_packet!(L, i => self.packet(i) | other.packet(i)), self.1)
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(per_packet!(L, i => !self.packet(i)), self.1)
    }
}
