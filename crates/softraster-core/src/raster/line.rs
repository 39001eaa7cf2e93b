//! The line DDA (digital differential analyzer) and the aliased line rasterizer.
//!
//! A line has one pixel at each integer `u` of its longer, *major* axis. Its *minor* coordinate
//! there is `v = intercept + slope * u`. `v` depends only on the line and `u`, so stepping can
//! start anywhere, and a clip only narrows the range of `u`.

use super::LineSink;
use crate::Rect;
use crate::simd::*;

/// The bias that an aliased line adds to `v`, so that `floor(v)` rounds to nearest with ties up.
///
/// Proof of exactness: with integer endpoints, the exact `v + 1/2` is a multiple of
/// `1 / (2 * run)`, which exceeds 2^-33. With 2^-34 added, it therefore lies at least 2^-34 from
/// every integer. Where a pixel is visible, all terms are below 2^17 and their six rounding errors
/// sum to less than 2^-35. So for any `i32` endpoints, both the pixels and the step at which the
/// line meets a clip boundary are exact.
const ROUND_HALF_UP_BIAS: f64 = 0.5 + 1.0 / (1_u64 << 34) as f64;

soa_struct! {
    /// The visible steps of a line: `count` steps starting at `u = first`.
    pub struct LineSteps {
        /// All ones if y is the major axis, else 0.
        pub(super) steep: i32,
        pub(super) first: i32,
        pub(super) count: i32,
        pub(super) intercept: f64,
        pub(super) slope: f64,
    }
}

impl LineSteps {
    /// Sets up the aliased line between two pixels, omitting the first pixel if `skip_first` is
    /// true. The steps are clipped along the major axis only.
    #[inline(always)]
    pub fn from_aliased_line(endpoints: [[i32; 2]; 2], skip_first: bool, clip: Rect) -> Self {
        let (line, [u0, u1]) = Self::from_endpoints(endpoints);
        let (left, right) = major_range(line.steep != 0, clip);
        let first =
            clamp_nan_to_low(u0.min(u1), left - 1, right) + i32::from(skip_first & (u0 <= u1));
        let end =
            clamp_nan_to_low(u0.max(u1), left - 1, right) + i32::from(!skip_first | (u0 <= u1));
        let (first, end) = (first.max(left), end.min(right));
        Self { first, count: end - first, ..line }
    }

    /// Sets up the aliased line between two pixels inside an image, without clipping.
    #[inline(always)]
    pub fn from_unclipped_line(endpoints: [[i32; 2]; 2]) -> Self {
        let (line, [u0, u1]) = Self::from_endpoints(endpoints);
        Self { first: u0.min(u1), count: (u1 - u0).abs() + 1, ..line }
    }

    /// Returns the equation of the line through two pixels, with zero steps, and the `u` of both
    /// endpoints.
    #[inline(always)]
    fn from_endpoints([[x0, y0], [x1, y1]]: [[i32; 2]; 2]) -> (Self, [i32; 2]) {
        let steep = y0.abs_diff(y1) > x0.abs_diff(x1);
        let [(u0, v0), (u1, v1)] = [swap_if(steep, x0, y0), swap_if(steep, x1, y1)];
        // A single pixel is treated as a horizontal line with a run of 1.
        let [u, v, end_u, end_v] = [u0, v0, u1, v1].map(i64::from);
        let end_u = end_u + i64::from(u0 == u1);
        // `determinant` cannot overflow `i64`. For a visible line it is below 2^48, and so exact in
        // `f64`.
        let (determinant, run) = (v * end_u - u * end_v, (end_u - u) as f64);
        let (intercept, slope) =
            (determinant as f64 / run + ROUND_HALF_UP_BIAS, (end_v - v) as f64 / run);
        (Self { steep: -i32::from(steep), first: 0, count: 0, intercept, slope }, [u0, u1])
    }

    /// Retains only the steps at which `v` is inside `clip` or less than `margin` outside.
    #[inline(always)]
    pub fn clip_minor(self, clip: Rect, margin: f64) -> Self {
        let (top, bottom) = major_range(self.steep == 0, clip);
        // With a slope of 0, the line meets the boundaries at infinities whose signs give the
        // correct range.
        let inverse_slope = self.slope.recip();
        let u_at_top = (f64::from(top) - margin - self.intercept) * inverse_slope;
        let u_at_bottom = (f64::from(bottom) + margin - self.intercept) * inverse_slope;
        let (low, high) = (f64::from(self.first), f64::from(self.first + self.count));
        let first = ceil(clamp_nan_to_low(min_select(u_at_top, u_at_bottom), low, high));
        let end = ceil(clamp_nan_to_low(max_select(u_at_top, u_at_bottom), low, high));
        Self { first, count: end - first, ..self }
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count.max(0) as u32
    }

    /// Calls `visit(u, v, count)` with up to 16 steps at a time. `v` is in 16.16 fixed point,
    /// rounded down, and wraps outside `-2^15..2^15`. The line must have at least one step.
    #[inline(always)]
    pub(super) fn for_each_step_vector<S: Simd>(
        &self,
        simd: S,
        mut visit: impl FnMut(i32x16<S>, i32x16<S>, usize),
    ) {
        // Between 2^16 and 2^17, the mantissa of an `f64` has 16 integer bits and 36 fraction bits.
        const FIXED_POINT_BIAS: f64 = (3 << 15) as f64;
        let (intercept, mut remaining) = (self.intercept + FIXED_POINT_BIAS, self.count as usize);
        let mut u = lane_indices(simd) + self.first;
        let mut u_f64 =
            f64x8::simd_from(simd, [0., 1., 2., 3., 4., 5., 6., 7.]) + f64::from(self.first);
        loop {
            let low = (u_f64 * self.slope + intercept).bitcast::<u64x8<S>>() >> 20;
            let high = ((u_f64 + 8.0) * self.slope + intercept).bitcast::<u64x8<S>>() >> 20;
            let v = low.bitcast::<i32x16<S>>().unzip_low(high.bitcast::<i32x16<S>>()) ^ i32::MIN;
            visit(u, v, remaining.min(LANES));
            if remaining <= LANES {
                return;
            }
            remaining -= LANES;
            u += LANES as i32;
            u_f64 += LANES as f64;
        }
    }

    /// Converts major and minor coordinates to x and y.
    #[inline(always)]
    pub(super) fn map_to_xy<S: Simd>(&self, u: i32x16<S>, v: i32x16<S>) -> (i32x16<S>, i32x16<S>) {
        let difference = (u ^ v) & self.steep;
        (u ^ difference, v ^ difference)
    }

    /// Emits the pixels of an aliased line to `sink`. The line must have at least one visible step.
    #[inline(always)]
    pub fn rasterize<S: Simd>(&self, simd: S, sink: &mut impl LineSink<S>) {
        self.for_each_step_vector(
            simd,
            #[inline(always)]
            |u, v, count| {
                let (x, y) = self.map_to_xy(u, v >> 16);
                sink.write_pixels(x, y, count);
            },
        );
    }
}

/// Returns the half-open range of `clip` along the major axis.
#[inline(always)]
pub(super) fn major_range(steep: bool, clip: Rect) -> (i32, i32) {
    (swap_if(steep, clip.left, clip.top).0, swap_if(steep, clip.right, clip.bottom).0)
}
