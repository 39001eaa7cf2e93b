//! Renders CSV and TSV tables and GeoJSON maps with [`softraster`]: scatter plots, lines, density
//! plots and choropleth maps, with axes and a legend.
//!
//! ```
//! use softraster_plot::{SourceFormat, Plot, PlotOptions, Source};
//!
//! let csv = "city,lon,lat,population\nParis,2.35,48.86,2.1e6\nBerlin,13.4,52.52,3.7e6";
//! let source = Source::from_reader("cities", SourceFormat::Table, csv.as_bytes());
//! let options = PlotOptions { color_by: Some("population".into()), ..PlotOptions::default() };
//! let plot = Plot::load([source], &options)?;
//! assert!(plot.warnings().is_empty());
//!
//! let image = plot.render((800, 600))?;
//! assert!(image.pixels().iter().any(|&pixel| pixel != options.theme.background));
//! # Ok::<(), softraster_plot::Error>(())
//! ```
//!
//! A path converts to a [`Source`]. This gives the image of
//! `softraster render countries.geojson trips.csv.gz`:
//!
//! ```no_run
//! # use softraster_plot::{Plot, PlotOptions};
//! let plot = Plot::load(["countries.geojson", "trips.csv.gz"], &PlotOptions::default())?;
//! let image = plot.render((1024, 768))?;
//! # Ok::<(), softraster_plot::Error>(())
//! ```
//!
//! # Stages
//!
//! [`Plot::render`] runs the last three stages. An interactive viewer calls them separately.
//!
//! | Stage | Result |
//! | --- | --- |
//! | [`Plot::load`] | One layer per source, with a common coordinate system and color scale |
//! | [`Plot::layout`] | A [`Layout`] for an image size. Its [`Viewport`] maps data to pixels, and can be panned and zoomed |
//! | [`Plot::draw_data`] | The marks or the density of all layers, drawn in batches in bounded memory, and their [`Legend`] |
//! | [`Plot::annotate`] | The axes, the legend and the title |
//!
//! Threads come from the current [rayon](https://docs.rs/rayon) pool.

mod antimeridian;
mod axes;
mod batch;
mod coloring;
mod colormap;
mod coordinate_system;
mod dataset;
mod density;
mod error;
mod layout;
mod legend;
mod map_projection;
mod marks;
mod options;
mod plot;
mod polygons;
mod polylines;
mod read;
mod source;
mod ticks;
mod viewport;
mod warning;

pub use colormap::{Colormap, ParseColormapError};
pub use error::Error;
pub use layout::Layout;
pub use legend::Legend;
pub use map_projection::MapProjection;
pub use options::{DataBounds, PlotOptions};
pub use plot::Plot;
#[doc(no_inline)]
pub use softraster_formats::Encoding;
#[doc(no_inline)]
pub use softraster_formats::table::{DateOrder, DecimalMark};
pub use source::{Source, SourceFormat};
pub use viewport::Viewport;
pub use warning::Warning;
