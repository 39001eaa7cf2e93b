//! The table reader's pipeline: sniff the dialect, parse chunks in parallel, then post-process.

use std::io::Read;
use std::sync::Mutex;

use rayon::prelude::*;

use super::chunk_stats::{Bounds, ChunkStats};
use super::chunks::ChunkReader;
use super::columns::ColumnLayout;
use super::dialect::Dialect;
use super::format_inference::FormatCounts;
use super::parse::{AttributeSource, ChunkParser};
use super::store::{Block, BlockLocation, BlockStore};
use super::total::{self, TotalRow};
use super::value::InferenceContext;
use super::{Axis, Error, Options, Table, date};
use crate::text::detect_legacy_encoding;
use crate::{Attribute, Faults, stream};

/// Bounds memory use, since each thread holds a chunk and a block. One input stream cannot supply
/// more threads.
const MAX_THREADS: usize = 16;

pub(super) fn read_table(stream: impl Read + Send, options: &Options) -> Result<Table, Error> {
    let reader = ChunkReader::new(stream::open(stream, options.encoding)?)?;
    let guessed_encoding = detect_legacy_encoding(reader.pending_lines());
    let legacy_encoding = guessed_encoding.unwrap_or(encoding_rs::WINDOWS_1252);
    let dialect = Dialect::sniff(&reader.pending, legacy_encoding, &options.columns)?;
    let separator = dialect.separator;
    let layout = ColumnLayout::infer(&dialect, options)?;
    let sample_cells = dialect.sample[layout.body_start..].iter().flatten();
    let sample_counts = FormatCounts::from_cells(sample_cells.map(String::as_str));
    let context = InferenceContext { options, sample_counts, separator, legacy_encoding };
    let parser = ChunkParser::new(&dialect, &layout, context)?;

    let body_offset = dialect.row_offset(layout.body_start);
    let mut body = Body::read(reader, separator, body_offset, &parser, options.memory)?;
    body.resolve_ambiguous_cells(&parser, context)?;
    body.check_year_position(&parser)?;
    body.remove_total_row(parser.vertices_per_row)?;

    let Body { stats, store, block_locations } = body;
    match stats.bad_rows {
        _ if stats.row_count == 0 => return Err(Error::NoRows),
        Some(Faults { count, first_line }) if count == stats.row_count => {
            return Err(if stats.is_first_bad_row_shifted {
                Error::WideRows { line: first_line }
            } else {
                Error::NoNumbers { line: first_line, values: stats.first_bad_row_cells }
            });
        }
        _ => {}
    }
    let column_name = |&column: &usize| layout.name(column).to_owned();
    let has_dates = |field: usize| stats.columns[field].format_counts.has_dates();
    let axes = [0, 1].map(|axis| Axis {
        names: layout.coordinates.iter().skip(axis).step_by(2).map(column_name).collect(),
        range: stats.bounds.coordinates[axis],
        has_dates: has_dates(axis),
    });
    let attribute = match parser.attribute_source {
        AttributeSource::None => None,
        AttributeSource::Colors(_) => Some(Attribute::Colors),
        AttributeSource::Numbers => Some(Attribute::Numbers {
            range: stats.bounds.values,
            has_dates: has_dates(parser.columns.len() - 1),
        }),
        AttributeSource::Categories(_, interner) => {
            Some(interner.into_inner().expect("interning does not panic").finish())
        }
    };
    Ok(Table {
        vertices_per_row: parser.vertices_per_row,
        rows: stats.row_count,
        is_geographic: layout.is_geographic,
        is_projected: layout.is_projected,
        axes,
        attribute,
        bad_rows: stats.bad_rows,
        bad_values: stats.bad_values,
        guessed_encoding,
        store,
        block_locations,
    })
}

/// The parsed rows below the header.
struct Body {
    stats: ChunkStats,
    store: BlockStore,
    block_locations: Vec<BlockLocation>,
}

