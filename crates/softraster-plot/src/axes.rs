//! The border of the plot area, the ticks and the axis titles.

use softraster::{Align, Anchor, Canvas, Image, Rect, TextStyle, Theme};

use crate::Viewport;
use crate::coordinate_system::CoordinateSystem;
use crate::ticks::{Notation, Tick};

const TICK_LENGTH_EM: f64 = 0.35;
const LABEL_GAP_EM: f64 = 0.3;
const LINE_HEIGHT_EM: f64 = 1.4;
const PADDING_EM: f64 = 1.2;
/// The minimum distance between ticks on the x axis and on the y axis.
const MIN_TICK_SPACING_EM: [f64; 2] = [5.0, 3.5];
/// The opacity of borders and tick marks.
pub(crate) const LINE_ALPHA: u8 = 150;

#[derive(Clone, Debug)]
pub(crate) struct Axes {
    /// The style of all labels, including those of the legend.
    pub(crate) style: TextStyle,
    notations: [Notation; 2],
    titles: [String; 2],
}

impl Axes {
    pub(crate) fn new(
        theme: &Theme,
        coordinates: &CoordinateSystem,
        (width, height): (u32, u32),
    ) -> Self {
        let font_size = (f64::from(width) / 80.0).min(f64::from(height) / 55.0).round().max(10.0);
        Self {
            style: theme.text_style(font_size),
            notations: coordinates.notations,
            titles: coordinates.axis_titles.clone(),
        }
    }

    fn em_to_pixels(&self, em: f64) -> i32 {
        (em * self.style.size).round() as i32
    }

    /// The padding at the edges of the image, in pixels.
    pub(crate) fn padding(&self) -> i32 {
        self.em_to_pixels(PADDING_EM)
    }

    /// The height in pixels of the x axis: ticks, labels, title and padding.
    pub(crate) fn x_axis_height(&self) -> i32 {
        self.x_labels_height() + self.title_height(0) + self.padding()
    }

    /// The width in pixels of the y axis: ticks, labels, title and padding.
    pub(crate) fn y_axis_width(&self, viewport: &Viewport) -> i32 {
        self.y_labels_width(&self.layout_ticks(viewport, 1)) + self.title_height(1) + self.padding()
    }

    fn title_height(&self, axis: usize) -> i32 {
        let height = self.em_to_pixels(LABEL_GAP_EM + LINE_HEIGHT_EM);
        if self.titles[axis].is_empty() { 0 } else { height }
    }

    /// The distance from the plot area to the tick labels, in pixels.
    fn label_offset(&self) -> i32 {
        self.em_to_pixels(TICK_LENGTH_EM + LABEL_GAP_EM)
    }

    fn x_labels_height(&self) -> i32 {
        let line_count = if self.notations[0] == Notation::Date { 2.0 } else { 1.0 };
        self.em_to_pixels(TICK_LENGTH_EM + LABEL_GAP_EM + LINE_HEIGHT_EM * line_count)
    }

    fn y_labels_width(&self, ticks: &[(f64, Tick)]) -> i32 {
        let widths = ticks.iter().map(|(_, tick)| self.style.measure(&tick.label).width);
        widths.fold(0.0, f64::max).ceil() as i32 + self.label_offset()
    }

