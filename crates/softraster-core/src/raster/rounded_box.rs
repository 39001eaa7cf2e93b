//! Analytic coverage for axis-aligned boxes with elliptical corners: rectangles, rounded
//! rectangles, circles and ellipses.
//!
//! Coverage is exact and needs no flattened outline: it is the coverage of the sharp-cornered box
//! minus the area that the corners exclude. Scale a corner to the unit circle, and let
//! `excluded(s, t)` be the area outside the circle of the rectangle from the circle's center to (s,
//! t):
//!
//! ```text
//! excluded(s, t) = 0                             if s^2 + t^2 <= 1
//!                = s t + cap(s) + cap(t) - pi/4  otherwise
//! ```
//!
//! where `cap(s)` is the area of the quarter circle to the right of s. As with a summed-area table,
//! the values at a pixel's four corners give the area excluded from that pixel. `cap` is evaluated
//! only once per column and once per row.

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;

use super::{Area, Sink};
use crate::Rect;
use crate::simd::*;

/// The limit on each radius and on their product. Up to this product, `f32` rounding error stays
/// below half of one 8-bit coverage step.
const MAX_RADIUS_PRODUCT: f64 = 4096.0;
/// Box edges are clamped to this magnitude, which lies outside every image.
const MAX_COORDINATE: f64 = 1e6;
/// The number of pixels between the 16 pixel boundaries that one vector holds.
const PIXELS_PER_VECTOR: i32 = LANES as i32 - 1;

soa_struct! {
    /// The box from `min` to `max`, with elliptical corners.
    pub(crate) struct RoundedBox {
        pub(crate) min: [f64; 2],
        pub(crate) max: [f64; 2],
        /// The x and y radii, at most half of the width and the height.
        pub(crate) radii: [f64; 2],
    }
}

impl RoundedBox {
    /// Returns whether the radii are within the precision limit of this rasterizer.
    #[inline]
    pub(crate) fn is_supported(&self) -> bool {
        let [radius_x, radius_y] = self.radii;
        (radius_x * radius_y <= MAX_RADIUS_PRODUCT) & (radius_x.max(radius_y) <= MAX_RADIUS_PRODUCT)
    }

