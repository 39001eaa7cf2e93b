//! Batched drawing, split into horizontal bands.
//!
//! A large batch is drawn band by band, each band small enough to stay in a core's cache. The first
//! pass records the row range of every item in two bytes. In the second pass each band scans the
//! row ranges, 64 at a time, and draws the overlapping items in submission order. Both passes run
//! on all threads, and no item is copied to a bin.

use std::cell::Cell;
use std::ops::Range;

use super::Canvas;
use crate::paint::Surface;
use crate::simd::*;
use crate::threads::parallel_for_each;
use crate::{BlendMode, Rect};

/// The maximum number of items per pass: few enough to stay in the shared cache while every band
/// selects its items.
const MAX_ITEMS_PER_PASS: usize = 1 << 18;
/// The maximum number of items sampled to estimate the cost and the row range of a batch.
const MAX_SAMPLE_COUNT: usize = 32;
/// The target size of a band's pixels in bytes: most of a typical L2 cache.
const BAND_BYTES: u64 = 768 << 10;

/// An indexed sequence of items to draw.
pub(crate) trait DrawBatch: Sync {
    /// Returns the first and last rows that item `index` may touch.
    fn inclusive_rows(&self, index: usize) -> [i32; 2];

    /// Returns the estimated time to draw item `index` inside `clip`, in nanoseconds.
    fn estimate_cost(&self, index: usize, clip: Rect) -> u64;

    /// Returns whether all items are guaranteed to use the canvas's blend mode. False for user
    /// code.
    fn preserves_blend_mode(&self) -> bool {
        true
    }

    /// Draws the items whose indices `item_iter` yields.
    fn draw(&self, item_iter: &mut BandItemIter<'_>, canvas: &mut Canvas<'_>);

    /// Writes the row spans of up to [`SOA_CHUNK_LEN`] of `items` to `rows`. This is a provided method so
    /// that `row_span` is inlined instead of called through the vtable.
    fn write_row_spans(&self, items: Range<usize>, rows: &mut [[i32; SOA_CHUNK_LEN]; 2]) {
        for (slot, index) in (0..SOA_CHUNK_LEN).zip(items) {
            self.inclusive_rows(index).set(rows, slot);
        }
    }
}

/// Quantizes rows to 8-bit strip indices. Strips 1 to 254 divide the clip; strip 0 is every row
/// above the clip, and strip 255 every row below.
#[derive(Clone, Copy)]
struct RowQuantizer {
    clip: Rect,
    shift: u32,
}

impl RowQuantizer {
    fn new(clip: Rect) -> Self {
        Self { clip, shift: clip.height().div_ceil(254).next_power_of_two().ilog2() }
    }

    #[inline(always)]
    fn quantize(self, row: i32) -> u8 {
        let strip = (clamp_nan_to_low(row, self.clip.top - 1, self.clip.bottom) - self.clip.top)
            >> self.shift;
        if row < self.clip.bottom { (strip as u8).wrapping_add(1) } else { u8::MAX }
    }
}

/// The first and last strip indices of [`SOA_CHUNK_LEN`] items, in SoA layout.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RowRanges([[u8; SOA_CHUNK_LEN]; 2]);

thread_local! {
    /// Scratch buffer reused across batches, so that a steady-state frame does not allocate.
    static ROW_RANGES: Cell<Vec<RowRanges>> = const { Cell::new(Vec::new()) };
}

/// Yields, in ascending order, the indices of the batch items that overlap one band.
pub(crate) struct BandItemIter<'a> {
    level: Level,
    items: Range<usize>,
    /// The row ranges of `items` and the band's first and last strips, or `None` to yield all
    /// items.
    filter: Option<(&'a [RowRanges], [u8; 2])>,
    /// The number of chunks of `items` scanned so far.
    scanned_chunks: usize,
    /// Item indices relative to `items.start`. The elements in `pending` have not been yielded yet.
    queue: [u32; 8 * SOA_CHUNK_LEN],
    pending: Range<usize>,
}

