//! The fragment stage: stream compaction, shading, the alpha test, late Z and blending.
//!
//! Fragments from many blocks are compressed into full vectors, shaded, and expanded back to their
//! blocks in order. Small triangles, lines and multisampled edges therefore leave no lane idle.

use std::ops::Range;

use super::auxiliary::AuxSamples;
use super::interpolate::Interpolator;
use super::multisample::{BlockCoverage, SAMPLE_OFFSETS, shading_position_bits, to_bitmasks};
use super::prepared_draw::PreparedDraw;
use super::primitive_cache::VertexAttributes;
use super::program::{FloatColors, get_float_color};
use super::samples::TileSamples;
use super::tile_grid::{BLOCK_SIZE, BLOCKS_PER_ROW, block_lane_offsets, locate_pixel};
use crate::Rect;
use crate::shader::{AttributeSlot, MAX_PACKETS};
use crate::simd::*;

/// The queue is flushed once it holds this many packets.
const FLUSH_PACKET_COUNT: usize = 32;
/// In packets. The last block can spill into one more packet, and a full vector of padding can be
/// stored after the last fragment.
const CAPACITY: usize = FLUSH_PACKET_COUNT + 2;

/// Maps a tag's shading position to its offset from the pixel center, in eighths of a pixel, with y
/// in the high half of each word. Index 4, the center, maps to 0.
const CENTROID_OFFSETS: AlignedU32x16 = {
    let (mut table, mut sample) = (AlignedU32x16::ZERO, 0);
    while sample < SAMPLE_OFFSETS.len() {
        let [dx, dy] = SAMPLE_OFFSETS[sample];
        table.0[sample] = (dx + (dy << 16)) as u32;
        sample += 1;
    }
    table
};

/// Locates consecutive queued fragments in one block.
#[derive(Clone, Copy)]
struct QueuedBlock {
    block: u16,
    /// One bit per lane that has a fragment.
    lane_mask: u16,
    /// For each sample, the lanes whose fragment writes that sample.
    sample_masks: [u16; 4],
}

/// Compacted fragments that await shading.
pub(super) struct FragmentQueue {
    /// The index of each fragment's primitive in the tile's bin.
    entry_indices: [AlignedU32x16; CAPACITY],
    /// Shading positions, packed as [`Interpolator::interpolate`] takes them.
    positions: [AlignedU32x16; CAPACITY],
    /// The fragment shader's output as RGBA8.
    colors: [AlignedU32x16; CAPACITY],
    /// The fragment shader's unclamped output. Empty unless the draw writes float color.
    floats: Vec<FloatColors>,
    /// The number of fragments.
    len: usize,
    blocks: Vec<QueuedBlock>,
    /// With late Z, one vector of depth bits per element of `blocks` and per sample.
    late_depths: Vec<AlignedU32x16>,
    slot_scratch: Vec<AttributeSlot>,
    attribute_scratch: Vec<VertexAttributes>,
}

impl Default for FragmentQueue {
    fn default() -> Self {
        let [entry_indices, positions, colors] = [[AlignedU32x16::ZERO; CAPACITY]; 3];
        let (floats, len, blocks, late_depths, slot_scratch, attribute_scratch) =
            Default::default();
        Self {
            entry_indices,
            positions,
            colors,
            floats,
            len,
            blocks,
            late_depths,
            slot_scratch,
            attribute_scratch,
        }
    }
}

/// A [`FragmentQueue`] bound to one draw in one tile.
pub(super) struct FragmentStage<'a, const N: usize> {
    pub(super) level: Level,
    pub(super) interpolator: Interpolator<'a>,
    pub(super) samples: TileSamples<'a, N>,
    pub(super) queue: &'a mut FragmentQueue,
}

