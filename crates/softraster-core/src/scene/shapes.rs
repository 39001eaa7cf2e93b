//! Scene items with subpixel coordinates: lines, markers, triangles, shapes, sprites and text.

use kurbo::{Affine, Stroke};

use super::drawable::{Drawable, Parallel};
use crate::canvas::{MarkerPrimitive, SmoothLinePrimitive, TrianglePrimitive, shape_bounds};
use crate::{Canvas, Color, Marker, Mesh2D, Paint, Polyline, Position, Rect, Shape, Texture};

/// An anti-aliased line one pixel wide; see [`Canvas::draw_smooth_line`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmoothLine2D {
    /// The first endpoint.
    pub from: [f64; 2],
    /// The second endpoint.
    pub to: [f64; 2],
    /// The color.
    pub color: Color,
}

impl SmoothLine2D {
    /// Creates a line between the points `from` and `to`.
    pub fn new(from: impl Position, to: impl Position, color: Color) -> Self {
        Self { from: from.xy(), to: to.xy(), color }
    }
}

/// Returns conservative bounds of a hairline through `points`.
fn hairline_bounds(points: &[[f64; 2]]) -> Rect {
    shape_bounds(&Polyline(points), Some(&Stroke::new(2.0)), None)
}

impl Drawable for SmoothLine2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_smooth_line(self.from, self.to, self.color);
    }

    fn draw_all(lines: &[Self], canvas: &mut Canvas<'_>) {
        canvas.draw_primitives(lines, |line| {
            SmoothLinePrimitive::new([line.from, line.to], line.color)
        });
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|line| hairline_bounds(&[line.from, line.to])))
    }
}

/// A polyline one pixel wide; see [`Canvas::draw_smooth_polyline`] and [`Canvas::draw_polyline`].
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline2D {
    /// The vertices, in order.
    pub points: Vec<[f64; 2]>,
    /// The color.
    pub color: Color,
    /// Enables anti-aliasing.
    pub smooth: bool,
}

impl Polyline2D {
    /// Creates an anti-aliased polyline through `points`.
    pub fn new(points: impl IntoIterator<Item = impl Position>, color: Color) -> Self {
        Self { points: points.into_iter().map(Position::xy).collect(), color, smooth: true }
    }
}

impl Drawable for Polyline2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        if self.smooth {
            canvas.draw_smooth_polyline(&self.points, self.color);
        } else {
            canvas.draw_polyline(&self.points, self.color);
        }
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|polyline| hairline_bounds(&polyline.points)))
    }
}

/// A round or square marker; see [`Canvas::draw_marker`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker2D {
    /// The center of the marker.
    pub center: [f64; 2],
    /// The shape and size of the marker.
    pub marker: Marker,
    /// The color.
    pub color: Color,
}

impl Marker2D {
    /// Creates a marker centered at `center`.
    pub fn new(center: impl Position, marker: Marker, color: Color) -> Self {
        Self { center: center.xy(), marker, color }
    }
}

impl Drawable for Marker2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_marker(self.center, self.marker, self.color);
    }

    fn draw_all(points: &[Self], canvas: &mut Canvas<'_>) {
        for run in points.split_inclusive(|point| !point.marker.is_small()) {
            let (small, large) =
                run.split_at(run.len() - usize::from(!run[run.len() - 1].marker.is_small()));
            canvas.draw_primitives(small, |point| {
                MarkerPrimitive::new(point.center, point.marker, point.color)
            });
            large.iter().for_each(|point| point.draw(canvas));
        }
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|point| point.marker.bounds(point.center)))
    }
}

/// An aliased triangle; see [`Canvas::fill_triangle`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle2D {
    /// The vertices, in either winding order.
    pub vertices: [[f64; 2]; 3],
    /// The color of each vertex.
    pub colors: [Color; 3],
}

impl Triangle2D {
    /// Creates a triangle with a uniform color.
    pub fn new(vertices: [impl Position; 3], color: Color) -> Self {
        Self { vertices: vertices.map(Position::xy), colors: [color; 3] }
    }

