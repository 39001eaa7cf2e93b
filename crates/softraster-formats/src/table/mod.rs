//! Reads CSV and TSV tables of points, segments or triangles, in common dialects and of any size.
//!
//! ```
//! use softraster_formats::table::{Options, Table};
//!
//! let table = Table::read("Stations\n\nLat;Lon\n44,567;2,35\n".as_bytes(), &Options::default())?;
//! assert!(table.is_geographic);
//! for block in table.blocks() {
//!     assert_eq!(block?.vertices, [[2.35, 44.567]]);
//! }
//! # Ok::<(), softraster_formats::table::Error>(())
//! ```

mod chunk_stats;
mod chunks;
mod columns;
mod date;
mod dialect;
mod error;
mod format_inference;
mod header;
mod label_cache;
mod names;
mod number;
mod options;
mod parse;
mod read;
mod rows;
mod sample;
mod store;
mod total;
mod value;
mod year;

use std::borrow::Cow;
use std::io::Read;

pub use error::Error;
pub use options::{DateOrder, DecimalMark, Options};
pub use store::Block;
use store::{BlockLocation, BlockStore};
pub use value::parse_value;
#[cfg(feature = "geojson")]
pub(crate) use value::{ParsedValue, parse_column, parse_unambiguous};

use crate::{Attribute, Faults};

/// The geometry parsed from a table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The number of vertices in each row: 1 for points, 2 for segments, 3 for triangles.
    pub vertices_per_row: usize,
    /// The number of rows, including [`bad_rows`](Self::bad_rows).
    pub rows: usize,
    /// The x axis and the y axis.
    pub axes: [Axis; 2],
    /// Whether the coordinate columns are named as longitude and latitude.
    pub is_geographic: bool,
    /// Whether the coordinate columns are named as easting and northing, which have the same unit.
    pub is_projected: bool,
    /// How to interpret [`Block::values`], or `None` if the rows have no attribute.
    pub attribute: Option<Attribute>,
    /// The rows with a missing or invalid coordinate, or with more cells than the header.
    pub bad_rows: Option<Faults>,
    /// The rows with valid coordinates whose attribute cell is present, but is not the expected
    /// number or CSS color.
    pub bad_values: Option<Faults>,
    /// The detected encoding, if the text is not UTF-8 and [`Options::encoding`] is `None`.
    /// Detection is statistical, and can be wrong for text with few non-ASCII characters.
    pub guessed_encoding: Option<&'static crate::Encoding>,
    store: BlockStore,
    block_locations: Vec<BlockLocation>,
}

/// Metadata of the x or y coordinate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// The coordinate's column name for each vertex in a row; empty for an unnamed column.
    pub names: Vec<String>,
    /// The minimum and maximum coordinate.
    pub range: [f64; 2],
    /// Whether the coordinates are dates, in seconds since the Unix epoch.
    pub has_dates: bool,
}

impl Table {
    /// Reads a table, which may be gzipped, and infers its separator, header, coordinate columns,
    /// and number and date formats. Parsing runs on the current rayon thread pool.
    ///
    /// # Errors
    /// If reading `stream` or writing the temporary file fails, if the coordinate columns cannot be
    /// identified, if no row is valid, or if the file does not resolve an ambiguous number or date.
    pub fn read(stream: impl Read + Send, options: &Options) -> Result<Self, Error> {
        read::read_table(stream, options)
    }

    /// Iterates over all rows in file order, one block at a time. An item is an error only if
    /// reading the temporary file fails.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Result<Cow<'_, Block>, Error>> + Send {
        self.block_locations.iter().map(|location| self.store.load(location))
    }
}
