//! Cohen-Sutherland outcodes and clipping of line segments with floating-point coordinates.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use crate::simd::clamp_nan_to_low;
use crate::{Position, Rect};

/// A Cohen-Sutherland outcode: one bit for each boundary of a clip rectangle that a point lies
/// outside.
///
/// The names assume that y points up, as in textbooks: in an image, `BOTTOM` is above the clip
/// rectangle. A line with endpoint outcodes `a` and `b` is entirely visible if
/// `(a | b).is_inside()`, and entirely invisible if `(a & b).is_inside()` is false.
///
/// ```
/// use softraster::{OutCode, Rect};
///
/// let clip = Rect::inclusive(0, 0, 99, 99);
/// assert_eq!(OutCode::new((99, 0), clip), OutCode::INSIDE);
/// assert_eq!(OutCode::new((100, -1), clip), OutCode::RIGHT | OutCode::BOTTOM);
/// assert_eq!(OutCode::new((-5, 200), clip).to_string(), "1001");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OutCode(u8);

impl OutCode {
    /// 0: inside all four boundaries.
    pub const INSIDE: Self = Self(0);
    /// 1: x < xmin.
    pub const LEFT: Self = Self(1);
    /// 2: x > xmax.
    pub const RIGHT: Self = Self(2);
    /// 4: y < ymin.
    pub const BOTTOM: Self = Self(4);
    /// 8: y > ymax.
    pub const TOP: Self = Self(8);

    /// Returns the outcode of `point`. The inclusive bounds are the first and last columns and rows
    /// of `clip`.
    pub fn new(point: impl Position, clip: Rect) -> Self {
        let last = [f64::from(clip.right) - 1.0, f64::from(clip.bottom) - 1.0];
        Self::between(point, (clip.left, clip.top), last)
    }

    /// Returns the outcode of `point` for the inclusive bounds `min` and `max`. A NaN coordinate
    /// sets both bits of its axis.
    pub fn between(point: impl Position, min: impl Position, max: impl Position) -> Self {
        let ([x, y], min, max) = (point.xy(), min.xy(), max.xy());
        let is_within = [x >= min[0], x <= max[0], y >= min[1], y <= max[1]];
        Self((0..4).map(|bit| u8::from(!is_within[bit]) << bit).sum())
    }

    /// Returns the outcode as a 4-bit integer.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Returns whether no bit is set.
    pub const fn is_inside(self) -> bool {
        self.0 == 0
    }

    /// Returns whether every bit of `other` is set in `self`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for OutCode {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for OutCode {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// Formats the outcode as four binary digits, `TOP` first.
impl fmt::Display for OutCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04b}", self.0)
    }
}

/// Clips a line segment to the inclusive bounds `min` and `max` with the Cohen-Sutherland
/// algorithm.
///
/// Returns the endpoints in their original order, or `None` if the segment is entirely outside or
/// an endpoint is not finite. An endpoint inside the bounds is returned unchanged. Clipping takes
/// at most four iterations, and the result is accurate to rounding at the scale of the bounds,
/// however distant the endpoints are.
///
/// Drawing on a [`Canvas`](crate::Canvas) does not require this function: a canvas clips lines
/// without moving their endpoints.
///
/// ```
/// use softraster::clip_line;
///
/// let visible = clip_line((-1e30, -1e30), (1e30, 1e30), (0, 0), (799, 599));
/// assert_eq!(visible, Some([[0.0, 0.0], [599.0, 599.0]]));
/// assert_eq!(clip_line((-9, 5), (5, -9), (0, 0), (799, 599)), None);
/// ```
pub fn clip_line(
    from: impl Position,
    to: impl Position,
    min: impl Position,
    max: impl Position,
) -> Option<[[f64; 2]; 2]> {
    clip_segment([from.xy(), to.xy()], [min.xy(), max.xy()])
}

/// The non-generic implementation of [`clip_line`]. `bounds` is `[min, max]`.
pub(crate) fn clip_segment(line: [[f64; 2]; 2], bounds: [[f64; 2]; 2]) -> Option<[[f64; 2]; 2]> {
    if !line.as_flattened().iter().all(|value| value.is_finite()) {
        return None;
    }
    let mut endpoints = line;
    loop {
        let codes = endpoints.map(|end| OutCode::between(end, bounds[0], bounds[1]));
        if (codes[0] | codes[1]).is_inside() {
            return Some(endpoints);
        }
        if !(codes[0] & codes[1]).is_inside() {
            return None;
        }
        let outside_index = usize::from(codes[0].is_inside());
        let boundary_index = codes[outside_index].0.trailing_zeros() as usize;
        let (axis, other_axis) = (boundary_index / 2, 1 - boundary_index / 2);
        let boundary = bounds[boundary_index % 2][axis];
        // Clamped between the current endpoints, the new endpoint cannot violate a boundary that
        // both satisfied. So each iteration resolves one boundary permanently, regardless of
        // rounding.
        let (p, q) = (endpoints[0][other_axis], endpoints[1][other_axis]);
        endpoints[outside_index][other_axis] =
            intersect_axis(line, axis, boundary).max(p.min(q)).min(p.max(q));
        endpoints[outside_index][axis] = boundary;
    }
}

