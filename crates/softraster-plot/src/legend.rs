//! The legend to the right of the plot area: a list of swatches or a colorbar.

use std::cmp::Ordering;

use softraster::{Anchor, Canvas, Color, Rect, TextStyle};

use crate::axes::{LINE_ALPHA, draw_border, draw_vertical_text, ellipsize};
use crate::ticks::Notation;

const GAP_EM: f64 = 1.0;
const COLORBAR_WIDTH_EM: f64 = 1.1;
const ROW_HEIGHT_EM: f64 = 1.4;
const SWATCH_SIZE_EM: f64 = 0.8;
const MAX_LABEL_WIDTH_EM: f64 = 14.0;
/// Reserves the width of the count labels, because layout precedes counting.
const WIDEST_COUNT_LABEL: &str = "8888M";

/// The legend of a plot, returned by [`Plot::draw_data`](crate::Plot::draw_data) and drawn by
/// [`Plot::annotate`](crate::Plot::annotate).
#[derive(Clone, Debug)]
pub struct Legend {
    pub(crate) title: String,
    pub(crate) key: LegendKey,
}

#[derive(Clone, Debug)]
pub(crate) enum LegendKey {
    /// Labels and their colors, in order of descending frequency.
    Swatches(Vec<(String, Color)>),
    /// A colorbar on which the colors of `ramp` divide `range` evenly.
    Continuous { ramp: Vec<Color>, range: [f64; 2], notation: Notation },
    /// A colorbar with the minimum count of each color. Empty until the density is computed.
    Counts(Vec<(u64, Color)>),
}

impl Legend {
    /// The width of the legend in pixels. `content_area` is the part of the image below the title.
    pub(crate) fn width(&self, style: &TextStyle, content_area: Rect) -> i32 {
        let em = style.size;
        let width = match &self.key {
            LegendKey::Swatches(swatches) => {
                let grid = SwatchGrid::new(swatches, style, content_area);
                let column_count = grid.entries.len().div_ceil(grid.row_count);
                let title = ellipsize(&self.title, style, MAX_LABEL_WIDTH_EM * em);
                (grid.column_width * column_count as f64)
                    .max(style.measure(&title).width + GAP_EM * em)
            }
            _ => {
                self.colorbar_labels_width(style)
                    + (COLORBAR_WIDTH_EM + ROW_HEIGHT_EM + 1.6 * GAP_EM) * em
            }
        };
        (width + GAP_EM * em).ceil() as i32
    }

