//! Scene items with integer coordinates: pixels, aliased lines and rectangles.

use super::drawable::{Drawable, Parallel};
use crate::canvas::{LinePrimitive, RectPrimitive};
use crate::simd::slice_with_prefetch;
use crate::{Canvas, Color, Rect};

/// One pixel; see [`Canvas::draw_pixel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point2D {
    /// The pixel's column.
    pub x: i32,
    /// The pixel's row.
    pub y: i32,
    /// The color, red by default.
    pub color: Color,
}

impl Point2D {
    /// Creates a red point at (`x`, `y`).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y, color: Color::RED }
    }

    /// Returns the point with its color replaced by `color`.
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

impl Default for Point2D {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl Drawable for Point2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_pixel(self.x, self.y, self.color);
    }

    fn draw_all(points: &[Self], canvas: &mut Canvas<'_>) {
        canvas.draw_loaded_pixels(points.len(), &|range, level, chunk| {
            let points = slice_with_prefetch(points, range).iter();
            chunk.load(level, points.map(|point| ([point.x, point.y], point.color)));
        });
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|point| Rect::from_size(point.x, point.y, 1, 1)))
    }
}

/// An aliased line; see [`Canvas::draw_line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line2D {
    /// The first endpoint, as `[x, y]`.
    pub from: [i32; 2],
    /// The second endpoint, as `[x, y]`.
    pub to: [i32; 2],
    /// The color, red by default.
    pub color: Color,
}

impl Line2D {
    /// Creates a red line between the pixels `from` and `to`, given as tuples, arrays or glam
    /// vectors.
    pub fn new(from: impl Into<[i32; 2]>, to: impl Into<[i32; 2]>) -> Self {
        Self { from: from.into(), to: to.into(), color: Color::RED }
    }

    /// Returns the line with its color replaced by `color`.
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

impl Default for Line2D {
    fn default() -> Self {
        Self::new([0, 0], [0, 0])
    }
}

impl Drawable for Line2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.draw_line(self.from, self.to, self.color);
    }

    fn draw_all(lines: &[Self], canvas: &mut Canvas<'_>) {
        canvas.draw_primitives(lines, |line| LinePrimitive::new(line.from, line.to, line.color));
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|line| Rect::from_corner_pixels(line.from, line.to)))
    }
}

/// A filled rectangle with integer coordinates; see [`Canvas::fill_rect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect2D {
    /// The pixels to fill.
    pub rect: Rect,
    /// The fill color.
    pub color: Color,
}

impl Rect2D {
    /// Creates an item that fills `rect` with `color`.
    pub const fn new(rect: Rect, color: Color) -> Self {
        Self { rect, color }
    }
}

impl Drawable for Rect2D {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.fill_rect(self.rect, self.color);
    }

    fn draw_all(items: &[Self], canvas: &mut Canvas<'_>) {
        canvas.draw_primitives(items, |item| RectPrimitive::new(item.rect, item.color));
    }

    fn parallel() -> Option<Parallel<Self>> {
        Some(Parallel::within(|item| item.rect))
    }
}
