//! The options for reading and drawing a plot.

use softraster::{Color, DensityScale, Rect, Theme};
use softraster_core::non_exhaustive::NonExhaustive;
use softraster_formats::Encoding;
use softraster_formats::table::{self, DateOrder, DecimalMark};

use crate::{Colormap, Error, MapProjection};

/// The options for reading and drawing a [`Plot`](crate::Plot).
///
/// The defaults are those of the `softraster` command. A column is identified by its name or by its
/// 1-based index. More fields may be added, so end a literal with `..PlotOptions::default()`.
#[derive(Clone, Debug)]
pub struct PlotOptions {
    /// The background, font, title and anti-aliasing.
    pub theme: Theme,
    /// The color of the marks, overriding the palette and a table's `color` column. A density plot
    /// without a `colormap` varies the opacity of this color.
    pub color: Option<Color>,
    /// The column or property whose numbers, dates or categories determine the colors. Conflicts
    /// with `density`.
    pub color_by: Option<String>,
    /// The colormap for `color_by` or `density`. The default is viridis for numbers, a palette for
    /// categories, and inferno for density.
    pub colormap: Option<Colormap>,
    /// Colors each pixel by the number of points or lines on it, with this normalization.
    pub density: Option<DensityScale>,
    /// The diameter of points in pixels, greater than 0. The default is 1 to 6, depending on the
    /// number of visible points.
    pub point_size: Option<f64>,
    /// The width of lines and outlines in pixels. 0 disables outlines and leaves lines 1 pixel
    /// wide. The default is 1, with no outlines on triangles.
    pub line_width: Option<f64>,
    /// Whether to draw the axes and the legend; `true` by default. Without axes, `bounds` map
    /// exactly to the edges of the image.
    pub show_axes: bool,
    /// The region of the data to draw. The default is all data, with a margin.
    pub bounds: Option<DataBounds>,
    /// The projection of longitude and latitude.
    pub projection: MapProjection,
    /// Interprets coordinates as pixel positions with y down, and draws no axes. Conflicts with
    /// `bounds` and with the Mercator `projection`.
    pub pixel_coordinates: bool,
    /// A clip rectangle for the data, in pixels. Annotations are not clipped.
    pub clip: Option<Rect>,
    /// The text encoding of all sources. The default is to detect it.
    pub encoding: Option<&'static Encoding>,
    /// The x and y columns of tables: 2 for points, 4 for segments or 6 for triangles. If empty,
    /// the columns are inferred.
    pub columns: Vec<String>,
    /// Connects the points of each table into a polyline, in row order.
    pub connect: bool,
    /// Draws one polyline for each distinct value of this column. Implies `connect`.
    pub group: Option<String>,
    /// The decimal mark of tables. The default is to infer it.
    pub decimal_mark: Option<DecimalMark>,
    /// The order of day, month and year in tables. The default is to infer it.
    pub date_order: Option<DateOrder>,
    /// Whether a numeric first row, such as `0,1`, is a header. The default is to infer it.
    pub has_header: Option<bool>,
    /// The number of bytes of parsed table rows to keep in memory, divided evenly among the
    /// sources; 64 MiB by default. Further rows spill to a temporary file.
    pub memory_budget: usize,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Default for PlotOptions {
    fn default() -> Self {
        Self {
            theme: Theme::default(),
            color: None,
            color_by: None,
            colormap: None,
            density: None,
            point_size: None,
            line_width: None,
            show_axes: true,
            bounds: None,
            projection: MapProjection::default(),
            pixel_coordinates: false,
            clip: None,
            encoding: None,
            columns: Vec::new(),
            connect: false,
            group: None,
            decimal_mark: None,
            date_order: None,
            has_header: None,
            memory_budget: table::Options::default().memory,
            _non_exhaustive: NonExhaustive,
        }
    }
}

impl PlotOptions {
    pub(crate) fn connects_points(&self) -> bool {
        self.connect || self.group.is_some()
    }

    pub(crate) fn is_mercator(&self) -> bool {
        self.projection == MapProjection::Mercator
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let conflict = |first, second| Err(Error::ConflictingOptions { first, second });
        match *self {
            Self { point_size: Some(size), .. } if !(size.is_finite() && size > 0.0) => {
                Err(Error::InvalidPointSize(size))
            }
            Self { line_width: Some(width), .. } if !(width.is_finite() && width >= 0.0) => {
                Err(Error::InvalidLineWidth(width))
            }
            Self { color_by: Some(_), density: Some(_), .. } => conflict("color_by", "density"),
            Self { pixel_coordinates: true, bounds: Some(_), .. } => {
                conflict("pixel_coordinates", "bounds")
            }
            Self { pixel_coordinates: true, .. } if self.is_mercator() => {
                conflict("pixel_coordinates", "projection")
            }
            _ => Ok(()),
        }
    }
}

/// A non-empty rectangle in data coordinates. Dates are in seconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataBounds {
    ranges: [[f64; 2]; 2],
}

impl DataBounds {
    /// Creates bounds from the `[min, max]` of x and of y.
    ///
    /// As in a GeoJSON `bbox`, longitudes that cross the antimeridian may have the greater value
    /// first: `[170.0, -170.0]` is equivalent to `[170.0, 190.0]`.
    ///
    /// # Errors
    /// [`Error::InvalidBounds`] if a value is not finite, a range is empty, `y_range` is
    /// descending, or `x_range` descends by 360 or more.
    pub fn new(x_range: [f64; 2], y_range: [f64; 2]) -> Result<Self, Error> {
        let ranges @ [[left, right], [bottom, top]] = [x_range, y_range];
        let crosses_antimeridian = right < left && left - right < 360.0;
        let is_valid = ranges.as_flattened().iter().all(|value| value.is_finite())
            && bottom < top
            && (left < right || crosses_antimeridian);
        if is_valid { Ok(Self { ranges }) } else { Err(Error::InvalidBounds { x_range, y_range }) }
    }

    /// The range of x and the range of y, as passed to [`new`](Self::new).
    pub fn ranges(self) -> [[f64; 2]; 2] {
        self.ranges
    }
}
