//! The blitter for the four-pixel horizontal runs of anti-aliased hairlines.
//!
//! A run takes one load and one store, where four separate pixels take four of each. Pixels with
//! zero coverage are written back unchanged. Runs from many lines are queued and blitted in one
//! loop, because the exit branch of a per-line loop would be mispredicted.

use super::{BlendMode, Surface};
use crate::raster::RunSink;
use crate::simd::*;

/// The number of queued runs that triggers a flush.
const FLUSH_THRESHOLD: usize = 64;

/// Blits runs in submission order. Runs may stay queued until [`flush`](Self::flush).
#[repr(align(64))]
pub(crate) struct SpanBlitter<'a> {
    surface: Surface<'a>,
    mode: BlendMode,
    /// The color of subsequent runs, in the surface's channel order.
    color: u32,
    /// SoA queue of each run's byte offset, packed coverage and color, in groups of four runs. The
    /// runs of a group are blitted together and do not overlap, except for padding duplicates.
    queue: [[[u32; 4]; (FLUSH_THRESHOLD + LANES) / 4]; 3],
    count: usize,
}

impl<'a> SpanBlitter<'a> {
    #[inline(always)]
    pub(crate) fn new(surface: Surface<'a>, mode: BlendMode) -> Self {
        Self { surface, mode, color: 0, queue: [[[0; _]; _]; _], count: 0 }
    }

    #[inline(always)]
    pub(crate) fn set_color(&mut self, rgba: u32) {
        self.color = self.surface.order.swizzle(rgba);
    }

    #[inline(always)]
    pub(crate) fn flush<S: Simd>(&mut self, simd: S) {
        call_outlined(
            simd,
            #[inline(always)]
            || {
                let (bytes, mode) = (&mut *self.surface.bytes, self.mode);
                let [offsets, coverages, colors] = &self.queue;
                let groups = offsets.iter().zip(coverages).zip(colors);
                for ((&offsets, &coverages), colors) in
                    groups.take(std::mem::take(&mut self.count) / 4)
                {
                    blit_run_group(simd, bytes, mode, offsets, coverages, colors[0]);
                }
            },
        );
    }

    /// Blits one pixel at a time, because a run at the right edge may overrun the buffer or extend
    /// into the next row.
    #[cold]
    fn blit_at_right_edge(&mut self, offsets: &[u32], coverages: &[u32]) {
        for (&offset, coverages) in offsets.iter().zip(coverages) {
            let pixels = self.surface.bytes[offset as usize..].as_chunks_mut().0.iter_mut();
            for (pixel, coverage) in
                pixels.zip(coverages.to_le_bytes()).filter(|&(_, coverage)| coverage > 0)
            {
                let backdrop = u32::from_le_bytes(*pixel);
                *pixel = self.mode.blend(backdrop, self.color, Some(coverage.into())).to_le_bytes();
            }
        }
    }
}

/// Blends `color` into the four runs at byte offsets `a` to `d`. Where runs overlap, the first is
/// stored last and takes precedence.
#[inline(always)]
fn blit_run_group<S: Simd>(
    simd: S,
    bytes: &mut [u8],
    mode: BlendMode,
    [a, b, c, d]: [u32; 4],
    coverages: [u32; 4],
    color: u32,
) {
    let coverage = widen_bytes(simd, bytemuck::cast(coverages));
    let runs = [
        *run_bytes_mut(bytes, a),
        *run_bytes_mut(bytes, b),
        *run_bytes_mut(bytes, c),
        *run_bytes_mut(bytes, d),
    ];
    let blended = mode.blend(join_quads(simd, runs), coverage.splat_like(color), Some(coverage));
    let (low, high) = blended.to_bytes().split();
    *run_bytes_mut(bytes, d) = *high.split().1;
    *run_bytes_mut(bytes, c) = *high.split().0;
    *run_bytes_mut(bytes, b) = *low.split().1;
    *run_bytes_mut(bytes, a) = *low.split().0;
}

#[inline(always)]
fn run_bytes_mut(bytes: &mut [u8], offset: u32) -> &mut [u8; 16] {
    (&mut bytes[offset as usize..offset as usize + 16])
        .try_into()
        .expect("the range is 16 bytes long")
}

impl<S: Simd> RunSink<S> for SpanBlitter<'_> {
    #[inline(always)]
    fn blit_runs(&mut self, x: i32x16<S>, y: i32x16<S>, coverages: u32x16<S>, count: usize) {
        let (simd, offsets) = (x.simd, self.surface.offsets(x, y));
        let is_active = lane_indices(simd).simd_lt(count as i32);
        if (is_active & x.simd_gt(self.surface.bounds.right - 4)).any_true() {
            self.flush(simd);
            return self.blit_at_right_edge(&offsets.to_array()[..count], &coverages.to_array());
        }
        // Inactive lanes duplicate the offset of the first run in their group of four, which is
        // stored last.
        let first_offsets =
            offsets.swizzle_dyn_within_blocks(offsets.splat_like(0x0302_0100).to_bytes());
        let fields =
            [is_active.select(offsets, first_offsets), coverages, coverages.splat_like(self.color)];
        for (column, values) in self.queue.iter_mut().zip(fields) {
            values.store_slice(
                &mut column.as_flattened_mut()[self.count % FLUSH_THRESHOLD..][..LANES],
            );
        }
        self.count += count.next_multiple_of(4);
        if self.count >= FLUSH_THRESHOLD {
            self.flush(simd);
        }
    }
}
