//! The [`Shape`] trait and its implementations for polygons and kurbo's types.

use std::f64::consts::TAU;

use kurbo::{
    Arc, BezPath, Circle, CircleSegment, CubicBez, Ellipse, Line, PathEl, Point, QuadBez,
    RoundedRect, Triangle, Vec2,
};

use crate::position::is_finite;
use crate::simd::{max_select, min_select};
use crate::{Position, Rect};

/// Geometry that can be filled or stroked.
///
/// | Shape | Type |
/// | --- | --- |
/// | Integer rectangles | [`Rect`] |
/// | Rectangles | kurbo's [`Rect`](kurbo::Rect) and [`RoundedRect`] |
/// | Circles, ellipses and arcs | kurbo's [`Circle`], [`Ellipse`], [`Arc`] and [`CircleSegment`] (a pie slice) |
/// | Paths | kurbo's [`BezPath`], [`Line`], [`QuadBez`], [`CubicBez`] and [`Triangle`] |
/// | A polygon | an array, slice or `Vec` of [`Position`]s |
/// | A polygon with holes | a `Vec` of such `Vec`s |
/// | An open polygon | [`Polyline`] |
///
/// Filling implicitly closes open subpaths. A shape with a non-finite coordinate draws nothing.
pub trait Shape: Sync {
    /// Calls `pen` with each path element of the outline. Curves may deviate from the exact shape
    /// by up to `tolerance`.
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl));

    /// Returns a bounding box of the shape, which need not be tight.
    fn bounds(&self) -> kurbo::Rect {
        let (mut min, mut max) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        let mut include = |Point { x, y }| {
            (min, max) = (
                [min_select(x, min[0]), min_select(y, min[1])],
                [max_select(x, max[0]), max_select(y, max[1])],
            );
        };
        self.trace(f64::MAX, &mut |element| match element {
            PathEl::MoveTo(p) | PathEl::LineTo(p) => include(p),
            PathEl::QuadTo(p, q) => [p, q].into_iter().for_each(&mut include),
            PathEl::CurveTo(p, q, r) => [p, q, r].into_iter().for_each(&mut include),
            PathEl::ClosePath => {}
        });
        kurbo::Rect::new(min[0], min[1], max[0], max[1])
    }

    /// Returns the rectangle and its corner radii if the shape is an axis-aligned rectangle with
    /// four equal, possibly rounded corners. Such shapes are rasterized without an outline, which
    /// is much faster at small sizes.
    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        None
    }
}

/// An open polygon. A non-finite point breaks the polyline into separate subpaths.
///
/// ```
/// use softraster::kurbo::Stroke;
/// use softraster::{Color, Image, Polyline};
///
/// let mut image = Image::new(40, 40)?;
/// let tick = Polyline([(5, 20), (15, 30), (35, 5)]);
/// image.canvas().stroke_shape(tick, &Stroke::new(4.0), Color::GREEN);
/// assert_eq!([image[(15, 29)], image[(20, 12)]], [Color::GREEN, Color::TRANSPARENT]);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polyline<S>(pub S);

impl<S: Shape> Shape for Polyline<S> {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        let mut has_gap = false;
        self.0.trace(tolerance, &mut |element| match element.end_point() {
            None => {}
            Some(end) if !is_finite(end) => has_gap = true,
            Some(end) => {
                pen(if std::mem::take(&mut has_gap) { PathEl::MoveTo(end) } else { element })
            }
        });
    }
}

impl<P: Position> Shape for [P] {
    fn trace(&self, _: f64, pen: &mut dyn FnMut(PathEl)) {
        let mut points = self.iter().map(|point| Point::from(<(f64, f64)>::from(point.xy())));
        let Some(first) = points.next() else { return };
        pen(PathEl::MoveTo(first));
        points.for_each(|point| pen(PathEl::LineTo(point)));
        pen(PathEl::ClosePath);
    }
}

impl<P: Position, const N: usize> Shape for [P; N] {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        self[..].trace(tolerance, pen);
    }
}

impl<P: Position> Shape for Vec<P> {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        self[..].trace(tolerance, pen);
    }
}

impl<P: Position> Shape for Vec<Vec<P>> {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        self.iter().for_each(|ring| ring.trace(tolerance, pen));
    }
}

