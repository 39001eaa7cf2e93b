//! Dividing an image among the title, the axes, the legend and the plot area.

use softraster::{Image, Rect};

use crate::axes::Axes;
use crate::ticks::Notation;
use crate::viewport::AxisScale;
use crate::{Plot, Viewport};

/// The margin around fitted data, as a fraction of the smaller dimension of the available area.
const MARGIN_FRACTION: f64 = 0.04;
/// Axes are omitted if they would leave less than this width or height for the data, in pixels.
const MIN_PLOT_DIMENSION: u32 = 48;

/// The arrangement of a [`Plot`] in an image of one size, returned by [`Plot::layout`].
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) viewport: Viewport,
    available_area: Rect,
    /// `None` if neither the axes nor the legend are drawn.
    pub(crate) axes: Option<Axes>,
}

impl Layout {
    /// The transform from data to pixels.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The rectangle that the title, the axes and the legend leave for the data. The plot area is
    /// smaller if the data has a fixed aspect ratio.
    pub fn available_area(&self) -> Rect {
        self.available_area
    }

    /// Returns the layout for a panned or zoomed `viewport`. The plot area becomes the entire
    /// available area, minus any additional width that the new y tick labels need.
    #[must_use]
    pub fn with_viewport(&self, viewport: Viewport) -> Self {
        let area = self.available_area;
        let mut viewport = Viewport { plot_area: area, contains_all_data: false, ..viewport };
        let gutter = self.axes.as_ref().map_or(0, |axes| axes.y_axis_width(&viewport));
        viewport.plot_area.left = gutter.min(area.right - 1).max(area.left);
        Self { viewport, ..self.clone() }
    }
}

impl Plot {
    /// Computes the layout that [`render`](Self::render) uses for `(width, height)` pixels. Each
    /// dimension is clamped to [`Image::MAX_SIDE`].
    pub fn layout(&self, (width, height): (u32, u32)) -> Layout {
        let size @ (width, height) = (width.min(Image::MAX_SIDE), height.min(Image::MAX_SIDE));
        let image_area = Rect::from_size(0, 0, width, height);
        let without_axes =
            |available_area, viewport| Layout { viewport, available_area, axes: None };
        if self.options.pixel_coordinates {
            return without_axes(image_area, Viewport::identity(image_area));
        }
        let content_area = self.content_area(size);
        if self.options.show_axes
            && let Some(layout) = self.layout_with_axes(content_area, size)
        {
            return layout;
        }
        match self.options.bounds {
            Some(_) if !self.options.show_axes => {
                without_axes(image_area, self.stretch_bounds(image_area))
            }
            Some(_) => without_axes(content_area, self.fit_bounds(content_area)),
            None => without_axes(content_area, self.fit_data(content_area, false)),
        }
    }

    /// The part of an image of `size` that is below the title.
    pub(crate) fn content_area(&self, size @ (width, height): (u32, u32)) -> Rect {
        Rect::new(0, self.options.theme.title_height(size) as i32, width as i32, height as i32)
    }

    /// Returns `None` if `content_area` is too small for axes.
    fn layout_with_axes(&self, content_area: Rect, size: (u32, u32)) -> Option<Layout> {
        let axes = Axes::new(&self.options.theme, &self.coordinates, size);
        let legend_width =
            self.legend.as_ref().map(|legend| legend.width(&axes.style, content_area));
        let mut available_area = Rect {
            left: content_area.left,
            top: content_area.top + axes.padding(),
            right: content_area.right - legend_width.unwrap_or(2 * axes.padding()),
            bottom: content_area.bottom - axes.x_axis_height(),
        };
        // Fixed-point iteration: the y tick labels depend on the plot area, and the plot area
        // depends on their width. Each iteration widens the gutter, so the loop terminates.
        loop {
            if available_area.width().min(available_area.height()) < MIN_PLOT_DIMENSION {
                return None;
            }
            let viewport = match self.options.bounds {
                Some(_) => self.fit_bounds(available_area),
                None => self.fit_data(available_area, true),
            };
            let gutter = axes.y_axis_width(&viewport);
            if gutter <= available_area.left {
                return Some(Layout { viewport, available_area, axes: Some(axes) });
            }
            available_area.left = gutter;
        }
    }

