//! Rasterization: computes the samples that set-up triangles and hairlines cover in a tile.

use super::multisample::{BlockCoverage, SAMPLE_OFFSETS};
use super::prepared_draw::RasterPrimitive;
use super::primitive_assembly::{EntryRun, PrimitiveChunk};
use super::setup::{HairlineSetup, TriangleSetup};
use super::tile_grid::{
    BLOCK_SIZE, BLOCKS_PER_TILE, block_lane_offsets, locate_pixel, locate_pixels,
};
use crate::Rect;
use crate::raster::LineSink;
use crate::simd::*;

/// Receives coverage in primitive order. `entry_index` is the primitive's index in the tile's bin.
pub(super) trait CoverageSink<S: Simd, const N: usize> {
    fn write_block(&mut self, block: usize, entry_index: u32, coverage: BlockCoverage<S, N>);

    /// Receives one hairline pixel and its depth bits. Called only if `N` is 1.
    fn write_pixel(&mut self, simd: S, block: usize, lane: usize, entry_index: u32, depth: u32);
}

/// Sends the coverage of `chunk` to `sink`, and grows `dirty_rect` to contain the covered pixels.
#[inline(always)]
pub(super) fn rasterize_chunk<S: Simd, const N: usize>(
    simd: S,
    run: &EntryRun<'_>,
    chunk: &PrimitiveChunk,
    dirty_rect: &mut Rect,
    sink: &mut impl CoverageSink<S, N>,
) {
    if N == 1 && run.draw.primitive == RasterPrimitive::Hairline {
        *dirty_rect = run.params.clip;
        return rasterize_hairlines(simd, chunk, sink);
    }
    let mut bounds = *dirty_rect;
    for i in 0..chunk.len() {
        let triangle = TriangleSetup::get(&chunk.triangles, i);
        rasterize_triangle(simd, &triangle, chunk.entry_index(i), &mut bounds, sink);
    }
    *dirty_rect = bounds;
}

/// Span-based rasterization, 16 spans at a time, in four groups of four pixel rows. A *strip* is
/// one row of blocks. The groups are four consecutive strips, or with multisampling the four
/// samples of one strip.
#[inline(always)]
fn rasterize_triangle<S: Simd, const N: usize>(
    simd: S,
    triangle: &TriangleSetup,
    entry_index: u32,
    dirty_rect: &mut Rect,
    sink: &mut impl CoverageSink<S, N>,
) {
    let TriangleSetup { x_range: [left, right], y_range_eighths: y_range, .. } = *triangle;
    // The largest vertical offset of a sample from its pixel center, in eighths of a pixel.
    let margin = if N == 1 { 0 } else { 3 };
    let (top, bottom) = ((y_range[0] - margin + 7) >> 3, (y_range[1] + margin + 7) >> 3);
    if (left >= right) | (top >= bottom) {
        return;
    }
    *dirty_rect = dirty_rect.union(Rect { left, top, right, bottom });
    let ([lane_x, lane_y], offsets) = (block_lane_offsets(simd), SpanOffsets::<S>::new(simd, N));
    let mut y = top & -BLOCK_SIZE;
    while y < bottom {
        let span_y = [offsets.y[0] + f64::from(y), offsets.y[1] + f64::from(y)];
        let (starts, ends) = triangle.edges.compute_spans(span_y, offsets.x, [left, right]);
        let span_y_eighths = offsets.y_eighths + 8 * y;
        let is_in_range = span_y_eighths.simd_ge(y_range[0]) & span_y_eighths.simd_lt(y_range[1]);
        let starts = is_in_range.select(starts, i32x16::splat(simd, right)).to_array();
        let ends = is_in_range.select(ends, i32x16::splat(simd, left)).to_array();

        for strip in 0..4 / N {
            let spans = 4 * strip..4 * (strip + N);
            // For a narrow triangle, the latency of reducing its spans exceeds the work saved.
            let (strip_left, strip_right) = match right - left {
                ..=12 => (left, right),
                _ => (
                    starts[spans.clone()].iter().fold(right, |min, &start| min.min(start)),
                    ends[spans].iter().fold(left, |max, &end| max.max(end)),
                ),
            };
            let mut x = strip_left & -BLOCK_SIZE;
            while x < strip_right {
                let (columns, rows) = (lane_x + x, lane_y + y);
                let mut coverage =
                    BlockCoverage { masks: [is_in_range; N], depths: [rows.cast_unsigned(); N] };
                for (sample, [dx, dy]) in SAMPLE_OFFSETS.into_iter().enumerate().take(N) {
                    let (starts, ends) = (
                        splat_quad(simd, &starts, strip + sample),
                        splat_quad(simd, &ends, strip + sample),
                    );
                    coverage.masks[sample] = columns.simd_ge(starts) & columns.simd_lt(ends);
                    let (mut sample_x, mut sample_y) = (to_f32(columns), to_f32(rows));
                    if N > 1 {
                        sample_x += dx as f32 / 8.0;
                        sample_y += dy as f32 / 8.0;
                    }
                    coverage.depths[sample] = triangle.depth.evaluate(sample_x, sample_y);
                }
                sink.write_block(locate_pixel(x, y).0, entry_index, coverage);
                x += BLOCK_SIZE;
            }
            y += BLOCK_SIZE;
            if y >= bottom {
                break;
            }
        }
    }
}

