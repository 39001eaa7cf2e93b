//! Point rasterization. Points are shaded during binning, so they bypass the visibility buffer and
//! the fragment queue.

use super::bin_entry::{BinEntry, unpack_point_origin};
use super::multisample::{BlockCoverage, to_bitmasks};
use super::prepared_draw::PreparedDraw;
use super::samples::{TileSamples, depth_test_sample, store_if};
use super::tile_grid::{BLOCK_SIZE, block_lane_offsets, locate_pixel};
use crate::simd::*;
use crate::{BlendMode, Rect};

/// Depth-tests and blends the points in `entries`, which are discs `size` pixels in diameter.
/// `first_index` is the index of `entries[0]` in the tile's bin.
#[inline(always)]
pub(super) fn draw_points<S: Simd, const N: usize>(
    simd: S,
    draw: &PreparedDraw<'_>,
    clip: Rect,
    size: i32,
    entries: &[BinEntry],
    first_index: usize,
    mut samples: TileSamples<'_, N>,
) {
    let (test, writes_depth, mode) = (draw.depth_test, draw.state.depth_write, draw.state.blend);
    let (writes_color, writes_aux) = (draw.writes.rgba8, draw.writes.has_aux());
    if size == 1 && N == 1 && mode == BlendMode::Replace && !writes_aux {
        for &[origin, depth, color, _] in entries {
            let [x, y] = unpack_point_origin(origin);
            let (block, lane) = locate_pixel(x, y);
            let stored_depth = &mut samples.depths[block][0].0[lane];
            let passes = depth_test_sample(stored_depth, depth, test, writes_depth);
            store_if(passes & writes_color, &mut samples.colors[block][0].0[lane], color);
        }
        return;
    }
    let [lane_x, lane_y] = block_lane_offsets(simd);
    for (entry_index, &[origin, depth, color, _]) in (first_index..).zip(entries) {
        let [left, top] = unpack_point_origin(origin);
        let visible = Rect::new(left, top, left + size, top + size).intersect(clip);
        for y in (visible.top & -BLOCK_SIZE..visible.bottom).step_by(BLOCK_SIZE as usize) {
            for x in (visible.left & -BLOCK_SIZE..visible.right).step_by(BLOCK_SIZE as usize) {
                let (columns, rows) = (lane_x + x, lane_y + y);
                // The offset from the point's center, in half pixels.
                let (dx, dy) =
                    (2 * columns + (1 - size - 2 * left), 2 * rows + (1 - size - 2 * top));
                let mask = (dx * dx + dy * dy).simd_le(size * size)
                    & (columns.simd_ge(visible.left) & columns.simd_lt(visible.right))
                    & (rows.simd_ge(visible.top) & rows.simd_lt(visible.bottom));
                let coverage =
                    BlockCoverage { masks: [mask; N], depths: [u32x16::splat(simd, depth); N] };
                let block = locate_pixel(x, y).0;
                let masks = samples.depth_test_block(block, coverage, test, writes_depth);
                if writes_aux {
                    std::hint::cold_path();
                    samples.aux.write_point(draw, block, to_bitmasks(masks), entry_index);
                }
                if writes_color {
                    inline_if_wide!(
                        simd,
                        samples.blend_block(block, masks, u32x16::splat(simd, color), mode)
                    );
                }
            }
        }
    }
}
