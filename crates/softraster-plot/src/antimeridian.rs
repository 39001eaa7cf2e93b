//! Antimeridian handling: centering a map on 180 degrees, and cutting lines at the map's edges.

use softraster_formats::map::Map;
use softraster_formats::table::Table;

use crate::batch::Point;
use crate::dataset::{Contents, Dataset};
use crate::{Error, Viewport};

/// Returns the longitude range of `datasets` measured eastward across the antimeridian, such as
/// `[170, 190]`, if that range is much shorter than `[min, max]` and no line crosses the prime
/// meridian. `connect` is whether the points of tables form polylines.
pub(crate) fn find_antimeridian_range(
    datasets: &[Dataset],
    [min, max]: [f64; 2],
    connect: bool,
) -> Result<Option<[f64; 2]>, Error> {
    // Within a span of 180 degrees, the straight line between two rows is also the shorter path.
    let mut tables = datasets.iter().filter_map(Dataset::as_table);
    let has_lines = tables.any(|table| connect || table.vertices_per_row > 1);
    let max_span = if has_lines { 180.0 } else { f64::max(180.0, (max - min) / 1.5) };
    let mut gap = LongitudeGap { range: [min, max], min_width: 360.0 - max_span };
    for dataset in datasets {
        match &dataset.contents {
            Contents::Table(table) => gap.exclude_table(table)?,
            Contents::Map(map) => gap.exclude_map(map),
        }
    }
    let [west, east] = gap.range;
    Ok((gap.is_wide_enough() && min < 0.0 && max <= 181.0).then_some([east, west + 360.0]))
}

/// The longitude interval around the prime meridian that contains none of the data visited so far.
struct LongitudeGap {
    range: [f64; 2],
    min_width: f64,
}

impl LongitudeGap {
    fn is_wide_enough(&self) -> bool {
        self.range[1] - self.range[0] > self.min_width
    }

    fn exclude_longitude(&mut self, x: f64) {
        let [west, east] = self.range;
        self.range = [
            if x < 0.0 && x > west { x } else { west },
            if x >= 0.0 && x < east { x } else { east },
        ];
    }

    fn exclude_table(&mut self, table: &Table) -> Result<(), Error> {
        let mut blocks = table.blocks();
        while self.is_wide_enough()
            && let Some(block) = blocks.next()
        {
            let block = block.map_err(Error::ReadBack)?;
            block.vertices.iter().for_each(|&[x, _]| self.exclude_longitude(x));
        }
        Ok(())
    }

    fn exclude_map(&mut self, map: &Map) {
        map.points.iter().for_each(|point| self.exclude_longitude(point.shape[0]));
        let rings = map.polygons.iter().flat_map(|polygon| &polygon.shape);
        for path in map.lines.iter().map(|line| &line.shape).chain(rings) {
            path.iter().for_each(|&[x, _]| self.exclude_longitude(x));
            // By RFC 7946, an edge between the hemispheres crosses the prime meridian, never the
            // antimeridian.
            if path.iter().any(|&[x, _]| x < 0.0) && path.iter().any(|&[x, _]| x >= 0.0) {
                self.range = [0.0; 2];
            }
        }
    }
}

/// Antimeridian cutting: a segment takes the shorter path around the globe, so a segment that spans
/// more than 180 degrees exits at one edge of the map and re-enters at the other.
#[derive(Clone, Copy)]
pub(crate) struct AntimeridianCutter {
    /// The pixel x of the map's western edge.
    left: f64,
    /// The pixel x of the map's eastern edge.
    right: f64,
}

impl AntimeridianCutter {
    /// Returns `None` if x is not a longitude, or if no segment within `[min_x, max_x]` can cross
    /// the edges.
    pub(crate) fn new(viewport: &Viewport, [min_x, max_x]: [f64; 2]) -> Option<Self> {
        let west = viewport.projector.cut_longitude.filter(|_| max_x - min_x > 180.0)?;
        let [left, right] = [west, west + 360.0].map(|x| viewport.value_to_pixel(0, x));
        Some(Self { left, right })
    }

    /// Returns the exit and entry points of a segment that crosses the edges of the map.
    #[inline]
    pub(crate) fn find_crossing(self, [x0, y0]: Point, [x1, y1]: Point) -> Option<[Point; 2]> {
        let (map_width, dx) = (self.right - self.left, (x1 - x0).abs());
        // The tolerance prevents rounding from reversing a segment of exactly 180 degrees.
        (dx > 0.500_001 * map_width).then(|| {
            let (exit, entry) =
                if x1 < x0 { (self.right, self.left) } else { (self.left, self.right) };
            let (before, after) = ((exit - x0).abs(), (x1 - entry).abs());
            let y = if before > 0.0 { y0 + (y1 - y0) * before / (before + after) } else { y0 };
            [[exit, y], [entry, y]]
        })
    }

    /// Splits each segment that crosses the edges, and appends its second part to `endpoints` and
    /// its value to `values`. A segment from edge to edge spans the globe and is not split.
    pub(crate) fn split_segments(self, endpoints: &mut Vec<Point>, values: &mut Vec<f64>) {
        for row in 0..endpoints.len() / 2 {
            let (start, end) = (endpoints[2 * row], endpoints[2 * row + 1]);
            let spans_globe = (end[0] - start[0]).abs() > 0.999_999 * (self.right - self.left);
            if let Some([exit, entry]) = self.find_crossing(start, end).filter(|_| !spans_globe) {
                endpoints[2 * row + 1] = exit;
                endpoints.extend([entry, end]);
                values.extend(values.get(row).copied());
            }
        }
    }
}
