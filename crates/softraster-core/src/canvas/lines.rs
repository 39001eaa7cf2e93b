//! Aliased lines and polylines.

use super::{Canvas, Colors, Primitive, PrimitiveSource, impl_draw_kernels};
use crate::position::is_finite;
use crate::raster::clip::to_pixel_endpoints;
use crate::raster::line::LineSteps;
use crate::simd::{Simd, Soa, dispatch, soa_struct};
use crate::{BlendMode, Color, Position, Rect};

impl Canvas<'_> {
    /// Draws an aliased line one pixel thick, including both endpoints.
    ///
    /// At each integer along the major axis, the minor coordinate is interpolated exactly between
    /// the two endpoint pixels and rounded to nearest with ties up, so the result is independent of
    /// direction. Nothing is drawn if an endpoint is not finite.
    #[inline]
    pub fn draw_line(&mut self, from: impl Position, to: impl Position, color: Color) {
        let segment @ LinePrimitive { endpoints: [[x0, y0], [x1, y1]], .. } =
            LinePrimitive::new(from, to, color);
        if !segment.overwrites(self.mode) {
            segment.draw(self);
        } else if x0 == x1 {
            self.store_vertical_line(x0, y0.min(y1), y0.max(y1), segment.color);
        } else if self.clip.contains(x0, y0) & self.clip.contains(x1, y1) {
            self.store_unclipped_line(&segment);
        } else {
            segment.draw(self);
        }
    }

    /// Stores the pixels of a line without clipping or blending. The outcodes of both endpoints
    /// must be zero.
    fn store_unclipped_line(&mut self, segment: &LinePrimitive) {
        dispatch!(self.context.level, simd => {
            let LinePrimitive { endpoints, color, .. } = segment.copy_by_scalar_loads();
            let mut canvas = self.blended(BlendMode::Replace);
            LineSteps::from_unclipped_line(endpoints)
                .rasterize(simd, &mut canvas.solid_blitter(simd, color));
        });
    }

    /// Stores the pixels of a vertical line, which needs no DDA. Vertical lines are common in grids
    /// and dense time series.
    fn store_vertical_line(&mut self, x: i32, first: i32, last: i32, color: u32) {
        /// The number of stores made unconditionally, which is faster than a mispredicted loop
        /// exit.
        const UNROLL_LEN: usize = 8;
        let (first, last) = (first.max(self.clip.top), last.min(self.clip.bottom - 1));
        if first > last || !self.clip.contains(x, first) {
            return;
        }
        let (stride, pixel) =
            (self.surface.stride, self.surface.order.swizzle(color).to_le_bytes());
        let (mut offset, end) = (self.surface.offset(x, first), self.surface.offset(x, last));
        let bytes = &mut *self.surface.bytes;
        for _ in 0..((last - first) as usize + 1).div_ceil(UNROLL_LEN) {
            for _ in 0..UNROLL_LEN {
                bytes[offset..offset + 4].copy_from_slice(&pixel);
                offset += std::hint::select_unpredictable(offset < end, stride, 0);
            }
        }
    }

    /// Draws `lines` in order. Equivalent to repeated [`draw_line`](Self::draw_line) calls, but
    /// faster.
    ///
    /// ```
    /// use softraster::{BlendMode, Color, Image};
    ///
    /// let mut image = Image::new(9, 9)?;
    /// image.canvas().draw_lines(&[[(0, 0), (8, 8)], [(0, 8), (8, 0)]], &[Color::RED, Color::BLUE]);
    /// assert_eq!([image[(0, 0)], image[(4, 4)]], [Color::RED, Color::BLUE]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    #[track_caller]
    pub fn draw_lines<'c>(&mut self, lines: &[[impl Position; 2]], colors: impl Into<Colors<'c>>) {
        self.draw_colored_primitives(lines, colors.into(), |&[from, to], [color]| {
            LinePrimitive::new(from, to, color)
        });
    }

    /// Draws an aliased line from each point to the next, painting each joint once.
    ///
    /// A non-finite point breaks the polyline, and an isolated point is drawn as one pixel. If the
    /// last point equals the first, that point is a joint too. With one color per point, a segment
    /// has the color of its end point.
    #[track_caller]
    pub fn draw_polyline<'c>(&mut self, points: &[impl Position], colors: impl Into<Colors<'c>>) {
        let colors = colors.into().assert_len(points.len());
        let is_idempotent =
            matches!(colors, Colors::All(color) if self.mode.overwrites(color.to_packed_rgba()));
        let polyline =
            PolylineSegments { points, colors, is_closed: is_closed(points), is_idempotent };
        self.draw_primitive_source(points.len().div_ceil(POINTS_PER_ITEM), polyline);
    }
}

