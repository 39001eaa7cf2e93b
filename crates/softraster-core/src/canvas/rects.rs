//! Pixel-aligned rectangles with a solid color.

use super::{Canvas, Colors, Primitive, impl_draw_kernels};
use crate::raster::{Area, Sink};
use crate::simd::*;
use crate::{BlendMode, Color, Rect};

impl Canvas<'_> {
    /// Fills a pixel-aligned rectangle with `color`. For fractional coordinates and other paints,
    /// see [`fill_shape`](Self::fill_shape).
    #[inline]
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        self.draw_primitive(RectPrimitive::new(rect, color));
    }

    /// Fills `rects` in order. Equivalent to repeated [`fill_rect`](Self::fill_rect) calls, but
    /// faster.
    #[track_caller]
    pub fn fill_rects<'c>(&mut self, rects: &[Rect], colors: impl Into<Colors<'c>>) {
        self.draw_colored_primitives(rects, colors.into(), |&rect, [color]| {
            RectPrimitive::new(rect, color)
        });
    }
}

soa_struct! {
    pub(crate) struct RectPrimitive {
        /// Left, top, right, bottom.
        edges: [i32; 4],
        color: u32,
    }
}

impl RectPrimitive {
    #[inline(always)]
    pub(crate) fn new(Rect { left, top, right, bottom }: Rect, color: Color) -> Self {
        Self { edges: [left, top, right, bottom], color: color.to_packed_rgba() }
    }

    #[inline(always)]
    fn rect(&self) -> Rect {
        let [left, top, right, bottom] = self.edges;
        Rect { left, top, right, bottom }
    }
}

impl Primitive for RectPrimitive {
    type Setup = ();

    #[inline(always)]
    fn inclusive_rows(&self) -> [i32; 2] {
        self.rect().inclusive_rows()
    }

    #[inline]
    fn estimate_cost(&self, clip: Rect) -> u64 {
        self.rect().estimate_cost(clip)
    }

    #[inline(always)]
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> ((), bool) {
        ((), !self.rect().intersect(clip).is_empty())
    }

    #[inline(always)]
    fn overwrites(&self, mode: BlendMode) -> bool {
        mode.overwrites(self.color)
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, (): &(), simd: S, canvas: &mut Canvas<'_>) {
        let visible = self.rect().intersect(canvas.clip);
        // The store-only loops are small enough to inline here.
        match canvas.mode {
            BlendMode::Replace => canvas.solid_blitter(simd, self.color).blit_rect_inline(visible),
            _ => canvas.solid_blitter(simd, self.color).blit_rect(visible),
        }
    }

    /// Occlusion culling: under heavy overdraw, the clip is divided into cells, and each cell
    /// starts from the last rectangle that overwrites the entire cell.
    #[inline(always)]
    fn paint_chunk<S: Simd>(
        simd: S,
        rects: &Self::Columns,
        (): &(),
        visible_mask: u64,
        mut canvas: Canvas<'_>,
    ) {
        const CELL_WIDTH: u32 = 64;
        const CELL_HEIGHT: u32 = 16;
        let (clip, mode) = (canvas.clip, canvas.mode);
        let item_at = |i: usize| Self::get(rects, i);
        let occluders = iter_set_bits(visible_mask).filter(|&i| item_at(i).overwrites(mode));
        let (occluders, occluder_area) = occluders.fold((0, 0), |(bits, occluder_area), i| {
            (bits | 1 << i, occluder_area + item_at(i).rect().intersect(clip).area())
        });
        // Rectangles smaller than a few cells occlude too few cells to amortize the subdivision.
        let has_heavy_overdraw = occluder_area
            > 3 * clip.area().max(SOA_CHUNK_LEN as u64 * u64::from(CELL_WIDTH * CELL_HEIGHT));
        let (width, height) = if has_heavy_overdraw {
            (CELL_WIDTH, CELL_HEIGHT)
        } else {
            (clip.width(), clip.height())
        };
        for top in clip.rows().step_by(height as usize) {
            for left in (clip.left..clip.right).step_by(width as usize) {
                let mut cell = canvas.clipped(Rect::from_size(left, top, width, height));
                let Rect { right, bottom, .. } = cell.clip;
                let overlapping = visible_mask
                    & find_enclosing(simd, rects, [right - 1, bottom - 1, left + 1, top + 1]);
                let occluders = occluders & find_enclosing(simd, rects, [left, top, right, bottom]);
                let first = occluders.highest_one().unwrap_or(0);
                for i in iter_set_bits(overlapping >> first << first) {
                    item_at(i).paint(&(), simd, &mut cell);
                }
            }
        }
    }

    impl_draw_kernels!();
}

/// Returns a bit mask of the `rects` whose left and top are at most `edges[0]` and `edges[1]`, and
/// whose right and bottom are at least `edges[2]` and `edges[3]`.
#[inline(always)]
fn find_enclosing<S: Simd>(
    simd: S,
    rects: &<RectPrimitive as Soa>::Columns,
    edges: [i32; 4],
) -> u64 {
    let mut bits = 0;
    for first in (0..SOA_CHUNK_LEN).step_by(LANES) {
        let load_edges = annotate_closure(
            #[inline(always)]
            |edge: usize| i32x16::from_slice(simd, &rects.edges[edge][first..][..LANES]),
        );
        let mask = load_edges(0).simd_le(edges[0])
            & load_edges(1).simd_le(edges[1])
            & load_edges(2).simd_ge(edges[2])
            & load_edges(3).simd_ge(edges[3]);
        bits |= mask.to_bitmask() << first;
    }
    bits
}
