//! Anti-aliased hairlines (one pixel wide), based on Xiaolin Wu's algorithm.
//!
//! Along its minor axis, a hairline is `sqrt(1 + slope^2)` pixels thick: from 1 to 1.42. Each step
//! distributes that much coverage among the two or three pixels that it overlaps, so total coverage
//! equals the line's length at any angle. A step at an endpoint is weighted by the fraction of the
//! step that the line spans.

use super::RunSink;
use super::line::{LineSteps, major_range};
use crate::Rect;
use crate::simd::*;

soa_struct! {
    /// The visible steps of an anti-aliased hairline.
    pub(crate) struct SmoothLineSteps {
        /// Here `v` is the minor coordinate of the line's low edge at the center of a step, minus
        /// `MINOR_BIAS`.
        steps: LineSteps,
        /// The start and end of the line along the major axis.
        extent: [f32; 2],
        thickness: f32,
    }
}

/// Keeps `v` within the DDA's 16.16 range, even slightly outside the largest image.
const MINOR_BIAS: i32 = 1 << 14;
/// The maximum distance from the line's low edge to the clip at which a step can still touch the
/// clip.
const CLIP_MARGIN: f64 = 2.0;

/// Returns whether y is the major axis of a line.
#[inline(always)]
pub(crate) fn is_steep([[x0, y0], [x1, y1]]: [[f64; 2]; 2]) -> bool {
    (y1 - y0).abs() > (x1 - x0).abs()
}

impl SmoothLineSteps {
    /// `endpoints` must lie in the range of `i32`. An endpoint flagged in `snap_flags` moves to the
    /// nearest step boundary, so that the next segment of a polyline shares no step with this one.
    #[inline(always)]
    pub(crate) fn new(endpoints: [[f64; 2]; 2], snap_flags: [bool; 2], clip: Rect) -> Self {
        let (steep, [[x0, y0], [x1, y1]]) = (is_steep(endpoints), endpoints);
        let [(u0, v0), (u1, v1)] = [swap_if(steep, x0, y0), swap_if(steep, x1, y1)];
        // Sort the endpoints by `u`, so that both directions give bit-identical results.
        let ((u0, u1), (v0, v1), (snap0, snap1)) = (
            swap_if(u1 < u0, u0, u1),
            swap_if(u1 < u0, v0, v1),
            swap_if(u1 < u0, snap_flags[0], snap_flags[1]),
        );
        let slope = (v1 - v0) / max_select(u1 - u0, f64::MIN_POSITIVE);
        let thickness = (1.0 + slope * slope).sqrt();
        let intercept = v0 + (0.5 - u0) * slope - 0.5 * thickness;

        let (start, end) = (
            if snap0 { round_ties_even(u0) } else { u0 },
            if snap1 { round_ties_even(u1) } else { u1 },
        );
        let (left, right) = major_range(steep, clip);
        let first = floor(clamp_nan_to_low(start, left.into(), right.into()));
        let count = if start < end {
            ceil(clamp_nan_to_low(end, left.into(), right.into())) - first
        } else {
            0
        };
        let steps = LineSteps { steep: -i32::from(steep), first, count, intercept, slope }
            .clip_minor(clip, CLIP_MARGIN);
        let steps = LineSteps { intercept: intercept - f64::from(MINOR_BIAS), ..steps };
        Self { steps, extent: [start as f32, end as f32], thickness: thickness as f32 }
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.steps.count()
    }

    /// Emits the coverage of the line to `sink`. The line must have at least one visible step.
    #[inline(always)]
    pub(crate) fn rasterize<S: Simd>(&self, simd: S, clip: Rect, sink: &mut impl RunSink<S>) {
        self.steps.for_each_step_vector(
            simd,
            #[inline(always)]
            |u, v, count| {
                let (low, high) = major_range(self.steps.steep == 0, clip);
                let (v, coverages) = self.compute_coverages(u, v, low, high);
                if self.steps.steep != 0 {
                    sink.blit_runs(v, u, coverages, count);
                } else {
                    let is_active = lane_indices(simd).simd_lt(count as i32);
                    emit_transposed_runs(
                        u,
                        v,
                        is_active.select(coverages, coverages.splat_like(0)),
                        sink,
                    );
                }
            },
        );
    }

