//! Filled and stroked shapes.

use std::cell::Cell;

use kurbo::{Affine, Circle, Join, Stroke, Vec2};

use super::{Canvas, Colors};
use crate::raster::fill::OutlineFill;
use crate::raster::outline::{FLATTENING_TOLERANCE, Outline, Pen};
use crate::raster::rounded_box::{NestedBoxes, RoundedBox};
use crate::shape::{Stroker, stroke_inflation_radius};
use crate::{Paint, Position, Rect, Shape};

thread_local! {
    /// Scratch buffers reused across shapes, so that a steady-state frame does not allocate.
    static OUTLINE: Cell<Outline> = Cell::default();
    static STROKER: Cell<Option<Box<Stroker>>> = const { Cell::new(None) };
}

impl Canvas<'_> {
    /// Fills a [`Shape`]. With anti-aliasing, a pixel's coverage is the fraction of its area inside
    /// the shape.
    ///
    /// ```
    /// use softraster::kurbo::RoundedRect;
    /// use softraster::{Color, Image, Paint};
    ///
    /// let mut image = Image::new(100, 100)?;
    /// let mut canvas = image.canvas();
    /// canvas.fill_shape(RoundedRect::new(0.5, 0.0, 100.0, 100.0, 12.0), Color::BLUE);
    /// let star = [(50, 5), (78, 90), (5, 37), (95, 37), (22, 90)];
    /// canvas.fill_shape(star, Paint::from(Color::WHITE).even_odd());
    /// assert_eq!([image[(50, 20)], image[(50, 50)]], [Color::WHITE, Color::BLUE]);
    /// assert_eq!(image[(0, 50)], Color::BLUE.with_alpha(128));
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn fill_shape<'p>(&mut self, shape: impl Shape, paint: impl Into<Paint<'p>>) {
        self.draw_shape(&shape, None, &paint.into());
    }

    /// Strokes a [`Shape`] with the width, caps, joins and dashes of `stroke`.
    ///
    /// The stroke is filled as one shape, so a pixel is painted once where the stroke overlaps
    /// itself. Nothing is drawn unless the width is greater than 0.
    ///
    /// ```
    /// use softraster::kurbo::{Cap, Line, Stroke};
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(40, 10)?;
    /// let dashed = Stroke::new(2.0).with_caps(Cap::Butt).with_dashes(0.0, [6.0, 4.0]);
    /// image.canvas().stroke_shape(Line::new((0.0, 5.0), (1e9, 5.0)), &dashed, Color::RED);
    /// assert_eq!([image[(15, 4)], image[(16, 4)]], [Color::RED, Color::TRANSPARENT]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn stroke_shape<'p>(
        &mut self,
        shape: impl Shape,
        stroke: &Stroke,
        paint: impl Into<Paint<'p>>,
    ) {
        self.draw_shape(&shape, Some(stroke), &paint.into());
    }

    /// Fills a circle. Shorthand for [`fill_shape`](Self::fill_shape) with a [`Circle`].
    pub fn fill_circle<'p>(
        &mut self,
        center: impl Position,
        radius: f64,
        paint: impl Into<Paint<'p>>,
    ) {
        self.fill_shape(Circle::new(<(f64, f64)>::from(center.xy()), radius), paint);
    }

    /// Fills `shapes` in order with anti-aliasing, using multiple threads.
    #[track_caller]
    pub fn fill_shapes<'c>(&mut self, shapes: &[impl Shape], colors: impl Into<Colors<'c>>) {
        self.draw_shapes(shapes, None, colors.into().assert_len(shapes.len()));
    }

    /// Strokes `shapes` in order with anti-aliasing, using multiple threads.
    #[track_caller]
    pub fn stroke_shapes<'c>(
        &mut self,
        shapes: &[impl Shape],
        stroke: &Stroke,
        colors: impl Into<Colors<'c>>,
    ) {
        self.draw_shapes(shapes, Some(stroke), colors.into().assert_len(shapes.len()));
    }

    fn draw_shapes(&mut self, shapes: &[impl Shape], stroke: Option<&Stroke>, colors: Colors<'_>) {
        self.draw_bounded(
            shapes,
            SHAPE_COST_NS,
            |i| shape_bounds(&shapes[i], stroke, None),
            |i, band| band.draw_shape(&shapes[i], stroke, &colors.color_at(i).into()),
        );
    }

    pub(crate) fn draw_shape(
        &mut self,
        shape: &dyn Shape,
        stroke: Option<&Stroke>,
        paint: &Paint<'_>,
    ) {
        let fast_path = shape
            .as_box()
            .and_then(|(bounds, radii)| self.try_draw_box(bounds, radii, stroke, paint));
        if fast_path.is_some() || self.clip.is_empty() {
            return;
        }
        let (transform, clip) = (paint.transform.unwrap_or(Affine::IDENTITY), self.clip);
        self.draw_outline(paint, paint.even_odd && stroke.is_none(), |pen| {
            match (stroke, paint.transform) {
                (Some(stroke), _) => {
                    let mut stroker = STROKER.take().unwrap_or_default();
                    stroker.expand_stroke(shape, stroke, transform, clip, pen);
                    STROKER.set(Some(stroker));
                }
                (None, None) => {
                    shape.trace(0.5 * FLATTENING_TOLERANCE, &mut |element| pen.push(element))
                }
                (None, Some(_)) => {
                    let tolerance = 0.5 * FLATTENING_TOLERANCE / transform.spectral_norm();
                    shape.trace(tolerance, &mut |element| pen.push(transform * element));
                }
            }
        });
    }

    /// Fills the path that `draw` emits, in pixel coordinates.
    pub(crate) fn draw_outline(
        &mut self,
        paint: &Paint<'_>,
        even_odd: bool,
        draw: impl FnOnce(&mut Pen<'_>),
    ) {
        let mut outline = OUTLINE.take();
        outline.rebuild(self.clip, draw);
        self.draw_area(&OutlineFill { outline: &outline, even_odd, smooth: paint.smooth }, paint);
        OUTLINE.set(outline);
    }

    /// Analytic fast path for a rounded box. Returns `None` without drawing unless the stroked and
    /// transformed shape is an axis-aligned box that [`NestedBoxes`] supports.
    fn try_draw_box(
        &mut self,
        bounds: kurbo::Rect,
        radii: Vec2,
        stroke: Option<&Stroke>,
        paint: &Paint<'_>,
    ) -> Option<()> {
        let [scale_x, 0.0, 0.0, scale_y, translate_x, translate_y] =
            paint.transform.unwrap_or(Affine::IDENTITY).as_coeffs()
        else {
            return None;
        };
        if !bounds.is_finite() {
            return Some(());
        }
        let bounds = bounds.abs();
        let to_pixel_box = |outset: f64, radii: Vec2| {
            let kurbo::Rect { x0, y0, x1, y1 } = bounds.inflate(outset, outset);
            let transformed = kurbo::Rect::new(
                x0 * scale_x + translate_x,
                y0 * scale_y + translate_y,
                x1 * scale_x + translate_x,
                y1 * scale_y + translate_y,
            );
            let kurbo::Rect { x0, y0, x1, y1 } = transformed.abs();
            let shape = RoundedBox {
                min: [x0, y0],
                max: [x1, y1],
                radii: [radii.x * scale_x.abs(), radii.y * scale_y.abs()],
            };
            Some(shape).filter(|shape| transformed.is_finite() && shape.is_supported())
        };

        let (outer, hole) = match stroke {
            None => (to_pixel_box(0.0, radii)?, None),
            Some(stroke) => {
                let half_width = 0.5 * stroke.width;
                let is_simple_stroke = half_width > 0.0
                    && radii.x == radii.y
                    && stroke.dash_pattern.is_empty()
                    && !bounds.is_zero_area();
                let outer_radius = match stroke.join {
                    _ if !is_simple_stroke => return None,
                    join if radii.x > 0.0 || join == Join::Round => radii.x + half_width,
                    Join::Miter if stroke.miter_limit > std::f64::consts::SQRT_2 => 0.0,
                    _ => return None,
                };
                let has_hole = bounds.width().min(bounds.height()) > stroke.width;
                let hole = if has_hole {
                    Some(to_pixel_box(-half_width, Vec2::splat((radii.x - half_width).max(0.0)))?)
                } else {
                    None
                };
                (to_pixel_box(half_width, Vec2::splat(outer_radius))?, hole)
            }
        };
        let (smooth, pixel_bounds) = (paint.smooth, outer.bounds());
        match hole {
            Some(hole) => self.draw_area(&NestedBoxes { boxes: [outer, hole], smooth }, paint),
            None if outer.is_pixel_aligned_rect() => self.draw_area(&pixel_bounds, paint),
            None => self.draw_area(&NestedBoxes { boxes: [outer], smooth }, paint),
        }
        Some(())
    }
}

/// The estimated time to draw a small shape, in nanoseconds.
pub(crate) const SHAPE_COST_NS: u64 = 400;

/// Returns conservative pixel bounds of `shape` after stroking and transforming.
pub(crate) fn shape_bounds(
    shape: &impl Shape,
    stroke: Option<&Stroke>,
    transform: Option<Affine>,
) -> Rect {
    let stroke_extent = stroke.map_or(0.0, stroke_inflation_radius);
    let bounds = shape
        .as_box()
        .map_or_else(|| shape.bounds(), |(bounds, _)| bounds.abs())
        .inflate(stroke_extent, stroke_extent);
    match transform.map_or(bounds, |transform| transform.transform_rect_bbox(bounds)) {
        // The margin allows for snapping and for curve approximation error.
        kurbo::Rect { x0, y0, x1, y1 }
            if (x1 - x0) + (y1 - y0) < 1e6 && x0 <= x1 && bounds.is_finite() =>
        {
            let margin = 1.0 + 1e-3 * ((x1 - x0) + (y1 - y0));
            Rect::from_rounded_out([x0 - margin, y0 - margin], [x1 + margin, y1 + margin])
        }
        _ => Rect::EVERYTHING,
    }
}
