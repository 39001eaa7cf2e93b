//! Plot errors and warnings, with hints that name the command-line option that resolves them.

use anyhow::anyhow;
use softraster_formats::{map, table};
use softraster_plot::{Error, Warning};

use crate::common_args::warn_of_missing_glyph;
use crate::terminal::{print_warning, shell_quote};

const TOO_MANY_CATEGORIES_HINT: &str = "choose another column or property for --color-by";

pub(super) fn report_warning(warning: &Warning) {
    match warning {
        Warning::MissingGlyph(character) => warn_of_missing_glyph(Some(*character)),
        Warning::DataOutsideBounds { extent } => {
            print_warning(format_args!("all data is outside --bounds, in {}", extent.join(",")));
        }
        Warning::GuessedEncoding { .. } => print_warning(format_args!(
            "{warning}; if the labels are wrong, name the encoding, as in --encoding windows-1252"
        )),
        Warning::NonNumericValues { .. } => {
            print_warning(format_args!(
                "{warning}; for --color-by with text, give --colormap categorical"
            ));
        }
        _ => print_warning(warning),
    }
}

/// Appends a hint to the message of `error`, if there is one for it.
pub(super) fn add_hint(error: Error) -> anyhow::Error {
    match format_hint(&error) {
        Some(hint) => anyhow!("{error}; {hint}"),
        None => error.into(),
    }
}

fn format_hint(error: &Error) -> Option<String> {
    let hint = match error {
        Error::Table { cause, .. } => return format_table_hint(cause),
        Error::Map { cause: map::Error::NoSuchProperty { .. }, .. } => {
            "give --color-by one of these properties"
        }
        Error::Map { cause: map::Error::TooManyCategories, .. } => TOO_MANY_CATEGORIES_HINT,
        Error::CannotConnect { .. } => {
            "--connect joins points, so choose two columns with --columns"
        }
        Error::NotGeographic { .. } => "leave out --projection",
        Error::BoundsOutsideMercator => "change --bounds, or leave out --projection",
        Error::DescendingBounds => "give --bounds with the minima first",
        Error::NothingToCount { .. } => "leave out --density",
        Error::NoSuchAttribute { .. } => "choose another for --color-by",
        Error::MixedAttributeTypes { .. } => "give --colormap categorical",
        Error::NoNumericValues { .. } => "for text, give --colormap categorical",
        _ => return None,
    };
    Some(hint.to_owned())
}

fn format_table_hint(error: &table::Error) -> Option<String> {
    use table::Error;
    let hint = match error {
        Error::CannotGuess { likely: Some(names), .. } => {
            let names = names.join(",");
            let argument = shell_quote(&names[..names.floor_char_boundary(200)]);
            return Some(format!("choose them, as in --columns {argument}"));
        }
        Error::NoNumbers { values, .. } if values.iter().any(|cell| resembles_date(cell)) => {
            "if that is a date, its format is not supported: write it as 2024-02-29 13:00"
        }
        Error::WideRows { .. } => "name every column, and quote cells that contain the delimiter",
        Error::CannotGuess { .. } | Error::NoNumbers { .. } => "choose others with --columns X,Y",
        Error::NoSuchColumn { .. } => "give its name or its number",
        Error::SameName { .. } => "give the number of one",
        Error::AmbiguousNumber { .. } => "give --decimal comma or --decimal point",
        Error::AmbiguousDate { .. } => "give --date-order dmy or --date-order mdy",
        Error::AmbiguousYear { .. } => "give --date-order ymd, dmy or mdy",
        Error::AmbiguousHeader { .. } => "give --header no or --header yes",
        Error::OneColumn { .. } => "if it is x and y, give --columns 1,2",
        Error::NotText => "as in --encoding utf-16le or --encoding utf-16be",
        Error::Json => "if it is GeoJSON, give --format geojson",
        Error::Spool(_) => "set TMPDIR to a directory with enough free space",
        Error::TooManyCategories => TOO_MANY_CATEGORIES_HINT,
        _ => return None,
    };
    Some(hint.to_owned())
}

/// Whether `cell` has at least four digits but parses as neither a number nor a date.
fn resembles_date(cell: &str) -> bool {
    cell.bytes().filter(u8::is_ascii_digit).count() >= 4
        && table::parse_value(&cell.replace(',', ".")).is_none()
}