/// The sample offsets of the 16 spans from the pixel centers in the top row of the first strip.
struct SpanOffsets<S: Simd> {
    /// In eighths of a pixel.
    y_eighths: i32x16<S>,
    /// In pixels.
    y: [f64x8<S>; 2],
    /// In pixels, or `None` without multisampling.
    x: Option<[f64x8<S>; 2]>,
}

impl<S: Simd> SpanOffsets<S> {
    #[inline(always)]
    fn new(simd: S, sample_count: usize) -> Self {
        /// Returns `y_eighths` and `[y, x]`.
        const fn make_table(sample_count: usize) -> ([i32; LANES], [[[f64; 8]; 2]; 2]) {
            let (mut y_eighths, mut pixels, mut lane) = ([0; LANES], [[[0.0; 8]; 2]; 2], 0);
            while lane < LANES {
                let group = lane / 4;
                let [dx, dy] =
                    if sample_count == 1 { [0, 32 * group as i32] } else { SAMPLE_OFFSETS[group] };
                y_eighths[lane] = dy + 8 * (lane % 4) as i32;
                pixels[0][lane / 8][lane % 8] = y_eighths[lane] as f64 / 8.0;
                pixels[1][lane / 8][lane % 8] = dx as f64 / 8.0;
                lane += 1;
            }
            (y_eighths, pixels)
        }
        let (y_eighths, [[y_low, y_high], [x_low, x_high]]) =
            if sample_count == 1 { const { make_table(1) } } else { const { make_table(4) } };
        Self {
            y_eighths: y_eighths.simd_into(simd),
            y: [y_low.simd_into(simd), y_high.simd_into(simd)],
            x: (sample_count > 1).then_some([x_low.simd_into(simd), x_high.simd_into(simd)]),
        }
    }
}

/// Buffers the fragments of many hairlines so that one loop processes them all. A loop per line
/// would mispredict its exit branch.
struct LineFragmentQueue {
    /// Each fragment's `block * LANES + lane`, depth bits and entry index.
    columns: [[u32; Self::FLUSH_THRESHOLD + LANES]; 3],
    len: usize,
}

impl LineFragmentQueue {
    const FLUSH_THRESHOLD: usize = 256;

    #[inline(always)]
    fn flush<S: Simd, const N: usize>(&mut self, simd: S, sink: &mut impl CoverageSink<S, N>) {
        let [offsets, depths, entry_indices] = &self.columns;
        for i in 0..std::mem::take(&mut self.len).min(offsets.len()) {
            let offset = offsets[i] as usize;
            let (block, lane) = (offset / LANES % BLOCKS_PER_TILE, offset % LANES);
            sink.write_pixel(simd, block, lane, entry_indices[i], depths[i]);
        }
    }
}

/// Receives the pixels of one hairline from the line stepper, and queues them with their depths.
struct HairlineSink<'a, T, const N: usize> {
    line: HairlineSetup,
    entry_index: u32,
    queue: &'a mut LineFragmentQueue,
    sink: &'a mut T,
}

impl<S: Simd, T: CoverageSink<S, N>, const N: usize> LineSink<S> for HairlineSink<'_, T, N> {
    #[inline(always)]
    fn write_pixels(&mut self, x: i32x16<S>, y: i32x16<S>, count: usize) {
        let Self { line, entry_index, queue, sink } = self;
        if queue.len > LineFragmentQueue::FLUSH_THRESHOLD {
            queue.flush(x.simd, *sink);
        }
        let offsets = locate_pixels(x, y).cast_unsigned();
        let depths = line.depth.evaluate(to_f32(x), to_f32(y));
        let values = [offsets, depths, u32x16::splat(x.simd, *entry_index)];
        for (column, values) in queue.columns.iter_mut().zip(values) {
            values.store_slice(&mut column[queue.len..][..LANES]);
        }
        queue.len += count;
    }
}

#[inline(always)]
fn rasterize_hairlines<S: Simd, const N: usize>(
    simd: S,
    chunk: &PrimitiveChunk,
    sink: &mut impl CoverageSink<S, N>,
) {
    let queue = &mut LineFragmentQueue { columns: [[0; _]; 3], len: 0 };
    for i in 0..chunk.len() {
        let line = HairlineSetup::get(&chunk.hairlines, i);
        if line.steps.count() > 0 {
            let entry_index = chunk.entry_index(i);
            line.steps
                .rasterize(simd, &mut HairlineSink::<_, N> { line, entry_index, queue, sink });
        }
    }
    queue.flush(simd, sink);
}
