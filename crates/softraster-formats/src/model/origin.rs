//! A local origin, which preserves the `f32` precision of a model far from the world origin.

use rayon::prelude::*;
use softraster::glam::{DVec3, Vec3};

use super::attributes::subsample;

/// The number of positions that suffices to estimate a model's location.
pub(super) const SAMPLE_COUNT: usize = 256;
/// The largest ratio of a model's distance from the origin to its extent that needs no recentering.
/// At this ratio, `f32` still resolves 1/100,000 of the extent.
const MAX_DISTANCE_RATIO: f64 = 64.0;

/// Returns the offset to subtract from all positions before conversion to `f32`, given a `sample`
/// of them. The offset is zero for a model near the origin, and otherwise the per-axis median,
/// which is robust to outliers.
pub(super) fn estimate_origin(sample: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let mut sample = Vec::from_iter(sample.into_iter().filter(|point| point.is_finite()));
    if sample.is_empty() {
        return DVec3::ZERO;
    }
    let (mut median, mut extent) = (DVec3::ZERO, 0.0_f64);
    for axis in 0..3 {
        sample.sort_unstable_by(|p, q| p[axis].total_cmp(&q[axis]));
        let (count, trim_count) = (sample.len(), sample.len() / 8);
        median[axis] = sample[count / 2][axis];
        extent = extent.max(sample[count - 1 - trim_count][axis] - sample[trim_count][axis]);
    }
    if median.abs().max_element() > MAX_DISTANCE_RATIO * extent { median } else { DVec3::ZERO }
}

/// Subtracts the estimated origin from `positions`, and returns it. This recovers no precision that
/// the `f32` values have already lost, but an `f32` transform of distant positions would lose more.
pub(super) fn recenter_positions(positions: &mut [Vec3]) -> DVec3 {
    let origin = estimate_origin(subsample(positions, SAMPLE_COUNT).map(DVec3::from));
    if origin != DVec3::ZERO {
        positions.par_iter_mut().for_each(|position| *position -= origin.as_vec3());
    }
    origin
}