    /// Returns whether the box has zero radii and integer edges, and so equals its
    /// [`bounds`](Self::bounds).
    #[inline]
    pub(crate) fn is_pixel_aligned_rect(&self) -> bool {
        self.radii == [0.0; 2]
            && self.min.iter().chain(&self.max).all(|&edge| round_ties_even(edge) == edge)
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Rect {
        let is_finite = 0.0 * self.min[0] * self.min[1] * self.max[0] * self.max[1] == 0.0;
        let has_area = (self.min[0] < self.max[0]) & (self.min[1] < self.max[1]);
        let bounds = Rect::from_rounded_out(self.min, self.max);
        Rect { right: if is_finite & has_area { bounds.right } else { 0 }, ..bounds }
    }

    /// Returns the columns that the box may touch in `rows`, and the columns that it covers fully
    /// in all of `rows`.
    #[inline(always)]
    fn column_ranges(&self, rows: Range<i32>) -> [Range<i32>; 2] {
        let (Self { min, max, radii: [radius_x, radius_y] }, top, bottom) =
            (*self, f64::from(rows.start), f64::from(rows.end));
        let inset_at = |edge_distance: f64| {
            let corner_position = clamp_nan_to_low(1.0 - edge_distance / radius_y, 0.0, 1.0);
            radius_x * (1.0 - (1.0 - corner_position * corner_position).sqrt())
        };
        let (ceil_to_pixel, floor_to_pixel) = (
            |value| ceil(clamp_nan_to_low(value, 0.0, MAX_COORDINATE)),
            |value| floor(clamp_nan_to_low(value, 0.0, MAX_COORDINATE)),
        );
        let clearance = min_select(top - min[1], max[1] - bottom);
        let (min_inset, max_inset) =
            (inset_at(min_select(bottom - min[1], max[1] - top)), inset_at(clearance));
        let full = if clearance >= 0.0 {
            ceil_to_pixel(min[0] + max_inset)..floor_to_pixel(max[0] - max_inset)
        } else {
            0..0
        };
        [floor_to_pixel(min[0] + min_inset)..ceil_to_pixel(max[0] - min_inset), full]
    }

    /// Evaluates the box along `axis` at the 16 pixel boundaries that start at `first` or, if
    /// `smooth` is false, at the pixel centers that follow them.
    #[inline(always)]
    fn compute_profile<S: Simd>(
        &self,
        simd: S,
        axis: usize,
        first: i32,
        smooth: bool,
    ) -> AxisProfile<S> {
        inline_if_wide!(simd, {
            // Distances are measured from the integers nearest to the box edges, which preserves
            // `f32` precision.
            let (min, max) = (
                clamp_nan_to_low(self.min[axis], -MAX_COORDINATE, MAX_COORDINATE),
                clamp_nan_to_low(self.max[axis], -MAX_COORDINATE, MAX_COORDINATE),
            );
            let (rounded_min, rounded_max, sample_offset) =
                (round_to_i32(min), round_to_i32(max), if smooth { 0.0 } else { 0.5 });
            let distance_from_min = ramp_from(simd, first - rounded_min)
                + (f64::from(rounded_min) - min + sample_offset) as f32;
            let distance_to_max = (max - f64::from(rounded_max) - sample_offset) as f32
                - ramp_from(simd, first - rounded_max);
            let axis_coverage = if smooth {
                clamp_lanes(distance_from_min + 1.0, 0.0, 1.0)
                    + clamp_lanes(distance_to_max, 0.0, 1.0)
                    - 1.0
            } else {
                (distance_from_min.simd_ge(0.0) & distance_to_max.simd_gt(0.0))
                    .select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
            };

            let radius = self.radii[axis] as f32;
            let signed =
                (radius - distance_to_max).max(0.0) - (radius - distance_from_min).max(0.0);
            let corner_position = clamp_lanes(signed.abs() * radius.recip(), 0.0, 1.0);
            AxisProfile {
                axis_coverage,
                corner_position,
                one_minus_square: 1.0 - corner_position * corner_position,
                cap_area: compute_cap_area(corner_position),
                sign: signed.to_bits() & (1 << 31),
            }
        })
    }
}

/// Returns the area of the unit quarter circle to the right of `s`:
/// `(acos(s) - s sqrt(1 - s^2)) / 2`.
#[inline(always)]
fn compute_cap_area<S: Simd>(s: f32x16<S>) -> f32x16<S> {
    // Least-squares polynomial fit of the area divided by (1 - s)^1.5. The area's error is at most
    // 4e-8.
    const COEFFICIENTS: [f32; 6] =
        [FRAC_PI_4, 0.178_093_76, -0.027_316_913, 0.009_330_749, -0.003_503_480_2, 0.000_811_905_8];
    let mut factor = f32x16::splat(s.simd, COEFFICIENTS[5]);
    for &coefficient in COEFFICIENTS[..5].iter().rev() {
        factor = factor * s + coefficient;
    }
    (1.0 - s) * (1.0 - s).sqrt() * factor
}

/// The terms of the coverage formula that depend on only one axis, at 16 positions.
#[derive(Clone, Copy)]
struct AxisProfile<S: Simd> {
    /// The fraction of each pixel that the sharp-cornered box covers along this axis.
    axis_coverage: f32x16<S>,
    /// The formula's s or t: 0 where a corner begins, and 1 at the edge of the box.
    corner_position: f32x16<S>,
    /// `1 - corner_position^2`.
    one_minus_square: f32x16<S>,
    /// `cap(corner_position)`.
    cap_area: f32x16<S>,
    /// The `f32` sign bit, set in the corners on the `min` side.
    sign: u32x16<S>,
}

impl<S: Simd> AxisProfile<S> {
    /// Returns which columns of `self` lie outside the corner ellipse in lane `row` of `rows`.
    #[inline(always)]
    fn is_excluded(&self, rows: &Self, row: usize) -> mask32x16<S> {
        (self.corner_position * self.corner_position).simd_gt(rows.one_minus_square[row])
    }

