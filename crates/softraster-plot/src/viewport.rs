//! The transform from data to pixels. All coordinates are `f64`, so deep zooms retain precision.

use rayon::prelude::*;
use softraster::Rect;
use softraster::kurbo::Affine;

use crate::batch::Point;
use crate::map_projection::Projector;

/// Values are multiplied by this power of two first. The product is exact, and prevents overflow in
/// the difference of two values and in the product of that difference and a length in pixels.
const PRESCALE: f64 = 1.0 / (1_u64 << 20) as f64;

/// The linear map of one axis, from projected coordinates to pixels:
/// `pixel = pixel_origin + (PRESCALE * value - data_origin) * pixel_span / data_span`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AxisScale {
    /// Multiplied by [`PRESCALE`].
    data_origin: f64,
    /// Multiplied by [`PRESCALE`].
    data_span: f64,
    pixel_origin: f64,
    /// Negative if values decrease as pixel coordinates increase.
    pixel_span: f64,
    /// The value that maps to the exclusive end of the pixel range, and is inset into the last
    /// pixel so that it remains visible. Infinity if there is no such value.
    inclusive_end: f64,
}

impl AxisScale {
    /// Maps the values `[start, end]` to the outer edges of the pixels `start_pixel..end_pixel`.
    pub(crate) fn from_ranges([start, end]: [f64; 2], [start_pixel, end_pixel]: [i32; 2]) -> Self {
        let (data_origin, pixel_span) = (PRESCALE * start, f64::from(end_pixel - start_pixel));
        let data_span = PRESCALE * end - data_origin;
        let (data_span, pixel_span) =
            if data_span < 0.0 { (-data_span, -pixel_span) } else { (data_span, pixel_span) };
        let pixel_origin = start_pixel.into();
        Self { data_origin, data_span, pixel_origin, pixel_span, inclusive_end: end }
    }

    /// Maps `center` to `pixel_center`, and `center + radius` to `pixel_center + pixel_radius`.
    pub(crate) fn from_center(
        center: f64,
        radius: f64,
        pixel_center: f64,
        pixel_radius: f64,
    ) -> Self {
        Self {
            data_origin: PRESCALE * center,
            data_span: PRESCALE * radius,
            pixel_origin: pixel_center,
            pixel_span: pixel_radius,
            inclusive_end: f64::INFINITY,
        }
    }

    /// Multiplies before dividing, so that round values map exactly to pixel boundaries.
    #[inline(always)]
    fn value_to_pixel(&self, value: f64) -> f64 {
        let inset = if value == self.inclusive_end { 1e-7 } else { 0.0 };
        let offset = (PRESCALE * value - self.data_origin) * self.pixel_span / self.data_span;
        self.pixel_origin + offset - inset
    }

    fn pixel_to_prescaled_value(&self, pixel: f64) -> f64 {
        self.data_origin + (pixel - self.pixel_origin) * self.data_span / self.pixel_span
    }

    fn pixel_to_value(&self, pixel: f64) -> f64 {
        (self.pixel_to_prescaled_value(pixel) / PRESCALE).clamp(f64::MIN, f64::MAX)
    }

    /// Magnifies by `factor` about the pixel coordinate `pivot`. Returns `None` if the result would
    /// exceed the range or the precision of `f64`.
    fn zoomed(self, factor: f64, pivot: f64) -> Option<Self> {
        let data_origin = self.pixel_to_prescaled_value(pivot);
        let data_span = self.data_span / factor;
        let units_per_pixel = data_span / self.pixel_span.abs();
        let is_representable = match factor {
            1.0 => true,
            ..1.0 => (0.0..PRESCALE * f64::MAX).contains(&data_span),
            _ => units_per_pixel > (4.0 * f64::EPSILON * data_origin.abs()).max(1e-300),
        };
        is_representable.then_some(Self {
            data_origin,
            data_span,
            pixel_origin: pivot,
            inclusive_end: f64::INFINITY,
            ..self
        })
    }
}

/// A transform from data coordinates to pixels, and the rectangle that the data is clipped to.
///
/// ```
/// use softraster_plot::{SourceFormat, Plot, PlotOptions, Source};
///
/// let source = Source::from_reader("points", SourceFormat::Table, "x,y\n0,0\n8,6".as_bytes());
/// let plot = Plot::load([source], &PlotOptions::default())?;
/// let initial = plot.layout((400, 300));
///
/// // Zoom in on the second point, and redraw.
/// let pivot = initial.viewport().data_to_pixel([8.0, 6.0]);
/// let layout = initial.with_viewport(initial.viewport().zoomed([4.0, 4.0], pivot));
/// let mut image = softraster::Image::new(400, 300)?;
/// let legend = plot.draw_data(&mut image.canvas(), layout.viewport())?;
/// plot.annotate(&mut image.canvas(), &layout, legend.as_ref());
/// assert_eq!(image[(pivot[0] as i32, pivot[1] as i32)].a, 255);
/// # Ok::<(), softraster_plot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub(crate) projector: Projector,
    pub(crate) scales: [AxisScale; 2],
    pub(crate) plot_area: Rect,
    /// Whether all data is known to be inside `plot_area`.
    pub(crate) contains_all_data: bool,
}