impl<S: Shape + ?Sized> Shape for &S {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        S::trace(self, tolerance, pen);
    }

    fn bounds(&self) -> kurbo::Rect {
        S::bounds(self)
    }

    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        S::as_box(self)
    }
}

/// Calls `pen` with the path elements of a kurbo shape whose radii are at most `radius`. Emits
/// nothing if `radius` is non-finite.
fn trace_kurbo_shape(
    shape: impl kurbo::Shape,
    radius: f64,
    tolerance: f64,
    pen: &mut dyn FnMut(PathEl),
) {
    if radius.is_finite() {
        // kurbo would subdivide indefinitely for a tolerance below `f64` precision.
        let min_tolerance = (radius.abs() * 1e-15).max(f64::MIN_POSITIVE);
        shape.path_elements(tolerance.max(min_tolerance)).for_each(pen);
    }
}

/// Clamps `sweep` to one revolution; a larger angle covers no additional area.
fn clamp_sweep(sweep: f64) -> f64 {
    sweep.clamp(-TAU, TAU)
}

macro_rules! impl_path_shape {
    ($($shape:ty),+) => {$(
        impl Shape for $shape {
            fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
                trace_kurbo_shape(self, 0.0, tolerance, pen);
            }
        }
    )+};
}

impl_path_shape!(BezPath, Line, QuadBez, CubicBez, Triangle);

impl From<Rect> for kurbo::Rect {
    #[inline]
    fn from(Rect { left, top, right, bottom }: Rect) -> Self {
        Self::new(left.into(), top.into(), right.max(left).into(), bottom.max(top).into())
    }
}

impl Shape for Rect {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        kurbo::Rect::from(*self).trace(tolerance, pen);
    }

    #[inline]
    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        Some(((*self).into(), Vec2::ZERO))
    }
}

impl Shape for kurbo::Rect {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        trace_kurbo_shape(self, 0.0, tolerance, pen);
    }

    #[inline]
    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        Some((*self, Vec2::ZERO))
    }
}

impl Shape for RoundedRect {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        let radii = self.radii();
        trace_kurbo_shape(
            self,
            radii.top_left + radii.top_right + radii.bottom_left + radii.bottom_right,
            tolerance,
            pen,
        );
    }

    #[inline]
    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        self.radii().as_single_radius().map(|radius| (self.rect(), Vec2::splat(radius)))
    }
}

impl Shape for Circle {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        trace_kurbo_shape(self, self.radius, tolerance, pen);
    }

    #[inline]
    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        let radii = Vec2::splat(self.radius.abs());
        Some((rect_from_center(self.center, radii), radii))
    }
}

impl Shape for Ellipse {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        trace_kurbo_shape(self, self.radii().x + self.radii().y, tolerance, pen);
        pen(PathEl::ClosePath);
    }

    fn as_box(&self) -> Option<(kurbo::Rect, Vec2)> {
        let (Vec2 { x: major, y: minor }, rotation) = self.radii_and_rotation();
        let quadrants = rotation / (TAU / 4.0);
        let radii = if quadrants.round() % 2.0 == 0.0 {
            Vec2::new(major, minor)
        } else {
            Vec2::new(minor, major)
        };
        ((quadrants - quadrants.round()).abs() < 1e-9)
            .then(|| (rect_from_center(self.center(), radii), radii))
    }
}

impl Shape for Arc {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        let arc = Self { sweep_angle: clamp_sweep(self.sweep_angle), ..*self };
        trace_kurbo_shape(
            arc,
            self.radii.x.abs() + self.radii.y.abs() + 0.0 * self.sweep_angle,
            tolerance,
            pen,
        );
    }
}

impl Shape for CircleSegment {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        let segment = Self { sweep_angle: clamp_sweep(self.sweep_angle), ..*self };
        trace_kurbo_shape(
            segment,
            self.outer_radius.abs() + self.inner_radius.abs() + 0.0 * self.sweep_angle,
            tolerance,
            pen,
        );
        pen(PathEl::ClosePath);
    }
}

#[inline]
fn rect_from_center(center: Point, radii: Vec2) -> kurbo::Rect {
    kurbo::Rect::new(center.x - radii.x, center.y - radii.y, center.x + radii.x, center.y + radii.y)
}