    /// Returns the triangle with the per-vertex colors `colors`.
    #[must_use]
    pub fn with_colors(self, colors: [Color; 3]) -> Self {
        Self { colors, ..self }
    }
}

impl Drawable for Triangle2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.fill_triangle(self.vertices, &self.colors);
    }

    fn draw_all(triangles: &[Self], canvas: &mut Canvas<'_>) {
        canvas.draw_primitives(triangles, |triangle| {
            TrianglePrimitive::new(triangle.vertices, triangle.colors)
        });
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|triangle| shape_bounds(&triangle.vertices, None, None)))
    }
}

impl Drawable for Mesh2D<'static> {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_mesh(self);
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(Self::bounds))
    }
}

/// A filled or stroked [`Shape`]; see [`Canvas::fill_shape`] and [`Canvas::stroke_shape`].
///
/// ```
/// use softraster::kurbo::Circle;
/// use softraster::{Color, Scene, Shape2D};
///
/// let mut scene = Scene::new();
/// let ball = scene.add(Shape2D::filled(Circle::new((50.0, 50.0), 8.0), Color::WHITE));
/// scene[ball].shape.center.x += 2.5;
/// ```
#[derive(Clone, Debug)]
pub struct Shape2D<S> {
    /// The geometry.
    pub shape: S,
    /// The stroke style, or `None` to fill the shape.
    pub stroke: Option<Stroke>,
    /// The paint for the fill or stroke.
    pub paint: Paint<'static>,
}

impl<S> Shape2D<S> {
    /// Creates an item that fills `shape` with `paint`.
    pub fn filled(shape: S, paint: impl Into<Paint<'static>>) -> Self {
        Self { shape, stroke: None, paint: paint.into() }
    }

    /// Creates an item that strokes the outline of `shape` with `stroke` and `paint`.
    pub fn stroked(shape: S, stroke: Stroke, paint: impl Into<Paint<'static>>) -> Self {
        Self { shape, stroke: Some(stroke), paint: paint.into() }
    }
}

impl<S: Shape + 'static> Drawable for Shape2D<S> {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_shape(&self.shape, self.stroke.as_ref(), &self.paint);
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|item| {
            shape_bounds(&item.shape, item.stroke.as_ref(), item.paint.transform)
        }))
    }
}

/// An image; see [`Canvas::draw_image_transformed`].
#[derive(Clone, Debug)]
pub struct Sprite2D {
    /// The image and its sampling options.
    pub texture: Texture<'static>,
    /// The transform from texture pixels to canvas pixels.
    pub transform: Affine,
}

impl Sprite2D {
    /// Creates an unscaled sprite with its top-left corner at `position`.
    pub fn new(texture: impl Into<Texture<'static>>, position: impl Position) -> Self {
        Self {
            texture: texture.into(),
            transform: Affine::translate(<(f64, f64)>::from(position.xy())),
        }
    }
}

impl Drawable for Sprite2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_image_transformed(&self.texture, self.transform);
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|Self { texture, transform }| {
            shape_bounds(
                &Rect::from_size(0, 0, texture.width(), texture.height()),
                None,
                Some(*transform),
            )
        }))
    }
}

/// Text; see [`Canvas::draw_text`].
#[cfg(feature = "text")]
#[derive(Clone, Debug)]
pub struct Text2D {
    /// The text, which may contain multiple lines.
    pub text: String,
    /// The reference point for the style's alignment and anchor.
    pub position: [f64; 2],
    /// The font, size, color and alignment.
    pub style: crate::TextStyle,
}

#[cfg(feature = "text")]
impl Text2D {
    /// Creates an item that draws `text` at `position` in `style`.
    pub fn new(text: impl Into<String>, position: impl Position, style: crate::TextStyle) -> Self {
        Self { text: text.into(), position: position.xy(), style }
    }
}

#[cfg(feature = "text")]
impl Drawable for Text2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_text(&self.text, self.position, &self.style);
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|label| label.style.bounds(&label.text, label.position[1])))
    }
}