impl<const N: usize> FragmentStage<'_, N> {
    /// Queues one fragment for each pixel of `block` that has a sample in `masks`. `tags` gives
    /// each fragment's primitive and shading position.
    #[inline(always)]
    pub(super) fn push_block<S: Simd>(
        &mut self,
        block: usize,
        tags: u32x16<S>,
        masks: [mask32x16<S>; N],
        late_depths: Option<[u32x16<S>; N]>,
    ) {
        let (mut has_fragment, sample_masks) = (masks[0], to_bitmasks(masks));
        for mask in masks {
            has_fragment |= mask;
        }
        let lane_mask = sample_masks[0] | sample_masks[1] | sample_masks[2] | sample_masks[3];
        if lane_mask == 0 {
            return;
        }
        let (queue, [lane_x, lane_y]) = (&mut *self.queue, block_lane_offsets(tags.simd));
        let x = (block % BLOCKS_PER_ROW) as i32 * BLOCK_SIZE;
        let y = (block / BLOCKS_PER_ROW) as i32 * BLOCK_SIZE;
        let first_center = ((x | y << 16) << 3) + 0x0004_0004;
        let mut positions = (((lane_x | (lane_y << 16)) << 3) + first_center).cast_unsigned();
        if N > 1 {
            positions += permute(CENTROID_OFFSETS.to_u32x16(tags.simd), tags & 7);
        }
        let entry_indices = tags >> shading_position_bits(N);
        for (words, column) in
            [(entry_indices, &mut queue.entry_indices), (positions, &mut queue.positions)]
        {
            let tail = &mut bytemuck::cast_slice_mut(column)[queue.len..][..LANES];
            words.compress(has_fragment).store_slice(tail);
        }
        queue.len += lane_mask.count_ones() as usize;
        queue.blocks.push(QueuedBlock { block: block as u16, lane_mask, sample_masks });
        if let Some(depths) = late_depths {
            for depths in depths {
                queue.late_depths.push(depths.into());
            }
        }
        if queue.len >= FLUSH_PACKET_COUNT * LANES {
            std::hint::cold_path();
            queue.flush(self.level, self.interpolator, self.samples.reborrow());
        }
    }

    /// Scans `dirty_rect` of the visibility buffer, and queues one fragment per pixel for each
    /// distinct tag whose entry index is in `entry_range`.
    #[inline(always)]
    pub(super) fn push_visible<S: Simd>(
        &mut self,
        simd: S,
        entry_range: &Range<u32>,
        dirty_rect: Rect,
    ) {
        let Rect { left, top, right, bottom } = dirty_rect;
        for y in (top & -BLOCK_SIZE..bottom).step_by(BLOCK_SIZE as usize) {
            for x in (left & -BLOCK_SIZE..right).step_by(BLOCK_SIZE as usize) {
                self.push_visible_block(simd, locate_pixel(x, y).0, entry_range);
            }
        }
    }

    #[inline(always)]
    fn push_visible_block<S: Simd>(&mut self, simd: S, block: usize, entry_range: &Range<u32>) {
        let mut tags = [AlignedU32x16::ZERO.to_u32x16(simd); N];
        let mut pending = [mask32x16::splat(simd, false); N];
        let stored_tags = &self.samples.visibility[block];
        for ((tags, pending), stored) in tags.iter_mut().zip(&mut pending).zip(stored_tags) {
            *tags = stored.to_u32x16(simd);
            let offsets = (*tags >> shading_position_bits(N)) - entry_range.start;
            *pending = offsets.simd_lt(entry_range.end - entry_range.start);
        }
        // Each pending sample starts a fragment that includes all later samples with the same tag.
        for first in 0..N {
            let mut masks = [mask32x16::splat(simd, false); N];
            for sample in first..N {
                masks[sample] =
                    pending[first] & pending[sample] & tags[sample].simd_eq(tags[first]);
            }
            for (pending, mask) in pending.iter_mut().zip(masks) {
                *pending &= !mask;
            }
            self.push_block(block, tags[first], masks, None);
        }
    }

    /// Shades and writes all queued fragments.
    pub(super) fn flush(self) {
        self.queue.flush(self.level, self.interpolator, self.samples);
    }
}