    /// Returns for each step the minor coordinate of its first pixel, and the coverage of its three
    /// pixels packed one per byte. Both are clipped to `low..high`.
    #[inline(always)]
    fn compute_coverages<S: Simd>(
        &self,
        u: i32x16<S>,
        v: i32x16<S>,
        low: i32,
        high: i32,
    ) -> (i32x16<S>, u32x16<S>) {
        let Self { steps, extent: [start, end], thickness } = *self;
        let u_enter = (start - to_f32(u)).max(0.0);
        let u_exit = (end - to_f32(u)).min(1.0);
        let weight = (u_exit - u_enter) * 255.0;
        // In a partial step at an endpoint, evaluate the line at the center of the spanned part.
        let low_edge = to_f32(v & 0xFFFF) * (1.0 / 65536.0)
            + (u_enter + u_exit - 1.0) * (0.5 * steps.slope as f32);
        let minor = (v >> 16) + MINOR_BIAS + round_lanes_to_i32(low_edge.floor());
        let zero = i32x16::splat(u.simd, 0);
        let (mut covered_extent, mut previous_total, mut coverages) =
            (1.0 - (low_edge - low_edge.floor()), zero, zero);
        for pixel in 0..3 {
            // Rounding the running total, instead of each term, keeps the sum of the three pixels
            // exact.
            let total = round_lanes_to_i32(covered_extent.min(thickness) * weight);
            coverages |=
                minor.simd_lt(high - pixel).select((total - previous_total).min(255), zero)
                    << (8 * pixel as u32);
            (covered_extent, previous_total) = (covered_extent + 1.0, total);
        }
        let visible_minor = minor.max(low).min(high - 1);
        (
            visible_minor,
            coverages.cast_unsigned() >> ((visible_minor - minor).cast_unsigned().min(3) << 3),
        )
    }
}

/// Transposes the packed coverage of 16 columns, each starting at row `y`, into horizontal runs for
/// `sink`.
#[inline(always)]
fn emit_transposed_runs<S: Simd>(
    x: i32x16<S>,
    y: i32x16<S>,
    coverages: u32x16<S>,
    sink: &mut impl RunSink<S>,
) {
    // Each block of four lanes holds four columns before the transpose, and their runs in four rows
    // after it.
    let (lane_in_block, first_byte_offsets) =
        (lane_indices(x.simd) & 3, coverages.splat_like(0x0C08_0400).to_bytes());
    let pair_min = y.min(y.slide_within_blocks::<2>(y));
    let top = pair_min.min(pair_min.slide_within_blocks::<1>(pair_min));
    let row_offsets = (y - top).swizzle_dyn_within_blocks(first_byte_offsets).to_bytes();
    // Four steps span at most six rows.
    for rows in [lane_in_block, lane_in_block + 4] {
        // The fourth byte of a packed coverage is 0, and is selected for all rows above and below
        // the column's three pixels.
        let byte_indices = ((rows * 0x0101_0101).to_bytes() - row_offsets).min(3);
        let coverages = coverages.swizzle_dyn_within_blocks(first_byte_offsets + byte_indices);
        let has_coverage = coverages.simd_gt(0);
        let positions =
            ((x - lane_in_block) | ((top + rows) << 16)).compress(has_coverage).cast_unsigned();
        let (x, y) = ((positions & 0xFFFF).cast_signed(), (positions >> 16).cast_signed());
        sink.blit_runs(
            x,
            y,
            coverages.compress(has_coverage),
            has_coverage.to_bitmask().count_ones() as usize,
        );
    }
}
