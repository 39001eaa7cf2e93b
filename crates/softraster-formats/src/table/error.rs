//! Errors of the table reader.

use crate::limits::MAX_ROW_BYTES;
use crate::message::{format_list, quote_text};

/// An error from reading a table. Messages quote and escape any text from the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("cannot store the rows that exceed the memory budget in a temporary file: {0}")]
    Spool(std::io::Error),
    #[error("line {line}: a row is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20)]
    LongRow { line: usize },
    #[error("{}", crate::attribute::TooManyCategories)]
    TooManyCategories,
    #[error("expected a table, found JSON")]
    Json,
    #[error("expected a table, found XML, such as GPX or KML; convert it to GeoJSON or CSV first")]
    Xml,
    #[error("WKT geometry is not supported; convert it to GeoJSON or to x and y columns first")]
    Wkt,
    #[error(
        "expected a text table, found NUL bytes; save a spreadsheet as CSV, extract any archive \
         other than gzip, or specify the encoding of UTF-16 without a byte-order mark"
    )]
    NotText,
    #[error("the table has no rows")]
    NoRows,
    #[error("line {line}: a quote is opened and never closed")]
    OpenQuote { line: usize },
    #[error(
        "no row has a number or date in every coordinate column; line {line} has {}",
        format_list(.values)
    )]
    NoNumbers { line: usize, values: Vec<String> },
    #[error("line {line}: the rows have more cells than the header")]
    WideRows { line: usize },
    #[error("expected 2, 4 or 6 coordinate columns, found {count}")]
    ColumnCount { count: usize },
    /// `likely` names two numeric columns, if the table has two.
    #[error("cannot infer the x and y columns from a table of {}", format_list(.available))]
    CannotGuess { available: Vec<String>, likely: Option<[String; 2]> },
    #[error("there is no column {name:?}, only {}", format_list(.available))]
    NoSuchColumn { name: String, available: Vec<String> },
    #[error("columns {first} and {second} are both named {}", quote_text(.name))]
    SameName { name: String, first: usize, second: usize },
    #[error("line {line}: {} could have a decimal or a thousands separator", quote_text(.value))]
    AmbiguousNumber { line: usize, value: String },
    #[error("line {line}: {} could have the day or the month first", quote_text(.value))]
    AmbiguousDate { line: usize, value: String },
    #[error("{} could have the year first or last", quote_text(.value))]
    AmbiguousYear { value: String },
    #[error("line {line}: {} could be data or the default header of pandas", quote_text(.row))]
    AmbiguousHeader { line: usize, row: String },
    #[error(
        "line {line}: expected two coordinates, but {} looks like one number with a decimal comma",
        quote_text(.row)
    )]
    OneColumn { line: usize, row: String },
}