impl FragmentQueue {
    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.blocks.clear();
        self.late_depths.clear();
    }

    #[inline(never)]
    fn flush<const N: usize>(
        &mut self,
        level: Level,
        interpolator: Interpolator<'_>,
        mut samples: TileSamples<'_, N>,
    ) {
        if self.len == 0 {
            return;
        }
        let draw = interpolator.draw;
        if draw.is_shaded {
            self.shade_fragments(level, interpolator);
            dispatch!(level, simd => self.merge_output(simd, draw, samples.reborrow()));
        }
        if draw.writes.has_aux() {
            self.write_aux(draw, samples.aux);
        }
        self.clear();
    }

    /// Interpolates the varyings and runs the fragment shader, which fills `colors` and `floats`.
    fn shade_fragments(&mut self, level: Level, interpolator: Interpolator<'_>) {
        let (draw, packet_count) = (interpolator.draw, self.len.div_ceil(LANES));
        // Inactive lanes repeat the last fragment.
        for column in [&mut self.entry_indices, &mut self.positions] {
            let words: &mut [u32] = bytemuck::cast_slice_mut(column);
            let last = words[self.len - 1];
            words[self.len..][..LANES].fill(last);
        }
        let slots = draw.layout.scratch_slots(&mut self.slot_scratch);
        if self.attribute_scratch.len() < slots.len() {
            self.attribute_scratch = bytemuck::zeroed_vec(slots.len());
        }
        let scratch = &mut self.attribute_scratch[..slots.len()];
        self.floats.resize(if draw.writes.floats { CAPACITY } else { 0 }, [AlignedU32x16::ZERO; 4]);
        let mut float_chunks = self.floats.chunks_mut(MAX_PACKETS);
        let entry_chunks = self.entry_indices[..packet_count].chunks(MAX_PACKETS);
        let inputs = entry_chunks.zip(self.positions.chunks(MAX_PACKETS));
        for ((entry_indices, positions), colors) in inputs.zip(self.colors.chunks_mut(MAX_PACKETS))
        {
            dispatch!(level, simd => {
                interpolator.interpolate(simd, entry_indices, positions, slots, scratch);
            });
            let colors = &mut colors[..entry_indices.len()];
            let floats = float_chunks.next().unwrap_or_default();
            draw.program.shade_fragments(level, slots, draw.state.alpha_cutoff, colors, floats);
        }
    }

    /// The output merger: applies the alpha test and late Z, and blends RGBA8 color. For a draw
    /// with auxiliary outputs, the surviving samples are left in `blocks`.
    #[inline(always)]
    fn merge_output<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draw: &PreparedDraw<'_>,
        mut samples: TileSamples<'_, N>,
    ) {
        let (state, writes) = (*draw.state, draw.writes);
        let mut remaining_colors = bytemuck::cast_slice::<_, u32>(&self.colors);
        let is_alpha_tested = state.alpha_cutoff > 0.0;
        let mut late_depths = self.late_depths.as_chunks::<N>().0.iter();
        for queued in &mut self.blocks {
            let block = queued.block.into();
            let has_fragment = mask32x16::from_bitmask(simd, queued.lane_mask.into());
            let colors = expand(u32x16::from_slice(simd, &remaining_colors[..LANES]), has_fragment);
            remaining_colors = &remaining_colors[queued.lane_mask.count_ones() as usize..];
            let mut masks = [has_fragment; N];
            if N > 1 {
                for (mask, bits) in masks.iter_mut().zip(queued.sample_masks) {
                    *mask = mask32x16::from_bitmask(simd, bits.into());
                }
            }
            if is_alpha_tested {
                std::hint::cold_path();
                for mask in &mut masks {
                    *mask &= colors.simd_gt(0);
                }
            }
            if let Some(vectors) = late_depths.next() {
                let mut coverage = BlockCoverage { masks, depths: [colors; N] };
                for (depths, vector) in coverage.depths.iter_mut().zip(vectors) {
                    *depths = vector.to_u32x16(simd);
                }
                masks = samples.depth_test_block(block, coverage, draw.depth_test, true);
            }
            if is_alpha_tested & writes.has_aux() {
                std::hint::cold_path();
                queued.sample_masks = to_bitmasks(masks);
            }
            if writes.rgba8 {
                samples.blend_block(block, masks, colors, state.blend);
            }
        }
    }

    /// Writes the queued fragments to the float color and id samples, in order.
    #[inline(never)]
    fn write_aux(&self, draw: &PreparedDraw<'_>, aux: &mut AuxSamples) {
        let (entry_indices, mut i) = (bytemuck::cast_slice::<_, u32>(&self.entry_indices), 0);
        for queued in &self.blocks {
            for lane in iter_set_bits(queued.lane_mask.into()) {
                let color =
                    if draw.writes.floats { get_float_color(&self.floats, i) } else { [0.0; 4] };
                let (pixel, entry_index) = ((queued.block.into(), lane), entry_indices[i] as usize);
                aux.write_fragment(draw, pixel, queued.sample_masks, entry_index, color);
                i += 1;
            }
        }
    }
}
