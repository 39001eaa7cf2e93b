//! The output of one binning job.

use std::ops::Range;

use crate::Rect;
use crate::pipeline::auxiliary::AuxSamples;
use crate::pipeline::batch::{Batch, DrawRange};
use crate::pipeline::bin_entry::BinEntry;
use crate::pipeline::framebuffer::PrimitiveId;
use crate::pipeline::prepared_draw::PreparedDraw;
use crate::pipeline::tile_grid::{TILE_SIZE, TileGrid};
use crate::shader::AttributeSlot;

/// One job's bin for each tile. The alignment prevents false sharing between jobs.
#[derive(Default)]
#[repr(align(128))]
pub(in crate::pipeline) struct Bins {
    pub(super) tiles: Vec<Vec<BinEntry>>,
    /// The total length of `tiles`.
    pub(super) entry_count: usize,
    /// The primitives of the batch that the job has not binned yet.
    pub(super) remaining: Range<usize>,
    /// Shader inputs and outputs for points.
    pub(super) scratch: Vec<AttributeSlot>,
    /// The index in the batch of the job's first primitive.
    first_primitive: usize,
    /// With a float attachment, the shaded color of each point, by offset from `first_primitive`.
    pub(super) point_colors: Vec<[f32; 4]>,
}

impl Bins {
    /// Empties the bins for a job that will bin `primitives` of the batch.
    pub(super) fn reset(&mut self, grid: TileGrid, primitives: Range<usize>, max_entries: usize) {
        // Bins keep their capacity between frames. Free them once the total exceeds `max_entries`,
        // or moving geometry grows every bin to its peak size.
        if self.tiles.iter().map(Vec::capacity).sum::<usize>() > max_entries {
            self.tiles.clear();
        }
        self.tiles.resize_with(grid.tile_count(), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.point_colors.clear();
        (self.entry_count, self.first_primitive) = (0, primitives.start);
        self.remaining = primitives;
    }

    pub(in crate::pipeline) fn entries(&self, tile_index: usize) -> &[BinEntry] {
        &self.tiles[tile_index]
    }

    /// With auxiliary attachments: appends the bin of `tile_index` to `entries` with word 3
    /// restored to the draw index, and appends each entry's id and point color to `aux`.
    pub(in crate::pipeline) fn decode_entries(
        &self,
        tile_index: usize,
        batch: &Batch,
        draws: &[PreparedDraw<'_>],
        entries: &mut Vec<BinEntry>,
        aux: &mut AuxSamples,
    ) {
        let mut previous_range: Option<&DrawRange> = None;
        for &[a, b, c, offset] in &self.tiles[tile_index] {
            // Entries are in primitive order, so most are in the range of the previous entry.
            let index = self.first_primitive + offset as usize;
            let range = previous_range
                .filter(|range| index < range.offsets.primitives + range.primitives.len())
                .unwrap_or_else(|| batch.find_range(index));
            previous_range = Some(range);
            if let Some(&color) = self.point_colors.get(offset as usize) {
                aux.point_colors.resize(entries.len(), [0.0; 4]);
                aux.point_colors.push(color);
            }
            entries.push([a, b, c, range.draw_index as u32]);
            aux.entry_ids.push(PrimitiveId {
                draw: draws[range.draw_index].source_index,
                instance: range.instance,
                primitive: (range.primitives.start + index - range.offsets.primitives) as u32,
            });
        }
    }

    /// The offset of primitive `index` of `range` from the job's first primitive. It is below
    /// `Limits::max_pass_primitives`, so it fits `u32`.
    #[inline(always)]
    pub(super) fn primitive_offset(&self, range: &DrawRange, index: usize) -> usize {
        range.offsets.primitives + index - self.first_primitive
    }

    /// The approximate time to draw these bins, in nanoseconds.
    pub(in crate::pipeline) fn estimate_cost(&self) -> u64 {
        const ENTRY_NS: usize = 20;
        const TILE_NS: usize = 6000;
        (ENTRY_NS * self.entry_count + TILE_NS * self.entry_count.min(self.tiles.len())) as u64
    }

    /// Appends `entry` to the bin of every tile that overlaps `pixels`, which must not be empty.
    #[inline(always)]
    pub(super) fn push_to_tiles(&mut self, grid: TileGrid, pixels: Rect, entry: BinEntry) {
        let rows = (pixels.top / TILE_SIZE) as usize..=((pixels.bottom - 1) / TILE_SIZE) as usize;
        for column in pixels.left / TILE_SIZE..=(pixels.right - 1) / TILE_SIZE {
            for bin in &mut self.tiles[column as usize * grid.row_count..][rows.clone()] {
                bin.push(entry);
                self.entry_count += 1;
            }
        }
    }
}
