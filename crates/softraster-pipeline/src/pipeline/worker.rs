//! Distributes tiles among threads, and loads and stores each tile around its rendering. A worker's
//! buffers are sized to stay in one core's cache.

use super::auxiliary::AuxSamples;
use super::barycentrics::BarycentricTable;
use super::bin_entry::BinEntry;
use super::binning::Bins;
use super::fragment_queue::FragmentQueue;
use super::primitive_assembly::PrimitiveChunk;
use super::resolve::resolve_tile;
use super::samples::{EMPTY_TAG, TileSamples};
use super::tile::{Tile, TilePass};
use super::tile_grid::BLOCKS_PER_TILE;
use super::tile_renderer::{DeferredRun, TileRenderer};
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each_with};

/// Draws the bins of `pass` into `tiles`, with one of `workers` per thread.
pub(super) fn draw_tiles(
    context: ExecutionContext,
    pass: &TilePass<'_, '_>,
    tiles: &mut [Tile],
    workers: &mut Vec<Worker>,
) {
    let thread_count =
        context.thread_count_for(pass.job_bins.iter().map(Bins::estimate_cost).sum());
    workers.resize_with(thread_count.max(workers.len()), Worker::default);
    parallel_for_each_with(
        &mut workers[..thread_count],
        tiles.iter_mut().enumerate(),
        |worker, (tile_index, tile)| match pass.target.is_multisampled {
            _ if pass.iter_bins(tile_index).all(<[_]>::is_empty) => {}
            false => worker.draw_tile::<1>(pass, tile_index, tile),
            true => worker.draw_tile::<4>(pass, tile_index, tile),
        },
    );
}

/// The scratch memory of one thread.
#[derive(Default)]
pub(super) struct Worker {
    /// The tile's bin: the concatenation of the jobs' bins. *Entry indices* refer to this list.
    entries: Vec<BinEntry>,
    colors: Vec<AlignedU32x16>,
    visibility: Vec<AlignedU32x16>,
    aux: AuxSamples,
    deferred_runs: Vec<DeferredRun>,
    barycentrics: BarycentricTable,
    chunk: Box<PrimitiveChunk>,
    queue: Box<FragmentQueue>,
}

impl Worker {
    fn draw_tile<const N: usize>(
        &mut self,
        pass: &TilePass<'_, '_>,
        tile_index: usize,
        tile: &mut Tile,
    ) {
        self.collect_entries(pass, tile_index);
        let (level, attachments) = (pass.level, pass.target.attachments);
        let (tile_rect, vector_count) = (pass.grid.tile_rect(tile_index), N * BLOCKS_PER_TILE);
        let pixels = tile_rect.intersect(pass.target.clip);
        let has_saved_samples = !tile.saved_colors.is_empty();
        if has_saved_samples {
            self.swap_saved_samples(tile);
        } else if attachments.has_aux() {
            self.aux.planes.load(pass.aux, pixels, N);
        }
        if !tile.has_valid_depths {
            fill(bytemuck::cast_slice_mut(tile.init_depths(N)), pass.clear_depth.to_bits());
        } else if pass.iter_bins(tile_index).map(<[_]>::len).sum::<usize>() >= vector_count {
            // The depths have been evicted since the last pass, and would miss one line at a time.
            (0..vector_count).for_each(|i| prefetch(&tile.depths, i));
        }
        self.colors.resize(vector_count, AlignedU32x16::ZERO);
        self.visibility.clear();
        dispatch!(level, simd => {
            self.visibility.resize(vector_count, u32x16::splat(simd, EMPTY_TAG).into());
        });
        // These two are empty here unless a shader panicked during an earlier frame.
        self.deferred_runs.clear();
        self.queue.clear();

        self.barycentrics.reserve(self.entries.len());
        let Self { entries, colors, visibility, aux, deferred_runs, barycentrics, chunk, queue } =
            self;
        let mut renderer = TileRenderer {
            pass,
            tile_rect,
            entries,
            barycentrics,
            samples: TileSamples::<N>::new([&mut tile.depths, colors, visibility], aux),
            deferred_runs,
            queue,
            needs_color_load: attachments.rgba8 && !has_saved_samples,
        };
        match pass.draws_bins_in_place {
            true => pass.iter_bins(tile_index).for_each(|bin| renderer.draw_bin(bin, chunk)),
            false => renderer.draw_bin(entries, chunk),
        }
        renderer.shade_visibility_buffer();
        let colors = renderer.samples.colors;
        if attachments.rgba8 {
            dispatch!(level, simd => {
                resolve_tile(simd, &mut pass.lock_band(tile_rect), pixels, colors);
            });
        }
        if attachments.has_aux() {
            self.aux.planes.store(pass.aux, pixels, &tile.depths);
        }
        if N > 1 && !pass.is_last {
            self.swap_saved_samples(tile);
        }
    }

    /// Concatenates the jobs' bins for `tile_index` into `entries`, or prefetches the start of each
    /// if they will be drawn in place.
    fn collect_entries(&mut self, pass: &TilePass<'_, '_>, tile_index: usize) {
        let Self { entries, aux, .. } = self;
        entries.clear();
        aux.entry_ids.clear();
        aux.point_colors.clear();
        for bins in pass.job_bins {
            if pass.draws_bins_in_place {
                (0..16).for_each(|cache_line| prefetch(bins.entries(tile_index), 4 * cache_line));
            } else if pass.target.attachments.has_aux() {
                bins.decode_entries(tile_index, pass.batch, pass.draws, entries, aux);
            } else {
                entries.extend_from_slice(bins.entries(tile_index));
            }
        }
    }

    /// Saves the unresolved samples in `tile` for the next pass, or restores them.
    fn swap_saved_samples(&mut self, tile: &mut Tile) {
        std::mem::swap(&mut self.colors, &mut tile.saved_colors);
        std::mem::swap(&mut self.aux.planes, &mut tile.saved_aux);
    }
}
