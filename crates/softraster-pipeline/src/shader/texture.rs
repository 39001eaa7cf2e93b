//! Texture sampling: LOD selection and trilinear filtering.

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::sync::Arc;

use super::float::{Float, Mask, Operand};
use super::lanes::{Lanes, per_packet};
use super::mipmaps::Mipmaps;
use super::texels::{ColorSpace, SrgbTexels, Texels, UnormTexels};
use super::varyings::Sloped;
use super::vector::{Vec2, Vec3, Vec4};
use crate::paint::TexelView;
use crate::simd::*;
use crate::{Filter, Image, Wrap};

/// A mipmapped texture of any size, with its sampler state. Clones share the texels.
///
/// Texture coordinates run from (0, 0) at the top left to (1, 1) at the bottom right, and repeat by
/// default. The four channels are filtered independently. Any coordinates are safe.
///
/// To render to a texture, render into an [`Image`] and pass that to [`TextureMap::new`].
#[derive(Clone)]
#[must_use]
pub struct TextureMap {
    mipmaps: Arc<Mipmaps>,
    space: ColorSpace,
    filter: Filter,
    wrap: [Wrap; 2],
    /// The highest mip level that is sampled.
    max_lod: u32,
}

impl TextureMap {
    /// A texture with a full mip chain and trilinear filtering. An empty image samples as
    /// transparent black.
    pub fn new(image: Image, space: ColorSpace) -> Self {
        Self::from_mipmaps(Mipmaps::new(image).generate_levels(space), space)
    }

    /// A texture with no mipmaps, which is faster to create and aliases when minified.
    pub fn single_level(image: Image, space: ColorSpace) -> Self {
        Self::from_mipmaps(Mipmaps::new(image), space)
    }

    fn from_mipmaps(mipmaps: Mipmaps, space: ColorSpace) -> Self {
        let (filter, wrap) = (Filter::Bilinear, [Wrap::Repeat; 2]);
        Self { max_lod: mipmaps.max_lod, mipmaps: Arc::new(mipmaps), space, filter, wrap }
    }

