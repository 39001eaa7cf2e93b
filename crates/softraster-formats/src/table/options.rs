//! Options of the table reader.

use crate::{AttributeOptions, Encoding};

/// Column selection and format overrides. By default everything is inferred from the file.
/// A column is specified by name or by 1-based number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The x and y columns of one, two or three vertices.
    pub columns: Vec<String>,
    /// The attribute column. It takes precedence over a column named `color`.
    pub attribute: AttributeOptions,
    /// The column that contains each row's group key.
    pub group: Option<String>,
    /// The encoding of a file without a byte-order mark. With `None`, each cell is read as UTF-8
    /// if it is valid, and otherwise in a legacy encoding detected from the start of the file.
    pub encoding: Option<&'static Encoding>,
    /// Whether a numeric first row, such as `0,1`, is a header.
    pub has_header: Option<bool>,
    /// The decimal separator of ambiguous numbers such as `1,234`.
    pub decimal_mark: Option<DecimalMark>,
    /// The field order of ambiguous dates such as `01/02/03`.
    pub date_order: Option<DateOrder>,
    /// The memory budget for parsed rows, in bytes; 64 MiB by default. Further rows spill to a
    /// temporary file, at 16 bytes per vertex and 8 bytes per attribute value or group key.
    pub memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            attribute: AttributeOptions::default(),
            group: None,
            encoding: None,
            has_header: None,
            decimal_mark: None,
            date_order: None,
            memory: 64 << 20,
        }
    }
}

/// The field order of a numeric date. A four-digit year is recognized under any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day.
    Ymd,
}

/// The separator between the integer and fractional parts of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// Decimal point: `1.234` is 1.234, and `1,234` is 1234.
    Point,
    /// Decimal comma: `1,234` is 1.234, and `1.234` is 1234.
    Comma,
}
