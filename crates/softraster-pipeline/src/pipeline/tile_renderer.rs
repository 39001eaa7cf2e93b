//! Draws one tile's bin in order, and routes each draw to the visibility buffer, to forward shading
//! or to point rasterization.

use std::ops::Range;

use super::barycentrics::BarycentricTable;
use super::bin_entry::BinEntry;
use super::coverage::rasterize_chunk;
use super::coverage_sink::{ForwardSink, VisibilitySink};
use super::fragment_queue::{FragmentQueue, FragmentStage};
use super::interpolate::Interpolator;
use super::points::draw_points;
use super::prepared_draw::RasterPrimitive;
use super::primitive_assembly::{EntryRun, PrimitiveChunk};
use super::resolve::load_tile;
use super::samples::TileSamples;
use super::setup::SetupParams;
use super::tile::TilePass;
use crate::Rect;
use crate::simd::*;

/// Entries of one draw that are in the visibility buffer and not yet shaded.
pub(super) struct DeferredRun {
    draw_index: usize,
    entry_range: Range<u32>,
    /// Bounds the pixels that the entries cover.
    dirty_rect: Rect,
}

/// The state of one tile while its bin is drawn.
pub(super) struct TileRenderer<'a, 'target, const N: usize> {
    pub(super) pass: &'a TilePass<'a, 'target>,
    pub(super) tile_rect: Rect,
    pub(super) entries: &'a [BinEntry],
    pub(super) barycentrics: &'a mut BarycentricTable,
    pub(super) samples: TileSamples<'a, N>,
    pub(super) deferred_runs: &'a mut Vec<DeferredRun>,
    pub(super) queue: &'a mut FragmentQueue,
    /// Whether `samples.colors` has yet to be loaded from the canvas.
    pub(super) needs_color_load: bool,
}

impl<'a, const N: usize> TileRenderer<'a, '_, N> {
    #[inline(always)]
    fn bind_fragment_stage(&mut self, draw_index: usize) -> FragmentStage<'_, N> {
        let TilePass { level, draws, vertices, .. } = *self.pass;
        let interpolator = Interpolator {
            draw: &draws[draw_index],
            tile_rect: self.tile_rect,
            entries: self.entries,
            vertices,
            barycentrics: self.barycentrics,
        };
        FragmentStage { level, interpolator, samples: self.samples.reborrow(), queue: self.queue }
    }

    pub(super) fn draw_bin(&mut self, entries: &'a [BinEntry], chunk: &mut PrimitiveChunk) {
        self.entries = entries;
        let mut first = 0;
        while let Some(&[.., draw_index]) = entries.get(first) {
            let end = first + find_run_len(&entries[first..]);
            self.draw_run(draw_index as usize, first..end, chunk);
            first = end;
        }
    }

    /// Draws the entries at `indices`, which all belong to draw `draw_index`.
    fn draw_run(&mut self, draw_index: usize, indices: Range<usize>, chunk: &mut PrimitiveChunk) {
        let TilePass { level, draws, vertices, .. } = *self.pass;
        let (draw, entries) = (&draws[draw_index], &self.entries[indices.clone()]);
        let params = SetupParams::new(draw, self.tile_rect, N);
        if let RasterPrimitive::Point { size } = draw.primitive {
            self.shade_visibility_buffer();
            return dispatch!(level, simd => {
                let samples = self.samples.reborrow();
                draw_points(simd, draw, params.clip, size, entries, indices.start, samples);
            });
        }
        let entry_range = indices.start as u32..indices.end as u32;
        let mut run = EntryRun { draw, params, vertices, entries, first_index: entry_range.start };
        let mut dirty_rect = Rect::new(i32::MAX, i32::MAX, 0, 0);
        if draw.is_deferred() {
            // One tag stands for every attachment. A draw that writes only some attachments must
            // not overwrite tags that the others still need.
            if draw.writes.has_any() && draw.writes != self.pass.target.attachments {
                self.shade_visibility_buffer();
            }
            while !run.entries.is_empty() {
                chunk.refill(level, &mut run, self.barycentrics);
                dispatch!(level, simd => {
                    let mut sink = VisibilitySink::new(draw, self.samples.reborrow());
                    rasterize_chunk(simd, &run, chunk, &mut dirty_rect, &mut sink);
                });
            }
            if draw.writes.has_any() {
                self.deferred_runs.push(DeferredRun { draw_index, entry_range, dirty_rect });
            }
            return;
        }
        self.shade_visibility_buffer();
        while !run.entries.is_empty() {
            chunk.refill(level, &mut run, self.barycentrics);
            dispatch!(level, simd => {
                let mut sink = ForwardSink::new(self.bind_fragment_stage(draw_index));
                rasterize_chunk(simd, &run, chunk, &mut dirty_rect, &mut sink);
            });
        }
        self.bind_fragment_stage(draw_index).flush();
    }

    /// Shades the visible samples of all deferred runs. The first call also loads the tile's colors
    /// from the canvas, unless shading is about to overwrite every sample.
    pub(super) fn shade_visibility_buffer(&mut self) {
        if std::mem::take(&mut self.needs_color_load) {
            let (pass, pixels) = (self.pass, self.tile_rect.intersect(self.pass.target.clip));
            dispatch!(pass.level, simd => if !self.samples.is_fully_covered(simd) {
                load_tile(simd, &pass.lock_band(self.tile_rect), pixels, self.samples.colors);
            });
        }
        while let Some(DeferredRun { draw_index, entry_range, dirty_rect }) =
            self.deferred_runs.pop()
        {
            let mut stage = self.bind_fragment_stage(draw_index);
            dispatch!(stage.level, simd => stage.push_visible(simd, &entry_range, dirty_rect));
            stage.flush();
        }
    }
}

/// The number of leading entries with the draw index of `entries[0]`. Exponential search makes the
/// cost logarithmic in the result.
fn find_run_len(entries: &[BinEntry]) -> usize {
    let is_same_draw = |entry: &BinEntry| entry[3] == entries[0][3];
    if entries.last().is_some_and(is_same_draw) {
        return entries.len();
    }
    let mut end = 8;
    while entries.get(end).is_some_and(is_same_draw) {
        end *= 8;
    }
    entries[..end.min(entries.len())].partition_point(is_same_draw)
}
