//! Detecting the row of totals at the end of a spreadsheet export.

use super::Error;
use super::rows::RowCursor;
use super::store::{BlockLocation, BlockStore};

const TOTAL_LABELS: [&str; 13] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "insgesamt",
    "somme",
    "totale",
    "totaal",
    "suma",
    "合计",
    "总计",
];

/// A row that is labeled as a total and is followed only by bad rows.
#[derive(Clone, Copy)]
pub(super) struct TotalRow {
    pub(super) index: usize,
    /// Whether the row's coordinates are valid.
    pub(super) is_valid: bool,
}

/// Whether the first non-empty cell of `row` is in [`TOTAL_LABELS`]. The row may still be data with
/// such a name; [`is_last_row_sum`] checks its values.
pub(super) fn has_total_label(row: &RowCursor<'_>) -> bool {
    let label = row.cell_texts().find(|cell| !cell.is_empty());
    let label = label.as_deref().unwrap_or_default().trim_end_matches(':');
    TOTAL_LABELS.iter().any(|total_label| label.eq_ignore_ascii_case(total_label))
}

/// Whether any coordinate of the last valid row equals the sum of its column above, within a
/// spreadsheet's rounding. The row's other coordinates may be averages.
pub(super) fn is_last_row_sum(
    store: &BlockStore,
    locations: &[BlockLocation],
    coordinate_count: usize,
) -> Result<bool, Error> {
    let (mut sums, mut last_row) = ([0.0; 6], [0.0_f64; 6]);
    for location in locations {
        let block = store.load(location)?;
        let rows = block.vertices.as_flattened().chunks(coordinate_count);
        for row in rows.filter(|row| !row[0].is_nan()) {
            sums = std::array::from_fn(|i| sums[i] + last_row[i]);
            last_row[..coordinate_count].copy_from_slice(row);
        }
    }
    let is_sum = |(total, sum): (f64, f64)| (total - sum).abs() <= 0.005 + 1e-3 * sum.abs();
    Ok(last_row.into_iter().zip(sums).filter(|&(_, sum)| sum != 0.0).any(is_sum))
}