    /// Sets the filter for magnification, and for minification without mipmaps. The default is
    /// bilinear.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the wrap modes along `u` and `v`.
    pub fn with_wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { wrap: [u, v], ..self }
    }

    /// Restricts sampling to level 0.
    pub fn without_mipmaps(self) -> Self {
        Self { max_lod: 0, ..self }
    }

    /// The width in texels.
    #[inline]
    pub fn width(&self) -> u32 {
        self.mipmaps.dimensions[0].0[0]
    }

    /// The height in texels.
    #[inline]
    pub fn height(&self) -> u32 {
        self.mipmaps.dimensions[1].0[0]
    }

    /// Samples at `uv.value`, with the level of detail (LOD) computed from the derivatives of `uv`.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, uv: Sloped<Vec2<L>>) -> Vec4<L> {
        let level =
            if self.max_lod == 0 { 0.0.widen(uv.value.lanes()) } else { self.compute_lod(uv) };
        self.sample_level(uv.value, level)
    }

    /// The LOD, log2(rho), where rho is the longer axis of the pixel's footprint in texels.
    #[inline(always)]
    fn compute_lod<L: Lanes>(&self, uv: Sloped<Vec2<L>>) -> Float<L> {
        let size = glam::vec2(self.width() as f32, self.height() as f32);
        let (dx, dy) = (uv.dx * size, uv.dy * size);
        let rho_squared = dx.dot(dx).max(dy.dot(dy)).max(0.0);
        // The bit pattern of a float is a piecewise-linear approximation of its log2.
        let bits = Float::<L>(per_packet!(L, i => {
            to_f32(rho_squared.packet(i).to_bits().cast_signed() - 1_f32.to_bits() as i32)
        }));
        bits * (0.5 / (1 << 23) as f32)
    }

    /// Samples at `uv` with an explicit LOD. Level 0 is the full size, each further level halves
    /// it, and a fractional `level` interpolates between two levels.
    #[inline(always)]
    pub fn sample_level<L: Lanes>(
        &self,
        uv: Vec2<L>,
        level: impl Operand<L, Wide = Float<L>>,
    ) -> Vec4<L> {
        self.sample_wrapped(uv, level.widen(uv.lanes()), self.wrap)
    }

    /// Samples an environment map in `direction`, which need not be normalized, with an explicit
    /// LOD.
    ///
    /// The image is an equirectangular panorama of 360 by 180 degrees, with +Y at the top and -Z at
    /// the center.
    #[inline(always)]
    pub fn sample_direction<L: Lanes>(
        &self,
        direction: Vec3<L>,
        level: impl Operand<L, Wide = Float<L>>,
    ) -> Vec4<L> {
        let Vec3 { x, y, z } = direction;
        let (u, v) = (x.atan2(-z) * TAU.recip() + 0.5, Vec2::new(x, z).length().atan2(y));
        self.sample_wrapped(
            Vec2::new(u, v * PI.recip()),
            level.widen(x.lanes()),
            [Wrap::Repeat, Wrap::Clamp],
        )
    }

    #[inline(always)]
    fn sample_wrapped<L: Lanes>(&self, uv: Vec2<L>, level: Float<L>, wrap: [Wrap; 2]) -> Vec4<L> {
        let simd = uv.lanes().simd();
        if self.space == ColorSpace::Linear {
            return inline_if_wide!(
                simd,
                self.filter_trilinear::<L, UnormTexels<L::Simd>>(uv, level, wrap)
            );
        }
        let linear_color = call_outlined(
            simd,
            #[inline(always)]
            move || self.filter_trilinear::<L, SrgbTexels<L::Simd>>(uv, level, wrap),
        );
        // Copy the result field by field. Otherwise the inlined `Linear` branch shares the outlined
        // call's stack return slot and is spilled too.
        linear_color.truncate().extend(linear_color.w)
    }

    /// Trilinear filtering. Each step runs for all packets before the next, so that their latencies
    /// overlap.
    #[inline(always)]
    fn filter_trilinear<L: Lanes, T: Texels<L::Simd>>(
        &self,
        uv: Vec2<L>,
        level: Float<L>,
        wrap: [Wrap; 2],
    ) -> Vec4<L> {
        let x = Float::<L>(per_packet!(L, i => wrap[0].wrap_to_unit_range(uv.x.packet(i))));
        let uv =
            Vec2 { x, y: Float(per_packet!(L, i => wrap[1].wrap_to_unit_range(uv.y.packet(i)))) };
        let is_minified = level.cmpgt(if self.max_lod > 0 { 0.0 } else { f32::INFINITY });
        let nearest_mask = (self.filter == Filter::Nearest).then_some(!is_minified);
        let mut views = per_packet!(L, _ => self.mipmaps.base_view(uv.lanes().simd()));
        // When no lane is minified, this well-predicted branch lets the level-0 fetch start before
        // the LOD is computed.
        let mut mip_blend = None;
        if self.max_lod > 0 && is_minified.any() {
            let level = level.clamp(0.0, self.max_lod as f32);
            let base_level =
                per_packet!(L, i => level.packet(i).to_int::<i32x16<_>>().cast_unsigned());
            views = per_packet!(L, i => self.mipmaps.level_view(L::packet(base_level, i)));
            mip_blend = Some((base_level, level.fract_gl()));
        }
        let mut texels = sample_bilinear::<L, T>(views, uv, wrap, nearest_mask);
        if let Some((base_level, weight)) = mip_blend {
            let views = per_packet!(L, i => {
                self.mipmaps.level_view((L::packet(base_level, i) + 1).min(self.max_lod))
            });
            let next_texels = sample_bilinear::<L, T>(views, uv, wrap, None);
            texels = per_packet!(L, i => {
                L::packet(texels, i).lerp(L::packet(next_texels, i), weight.packet(i))
            });
        }
        Vec4::from_packets(per_packet!(L, i => L::packet(texels, i).to_vec4()))
    }
}

/// Bilinear filtering. Lanes in `nearest_mask` round their weights, which selects the nearest
/// texel.
#[inline(always)]
fn sample_bilinear<L: Lanes, T: Texels<L::Simd>>(
    views: L::PerPacket<TexelView<'_, L::Simd>>,
    uv: Vec2<L>,
    wrap: [Wrap; 2],
    nearest_mask: Option<Mask<L>>,
) -> L::PerPacket<T> {
    inline_if_wide!(uv.lanes().simd(), {
        let footprint = per_packet!(L, i => {
            let view = TexelView { wrap, ..L::packet(views, i) };
            let mut footprint = view.fetch_footprint(view.uv_to_texel_space([uv.x.packet(i), uv.y.packet(i)]));
            if let Some(nearest_mask) = nearest_mask {
                for weight in &mut footprint.weights {
                    *weight = nearest_mask.packet(i).select((*weight + 0.5).floor(), *weight);
                }
            }
            footprint
        });
        per_packet!(L, i => T::filter_bilinear(L::packet(footprint, i)))
    })
}

impl fmt::Debug for TextureMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TextureMap({}x{}, {:?})", self.width(), self.height(), self.space)
    }
}