impl<'a> BandItemIter<'a> {
    fn new(level: Level, items: Range<usize>, filter: Option<(&'a [RowRanges], [u8; 2])>) -> Self {
        Self { level, items, filter, scanned_chunks: 0, queue: [0; _], pending: 0..0 }
    }

    /// Returns the next 1 to [`SOA_CHUNK_LEN`] indices, or `None` at the end.
    #[inline]
    pub(crate) fn next_chunk(&mut self) -> Option<impl ExactSizeIterator<Item = usize>> {
        if self.pending.len() < 3 * SOA_CHUNK_LEN {
            self.refill();
        }
        let chunk = self.pending.start..self.pending.end.min(self.pending.start + SOA_CHUNK_LEN);
        self.pending.start = chunk.end;
        (!chunk.is_empty()).then(|| self.queued_indices(chunk))
    }

    /// Returns the already queued indices of the chunk after the next one. Empty without a filter,
    /// because the hardware prefetcher handles sequential access.
    #[inline]
    pub(crate) fn prefetch_indices(&self) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.pending;
        let len = if self.filter.is_some() { SOA_CHUNK_LEN } else { 0 };
        self.queued_indices(end.min(start + SOA_CHUNK_LEN)..end.min(start + SOA_CHUNK_LEN + len))
    }

    #[inline]
    fn queued_indices(&self, queue_range: Range<usize>) -> impl ExactSizeIterator<Item = usize> {
        let base = self.items.start;
        self.queue[queue_range].iter().map(move |&index| base + index as usize)
    }

    fn refill(&mut self) {
        /// The number of indices written unconditionally, which is faster than a mispredicted loop
        /// exit.
        const UNROLL_LEN: usize = 8;
        self.queue.copy_within(self.pending.clone(), 0);
        dispatch!(self.level, simd => {
            // Local copies of the fields stay in registers.
            let (mut len, mut scanned_chunks) = (self.pending.len(), self.scanned_chunks);
            let (item_count, filter) = (self.items.len(), self.filter);
            while len + SOA_CHUNK_LEN <= self.queue.len() && scanned_chunks * SOA_CHUNK_LEN < item_count {
                let mut overlap_mask =
                    u64::MAX >> ((scanned_chunks + 1) * SOA_CHUNK_LEN).saturating_sub(item_count);
                if let Some((row_ranges, [top, bottom])) = filter {
                    prefetch_item(row_ranges, scanned_chunks + 8);
                    let RowRanges([first, last]) = row_ranges[scanned_chunks];
                    let (first, last) =
                        (u8x64::simd_from(simd, first), u8x64::simd_from(simd, last));
                    overlap_mask &= (first.simd_le(bottom) & last.simd_ge(top)).to_bitmask();
                }
                let groups = self.queue[len..][..SOA_CHUNK_LEN].as_chunks_mut::<UNROLL_LEN>().0;
                len += overlap_mask.count_ones() as usize;
                for group in groups {
                    for slot in group {
                        *slot = (scanned_chunks * SOA_CHUNK_LEN) as u32 + overlap_mask.trailing_zeros();
                        overlap_mask &= overlap_mask.wrapping_sub(1);
                    }
                    if overlap_mask == 0 {
                        break;
                    }
                }
                scanned_chunks += 1;
            }
            (self.pending, self.scanned_chunks) = (0..len, scanned_chunks);
        });
    }
}