impl Viewport {
    /// The rectangle that the data is clipped to, in pixels.
    pub fn plot_area(&self) -> Rect {
        self.plot_area
    }

    /// Whether a pixel position is inside the [plot area](Self::plot_area).
    #[inline(always)]
    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        let Rect { left, top, right, bottom } = self.plot_area;
        (x >= left.into()) & (x < right.into()) & (y >= top.into()) & (y < bottom.into())
    }

    /// Transforms data coordinates to a pixel position.
    #[inline(always)]
    pub fn data_to_pixel(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.projector.project(point);
        [self.scales[0].value_to_pixel(x), self.scales[1].value_to_pixel(y)]
    }

    /// Transforms a pixel position to data coordinates. Longitudes are not wrapped to ±180.
    pub fn pixel_to_data(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let projected = [self.scales[0].pixel_to_value(x), self.scales[1].pixel_to_value(y)];
        self.projector.unproject(projected)
    }

    /// Moves the data by `offset` pixels within the same plot area.
    #[must_use]
    pub fn panned(mut self, offset: [f64; 2]) -> Self {
        self.scales.iter_mut().zip(offset).for_each(|(scale, offset)| scale.pixel_origin += offset);
        Self { contains_all_data: false, ..self }
    }

    /// Magnifies x and y by `factors` about the pixel position `pivot`. Has no effect if a factor
    /// is not positive, or if the result would exceed the range or the precision of `f64`.
    #[must_use]
    pub fn zoomed(self, factors: [f64; 2], pivot: [f64; 2]) -> Self {
        match [0, 1].map(|axis| self.scales[axis].zoomed(factors[axis], pivot[axis])) {
            [Some(x_scale), Some(y_scale)] => {
                Self { scales: [x_scale, y_scale], contains_all_data: false, ..self }
            }
            _ => self,
        }
    }

    /// Returns the transform from the pixels of this viewport to the pixels of the same data in
    /// `target`. A viewer can use it to reproject the previous image until the next one is drawn.
    pub fn transform_to(&self, target: &Self) -> Affine {
        if self == target {
            return Affine::IDENTITY;
        }
        let Rect { left, top, right, bottom } = self.plot_area;
        let [[x0, y0], [x1, y1]] = [[left, top], [right, bottom]].map(|pixel| {
            [0, 1].map(|axis| {
                let value = self.scales[axis].pixel_to_value(pixel[axis].into());
                target.scales[axis].value_to_pixel(value)
            })
        });
        let scale_x = (x1 - x0) / f64::from(right - left);
        let scale_y = (y1 - y0) / f64::from(bottom - top);
        Affine::translate((x0, y0))
            * Affine::scale_non_uniform(scale_x, scale_y)
            * Affine::translate((-f64::from(left), -f64::from(top)))
    }

    /// The viewport for data that is already in pixel coordinates.
    pub(crate) fn identity(plot_area: Rect) -> Self {
        let scales = [AxisScale::from_center(0.0, 1.0, 0.0, 1.0); 2];
        Self { projector: Projector::default(), scales, plot_area, contains_all_data: false }
    }

    /// Replaces the contents of `positions` with the pixel positions of `points`.
    pub(crate) fn transform_points(&self, points: &[Point], positions: &mut Vec<Point>) {
        let viewport = *self;
        if self.projector.is_expensive() {
            let points = points.par_iter().with_min_len(2048);
            points.map(|&point| self.data_to_pixel(point)).collect_into_vec(positions);
        } else {
            positions.clear();
            positions.extend(points.iter().map(move |&point| viewport.data_to_pixel(point)));
        }
    }

    /// Transforms a `value` on `axis` to a pixel coordinate. Longitudes are not wrapped.
    pub(crate) fn value_to_pixel(&self, axis: usize, value: f64) -> f64 {
        let projected = if axis == 0 { value } else { self.projector.project([0.0, value])[1] };
        self.scales[axis].value_to_pixel(projected)
    }

    /// The `[min, max]` of the values on `axis` that are inside the plot area.
    pub(crate) fn visible_range(&self, axis: usize) -> [f64; 2] {
        let Rect { left, top, right, bottom } = self.plot_area;
        [[left, bottom], [right, top]].map(|pixel| self.pixel_to_data(pixel.map(f64::from))[axis])
    }

    /// The viewport that draws the data as if `offset` were added to each x.
    pub(crate) fn with_x_offset(mut self, offset: f64) -> Self {
        self.scales[0].data_origin -= PRESCALE * offset;
        self.scales[0].inclusive_end -= offset;
        self
    }
}
