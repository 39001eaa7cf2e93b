//! The error type.

use softraster_formats::{map, table};

/// A failure to load or draw a plot. A `source_name` is the name of a [`Source`](crate::Source).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants and their fields")]
pub enum Error {
    #[error("a plot requires at least one source")]
    NoSources,
    #[error("point_size is {0}, expected a finite number greater than 0")]
    InvalidPointSize(f64),
    #[error("line_width is {0}, expected a finite number of at least 0")]
    InvalidLineWidth(f64),
    #[error("bounds are x {x_range:?} and y {y_range:?}, expected finite ascending ranges")]
    InvalidBounds { x_range: [f64; 2], y_range: [f64; 2] },
    #[error("the options {first} and {second} cannot be combined")]
    ConflictingOptions { first: &'static str, second: &'static str },
    #[error("{source_name}: {cause}")]
    Table { source_name: String, cause: table::Error },
    #[error("{source_name}: {cause}")]
    Map { source_name: String, cause: map::Error },
    #[error("{source_name}: cannot connect rows that have {vertices_per_row} vertices each")]
    CannotConnect { source_name: String, vertices_per_row: usize },
    #[error("{source_name}: the coordinates are outside the range of longitude and latitude")]
    NotGeographic { source_name: String },
    #[error("the x bounds are descending, but x is not a longitude")]
    DescendingBounds,
    #[error("Web Mercator ends at 85.05 degrees of latitude, and the bounds are beyond that limit")]
    BoundsOutsideMercator,
    #[error("{source_name}: there are no points or lines to count")]
    NothingToCount { source_name: String },
    #[error("no input has a column or property {attribute:?}")]
    NoSuchAttribute { attribute: String },
    #[error("{attribute:?} contains numbers in one input and text in another")]
    MixedAttributeTypes { attribute: String },
    #[error("{attribute:?} contains no numbers")]
    NoNumericValues { attribute: String },
    /// Rows that exceeded the memory budget could not be read from their temporary file.
    #[error("cannot read back the rows of a table: {0}")]
    ReadBack(table::Error),
    /// An image or a density grid could not be allocated.
    #[error(transparent)]
    Image(#[from] softraster::Error),
}