/// The number of consecutive polyline points that form one batch item, and so are assigned to bands
/// together.
pub(super) const POINTS_PER_ITEM: usize = 16;

struct PolylineSegments<'a, P> {
    points: &'a [P],
    colors: Colors<'a>,
    is_closed: bool,
    /// Whether painting a pixel is idempotent and order-independent: one color that overwrites the
    /// backdrop.
    is_idempotent: bool,
}

impl<P: Position> PrimitiveSource for PolylineSegments<'_, P> {
    type Primitive = LinePrimitive;

    #[inline(always)]
    fn emit(&self, index: usize, mut emit_primitive: impl FnMut(LinePrimitive)) {
        let point_range =
            POINTS_PER_ITEM * index..self.points.len().min(POINTS_PER_ITEM * (index + 1));
        if self.is_idempotent
            && let Some([top, bottom]) = single_column_extent(
                &self.points[point_range.start.saturating_sub(1)..point_range.end],
            )
        {
            return emit_primitive(LinePrimitive::new(top, bottom, self.colors.color_at(0)));
        }
        for i in point_range {
            let (to, color) = (self.points[i], self.colors.color_at(i));
            emit_primitive(match self.points.get(i.wrapping_sub(1)) {
                Some(&from) if is_finite(from) => {
                    LinePrimitive { skip_first: 1, ..LinePrimitive::new(from, to, color) }
                }
                None if self.is_closed => continue,
                _ => LinePrimitive::new(to, to, color),
            });
        }
    }
}

/// Returns the top and bottom pixels of `points` if all lie in one pixel column, as in a dense time
/// series.
#[inline(always)]
fn single_column_extent(points: &[impl Position]) -> Option<[[i32; 2]; 2]> {
    let [column, first_row] = points.first()?.pixel()?;
    let (mut top, mut bottom) = (first_row, first_row);
    for point in points.iter().rev() {
        let [_, y] = point.pixel().filter(|&[x, _]| x == column)?;
        (top, bottom) = (top.min(y), bottom.max(y));
    }
    Some([[column, top], [column, bottom]])
}

/// Returns whether the last point equals the first, and a closing segment paints that pixel.
fn is_closed(points: &[impl Position]) -> bool {
    let [first, .., last] = points else { return false };
    first.xy() == last.xy()
        && points
            .iter()
            .rev()
            .find(|point| point.pixel() != last.pixel())
            .is_some_and(|&point| is_finite(point))
}

soa_struct! {
    /// An aliased line or polyline segment.
    pub(crate) struct LinePrimitive {
        endpoints: [[i32; 2]; 2],
        color: u32,
        /// 1 if the previous segment paints the first pixel, else 0.
        skip_first: u32,
    }
}

impl LinePrimitive {
    const EMPTY: Self = Self { endpoints: [[-1; 2]; 2], color: 0, skip_first: 1 };

    #[inline]
    pub(crate) fn new(from: impl Position, to: impl Position, color: Color) -> Self {
        to_pixel_endpoints(from, to).map_or(Self::EMPTY, |endpoints| Self {
            endpoints,
            color: color.to_packed_rgba(),
            skip_first: 0,
        })
    }
}

impl Primitive for LinePrimitive {
    type Setup = LineSteps;

    #[inline(always)]
    fn inclusive_rows(&self) -> [i32; 2] {
        let [[_, y0], [_, y1]] = self.endpoints;
        [y0.min(y1), y0.max(y1)]
    }

    fn estimate_cost(&self, clip: Rect) -> u64 {
        6 + u64::from(self.setup::<true>(clip).0.count() / 2)
    }

    #[inline(always)]
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> (LineSteps, bool) {
        let mut steps = LineSteps::from_aliased_line(self.endpoints, self.skip_first != 0, clip);
        // Trivial accept: if both outcodes are zero, skip `clip_minor` and the latency of its
        // division.
        let [first, last] = self.inclusive_rows();
        let [[x0, _], [x1, _]] = self.endpoints;
        if !(IS_SINGLE && clip.contains(x0.min(x1), first) && clip.contains(x0.max(x1), last)) {
            steps = steps.clip_minor(clip, 0.0);
        }
        (steps, steps.count() > 0)
    }

    #[inline(always)]
    fn overwrites(&self, mode: BlendMode) -> bool {
        mode.overwrites(self.color)
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, steps: &LineSteps, simd: S, canvas: &mut Canvas<'_>) {
        steps.rasterize(simd, &mut canvas.solid_blitter(simd, self.color));
    }

    impl_draw_kernels!();
}