    /// Returns the ticks of `axis` with their pixel coordinates. Reduces their number until the
    /// labels do not overlap.
    fn layout_ticks(&self, viewport: &Viewport, axis: usize) -> Vec<(f64, Tick)> {
        let length = f64::from([viewport.plot_area.width(), viewport.plot_area.height()][axis]);
        let label_extent = |tick: &Tick| {
            let size = self.style.measure(&tick.label);
            [size.width + self.style.size, size.height][axis]
        };
        let mut max_intervals =
            (length / (MIN_TICK_SPACING_EM[axis] * self.style.size)).clamp(3.0, 40.0);
        loop {
            let ticks =
                self.notations[axis].generate_ticks(viewport.visible_range(axis), max_intervals);
            let locate = |tick: Tick| (viewport.value_to_pixel(axis, tick.value), tick);
            let ticks = Vec::from_iter(ticks.into_iter().map(locate));
            let labels_overlap = ticks.array_windows().any(|[(pixel_a, a), (pixel_b, b)]| {
                (pixel_a - pixel_b).abs() < label_extent(a).midpoint(label_extent(b))
            });
            if !labels_overlap || max_intervals < 1.0 {
                return ticks;
            }
            max_intervals /= 1.3;
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas<'_>, viewport: &Viewport) {
        draw_border(canvas, viewport.plot_area, &self.style);
        self.draw_x_axis(canvas, viewport);
        self.draw_y_axis(canvas, viewport);
    }

    fn draw_x_axis(&self, canvas: &mut Canvas<'_>, viewport: &Viewport) {
        let Rect { left, right, bottom, .. } = viewport.plot_area;
        let (line_width, tick_length) =
            (compute_line_width(&self.style), self.em_to_pixels(TICK_LENGTH_EM));
        let style = self.style.clone().with_align(Align::Center);
        for (x, Tick { label, .. }) in self.layout_ticks(viewport, 0) {
            let (column, row) =
                ((x as i32).clamp(left, right - 1) - line_width / 2, bottom + line_width);
            let tick_rect = Rect::new(column, row, column + line_width, row + tick_length);
            canvas.fill_rect(tick_rect, style.color.with_alpha(LINE_ALPHA));
            // Shift a label inward if it would extend past the edge of the image.
            let half_width = 0.5 * style.measure(&label).width + 1.0;
            let x = x.min(f64::from(canvas.width()) - half_width).max(half_width);
            canvas.draw_text(&label, (x, (bottom + self.label_offset()).into()), &style);
        }
        let title = ellipsize(&self.titles[0], &style, viewport.plot_area.width().into());
        let title_top = bottom + self.x_labels_height() + self.em_to_pixels(LABEL_GAP_EM);
        canvas.draw_text(&title, (left.midpoint(right), title_top), &style);
    }

    fn draw_y_axis(&self, canvas: &mut Canvas<'_>, viewport: &Viewport) {
        let Rect { left, top, bottom, .. } = viewport.plot_area;
        let (line_width, tick_length) =
            (compute_line_width(&self.style), self.em_to_pixels(TICK_LENGTH_EM));
        let style = self.style.clone().with_align(Align::Right).with_anchor(Anchor::Middle);
        let ticks = self.layout_ticks(viewport, 1);
        for (y, Tick { label, .. }) in &ticks {
            let (column, row) =
                (left - line_width, (*y as i32).clamp(top, bottom - 1) - line_width / 2);
            let tick_rect = Rect::new(column - tick_length, row, column, row + line_width);
            canvas.fill_rect(tick_rect, style.color.with_alpha(LINE_ALPHA));
            canvas.draw_text(label, (f64::from(column - self.label_offset()), *y), &style);
        }
        let title_offset = self.title_height(1) + self.em_to_pixels(LABEL_GAP_EM);
        let title_left = left - self.y_labels_width(&ticks) - title_offset;
        draw_vertical_text(canvas, &self.titles[1], title_left, viewport.plot_area, &self.style);
    }
}

/// Returns the width in pixels of borders and tick marks, in proportion to the font size.
fn compute_line_width(style: &TextStyle) -> i32 {
    ((style.size / 16.0).round() as i32).max(1)
}

/// Draws a border immediately outside `inner`.
pub(crate) fn draw_border(canvas: &mut Canvas<'_>, inner: Rect, style: &TextStyle) {
    let (Rect { left, top, right, bottom }, width) = (inner, compute_line_width(style));
    for edge in [
        Rect::new(left - width, top - width, right + width, top),
        Rect::new(left - width, bottom, right + width, bottom + width),
        Rect::new(left - width, top, left, bottom),
        Rect::new(right, top, right + width, bottom),
    ] {
        canvas.fill_rect(edge, style.color.with_alpha(LINE_ALPHA));
    }
}

/// Draws `text` rotated 90 degrees counterclockwise, with its left edge at `left`, vertically
/// centered on `reference` and ellipsized to the height of `reference`.
pub(crate) fn draw_vertical_text(
    canvas: &mut Canvas<'_>,
    text: &str,
    left: i32,
    reference: Rect,
    style: &TextStyle,
) {
    let text = ellipsize(text, style, reference.height().into());
    let size = style.measure(&text);
    let (width, height) = (size.width.ceil() as u32, size.height.ceil() as u32);
    let (Ok(mut horizontal), Ok(mut rotated)) =
        (Image::new(width, height), Image::new(height, width))
    else {
        return;
    };
    horizontal.canvas().draw_text(&text, (0, 0), style);
    for (row, x) in rotated.rows_mut().zip((0..width as i32).rev()) {
        row.iter_mut().zip(0..).for_each(|(pixel, y)| *pixel = horizontal[(x, y)]);
    }
    let top = reference.top.midpoint(reference.bottom) - width as i32 / 2;
    canvas.draw_image(&rotated, (left, top));
}

/// Returns the first 120 characters of `text` with control characters replaced by spaces, and
/// truncated with an ellipsis if wider than `max_width` pixels.
pub(crate) fn ellipsize(text: &str, style: &TextStyle, max_width: f64) -> String {
    let sanitize = |character: char| if character.is_control() { ' ' } else { character };
    let mut line: String = text.chars().take(120).map(sanitize).collect();
    if style.measure(&line).width <= max_width {
        return line;
    }
    while line.pop().is_some() && style.measure(&format!("{line}…")).width > max_width {}
    line + "…"
}
