//! Markers: round and square points of any size.

use kurbo::Circle;

use super::shapes::{SHAPE_COST_NS, shape_bounds};
use super::{Canvas, Colors, Primitive, impl_draw_kernels};
use crate::raster::Area;
use crate::raster::rounded_box::{NestedBoxes, RoundedBox};
use crate::simd::{Simd, round_ties_even, soa_struct};
use crate::{Color, Paint, Position, Rect};

/// The shape and size of a point. Anti-aliased unless [`aliased`](Self::aliased) is called.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Marker {
    size: f64,
    is_round: bool,
    smooth: bool,
}

impl Marker {
    /// Creates a circular marker with `diameter` in pixels.
    pub const fn round(diameter: f64) -> Self {
        Self { size: diameter, is_round: true, smooth: true }
    }

    /// Creates a square marker with edge length `size` in pixels.
    pub const fn square(size: f64) -> Self {
        Self { size, is_round: false, smooth: true }
    }

    /// Disables anti-aliasing and snaps the marker to the pixel grid, so that all points look
    /// identical. The size is rounded to an integer of at least 1, and a marker of size 1 is the
    /// pixel that contains its position.
    pub const fn aliased(self) -> Self {
        Self { smooth: false, ..self }
    }

    /// Returns the marker's geometry when centered at (`x`, `y`).
    #[inline(always)]
    pub(crate) fn to_box(self, [x, y]: [f64; 2]) -> RoundedBox {
        let size = if self.smooth || self.size <= 0.0 {
            self.size
        } else {
            round_ties_even(self.size.clamp(1.0, f64::MAX)) + 0.0 * self.size
        };
        let min_edge = |center: f64| {
            if self.smooth { center - 0.5 * size } else { (center + (0.5 - 0.5 * size)).floor() }
        };
        let (left, top) = (min_edge(x), min_edge(y));
        RoundedBox {
            min: [left, top],
            max: [left + size, top + size],
            radii: [if self.is_round { 0.5 * size } else { 0.0 }; 2],
        }
    }

    /// Returns conservative pixel bounds of the marker at `center`.
    pub(crate) fn bounds(self, center: [f64; 2]) -> Rect {
        let RoundedBox { min, max, .. } = self.to_box(center);
        shape_bounds(&kurbo::Rect::new(min[0], min[1], max[0], max[1]), None, None)
    }

    /// Returns whether the marker is small enough to draw as a [`MarkerPrimitive`] instead of a
    /// flattened outline.
    pub(crate) fn is_small(self) -> bool {
        self.to_box([0.0; 2]).is_supported()
    }
}

impl Canvas<'_> {
    /// Draws a round or square marker centered at `center`.
    pub fn draw_marker(&mut self, center: impl Position, marker: Marker, color: Color) {
        if marker.is_small() {
            self.draw_primitive(MarkerPrimitive::new(center.xy(), marker, color));
        } else if marker.size > 0.0 {
            let paint = Paint { smooth: marker.smooth, ..color.into() };
            self.draw_shape(&to_circle(marker.to_box(center.xy())), None, &paint);
        }
    }

    /// Draws a marker at each of `centers` in order. Equivalent to repeated
    /// [`draw_marker`](Self::draw_marker) calls, but faster.
    ///
    /// ```
    /// use softraster::{Color, Image, Marker};
    ///
    /// let mut image = Image::new(20, 10)?;
    /// image.canvas().draw_markers(&[(5.0, 5.0), (15.0, 5.0)], Marker::round(2.0), Color::BLUE);
    /// // A quarter of the unit circle.
    /// assert_eq!(image[(4, 4)], Color::BLUE.with_alpha(200));
    /// # Ok::<(), softraster::Error>(())
    /// ```
    #[track_caller]
    pub fn draw_markers<'c>(
        &mut self,
        centers: &[impl Position],
        marker: Marker,
        colors: impl Into<Colors<'c>>,
    ) {
        let colors = colors.into().assert_len(centers.len());
        if marker == Marker::round(1.0).aliased() || marker == Marker::square(1.0).aliased() {
            self.draw_pixels(centers, colors);
        } else if marker.is_small() {
            self.draw_colored_primitives(centers, colors, move |center, [color]| {
                MarkerPrimitive::new(center.xy(), marker, color)
            });
        } else {
            self.draw_bounded(
                centers,
                SHAPE_COST_NS,
                |i| marker.bounds(centers[i].xy()),
                |i, band| band.draw_marker(centers[i], marker, colors.color_at(i)),
            );
        }
    }
}

fn to_circle(RoundedBox { min, radii: [radius, _], .. }: RoundedBox) -> Circle {
    Circle::new((min[0] + radius, min[1] + radius), radius)
}

soa_struct! {
    /// A marker small enough for analytic coverage.
    pub(crate) struct MarkerPrimitive {
        shape: RoundedBox,
        color: u32,
        /// 1 if anti-aliased, else 0.
        smooth: u32,
    }
}

impl MarkerPrimitive {
    #[inline(always)]
    pub(crate) fn new(center: [f64; 2], marker: Marker, color: Color) -> Self {
        Self {
            shape: marker.to_box(center),
            color: color.to_packed_rgba(),
            smooth: marker.smooth.into(),
        }
    }
}

impl Primitive for MarkerPrimitive {
    type Setup = ();

    #[inline(always)]
    fn inclusive_rows(&self) -> [i32; 2] {
        [self.shape.min[1] as i32, self.shape.max[1] as i32]
    }

    fn estimate_cost(&self, clip: Rect) -> u64 {
        2 * self.shape.bounds().estimate_cost(clip)
    }

    #[inline(always)]
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> ((), bool) {
        ((), !self.shape.bounds().intersect(clip).is_empty())
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, (): &(), simd: S, canvas: &mut Canvas<'_>) {
        let area = NestedBoxes { boxes: [self.shape], smooth: self.smooth != 0 };
        area.rasterize(simd, canvas.clip, &mut canvas.solid_blitter(simd, self.color));
    }

    impl_draw_kernels!();
}
