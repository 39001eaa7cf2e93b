//! Attribute interpolation: computes fragment shader inputs from stored vertices and barycentrics.

use super::barycentrics::{BarycentricPlanes, BarycentricTable};
use super::bin_entry::BinEntry;
use super::prepared_draw::{PreparedDraw, RasterPrimitive};
use super::primitive_cache::{PrimitiveCache, VertexAttributes};
use super::program::VaryingLayout;
use super::vertex::ShadedVertices;
use crate::Rect;
use crate::shader::{AttributeSlot, Float, MAX_PACKETS, Operand, Packed, SlotWriter, Vec2, Vec4};
use crate::simd::*;

/// The inputs of interpolation for one draw in one tile.
#[derive(Clone, Copy)]
pub(super) struct Interpolator<'a> {
    pub(super) draw: &'a PreparedDraw<'a>,
    pub(super) tile_rect: Rect,
    /// The tile's whole bin.
    pub(super) entries: &'a [BinEntry],
    pub(super) vertices: ShadedVertices<'a>,
    pub(super) barycentrics: &'a BarycentricTable,
}

impl Interpolator<'_> {
    /// Fills `slots` for up to `MAX_PACKETS` packets of fragments.
    ///
    /// `positions` are relative to the tile's origin, in eighths of a pixel, with y in the high
    /// half of each word. `scratch` has one element per slot.
    #[inline(always)]
    pub(super) fn interpolate<S: Simd>(
        &self,
        simd: S,
        entry_indices: &[AlignedU32x16],
        positions: &[AlignedU32x16],
        slots: &mut [AttributeSlot],
        scratch: &mut [VertexAttributes],
    ) {
        if !self.draw.needs_barycentrics() {
            for (packet, positions) in (0..MAX_PACKETS).zip(positions) {
                let position = unpack_positions(simd, positions);
                self.write_builtins(&mut slots[0], packet, position, 1.0.widen(simd));
            }
            return;
        }
        let mixed_mask = match const { register_lanes::<S>() } {
            16 => self.interpolate_uniform_runs::<S, 4>(simd, entry_indices, positions, slots),
            8 => self.interpolate_uniform_runs::<S, 2>(simd, entry_indices, positions, slots),
            _ => self.interpolate_uniform_runs::<S, 1>(simd, entry_indices, positions, slots),
        };
        if mixed_mask != 0 {
            call_outlined(
                simd,
                #[inline(always)]
                || {
                    self.interpolate_mixed(
                        simd,
                        mixed_mask,
                        entry_indices,
                        positions,
                        slots,
                        scratch,
                    )
                },
            );
        }
    }

    /// Interpolates each run of `K` packets whose fragments all belong to one primitive. Returns
    /// one bit per remaining packet. `K` is the number of packets that fit the register file, and
    /// their instructions are interleaved to hide latency.
    #[inline(always)]
    fn interpolate_uniform_runs<S: Simd, const K: usize>(
        &self,
        simd: S,
        entry_indices: &[AlignedU32x16],
        positions: &[AlignedU32x16],
        slots: &mut [AttributeSlot],
    ) -> u64 {
        let mut mixed_mask = 0;
        for (run, packets) in entry_indices.chunks(K).enumerate() {
            let (entry_index, mut differing_bits) =
                (packets[0].0[0], AlignedU32x16::ZERO.to_u32x16(simd));
            for packet in packets {
                differing_bits |= packet.to_u32x16(simd) ^ entry_index;
            }
            if packets.len() == K && differing_bits.simd_eq(0).all_true() {
                inline_if_wide!(
                    simd,
                    self.interpolate_uniform::<S, K>(simd, entry_index, positions, slots, run)
                );
            } else {
                mixed_mask |= ((1 << packets.len()) - 1) << (run * K);
            }
        }
        mixed_mask
    }

    /// Interpolates a run of one primitive, whose attributes are broadcast instead of gathered.
    #[inline(always)]
    fn interpolate_uniform<S: Simd, const K: usize>(
        &self,
        simd: S,
        entry_index: u32,
        positions: &[AlignedU32x16],
        slots: &mut [AttributeSlot],
        run: usize,
    ) {
        let (entry, [a, b, c]) = (self.entries[entry_index as usize], &self.barycentrics.0);
        let planes = [
            Vec4::broadcast(simd, a, entry_index),
            Vec4::broadcast(simd, b, entry_index),
            Vec4::broadcast(simd, c, entry_index),
        ];
        self.interpolate_run::<S, K>(
            BarycentricPlanes(planes),
            positions,
            slots,
            run,
            #[inline(always)]
            |slot, vertex| Vec4::broadcast(simd, self.vertices.0[1 + slot], entry[vertex]),
        );
    }

    /// Interpolates the packets in `mixed_mask`, through the primitive cache.
    #[inline(always)]
    fn interpolate_mixed<S: Simd>(
        &self,
        simd: S,
        mixed_mask: u64,
        entry_indices: &[AlignedU32x16],
        positions: &[AlignedU32x16],
        slots: &mut [AttributeSlot],
        scratch: &mut [VertexAttributes],
    ) {
        let mut cache = PrimitiveCache::new();
        for packet in iter_set_bits(mixed_mask) {
            cache.insert_packet(packet, entry_indices[packet].to_u32x16(simd));
        }
        let (planes, varyings) = scratch.split_first_mut().expect("every layout has slot 0");
        for (packet, entry_indices) in cache.entry_indices().iter().enumerate() {
            let entry_indices = entry_indices.to_u32x16(simd);
            let addresses = Vec4::gather(self.entries, entry_indices).to_bits();
            for (plane, array) in self.barycentrics.0.iter().enumerate() {
                planes.store(packet, plane, Vec4::gather(array, entry_indices));
            }
            for (attributes, array) in varyings.iter_mut().zip(&self.vertices.0[1..]) {
                for (vertex, addresses) in addresses[..3].iter().enumerate() {
                    attributes.store(packet, vertex, Vec4::gather(array, *addresses));
                }
            }
        }
        for packet in iter_set_bits(mixed_mask) {
            let cached = cache.slots(simd, packet);
            self.interpolate_run::<S, 1>(
                BarycentricPlanes([
                    planes.load(0, cached),
                    planes.load(1, cached),
                    planes.load(2, cached),
                ]),
                positions,
                slots,
                packet,
                #[inline(always)]
                |slot, vertex| varyings[slot].load(vertex, cached),
            );
        }
    }

    /// Fills `slots` for the `K` packets from `run * K` on. `load_varyings(slot, vertex)` returns
    /// one varying slot at one vertex of each lane's primitive.
    #[inline(always)]
    fn interpolate_run<S: Simd, const K: usize>(
        &self,
        planes: BarycentricPlanes<S>,
        positions: &[AlignedU32x16],
        slots: &mut [AttributeSlot],
        run: usize,
        load_varyings: impl Fn(usize, usize) -> Vec4<S>,
    ) {
        let (simd, first) = (planes.0[0].lanes(), run % (MAX_PACKETS / K) * K);
        let VaryingLayout { mut component_count, mut derivative_mask } = self.draw.layout;
        let positions = &positions[first..][..K];
        let (builtins, slots) = slots.split_first_mut().expect("every layout has slot 0");

        let margin = if self.draw.primitive == RasterPrimitive::Triangle { 1.0 } else { 0.0 };
        let mut barycentrics = [planes.evaluate(unpack_positions(simd, &positions[0]), margin); K];
        for (k, barycentrics) in barycentrics.iter_mut().enumerate() {
            let position = unpack_positions(simd, &positions[k]);
            *barycentrics = planes.evaluate(position, margin);
            self.write_builtins(builtins, first + k, position, planes.facing());
        }
        for (slot, AttributeSlot { values, derivatives }) in slots.iter_mut().enumerate() {
            let base = load_varyings(slot, 0);
            let (delta1, delta2) = (load_varyings(slot, 1) - base, load_varyings(slot, 2) - base);
            let mut write_component = annotate_closure(
                #[inline(always)]
                |i: usize, base: Float<S>, deltas: Vec2<S>| {
                    for (k, barycentrics) in barycentrics.iter().enumerate() {
                        values[i][first + k] = (base + deltas.dot(barycentrics.value)).0.into();
                    }
                    if derivative_mask >> i & 1 == 1 {
                        for (k, barycentrics) in barycentrics.iter().enumerate() {
                            derivatives[i][0][first + k] = deltas.dot(barycentrics.dx).0.into();
                            derivatives[i][1][first + k] = deltas.dot(barycentrics.dy).0.into();
                        }
                    }
                },
            );
            write_component(0, base.x, Vec2::new(delta1.x, delta2.x));
            write_component(1, base.y, Vec2::new(delta1.y, delta2.y));
            if component_count > 2 {
                write_component(2, base.z, Vec2::new(delta1.z, delta2.z));
                write_component(3, base.w, Vec2::new(delta1.w, delta2.w));
            }
            component_count = component_count.saturating_sub(4);
            derivative_mask >>= 4;
        }
    }

    /// Writes slot 0: the center of the pixel that contains `position`, and the facing.
    #[inline(always)]
    fn write_builtins<S: Simd>(
        &self,
        slot: &mut AttributeSlot,
        packet: usize,
        position: Vec2<S>,
        facing: Float<S>,
    ) {
        let first_center = glam::vec2(self.tile_rect.left as f32, self.tile_rect.top as f32) + 0.5;
        let center = Vec2::new(position.x.floor(), position.y.floor()) + first_center;
        let slots = std::slice::from_mut(slot);
        (center, facing).write(&mut SlotWriter { slots, packet, component: 0 });
    }
}

/// Converts packed shading positions to pixels from the tile's origin.
#[inline(always)]
fn unpack_positions<S: Simd>(simd: S, positions: &AlignedU32x16) -> Vec2<S> {
    let packed = positions.to_u32x16(simd).cast_signed();
    Vec2::new(Float(to_f32(packed & 0xFFFF)), Float(to_f32(packed >> 16))) * 0.125
}
