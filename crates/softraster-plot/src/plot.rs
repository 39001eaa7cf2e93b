//! The stages of rendering: load, draw the data, annotate.

use std::fmt;

use softraster::{Canvas, Image, Rect};

use crate::batch::BatchVisitor;
use crate::coloring::{Coloring, assign_colorings};
use crate::coordinate_system::CoordinateSystem;
use crate::dataset::{Contents, Dataset, visit_map_batches, visit_table_batches};
use crate::legend::LegendKey;
use crate::read::read_datasets;
use crate::{Error, Layout, Legend, PlotOptions, Source, Viewport, Warning};

/// Takes the row count of a table, and returns the callback for each drawn block of that table.
type ProgressFactory = dyn Fn(usize) -> Box<dyn FnMut(usize)> + Send + Sync;

/// Loaded tables and maps, which can be drawn at any size and with any [`Viewport`].
///
/// The [crate documentation](crate) has examples.
pub struct Plot {
    pub(crate) layers: Vec<Layer>,
    pub(crate) coordinates: CoordinateSystem,
    pub(crate) legend: Option<Legend>,
    pub(crate) options: PlotOptions,
    warnings: Vec<Warning>,
    start_progress: Box<ProgressFactory>,
}

pub(crate) struct Layer {
    pub(crate) dataset: Dataset,
    pub(crate) coloring: Coloring,
}

