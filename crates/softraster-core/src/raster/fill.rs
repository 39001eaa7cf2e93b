//! Path filling with analytic area coverage.
//!
//! A pixel's winding is the sum, over all edges, of the signed area of the pixel to the right of
//! the edge. For each segment (the part of an edge in one row), that area is computed directly in
//! every 16-pixel block that the segment crosses, and the segment's height is carried to the blocks
//! further right. The terms are integers and blocks are aligned to multiples of 16, so no sum
//! depends on edge order or on the clip.

use std::cell::Cell;

use super::accumulation_buffer::{
    AccumulationBuffer, AreaBlock, COLUMN_STRIDE, FULL_WINDING, TILE_BLOCKS, TILE_ROWS, Tile,
};
use super::outline::Outline;
use super::{Area, SUBPIXELS, Sink};
use crate::Rect;
use crate::simd::*;

thread_local! {
    static ACCUMULATION_BUFFER: Cell<Option<Box<AccumulationBuffer>>> = const { Cell::new(None) };
}

/// An outline with its fill rule and anti-aliasing mode.
pub(crate) struct OutlineFill<'a> {
    pub(crate) outline: &'a Outline,
    pub(crate) even_odd: bool,
    /// Enables anti-aliasing. If false, a pixel is covered when its center is inside.
    pub(crate) smooth: bool,
}

impl Area for OutlineFill<'_> {
    #[inline(always)]
    fn bounds(&self) -> Rect {
        self.outline.bounds
    }

    fn estimate_cost(&self, clip: Rect) -> u64 {
        40 * self.outline.edges.len() as u64 + self.bounds().estimate_cost(clip)
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, simd: S, clip: Rect, sink: &mut (impl Sink<S> + ?Sized)) {
        let visible = self.bounds().intersect(clip);
        if visible.is_empty() {
            return;
        }
        let mut buffer = ACCUMULATION_BUFFER.take().unwrap_or_else(AccumulationBuffer::new);
        for top in visible.rows().step_by(TILE_ROWS) {
            for left in (visible.left & -(LANES as i32)..visible.right).step_by(TILE_BLOCKS * LANES)
            {
                let bounds =
                    Rect::from_size(left, top, (TILE_BLOCKS * LANES) as u32, TILE_ROWS as u32)
                        .intersect(visible);
                let block_count = ((bounds.right - left) as usize).div_ceil(LANES);
                let tile = Tile { bounds, first_block: left / LANES as i32, block_count };
                call_outlined(
                    simd,
                    #[inline(always)]
                    || self.accumulate_edges(simd, tile, &mut buffer),
                );
                self.sweep_tile(simd, tile, &mut buffer, sink);
            }
        }
        ACCUMULATION_BUFFER.set(Some(buffer));
    }
}

