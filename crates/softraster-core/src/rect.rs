//! Integer pixel rectangles.

use std::ops::Range;

use crate::simd::{ceil, clamp_nan_to_low, floor, max_select, min_select};

/// The maximum width or height of an image, in pixels.
pub(crate) const MAX_SIDE: u32 = 32_768;

/// A half-open rectangle: the pixels with `left <= x < right` and `top <= y < bottom`. Empty if no
/// pixel satisfies both conditions.
///
/// ```
/// use softraster::Rect;
///
/// let rect = Rect::inclusive(100, 100, 979, 619);
/// assert_eq!(rect, Rect::from_size(100, 100, 880, 520));
/// assert!(rect.contains(979, 619) && !rect.contains(980, 619));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// One past the last column.
    pub right: i32,
    /// One past the last row.
    pub bottom: i32,
}

impl Rect {
    /// The largest rectangle. Clipping to `EVERYTHING` discards no pixel.
    pub const EVERYTHING: Self = Self::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX);

    /// Creates a rectangle from (`left`, `top`) inclusive to (`right`, `bottom`) exclusive.
    #[inline]
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Creates a rectangle from inclusive bounds. No rectangle contains row or column `i32::MAX`.
    #[inline]
    pub const fn inclusive(x_min: i32, y_min: i32, x_max: i32, y_max: i32) -> Self {
        Self::new(x_min, y_min, x_max.saturating_add(1), y_max.saturating_add(1))
    }

    /// Creates a `width` x `height` rectangle whose top-left pixel is (`x`, `y`).
    #[inline]
    pub const fn from_size(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self::new(x, y, x.saturating_add_unsigned(width), y.saturating_add_unsigned(height))
    }

    /// Returns the number of columns.
    #[inline]
    pub const fn width(self) -> u32 {
        if self.left < self.right { self.right.abs_diff(self.left) } else { 0 }
    }

    /// Returns the number of rows.
    #[inline]
    pub const fn height(self) -> u32 {
        if self.top < self.bottom { self.bottom.abs_diff(self.top) } else { 0 }
    }

    /// Returns whether the rectangle contains no pixels.
    #[inline]
    pub const fn is_empty(self) -> bool {
        (self.left >= self.right) | (self.top >= self.bottom)
    }

    /// Returns whether the rectangle contains the pixel (`x`, `y`).
    #[inline]
    pub const fn contains(self, x: i32, y: i32) -> bool {
        (self.left <= x) & (x < self.right) & (self.top <= y) & (y < self.bottom)
    }

    /// Returns the intersection of `self` and `other`.
    #[inline]
    #[must_use]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// Returns the bounding rectangle of the pixels (`x0`, `y0`) and (`x1`, `y1`).
    #[inline]
    #[doc(hidden)]
    pub fn from_corner_pixels([x0, y0]: [i32; 2], [x1, y1]: [i32; 2]) -> Self {
        Self::inclusive(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1))
    }

    /// Rounds the box from `min` to `max` outward to integer pixels, clamped to `0..=MAX_SIDE`. A
    /// NaN coordinate gives an empty rectangle.
    #[inline(always)]
    pub(crate) fn from_rounded_out(min: [f64; 2], max: [f64; 2]) -> Self {
        const LIMIT: f64 = MAX_SIDE as f64;
        let round_down = |value: f64| floor(max_select(min_select(value, LIMIT), 0.0));
        let round_up = |value: f64| ceil(clamp_nan_to_low(value, 0.0, LIMIT));
        Self::new(round_down(min[0]), round_down(min[1]), round_up(max[0]), round_up(max[1]))
    }

    /// Returns the first and last row, both inclusive.
    #[inline(always)]
    pub(crate) fn inclusive_rows(self) -> [i32; 2] {
        [self.top, self.bottom.saturating_sub(1)]
    }

    #[inline]
    #[doc(hidden)]
    pub fn area(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    #[inline]
    #[doc(hidden)]
    pub fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }

    /// Intersects `rows` with the rectangle's rows. Returns all of the rectangle's rows if the
    /// intersection is empty.
    pub(crate) fn active_rows(self, rows: Range<i32>) -> Range<i32> {
        let intersection = rows.start.max(self.top)..rows.end.min(self.bottom);
        if intersection.is_empty() { self.rows() } else { intersection }
    }

    /// Returns the bounding rectangle of `self` and `other`. The edges of an empty operand count
    /// too.
    #[inline(always)]
    #[doc(hidden)]
    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }
}
