//! The two consumers of coverage: the visibility buffer, and forward shading.

use super::coverage::CoverageSink;
use super::depth::DepthTest;
use super::fragment_queue::FragmentStage;
use super::multisample::BlockCoverage;
use super::prepared_draw::PreparedDraw;
use super::samples::{TileSamples, depth_test_sample, store_if};
use super::state::DepthCompare;
use super::tile_grid::BLOCKS_PER_TILE;
use crate::simd::*;

/// Depth-tests samples and records the visible primitive in the visibility buffer, so that occluded
/// fragments are never shaded.
pub(super) struct VisibilitySink<'a, const N: usize> {
    samples: TileSamples<'a, N>,
    test: DepthTest,
    writes_depth: bool,
    writes_tag: bool,
}

impl<'a, const N: usize> VisibilitySink<'a, N> {
    #[inline(always)]
    pub(super) fn new(draw: &PreparedDraw<'_>, samples: TileSamples<'a, N>) -> Self {
        let (writes_depth, writes_tag) = (draw.state.depth_write, draw.writes.has_any());
        Self { samples, test: draw.depth_test, writes_depth, writes_tag }
    }
}

impl<S: Simd, const N: usize> CoverageSink<S, N> for VisibilitySink<'_, N> {
    #[inline(always)]
    fn write_block(&mut self, block: usize, entry_index: u32, coverage: BlockCoverage<S, N>) {
        let (simd, tags) = (coverage.depths[0].simd, coverage.make_tags(entry_index));
        let masks = self.samples.depth_test_block(block, coverage, self.test, self.writes_depth);
        if self.writes_tag {
            let stored_tags = &mut self.samples.visibility[block % BLOCKS_PER_TILE];
            for (mask, stored) in masks.into_iter().zip(stored_tags) {
                *stored = mask.select(tags, stored.to_u32x16(simd)).into();
            }
        }
    }

    #[inline(always)]
    fn write_pixel(&mut self, _: S, block: usize, lane: usize, entry_index: u32, depth: u32) {
        let stored_depth = &mut self.samples.depths[block][0].0[lane];
        let passes = depth_test_sample(stored_depth, depth, self.test, self.writes_depth);
        let stored_tag = &mut self.samples.visibility[block][0].0[lane];
        store_if(passes & self.writes_tag, stored_tag, entry_index);
    }
}

/// Queues every fragment that passes the early depth test for shading in primitive order, as
/// blending and the alpha test require.
pub(super) struct ForwardSink<'a, const N: usize> {
    stage: FragmentStage<'a, N>,
    early_test: DepthTest,
    writes_early_depth: bool,
    /// Late Z: depth is tested again and written after the alpha test. `early_test` must then be
    /// conservative, passing every sample that could pass once the queued fragments are written.
    is_late_z: bool,
}

impl<'a, const N: usize> ForwardSink<'a, N> {
    #[inline(always)]
    pub(super) fn new(stage: FragmentStage<'a, N>) -> Self {
        let PreparedDraw { state, depth_test, .. } = *stage.interpolator.draw;
        let is_late_z = state.alpha_cutoff > 0.0 && state.depth_write;
        // Only `NotEqual` can fail now and pass after a queued fragment changes the stored depth.
        let may_pass_later = is_late_z && state.depth_test == DepthCompare::NotEqual;
        let early_test = if may_pass_later { DepthTest::ALWAYS } else { depth_test };
        Self { stage, early_test, writes_early_depth: state.depth_write && !is_late_z, is_late_z }
    }
}

impl<S: Simd, const N: usize> CoverageSink<S, N> for ForwardSink<'_, N> {
    #[inline(always)]
    fn write_block(&mut self, block: usize, entry_index: u32, coverage: BlockCoverage<S, N>) {
        let (test, writes_depth) = (self.early_test, self.writes_early_depth);
        let masks = self.stage.samples.depth_test_block(block, coverage, test, writes_depth);
        let late_depths = self.is_late_z.then_some(coverage.depths);
        self.stage.push_block(block, coverage.make_tags(entry_index), masks, late_depths);
    }

    #[inline(always)]
    fn write_pixel(&mut self, simd: S, block: usize, lane: usize, entry_index: u32, depth: u32) {
        let masks = [lane_indices(simd).simd_eq(lane as i32); N];
        inline_if_wide!(simd, {
            let depths = [u32x16::splat(simd, depth); N];
            self.write_block(block, entry_index, BlockCoverage { masks, depths });
        });
    }
}
