//! Problems in the input that do not prevent drawing.

use softraster_formats::{Encoding, Faults};

/// A problem in the input that does not prevent drawing. A `source_name` is the name of a
/// [`Source`](crate::Source).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants and their fields")]
pub enum Warning {
    #[error("{source_name}: skipped a missing or unreadable value in {}", format_faults(.rows, "row"))]
    SkippedRows { source_name: String, rows: Faults },
    #[error("{source_name}: skipped an unreadable position in {}", format_faults(.features, "feature"))]
    SkippedPositions { source_name: String, features: Faults },
    #[error("{source_name}: used the default for an invalid CSS color in {}", format_faults(.rows, "row"))]
    InvalidColors { source_name: String, rows: Faults },
    #[error("{source_name}: used gray for a non-numeric value in {}", format_faults(.rows, "row"))]
    NonNumericValues { source_name: String, rows: Faults },
    #[error("{source_name}: some values are outside the range of longitude and latitude")]
    NotGeographic { source_name: String },
    #[error(
        "{source_name}: its {axis} values are numbers on an axis of dates, and are interpreted as \
         seconds since 1970"
    )]
    NumbersOnDateAxis { source_name: String, axis: char },
    /// `extent` is the minimum x, minimum y, maximum x and maximum y of the data, formatted as
    /// numbers or ISO 8601 dates.
    #[error("all data is outside the bounds, in {}", .extent.join(","))]
    DataOutsideBounds { extent: [String; 4] },
    /// The axis titles or the legend have non-ASCII text, which a wrong guess would garble.
    #[error("{source_name}: the text is not UTF-8, and is decoded as {}", .encoding.name())]
    GuessedEncoding { source_name: String, encoding: &'static Encoding },
    /// The first character of the axis titles and the legend that the font lacks.
    #[error("the font has no glyph for {0:?}")]
    MissingGlyph(char),
}

/// Formats the count and the first line of `faults`. `noun` is the singular of what is counted.
fn format_faults(faults: &Faults, noun: &str) -> String {
    match *faults {
        Faults { count: 1, first_line } => format!("1 {noun}, on line {first_line}"),
        Faults { count, first_line } => format!("{count} {noun}s, the first on line {first_line}"),
    }
}
