//! Aliased triangle rasterization: a pixel is covered when its center is inside, with the top-left
//! rule for ties.
//!
//! Each edge function gives the x at which the edge crosses a row. The function depends only on the
//! two endpoints and not on their order, so triangles that share an edge have no gap and no
//! overlap.

use super::clip::intersect_axis;
use super::{Area, SUBPIXELS, Sink};
use crate::Rect;
use crate::simd::*;

/// For vertex coordinates up to this magnitude, ordinary `f64` arithmetic classifies every pixel
/// exactly.
const EXACT_RANGE: f64 = 65536.0;
const SUBPIXEL_SIZE: f64 = 1.0 / SUBPIXELS as f64;

soa_struct! {
    /// The edge function `x - self.x - (y - self.y) * slope` of a pixel's column `x` and row `y`.
    /// Pixels where it is non-negative lie on the edge or to its right.
    pub struct Edge {
        x: f64,
        y: f64,
        slope: f64,
    }
}

impl Edge {
    /// Sets up the edge between two snapped vertices, in coordinates where pixel centers are
    /// integers.
    fn new(upper: [f64; 2], lower: [f64; 2]) -> Self {
        if max_select(max_norm(upper), max_norm(lower)) > EXACT_RANGE {
            return Self::from_far_vertices(upper, lower);
        }
        Self::from_near_vertices(upper, lower)
    }

    /// Sets up an edge whose vertices are within `EXACT_RANGE`.
    ///
    /// The exact crossing of a row is a multiple of `SUBPIXEL_SIZE^2 / height`. Biased left by half
    /// of that unit, the crossing is at least 2^-34 from every pixel center between such vertices,
    /// which exceeds its rounding error. The same bound holds for every other point of the subpixel
    /// grid, such as an MSAA sample.
    #[inline(always)]
    fn from_near_vertices(upper: [f64; 2], lower: [f64; 2]) -> Self {
        let (width, inverse_height) = (lower[0] - upper[0], (lower[1] - upper[1]).recip());
        Self {
            x: upper[0] - 0.5 * SUBPIXEL_SIZE * SUBPIXEL_SIZE * inverse_height,
            y: upper[1],
            slope: width * inverse_height,
        }
    }

    /// Sets up an edge with a vertex outside `EXACT_RANGE`, from a point of the edge near the
    /// image. Only a pixel center within 2^-32 of such an edge can be misclassified, and both
    /// triangles that share the edge then agree on its side.
    #[cold]
    fn from_far_vertices(upper: [f64; 2], lower: [f64; 2]) -> Self {
        let slope = (0.5 * lower[0] - 0.5 * upper[0]) / (0.5 * lower[1] - 0.5 * upper[1]);
        let [x, y] = match [upper, lower].into_iter().find(|&end| max_norm(end) <= EXACT_RANGE) {
            Some(end) => end,
            None if slope.abs() <= 1.0 => [intersect_axis([upper, lower], 1, 0.0), 0.0],
            None => [0.0, intersect_axis([upper, lower], 0, 0.0)],
        };
        // Bias to the left, so that a pixel center on the edge counts as on the edge despite
        // rounding.
        Self { x: x - slope.abs().clamp(1.0, EXACT_RANGE) / (1_u64 << 36) as f64, y, slope }
    }

    /// Returns the x at which the edge crosses each of eight `rows`.
    #[inline(always)]
    fn x_at_rows<S: Simd>(self, rows: f64x8<S>) -> f64x8<S> {
        (rows - self.y) * self.slope + self.x
    }
}

soa_struct! {
    /// The three edges of a triangle: `long` from the top to the bottom vertex, and `upper` and
    /// `lower`, which meet at the middle vertex.
    pub struct TriangleEdges {
        long: Edge,
        upper: Edge,
        lower: Edge,
        /// The y of the middle vertex, from which `lower` replaces `upper`.
        split_y: f64,
    }
}

impl TriangleEdges {
    #[inline(always)]
    fn new(
        [top, middle, bottom]: [[f64; 2]; 3],
        setup_edge: impl Fn([f64; 2], [f64; 2]) -> Edge,
    ) -> Self {
        let (upper, lower) = (setup_edge(top, middle), setup_edge(middle, bottom));
        Self { long: setup_edge(top, bottom), upper, lower, split_y: middle[1] }
    }

    #[cold]
    fn from_far_vertices(vertices: [[f64; 2]; 3]) -> Self {
        Self::new(vertices, Edge::new)
    }

    /// Returns the start and end columns of the spans in 16 `rows` that the triangle crosses,
    /// clamped to `left..=right`. `sample_offsets` gives each row's sample position to the right of
    /// the pixel center.
    #[inline(always)]
    pub fn compute_spans<S: Simd>(
        &self,
        rows: [f64x8<S>; 2],
        sample_offsets: Option<[f64x8<S>; 2]>,
        [left, right]: [i32; 2],
    ) -> (i32x16<S>, i32x16<S>) {
        let (mut long_x, mut short_x) = (rows, rows);
        for (half, rows) in rows.into_iter().enumerate() {
            let (upper, lower) = (self.upper.x_at_rows(rows), self.lower.x_at_rows(rows));
            long_x[half] = self.long.x_at_rows(rows);
            short_x[half] = rows.simd_lt(self.split_y).select(upper, lower);
            if let Some(sample_offsets) = sample_offsets {
                long_x[half] -= sample_offsets[half];
                short_x[half] -= sample_offsets[half];
            }
        }
        let (long_columns, short_columns) =
            (ceil_clamped(long_x, left, right), ceil_clamped(short_x, left, right));
        (long_columns.min(short_columns), long_columns.max(short_columns))
    }
}

