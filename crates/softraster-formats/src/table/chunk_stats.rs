//! Per-chunk statistics, and their reduction to statistics of the entire table.

use super::Error;
use super::format_inference::FormatCounts;
use super::store::Block;
use super::total::TotalRow;
use crate::Faults;
use crate::attribute::{EMPTY_RANGE, compute_axis_ranges, compute_range, union_ranges};

/// The `[min, max]` ranges of x, y and the attribute values.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) coordinates: [[f64; 2]; 2],
    pub(super) values: [f64; 2],
}

impl Bounds {
    pub(super) const EMPTY: Self = Self { coordinates: [EMPTY_RANGE; 2], values: EMPTY_RANGE };

    pub(super) fn from_block(block: &Block) -> Self {
        Self {
            coordinates: compute_axis_ranges(&block.vertices),
            values: compute_range(&block.values),
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            coordinates: [0, 1].map(|i| union_ranges(self.coordinates[i], other.coordinates[i])),
            values: union_ranges(self.values, other.values),
        }
    }
}

/// The evidence that a column's cells give about its number or date format.
#[derive(Clone, Default)]
pub(super) struct ColumnStats {
    pub(super) format_counts: FormatCounts,
    /// The line number and text of the first ambiguous cell.
    pub(super) first_ambiguous_cell: Option<(usize, String)>,
}

/// Statistics of one or more consecutive chunks. Line numbers and row indices are relative to the
/// start of the first chunk.
pub(super) struct ChunkStats {
    pub(super) line_break_count: usize,
    pub(super) row_count: usize,
    pub(super) bounds: Bounds,
    pub(super) columns: Vec<ColumnStats>,
    pub(super) bad_rows: Option<Faults>,
    /// The unparsed coordinate cells of the first bad row.
    pub(super) first_bad_row_cells: Vec<String>,
    /// Whether the first bad row has extra cells that may have shifted its coordinates.
    pub(super) is_first_bad_row_shifted: bool,
    pub(super) bad_values: Option<Faults>,
    pub(super) total_row: Option<TotalRow>,
    /// The line number of a row with an unclosed quote, at which parsing stopped.
    pub(super) unclosed_quote_line: Option<usize>,
    /// Whether the chunk is only a prefix of a row that exceeds the length limit.
    pub(super) is_truncated: bool,
    pub(super) error: Option<Error>,
}

impl ChunkStats {
    pub(super) fn new(column_count: usize) -> Self {
        Self {
            line_break_count: 0,
            row_count: 0,
            bounds: Bounds::EMPTY,
            columns: vec![ColumnStats::default(); column_count],
            bad_rows: None,
            first_bad_row_cells: Vec::new(),
            is_first_bad_row_shifted: false,
            bad_values: None,
            total_row: None,
            unclosed_quote_line: None,
            is_truncated: false,
            error: None,
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.unclosed_quote_line.is_some() || self.error.is_some()
    }

    /// Merges the statistics of the `next` chunk in file order, or returns that chunk's error.
    pub(super) fn append(&mut self, next: Self) -> Result<(), Error> {
        let line_offset = self.line_break_count;
        match next {
            Self { error: Some(error), .. } => return Err(error),
            Self { unclosed_quote_line: Some(line), .. } => {
                return Err(Error::OpenQuote { line: line_offset + line });
            }
            Self { is_truncated: true, .. } => {
                return Err(Error::LongRow { line: line_offset + 1 });
            }
            _ => {}
        }
        for (merged, next) in self.columns.iter_mut().zip(next.columns) {
            merged.format_counts.merge(&next.format_counts);
            if merged.first_ambiguous_cell.is_none() {
                merged.first_ambiguous_cell =
                    next.first_ambiguous_cell.map(|(line, cell)| (line_offset + line, cell));
            }
        }
        if self.bad_rows.is_none() {
            self.first_bad_row_cells = next.first_bad_row_cells;
            self.is_first_bad_row_shifted = next.is_first_bad_row_shifted;
        }
        for (merged, next) in
            [(&mut self.bad_rows, next.bad_rows), (&mut self.bad_values, next.bad_values)]
        {
            if let Some(Faults { count, first_line }) = next {
                let first_line = line_offset + first_line;
                merged.get_or_insert(Faults { count: 0, first_line }).count += count;
            }
        }
        let has_valid_rows = next.row_count > next.bad_rows.map_or(0, |faults| faults.count);
        let next_total_row =
            next.total_row.map(|row| TotalRow { index: self.row_count + row.index, ..row });
        self.total_row = self.total_row.filter(|_| !has_valid_rows).or(next_total_row);
        self.line_break_count += next.line_break_count;
        self.row_count += next.row_count;
        self.bounds = self.bounds.union(next.bounds);
        Ok(())
    }
}
