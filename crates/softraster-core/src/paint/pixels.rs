//! Blending of scattered pixels, whose positions may repeat.

use super::BlendMode;
use crate::simd::{self, *};

/// The prefetch distance in pixels. As slice padding, it also fits a full vector.
pub(crate) const PREFETCH_DISTANCE: usize = 2 * LANES;

/// Blends `source` into the pixel at byte `offset`.
#[inline(always)]
pub(crate) fn blend_pixel(bytes: &mut [u8], offset: usize, mode: BlendMode, source: u32) {
    let pixel: &mut [u8; 4] =
        (&mut bytes[offset..offset + 4]).try_into().expect("the range is 4 bytes long");
    *pixel = if mode.overwrites(source) {
        source.to_le_bytes()
    } else {
        mode.blend(u32::from_le_bytes(*pixel), source, None).to_le_bytes()
    };
}

/// Blends the first `count` of `colors`, in order, into the pixels at `offsets`. Both slices must
/// have at least `count +` [`PREFETCH_DISTANCE`] elements.
#[inline(always)]
pub(crate) fn blend_pixels<S: Simd>(
    simd: S,
    bytes: &mut [u8],
    mode: BlendMode,
    offsets: &[u32],
    colors: &[u32],
    count: usize,
) {
    let min_color = colors[..count].iter().fold(u32::MAX, |min_color, &color| min_color.min(color));
    if mode.overwrites(min_color) {
        for ((&offset, color), &prefetch_offset) in
            offsets[..count].iter().zip(colors).zip(&offsets[PREFETCH_DISTANCE..])
        {
            simd::prefetch(bytes, prefetch_offset as usize);
            bytes[offset as usize..][..4].copy_from_slice(&color.to_le_bytes());
        }
        return;
    }
    for start in (0..count).step_by(LANES) {
        let active_count = LANES.min(count - start);
        offsets[start + PREFETCH_DISTANCE..]
            .iter()
            .take(LANES)
            .for_each(|&prefetch_offset| simd::prefetch(bytes, prefetch_offset as usize));
        let lane_offsets = u32x16::from_slice(simd, &offsets[start..][..LANES]);
        if all_lanes_distinct(lane_offsets) {
            let source = u32x16::from_slice(simd, &colors[start..][..LANES]);
            let blended = mode.blend(simd::gather(bytes, lane_offsets, active_count), source, None);
            simd::scatter(bytes, lane_offsets, blended, active_count);
        } else {
            for i in start..start + active_count {
                blend_pixel(bytes, offsets[i] as usize, mode, colors[i]);
            }
        }
    }
}

/// Conflict detection: returns whether no two lanes of `values` are equal.
#[inline(always)]
fn all_lanes_distinct<S: Simd>(values: u32x16<S>) -> bool {
    // Any two lanes are at most 8 rotations apart.
    let (mut rotated, mut has_duplicate) = (values, mask32x16::splat(values.simd, false));
    for _ in 0..LANES / 2 {
        rotated = rotated.slide::<1>(rotated);
        has_duplicate |= rotated.simd_eq(values);
    }
    has_duplicate.all_false()
}
