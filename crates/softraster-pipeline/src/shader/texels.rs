//! The texel representations that filtering works in: fixed point for unorm data, and linear float
//! for sRGB.

use super::float::Float;
use super::vector::Vec4;
use crate::paint::BilinearFootprint;
use crate::simd::*;

/// The encoding of a texture's color channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// sRGB color, which is decoded to linear before filtering.
    #[default]
    Srgb,
    /// Unorm values in 0..=1, filtered and returned with no conversion: normals, roughness, or
    /// colors that are not lit.
    Linear,
}

/// Sixteen decoded texels. `lerp` with a weight of 0 returns `self` exactly.
pub(super) trait Texels<S: Simd>: Copy {
    fn decode(pixels: u32x16<S>) -> Self;

    fn lerp(self, to: Self, weight: f32x16<S>) -> Self;

    /// The four channels, from 0 to 1.
    fn to_vec4(self) -> Vec4<S>;

    #[inline(always)]
    fn filter_bilinear(footprint: BilinearFootprint<S>) -> Self {
        let BilinearFootprint { texels: [a, b, c, d], weights: [weight_x, weight_y] } = footprint;
        let upper = Self::decode(a).lerp(Self::decode(b), weight_x);
        upper.lerp(Self::decode(c).lerp(Self::decode(d), weight_x), weight_y)
    }
}

/// Unorm channels in 8.7 fixed point, two per word: red and blue, then green and alpha.
#[derive(Clone, Copy)]
pub(super) struct UnormTexels<S: Simd>([u32x16<S>; 2]);

impl<S: Simd> Texels<S> for UnormTexels<S> {
    #[inline(always)]
    fn decode(pixels: u32x16<S>) -> Self {
        const CHANNEL_MASK: u32 = 0x00FF_00FF << 7;
        Self([(pixels << 7) & CHANNEL_MASK, (pixels >> 1) & CHANNEL_MASK])
    }

    #[inline(always)]
    fn lerp(self, Self(to): Self, weight: f32x16<S>) -> Self {
        let weight = round_lanes_to_i32(weight * 32767.0).cast_unsigned().to_scale_factor();
        Self([lerp_halves(self.0[0], to[0], weight), lerp_halves(self.0[1], to[1], weight)])
    }

    #[inline(always)]
    fn to_vec4(self) -> Vec4<S> {
        let (even, odd) = (self.0[0].cast_signed(), self.0[1].cast_signed());
        let (x, y) = (Float::<S>(to_f32(even & 0xFFFF)), Float::<S>(to_f32(odd & 0xFFFF)));
        Vec4::new(x, y, Float::<S>(to_f32(even >> 16)), Float::<S>(to_f32(odd >> 16)))
            * (255.0 * 128_f32).recip()
    }
}

/// sRGB texels decoded to linear color, with alpha.
#[derive(Clone, Copy)]
pub(super) struct SrgbTexels<S: Simd>(Vec4<S>);

impl<S: Simd> Texels<S> for SrgbTexels<S> {
    #[inline(always)]
    fn decode(pixels: u32x16<S>) -> Self {
        inline_if_wide!(pixels.simd, {
            let color = Vec4::from_rgba8(pixels);
            Self(color.truncate().to_linear().extend(color.w))
        })
    }

    #[inline(always)]
    fn lerp(self, to: Self, weight: f32x16<S>) -> Self {
        Self(self.0.lerp(to.0, Float::<S>(weight)))
    }

    #[inline(always)]
    fn to_vec4(self) -> Vec4<S> {
        self.0
    }
}
