//! The sample buffers of the current tile, and the per-sample operations: depth test and blending.

use super::auxiliary::AuxSamples;
use super::depth::DepthTest;
use super::multisample::BlockCoverage;
use super::tile_grid::BLOCKS_PER_TILE;
use crate::BlendMode;
use crate::simd::*;

/// The visibility buffer's clear value: no deferred primitive covers the sample.
pub(super) const EMPTY_TAG: u32 = u32::MAX;

/// One 32-bit word per sample of a tile, indexed by block, sample and lane.
pub(super) type SampleBuffer<const N: usize> = [[AlignedU32x16; N]; BLOCKS_PER_TILE];

/// A branchless conditional store, for depth tests, whose outcome is unpredictable. The compiler
/// turns a select of the value back into a branch, and a select of the address stalls later loads.
#[inline(always)]
pub(super) fn store_if(condition: bool, destination: &mut u32, value: u32) {
    let both = u64::from(*destination) | u64::from(value) << 32;
    *destination = (both >> (32 * u32::from(condition))) as u32;
}

/// Depth-tests one sample, and stores `new` if the test passes and `writes_depth` is set.
#[inline(always)]
pub(super) fn depth_test_sample(
    stored: &mut u32,
    new: u32,
    test: DepthTest,
    writes_depth: bool,
) -> bool {
    let passes = test.test_scalar(new, *stored);
    store_if(passes & writes_depth, stored, new);
    passes
}

pub(super) struct TileSamples<'a, const N: usize> {
    /// The bits of `f32` depths.
    pub(super) depths: &'a mut SampleBuffer<N>,
    /// RGBA8 pixels.
    pub(super) colors: &'a mut SampleBuffer<N>,
    /// The visibility buffer: the tag of the last deferred primitive that passed the depth test.
    pub(super) visibility: &'a mut SampleBuffer<N>,
    pub(super) aux: &'a mut AuxSamples,
}

impl<'a, const N: usize> TileSamples<'a, N> {
    /// Each slice must have `N * BLOCKS_PER_TILE` elements.
    #[inline(always)]
    pub(super) fn new(
        [depths, colors, visibility]: [&'a mut [AlignedU32x16]; 3],
        aux: &'a mut AuxSamples,
    ) -> Self {
        let cast = |vectors: &'a mut [AlignedU32x16]| {
            vectors.as_chunks_mut().0.try_into().expect("the buffer has N vectors per block")
        };
        Self { depths: cast(depths), colors: cast(colors), visibility: cast(visibility), aux }
    }

    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> TileSamples<'_, N> {
        let Self { depths, colors, visibility, aux } = self;
        TileSamples { depths, colors, visibility, aux }
    }

    /// Whether every sample of the visibility buffer holds a primitive.
    #[inline(always)]
    pub(super) fn is_fully_covered<S: Simd>(&self, simd: S) -> bool {
        let mut max_tags = AlignedU32x16::ZERO.to_u32x16(simd);
        for tags in self.visibility.as_flattened() {
            max_tags = max_tags.max(tags.to_u32x16(simd));
        }
        max_tags.simd_lt(EMPTY_TAG).all_true()
    }

    /// Returns the covered samples of `block` that pass the depth test, and stores their depth if
    /// `writes_depth` is set.
    #[inline(always)]
    pub(super) fn depth_test_block<S: Simd>(
        &mut self,
        block: usize,
        BlockCoverage { mut masks, depths }: BlockCoverage<S, N>,
        test: DepthTest,
        writes_depth: bool,
    ) -> [mask32x16<S>; N] {
        let block_depths = &mut self.depths[block % BLOCKS_PER_TILE];
        for ((mask, new), vector) in masks.iter_mut().zip(depths).zip(block_depths) {
            let stored = vector.to_u32x16(new.simd);
            *mask &= test.test_lanes(new, stored);
            if writes_depth {
                *vector = mask.select(new, stored).into();
            }
        }
        masks
    }

    /// Blends one color per pixel into the samples of `block` that `masks` selects.
    #[inline(always)]
    pub(super) fn blend_block<S: Simd>(
        &mut self,
        block: usize,
        masks: [mask32x16<S>; N],
        colors: u32x16<S>,
        mode: BlendMode,
    ) {
        for (mask, vector) in masks.into_iter().zip(&mut self.colors[block % BLOCKS_PER_TILE]) {
            let backdrop = vector.to_u32x16(colors.simd);
            let blended = if mode == BlendMode::Replace {
                colors
            } else {
                mode.blend(backdrop, colors, None)
            };
            *vector = mask.select(blended, backdrop).into();
        }
    }
}
