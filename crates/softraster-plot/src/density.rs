//! Density plots: a per-pixel 2D histogram of points and lines.

use softraster::{Canvas, Color, Density, DensityScale, Rect};

use crate::batch::MarkBatch;
use crate::colormap::build_opacity_ramp;
use crate::dataset::Contents;
use crate::plot::Layer;
use crate::{Colormap, Error, Plot, PlotOptions, Viewport};

impl Plot {
    /// Whether the points and lines of `layer` are accumulated into the histogram instead of being
    /// drawn as marks. If any layer is a table, maps are basemaps and are not counted.
    pub(crate) fn is_counted(&self, layer: &Layer) -> bool {
        self.options.density.is_some()
            && match &layer.dataset.contents {
                Contents::Table(table) => table.vertices_per_row < 3,
                Contents::Map(map) => {
                    !(map.points.is_empty() && map.lines.is_empty())
                        && self.layers.iter().all(|layer| layer.dataset.as_table().is_none())
                }
            }
    }

    /// Draws the combined histogram of all counted layers. Returns each color of the ramp with the
    /// minimum count that maps to it.
    pub(crate) fn draw_density(
        &self,
        canvas: &mut Canvas<'_>,
        viewport: &Viewport,
        scale: DensityScale,
    ) -> Result<Vec<(u64, Color)>, Error> {
        let Rect { left, top, .. } = viewport.plot_area;
        let mut density = Density::new(viewport.plot_area.width(), viewport.plot_area.height())?;
        let grid_viewport = viewport.panned([-left, -top].map(f64::from));
        for layer in self.layers.iter().filter(|layer| self.is_counted(layer)) {
            self.visit_batches(&layer.dataset, &grid_viewport, &mut |batch, _| match batch {
                MarkBatch::Points(points) => density.add_points(points),
                MarkBatch::Segments(segments) => density.add_lines(segments),
                MarkBatch::Polylines { points, start_points } => {
                    density.add_points(start_points);
                    density.continue_polyline(points);
                }
                MarkBatch::SubpixelPolylines(_) | MarkBatch::Triangles(_) => {}
            })?;
        }

        let key = density.key(scale, &build_density_ramp(&self.options));
        let image = density.to_image(&key);
        let Some(diameter) = self.options.point_size.filter(|&size| size > 1.0) else {
            canvas.draw_image(&image, (left, top));
            return Ok(key);
        };
        // Draw a marker for each nonzero pixel in order of ascending count, so the densest is on top.
        let (counts, width) = (density.counts(), density.width() as usize);
        let mut indices = Vec::from_iter((0..counts.len()).filter(|&index| counts[index] > 0));
        indices.sort_by_key(|&index| counts[index]);
        let pixel_center = |index: usize| {
            let pixel = [left + (index % width) as i32, top + (index / width) as i32];
            pixel.map(|coordinate| f64::from(coordinate) + 0.5)
        };
        let (centers, colors): (Vec<_>, Vec<_>) =
            indices.into_iter().map(|index| (pixel_center(index), image.pixels()[index])).unzip();
        canvas.draw_markers(&centers, self.create_marker(Some(diameter)), &colors);
        Ok(key)
    }
}

/// Builds the ramp from `options.colormap`, else `options.color`, else the default colormap.
fn build_density_ramp(options: &PlotOptions) -> Vec<Color> {
    let build_ramp = |colormap: Colormap| colormap.build_ramp(options.theme.background);
    let requested = options.colormap.and_then(build_ramp).or(options.color.map(build_opacity_ramp));
    requested
        .or_else(|| build_ramp(Colormap::default_for_density(&options.theme)))
        .expect("the default colormap is continuous")
}
