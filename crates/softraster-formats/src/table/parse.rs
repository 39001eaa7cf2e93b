//! Parsing a chunk of text into a block of rows.
//!
//! A *field* is an index into [`ChunkParser::columns`], as opposed to a column index in the file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use encoding_rs::Encoding;

use super::Error;
use super::chunk_stats::{Bounds, ChunkStats};
use super::columns::{ColumnLayout, HEMISPHERES, is_hemisphere};
use super::dialect::Dialect;
use super::format_inference::is_value;
use super::label_cache::LabelCache;
use super::rows::{RowCursor, count_line_breaks};
use super::sample::is_comment;
use super::store::Block;
use super::total::{TotalRow, has_total_label};
use super::value::{CellValue, ColumnParser, InferenceContext};
use crate::Faults;
use crate::attribute::{CategoryInterner, is_missing, is_numeric};

/// The six coordinates of a triangle, and a numeric attribute.
const MAX_FIELDS: usize = 7;

/// The source of each row's attribute value. A `usize` is a column index.
pub(super) enum AttributeSource {
    None,
    /// The last of [`ChunkParser::columns`].
    Numbers,
    Colors(usize),
    Categories(usize, Mutex<CategoryInterner>),
}

/// The parser configuration that all chunks of a table have in common.
pub(super) struct ChunkParser {
    separator: u8,
    legacy_encoding: &'static Encoding,
    merges_separators: bool,
    /// The number of header cells, or `usize::MAX` if there is no header.
    header_width: usize,
    /// The column with N, S, E or W for each coordinate; empty unless every coordinate has one.
    hemisphere_columns: Vec<usize>,
    /// The coordinates x, y, x, y, ..., followed by the attribute if it is numeric.
    pub(super) columns: Vec<ColumnParser>,
    pub(super) vertices_per_row: usize,
    pub(super) attribute_source: AttributeSource,
    group_column: Option<usize>,
}

impl ChunkParser {
    pub(super) fn new(
        dialect: &Dialect<'_>,
        layout: &ColumnLayout,
        context: InferenceContext<'_>,
    ) -> Result<Self, Error> {
        let sample_column = |index: usize| -> Vec<&str> {
            let rows = dialect.sample[layout.body_start..].iter();
            rows.filter_map(|row| row.get(index)).map(String::as_str).collect()
        };
        let is_numeric_column = |index: usize| {
            let present = sample_column(index).into_iter().filter(|cell| !is_missing(cell));
            let (numbers, texts): (Vec<_>, Vec<_>) = present.partition(|cell| is_value(cell));
            is_numeric(numbers.len(), texts.len()) || numbers.len() + texts.len() == 0
        };
        let mut indices = layout.coordinates.clone();
        let attribute_source = match (layout.attribute, layout.color) {
            (Some(index), _)
                if !context.options.attribute.is_categorical && is_numeric_column(index) =>
            {
                indices.push(index);
                AttributeSource::Numbers
            }
            (Some(index), _) => AttributeSource::Categories(index, Mutex::default()),
            (None, Some(index)) => AttributeSource::Colors(index),
            (None, None) => AttributeSource::None,
        };
        let create_parser = |(field, index): (usize, usize)| {
            let has_degrees = layout.is_geographic && field < layout.coordinates.len();
            let (name, sample) = (layout.name(index), sample_column(index));
            ColumnParser::new(index, name, &sample, has_degrees, context)
        };
        let columns = indices.into_iter().enumerate().map(create_parser);
        Ok(Self {
            separator: dialect.separator,
            legacy_encoding: dialect.legacy_encoding,
            merges_separators: dialect.merges_separators,
            header_width: if layout.header.is_empty() { usize::MAX } else { layout.header.len() },
            hemisphere_columns: layout.hemispheres.clone(),
            columns: columns.collect::<Result<_, _>>()?,
            vertices_per_row: layout.coordinates.len() / 2,
            attribute_source,
            group_column: layout.group,
        })
    }

