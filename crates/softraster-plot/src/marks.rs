//! Drawing a layer as individual marks: points, lines, triangles and polygons.

use softraster::kurbo::Stroke;
use softraster::{Canvas, Color, Colors, Drawable, Marker, Polyline, Shape, Shape2D};
use softraster_formats::map::Map;

use crate::batch::{MarkBatch, Point};
use crate::coloring::Coloring;
use crate::dataset::{Contents, Dataset, visit_path_batches};
use crate::plot::Layer;
use crate::polygons::{create_paint, fill_polygons};
use crate::polylines::decimate_m4;
use crate::{Error, Plot, Viewport};

/// Above this many points per pixel, each point is drawn as one pixel, which is also fastest.
const MAX_MARKERS_PER_PIXEL: f64 = 0.5;
/// The maximum number of segments of a wide opaque polyline that are stroked as one shape. Short
/// shapes parallelize better.
const MAX_OPAQUE_STROKE_LEN: usize = 64;
/// The maximum number of segments of a wide translucent polyline that are stroked as one shape.
/// Overlapping shapes blend twice, so the limit is large and only bounds memory.
const MAX_TRANSLUCENT_STROKE_LEN: usize = 1 << 15;
/// The number of stroked shapes per draw call: enough to occupy all threads, in little memory.
const STROKES_PER_DRAW: usize = 1 << 14;

impl Plot {
    /// Draws all marks of a layer except a map's polygons.
    pub(crate) fn draw_marks(
        &self,
        canvas: &mut Canvas<'_>,
        Layer { dataset, coloring }: &Layer,
        viewport: &Viewport,
    ) -> Result<(), Error> {
        let diameter = self.select_point_diameter(dataset, viewport)?;
        let mut style = self.create_mark_style(diameter);
        let mut draw_pass = |style: MarkStyle, adjust: fn(Color) -> Color| {
            let mut buffer = Vec::new();
            self.visit_batches(dataset, viewport, &mut |batch, values| {
                style.draw_batch(canvas, batch, coloring.map_values(values, adjust, &mut buffer));
            })
        };
        if let Contents::Map(map) = &dataset.contents {
            style.subpixel_marker = Marker::square(1.0);
            // A one-pixel halo keeps points and lines visible on polygons of the same color.
            if !map.polygons.is_empty() && !coloring.is_default() {
                let marker = self.create_marker(Some(diameter.unwrap_or(1.0) + 2.0));
                let halo_style = MarkStyle { line_width: style.line_width + 2.0, marker, ..style };
                draw_pass(halo_style, derive_outline_color)?;
            }
        }
        draw_pass(style, |color| color)
    }

    /// Draws the polygons of `map` and their outlines.
    pub(crate) fn draw_polygons(
        &self,
        canvas: &mut Canvas<'_>,
        map: &Map,
        coloring: &Coloring,
        viewport: &Viewport,
    ) -> Result<(), Error> {
        let theme = &self.options.theme;
        let tint_base = if theme.is_dark() { theme.background } else { Color::WHITE };
        let fill_color = |value: f64| match coloring.map_value(value) {
            color if coloring.is_default() => tint_base.with_alpha(255).lerp(color, 0.3),
            color => color,
        };
        fill_polygons(canvas, &map.polygons, viewport, fill_color, theme.anti_alias)?;
        if self.options.line_width == Some(0.0) {
            return Ok(());
        }
        let style =
            MarkStyle { subpixel_marker: Marker::square(1.0), ..self.create_mark_style(None) };
        let adjust =
            |color| if coloring.is_default() { color } else { derive_outline_color(color) };
        let rings = map
            .polygons
            .iter()
            .flat_map(|polygon| polygon.shape.iter().map(|ring| (&ring[..], polygon.value)));
        let mut buffer = Vec::new();
        visit_path_batches(rings, viewport, &mut |batch, values| {
            style.draw_batch(canvas, batch, coloring.map_values(values, adjust, &mut buffer));
        });
        Ok(())
    }

    /// Returns the diameter of the points of `dataset`, or `None` for single pixels. The automatic
    /// diameter decreases with the number of visible points, which limits overplotting.
    fn select_point_diameter(
        &self,
        dataset: &Dataset,
        viewport: &Viewport,
    ) -> Result<Option<f64>, Error> {
        if self.options.point_size.is_some() || self.options.pixel_coordinates {
            return Ok(self.options.point_size);
        }
        let area = f64::from(viewport.plot_area.width()) * f64::from(viewport.plot_area.height());
        let max_count = MAX_MARKERS_PER_PIXEL * area;
        let count_points = |copy| dataset.count_visible_points(&copy, max_count as usize + 1);
        let count = self.world_copies(viewport).map(count_points).sum::<Result<usize, _>>()? as f64;
        Ok((count <= max_count).then(|| (0.25 * (area / count).sqrt()).clamp(1.6, 6.0)))
    }

    /// Returns a round marker of `diameter`, or a single aliased pixel for `None`.
    pub(crate) fn create_marker(&self, diameter: Option<f64>) -> Marker {
        match diameter.map(Marker::round) {
            Some(marker) if self.options.theme.anti_alias => marker,
            marker => marker.unwrap_or(Marker::square(1.0)).aliased(),
        }
    }

