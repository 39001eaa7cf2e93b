//! Classifying the sample rows as data, comments or a header.

use super::format_inference::is_value;
use super::names::{find_matching_columns, infer_coordinate_columns};
use crate::attribute::is_missing;

/// The number of cells in `row`, excluding trailing empty cells.
pub(super) fn trimmed_width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether `row` has at least two numbers or dates, enough for a point.
pub(super) fn is_data(row: &[String]) -> bool {
    row.iter().filter(|cell| is_value(cell)).nth(1).is_some()
}

/// Whether `first_cell` starts a comment. Spreadsheet errors such as `#N/A` and `#DIV/0!` do not.
pub(super) fn is_comment(first_cell: &str) -> bool {
    let is_error =
        first_cell == "#N/A" || (first_cell.ends_with(['!', '?']) && !first_cell.contains(' '));
    (first_cell.starts_with('#') && !is_error) || first_cell == "%"
}

/// Finds the row that contains all `requested` column names, or conventional coordinate names if
/// `requested` is empty. Names identify a header more reliably than cell types do, since a header
/// may contain numbers and a title may contain none.
pub(super) fn find_named_header(sample: &[Vec<String>], requested: &[String]) -> Option<usize> {
    // A requested integer that is at most the row's width is a column number, not a name.
    let has_column_number = |row: &[String]| {
        requested.iter().any(|name| name.trim().parse().is_ok_and(|n: usize| n <= row.len()))
    };
    let is_match = |&index: &usize| match (&sample[index], requested) {
        (row, []) => infer_coordinate_columns(row).is_some(),
        (row, _) => {
            !has_column_number(row)
                && requested.iter().all(|name| !find_matching_columns(row, name).is_empty())
        }
    };
    // If only comments match, use the last, which is nearest to the data.
    let (comments, non_comments): (Vec<_>, Vec<_>) =
        (0..sample.len()).partition(|&row| is_comment(&sample[row][0]));
    non_comments.into_iter().find(is_match).or_else(|| comments.into_iter().rfind(is_match))
}

/// Finds the row above the first data row that has the most names, at least two. Ties go to the
/// last such row, or to the first if the sample has no data rows.
pub(super) fn find_header_above_data(sample: &[Vec<String>]) -> Option<usize> {
    let data_start = sample.iter().position(|row| is_data(row));
    let candidates = (0..data_start.unwrap_or(sample.len()))
        .map(|row| (count_names(&sample[row]), row))
        .filter(|&(name_count, _)| name_count >= 2);
    let best = match data_start {
        Some(_) => candidates.max(),
        None => candidates.rev().max_by_key(|&(name_count, _)| name_count),
    };
    best.map(|(_, row)| row)
}

/// Counts the cells that are neither numbers, dates nor missing-value markers.
pub(super) fn count_names(row: &[String]) -> usize {
    row.iter().filter(|cell| !is_missing(cell) && !is_value(cell)).count()
}
