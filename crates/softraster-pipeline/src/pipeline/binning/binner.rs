//! The inputs and SIMD helpers that point, line and triangle binning share.

use super::bins::Bins;
use crate::Rect;
use crate::pipeline::batch::{Batch, DrawRange};
use crate::pipeline::limits::Limits;
use crate::pipeline::prepared_draw::PreparedDraw;
use crate::pipeline::tile_grid::{TILE_SIZE, TileGrid};
use crate::pipeline::vertex::ShadedVertices;
use crate::simd::*;
use crate::threads::ExecutionContext;

/// The read-only inputs of all binning jobs of a batch.
pub(in crate::pipeline) struct Binner<'a> {
    pub(in crate::pipeline) context: ExecutionContext,
    pub(in crate::pipeline) limits: Limits,
    pub(in crate::pipeline) draws: &'a [PreparedDraw<'a>],
    pub(in crate::pipeline) batch: &'a Batch,
    pub(in crate::pipeline) vertices: ShadedVertices<'a>,
    pub(in crate::pipeline) grid: TileGrid,
    /// Whether the framebuffer has a float color or primitive id attachment.
    pub(in crate::pipeline) has_aux: bool,
}

impl Binner<'_> {
    /// Word 3 of the bin entries of 16 consecutive primitives of `range`, from `first` on.
    #[inline(always)]
    pub(super) fn make_entry_keys<S: Simd>(
        &self,
        simd: S,
        range: &DrawRange,
        first: usize,
        bins: &Bins,
    ) -> u32x16<S> {
        if self.has_aux {
            lane_indices(simd).cast_unsigned() + bins.primitive_offset(range, first) as u32
        } else {
            u32x16::splat(simd, range.draw_index as u32)
        }
    }
}

/// The clipped pixel bounding boxes of 16 primitives.
pub(super) struct BoundingBoxes {
    /// Left, top, right and bottom.
    edges: [[i32; LANES]; 4],
    /// The tile that contains each box's top-left pixel.
    pub(super) tile_indices: [i32; LANES],
    /// One bit per box that is not empty.
    pub(super) nonempty_mask: u64,
    /// One bit per box that lies in a single tile.
    pub(super) single_tile_mask: u64,
}

impl BoundingBoxes {
    /// Intersects the boxes with `clip`.
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        grid: TileGrid,
        clip: Rect,
        [left, top, right, bottom]: [i32x16<S>; 4],
    ) -> Self {
        const TILE_SHIFT: u32 = TILE_SIZE.ilog2();
        let (left, top) = (left.max(clip.left), top.max(clip.top));
        let (right, bottom) = (right.min(clip.right), bottom.min(clip.bottom));
        let differing_bits = (left ^ (right - 1)) | (top ^ (bottom - 1));
        Self {
            edges: [left.into(), top.into(), right.into(), bottom.into()],
            tile_indices: ((left >> TILE_SHIFT) * grid.row_count as i32 + (top >> TILE_SHIFT))
                .into(),
            nonempty_mask: (left.simd_lt(right) & top.simd_lt(bottom)).to_bitmask(),
            single_tile_mask: differing_bits.simd_lt(TILE_SIZE).to_bitmask(),
        }
    }

    #[inline(always)]
    pub(super) fn rect(&self, lane: usize) -> Rect {
        let [left, top, right, bottom] = &self.edges;
        Rect::new(left[lane], top[lane], right[lane], bottom[lane])
    }
}

/// The lanes whose bits are set in `mask`, in ascending order. The modulo removes bounds checks.
#[inline(always)]
pub(super) fn iter_lanes(mask: u64) -> impl Iterator<Item = usize> {
    iter_set_bits(mask).map(|lane| lane % LANES)
}