    fn create_mark_style(&self, point_diameter: Option<f64>) -> MarkStyle {
        let marker = self.create_marker(point_diameter);
        let line_width = self.options.line_width.filter(|&width| width > 0.0);
        MarkStyle {
            line_width: line_width.unwrap_or(1.0),
            outlines_triangles: line_width.is_some(),
            anti_alias: self.options.theme.anti_alias,
            marker,
            subpixel_marker: marker,
        }
    }
}

fn get_color(colors: Colors<'_>, index: usize) -> Color {
    match colors {
        Colors::All(color) => color,
        Colors::Each(colors) => colors[index],
    }
}

/// Returns a color that contrasts with `fill`: darker, or lighter if `fill` is already dark.
fn derive_outline_color(fill: Color) -> Color {
    let is_dark = fill.r.max(fill.g).max(fill.b / 2) < 80;
    fill.lerp(if is_dark { Color::WHITE } else { Color::BLACK }.with_alpha(fill.a), 0.4)
}

#[derive(Clone, Copy)]
struct MarkStyle {
    line_width: f64,
    outlines_triangles: bool,
    anti_alias: bool,
    marker: Marker,
    /// Drawn for a polyline that is shorter than a pixel.
    subpixel_marker: Marker,
}

impl MarkStyle {
    fn draw_batch(self, canvas: &mut Canvas<'_>, batch: MarkBatch<'_>, colors: Colors<'_>) {
        match batch {
            MarkBatch::Points(points) => canvas.draw_markers(points, self.marker, colors),
            MarkBatch::SubpixelPolylines(points) => {
                let marker = self.subpixel_marker;
                let marker = if self.anti_alias { marker } else { marker.aliased() };
                canvas.draw_markers(points, marker, colors);
            }
            MarkBatch::Segments(segments) => self.draw_segments(canvas, segments, colors),
            MarkBatch::Triangles(triangles) => {
                canvas.fill_triangles(triangles, colors);
                if self.outlines_triangles {
                    let outlines = triangles.iter().enumerate().map(|(index, &triangle)| {
                        (triangle, derive_outline_color(get_color(colors, index)))
                    });
                    self.stroke_shapes(canvas, outlines);
                }
            }
            MarkBatch::Polylines { points, .. } => match colors {
                Colors::All(Color { a: 255, .. }) => {
                    self.draw_polylines(canvas, &decimate_m4(points), colors);
                }
                _ => self.draw_polylines(canvas, points, colors),
            },
        }
    }

    fn draw_segments(self, canvas: &mut Canvas<'_>, segments: &[[Point; 2]], colors: Colors<'_>) {
        let indexed = segments.iter().enumerate();
        if self.line_width != 1.0 {
            let shapes =
                indexed.map(|(index, &segment)| (Polyline(segment), get_color(colors, index)));
            self.stroke_shapes(canvas, shapes);
        } else if self.anti_alias {
            canvas.draw_smooth_lines(segments, colors);
            // The coverage of an anti-aliased line equals its length, so a subpixel segment needs
            // a marker to be visible.
            let is_subpixel =
                |[a, b]: [Point; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < 0.5;
            let (points, colors): (Vec<_>, Vec<_>) = indexed
                .filter(|&(_, &segment)| is_subpixel(segment))
                .map(|(index, segment)| (segment[0], get_color(colors, index)))
                .unzip();
            canvas.draw_markers(&points, Marker::square(1.0), &colors);
        } else {
            canvas.draw_lines(segments, colors);
        }
    }

    /// Draws the NaN-separated polylines in `points`. Each segment has the color of its end point.
    fn draw_polylines(self, canvas: &mut Canvas<'_>, points: &[Point], colors: Colors<'_>) {
        match self {
            Self { line_width: 1.0, anti_alias: true, .. } => {
                return canvas.draw_smooth_polyline(points, colors);
            }
            Self { line_width: 1.0, .. } => return canvas.draw_polyline(points, colors),
            _ => {}
        }
        // Stroke each run of connected segments of one color. Segment `i` ends at `points[i]`.
        let mut end = 1;
        let runs = std::iter::from_fn(|| {
            let start =
                (end..points.len()).find(|&i| !(points[i - 1][0] + points[i][0]).is_nan())?;
            let color = get_color(colors, start);
            let max_len =
                if color.a == 255 { MAX_OPAQUE_STROKE_LEN } else { MAX_TRANSLUCENT_STROKE_LEN };
            let continues_run =
                |&i: &usize| !points[i][0].is_nan() && get_color(colors, i) == color;
            end = start + (start..points.len()).take(max_len).take_while(continues_run).count();
            Some((Polyline(points[start - 1..end].to_vec()), color))
        });
        self.stroke_shapes(canvas, runs);
    }

    fn stroke_shapes<S: Shape + 'static>(
        self,
        canvas: &mut Canvas<'_>,
        shapes: impl Iterator<Item = (S, Color)>,
    ) {
        let to_drawable = |(shape, color)| {
            Shape2D::stroked(
                shape,
                Stroke::new(self.line_width),
                create_paint(color, self.anti_alias),
            )
        };
        let mut drawables = shapes.map(to_drawable).peekable();
        while drawables.peek().is_some() {
            Shape2D::draw_all(&Vec::from_iter(drawables.by_ref().take(STROKES_PER_DRAW)), canvas);
        }
    }
}
