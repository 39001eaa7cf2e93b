//! The rectangle fast path of [`Blitter`]. The inner loops make no calls, which would spill their
//! constants from registers.

use std::ops::Range;

use super::blend::{OPAQUE, source_over_opaque, source_over_opaque_solid, source_over_translucent};
use super::{BlendMode, Blitter, PaintSource};
use crate::Rect;
use crate::raster::Sink;
use crate::simd::*;

/// The number of rows blitted together. A group shares the handling of its left and right ends and
/// the opaque-backdrop test, which otherwise take a third of the time of the `rect-256-alpha`
/// benchmark.
const ROW_GROUP_LEN: usize = 4;

/// Values of the const parameter `OP`, which selects a loop's operation. The compiler would not
/// hoist a run-time branch out of the loop.
const OP_STORE: u8 = 0;
const OP_OVER_OPAQUE: u8 = 1;
const OP_OVER_ANY: u8 = 2;

impl<S: Simd, I: PaintSource> Blitter<'_, S, I> {
    /// The inlined body of [`Sink::blit_rect`].
    #[inline(always)]
    pub(crate) fn blit_rect_inline(&mut self, rect: Rect) {
        let mut remaining = rect;
        if self.overwrites || self.mode == BlendMode::SourceOver {
            // The last vector of the last row may overrun the surface or the source, so retry
            // without that row.
            for bottom in (rect.top + 1..=rect.bottom).rev().take(2) {
                let upper = Rect { bottom, ..rect };
                let result = if self.overwrites {
                    self.try_blit_vectors::<OP_STORE>(upper)
                } else if self.surface.is_known_opaque && (I::IS_SOLID || I::IS_MEMORY_BACKED) {
                    self.try_blit_vectors::<OP_OVER_OPAQUE>(upper)
                } else {
                    self.try_blit_vectors::<OP_OVER_ANY>(upper)
                };
                if result.is_some() {
                    remaining.top = bottom;
                    break;
                }
            }
        }
        for y in remaining.rows() {
            for x in (rect.left..rect.right).step_by(LANES) {
                self.blit_masked(x, y, lane_indices(self.simd).simd_lt(rect.right - x));
            }
        }
    }

    /// Stores the source or blends it with source-over, according to `OP`. Returns `None` without
    /// drawing if a vector would overrun the surface or the source.
    #[inline(always)]
    fn try_blit_vectors<const OP: u8>(&mut self, rect: Rect) -> Option<()> {
        let (simd, origin_offset) = (self.simd, self.surface.offset(rect.left, rect.top));
        // A vector that straddles two cache lines costs double, so long rows start `head_skip`
        // pixels early, at a 64-byte boundary.
        let head_skip = (self.surface.bytes.as_ptr().addr() + origin_offset) % 64 / 4;
        let is_long = !I::IS_MEMORY_BACKED && rect.right - rect.left > 4 * LANES as i32;
        let head_skip = if is_long && 4 * head_skip <= origin_offset { head_skip } else { 0 };
        let width = rect.width() as usize + head_skip;
        let extent = VectorExtent { columns: width.div_ceil(LANES), rows: rect.height() as usize };
        let bytes = &mut self.surface.bytes[origin_offset - 4 * head_skip..];
        let mut rows = VectorRows {
            simd,
            target: StridedVectors::new(bytes, self.surface.stride, extent)?,
            source: self.source.rect_shader(
                simd,
                [rect.left - head_skip as i32, rect.top],
                extent,
            )?,
            full_columns: usize::from(head_skip > 0)..extent.columns.min(width / LANES),
            partial_lens: [head_skip, width % LANES],
        };
        let mut top = 0;
        while extent.rows - top >= ROW_GROUP_LEN {
            inline_if_wide!(simd, rows.blit_rows::<I, OP, ROW_GROUP_LEN>(top));
            top += ROW_GROUP_LEN;
        }
        for row in top..extent.rows {
            inline_if_wide!(simd, rows.blit_rows::<I, OP, 1>(row));
        }
        Some(())
    }
}

/// A rectangle divided into columns of 16-pixel vectors.
struct VectorRows<'a, S, F> {
    simd: S,
    target: StridedVectors<&'a mut [u8]>,
    /// Returns the source colors of the vector at a column and a row.
    source: F,
    /// The vector columns that need no mask.
    full_columns: Range<usize>,
    /// The number of pixels to skip in the column before `full_columns`, and to blit in the column
    /// after.
    partial_lens: [usize; 2],
}

impl<S: Simd, F: Fn(usize, usize) -> u32x16<S>> VectorRows<'_, S, F> {
    /// Blits the `N` rows that start at `top`.
    #[inline(always)]
    fn blit_rows<I: PaintSource, const OP: u8, const N: usize>(&mut self, top: usize) {
        let (lanes, [head_skip, tail_len]) = (lane_indices(self.simd), self.partial_lens);
        if !I::IS_MEMORY_BACKED && head_skip > 0 {
            self.blit_column::<I, OP, N>(0, top, Some(lanes.simd_ge(head_skip as i32)));
        }
        for column in self.full_columns.clone() {
            self.blit_column::<I, OP, N>(column, top, None);
        }
        if tail_len > 0 {
            self.blit_column::<I, OP, N>(
                self.full_columns.end,
                top,
                Some(lanes.simd_lt(tail_len as i32)),
            );
        }
    }

    /// Blits the vector at `column` in each of the `N` rows that start at `top`. If `mask` is
    /// given, only its pixels are stored.
    #[inline(always)]
    fn blit_column<I: PaintSource, const OP: u8, const N: usize>(
        &mut self,
        column: usize,
        top: usize,
        mask: Option<mask32x16<S>>,
    ) {
        let mut backdrops = [u32x16::splat(self.simd, OPAQUE); N];
        let mut common_bits = backdrops[0];
        for (i, backdrop) in backdrops.iter_mut().enumerate() {
            *backdrop = load(self.simd, self.target.get_mut(column, top + i), 0);
            common_bits &= *backdrop;
        }
        if OP == OP_OVER_ANY && !common_bits.all_lanes_ge(OPAQUE) {
            std::hint::cold_path();
            for row in top..top + N {
                let backdrop = load(self.simd, self.target.get_mut(column, row), 0);
                let pixels = source_over_translucent(backdrop, (self.source)(column, row));
                self.store(column, row, pixels, mask);
            }
            return;
        }
        let mut sources = backdrops;
        for (i, source) in sources.iter_mut().enumerate() {
            *source = (self.source)(column, top + i);
        }
        for (i, (&backdrop, &source)) in backdrops.iter().zip(&sources).enumerate() {
            // Evaluate a solid source directly: read from `sources`, the compiler would not see
            // that it is the same in every row.
            let source = if I::IS_SOLID { (self.source)(0, 0) } else { source };
            let pixels = match OP {
                OP_STORE => source,
                _ if I::IS_SOLID => source_over_opaque_solid(backdrop, source),
                _ => source_over_opaque(backdrop, source, None),
            };
            self.store(column, top + i, pixels, mask);
        }
    }

    #[inline(always)]
    fn store(&mut self, column: usize, row: usize, pixels: u32x16<S>, mask: Option<mask32x16<S>>) {
        match mask {
            Some(mask) => store_masked(self.target.get_mut(column, row), 0, pixels, mask),
            None => store(self.target.get_mut(column, row), 0, pixels),
        }
    }
}
