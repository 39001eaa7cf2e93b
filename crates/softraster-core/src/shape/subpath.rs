//! Prepares subpaths for stroke expansion: clamps segments to the guard band and applies dashing.

use kurbo::{CubicBez, Line, ParamCurve, ParamCurveArclen, PathEl, PathSeg, Point, QuadBez};

use super::dash::{Dasher, MeasuredSegment};
use crate::Position;
use crate::raster::clip::{clamp_point, clamp_segment};
use crate::raster::outline::{compute_control_bounds, subdivide_cubic};

/// Returns the largest absolute coordinate of `rect`.
pub(super) fn max_abs_coordinate(rect: kurbo::Rect) -> f64 {
    rect.x0.abs().max(rect.x1.abs()).max(rect.y0.abs()).max(rect.y1.abs())
}

/// Collects each subpath, clamps the subpath to `guard_band`, and appends the result to `path`,
/// dashed if there is a `dasher`.
pub(super) struct SubpathBuilder<'a> {
    pub(super) segments: &'a mut Vec<MeasuredSegment>,
    pub(super) path: &'a mut Vec<PathEl>,
    pub(super) dasher: Option<Dasher<'a>>,
    pub(super) guard_band: kurbo::Rect,
    pub(super) subpath_start: Point,
    pub(super) current_point: Point,
    pub(super) is_finite: bool,
}

impl SubpathBuilder<'_> {
    pub(super) fn push(&mut self, element: PathEl) {
        self.is_finite &= element.is_finite();
        match element {
            _ if !self.is_finite => {}
            PathEl::MoveTo(to) => {
                self.end_subpath(false);
                (self.subpath_start, self.current_point) = (to, to);
            }
            PathEl::LineTo(to) => self.line_to(to, None),
            PathEl::QuadTo(control, to) => {
                self.push_cubic(QuadBez::new(self.current_point, control, to).raise())
            }
            PathEl::CurveTo(first, second, to) => {
                self.push_cubic(CubicBez::new(self.current_point, first, second, to))
            }
            PathEl::ClosePath => {
                // Snap a gap caused by rounding error; a closing segment would get two joins in
                // arbitrary directions.
                match self.segments.last_mut() {
                    Some(MeasuredSegment { segment: PathSeg::Cubic(last), .. })
                        if (last.p3 - self.subpath_start).hypot2() < 1e-18 =>
                    {
                        last.p3 = self.subpath_start
                    }
                    _ if self.current_point != self.subpath_start => {
                        self.line_to(self.subpath_start, None)
                    }
                    _ => {}
                }
                self.current_point = self.subpath_start;
                self.end_subpath(true);
            }
        }
    }

    /// Adds a line to `to`. If the line replaces an offscreen curve, `length` is the curve's arc
    /// length.
    fn line_to(&mut self, to: Point, mut length: Option<f64>) {
        let bounds =
            [[self.guard_band.x0, self.guard_band.y0], [self.guard_band.x1, self.guard_band.y1]];
        let point = |[x, y]: [f64; 2]| Point::new(x, y);
        let mut from = std::mem::replace(&mut self.current_point, to).xy();
        clamp_segment([from, to.xy()], bounds, |to, clamped| {
            let segment_length = || {
                length.as_mut().map_or_else(|| (point(to) - point(from)).hypot(), std::mem::take)
            };
            let is_offscreen = to != clamped || from != clamp_point(from, bounds);
            self.push_segment(
                Line::new(point(clamp_point(from, bounds)), point(clamped)).into(),
                is_offscreen,
                segment_length,
            );
            from = to;
        });
    }

    fn push_cubic(&mut self, curve: CubicBez) {
        self.is_finite &= curve.is_finite();
        let (hull, guard_band_size) =
            (compute_control_bounds(curve), self.guard_band.width().max(self.guard_band.height()));
        // Beyond 1e15, `f64` cannot resolve dash positions, and measuring could overflow.
        let extent = hull.width() + hull.height();
        let accuracy = self
            .dasher
            .as_ref()
            .filter(|_| extent < 1e15 && max_abs_coordinate(hull) < 1e300)
            .map(|dasher| dasher.accuracy.max(1e-9 * extent));
        let length = || accuracy.map_or(0.0, |accuracy| curve.arclen(accuracy));
        if !self.is_finite {
            return;
        }
        // The guard band's padding exceeds the size of a small curve, so a small curve that crosses
        // the border is offscreen.
        let is_small = hull.width().max(hull.height()) <= guard_band_size / 64.0;
        if is_small && self.guard_band.contains_rect(hull) {
            self.current_point = curve.p3;
            self.push_segment(curve.into(), false, length);
        } else if is_small || !hull.overlaps(self.guard_band) {
            self.line_to(curve.p3, Some(length()));
        } else {
            subdivide_cubic(curve).into_iter().for_each(|half| self.push_cubic(half));
        }
    }

    fn push_segment(&mut self, segment: PathSeg, is_offscreen: bool, length: impl FnOnce() -> f64) {
        let start = self.segments.last().map_or(0.0, |last| last.end);
        let length = self.dasher.as_ref().map_or(0.0, |dasher| {
            if is_offscreen { dasher.reduce_length(length()) } else { length() }
        });
        self.segments.push(MeasuredSegment { segment, start, end: start + length });
    }

    pub(super) fn end_subpath(&mut self, is_closed: bool) {
        match (&self.dasher, self.segments.first()) {
            (_, None) => {}
            (Some(dasher), _) => dasher.dash_subpath(self.segments, is_closed, self.path),
            (None, Some(first)) => {
                self.path.push(PathEl::MoveTo(first.segment.start()));
                self.path
                    .extend(self.segments.iter().map(|measured| measured.segment.as_path_el()));
                self.path.extend(is_closed.then_some(PathEl::ClosePath));
            }
        }
        self.segments.clear();
    }
}
