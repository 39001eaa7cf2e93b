//! The signed-area accumulation buffer for one tile of a [fill](super::fill).
//!
//! A *segment* is the part of an edge that lies in one pixel row. A *block* is 16 consecutive
//! pixels of a row.

use std::ops::Range;

use super::SUBPIXELS;
use crate::Rect;
use crate::simd::*;

/// The fixed-point value of winding number 1 over an entire pixel.
pub(super) const FULL_WINDING: i32 = 4096;
/// The width of a pixel in subpixels.
const PIXEL_WIDTH: f32 = SUBPIXELS as f32;
/// The width of a block in subpixels.
const BLOCK_WIDTH: i32 = LANES as i32 * SUBPIXELS;
/// The size of a tile, the region that is accumulated at once, in blocks and rows. A `u64` mask has
/// one bit per row.
pub(super) const TILE_BLOCKS: usize = 64;
pub(super) const TILE_ROWS: usize = 64;
/// The stride between columns, in blocks. The extra block avoids 4K aliasing, where a load stalls
/// on a store a multiple of 4 KiB away.
pub(super) const COLUMN_STRIDE: usize = TILE_ROWS + 1;
/// The number of queued segments that triggers a flush.
const FLUSH_THRESHOLD: usize = 256;

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct AreaBlock(pub(super) [i32; LANES]);

/// The accumulated areas of one tile, in column-major order. All values are zero between uses,
/// except for the blocks of one extra column, which absorbs the segments outside the tile.
#[repr(C, align(64))]
pub(super) struct AccumulationBuffer {
    /// For each block, the winding to add to that block and all blocks to its right.
    pub(super) carries: [[i32; TILE_ROWS]; TILE_BLOCKS + 1],
    /// 1 for each block that a segment crosses. These are bytes, because with a bit mask each
    /// segment's update would depend on the previous one.
    pub(super) touched: [[u8; TILE_ROWS]; TILE_BLOCKS + 1],
    /// SoA queue of pending segments, so that short edges also fill vectors: row, signed height in
    /// units where a pixel is `FULL_WINDING`, left x and right x.
    queue: [[i32; FLUSH_THRESHOLD + LANES]; 4],
    pub(super) blocks: Box<[AreaBlock; (TILE_BLOCKS + 1) * COLUMN_STRIDE]>,
}

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) bounds: Rect,
    pub(super) first_block: i32,
    pub(super) block_count: usize,
}

impl AccumulationBuffer {
    #[cold]
    pub(super) fn new() -> Box<Self> {
        let blocks = vec![AreaBlock([0; LANES]); (TILE_BLOCKS + 1) * COLUMN_STRIDE];
        let blocks = blocks.try_into().expect("the `Vec` has the array's length");
        Box::new(Self { blocks, carries: [[0; _]; _], touched: [[0; _]; _], queue: [[0; _]; _] })
    }

    /// Appends the first `count` lanes of `segments` to the `queue_len` queued segments, and
    /// flushes the queue if it reaches `FLUSH_THRESHOLD`.
    #[inline(always)]
    pub(super) fn enqueue<S: Simd>(
        &mut self,
        tile: Tile,
        queue_len: &mut usize,
        segments: [i32x16<S>; 4],
        count: usize,
    ) {
        for (column, values) in self.queue.iter_mut().zip(&segments) {
            values.store_slice(&mut column[*queue_len % FLUSH_THRESHOLD..][..LANES]);
        }
        *queue_len += count;
        if *queue_len >= FLUSH_THRESHOLD {
            self.flush_queue(segments[0].simd, tile, std::mem::take(queue_len));
        }
    }

    /// Accumulates the first `count` queued segments.
    #[inline(always)]
    pub(super) fn flush_queue<S: Simd>(&mut self, simd: S, tile: Tile, count: usize) {
        call_outlined(
            simd,
            #[inline(always)]
            || {
                for start in (0..count).step_by(LANES) {
                    self.accumulate_segments(simd, tile, start..count);
                }
            },
        );
    }

