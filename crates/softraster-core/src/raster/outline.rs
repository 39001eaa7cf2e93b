//! Path flattening: converts a path to line edges on the subpixel grid.

use std::hint::select_unpredictable;

use kurbo::{CubicBez, PathEl, Point, QuadBez};

use super::SUBPIXELS;
use super::clip::{clamp_point, clamp_segment};
use crate::simd::{max_select, min_select, round_to_i32};
use crate::{Image, Position, Rect};

/// The maximum distance between a curve and its flattened edges, in pixels.
pub(crate) const FLATTENING_TOLERANCE: f64 = 0.01;
/// The bounds of the largest image. Paths are clamped to these bounds instead of the clip, so that
/// intersections round identically under any clip.
pub(crate) const MAX_IMAGE_BOUNDS: [[f64; 2]; 2] = [[0.0; 2], [Image::MAX_SIDE as f64; 2]];
/// A curve that needs more edges than this is subdivided, so that halves outside the clip can be
/// culled.
const MAX_EDGES_PER_CURVE: u32 = 24;

/// The flattened, closed contours of a shape. Valid only inside the clip that they were built for.
#[derive(Default)]
pub(crate) struct Outline {
    /// Endpoints in subpixels, from 0 to 2^23. Horizontal edges are omitted.
    pub(super) edges: Vec<[[i32; 2]; 2]>,
    /// Conservative pixel bounds of the contours.
    pub(super) bounds: Rect,
}

/// Flattens path elements into an [`Outline`].
pub(crate) struct Pen<'a> {
    edges: &'a mut Vec<[[i32; 2]; 2]>,
    /// The clip, inflated by a margin for snapping.
    cull_bounds: kurbo::Rect,
    contour_start: Point,
    current_point: Point,
    /// `current_point`, clamped to `MAX_IMAGE_BOUNDS` and snapped to the subpixel grid.
    vertex: [i32; 2],
    is_finite: bool,
}

impl Outline {
    /// Replaces the contents with the contours that `draw` emits. The outline is empty if any
    /// coordinate is not finite.
    #[inline]
    pub(crate) fn rebuild(&mut self, clip: Rect, draw: impl FnOnce(&mut Pen<'_>)) {
        self.edges.clear();
        let cull_bounds = kurbo::Rect::from(clip).inflate(1.0, 1.0);
        let (contour_start, current_point) = (Point::ZERO, Point::ZERO);
        let mut pen = Pen {
            edges: &mut self.edges,
            cull_bounds,
            contour_start,
            current_point,
            vertex: [0; 2],
            is_finite: true,
        };
        draw(&mut pen);
        pen.push(PathEl::ClosePath);
        if !pen.is_finite {
            self.edges.clear();
        }
        // The coordinates are exact in `f32`, which has a vector `min` at every SIMD level.
        let (mut min_coordinates, mut max_coordinates) = ([f32::MAX; 4], [0.0; 4]);
        for &[[x0, y0], [x1, y1]] in &self.edges {
            for (i, value) in [x0, y0, x1, y1].into_iter().enumerate() {
                (min_coordinates[i], max_coordinates[i]) = (
                    min_select(min_coordinates[i], value as f32),
                    max_select(max_coordinates[i], value as f32),
                );
            }
        }
        let min = [0, 1].map(|i| min_select(min_coordinates[i], min_coordinates[i + 2]) as i32);
        let max = [0, 1].map(|i| max_select(max_coordinates[i], max_coordinates[i + 2]) as i32);
        let ([left, top], [right, bottom]) =
            (min.map(|v| v / SUBPIXELS), max.map(|v| (v + SUBPIXELS - 1) / SUBPIXELS));
        self.bounds = Rect { left, top, right, bottom };
    }
}

impl Pen<'_> {
    #[inline]
    pub(crate) fn push(&mut self, element: PathEl) {
        match element {
            PathEl::MoveTo(to) => self.move_to(to),
            PathEl::LineTo(to) => self.line_to(to),
            PathEl::QuadTo(control, to) => {
                self.flatten_cubic(QuadBez::new(self.current_point, control, to).raise())
            }
            PathEl::CurveTo(control1, control2, to) => self.curve_to(control1, control2, to),
            PathEl::ClosePath => self.line_to(self.contour_start),
        }
    }

    #[inline]
    pub(crate) fn move_to(&mut self, to: Point) {
        self.line_to(self.contour_start);
        self.is_finite &= to.is_finite();
        (self.contour_start, self.current_point, self.vertex) =
            (to, to, to_subpixels(clamp_point(to.xy(), MAX_IMAGE_BOUNDS)));
    }

    #[inline]
    pub(crate) fn line_to(&mut self, to: Point) {
        let line @ [from, to] = [std::mem::replace(&mut self.current_point, to).xy(), to.xy()];
        if (clamp_point(from, MAX_IMAGE_BOUNDS) == from) & (clamp_point(to, MAX_IMAGE_BOUNDS) == to)
        {
            self.edge_to(to);
        } else {
            self.add_clamped_line(line);
        }
    }