    /// Whether unquoted separators may have shifted the coordinates of a row that is wider than the
    /// header. If the cell at the shifted position of the last coordinate is not a number or date,
    /// the extra separators come after the coordinates and the row is valid.
    #[inline(never)]
    fn is_shifted<'a>(&self, row: &RowCursor<'a>) -> bool {
        let has_content = |cell: &&'a [u8]| !cell.is_empty() && !row.decode(cell).is_empty();
        let Some(last_extra) = row.cells[self.header_width..].iter().rposition(has_content) else {
            return false;
        };
        let coordinate_columns = &self.columns[..2 * self.vertices_per_row];
        let last_column = coordinate_columns.iter().map(|column| column.index).max();
        last_column.is_some_and(|last| is_value(&row.cell_text(last + last_extra + 1)))
    }

    /// Whether a row without valid coordinates is a comment, rather than data labeled like `#2`.
    fn is_comment_row(&self, row: &RowCursor<'_>) -> bool {
        let first_cell = row.cell_text(0);
        let is_label = row.cells.len() == self.header_width
            && first_cell.split(' ').next().is_some_and(|word| word.len() > 1)
            && self.columns.iter().all(|column| column.index > 0);
        is_comment(&first_cell) && !is_label
    }

    /// Makes each coordinate negative whose hemisphere column says west or south.
    #[inline(never)]
    fn apply_hemisphere_signs(
        &self,
        row: &RowCursor<'_>,
        mut values: [f64; MAX_FIELDS],
    ) -> [f64; MAX_FIELDS] {
        for (field, &column) in self.hemisphere_columns.iter().enumerate() {
            if is_hemisphere(&row.cell_text(column), HEMISPHERES[field % 2][0]) {
                values[field] = -values[field].abs();
            }
        }
        values
    }

    /// Replaces the contents of `block` with the rows of `chunk[start..]`.
    pub(super) fn parse(&self, chunk: &[u8], start: usize, block: &mut Block) -> ChunkStats {
        let mut stats = ChunkStats::new(self.columns.len());
        let mut row = RowCursor::new(chunk, start, self.separator, self.legacy_encoding);
        row.merges_separators = self.merges_separators;
        let find_line = |row: &RowCursor<'_>| 1 + count_line_breaks(&chunk[..row.span.start]);
        let mut labels = LabelCache::new(self.legacy_encoding);
        let (mut last_valid_row, mut last_bad_total_row) = (None, None);
        let coordinate_count = 2 * self.vertices_per_row;
        block.clear();

        while row.advance() {
            if row.has_unclosed_quote {
                stats.unclosed_quote_line = Some(find_line(&row));
                break;
            }
            let (mut values, ambiguous_count) = ([0.0; MAX_FIELDS], block.ambiguous_cells.len());
            let fields = self.columns.iter().zip(&mut stats.columns).zip(&mut values);
            for (field, ((column, column_stats), value)) in fields.enumerate() {
                let cell = row.cell(column.index);
                *value = match column.parse(cell, &mut column_stats.format_counts) {
                    CellValue::Unambiguous(value) => value,
                    CellValue::Ambiguous { value, alternate } => {
                        column_stats
                            .first_ambiguous_cell
                            .get_or_insert_with(|| (find_line(&row), row.decode(cell).into()));
                        if let Some(alternate) = alternate {
                            let entry = [stats.row_count as f64, field as f64, alternate];
                            block.ambiguous_cells.push(entry);
                        }
                        value
                    }
                };
            }

            if !self.hemisphere_columns.is_empty() {
                values = self.apply_hemisphere_signs(&row, values);
            }

            let is_shifted = row.cells.len() > self.header_width && self.is_shifted(&row);
            let is_bad =
                is_shifted || values[..coordinate_count].iter().any(|value| value.is_nan());
            if is_bad {
                block.ambiguous_cells.truncate(ambiguous_count);
                if row.is_blank() || self.is_comment_row(&row) {
                    continue;
                }
                if stats.bad_rows.is_none() {
                    let columns = self.columns[..coordinate_count].iter();
                    stats.first_bad_row_cells =
                        columns.map(|column| row.cell_text(column.index).into()).collect();
                    stats.is_first_bad_row_shifted = is_shifted;
                }
                Faults::record(&mut stats.bad_rows, || find_line(&row));
                if has_total_label(&row) {
                    last_bad_total_row = Some(stats.row_count);
                }
                values = [f64::NAN; MAX_FIELDS];
            } else {
                last_valid_row = Some((stats.row_count, row.span.start));
            }
            let vertices = values[..coordinate_count].as_chunks().0;
            vertices.iter().for_each(|&vertex| block.vertices.push(vertex));

            // `cell` is checked for a bad value below; it is empty where the value cannot be bad.
            let (value, cell) = match self.attribute_source {
                AttributeSource::None => (None, &[][..]),
                _ if is_bad => (Some(f64::NAN), &[][..]),
                AttributeSource::Numbers => {
                    (Some(values[coordinate_count]), row.cell(self.columns[coordinate_count].index))
                }
                AttributeSource::Colors(column) => {
                    (Some(labels.parse_color(row.cell(column))), row.cell(column))
                }
                AttributeSource::Categories(column, _) => {
                    (Some(labels.intern_category(row.cell(column))), &[][..])
                }
            };
            if let Some(value) = value {
                block.values.push(value);
                if value.is_nan() && !is_missing(&row.decode(cell)) {
                    Faults::record(&mut stats.bad_values, || find_line(&row));
                }
            }
            if let Some(column) = self.group_column {
                let mut hasher = DefaultHasher::new();
                row.cell(column).trim_ascii().hash(&mut hasher);
                block.groups.push(hasher.finish());
            }
            stats.row_count += 1;
        }

        if let AttributeSource::Categories(_, interner) = &self.attribute_source {
            stats.error = labels.remap_to_global(interner, &mut block.values).err();
        }
        let valid_total_row = last_valid_row.filter(|&(_, offset)| {
            let mut row = RowCursor::new(chunk, offset, self.separator, self.legacy_encoding);
            row.advance() && has_total_label(&row)
        });
        let bad_total_row = last_bad_total_row
            .filter(|&index| last_valid_row.is_none_or(|(valid_index, _)| valid_index < index));
        stats.total_row = valid_total_row
            .map(|(index, _)| TotalRow { index, is_valid: true })
            .or(bad_total_row.map(|index| TotalRow { index, is_valid: false }));
        stats.line_break_count = count_line_breaks(chunk);
        stats.bounds = Bounds::from_block(block);
        stats
    }
}
