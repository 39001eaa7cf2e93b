//! Deduplicates the per-primitive gathers of several packets of fragments.
//!
//! A gather takes about fifty instructions, and a packet needs three per attribute slot. So the
//! distinct primitives of several packets are gathered once, and each packet permutes the results.
//! With 128-bit SIMD the permute costs more than the gathers it saves, so deduplication is skipped
//! and each lane gets its own cache slot.

use crate::shader::{MAX_PACKETS, Vec4};
use crate::simd::*;

/// One word per cache slot, padded so that a full vector can be loaded from any slot.
type Column = [AlignedU32x16; MAX_PACKETS + 1];

/// Three vec4s per cache slot, in SoA form: one attribute slot of each of a primitive's vertices,
/// or its three barycentric planes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct VertexAttributes([[Column; 4]; 3]);

impl VertexAttributes {
    /// Stores vec4 `vertex` of the 16 cache slots from `16 * packet` on.
    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, packet: usize, vertex: usize, values: Vec4<S>) {
        let ([x, y, z, w], packet) = (&mut self.0[vertex], packet % MAX_PACKETS);
        (x[packet], y[packet]) = (values.x.0.into(), values.y.0.into());
        (z[packet], w[packet]) = (values.z.0.into(), values.w.0.into());
    }

    /// Loads vec4 `vertex` for each fragment of a packet.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, vertex: usize, slots: CacheSlots<S>) -> Vec4<S> {
        let [x, y, z, w] = &self.0[vertex];
        Vec4::from_bits([slots.load(x), slots.load(y), slots.load(z), slots.load(w)])
    }
}

/// The cache slot of each fragment of a packet: `base + offsets`, with offsets below 16.
#[derive(Clone, Copy)]
pub(super) struct CacheSlots<S: Simd> {
    base: usize,
    offsets: u32x16<S>,
}

impl<S: Simd> CacheSlots<S> {
    #[inline(always)]
    fn load(self, column: &Column) -> u32x16<S> {
        let (simd, column) = (self.offsets.simd, bytemuck::cast_slice(column));
        let words = u32x16::from_slice(simd, &column[self.base % (MAX_PACKETS * LANES)..][..LANES]);
        if has_narrow_registers(simd) { words } else { permute(words, self.offsets) }
    }
}

/// Assigns cache slots to the primitives of up to `MAX_PACKETS` packets.
pub(super) struct PrimitiveCache {
    /// The bin entry index of the primitive in each cache slot.
    entry_indices: Column,
    len: usize,
    /// The [`CacheSlots`] of each packet.
    bases: [usize; MAX_PACKETS],
    offsets: [AlignedU32x16; MAX_PACKETS],
}

impl PrimitiveCache {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            entry_indices: [AlignedU32x16::ZERO; _],
            len: 0,
            bases: [0; _],
            offsets: [AlignedU32x16::ZERO; _],
        }
    }

    /// Assigns slots to the primitives of `packet`. Lanes are mostly in the column-major order of a
    /// block, so a lane reuses the slot of the lane 1 before it (the pixel above) or 4 before it
    /// (the pixel to the left) if their entry indices are equal.
    #[inline(always)]
    pub(super) fn insert_packet<S: Simd>(&mut self, packet: usize, entry_indices: u32x16<S>) {
        self.bases[packet] = self.len;
        if has_narrow_registers(entry_indices.simd) {
            self.entry_indices[self.len / LANES] = entry_indices.into();
            self.len += LANES;
            return;
        }
        let lanes = lane_indices(entry_indices.simd).cast_unsigned();
        let (above, left) = (lanes.max(1) - 1, lanes.max(4) - 4);
        let mut parents = permute(entry_indices, above).simd_eq(entry_indices).select(above, lanes);
        parents = permute(entry_indices, left).simd_eq(entry_indices).select(left, parents);
        let is_root = parents.simd_eq(lanes);
        // Pointer jumping: after log2(LANES) steps, every lane points at its root.
        for _ in 0..LANES.ilog2() {
            parents = permute(parents, parents);
        }
        let cached: &mut [u32] = bytemuck::cast_slice_mut(&mut self.entry_indices);
        entry_indices.compress(is_root).store_slice(&mut cached[self.len..][..LANES]);
        self.offsets[packet] = permute(expand(lanes, is_root), parents).into();
        self.len += is_root.to_bitmask().count_ones() as usize;
    }

    /// The entry index in each used cache slot. Unused lanes of the last vector hold 0.
    #[inline(always)]
    pub(super) fn entry_indices(&self) -> &[AlignedU32x16] {
        &self.entry_indices[..self.len.div_ceil(LANES)]
    }

    #[inline(always)]
    pub(super) fn slots<S: Simd>(&self, simd: S, packet: usize) -> CacheSlots<S> {
        CacheSlots { base: self.bases[packet], offsets: self.offsets[packet].to_u32x16(simd) }
    }
}
