//! The 2D texture sampler, 16 samples at a time, and the paint sources for images.

use kurbo::Affine;

use super::blend::{bilinear_interpolate, modulate};
use super::plane_equations::PlaneEquations;
use super::{BilinearFootprint, Filter, PaintSource, TexelView, Texture, Wrap};
use crate::simd::*;

/// Sampling state for a non-empty [`Texture`].
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    /// The image bytes, starting at the top-left texel of the texture's source rectangle.
    bytes: &'a [u8],
    stride: u32,
    size: [u32; 2],
    flips: [bool; 2],
    tint: u32,
    filter: Filter,
    wrap: Wrap,
}

impl<'a> Sampler<'a> {
    #[inline]
    pub(super) fn new(texture: &'a Texture<'_>) -> Self {
        let Texture { source_rect, flips, tint, filter, wrap, .. } = *texture;
        let stride = 4 * texture.image().width();
        let bytes = &texture.image().bytes()
            [source_rect.top as usize * stride as usize + 4 * source_rect.left as usize..];
        Self {
            bytes,
            stride,
            size: [source_rect.width(), source_rect.height()],
            flips,
            tint: tint.to_packed_rgba(),
            filter,
            wrap,
        }
    }

    /// Returns the filtered and tinted colors at `x` and `y`, which are in texels.
    #[inline(always)]
    pub(super) fn sample<S: Simd>(&self, [x, y]: [f32x16<S>; 2]) -> u32x16<S> {
        let simd = x.simd;
        // Outlined, because an inlined sampler would be compiled again at every blit site.
        call_outlined(
            simd,
            #[inline(always)]
            || self.sample_inline(x, y),
        )
    }

    #[inline(always)]
    fn sample_inline<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let Self { bytes, stride, size, flips, wrap, .. } = *self;
        let view = TexelView {
            wrap: [wrap; 2],
            flips,
            ..TexelView::new_uniform(x.simd, bytes, stride / 4, size)
        };
        if self.filter == Filter::Nearest {
            return self.apply_tint(view.fetch_nearest([x, y]));
        }
        let BilinearFootprint { texels, weights: [fx, fy] } = view.fetch_footprint([x, y]);
        self.apply_tint(bilinear_interpolate(
            texels,
            [round_lanes_to_u8(fx * 255.0), round_lanes_to_u8(fy * 255.0)],
        ))
    }

    #[inline(always)]
    fn apply_tint<S: Simd>(&self, colors: u32x16<S>) -> u32x16<S> {
        if self.tint == u32::MAX { colors } else { modulate(colors, colors.splat_like(self.tint)) }
    }
}

/// The paint source for a texture under an affine transform.
#[derive(Clone, Copy)]
pub(crate) struct TransformedImageSource<'a>(Sampler<'a>, PlaneEquations);

impl<'a> TransformedImageSource<'a> {
    pub(crate) fn new(texture: &'a Texture<'_>, transform: Affine) -> Self {
        Self(Sampler::new(texture), PlaneEquations::from_inverse_transform(transform))
    }
}

impl PaintSource for TransformedImageSource<'_> {
    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        self.0.sample(self.1.evaluate(simd, x, y))
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        false
    }
}

/// The paint source for an unscaled texture whose top-left texel is at an integer pixel `origin`.
/// Rows are contiguous loads, but each vector must start inside the texture. `DIRECT` requires
/// [`Texture::supports_direct_load`].
#[derive(Clone, Copy)]
pub(crate) struct SpriteSource<'a, const DIRECT: bool>(Sampler<'a>, [i32; 2]);

impl<'a, const DIRECT: bool> SpriteSource<'a, DIRECT> {
    #[inline]
    pub(crate) fn new(texture: &'a Texture<'_>, origin: [i32; 2]) -> Self {
        Self(Sampler::new(texture), origin)
    }
}

impl<const DIRECT: bool> PaintSource for SpriteSource<'_, DIRECT> {
    const IS_MEMORY_BACKED: bool = true;

    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        let Self(sampler @ Sampler { bytes, stride, size: [width, height], flips, .. }, origin) =
            *self;
        let (column, row) = ((x - origin[0]) as u32, (y - origin[1]) as u32);
        let start =
            if !DIRECT && flips[1] { height - 1 - row } else { row } as usize * stride as usize;
        let colors = if !DIRECT && flips[0] {
            let columns = ((width - 1 - column) as i32 - lane_indices(simd)).max(0);
            gather_coherent(&bytes[start..], columns.cast_unsigned())
        } else if DIRECT {
            load_inline(simd, bytes, start + 4 * column as usize)
        } else {
            load(simd, bytes, start + 4 * column as usize)
        };
        if DIRECT { colors } else { sampler.apply_tint(colors) }
    }

    #[inline(always)]
    fn rect_shader<S: Simd>(
        &self,
        simd: S,
        [x, y]: [i32; 2],
        extent: VectorExtent,
    ) -> Option<impl Fn(usize, usize) -> u32x16<S>> {
        let Self(Sampler { bytes, stride, .. }, [left, top]) = *self;
        let start = (y - top) as u32 as usize * stride as usize + 4 * (x - left) as u32 as usize;
        let direct_view = if DIRECT {
            Some(StridedVectors::new(&bytes[start..], stride as usize, extent)?)
        } else {
            None
        };
        Some(annotate_closure(
            #[inline(always)]
            move |column: usize, row: usize| match &direct_view {
                Some(vectors) => load(simd, vectors.get(column, row), 0),
                None => self.shade_vector_at(simd, [x, y], column, row),
            },
        ))
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        false
    }
}
