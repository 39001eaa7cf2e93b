//! Locating the header row and aligning its names with the data columns.

use super::dialect::Dialect;
use super::format_inference::is_value;
use super::sample::{
    count_names, find_header_above_data, find_named_header, is_comment, is_data, trimmed_width,
};
use super::{Error, Options};

pub(super) struct Header {
    /// The index of the first sample row below the header and any preamble.
    pub(super) body_start: usize,
    /// The name of each column; empty if there is no header.
    pub(super) names: Vec<String>,
}

impl Header {
    pub(super) fn find(dialect: &Dialect<'_>, options: &Options) -> Result<Self, Error> {
        let (start, requested) = (find_preamble_end(&dialect.sample), &options.columns[..]);
        let table = &dialect.sample[start..];
        let header_at = |row: usize| Self { body_start: row + 1, names: align_names(dialect, row) };
        if let Some(row) = find_named_header(table, requested) {
            return Ok(header_at(start + row));
        }
        if let Some(row) = find_named_header(&dialect.sample, requested)
            && !requested.is_empty()
        {
            return Ok(header_at(row));
        }
        let data_start = start + table.iter().position(|row| is_data(row)).unwrap_or(0);
        let data = &dialect.sample[data_start..];
        let has_index_column = data[0][0].is_empty() && is_range_index(&data[0][1..]);
        if options.has_header != Some(false) && (has_index_column || is_year_header(data)) {
            return Ok(header_at(data_start));
        }
        // A candidate that is narrower than every data row is a title.
        if let Some(header) = find_header_above_data(table).map(|row| header_at(start + row))
            && data.iter().any(|row| trimmed_width(row) <= header.names.len())
        {
            return Ok(header);
        }
        let Some(is_header) = options.has_header.or(is_range_index_header(data)) else {
            let (line, row) = (dialect.line_number(data_start), dialect.row_text(data_start));
            return Err(Error::AmbiguousHeader { line, row: row.into() });
        };
        Ok(Self { body_start: data_start + usize::from(is_header), names: Vec::new() })
    }
}

/// Returns the row at which the main table starts, or 0 if there is no preamble. A preamble is a
/// shorter table of a different width, such as a station's position above its measurements.
fn find_preamble_end(sample: &[Vec<String>]) -> usize {
    let data_rows = Vec::from_iter((0..sample.len()).filter(|&row| is_data(&sample[row])));
    let Some(&first_row) = data_rows.first() else { return 0 };
    let first_width = trimmed_width(&sample[find_header_above_data(sample).unwrap_or(first_row)]);
    let follows_new_header = |&&row: &&usize| {
        let (previous, width) = (&sample[row - 1], trimmed_width(&sample[row]));
        width != first_width
            && [trimmed_width(previous), count_names(previous)] == [width; 2]
            && !is_comment(&previous[0])
            && !sample[..first_row].contains(previous)
    };
    data_rows[1..=data_rows.len() / 2].iter().rfind(follows_new_header).map_or(0, |row| row - 1)
}

/// Whether the first row is like `Country,2019,2020`, and the second has no years in those columns.
fn is_year_header(rows: &[Vec<String>]) -> bool {
    let parse_year = |cell: &String| cell.parse().ok().filter(|year| (1800..=2200).contains(year));
    let [first, second, ..] = rows else { return false };
    let years = Vec::from_iter(first.iter().filter(|cell| is_value(cell)).map(parse_year));
    let are_both_years = |(above, below)| parse_year(above).and(parse_year(below)).is_some();
    count_names(first) > 0
        && matches!(years[..], [Some::<i32>(_), _, ..])
        && years.is_sorted_by(|a, b| a < b)
        && !first.iter().zip(second).any(are_both_years)
}

/// Whether `cells` are `0,1,2,...`: the `RangeIndex` that pandas writes for unnamed columns.
fn is_range_index(cells: &[String]) -> bool {
    cells.len() >= 2 && (0..).zip(cells).all(|(index, cell)| cell.parse() == Ok(index))
}

/// Whether the first row of a table without an index column is a pandas `RangeIndex` header.
/// Returns `None` if the row could be either a header or data.
fn is_range_index_header(rows: &[Vec<String>]) -> Option<bool> {
    let mut cells = rows[1..].iter().flatten();
    // The row is data if other cells are integers too, or if the first column strictly increases.
    if !is_range_index(&rows[0])
        || cells.clone().any(|cell| cell.parse::<i64>().is_ok())
        || rows.iter().map(|row| row[0].parse::<f64>().ok()).is_sorted_by(|a, b| a < b)
    {
        return Some(false);
    }
    // A primitive has at most six coordinates, and a writer that emits `2.0` would not emit `1`.
    let has_zero_fraction =
        |cell: &String| cell.split_once('.').is_some_and(|(_, fraction)| fraction == "0");
    (rows[0].len() > 6 || cells.any(has_zero_fraction)).then_some(true)
}

/// Returns the name of each data column, taken from sample row `header_row`.
fn align_names(dialect: &Dialect<'_>, header_row: usize) -> Vec<String> {
    let Dialect { sample, separator, .. } = dialect;
    let mut names = sample[header_row].clone();
    let data_rows =
        Vec::from_iter((header_row + 1..sample.len()).filter(|&row| is_data(&sample[row])));
    let has_data_width = |width: usize| {
        let is_full = |&row: &usize| [sample[row].len(), trimmed_width(&sample[row])] == [width; 2];
        !data_rows.is_empty() && data_rows.iter().all(is_full)
    };

    // R and pandas write row names in a first column that has no header cell.
    let has_row_name = |&row: &usize| {
        let is_integer = sample[row][0].parse::<i64>().is_ok();
        (is_integer && matches!(separator, b' ' | b'\t'))
            || sample[row][0].replace(',', ".").parse::<f64>().is_err()
            || dialect.row_text(row).starts_with('"')
    };
    if !is_comment(&names[0])
        && has_data_width(names.len() + 1)
        && data_rows.iter().all(has_row_name)
    {
        names.insert(0, String::new());
    } else if *separator == b' ' {
        // Names that contain single spaces may be separated by two or more.
        let text = dialect.row_text(header_row);
        let parts = text.trim_start_matches(['#', '%']).split("  ").map(str::trim);
        let multiword_names =
            Vec::from_iter(parts.filter(|name| !name.is_empty()).map(str::to_owned));
        if multiword_names.len() < names.len() && has_data_width(multiword_names.len()) {
            return multiword_names;
        }
        names[0] = names[0].trim_start_matches('#').to_owned();
    }
    names
}
