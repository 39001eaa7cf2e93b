//! The 4x MSAA sample pattern, per-sample coverage and centroid sampling.
//!
//! Throughout the pipeline, the const parameter `N` is the sample count: 1 or 4.

use crate::simd::*;

/// The x and y offsets of the four samples from the pixel center, in eighths of a pixel: the
/// standard rotated grid, from top to bottom.
pub(super) const SAMPLE_OFFSETS: [[i32; 2]; 4] = [[-1, -3], [3, -1], [-3, 1], [1, 3]];
/// The largest sample offset along either axis, in pixels.
pub(super) const MAX_SAMPLE_OFFSET: f64 = 3.0 / 8.0;

/// The number of low bits in a visibility buffer *tag* that select the shading position. The
/// remaining bits hold the primitive's entry index, its index in the tile's bin.
pub(super) const fn shading_position_bits(sample_count: usize) -> u32 {
    if sample_count == 1 { 0 } else { 3 }
}

/// For each sample, the lanes of a block that a primitive covers, and its depth bits there.
#[derive(Clone, Copy)]
pub(super) struct BlockCoverage<S: Simd, const N: usize> {
    pub(super) masks: [mask32x16<S>; N],
    pub(super) depths: [u32x16<S>; N],
}

impl<S: Simd, const N: usize> BlockCoverage<S, N> {
    /// The tag of each pixel for the primitive at `entry_index`.
    ///
    /// Centroid sampling: the shading position is the pixel center (index 4) if all four samples
    /// are covered, and otherwise the last covered sample, because the center may lie far outside a
    /// sliver. This uses coverage before the depth test, so it does not depend on draw order.
    #[inline(always)]
    pub(super) fn make_tags(&self, entry_index: u32) -> u32x16<S> {
        let base = u32x16::splat(self.depths[0].simd, entry_index << shading_position_bits(N));
        if N == 1 {
            return base;
        }
        let (mut tags, mut is_fully_covered) = (base, self.masks[0]);
        for (sample, &mask) in (1..).zip(&self.masks[1..]) {
            tags = mask.select(base + sample, tags);
            is_fully_covered &= mask;
        }
        is_fully_covered.select(base + N as u32, tags)
    }
}

/// One bit per lane for each sample. The masks of samples from `N` on are 0.
#[inline(always)]
pub(super) fn to_bitmasks<S: Simd, const N: usize>(masks: [mask32x16<S>; N]) -> [u16; 4] {
    let mut bitmasks = [0; 4];
    for (bits, mask) in bitmasks.iter_mut().zip(masks) {
        *bits = mask.to_bitmask() as u16;
    }
    bitmasks
}