impl Canvas<'_> {
    /// Draws the first `count` items of `batch` in order.
    pub(crate) fn draw_batch(&mut self, count: usize, batch: &dyn DrawBatch) {
        if self.clip.is_empty() {
            return;
        }
        for start in (0..count).step_by(MAX_ITEMS_PER_PASS) {
            let items = start..count.min(start + MAX_ITEMS_PER_PASS);
            let (active_rows, cost_ns) = estimate_cost_and_rows(batch, items.clone(), self.clip);
            if self.context.should_split(cost_ns) {
                self.draw_in_bands(batch, items, active_rows, cost_ns);
            } else {
                batch.draw(&mut BandItemIter::new(self.context.level, items, None), self);
            }
        }
    }

    fn draw_in_bands(
        &mut self,
        batch: &dyn DrawBatch,
        items: Range<usize>,
        active_rows: Range<i32>,
        cost_ns: u64,
    ) {
        const CHUNKS_PER_JOB: usize = 64;
        let thread_count = self.context.thread_count_for(cost_ns);
        let (quantizer, level) = (RowQuantizer::new(self.clip), self.context.level);
        let mut row_ranges = ROW_RANGES.take();
        row_ranges.resize(items.len().div_ceil(SOA_CHUNK_LEN), RowRanges([[0; SOA_CHUNK_LEN]; 2]));
        let jobs = row_ranges
            .chunks_mut(CHUNKS_PER_JOB)
            .zip(items.clone().step_by(SOA_CHUNK_LEN * CHUNKS_PER_JOB));
        parallel_for_each(thread_count.min(jobs.len()), jobs, |(row_ranges, start)| {
            dispatch!(level, _simd => {
                let mut rows = [[0; SOA_CHUNK_LEN]; 2];
                for (row_ranges, start) in row_ranges.iter_mut().zip((start..).step_by(SOA_CHUNK_LEN)) {
                    batch.write_row_spans(start..items.end, &mut rows);
                    for (strip, &row) in
                        row_ranges.0.as_flattened_mut().iter_mut().zip(rows.as_flattened())
                    {
                        *strip = quantizer.quantize(row);
                    }
                }
            });
        });

        let active_rect = Rect { top: active_rows.start, bottom: active_rows.end, ..self.clip };
        let is_dense = Surface::should_prefetch(active_rect, cost_ns);
        // An item is set up again in every band that it overlaps, so cache-sized bands pay off only
        // for dense batches.
        let cache_band_count = if is_dense {
            (4 * active_rect.area()).div_ceil(BAND_BYTES).min(128) as usize
        } else {
            1
        };
        let band_count = if thread_count > 1 {
            cache_band_count.max(2 * thread_count).next_multiple_of(thread_count)
        } else {
            cache_band_count
        };
        let is_very_dense = cost_ns > self.clip.area();
        self.for_each_band(thread_count, active_rows, band_count, &|band| {
            if is_dense {
                band.surface.prefetch_rect(band.clip.intersect(active_rect));
            }
            // One opacity test per band replaces a test per shape, which saves a tenth of the time
            // of the `rect-256-alpha` benchmark.
            if is_very_dense && band.mode == BlendMode::SourceOver && batch.preserves_blend_mode() {
                band.surface.is_known_opaque =
                    dispatch!(level, _simd => band.surface.is_opaque(band.clip));
            }
            let band_strips =
                [band.clip.top, band.clip.bottom - 1].map(|row| quantizer.quantize(row));
            batch.draw(
                &mut BandItemIter::new(level, items.clone(), Some((&row_ranges, band_strips))),
                band,
            );
        });
        ROW_RANGES.set(row_ranges);
    }
}

/// Estimates from a sample of `items` the rows of `clip` that they occupy, and their total cost in
/// nanoseconds.
fn estimate_cost_and_rows(
    batch: &dyn DrawBatch,
    items: Range<usize>,
    clip: Rect,
) -> (Range<i32>, u64) {
    let sample_count = items.len().div_ceil(8).min(MAX_SAMPLE_COUNT);
    let (mut top, mut bottom, mut cost_ns) = (clip.bottom, clip.top, 0);
    for sample in 0..sample_count {
        // Sample indices follow a golden-ratio low-discrepancy sequence, which avoids aliasing with
        // periodic input.
        let fraction = u64::from((sample as u32).wrapping_mul(0x9E37_79B9));
        let index = items.start + ((fraction * items.len() as u64) >> 32) as usize;
        let [first, last] = batch.inclusive_rows(index);
        if first < clip.bottom && last >= clip.top {
            (top, bottom) = (top.min(first), bottom.max(last.saturating_add(1)));
        }
        cost_ns += batch.estimate_cost(index, clip);
    }
    (clip.active_rows(top..bottom), cost_ns * items.len() as u64 / sample_count as u64)
}