    /// Maps the requested bounds exactly to the edges of `plot_area`.
    fn stretch_bounds(&self, plot_area: Rect) -> Viewport {
        let [x_range, [bottom, top]] = self.coordinates.ranges;
        let scales = [
            AxisScale::from_ranges(x_range, [plot_area.left, plot_area.right]),
            AxisScale::from_ranges([top, bottom], [plot_area.top, plot_area.bottom]),
        ];
        let projector = self.coordinates.projector;
        Viewport { projector, scales, plot_area, contains_all_data: false }
    }

    /// Maps the requested bounds to the largest centered part of `area` that has their aspect
    /// ratio, or to all of `area` if the aspect ratio is not fixed.
    fn fit_bounds(&self, area: Rect) -> Viewport {
        let Some(unit_aspect) = self.coordinates.unit_aspect else {
            return self.stretch_bounds(area);
        };
        let [x_radius, y_radius] = self.coordinates.ranges.map(compute_radius);
        let aspect_ratio = unit_aspect * x_radius / y_radius;
        let (width, height) = (f64::from(area.width()), f64::from(area.height()));
        let size = [width.min(height * aspect_ratio), height.min(width / aspect_ratio)];
        self.stretch_bounds(center_rect(area, size))
    }

    /// Fits all data into `area`, with a margin that includes the radius of the outermost marks.
    /// With `shrink_to_fit`, the plot area excludes what a fixed aspect ratio leaves empty.
    fn fit_data(&self, area: Rect, shrink_to_fit: bool) -> Viewport {
        let (coordinates, size) = (&self.coordinates, [area.width(), area.height()].map(f64::from));
        let mark_size = self.options.point_size.or(self.options.line_width).unwrap_or_default();
        let margin = MARGIN_FRACTION * size[0].min(size[1]) + 0.5 * mark_size;
        let mut pixel_radii =
            size.map(|length| (0.5 * length - margin).max(0.25 * length).floor().max(0.25));
        let center = coordinates.ranges.map(|[min, max]| min.midpoint(max));
        let mut radii = coordinates.ranges.map(compute_radius);

        // Any scale fits an axis whose values are all equal. This radius gives it several ticks.
        let fallback_radius = |axis: usize| match coordinates.notations[axis] {
            Notation::Date => 86_400.0,
            _ if center[axis] == 0.0 => 1.0,
            Notation::Number | Notation::Year => 0.1 * center[axis].abs(),
            _ => 0.5,
        };
        let is_degenerate = radii.map(|radius| radius < 1e-300);
        let mut plot_area = area;
        if let Some(unit_aspect) = coordinates.unit_aspect {
            if is_degenerate == [true; 2] {
                radii = [fallback_radius(1); 2];
            }
            // Distances are in y units, because `unit_aspect` corrects only x.
            let distances = [unit_aspect * radii[0], radii[1]];
            let units_per_pixel =
                (distances[0] / pixel_radii[0]).max(distances[1] / pixel_radii[1]);
            if shrink_to_fit {
                let fitted_size = [0, 1].map(|axis| {
                    let length = 2.0 * (distances[axis] / units_per_pixel + margin);
                    length.clamp(size[axis] / 3.0, size[axis])
                });
                plot_area = center_rect(area, fitted_size);
            }
            (radii, pixel_radii) = ([units_per_pixel / unit_aspect, units_per_pixel], [1.0; 2]);
        } else {
            radii = [0, 1]
                .map(|axis| if is_degenerate[axis] { fallback_radius(axis) } else { radii[axis] });
        }

        // The data is centered on a pixel center, so that a constant series covers one pixel row.
        let Rect { left, top, right, bottom } = plot_area;
        let pixel_center =
            [left.midpoint(right), top.midpoint(bottom)].map(|pixel| f64::from(pixel) + 0.5);
        let scales = [
            AxisScale::from_center(center[0], radii[0], pixel_center[0], pixel_radii[0]),
            AxisScale::from_center(center[1], radii[1], pixel_center[1], -pixel_radii[1]),
        ];
        Viewport { projector: coordinates.projector, scales, plot_area, contains_all_data: true }
    }
}

/// Returns `(max - min) / 2` without overflow.
fn compute_radius([min, max]: [f64; 2]) -> f64 {
    max.midpoint(-min)
}

/// Returns a rectangle of `size`, rounded to at least one pixel, centered in `area`.
fn center_rect(area: Rect, size: [f64; 2]) -> Rect {
    let [width, height] = size.map(|length| (length.round() as u32).max(1));
    let [dx, dy] = [area.width().saturating_sub(width), area.height().saturating_sub(height)];
    Rect::from_size(area.left + dx as i32 / 2, area.top + dy as i32 / 2, width, height)
}
