//! Blitters: sinks that blend a paint source into the pixels that a rasterizer covers.

use super::blend::{OPAQUE, source_over_opaque};
use super::{BlendMode, PaintSource, Surface};
use crate::Rect;
use crate::raster::{LineSink, Sink};
use crate::simd::{self, *};

/// Blends `source` into `surface`. The source colors must be in the surface's channel order.
pub(crate) struct Blitter<'a, S, I> {
    pub(super) simd: S,
    pub(super) surface: Surface<'a>,
    pub(super) mode: BlendMode,
    pub(super) source: I,
    /// Whether a fully covered pixel is replaced by the source color, regardless of the backdrop.
    pub(super) overwrites: bool,
}

impl<'a, S: Simd, I: PaintSource> Blitter<'a, S, I> {
    #[inline(always)]
    pub(crate) fn new(simd: S, surface: Surface<'a>, mode: BlendMode, source: I) -> Self {
        Self {
            simd,
            surface,
            mode,
            source,
            overwrites: mode.overwrites_if_opaque(source.is_opaque()),
        }
    }

    /// Returns a copy to pass to [`call_outlined`] code, so that `self` does not escape and can
    /// stay in registers.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Blitter<'_, S, I> {
        Blitter { surface: self.surface.reborrow(), ..*self }
    }
}

impl<S: Simd> LineSink<S> for Blitter<'_, S, u32> {
    #[inline(always)]
    fn write_pixels(&mut self, x: i32x16<S>, y: i32x16<S>, count: usize) {
        inline_if_wide!(self.simd, {
            let (offsets, mut pixels) =
                (self.surface.offsets(x, y), u32x16::splat(self.simd, self.source));
            if !self.overwrites {
                pixels =
                    self.mode.blend(simd::gather(self.surface.bytes, offsets, count), pixels, None);
            }
            simd::scatter(self.surface.bytes, offsets, pixels, count);
        });
    }
}

impl<S: Simd, I: PaintSource> Sink<S> for Blitter<'_, S, I> {
    #[inline(always)]
    fn blit_coverage(&mut self, x: i32, y: i32, coverage: u32x16<S>) {
        inline_if_wide!(self.simd, {
            let (simd, mode, offset) = (self.simd, self.mode, self.surface.offset(x, y));
            let (bytes, source) = (&mut *self.surface.bytes, self.source.shade_span(simd, x, y));
            // The fast path has one bounds check, where `load` and `store` on `bytes` would have
            // two.
            if let Some(block) = bytes.get_mut(offset..offset + 64)
                && let backdrop = simd::load(simd, block, 0)
                && mode == BlendMode::SourceOver
                && backdrop.all_lanes_ge(OPAQUE)
            {
                return simd::store(block, 0, source_over_opaque(backdrop, source, Some(coverage)));
            }
            std::hint::cold_path();
            call_outlined(
                simd,
                #[inline(always)]
                move || {
                    let backdrop = simd::load(simd, bytes, offset);
                    simd::store(bytes, offset, mode.blend_inline(backdrop, source, coverage));
                },
            );
        });
    }

    #[inline(always)]
    fn blit_masked(&mut self, x: i32, y: i32, mask: mask32x16<S>) {
        inline_if_wide!(self.simd, {
            let (offset, mut pixels) =
                (self.surface.offset(x, y), self.source.shade_span(self.simd, x, y));
            if !self.overwrites {
                let backdrop = simd::load(self.simd, self.surface.bytes, offset);
                pixels = self.mode.blend(backdrop, pixels, None);
            }
            simd::store_masked(self.surface.bytes, offset, pixels, mask);
        });
    }

    #[inline(always)]
    fn blit_rect(&mut self, rect: Rect) {
        let mut blitter = self.reborrow();
        call_outlined(
            blitter.simd,
            #[inline(always)]
            move || blitter.blit_rect_inline(rect),
        );
    }
}

/// A [`Blitter`] called through `dyn Sink`, so that one instantiation of a rasterizer serves all
/// expensive paint sources.
pub(crate) struct DynBlitter<'a, S, I>(pub(crate) Blitter<'a, S, I>);

impl<S, I> DynBlitter<'_, S, I> {
    /// Prefetches the pixels two rows below. Rasterizers traverse columns top to bottom, and an
    /// expensive paint source keeps out-of-order execution from reaching the next rows' loads.
    #[inline(always)]
    fn prefetch_below(&self, x: i32, y: i32) {
        let surface = &self.0.surface;
        for x in [x, x + LANES as i32 - 1] {
            prefetch(surface.bytes, surface.offset(x, y + 2));
        }
    }
}

impl<S: Simd, I: PaintSource> Sink<S> for DynBlitter<'_, S, I> {
    fn blit_coverage(&mut self, x: i32, y: i32, coverage: u32x16<S>) {
        self.prefetch_below(x, y);
        self.0.simd.vectorize(
            #[inline(always)]
            || self.0.blit_coverage(x, y, coverage),
        );
    }

    fn blit_masked(&mut self, x: i32, y: i32, mask: mask32x16<S>) {
        self.prefetch_below(x, y);
        self.0.simd.vectorize(
            #[inline(always)]
            || self.0.blit_masked(x, y, mask),
        );
    }

    fn blit_rect(&mut self, rect: Rect) {
        self.0.blit_rect(rect);
    }
}