impl Body {
    /// Parses all chunks, skipping the first `body_offset` bytes of the first chunk.
    fn read(
        reader: ChunkReader<impl Read + Send>,
        separator: u8,
        body_offset: usize,
        parser: &ChunkParser,
        memory_budget: usize,
    ) -> Result<Self, Error> {
        let is_single_chunk = reader.is_at_eof();
        let (store, reader) = (BlockStore::new(memory_budget), Mutex::new(reader));
        let lock_reader = || reader.lock().expect("reading a chunk does not panic");
        let run_worker = |_| {
            let (mut text, mut block, mut results) = (Vec::new(), Block::default(), Vec::new());
            loop {
                let chunk = lock_reader().read_chunk(&mut text, separator);
                let Some(chunk) = chunk.inspect_err(|_| lock_reader().cancel())? else {
                    return Ok(results);
                };
                let start = if chunk.index == 0 { body_offset.min(text.len()) } else { 0 };
                let mut stats = parser.parse(&text, start, &mut block);
                stats.is_truncated = chunk.is_truncated;
                if stats.has_failed() {
                    lock_reader().cancel();
                }
                let location = store.insert(&block).inspect_err(|_| lock_reader().cancel())?;
                results.push((chunk.index, stats, location));
            }
        };
        let worker_results: Result<Vec<_>, Error> = if is_single_chunk {
            run_worker(0).map(|results| vec![results])
        } else {
            let thread_count = rayon::current_num_threads().min(MAX_THREADS);
            (0..thread_count).into_par_iter().map(run_worker).collect()
        };
        let mut results = Vec::from_iter(worker_results?.into_iter().flatten());
        results.sort_unstable_by_key(|&(chunk_index, ..)| chunk_index);

        let (mut stats, mut block_locations) = (ChunkStats::new(parser.columns.len()), Vec::new());
        for (_, chunk_stats, location) in results {
            block_locations.extend((chunk_stats.row_count > 0).then_some(location));
            stats.append(chunk_stats)?;
        }
        Ok(Self { stats, store, block_locations })
    }

    /// Gives each ambiguous cell its value under the format inferred from the entire column.
    fn resolve_ambiguous_cells(
        &mut self,
        parser: &ChunkParser,
        context: InferenceContext<'_>,
    ) -> Result<(), Error> {
        let columns = parser.columns.iter().zip(&self.stats.columns);
        let uses_alternate: Vec<bool> = columns
            .map(|(column, stats)| column.needs_alternate_values(stats, context))
            .collect::<Result<_, _>>()?;
        if !uses_alternate.contains(&true) {
            return Ok(());
        }
        let coordinate_count = 2 * parser.vertices_per_row;
        for location in &mut self.block_locations {
            self.store.update(location, |block| {
                for [row, field, alternate] in std::mem::take(&mut block.ambiguous_cells) {
                    match (row as usize, field as usize) {
                        (_, field) if !uses_alternate[field] => {}
                        (row, field) if field == coordinate_count => block.values[row] = alternate,
                        (row, field) => {
                            let coordinates = block.vertices.as_flattened_mut();
                            coordinates[row * coordinate_count + field] = alternate;
                        }
                    }
                }
            })?;
        }
        self.recompute_bounds()
    }

    /// Checks each date column whose sample contains a single day, which was parsed as year-last.
    /// If the next distinct day is a year or more away, the last field may be the day instead, so
    /// the column is rejected as ambiguous.
    fn check_year_position(&self, parser: &ChunkParser) -> Result<(), Error> {
        let coordinate_count = 2 * parser.vertices_per_row;
        for (field, column) in parser.columns[..coordinate_count].iter().enumerate() {
            let Some(value) = &column.ambiguous_year_date else { continue };
            let mut first_day = f64::NAN;
            for location in &self.block_locations {
                let block = self.store.load(location)?;
                let coordinates = block.vertices.as_flattened();
                let timestamps = coordinates.iter().skip(field).step_by(coordinate_count);
                let mut days = timestamps.map(|seconds| (seconds / date::SECONDS_PER_DAY).floor());
                if first_day.is_nan() {
                    first_day = days.find(|day| !day.is_nan()).unwrap_or(first_day);
                }
                match days.map(|day| (day - first_day).abs()).find(|&distance| distance > 0.0) {
                    Some(365.0..) => return Err(Error::AmbiguousYear { value: value.clone() }),
                    Some(_) => break,
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// Removes a trailing row of totals and the footnotes below it.
    fn remove_total_row(&mut self, vertices_per_row: usize) -> Result<(), Error> {
        let Some(TotalRow { index, is_valid }) = self.stats.total_row else { return Ok(()) };
        if is_valid
            && !total::is_last_row_sum(&self.store, &self.block_locations, 2 * vertices_per_row)?
        {
            return Ok(());
        }
        let mut excess_rows = std::mem::replace(&mut self.stats.row_count, index) - index;
        if let Some(bad_rows) = &mut self.stats.bad_rows {
            bad_rows.count -= excess_rows - usize::from(is_valid);
        }
        self.stats.bad_rows.take_if(|bad_rows| bad_rows.count == 0);
        for location in self.block_locations.iter_mut().rev() {
            self.store.update(location, |block| {
                let row_count = block.vertices.len() / vertices_per_row;
                block.truncate(row_count.saturating_sub(excess_rows), vertices_per_row);
                excess_rows = excess_rows.saturating_sub(row_count);
            })?;
            if excess_rows == 0 {
                break;
            }
        }
        self.recompute_bounds()
    }

    fn recompute_bounds(&mut self) -> Result<(), Error> {
        self.stats.bounds = Bounds::EMPTY;
        for location in &self.block_locations {
            let block = self.store.load(location)?;
            self.stats.bounds = self.stats.bounds.union(Bounds::from_block(&block));
        }
        Ok(())
    }
}
