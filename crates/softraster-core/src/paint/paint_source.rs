//! The [`PaintSource`] trait (a shader in Skia's terms), with its solid-color and swizzling
//! implementations.

use super::ChannelOrder;
use super::blend::OPAQUE;
use crate::simd::*;

/// Computes a source color for every pixel, as a pure function of the pixel's position.
pub(crate) trait PaintSource: Copy {
    /// Whether the color is constant.
    const IS_SOLID: bool = false;
    /// Whether colors are loaded contiguously from memory, in which case no vector may start to the
    /// left of the shape.
    const IS_MEMORY_BACKED: bool = false;

    /// Returns the colors of the 16 pixels in row `y` that start at column `x`.
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S>;

    /// Returns the colors of the vector that is `column` vectors to the right of (`x`, `y`) and
    /// `row` rows below.
    #[inline(always)]
    fn shade_vector_at<S: Simd>(
        &self,
        simd: S,
        [x, y]: [i32; 2],
        column: usize,
        row: usize,
    ) -> u32x16<S> {
        inline_if_wide!(simd, self.shade_span(simd, x + (LANES * column) as i32, y + row as i32))
    }

    /// Returns a function from a vector's column and row to its colors, for a rectangle of vectors
    /// at (`x`, `y`). Returns `None` if some vector needs the bounds handling of
    /// [`shade_span`](Self::shade_span).
    #[inline(always)]
    fn rect_shader<S: Simd>(
        &self,
        simd: S,
        [x, y]: [i32; 2],
        _: VectorExtent,
    ) -> Option<impl Fn(usize, usize) -> u32x16<S>> {
        Some(annotate_closure(
            #[inline(always)]
            move |column: usize, row: usize| match Self::IS_SOLID {
                true => self.shade_span(simd, x, y),
                false => self.shade_vector_at(simd, [x, y], column, row),
            },
        ))
    }

    /// Returns whether every color is known to be opaque.
    fn is_opaque(&self) -> bool;
}

/// A solid color.
impl PaintSource for u32 {
    const IS_SOLID: bool = true;

    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, _: i32, _: i32) -> u32x16<S> {
        u32x16::splat(simd, *self)
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        *self >= OPAQUE
    }
}

/// Converts the output of an RGBA paint source to the channel order of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Swizzled<I>(pub(crate) I, pub(crate) ChannelOrder);

impl<I: PaintSource> PaintSource for Swizzled<I> {
    const IS_MEMORY_BACKED: bool = I::IS_MEMORY_BACKED;

    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        inline_if_wide!(simd, self.1.swizzle(self.0.shade_span(simd, x, y)))
    }

    #[inline(always)]
    fn rect_shader<S: Simd>(
        &self,
        simd: S,
        origin: [i32; 2],
        extent: VectorExtent,
    ) -> Option<impl Fn(usize, usize) -> u32x16<S>> {
        let colors = self.0.rect_shader(simd, origin, extent)?;
        // An unconditional byte shuffle is cheaper than a branch on the channel order for every
        // vector.
        let shuffle_indices =
            (lane_byte_offsets(simd) + self.1.swizzle(0x0302_0100_u32)).to_bytes();
        Some(annotate_closure(
            #[inline(always)]
            move |column, row| colors(column, row).swizzle_dyn_within_blocks(shuffle_indices),
        ))
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        self.0.is_opaque()
    }
}