    /// Accumulates up to 16 queued segments from the start of the range `segments`.
    #[inline(always)]
    fn accumulate_segments<S: Simd>(&mut self, simd: S, tile: Tile, segments: Range<usize>) {
        let read_field = |index: usize| -> [i32; LANES] {
            *self.queue[index][segments.start..]
                .first_chunk()
                .expect("the queue is padded by `LANES` elements")
        };
        let (rows, heights) =
            (i32x16::simd_from(simd, read_field(0)) - tile.bounds.top, read_field(1));
        let (left, right) =
            (i32x16::simd_from(simd, read_field(2)), i32x16::simd_from(simd, read_field(3)));
        // Relative to the segment's first block, these coordinates and their differences are exact
        // in `f32`. So the mean is accurate even for a vertical segment, which is widened to 1/64
        // subpixel.
        let starts = to_f32(left & (BLOCK_WIDTH - 1));
        let ends = to_f32(right - (left & -BLOCK_WIDTH)).max(starts + 1.0 / 64.0);
        let scales = to_f32(heights.simd_into(simd)) / (ends - starts);
        let first_columns = (left >> BLOCK_WIDTH.ilog2()) - tile.first_block;
        let end_columns = ((right >> BLOCK_WIDTH.ilog2()) - (tile.first_block - 1))
            .max(0)
            .min(tile.block_count as i32);
        let visible_columns = first_columns.max(0);
        let clipped_width = to_f32((visible_columns - first_columns) * BLOCK_WIDTH);
        let columns = visible_columns
            .simd_lt(end_columns)
            .select(visible_columns, i32x16::splat(simd, TILE_BLOCKS as i32));
        let count = LANES.min(segments.len());
        let multi_block_lanes =
            end_columns.simd_gt(visible_columns + 1).to_bitmask() & ((1 << count) - 1);
        let (rows, columns, end_columns) =
            (rows.to_array(), columns.to_array(), end_columns.to_array());
        let (starts, ends, scales) = (
            (starts - clipped_width).to_array(),
            (ends - clipped_width).to_array(),
            scales.to_array(),
        );

        // Most segments lie in one block. This loop handles only the first block, so it has no
        // branch to mispredict.
        let right_edges = ramp_from(simd, 1) * PIXEL_WIDTH;
        for lane in 0..count {
            let row = rows[lane] as usize % TILE_ROWS;
            let areas = signed_areas(right_edges, [starts[lane], ends[lane]], scales[lane]);
            let carry = &mut self.carries[end_columns[lane] as usize][row];
            *carry = carry.wrapping_add(heights[lane]);
            self.accumulate_block(columns[lane] as usize, row, areas);
        }
        for lane in iter_set_bits(multi_block_lanes) {
            let mut right_edges = right_edges;
            for column in columns[lane] as usize + 1..end_columns[lane] as usize {
                right_edges += BLOCK_WIDTH as f32;
                let areas = signed_areas(right_edges, [starts[lane], ends[lane]], scales[lane]);
                self.accumulate_block(column, rows[lane] as usize % TILE_ROWS, areas);
            }
        }
    }

    #[inline(always)]
    fn accumulate_block<S: Simd>(&mut self, column: usize, row: usize, areas: i32x16<S>) {
        self.touched[column][row] = 1;
        let AreaBlock(sum) = &mut self.blocks[column * COLUMN_STRIDE + row];
        *sum = (i32x16::simd_from(areas.simd, *sum) + areas).to_array();
    }
}

/// Returns the signed area that a segment from x = `start` to `end` adds to the pixels whose right
/// edges are at `right_edges`. `scale` is the segment's height divided by its width.
///
/// Let t be the distance in pixels from a point of the segment to a pixel's right edge. The covered
/// fraction of the pixel is the mean of t clamped to `0..=1`, as t varies linearly from `near` to
/// `far`.
#[inline(always)]
fn signed_areas<S: Simd>(right_edges: f32x16<S>, [start, end]: [f32; 2], scale: f32) -> i32x16<S> {
    let (near, far) = (right_edges - end, right_edges - start);
    let (low, high) = (near.max(0.0).min(PIXEL_WIDTH), far.max(0.0).min(PIXEL_WIDTH));
    let integral = (high - low) * (high + low) * (0.5 / PIXEL_WIDTH)
        + (far.max(PIXEL_WIDTH) - near.max(PIXEL_WIDTH));
    round_lanes_to_i32(integral * scale)
}
