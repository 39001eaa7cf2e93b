//! Stroke expansion: converts a stroked path to a fillable outline.
//!
//! kurbo computes the outline. The path is first reduced to a numerically safe range: geometry too
//! distant to appear in any image is clamped to the border of a guard band.

use kurbo::{Affine, Cap, Join, PathEl, Point, Stroke, StrokeCtx, StrokeOpts};

use super::dash::{Dasher, MeasuredSegment};
use super::geometry::Shape;
use super::subpath::{SubpathBuilder, max_abs_coordinate};
use crate::Rect;
use crate::raster::outline::{FLATTENING_TOLERANCE, MAX_IMAGE_BOUNDS, Pen};

/// Larger miter limits are clamped to this value.
const MAX_MITER_LIMIT: f64 = 1000.0;
/// The stroke width in pixels below which two cubics approximate a round cap within `FLATTENING_TOLERANCE`.
const MAX_FAST_LINE_WIDTH: f64 = 100.0;

/// Returns the maximum distance from a path to the outline of `stroke`, including joins and caps.
pub(crate) fn stroke_inflation_radius(stroke: &Stroke) -> f64 {
    let has_square_cap = stroke.start_cap == Cap::Square || stroke.end_cap == Cap::Square;
    let join_factor = if stroke.join == Join::Miter {
        stroke.miter_limit.abs().min(MAX_MITER_LIMIT)
    } else {
        1.0
    };
    0.5 * stroke.width
        * join_factor.max(if has_square_cap { std::f64::consts::SQRT_2 } else { 1.0 })
}

/// Reusable buffers and cached state for stroke expansion.
#[derive(Default)]
pub(crate) struct Stroker {
    /// The segments of the current subpath.
    segments: Vec<MeasuredSegment>,
    /// The path to expand, after clamping and dashing.
    path: Vec<PathEl>,
    context: StrokeCtx,
    /// The most recent transform and inflation radius, with the metrics derived from the pair.
    /// Consecutive strokes usually have the same key.
    metrics: Option<((Affine, f64), Option<LocalMetrics>)>,
}

/// Device-space quantities expressed in the local coordinates of a path.
#[derive(Clone, Copy)]
struct LocalMetrics {
    inverse: Affine,
    /// The minimum length of one device pixel over all directions.
    pixel_size: f64,
    /// The maximum distance from the path to a pixel that the stroke touches.
    margin: f64,
    /// Geometry outside this rectangle is invisible in an image of any size.
    guard_band: kurbo::Rect,
}

impl LocalMetrics {
    /// Returns `None` if `transform` is singular, or if the guard band is non-finite or too large.
    fn new(transform: Affine, inflation_radius: f64) -> Option<Self> {
        let inverse = Some(transform.inverse()).filter(Affine::is_finite)?;
        let margin = inflation_radius + inverse.spectral_norm();
        let guard_band = kurbo::Rect::new(
            MAX_IMAGE_BOUNDS[0][0],
            MAX_IMAGE_BOUNDS[0][1],
            MAX_IMAGE_BOUNDS[1][0],
            MAX_IMAGE_BOUNDS[1][1],
        );
        let guard_band = inverse.transform_rect_bbox(guard_band).inflate(margin, margin);
        // Curves are subdivided until smaller than the padding. The padding must exceed the
        // rounding error of the coordinates, or subdivision would not terminate.
        let min_padding = 1e-12 * max_abs_coordinate(guard_band).max(1e-100);
        let padding = (guard_band.width().max(guard_band.height()) / 32.0).max(min_padding);
        let guard_band = guard_band.inflate(padding, padding);
        // The norm overflows from 1e154, which would give an unsatisfiable tolerance of 0.
        let pixel_size = transform.spectral_norm().recip().max(1e-155);
        // Below 1e100, the products in kurbo's joins stay finite, so stroking cannot fail.
        (max_abs_coordinate(guard_band) < 1e100 && guard_band.is_finite()).then_some(Self {
            inverse,
            pixel_size,
            margin,
            guard_band,
        })
    }
}