/// Intersects `line` with the line where coordinate `axis` equals `boundary`, and returns the other
/// coordinate.
pub(crate) fn intersect_axis(line: [[f64; 2]; 2], axis: usize, boundary: f64) -> f64 {
    // v = (u (v1 - v0) + u1 v0 - u0 v1) / (u1 - u0). The usual form v0 + (u - u0) * slope suffers
    // catastrophic cancellation when the result is small relative to the endpoints. Scaling by a
    // power of two keeps the products finite.
    const DOWNSCALE: f64 = f64::from_bits((1023 - 600) << 52);
    let is_huge = line.as_flattened().iter().any(|value| value.abs() > 1e150);
    let scale = if is_huge { DOWNSCALE } else { 1.0 };
    let [[u0, v0], [u1, v1]] = line.map(|end| [end[axis] * scale, end[1 - axis] * scale]);
    // Kahan's 2x2 determinant: the fused multiply-adds recover the rounding error of one product.
    let product = u0 * v1;
    let determinant = u1.mul_add(v0, -product) - u0.mul_add(v1, -product);
    if is_huge {
        return boundary * ((v1 - v0) / (u1 - u0)) + determinant / (u1 - u0) / scale;
    }
    (boundary * (v1 - v0) + determinant) / (u1 - u0)
}

/// Clips `line` to the range of `i32`.
#[cold]
pub(crate) fn clip_to_i32_range(line: [[f64; 2]; 2]) -> Option<[[f64; 2]; 2]> {
    clip_segment(line, [[f64::from(i32::MIN); 2], [f64::from(i32::MAX); 2]])
}

/// Returns the pixels that contain the endpoints of a line, after clipping the line to the range of
/// `i32`.
#[inline]
pub(crate) fn to_pixel_endpoints(from: impl Position, to: impl Position) -> Option<[[i32; 2]; 2]> {
    #[cold]
    fn clip_far_endpoints(line: [[f64; 2]; 2]) -> Option<[[i32; 2]; 2]> {
        // Exceeds the rounding error of clipping, so that an intersection at an integer coordinate
        // stays in its pixel.
        const EPSILON: f64 = 1e-5;
        let endpoints = clip_to_i32_range(line)?;
        let [from, to] =
            [0, 1].map(|i| line[i].pixel().or(endpoints[i].map(|value| value + EPSILON).pixel()));
        Some([from?, to?])
    }

    match (from.pixel(), to.pixel()) {
        (Some(from), Some(to)) => Some([from, to]),
        _ => clip_far_endpoints([from.xy(), to.xy()]),
    }
}

/// Clamps `line`, whose endpoints must be finite, to `bounds`: the parts outside are projected onto
/// the boundary.
///
/// Calls `visit(point, clamped_point)` for each vertex of the resulting polyline except the first.
/// Winding numbers inside `bounds` are preserved.
#[inline]
pub(crate) fn clamp_segment(
    line: [[f64; 2]; 2],
    bounds: [[f64; 2]; 2],
    mut visit: impl FnMut([f64; 2], [f64; 2]),
) {
    let [from, to] = line;
    let mut vertices = [to; 5];
    let mut count = 0;
    for axis in 0..2 {
        for boundary in [bounds[0][axis], bounds[1][axis]] {
            if (from[axis] < boundary) != (to[axis] < boundary) {
                let (p, q) = (from[1 - axis], to[1 - axis]);
                vertices[count][1 - axis] =
                    intersect_axis(line, axis, boundary).max(p.min(q)).min(p.max(q));
                vertices[count][axis] = boundary;
                count += 1;
            }
        }
    }
    // Both coordinates are monotonic along the line, but either may be constant, so sort by their
    // signed sum.
    let signs = [0, 1].map(|axis| if to[axis] < from[axis] { -1.0 } else { 1.0 });
    let sort_key = |point: &[f64; 2]| {
        let [x, y] = clamp_point(*point, bounds);
        x * signs[0] + y * signs[1]
    };
    vertices[..count].sort_by(|p, q| sort_key(p).total_cmp(&sort_key(q)));
    vertices[..=count].iter().for_each(|&point| visit(point, clamp_point(point, bounds)));
}

/// Clamps a point to the bounds `[min, max]`.
#[inline(always)]
pub(crate) fn clamp_point([x, y]: [f64; 2], [min, max]: [[f64; 2]; 2]) -> [f64; 2] {
    [clamp_nan_to_low(x, min[0], max[0]), clamp_nan_to_low(y, min[1], max[1])]
}
