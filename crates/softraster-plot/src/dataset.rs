//! A parsed table or map, and its conversion to batches of marks.

use std::borrow::Cow;

use softraster_formats::Attribute;
use softraster_formats::map::{Map, Piece};
use softraster_formats::table::Table;

use crate::antimeridian::AntimeridianCutter;
use crate::batch::{BatchVisitor, MarkBatch, POLYLINE_BREAK, Point};
use crate::polylines::PolylineAssembler;
use crate::{Error, Viewport};

pub(crate) struct Dataset {
    /// The name in errors and warnings.
    pub(crate) name: String,
    /// The label in the legend.
    pub(crate) label: String,
    pub(crate) contents: Contents,
}

pub(crate) enum Contents {
    Table(Table),
    Map(Map),
}

impl Dataset {
    pub(crate) fn attribute(&self) -> Option<&Attribute> {
        match &self.contents {
            Contents::Table(table) => table.attribute.as_ref(),
            Contents::Map(map) => map.attribute.as_ref(),
        }
    }

    pub(crate) fn guessed_encoding(&self) -> Option<&'static crate::Encoding> {
        match &self.contents {
            Contents::Table(table) => table.guessed_encoding,
            Contents::Map(map) => map.guessed_encoding,
        }
    }

    pub(crate) fn as_table(&self) -> Option<&Table> {
        match &self.contents {
            Contents::Table(table) => Some(table),
            Contents::Map(_) => None,
        }
    }

    /// The `[min, max]` of x and of y.
    pub(crate) fn ranges(&self) -> [[f64; 2]; 2] {
        match &self.contents {
            Contents::Table(table) => table.axes.each_ref().map(|axis| axis.range),
            Contents::Map(map) => map.ranges,
        }
    }

    pub(crate) fn is_geographic(&self) -> bool {
        match &self.contents {
            Contents::Table(table) => table.is_geographic,
            Contents::Map(map) => map.is_geographic,
        }
    }

    /// Counts the points in the plot area of `viewport`. May stop once the count is at least
    /// `limit`. For segments and triangles, returns the number of valid rows.
    pub(crate) fn count_visible_points(
        &self,
        viewport: &Viewport,
        limit: usize,
    ) -> Result<usize, Error> {
        let is_visible = |point| viewport.contains(viewport.data_to_pixel(point));
        match &self.contents {
            Contents::Map(map) => {
                Ok(map.points.iter().filter(|point| is_visible(point.shape)).count())
            }
            Contents::Table(table) if table.vertices_per_row > 1 || viewport.contains_all_data => {
                Ok(table.rows - table.bad_rows.map_or(0, |bad_rows| bad_rows.count))
            }
            Contents::Table(table) => {
                let (mut count, mut blocks, mut positions) = (0, table.blocks(), Vec::new());
                while let Some(block) = blocks.next().filter(|_| count < limit) {
                    let block = block.map_err(Error::ReadBack)?;
                    viewport.transform_points(&block.vertices, &mut positions);
                    count += positions.iter().filter(|&&pixel| viewport.contains(pixel)).count();
                }
                Ok(count)
            }
        }
    }
}

/// Passes the rows of `table` to `visit`, and the row count of each block to `on_progress`. With
/// `connect`, points become polylines.
pub(crate) fn visit_table_batches(
    table: &Table,
    viewport: &Viewport,
    connect: bool,
    on_progress: &mut dyn FnMut(usize),
    visit: &mut BatchVisitor<'_>,
) -> Result<(), Error> {
    let cutter = AntimeridianCutter::new(viewport, table.axes[0].range);
    let (mut positions, mut assembler) = (Vec::new(), PolylineAssembler::new(cutter));
    for block in table.blocks() {
        let block = block.map_err(Error::ReadBack)?;
        viewport.transform_points(&block.vertices, &mut positions);
        match table.vertices_per_row {
            1 if connect => {
                for (row, &point) in positions.iter().enumerate() {
                    let group_key = block.groups.get(row).copied().unwrap_or_default();
                    let value = block.values.get(row).copied().unwrap_or(f64::NAN);
                    assembler.push(group_key, point, value, visit);
                }
            }
            1 => visit(MarkBatch::Points(&positions), &block.values),
            2 => {
                let mut values = Cow::Borrowed(&block.values[..]);
                if let Some(cutter) = cutter {
                    cutter.split_segments(&mut positions, values.to_mut());
                }
                visit(MarkBatch::Segments(positions.as_chunks().0), &values);
            }
            _ => visit(MarkBatch::Triangles(positions.as_chunks().0), &block.values),
        }
        on_progress(block.vertices.len() / table.vertices_per_row);
    }
    assembler.finish(visit);
    Ok(())
}

/// Passes the lines of `map` to `visit`, and then the points.
pub(crate) fn visit_map_batches(map: &Map, viewport: &Viewport, visit: &mut BatchVisitor<'_>) {
    let lines = map.lines.iter().map(|Piece { shape, value }| (&shape[..], *value));
    visit_path_batches(lines, viewport, visit);
    let (points, values): (Vec<_>, Vec<_>) =
        map.points.iter().map(|point| (viewport.data_to_pixel(point.shape), point.value)).unzip();
    visit(MarkBatch::Points(&points), &values);
}

/// Passes `paths`, which are lines or rings with their attribute values, to `visit` as polylines.
pub(crate) fn visit_path_batches<'a>(
    paths: impl Iterator<Item = (&'a [Point], f64)>,
    viewport: &Viewport,
    visit: &mut BatchVisitor<'_>,
) {
    let mut assembler = PolylineAssembler::default();
    for (path, value) in paths {
        for &point in path {
            assembler.push(0, viewport.data_to_pixel(point), value, visit);
        }
        assembler.push(0, POLYLINE_BREAK, value, visit);
    }
    assembler.finish(visit);
}
