//! A scalar iterator over the pixels of an aliased line, for the full range of `i32`.

use std::iter::FusedIterator;
use std::ops::Range;

use super::clip::to_pixel_endpoints;
use crate::{Position, Rect};

/// An iterator over the `(x, y)` pixels that [`Canvas::draw_line`](crate::Canvas::draw_line)
/// paints, from the first endpoint to the second.
///
/// ```
/// use softraster::{LinePixels, Rect};
///
/// let pixels: Vec<_> = LinePixels::new((0, 0), (4, 2)).collect();
/// assert_eq!(pixels, [(0, 0), (1, 1), (2, 1), (3, 2), (4, 2)]);
///
/// // Clipped pixels are skipped without iterating over them.
/// let diagonal = LinePixels::new((i32::MIN, i32::MIN), (i32::MAX, i32::MAX));
/// assert_eq!(diagonal.clipped(Rect::new(0, 0, 800, 600)).count(), 600);
/// ```
#[derive(Clone, Debug)]
pub struct LinePixels {
    from: [i64; 2],
    delta: [i64; 2],
    /// The length along the major axis, or 1 if that length is 0.
    major_length: i64,
    steps: Range<i64>,
}

impl LinePixels {
    /// Creates an iterator over a line's pixels, including both endpoints. It is empty if an
    /// endpoint is not finite.
    pub fn new(from: impl Position, to: impl Position) -> Self {
        let endpoints = to_pixel_endpoints(from, to);
        let [from, to] = endpoints.unwrap_or_default().map(|end| end.map(i64::from));
        let delta = [to[0] - from[0], to[1] - from[1]];
        let major_length = delta[0].abs().max(delta[1].abs());
        Self {
            from,
            delta,
            major_length: major_length.max(1),
            steps: 0..endpoints.map_or(0, |_| major_length + 1),
        }
    }

    /// Restricts the iterator to the pixels inside `clip`.
    #[must_use]
    pub fn clipped(mut self, clip: Rect) -> Self {
        for (axis, (low, high)) in
            [(clip.left, clip.right), (clip.top, clip.bottom)].into_iter().enumerate()
        {
            let is_increasing = self.delta[axis] >= 0;
            let [step_at_low, step_at_high] = [low, high].map(|boundary| {
                self.find_first_step(|step| {
                    (self.coordinate_at(axis, step) >= boundary) == is_increasing
                })
            });
            self.steps =
                if is_increasing { step_at_low..step_at_high } else { step_at_high..step_at_low };
        }
        self
    }

    /// Binary search: returns the first step for which the monotonic `predicate` is true, or the
    /// end of `steps`.
    fn find_first_step(&self, predicate: impl Fn(i64) -> bool) -> i64 {
        let Range { mut start, mut end } = self.steps;
        while start < end {
            let midpoint = start.midpoint(end);
            if predicate(midpoint) { end = midpoint } else { start = midpoint + 1 }
        }
        start
    }

    /// Returns the exact coordinate along `axis` at `step`, rounded to nearest with ties up.
    #[inline]
    fn coordinate_at(&self, axis: usize, step: i64) -> i32 {
        let scaled =
            i128::from(step) * i128::from(self.delta[axis]) + i128::from(self.major_length / 2);
        // 64-bit division is several times faster than 128-bit, and suffices for all but the
        // longest lines.
        let offset = match i64::try_from(scaled) {
            Ok(scaled) => scaled.div_euclid(self.major_length),
            Err(_) => scaled.div_euclid(self.major_length.into()) as i64,
        };
        (self.from[axis] + offset) as i32
    }

    #[inline]
    fn pixel_at(&self, step: i64) -> (i32, i32) {
        (self.coordinate_at(0, step), self.coordinate_at(1, step))
    }
}

impl Iterator for LinePixels {
    type Item = (i32, i32);

    #[inline]
    fn next(&mut self) -> Option<(i32, i32)> {
        self.steps.next().map(|step| self.pixel_at(step))
    }

    fn nth(&mut self, n: usize) -> Option<(i32, i32)> {
        self.steps.nth(n).map(|step| self.pixel_at(step))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.steps.size_hint()
    }
}

impl DoubleEndedIterator for LinePixels {
    #[inline]
    fn next_back(&mut self) -> Option<(i32, i32)> {
        self.steps.next_back().map(|step| self.pixel_at(step))
    }
}

impl FusedIterator for LinePixels {}
