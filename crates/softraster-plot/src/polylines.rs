//! Assembly of rows into polylines in bounded memory, and M4 decimation.

use foldhash::HashMap;

use crate::antimeridian::AntimeridianCutter;
use crate::batch::{BatchVisitor, MarkBatch, POLYLINE_BREAK, Point};

/// The number of rows that are sorted and drawn together. Counting rows, not parser blocks, makes
/// the batch boundaries, and so the pixels, independent of how the file is formatted.
const ROWS_PER_BATCH: usize = 1 << 17;

/// Builds one polyline per group from rows whose groups may be interleaved.
#[derive(Default)]
pub(crate) struct PolylineAssembler {
    cutter: Option<AntimeridianCutter>,
    /// Maps each group key to an index, assigned in order of first appearance.
    group_indices: HashMap<u64, usize>,
    /// The most recently used entry of `group_indices`.
    cached_group: Option<(u64, usize)>,
    /// Indexed by group.
    open_polylines: Vec<OpenPolyline>,
    pending_rows: Vec<PendingRow>,
    polylines: PointBuffer,
    start_points: Vec<Point>,
    subpixel_polylines: PointBuffer,
}

struct PendingRow {
    group_index: usize,
    point: Point,
    value: f64,
}

/// The state of a group's polyline between batches.
#[derive(Clone, Copy)]
struct OpenPolyline {
    /// NaN if the group has no open polyline.
    last_point: Point,
    /// The first point while all points are within one pixel of it, and NaN afterward.
    subpixel_start: Point,
    /// The attribute value of `last_point`.
    value: f64,
}

impl OpenPolyline {
    const NONE: Self =
        Self { last_point: POLYLINE_BREAK, subpixel_start: POLYLINE_BREAK, value: f64::NAN };

    fn is_subpixel(&self) -> bool {
        !self.subpixel_start[0].is_nan()
    }
}

/// Points and their attribute values, as a structure of arrays.
#[derive(Default)]
struct PointBuffer {
    points: Vec<Point>,
    values: Vec<f64>,
}

impl PointBuffer {
    fn push(&mut self, point: Point, value: f64) {
        self.points.push(point);
        self.values.push(value);
    }

    fn clear(&mut self) {
        self.points.clear();
        self.values.clear();
    }
}

impl PolylineAssembler {
    /// With a `cutter`, polylines are split where they cross the antimeridian.
    pub(crate) fn new(cutter: Option<AntimeridianCutter>) -> Self {
        Self { cutter, ..Self::default() }
    }

    /// Appends `point` to the polyline of `group_key`. A NaN `point` ends that polyline.
    #[inline]
    pub(crate) fn push(
        &mut self,
        group_key: u64,
        point: Point,
        value: f64,
        visit: &mut BatchVisitor<'_>,
    ) {
        let group_index = match self.cached_group {
            Some((cached_key, index)) if cached_key == group_key => index,
            _ => {
                let index = *self.group_indices.entry(group_key).or_insert_with(|| {
                    self.open_polylines.push(OpenPolyline::NONE);
                    self.open_polylines.len() - 1
                });
                self.cached_group.insert((group_key, index)).1
            }
        };
        self.pending_rows.push(PendingRow { group_index, point, value });
        if self.pending_rows.len() == ROWS_PER_BATCH {
            self.flush(visit);
        }
    }

    /// Emits the pending rows and ends all open polylines.
    pub(crate) fn finish(mut self, visit: &mut BatchVisitor<'_>) {
        self.flush(visit);
        let mut subpixel = self.subpixel_polylines;
        for open in self.open_polylines.iter().filter(|open| open.is_subpixel()) {
            subpixel.push(open.subpixel_start, open.value);
        }
        visit(MarkBatch::SubpixelPolylines(&subpixel.points), &subpixel.values);
    }

    /// Emits the pending rows. A stable sort groups them and preserves their order in each group.
    fn flush(&mut self, visit: &mut BatchVisitor<'_>) {
        let Self { cutter, open_polylines, pending_rows, polylines, start_points, .. } = self;
        let subpixel = &mut self.subpixel_polylines;
        pending_rows.sort_by_key(|row| row.group_index);
        for rows in pending_rows.chunk_by(|a, b| a.group_index == b.group_index) {
            let mut open = open_polylines[rows[0].group_index];
            polylines.push(POLYLINE_BREAK, f64::NAN);
            polylines.push(open.last_point, open.value);
            for &PendingRow { point: point @ [x, y], value, .. } in rows {
                if x.is_nan() && open.is_subpixel() {
                    subpixel.push(open.subpixel_start, open.value);
                }
                if open.last_point[0].is_nan() {
                    open.subpixel_start = point;
                    start_points.push(point);
                }
                if let Some(cutter) = cutter
                    && let Some([exit, entry]) = cutter.find_crossing(open.last_point, point)
                {
                    for point in [exit, POLYLINE_BREAK, entry] {
                        polylines.push(point, value);
                    }
                }
                let start = open.subpixel_start;
                let is_near_start = (x - start[0]).abs() < 1.0 && (y - start[1]).abs() < 1.0;
                let subpixel_start = if is_near_start { start } else { POLYLINE_BREAK };
                open = OpenPolyline { last_point: point, subpixel_start, value };
                polylines.push(point, value);
            }
            open_polylines[rows[0].group_index] = open;
        }
        visit(MarkBatch::Polylines { points: &polylines.points, start_points }, &polylines.values);
        visit(MarkBatch::SubpixelPolylines(&subpixel.points), &subpixel.values);
        pending_rows.clear();
        polylines.clear();
        start_points.clear();
        subpixel.clear();
    }
}

/// M4 decimation: reduces each run of consecutive points in one quarter-pixel column to its first,
/// minimum-y, maximum-y and last point. In a single opaque color the result looks the same, and the
/// cost of drawing a series of any length is bounded by the image width.
pub(crate) fn decimate_m4(points: &[Point]) -> Vec<Point> {
    // The cast truncates toward zero, which makes column 0 twice as wide. The bias of 4 moves that
    // column to the left of the image.
    let column_index = |&[x, _]: &Point| (!x.is_nan()).then_some((4.0 * x + 4.0) as i64);
    let mut decimated = Vec::new();
    for run in points.chunk_by(|a, b| column_index(a) == column_index(b)) {
        if run.len() <= 4 {
            decimated.extend(run);
            continue;
        }
        let (mut min, mut max) = ((0, run[0][1]), (0, run[0][1]));
        for (index, &[_, y]) in run.iter().enumerate() {
            min = if y < min.1 { (index, y) } else { min };
            max = if y > max.1 { (index, y) } else { max };
        }
        let indices = [0, min.0.min(max.0), min.0.max(max.0), run.len() - 1];
        decimated.extend(indices.map(|index| run[index]));
    }
    decimated
}
