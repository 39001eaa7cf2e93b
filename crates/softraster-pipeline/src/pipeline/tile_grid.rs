//! The division of a framebuffer into tiles, and of a tile into blocks.
//!
//! A *block* is 4x4 pixels, one per SIMD lane, in column-major order. A tile's blocks are in
//! row-major order. Each per-tile buffer stores one 16-lane vector per block and sample.

use crate::Rect;
use crate::simd::*;

/// The width and height of a tile, in pixels.
pub(super) const TILE_SIZE: i32 = 64;
/// The width and height of a block, in pixels.
pub(super) const BLOCK_SIZE: i32 = 4;
pub(super) const BLOCKS_PER_ROW: usize = (TILE_SIZE / BLOCK_SIZE) as usize;
pub(super) const BLOCKS_PER_TILE: usize = BLOCKS_PER_ROW * BLOCKS_PER_ROW;

/// The tiles of a framebuffer. Indices are column-major, so that threads which take consecutive
/// tiles lock different bands of an attachment.
#[derive(Clone, Copy, Default)]
pub(super) struct TileGrid {
    pub(super) bounds: Rect,
    pub(super) row_count: usize,
}

impl TileGrid {
    /// `bounds` must start at (0, 0).
    pub(super) fn new(bounds: Rect) -> Self {
        Self { bounds, row_count: bounds.height().div_ceil(TILE_SIZE as u32) as usize }
    }

    pub(super) fn tile_count(self) -> usize {
        self.bounds.width().div_ceil(TILE_SIZE as u32) as usize * self.row_count
    }

    /// The index of the tile that contains pixel (`x`, `y`), or `None` outside the framebuffer.
    #[inline]
    pub(super) fn tile_index(self, x: i32, y: i32) -> Option<usize> {
        let index = || (x / TILE_SIZE) as usize * self.row_count + (y / TILE_SIZE) as usize;
        self.bounds.contains(x, y).then(index)
    }

    /// The pixels of a tile, which may extend past the framebuffer.
    pub(super) fn tile_rect(self, tile_index: usize) -> Rect {
        let (column, row) = (tile_index / self.row_count, tile_index % self.row_count);
        let (left, top) = (column as i32 * TILE_SIZE, row as i32 * TILE_SIZE);
        Rect::new(left, top, left + TILE_SIZE, top + TILE_SIZE)
    }
}

/// The x and y offsets of each lane from the origin of its block.
#[inline(always)]
pub(super) fn block_lane_offsets<S: Simd>(simd: S) -> [i32x16<S>; 2] {
    [lane_indices(simd) >> 2, lane_indices(simd) & 3]
}

/// The block index within its tile, and the lane, of framebuffer pixel (`x`, `y`).
#[inline(always)]
pub(super) fn locate_pixel(x: i32, y: i32) -> (usize, usize) {
    let (x, y) = (x as usize % TILE_SIZE as usize, y as usize % TILE_SIZE as usize);
    (y / 4 * BLOCKS_PER_ROW + x / 4, x % 4 * 4 + y % 4)
}

/// [`locate_pixel`] for 16 pixels, each encoded as `block * LANES + lane`.
#[inline(always)]
pub(super) fn locate_pixels<S: Simd>(x: i32x16<S>, y: i32x16<S>) -> i32x16<S> {
    ((y & (TILE_SIZE - 4)) << TILE_SIZE.ilog2()) | ((x & (TILE_SIZE - 1)) << 2) | (y & 3)
}

/// The origins of the aligned 16x4-pixel runs of four blocks that overlap `pixels`. A run
/// transposes to four vectors of row-major pixels.
#[inline(always)]
pub(super) fn iter_block_runs(pixels: Rect) -> impl Iterator<Item = (i32, i32)> {
    let tops = (pixels.top & -BLOCK_SIZE..pixels.bottom).step_by(BLOCK_SIZE as usize);
    tops.flat_map(move |y| {
        (pixels.left & -(LANES as i32)..pixels.right).step_by(LANES).map(move |x| (x, y))
    })
}