    /// The first 100 swatch labels and the title, for checking glyph coverage.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let swatches =
            if let LegendKey::Swatches(swatches) = &self.key { &swatches[..] } else { &[] };
        swatches.iter().take(100).map(|(label, _)| &**label).chain([&*self.title])
    }

    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        style: &TextStyle,
        plot_area: Rect,
        content_area: Rect,
    ) {
        let left = plot_area.right + (GAP_EM * style.size) as i32;
        let bar = Rect { left, right: left + (COLORBAR_WIDTH_EM * style.size) as i32, ..plot_area };
        match &self.key {
            LegendKey::Swatches(swatches) => {
                let grid = SwatchGrid::new(swatches, style, content_area);
                grid.draw(canvas, style, &self.title, [left, plot_area.top], content_area);
            }
            LegendKey::Continuous { ramp, .. } => self.draw_colorbar(canvas, style, ramp, bar),
            LegendKey::Counts(key) if key.is_empty() => {}
            LegendKey::Counts(key) => {
                let ramp = Vec::from_iter(key.iter().map(|&(_, color)| color));
                self.draw_colorbar(canvas, style, &ramp, bar);
            }
        }
    }

    fn draw_colorbar(&self, canvas: &mut Canvas<'_>, style: &TextStyle, ramp: &[Color], bar: Rect) {
        for (row_from_bottom, y) in (bar.top..bar.bottom).rev().enumerate() {
            let color = ramp[row_from_bottom * ramp.len() / bar.height() as usize];
            canvas.fill_rect(Rect { top: y, bottom: y + 1, ..bar }, color);
        }
        draw_border(canvas, bar, style);

        let (em, label_style) = (style.size, style.clone().with_anchor(Anchor::Middle));
        // Labels are drawn from the bottom up, skipping any that would overlap the previous one.
        let mut previous_top = f64::INFINITY;
        for (fraction, label) in self.generate_colorbar_labels() {
            let y = f64::from(bar.bottom) - fraction * f64::from(bar.height());
            let half_height = 0.5 * style.measure(&label).height;
            if y + half_height <= previous_top {
                let x = f64::from(bar.right) + 0.5 * GAP_EM * em;
                canvas.draw_text(&label, (x, y), &label_style);
                let row = (y as i32).clamp(bar.top, bar.bottom - 1);
                let tick_rect = Rect::from_size(bar.right, row, (0.3 * em) as u32, 1);
                canvas.fill_rect(tick_rect, style.color.with_alpha(LINE_ALPHA));
                previous_top = y - half_height;
            }
        }
        let title_left =
            f64::from(bar.right) + self.colorbar_labels_width(style) + 0.8 * GAP_EM * em;
        draw_vertical_text(canvas, &self.title, title_left as i32, bar, style);
    }

    /// Returns the labels from the bottom up, each with its fraction of the colorbar's height.
    fn generate_colorbar_labels(&self) -> Vec<(f64, String)> {
        match self.key {
            LegendKey::Continuous { range: [min, max], notation, .. } if min == max => {
                vec![(0.5, notation.format_value(min, 1e-3 * min.abs().clamp(1e-3, 1e3)))]
            }
            LegendKey::Continuous { range, notation, .. } => {
                let ticks = notation.generate_ticks(range, 9.0).into_iter();
                ticks.map(|tick| (normalize_value(tick.value, range), tick.label)).collect()
            }
            LegendKey::Counts(ref key) => generate_count_labels(key),
            LegendKey::Swatches(_) => Vec::new(),
        }
    }

    fn colorbar_labels_width(&self, style: &TextStyle) -> f64 {
        if let LegendKey::Counts(_) = self.key {
            return style.measure(WIDEST_COUNT_LABEL).width;
        }
        let labels = self.generate_colorbar_labels();
        labels.iter().map(|(_, label)| style.measure(label).width).fold(0.0, f64::max)
    }
}

/// Inverse lerp: maps `min` to 0 and `max` to 1, and everything to 0.5 if `min == max`. The
/// operands are halved so that their differences cannot overflow.
pub(crate) fn normalize_value(value: f64, [min, max]: [f64; 2]) -> f64 {
    if min < max { (0.5 * value - 0.5 * min) / (0.5 * max - 0.5 * min) } else { 0.5 }
}

/// Returns labels for the minimum count, the maximum count and rounded counts between them, each
/// with the fraction of the colorbar's height at which its color lies.
fn generate_count_labels(key: &[(u64, Color)]) -> Vec<(f64, String)> {
    const INTERVAL_COUNT: usize = 6;
    let Some(last_index) = key.len().checked_sub(1) else { return Vec::new() };
    let count_to_fraction = |count: u64| {
        (key.partition_point(|&(min_count, _)| min_count <= count) - 1) as f64 / last_index as f64
    };
    let mut counts = vec![key[0].0];
    for interval in 1..INTERVAL_COUNT {
        let exact = key[interval * last_index / INTERVAL_COUNT].0;
        let unit = 10_u64.pow(exact.ilog10().saturating_sub(1)).max(if exact > 30 { 5 } else { 1 });
        let rounded = (exact / unit * unit).max(key[0].0);
        // The top of the colorbar is reserved for the label of the maximum.
        counts.extend((count_to_fraction(rounded) < 0.92).then_some(rounded));
    }
    counts.push(key[last_index].0);
    counts.dedup();
    counts.into_iter().map(|count| (count_to_fraction(count), format_count(count))).collect()
}

/// Formats `count`, with an SI prefix if it is 10,000 or more.
fn format_count(count: u64) -> String {
    let prefixes = [(1_000_000_000, "G"), (1_000_000, "M"), (1000, "k")];
    match prefixes.into_iter().find(|&(unit, _)| count >= 10 * unit) {
        Some((unit, prefix)) => format!("{}{prefix}", (count + unit / 2) / unit),
        None => count.to_string(),
    }
}

