//! Loads a tile's colors from the canvas, and resolves them back to it.

use super::samples::SampleBuffer;
use super::tile_grid::{iter_block_runs, locate_pixel};
use crate::Rect;
use crate::paint::Surface;
use crate::paint::blend::average;
use crate::simd::*;

/// Copies each of `pixels`, which lie in one tile, from `surface` to all of its samples.
#[inline(always)]
pub(super) fn load_tile<S: Simd, const N: usize>(
    simd: S,
    surface: &Surface<'_>,
    pixels: Rect,
    colors: &mut SampleBuffer<N>,
) {
    for (x, top) in iter_block_runs(pixels) {
        let mut rows = [AlignedU32x16::ZERO.to_u32x16(simd); 4];
        for (row, y) in rows.iter_mut().zip(top..) {
            let offset = surface.offset(x, y.clamp(pixels.top, pixels.bottom - 1));
            *row = surface.order.swizzle(load(simd, surface.bytes, offset));
        }
        for (block, words) in
            colors[locate_pixel(x, top).0..].iter_mut().zip(interleave_quads(rows))
        {
            *block = [words.into(); N];
        }
    }
}

/// The multisample resolve: writes the mean of each pixel's samples to `pixels` of `surface`.
#[inline(always)]
pub(super) fn resolve_tile<S: Simd, const N: usize>(
    simd: S,
    surface: &mut Surface<'_>,
    pixels: Rect,
    colors: &SampleBuffer<N>,
) {
    for (x, top) in iter_block_runs(pixels) {
        let mut blocks = [AlignedU32x16::ZERO.to_u32x16(simd); 4];
        for (words, samples) in blocks.iter_mut().zip(&colors[locate_pixel(x, top).0..]) {
            *words = match samples.as_slice() {
                [a, b, c, d] => average([
                    a.to_u32x16(simd),
                    b.to_u32x16(simd),
                    c.to_u32x16(simd),
                    d.to_u32x16(simd),
                ]),
                _ => samples[0].to_u32x16(simd),
            };
        }
        for (row, y) in deinterleave_quads(blocks).into_iter().zip(top..) {
            if pixels.rows().contains(&y) {
                let (offset, row) = (surface.offset(x, y), surface.order.swizzle(row));
                store_clipped(surface.bytes, offset, row, x, pixels);
            }
        }
    }
}

/// Stores the 16 pixels from column `x` on at byte `offset`, except for columns outside `clip`.
#[inline(always)]
pub(super) fn store_clipped<S: Simd>(
    bytes: &mut [u8],
    offset: usize,
    words: u32x16<S>,
    x: i32,
    clip: Rect,
) {
    let columns = lane_indices(words.simd) + x;
    let mask = columns.simd_ge(clip.left) & columns.simd_lt(clip.right);
    match mask.all_true() {
        true => store(bytes, offset, words),
        false => store_masked(bytes, offset, words, mask),
    }
}