    /// Returns `excluded(s, t)` for the columns of `self` and lane `row` of `rows`, multiplied by
    /// the signs of both.
    #[inline(always)]
    fn excluded_area(&self, rows: &Self, row: usize) -> f32x16<S> {
        let area = self.corner_position * rows.corner_position[row]
            + (self.cap_area - FRAC_PI_4 + rows.cap_area[row]);
        let signed = f32x16::from_bits(area.to_bits() ^ self.sign ^ rows.sign[row]);
        self.is_excluded(rows, row).select(signed, f32x16::splat(area.simd, 0.0))
    }
}

/// `boxes[0]`, minus the hole `boxes[1]` if `N` is 2. The hole must lie inside the outer box.
pub(crate) struct NestedBoxes<const N: usize> {
    pub(crate) boxes: [RoundedBox; N],
    pub(crate) smooth: bool,
}

impl<const N: usize> Area for NestedBoxes<N> {
    #[inline(always)]
    fn bounds(&self) -> Rect {
        self.boxes[0].bounds()
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, simd: S, clip: Rect, sink: &mut (impl Sink<S> + ?Sized)) {
        let visible = self.bounds().intersect(clip);
        if visible.is_empty() {
            return;
        }
        let mut coverages = [AlignedU32x16::ZERO; PIXELS_PER_VECTOR as usize];
        for top in visible.rows().step_by(PIXELS_PER_VECTOR as usize) {
            let strip =
                Rect { top, bottom: visible.bottom.min(top + PIXELS_PER_VECTOR), ..visible };
            let (mut x_ranges, mut range_count) = ([[visible.left, visible.right]; 2], 1);
            if visible.right - visible.left > 2 * PIXELS_PER_VECTOR {
                // Only the pixels left and right of the interior need the formula. Their widths are
                // rounded up to full vectors.
                let ([touched, _], [_, full]) = (
                    self.boxes[0].column_ranges(strip.rows()),
                    self.boxes[N - 1].column_ranges(strip.rows()),
                );
                let (left, right) =
                    (touched.start.max(visible.left), touched.end.min(visible.right));
                let round_up_to_vectors = |width: i32| {
                    (width.max(0) + PIXELS_PER_VECTOR - 1) / PIXELS_PER_VECTOR * PIXELS_PER_VECTOR
                };
                let interior = Rect {
                    left: left + round_up_to_vectors(full.start - left),
                    right: right - round_up_to_vectors(right - full.end),
                    ..strip
                };
                x_ranges[0] = [left, right];
                if !interior.is_empty() {
                    (x_ranges, range_count) = ([[left, interior.left], [interior.right, right]], 2);
                    if N == 1 {
                        sink.blit_rect(interior);
                    }
                }
            }
            let rows = self.compute_profiles(simd, 1, top);
            for &[left, right] in &x_ranges[..range_count] {
                for left in (left..right).step_by(PIXELS_PER_VECTOR as usize) {
                    let (width, coverages) =
                        (right - left, &mut coverages[..strip.height() as usize]);
                    let columns = self.compute_profiles(simd, 0, left);
                    match self.smooth {
                        true => self.compute_coverage::<S, true>(&columns, &rows, width, coverages),
                        false => {
                            self.compute_coverage::<S, false>(&columns, &rows, width, coverages)
                        }
                    }
                    for (coverage, y) in coverages.iter().zip(top..) {
                        sink.blit_coverage(left, y, coverage.to_u32x16(simd));
                    }
                }
            }
        }
    }
}

impl<const N: usize> NestedBoxes<N> {
    #[inline(always)]
    fn compute_profiles<S: Simd>(&self, simd: S, axis: usize, first: i32) -> [AxisProfile<S>; N] {
        let mut profiles = [self.boxes[0].compute_profile(simd, axis, first, self.smooth); N];
        for (profile, shape) in profiles.iter_mut().zip(&self.boxes).skip(1) {
            *profile = shape.compute_profile(simd, axis, first, self.smooth);
        }
        profiles
    }

    /// Writes the coverage of up to 15 rows of 15 pixels to `coverages`. Pixels from `width` on get
    /// coverage 0.
    #[inline(always)]
    fn compute_coverage<S: Simd, const SMOOTH: bool>(
        &self,
        columns: &[AxisProfile<S>; N],
        rows: &[AxisProfile<S>; N],
        width: i32,
        coverages: &mut [AlignedU32x16],
    ) {
        let simd = rows[0].axis_coverage.simd;
        let zero = f32x16::splat(simd, 0.0);
        let is_visible = lane_indices(simd).simd_lt(PIXELS_PER_VECTOR.min(width));
        let scale = is_visible.select(f32x16::splat(simd, 255.0), zero);
        let (mut excluded_above, mut radius_products) = ([zero; N], [0.0; N]);
        for i in 0..N {
            let [radius_x, radius_y] = self.boxes[i].radii;
            (excluded_above[i], radius_products[i]) =
                (columns[i].excluded_area(&rows[i], 0), (radius_x * radius_y) as f32);
        }
        for (row, result) in (0..PIXELS_PER_VECTOR as usize).zip(coverages) {
            let mut coverage = zero;
            for i in 0..N {
                let mut box_coverage = columns[i].axis_coverage * rows[i].axis_coverage[row];
                if SMOOTH {
                    let excluded_below = columns[i].excluded_area(&rows[i], row + 1);
                    let excluded_in_row =
                        excluded_below - std::mem::replace(&mut excluded_above[i], excluded_below);
                    box_coverage -= (excluded_in_row.slide::<1>(excluded_in_row) - excluded_in_row)
                        * radius_products[i];
                } else {
                    box_coverage = columns[i].is_excluded(&rows[i], row).select(zero, box_coverage);
                }
                coverage = if i == 0 { box_coverage } else { coverage - box_coverage };
            }
            *result = round_lanes_to_u8(coverage * scale).into();
        }
    }
}