impl Plot {
    /// Reads `sources` in parallel. Each becomes a layer, and later layers are drawn on top.
    ///
    /// # Errors
    /// If there is no source, if a source cannot be read, or if `options` are invalid or do not
    /// apply to the data.
    pub fn load<'a>(
        sources: impl IntoIterator<Item = impl Into<Source<'a>>>,
        options: &PlotOptions,
    ) -> Result<Self, Error> {
        options.validate()?;
        let mut warnings = Vec::new();
        let sources = sources.into_iter().map(Into::into).collect();
        let datasets = read_datasets(sources, options, &mut warnings)?;
        let coordinates = CoordinateSystem::new(&datasets, options, &mut warnings)?;
        let (colorings, legend) = assign_colorings(&datasets, options)?;
        if options.show_axes && !options.pixel_coordinates {
            let titles = coordinates.axis_titles.iter().map(String::as_str);
            let labels = Vec::from_iter(titles.chain(legend.iter().flat_map(Legend::texts)));
            if labels.iter().any(|label| !label.is_ascii()) {
                warnings.extend(datasets.iter().filter_map(|dataset| {
                    let (source_name, encoding) =
                        (dataset.name.clone(), dataset.guessed_encoding()?);
                    Some(Warning::GuessedEncoding { source_name, encoding })
                }));
            }
            warnings.extend(options.theme.find_missing_glyph(labels).map(Warning::MissingGlyph));
        }

        let layers = datasets.into_iter().zip(colorings);
        let plot = Self {
            layers: layers.map(|(dataset, coloring)| Layer { dataset, coloring }).collect(),
            coordinates,
            legend,
            options: options.clone(),
            warnings,
            start_progress: Box::new(|_| Box::new(|_| ())),
        };
        if options.density.is_some() && !plot.layers.iter().any(|layer| plot.is_counted(layer)) {
            return Err(Error::NothingToCount { source_name: plot.layers[0].dataset.name.clone() });
        }
        Ok(plot)
    }

    /// Reports the progress of drawing. Each pass over a table calls `start` with the table's row
    /// count, calls the returned closure with the row count of each drawn block, and then drops
    /// the closure.
    #[must_use]
    pub fn with_progress<F: FnMut(usize) + 'static>(
        self,
        start: impl Fn(usize) -> F + Send + Sync + 'static,
    ) -> Self {
        Self { start_progress: Box::new(move |row_count| Box::new(start(row_count))), ..self }
    }

    /// The options that the plot was loaded with.
    pub fn options(&self) -> &PlotOptions {
        &self.options
    }

    /// The problems that [`load`](Self::load) found in the input.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Renders the plot on the theme's background, in a new image of `(width, height)` pixels.
    ///
    /// # Errors
    /// If a buffer cannot be allocated, or if rows in a temporary file cannot be read back.
    pub fn render(&self, (width, height): (u32, u32)) -> Result<Image, Error> {
        let mut image = Image::new(width, height)?;
        image.pixels_mut().fill(self.options.theme.background);
        self.draw(&mut image.canvas())?;
        Ok(image)
    }

    /// Draws the data and the annotations over the contents of `canvas`, laid out for its size.
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn draw(&self, canvas: &mut Canvas<'_>) -> Result<(), Error> {
        let layout = self.layout((canvas.width(), canvas.height()));
        let legend = self.draw_data(canvas, &layout.viewport)?;
        self.annotate(canvas, &layout, legend.as_ref());
        Ok(())
    }

    /// Draws all layers over the contents of `canvas`, clipped to the plot area of `viewport`.
    ///
    /// Returns the legend, if the plot has one, for [`annotate`](Self::annotate). The legend of a
    /// density plot depends on `viewport`.
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn draw_data(
        &self,
        canvas: &mut Canvas<'_>,
        viewport: &Viewport,
    ) -> Result<Option<Legend>, Error> {
        let mut legend = self.legend.clone();
        let clip = self.options.clip.unwrap_or(Rect::EVERYTHING).intersect(viewport.plot_area);
        let canvas = &mut canvas.clipped(clip);

        // The combined density of all counted layers is drawn at the z-order of the last one.
        let density_index = self.layers.iter().rposition(|layer| self.is_counted(layer));
        for (index, layer) in self.layers.iter().enumerate() {
            if let Contents::Map(map) = &layer.dataset.contents {
                for world_copy in self.world_copies(viewport) {
                    self.draw_polygons(canvas, map, &layer.coloring, &world_copy)?;
                }
            }
            if !self.is_counted(layer) {
                self.draw_marks(canvas, layer, viewport)?;
            } else if let Some(scale) = self.options.density
                && density_index == Some(index)
            {
                let key = LegendKey::Counts(self.draw_density(canvas, viewport, scale)?);
                legend = legend.map(|legend| Legend { key, ..legend });
            }
        }
        Ok(legend)
    }

    /// Draws the title and, if `layout` has axes, the axes and `legend`.
    pub fn annotate(&self, canvas: &mut Canvas<'_>, layout: &Layout, legend: Option<&Legend>) {
        if let Some(axes) = &layout.axes {
            axes.draw(canvas, &layout.viewport);
            if let Some(legend) = legend {
                let content_area = self.content_area((canvas.width(), canvas.height()));
                legend.draw(canvas, &axes.style, layout.viewport.plot_area, content_area);
            }
        }
        self.options.theme.draw_title(canvas);
    }

    /// Whether x and y are both distances, as on a map, so that a zoom should scale them equally.
    pub fn has_fixed_aspect_ratio(&self) -> bool {
        self.coordinates.unit_aspect.is_some()
    }

    /// Formats the data coordinates at a pixel position in the notation of the axes, with the
    /// precision that distinguishes adjacent pixels.
    pub fn format_coordinates(&self, viewport: &Viewport, [x, y]: [f64; 2]) -> [String; 2] {
        let position = viewport.pixel_to_data([x, y]);
        let adjacent = viewport.pixel_to_data([x + 1.0, y + 1.0]);
        [0, 1].map(|axis| {
            let resolution = (adjacent[axis] - position[axis]).abs();
            self.coordinates.notations[axis].format_value(position[axis], resolution)
        })
    }

    /// One viewport for each copy of the data, at longitudes 360 degrees apart.
    pub(crate) fn world_copies(&self, viewport: &Viewport) -> impl Iterator<Item = Viewport> {
        self.coordinates.x_offsets.iter().map(|&offset| viewport.with_x_offset(offset))
    }

    /// Passes all marks of `dataset` except a map's polygons to `visit`, in drawing order.
    pub(crate) fn visit_batches(
        &self,
        dataset: &Dataset,
        viewport: &Viewport,
        visit: &mut BatchVisitor<'_>,
    ) -> Result<(), Error> {
        for world_copy in self.world_copies(viewport) {
            match &dataset.contents {
                Contents::Map(map) => visit_map_batches(map, &world_copy, visit),
                Contents::Table(table) => {
                    let connect = self.options.connects_points();
                    let on_progress = &mut (self.start_progress)(table.rows);
                    visit_table_batches(table, &world_copy, connect, on_progress, visit)?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Plot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.layers.iter().map(|layer| &layer.dataset.name));
        let mut fields = formatter.debug_struct("Plot");
        fields.field("layers", &names).field("options", &self.options).finish_non_exhaustive()
    }
}