    #[inline]
    pub(crate) fn curve_to(&mut self, control1: Point, control2: Point, to: Point) {
        self.flatten_cubic(CubicBez::new(self.current_point, control1, control2, to));
    }

    #[inline(never)]
    fn add_clamped_line(&mut self, line: [[f64; 2]; 2]) {
        self.is_finite &= self.current_point.is_finite();
        if self.is_finite {
            clamp_segment(line, MAX_IMAGE_BOUNDS, |_, clamped| self.edge_to(clamped));
        }
    }

    #[inline(always)]
    fn edge_to(&mut self, to: [f64; 2]) {
        let from = std::mem::replace(&mut self.vertex, to_subpixels(to));
        if from[1] != self.vertex[1] {
            self.edges.push([from, self.vertex]);
        }
    }

    fn flatten_cubic(&mut self, curve: CubicBez) {
        let CubicBez { p0, p1, p2, p3 } = curve;
        // Degree elevation of a quadratic with huge coordinates can overflow.
        self.is_finite &= curve.is_finite();
        let control_bounds = compute_control_bounds(curve);
        if !self.is_finite || !control_bounds.overlaps(self.cull_bounds) {
            // A curve that lies entirely to one side of the clip adds the same winding inside the
            // clip as its chord.
            return self.line_to(p3);
        }
        // Wang's formula: n uniform steps deviate by at most 3/4 of the largest second difference,
        // divided by n^2.
        let (difference0, difference1) = ((p2 - p1) - (p1 - p0), (p3 - p2) - (p2 - p1));
        let min_steps_pow4 = (0.75 / FLATTENING_TOLERANCE)
            * (0.75 / FLATTENING_TOLERANCE)
            * max_select(difference0.hypot2(), difference1.hypot2());
        // The exit branch of this linear search is well predicted, whereas a fourth root would add
        // the latency of two square roots.
        if let Some(step_count) = (1..=MAX_EDGES_PER_CURVE)
            .find(|step_count| f64::from(step_count.pow(4)) > min_steps_pow4)
        {
            let (linear, quadratic, cubic) =
                (3.0 * (p1 - p0), 3.0 * difference0, difference1 - difference0);
            // The one-pixel margin allows for rounding.
            let is_inside = min_select(control_bounds.x0, control_bounds.y0) >= 1.0
                && max_select(control_bounds.x1, control_bounds.y1) < MAX_IMAGE_BOUNDS[1][0] - 1.0;
            for step in 1..step_count {
                let t = f64::from(step) / f64::from(step_count);
                let point = p0 + t * (linear + t * (quadratic + t * cubic));
                if is_inside { self.edge_to(point.xy()) } else { self.line_to(point) }
            }
            self.line_to(p3);
        } else {
            subdivide_cubic(curve).into_iter().for_each(|half| self.flatten_cubic(half));
        }
    }
}

#[inline]
fn to_subpixels(point: [f64; 2]) -> [i32; 2] {
    point.map(|value| round_to_i32(value * f64::from(SUBPIXELS)))
}

/// Returns the bounding box of a curve's control points, which contains the curve.
pub(crate) fn compute_control_bounds(CubicBez { p0, p1, p2, p3 }: CubicBez) -> kurbo::Rect {
    // With `min_select` and `max_select`, the compiler generates branches here.
    let min2 = |p: f64, q: f64| select_unpredictable(p < q, p, q);
    let max2 = |p: f64, q: f64| select_unpredictable(p > q, p, q);
    let min2 = |p: Point, q: Point| Point::new(min2(p.x, q.x), min2(p.y, q.y));
    let max2 = |p: Point, q: Point| Point::new(max2(p.x, q.x), max2(p.y, q.y));
    let (min, max) = (min2(min2(p0, p1), min2(p2, p3)), max2(max2(p0, p1), max2(p2, p3)));
    kurbo::Rect::new(min.x, min.y, max.x, max.y)
}

/// Splits a curve at t = 0.5 with de Casteljau's algorithm, using midpoints that cannot overflow.
pub(crate) fn subdivide_cubic(CubicBez { p0, p1, p2, p3 }: CubicBez) -> [CubicBez; 2] {
    let midpoint = |p: Point, q: Point| Point::new(p.x.midpoint(q.x), p.y.midpoint(q.y));
    let (a, b, c) = (midpoint(p0, p1), midpoint(p1, p2), midpoint(p2, p3));
    let (ab, bc) = (midpoint(a, b), midpoint(b, c));
    let split_point = midpoint(ab, bc);
    [CubicBez::new(p0, a, ab, split_point), CubicBez::new(split_point, bc, c, p3)]
}