impl OutlineFill<'_> {
    /// Accumulates the segments of all edges into `tile`. Flattened curves have many edges that
    /// span only one row, so the first segments of 16 edges are computed together, and then the
    /// remainder of each edge 16 rows at a time.
    #[inline(always)]
    fn accumulate_edges<S: Simd>(&self, simd: S, tile: Tile, buffer: &mut AccumulationBuffer) {
        let (lanes, mut queue_len) = (lane_indices(simd), 0);
        let Rect { top, bottom, .. } = tile.bounds;
        for edges in self.outline.edges.chunks(LANES) {
            let records = gather_quads(
                bytemuck::cast_slice(edges),
                (lanes.min(edges.len() as i32 - 1) << 2).cast_unsigned(),
            );
            let [from_x, from_y, to_x, to_y] = [
                records[0].cast_signed(),
                records[1].cast_signed(),
                records[2].cast_signed(),
                records[3].cast_signed(),
            ];
            let is_upward = to_y.simd_lt(from_y);
            let (x0, x1) = (is_upward.select(to_x, from_x), is_upward.select(from_x, to_x));
            let (y0, y1) = (from_y.min(to_y), from_y.max(to_y));
            let winding_per_subpixel = i32x16::splat(simd, FULL_WINDING / SUBPIXELS);
            let edge = [
                x0,
                y0,
                x1 - x0,
                y1 - y0,
                is_upward.select(-winding_per_subpixel, winding_per_subpixel),
            ];
            let first_rows = (y0 >> SUBPIXELS.ilog2()).max(top);
            let end_rows = ((y1 + (SUBPIXELS - 1)) >> SUBPIXELS.ilog2()).min(bottom);
            let row_counts = lanes
                .simd_lt(edges.len() as i32)
                .select(end_rows - first_rows, i32x16::splat(simd, 0));

            let is_visible = row_counts.simd_gt(0);
            if is_visible.all_false() {
                continue;
            }
            let mut segments = self.compute_segments(edge, first_rows);
            for values in &mut segments {
                *values = values.compress(is_visible);
            }
            buffer.enqueue(
                tile,
                &mut queue_len,
                segments,
                is_visible.to_bitmask().count_ones() as usize,
            );
            for lane in iter_set_bits(row_counts.simd_gt(1).to_bitmask()) {
                let mut broadcast_edge = edge;
                for values in &mut broadcast_edge {
                    *values = i32x16::splat(simd, values[lane]);
                }
                for first_row in (first_rows[lane] + 1..end_rows[lane]).step_by(LANES) {
                    let count = LANES.min((end_rows[lane] - first_row) as usize);
                    buffer.enqueue(
                        tile,
                        &mut queue_len,
                        self.compute_segments(broadcast_edge, lanes + first_row),
                        count,
                    );
                }
            }
        }
        buffer.flush_queue(simd, tile, queue_len);
    }

    /// Returns the segments of edges in `rows`, in the queue format of [`AccumulationBuffer`]. An
    /// edge is given in subpixels as its top endpoint, width and height, with the signed winding
    /// per subpixel of height.
    #[inline(always)]
    fn compute_segments<S: Simd>(
        &self,
        [x0, y0, width, height, winding_per_subpixel]: [i32x16<S>; 5],
        rows: i32x16<S>,
    ) -> [i32x16<S>; 4] {
        // All coordinates are at most 2^23, so they are exact in `f32`.
        let y_in_edge = rows * SUBPIXELS - y0;
        if self.smooth {
            let (y_enter, y_exit) = (y_in_edge.max(0), (y_in_edge + SUBPIXELS).min(height));
            let slope = to_f32(width) / to_f32(height);
            let x_enter = (to_f32(y_enter) * slope).round_ties_even().to_int::<i32x16<S>>();
            let x_exit = (to_f32(y_exit) * slope).round_ties_even().to_int::<i32x16<S>>();
            [
                rows,
                (y_exit - y_enter) * winding_per_subpixel,
                x_enter.min(x_exit) + x0,
                x_enter.max(x_exit) + x0,
            ]
        } else {
            // Emit a vertical segment at the left edge of the first pixel whose center is at or to
            // the right of the crossing.
            let center_y = y_in_edge + SUBPIXELS / 2;
            let is_crossed = center_y.cast_unsigned().simd_lt(height.cast_unsigned());
            let crossing = to_f32(center_y.max(0).min(height)) * to_f32(width) / to_f32(height);
            let pixel_left =
                (crossing.ceil().to_int::<i32x16<S>>() + x0 + (SUBPIXELS / 2 - 1)) & -SUBPIXELS;
            [
                rows,
                is_crossed.select(winding_per_subpixel * SUBPIXELS, i32x16::splat(rows.simd, 0)),
                pixel_left,
                pixel_left,
            ]
        }
    }

    /// Applies the fill rule to convert `windings` to coverage in `0..=FULL_WINDING`.
    #[inline(always)]
    fn apply_fill_rule<S: Simd>(&self, windings: i32x16<S>) -> u32x16<S> {
        let folded = if self.even_odd {
            ((windings + FULL_WINDING) & (2 * FULL_WINDING - 1)) - FULL_WINDING
        } else {
            windings
        };
        folded.unsigned_abs().min(FULL_WINDING as u32)
    }

    /// Emits the coverage of `tile` to `sink` and zeroes `buffer`. The sweep is column-major, so
    /// the blocks to emit are found with vector compares instead of a branch per row.
    #[inline(always)]
    fn sweep_tile<S: Simd>(
        &self,
        simd: S,
        tile: Tile,
        buffer: &mut AccumulationBuffer,
        sink: &mut (impl Sink<S> + ?Sized),
    ) {
        let Rect { left, top, right, bottom } = tile.bounds;
        let all_rows = u64::MAX >> (TILE_ROWS as i32 - (bottom - top));
        let mut windings = [AreaBlock([0; LANES]); TILE_ROWS / LANES];
        let windings: &mut [i32; TILE_ROWS] = bytemuck::cast_mut(&mut windings);
        // The pending run of block columns that are fully covered in every row of the tile.
        let mut solid_rect = Rect { right: left, ..tile.bounds };
        for column in 0..tile.block_count {
            let x = (tile.first_block + column as i32) * LANES as i32;
            let touched = std::mem::replace(&mut buffer.touched[column], [0; _]);
            let (mut partial_rows, mut full_rows) =
                (u8x64::simd_from(simd, touched).simd_ne(0).to_bitmask(), 0);
            let carries = std::mem::replace(&mut buffer.carries[column], [0; _]);
            for first_row in (0..TILE_ROWS).step_by(LANES) {
                let winding = i32x16::from_slice(simd, &windings[first_row..][..LANES])
                    + i32x16::from_slice(simd, &carries[first_row..][..LANES]);
                winding.store_slice(&mut windings[first_row..][..LANES]);
                partial_rows |= (winding & (FULL_WINDING - 1)).simd_ne(0).to_bitmask() << first_row;
                let filled = winding & if self.even_odd { FULL_WINDING } else { -1 };
                full_rows |= filled.simd_ne(0).to_bitmask() << first_row;
            }
            full_rows &= !partial_rows;
            if full_rows == all_rows {
                solid_rect.right = right.min(x + LANES as i32);
                if column + 1 < tile.block_count {
                    continue;
                }
                full_rows = 0;
            }
            if solid_rect.left < solid_rect.right {
                sink.blit_rect(solid_rect);
            }
            solid_rect.left = x + LANES as i32;

            let is_visible =
                (lane_indices(simd) + (x - left)).cast_unsigned().simd_lt((right - left) as u32);
            for row in iter_set_bits(full_rows) {
                sink.blit_masked(x, top + row as i32, is_visible);
            }
            let blocks = &mut buffer.blocks[column * COLUMN_STRIDE..][..TILE_ROWS];
            for row in iter_set_bits(partial_rows) {
                let AreaBlock(block_areas) =
                    std::mem::replace(&mut blocks[row], AreaBlock([0; LANES]));
                let fixed_coverage =
                    self.apply_fill_rule(i32x16::simd_from(simd, block_areas) + windings[row]);
                let coverage = ((fixed_coverage << 8) - fixed_coverage + FULL_WINDING as u32 / 2)
                    >> FULL_WINDING.ilog2();
                sink.blit_coverage(
                    x,
                    top + row as i32,
                    is_visible.select(coverage, coverage.splat_like(0)),
                );
            }
        }
        buffer.carries[tile.block_count] = [0; _];
    }
}
