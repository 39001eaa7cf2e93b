//! Mipmap storage and generation.

use super::float::Operand;
use super::texels::{ColorSpace, SrgbTexels, Texels, UnormTexels};
use crate::Image;
use crate::paint::TexelView;
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each};

/// A mip chain in one allocation. Dimensions up to 2^15 give at most 16 levels, so each per-level
/// table is one vector, indexed with a permute.
pub(super) struct Mipmaps {
    bytes: Vec<u8>,
    /// The index of each level's first texel. The whole chain has fewer than 2^31 texels.
    level_offsets: AlignedU32x16,
    /// The width and the height of each level, each at least 1.
    pub(super) dimensions: [AlignedU32x16; 2],
    pub(super) max_lod: u32,
}

impl Mipmaps {
    /// A chain with only level 0. An empty image becomes one transparent texel.
    pub(super) fn new(image: Image) -> Self {
        let (size, bytes) = match [image.width(), image.height()] {
            [0, _] | [_, 0] => ([1; 2], vec![0; 4]),
            size => (size, image.into_bytes()),
        };
        let dimensions = size.map(|dimension| {
            AlignedU32x16(std::array::from_fn(|level| (dimension >> level).max(1)))
        });
        Self { bytes, level_offsets: AlignedU32x16::ZERO, dimensions, max_lod: 0 }
    }

    #[inline(always)]
    fn size(&self, level: usize) -> [u32; 2] {
        [self.dimensions[0].0[level], self.dimensions[1].0[level]]
    }

    /// Adds all levels down to 1x1, each box-filtered from the previous level.
    pub(super) fn generate_levels(mut self, space: ColorSpace) -> Self {
        self.max_lod = self.size(0)[0].max(self.size(0)[1]).ilog2();
        let mut texel_count = 0;
        for level in 0..=self.max_lod as usize {
            self.level_offsets.0[level] = texel_count;
            texel_count += self.size(level).iter().product::<u32>();
        }
        self.bytes.reserve_exact(4 * texel_count as usize - self.bytes.len());
        self.bytes.resize(4 * texel_count as usize, 0);

        let context = ExecutionContext::detect();
        for level in 1..=self.max_lod as usize {
            let sizes @ [_, [width, height]] = [self.size(level - 1), self.size(level)];
            let [from, to] =
                [level - 1, level].map(|level| 4 * self.level_offsets.0[level] as usize);
            let (source, target) = self.bytes[from..].split_at_mut(to - from);
            let rows = target.chunks_exact_mut(4 * width as usize).take(height as usize);
            let thread_count = context.thread_count_for(2 * u64::from(width * height));
            parallel_for_each(thread_count, rows.enumerate(), |(y, row)| {
                dispatch!(context.level, simd => {
                    downsample_row(simd, space, source, sizes, y, row);
                });
            });
        }
        self
    }

    /// A view of level 0 for every lane.
    #[inline(always)]
    pub(super) fn base_view<S: Simd>(&self, simd: S) -> TexelView<'_, S> {
        TexelView::new_uniform(simd, &self.bytes, self.size(0)[0], self.size(0))
    }

    /// A view in which each lane reads the level given by `levels`.
    #[inline(always)]
    pub(super) fn level_view<S: Simd>(&self, levels: u32x16<S>) -> TexelView<'_, S> {
        let (simd, [widths, heights]) = (levels.simd, &self.dimensions);
        let (width, height) =
            (permute(widths.to_u32x16(simd), levels), permute(heights.to_u32x16(simd), levels));
        let size = [to_f32(width.cast_signed()), to_f32(height.cast_signed())];
        TexelView {
            start: permute(self.level_offsets.to_u32x16(simd), levels),
            stride: width,
            size,
            ..self.base_view(simd)
        }
    }
}

/// Computes row `y` of a level of `size` from the previous level, `source`.
#[inline(always)]
fn downsample_row<S: Simd>(
    simd: S,
    space: ColorSpace,
    source: &[u8],
    [source_size, size]: [[u32; 2]; 2],
    y: usize,
    row: &mut [u8],
) {
    let view = TexelView::new_uniform(simd, source, source_size[0], source_size);
    let tap_counts =
        source_size.map(|dimension| if dimension % 2 == 1 && dimension > 1 { 2 } else { 1 });
    for x in (0..size[0] as usize).step_by(LANES) {
        let (columns, rows) = (ramp_from(simd, x as i32), f32x16::splat(simd, y as f32));
        let mut sum = glam::Vec4::ZERO.widen(simd);
        for tap in 0..tap_counts[0] * tap_counts[1] {
            let x =
                compute_tap_position(columns, source_size[0], tap_counts[0], tap % tap_counts[0]);
            let footprint = inline_if_wide!(
                simd,
                view.fetch_footprint([
                    x,
                    compute_tap_position(rows, source_size[1], tap_counts[1], tap / tap_counts[0])
                ])
            );
            sum += match space {
                ColorSpace::Linear => UnormTexels::filter_bilinear(footprint).to_vec4(),
                ColorSpace::Srgb => SrgbTexels::filter_bilinear(footprint).to_vec4(),
            };
        }
        let mean = sum * ((tap_counts[0] * tap_counts[1]) as f32).recip();
        let color =
            if space == ColorSpace::Srgb { mean.truncate().to_srgb().extend(mean.w) } else { mean };
        store(row, 4 * x, color.to_rgba8());
    }
}

/// The source coordinate of bilinear tap `tap` for the destination texels `i`, along an axis whose
/// source size is `dimension`. If that size is odd, 2n + 1, texel i covers three source texels with
/// weights n - i, n and i + 1, which is the mean of two bilinear taps.
#[inline(always)]
fn compute_tap_position<S: Simd>(
    i: f32x16<S>,
    dimension: u32,
    tap_count: u32,
    tap: u32,
) -> f32x16<S> {
    let position = 2.0 * i + (tap + 1) as f32;
    if tap_count == 1 { position } else { position - 0.5 + position / dimension as f32 }
}