/// Returns the Chebyshev norm: the larger absolute coordinate.
#[inline(always)]
fn max_norm([x, y]: [f64; 2]) -> f64 {
    max_select(x.abs(), y.abs())
}

soa_struct! {
    /// A triangle with its vertices snapped to the subpixel grid and sorted by y.
    pub struct Triangle {
        /// Offset by -0.5, so that pixel centers have integer coordinates.
        vertices: [[f64; 2]; 3],
        /// Conservative pixel bounds: left, top, right, bottom.
        bounds: [i32; 4],
        /// Valid only if `is_in_exact_range` is 1, which means that all vertices are within
        /// `EXACT_RANGE` of the origin.
        near_edges: TriangleEdges,
        is_in_exact_range: i32,
    }
}

/// Rounds `point` to the subpixel grid. Coordinates of magnitude 1e12 or more are unchanged; that
/// range includes every `f64` whose spacing is coarser than the grid.
#[inline(always)]
pub fn snap_to_subpixel(point: [f64; 2]) -> [f64; 2] {
    let snap_coordinate = |value: f64| {
        if value.abs() < 1e12 {
            round_ties_even(value * f64::from(SUBPIXELS)) * SUBPIXEL_SIZE
        } else {
            value
        }
    };
    [snap_coordinate(point[0]), snap_coordinate(point[1])]
}

impl Triangle {
    #[inline(always)]
    pub fn new([p, q, r]: [[f64; 2]; 3]) -> Self {
        let snap_and_offset = |point| {
            let [x, y] = snap_to_subpixel(point);
            (x - 0.5, y - 0.5)
        };
        let sort_by_y = |p: (f64, f64), q: (f64, f64)| {
            let (x, y) = (swap_if(q.1 < p.1, p.0, q.0), swap_if(q.1 < p.1, p.1, q.1));
            ((x.0, y.0), (x.1, y.1))
        };
        let (p, q) = sort_by_y(snap_and_offset(p), snap_and_offset(q));
        let (q, bottom) = sort_by_y(q, snap_and_offset(r));
        let (top, middle) = sort_by_y(p, q);

        let (left, right) = (
            min_select(min_select(top.0, middle.0), bottom.0),
            max_select(max_select(top.0, middle.0), bottom.0),
        );
        let ceil_to_pixel = |value: f64| ceil(clamp_nan_to_low(value, 0.0, EXACT_RANGE));
        // Zero times infinity or NaN is NaN.
        let is_finite = 0.0 * top.0 * top.1 * middle.0 * middle.1 * bottom.0 * bottom.1 == 0.0;
        let vertices = [[top.0, top.1], [middle.0, middle.1], [bottom.0, bottom.1]];
        Self {
            vertices,
            near_edges: TriangleEdges::new(vertices, Edge::from_near_vertices),
            is_in_exact_range: i32::from(
                max_select(max_norm([left, top.1]), max_norm([right, bottom.1])) <= EXACT_RANGE,
            ),
            bounds: [
                ceil_to_pixel(left),
                ceil_to_pixel(top.1),
                if is_finite { ceil_to_pixel(right) } else { 0 },
                ceil_to_pixel(bottom.1),
            ],
        }
    }

    /// Returns the edges, which are valid only if all vertices are within 2^16 of the origin, and
    /// the y of the top and bottom vertices in coordinates where pixel centers are integers.
    /// Branchless.
    #[inline(always)]
    pub fn near_edges(&self) -> (TriangleEdges, [f64; 2]) {
        (self.near_edges, [self.vertices[0][1], self.vertices[2][1]])
    }
}

impl Area for Triangle {
    #[inline(always)]
    fn bounds(&self) -> Rect {
        let [left, top, right, bottom] = self.bounds;
        Rect { left, top, right, bottom }
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, simd: S, clip: Rect, sink: &mut (impl Sink<S> + ?Sized)) {
        let Rect { left, top, right, bottom } = self.bounds().intersect(clip);
        if left >= right {
            return;
        }
        let edges = if self.is_in_exact_range != 0 {
            self.near_edges
        } else {
            TriangleEdges::from_far_vertices(self.vertices)
        };
        for first_row in (top..bottom).step_by(LANES) {
            let rows =
                f64x8::simd_from(simd, [0., 1., 2., 3., 4., 5., 6., 7.]) + f64::from(first_row);
            let (starts, ends) = edges.compute_spans([rows, rows + 8.0], None, [left, right]);
            let (starts, ends) = (starts.to_array(), ends.to_array());
            for (y, (start, end)) in (first_row..bottom).zip(starts.into_iter().zip(ends)) {
                if right - left <= LANES as i32 {
                    // All rows of a narrow triangle fit the same 16 columns.
                    let columns = lane_indices(simd) + left;
                    sink.blit_masked(left, y, columns.simd_ge(start) & columns.simd_lt(end));
                    continue;
                }
                let mut x = start;
                loop {
                    sink.blit_masked(x, y, lane_indices(simd).simd_lt(end - x));
                    x += LANES as i32;
                    if x >= end {
                        break;
                    }
                }
            }
        }
    }
}
