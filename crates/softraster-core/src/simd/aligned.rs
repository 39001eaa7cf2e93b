//! Cache-line-aligned storage for one 16-lane vector.

use super::{LANES, f32x16, u32x16};
use fearless_simd::prelude::*;

/// Sixteen `u32` values that occupy exactly one 64-byte cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct AlignedU32x16(pub [u32; LANES]);

impl AlignedU32x16 {
    pub const ZERO: Self = Self([0; LANES]);

    /// Loads the values as a `u32` vector.
    #[inline(always)]
    pub fn to_u32x16<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    /// Loads the values and reinterprets their bits as an `f32` vector.
    #[inline(always)]
    pub fn to_f32x16<S: Simd>(&self, simd: S) -> f32x16<S> {
        self.to_u32x16(simd).bitcast()
    }
}

impl<S: Simd> From<u32x16<S>> for AlignedU32x16 {
    #[inline(always)]
    fn from(words: u32x16<S>) -> Self {
        Self(words.into())
    }
}

impl<S: Simd> From<f32x16<S>> for AlignedU32x16 {
    #[inline(always)]
    fn from(floats: f32x16<S>) -> Self {
        floats.to_bits().into()
    }
}

/// Broadcasts quad `quad_index % 4` of `values` to every block of four lanes.
#[inline(always)]
pub fn splat_quad<S: Simd>(simd: S, values: &[i32; LANES], quad_index: usize) -> super::i32x16<S> {
    super::i32x16::block_splat(values.as_chunks::<4>().0[quad_index % 4].simd_into(simd))
}