impl Stroker {
    /// Emits the outline of `shape` under `stroke` to `pen`. Dashes that cannot intersect `clip`
    /// are culled.
    pub(crate) fn expand_stroke(
        &mut self,
        shape: &dyn Shape,
        stroke: &Stroke,
        transform: Affine,
        clip: Rect,
        pen: &mut Pen<'_>,
    ) {
        if !(stroke.width > 0.0 && stroke.width.is_finite()) {
            return;
        }
        let key = (transform, stroke_inflation_radius(stroke));
        self.metrics.take_if(|(cached_key, _)| *cached_key != key);
        let (_, metrics) =
            self.metrics.get_or_insert_with(|| (key, LocalMetrics::new(key.0, key.1)));
        let Some(LocalMetrics { inverse, pixel_size, margin, guard_band }) = *metrics else {
            return;
        };

        self.path.clear();
        self.segments.clear();
        let dasher = if stroke.dash_pattern.is_empty() {
            None
        } else {
            let cull_rect = inverse.transform_rect_bbox(clip.into()).inflate(margin, margin);
            Dasher::new(
                stroke,
                (0.25 * pixel_size).max(margin / 4096.0),
                cull_rect,
                FLATTENING_TOLERANCE * pixel_size,
            )
        };
        let (subpath_start, current_point) = (Point::ZERO, Point::ZERO);
        let mut builder = SubpathBuilder {
            segments: &mut self.segments,
            path: &mut self.path,
            dasher,
            guard_band,
            subpath_start,
            current_point,
            is_finite: true,
        };
        shape.trace(0.5 * FLATTENING_TOLERANCE * pixel_size, &mut |element| builder.push(element));
        builder.end_subpath(false);
        if !builder.is_finite {
            return;
        }

        let Stroke { width, join, start_cap, end_cap, .. } = *stroke;
        let miter_limit = stroke.miter_limit.abs().min(MAX_MITER_LIMIT);
        let solid_stroke =
            Stroke { width, join, miter_limit, start_cap, end_cap, ..Stroke::default() };
        let tolerance = (FLATTENING_TOLERANCE * pixel_size).max(1e-9 * width);
        for subpath in self.path.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            match *subpath {
                [PathEl::MoveTo(from), PathEl::LineTo(to)]
                    if width < MAX_FAST_LINE_WIDTH * pixel_size
                        && (to - from).hypot2() > 1e-200 =>
                {
                    stroke_line(from, to, stroke, transform, pen);
                }
                _ => {
                    kurbo::stroke_with(
                        subpath.iter().copied(),
                        &solid_stroke,
                        &StrokeOpts::default(),
                        tolerance,
                        &mut self.context,
                    );
                    self.context.output().iter().for_each(|element| pen.push(transform * element));
                }
            }
        }
    }
}

/// Fast path that emits the outline of one line segment, with the same winding as kurbo's. Round
/// caps use fixed control points, because trigonometry accounts for a sixth of the run time of the
/// `wide-4` benchmark.
fn stroke_line(from: Point, to: Point, stroke: &Stroke, transform: Affine, pen: &mut Pen<'_>) {
    /// The control-point distance of the cubic that best approximates a quarter of the unit circle.
    const KAPPA: f64 = 0.551_915;
    let half_width_tangent = (to - from) * (0.5 * stroke.width / (to - from).hypot2().sqrt());
    pen.move_to(transform * (from - half_width_tangent.turn_90()));
    for (end, outward, cap) in
        [(to, half_width_tangent, stroke.end_cap), (from, -half_width_tangent, stroke.start_cap)]
    {
        let normal = outward.turn_90();
        let tip = if cap == Cap::Square { end + outward } else { end };
        pen.line_to(transform * (tip - normal));
        if cap == Cap::Round {
            let first =
                [end - normal + KAPPA * outward, end + outward - KAPPA * normal, end + outward];
            let second =
                [end + outward + KAPPA * normal, end + normal + KAPPA * outward, end + normal];
            for [p, q, r] in [first, second] {
                pen.curve_to(transform * p, transform * q, transform * r);
            }
        } else {
            pen.line_to(transform * (tip + normal));
        }
    }
}
