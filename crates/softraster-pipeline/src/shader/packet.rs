//! Loads, stores and format conversions for one packet of `Vec4`.

use super::float::{Float, Operand};
use super::lanes::{Lanes, per_packet};
use super::varyings::{AttributeSlot, Packed, SlotReader};
use super::vector::Vec4;
use crate::simd::*;

impl<L: Lanes> Vec4<L> {
    #[inline(always)]
    pub(crate) fn packet(self, packet: usize) -> Vec4<L::Simd> {
        let Self { x, y, z, w } = self;
        Vec4 {
            x: Float(x.packet(packet)),
            y: Float(y.packet(packet)),
            z: Float(z.packet(packet)),
            w: Float(w.packet(packet)),
        }
    }

    #[inline(always)]
    pub(crate) fn from_packets(packets: L::PerPacket<Vec4<L::Simd>>) -> Self {
        Self {
            x: Float(per_packet!(L, i => L::packet(packets, i).x.0)),
            y: Float(per_packet!(L, i => L::packet(packets, i).y.0)),
            z: Float(per_packet!(L, i => L::packet(packets, i).z.0)),
            w: Float(per_packet!(L, i => L::packet(packets, i).w.0)),
        }
    }
}

impl<S: Simd> Vec4<S> {
    /// Reinterprets four vectors of bit patterns as floats.
    #[inline(always)]
    pub(crate) fn from_bits([x, y, z, w]: [u32x16<S>; 4]) -> Self {
        Self {
            x: Float(x.bitcast()),
            y: Float(y.bitcast()),
            z: Float(z.bitcast()),
            w: Float(w.bitcast()),
        }
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> [u32x16<S>; 4] {
        [self.x.0.to_bits(), self.y.0.to_bits(), self.z.0.to_bits(), self.w.0.to_bits()]
    }

    #[inline(always)]
    pub(crate) fn from_slot(lanes: S, slot: &AttributeSlot, packet: usize) -> Self {
        let slots = std::slice::from_ref(slot);
        Self::read(&SlotReader { lanes, slots, packets: packet, derivative_axis: None }, 0)
    }

    /// Loads `array[index]` for each lane, transposed to SoA. `indices` must be below 2^30.
    #[inline(always)]
    pub(crate) fn gather<T: bytemuck::Pod>(array: &[[T; 4]], indices: u32x16<S>) -> Self {
        let words =
            inline_if_wide!(indices.simd, gather_quads(bytemuck::cast_slice(array), indices << 2));
        Self::from_bits(words)
    }

    /// Broadcasts `array[index]` to all lanes.
    #[inline(always)]
    pub(crate) fn broadcast(lanes: S, array: &[[f32; 4]], index: u32) -> Self {
        let [x, y, z, w] = &array[index as usize];
        Self::new(x.widen(lanes), *y, *z, *w)
    }

    /// Unpacks RGBA8 pixels to 0..=1.
    #[inline(always)]
    pub(crate) fn from_rgba8(pixels: u32x16<S>) -> Self {
        let bytes = pixels.cast_signed();
        let (x, y) = (Float(to_f32(bytes & 255)), Float(to_f32((bytes >> 8) & 255)));
        let (z, w) = (Float(to_f32((bytes >> 16) & 255)), Float(to_f32((bytes >> 24) & 255)));
        Self { x, y, z, w } * 255_f32.recip()
    }

    /// Packs to RGBA8, clamped to 0..=1 and rounded to nearest.
    #[inline(always)]
    pub(crate) fn to_rgba8(self) -> u32x16<S> {
        let Self { x, y, z, w } = self * 255.0;
        round_lanes_to_u8(x.0)
            | (round_lanes_to_u8(y.0) << 8)
            | (round_lanes_to_u8(z.0) << 16)
            | (round_lanes_to_u8(w.0) << 24)
    }
}