/// The most frequent swatches that fit into at most three columns, sorted by label.
struct SwatchGrid {
    /// In column-major order. The final "N more" entry, if any, has no color.
    entries: Vec<(String, Option<Color>)>,
    row_count: usize,
    column_width: f64,
}

impl SwatchGrid {
    fn new(swatches: &[(String, Color)], style: &TextStyle, content_area: Rect) -> Self {
        const MAX_COLUMNS: usize = 3;
        let em = style.size;
        let line_count = (f64::from(content_area.height()) / (ROW_HEIGHT_EM * em)) as usize;
        let max_rows = line_count.saturating_sub(4).max(2);
        let max_width = 0.25 * f64::from(content_area.width());
        let to_entry = |(label, color): &(String, Color)| {
            (ellipsize(label, style, max_width.min(MAX_LABEL_WIDTH_EM * em)), Some(*color))
        };
        let mut entries: Vec<_> =
            swatches.iter().take(MAX_COLUMNS * max_rows).map(to_entry).collect();
        let measure_column = |entries: &[(String, Option<Color>)]| {
            let widths = entries.iter().map(|(label, _)| style.measure(label).width);
            widths.fold(0.0, f64::max) + (1.5 * SWATCH_SIZE_EM + GAP_EM) * em
        };
        let column_count = ((max_width / measure_column(&entries)) as usize).clamp(1, MAX_COLUMNS);
        let capacity = max_rows * column_count;
        let overflow_entry = (swatches.len() > capacity).then(|| {
            entries.truncate(capacity - 1);
            (format!("{} more", swatches.len() - entries.len()), None)
        });
        entries.sort_by(|(a, _), (b, _)| compare_labels(a, b));
        entries.extend(overflow_entry);
        // Balance the entries among the columns that they need.
        let row_count = entries.len().div_ceil(entries.len().div_ceil(max_rows).max(1)).max(1);
        Self { column_width: measure_column(&entries), entries, row_count }
    }

    /// Draws `title` and the entries at `[left, top]`, or higher if they would extend past the
    /// bottom of `content_area`.
    fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        style: &TextStyle,
        title: &str,
        [left, top]: [i32; 2],
        content_area: Rect,
    ) {
        let (em, label_style) = (style.size, style.clone().with_anchor(Anchor::Middle));
        let height = ROW_HEIGHT_EM * em * (1 + self.row_count.min(self.entries.len())) as f64;
        let top = f64::from(top).min(f64::from(content_area.bottom) - height - GAP_EM * em);
        let row_center = |row: usize| top + ROW_HEIGHT_EM * em * (row as f64 + 0.5);
        let title = ellipsize(title, style, MAX_LABEL_WIDTH_EM * em);
        canvas.draw_text(&title, (left.into(), row_center(0)), &label_style);

        let size = (SWATCH_SIZE_EM * em).round();
        for (index, (label, color)) in self.entries.iter().enumerate() {
            let x = f64::from(left) + self.column_width * (index / self.row_count) as f64;
            let y = row_center(1 + index % self.row_count);
            if let Some(color) = *color {
                let top = (y - 0.5 * size).round() as i32;
                canvas.fill_rect(Rect::from_size(x as i32, top, size as u32, size as u32), color);
            }
            let indent = if color.is_some() { 1.5 * size } else { 0.0 };
            canvas.draw_text(label, (x + indent, y), &label_style);
        }
    }
}

/// Orders numeric labels by value, followed by all other labels in case-insensitive order.
pub(crate) fn compare_labels(a: &str, b: &str) -> Ordering {
    let parse_number = |label: &str| label.parse().unwrap_or(f64::INFINITY);
    let to_lowercase = |label| str::chars(label).flat_map(char::to_lowercase);
    let compare_text = || to_lowercase(a).cmp(to_lowercase(b)).then(a.cmp(b));
    parse_number(a).total_cmp(&parse_number(b)).then_with(compare_text)
}
