//! Point binning. A point has one color, so both of its shaders run here and its vertex is never
//! stored.

use std::ops::Range;

use super::binner::{Binner, BoundingBoxes, iter_lanes};
use super::bins::Bins;
use crate::pipeline::batch::DrawRange;
use crate::pipeline::bin_entry::{BinEntry, pack_point_origins};
use crate::pipeline::clip::project;
use crate::pipeline::prepared_draw::PreparedDraw;
use crate::pipeline::program::{VertexFetch, get_float_color};
use crate::pipeline::vertex::shade_consecutive;
use crate::shader::{AttributeSlot, MAX_PACKETS, Packed, SlotWriter, Vec3, Vec4};
use crate::simd::*;

impl Binner<'_> {
    /// Shades and bins `points` of `range`, each `size` pixels in diameter.
    pub(super) fn bin_points(
        &self,
        range: &DrawRange,
        points: Range<usize>,
        size: i32,
        bins: &mut Bins,
    ) {
        let (draw, level) = (&self.draws[range.draw_index], self.context.level);
        let mut scratch = std::mem::take(&mut bins.scratch);
        let slots = draw.layout.scratch_slots(&mut scratch);
        if draw.layout.derivative_mask != 0 {
            slots[1..].iter_mut().for_each(|slot| bytemuck::write_zeroes(&mut slot.derivatives));
        }
        for first in points.clone().step_by(MAX_PACKETS * LANES) {
            let chunk = first..points.end.min(first + MAX_PACKETS * LANES);
            shade_point_vertices(level, draw, range.instance, chunk.clone(), slots);
            dispatch!(level, simd => self.bin_point_packets(simd, range, chunk, size, slots, bins));
        }
        bins.scratch = scratch;
    }

    /// Runs the fragment shader on `points`, and stores their unclamped colors in `bins`.
    #[inline(never)]
    fn shade_float_points(
        &self,
        range: &DrawRange,
        points: Range<usize>,
        slots: &[AttributeSlot],
        colors: &mut [AlignedU32x16],
        bins: &mut Bins,
    ) {
        let (draw, level) = (&self.draws[range.draw_index], self.context.level);
        let mut floats = [[AlignedU32x16::ZERO; 4]; MAX_PACKETS];
        draw.program.shade_fragments(level, slots, draw.state.alpha_cutoff, colors, &mut floats);
        bins.point_colors.resize(bins.primitive_offset(range, points.start), [0.0; 4]);
        bins.point_colors.extend((0..points.len()).map(|i| get_float_color(&floats, i)));
    }

    /// Projects, shades and bins up to `MAX_PACKETS` packets of `points`, whose vertex shader
    /// outputs are in `slots`.
    #[inline(always)]
    fn bin_point_packets<S: Simd>(
        &self,
        simd: S,
        range: &DrawRange,
        points: Range<usize>,
        size: i32,
        slots: &mut [AttributeSlot],
        bins: &mut Bins,
    ) {
        let (draw, point_count) = (&self.draws[range.draw_index], points.len());
        let (mut inside_masks, mut colors) = ([0; MAX_PACKETS], [AlignedU32x16::ZERO; MAX_PACKETS]);
        let packet_count = point_count.div_ceil(LANES).min(MAX_PACKETS);
        for (packet, inside_mask) in inside_masks[..packet_count].iter_mut().enumerate() {
            let position = draw.apply_viewport(Vec4::from_slot(simd, &slots[0], packet));
            let (Vec3 { x, y, z }, is_inside) = project(position);
            // The fragment shader reads x, y and the facing from slot 0, which leaves w for depth.
            let depth = (z + draw.state.depth_bias.constant).saturate();
            Vec4::new(x, y, 1.0, depth).write(&mut SlotWriter { slots, packet, component: 0 });
            *inside_mask = is_inside.0.to_bitmask();
        }
        let colors = &mut colors[..packet_count];
        if draw.writes.floats {
            self.shade_float_points(range, points.clone(), slots, colors, bins);
        } else if draw.is_shaded {
            let (level, alpha_cutoff) = (self.context.level, draw.state.alpha_cutoff);
            draw.program.shade_fragments(level, slots, alpha_cutoff, colors, &mut []);
        }

        for packet in 0..packet_count {
            let Vec4 { x, y, w: depth, .. } = Vec4::from_slot(simd, &slots[0], packet);
            let center_offset = (size - 1) as f32 / 2.0;
            let left = round_lanes_to_i32((x - center_offset).floor().0);
            let top = round_lanes_to_i32((y - center_offset).floor().0);
            let edges = [left, top, left + size, top + size];
            let boxes = BoundingBoxes::new(self.grid, draw.clip, edges);
            let lane_mask = (1 << (point_count - packet * LANES).min(LANES)) - 1;
            let mut active_mask = inside_masks[packet] & boxes.nonempty_mask & lane_mask;
            let colors = colors[packet].to_u32x16(simd);
            if draw.state.alpha_cutoff > 0.0 {
                active_mask &= colors.simd_gt(0).to_bitmask();
            }
            let origins = pack_point_origins(left, top);
            let keys = self.make_entry_keys(simd, range, points.start + packet * LANES, bins);
            let [a, b, c, d] = interleave_quads([origins, depth.0.to_bits(), colors, keys]);
            let entries: [BinEntry; LANES] = bytemuck::cast([*a, *b, *c, *d]);
            if active_mask & !boxes.single_tile_mask == 0 {
                let tiles = &mut bins.tiles[..];
                for lane in iter_lanes(active_mask) {
                    let bin = &mut tiles[boxes.tile_indices[lane] as usize];
                    push_with_prefetch(simd, bin, entries[lane]);
                }
                bins.entry_count += active_mask.count_ones() as usize;
            } else {
                iter_lanes(active_mask).for_each(|lane| {
                    bins.push_to_tiles(self.grid, boxes.rect(lane), entries[lane])
                });
            }
        }
    }
}

/// Runs the vertex shader on up to `MAX_PACKETS` packets of `points`, indexed or not.
fn shade_point_vertices(
    level: Level,
    draw: &PreparedDraw<'_>,
    instance: u32,
    points: Range<usize>,
    slots: &mut [AttributeSlot],
) {
    let Some(indices) = draw.indices else {
        shade_consecutive(level, draw, instance, points, slots);
        return;
    };
    let (mut packets, packet_count) =
        ([AlignedU32x16::ZERO; MAX_PACKETS], points.len().div_ceil(LANES));
    bytemuck::cast_slice_mut(&mut packets)[..points.len()].copy_from_slice(&indices[points]);
    let indices = &packets[..packet_count];
    let fetch = VertexFetch { mesh: draw.mesh, instance, base_vertex: 0, indices };
    draw.program.shade_vertices(level, &fetch, slots);
}
