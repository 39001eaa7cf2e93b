//! Copies between the tiles' depth buffers and a row-major depth attachment.

use super::resolve::store_clipped;
use super::tile::Tile;
use super::tile_grid::{BLOCK_SIZE, BLOCKS_PER_TILE, TileGrid, iter_block_runs, locate_pixel};
use crate::Rect;
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each};

/// Initializes every sample of every tile from `depths`.
pub(super) fn load_depths(
    context: ExecutionContext,
    grid: TileGrid,
    tiles: &mut [Tile],
    sample_count: usize,
    depths: &[f32],
) {
    let (bytes, width) = (bytemuck::cast_slice(depths), grid.bounds.width() as usize);
    let thread_count = context.thread_count_for(grid.bounds.area() / 2);
    parallel_for_each(thread_count, tiles.iter_mut().enumerate(), |(tile_index, tile)| {
        let pixels = grid.tile_rect(tile_index).intersect(grid.bounds);
        let tile_depths = tile.init_depths(sample_count);
        dispatch!(context.level, simd => for (x, top) in iter_block_runs(pixels) {
            let mut rows = [AlignedU32x16::ZERO.to_u32x16(simd); 4];
            for (row, y) in rows.iter_mut().zip(top..) {
                let index = y.min(pixels.bottom - 1) as usize * width + x as usize;
                *row = load(simd, bytes, 4 * index);
            }
            let blocks = tile_depths.chunks_exact_mut(sample_count).skip(locate_pixel(x, top).0);
            for (samples, words) in blocks.zip(interleave_quads(rows)) {
                samples.fill(words.into());
            }
        });
    });
}

/// Writes the nearest sample of each pixel in `clip` to `depths`. Pixels of tiles that were not
/// drawn keep their values.
pub(super) fn store_depths(
    context: ExecutionContext,
    grid: TileGrid,
    tiles: &[Tile],
    clip: Rect,
    depths: &mut [f32],
) {
    if clip.is_empty() {
        return;
    }
    let width = grid.bounds.width() as usize;
    let strips = depths[..clip.bottom as usize * width].chunks_mut(BLOCK_SIZE as usize * width);
    let strips = strips.enumerate().skip((clip.top / BLOCK_SIZE) as usize);
    parallel_for_each(context.thread_count_for(clip.area() / 2), strips, |(strip, depths)| {
        let (left, top) = (clip.left & -(LANES as i32), strip as i32 * BLOCK_SIZE);
        dispatch!(context.level, simd => for x in (left..clip.right).step_by(LANES) {
            let tile_index = grid.tile_index(x, top).expect("the clip is inside the grid");
            let tile_depths = tiles[tile_index].valid_depths();
            let sample_count = tile_depths.len() / BLOCKS_PER_TILE;
            if sample_count == 0 {
                continue;
            }
            let mut nearest = [AlignedU32x16::ZERO.to_u32x16(simd); 4];
            let blocks = tile_depths.chunks_exact(sample_count).skip(locate_pixel(x, top).0);
            for (nearest, samples) in nearest.iter_mut().zip(blocks) {
                for sample in samples {
                    *nearest = sample.to_u32x16(simd).max(*nearest);
                }
            }
            let rows = depths.chunks_exact_mut(width).zip(deinterleave_quads(nearest));
            for (row, words) in rows.skip((clip.top - top).max(0) as usize) {
                store_clipped(bytemuck::cast_slice_mut(row), 4 * x as usize, words, x, clip);
            }
        });
    });
}
