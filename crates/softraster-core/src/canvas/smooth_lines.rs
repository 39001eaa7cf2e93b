//! Anti-aliased hairlines and hairline polylines.

use std::cell::Cell;

use super::lines::POINTS_PER_ITEM;
use super::{Canvas, Colors, Primitive, PrimitiveSource, impl_draw_kernels, round_to_row};
use crate::paint::SpanBlitter;
use crate::raster::clip::clip_to_i32_range;
use crate::raster::smooth_line::{SmoothLineSteps, is_steep};
use crate::simd::{Simd, Soa, iter_set_bits, max_select, min_select, soa_struct};
use crate::threads::{ExecutionContext, parallel_for_each};
use crate::{Color, Position, Rect};

thread_local! {
    /// Scratch buffer for the indices of the points that decimation retains.
    static RETAINED_INDICES: Cell<Vec<usize>> = const { Cell::new(Vec::new()) };
}

impl Canvas<'_> {
    /// Draws an anti-aliased line one pixel wide. Its total coverage equals its length at any
    /// angle.
    ///
    /// The endpoints are not snapped: a horizontal line is sharp when it runs through pixel
    /// centers, such as at y = 0.5.
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(4, 2)?;
    /// image.canvas().draw_smooth_line((0.0, 0.5), (2.2, 0.5), Color::RED);
    /// assert_eq!([0, 1, 2, 3].map(|x| image[(x, 0)].a), [255, 255, 51, 0]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    #[inline]
    pub fn draw_smooth_line(&mut self, from: impl Position, to: impl Position, color: Color) {
        SmoothLinePrimitive::new([from.xy(), to.xy()], color).draw(self);
    }

    /// Draws `lines` in order. Equivalent to repeated [`draw_smooth_line`](Self::draw_smooth_line)
    /// calls, but faster.
    #[track_caller]
    pub fn draw_smooth_lines<'c>(
        &mut self,
        lines: &[[impl Position; 2]],
        colors: impl Into<Colors<'c>>,
    ) {
        self.draw_colored_primitives(lines, colors.into(), |&[from, to], [color]| {
            SmoothLinePrimitive::new([from.xy(), to.xy()], color)
        });
    }

    /// Draws an anti-aliased line from each point to the next, with uniform coverage across joints.
    ///
    /// Consecutive segments shorter than a pixel are merged, so a dense polyline has the same
    /// intensity as a sparse one and costs little more. A non-finite point breaks the polyline.
    /// With one color per point, a segment has the color of its end point.
    #[track_caller]
    pub fn draw_smooth_polyline<'c>(
        &mut self,
        points: &[impl Position],
        colors: impl Into<Colors<'c>>,
    ) {
        let colors = colors.into().assert_len(points.len());
        let mut retained = RETAINED_INDICES.take();
        decimate_polyline(self.context, points, &mut retained);
        self.draw_primitive_source(
            retained.len().div_ceil(POINTS_PER_ITEM),
            SmoothPolylineSegments { points, retained: &retained, colors },
        );
        RETAINED_INDICES.set(retained);
    }
}

/// Radial-distance decimation. Writes to `retained` the index of every point that is at least one
/// pixel, along either axis, from the last retained point. Also retains the endpoints of segments
/// of that length, of gaps, and of the polyline.
fn decimate_polyline(
    context: ExecutionContext,
    points: &[impl Position],
    retained: &mut Vec<usize>,
) {
    retained.resize(points.len(), 0);
    let thread_count = context.thread_count_for(points.len() as u64);
    if thread_count == 1 {
        let count = decimate_range(points, 0, retained);
        return retained.truncate(count);
    }
    // A point at least one pixel from its successor is retained regardless of earlier points, so a
    // job can start there.
    let (mut jobs, mut remaining, min_job_len) =
        (Vec::new(), &mut retained[..], points.len().div_ceil(thread_count));
    while !remaining.is_empty() {
        let start = points.len() - remaining.len();
        let candidates = points.get(start + min_job_len..).unwrap_or_default();
        let split_offset =
            candidates.array_windows().position(|[p, q]| !is_within_one_pixel(p.xy(), q.xy()));
        let job_indices = remaining.split_off_mut(
            ..split_offset.map_or(remaining.len(), |split_offset| min_job_len + split_offset),
        );
        jobs.push((start, job_indices.expect("`job_indices` ends within `remaining`"), 0));
    }
    parallel_for_each(thread_count, jobs.iter_mut(), |(start, job_indices, count)| {
        *count = decimate_range(points, *start, job_indices)
    });
    let mut total = 0;
    for job_range in Vec::from_iter(jobs.into_iter().map(|(start, _, count)| start..start + count))
    {
        retained.copy_within(job_range.clone(), total);
        total += job_range.len();
    }
    retained.truncate(total);
}

/// Decimates the `retained.len()` points from index `start` as [`decimate_polyline`] does, and
/// returns the number of indices written.
fn decimate_range(points: &[impl Position], start: usize, retained: &mut [usize]) -> usize {
    let point_at = |i: usize| points.get(i).map_or([f64::NAN; 2], |point| point.xy());
    let (mut last_retained, mut current, mut count) = ([f64::NAN; 2], point_at(start), 0);
    for i in start..start + retained.len() {
        let next = point_at(i + 1);
        if !(is_within_one_pixel(current, last_retained) & is_within_one_pixel(current, next)) {
            (retained[count], last_retained) = (i, current);
            count += 1;
        }
        current = next;
    }
    count
}

/// Returns whether `p` and `q` are less than one pixel apart along both axes. False if a coordinate
/// is NaN.
#[inline(always)]
fn is_within_one_pixel(p: [f64; 2], q: [f64; 2]) -> bool {
    ((p[0] - q[0]).abs() < 1.0) & ((p[1] - q[1]).abs() < 1.0)
}

struct SmoothPolylineSegments<'a, P> {
    points: &'a [P],
    retained: &'a [usize],
    colors: Colors<'a>,
}

impl<P: Position> SmoothPolylineSegments<'_, P> {
    /// Returns retained point number `retained_index`, or NaN coordinates if that is out of range.
    #[inline(always)]
    fn point_at(&self, retained_index: usize) -> [f64; 2] {
        self.retained.get(retained_index).map_or([f64::NAN; 2], |&index| self.points[index].xy())
    }
}

/// Returns a distinct nonzero code for each major axis and direction along it, or 0 for a
/// zero-length or non-finite segment.
#[inline(always)]
fn direction_code(endpoints @ [[x0, y0], [x1, y1]]: [[f64; 2]; 2]) -> u32 {
    let steep = is_steep(endpoints);
    // Zero times infinity or NaN is NaN.
    let run = (if steep { y1 - y0 } else { x1 - x0 }) + 0.0 * x0 * y0 * x1 * y1;
    (u32::from(run > 0.0) + 2 * u32::from(run < 0.0)) << (2 * u32::from(steep))
}

impl<P: Position> PrimitiveSource for SmoothPolylineSegments<'_, P> {
    type Primitive = SmoothLinePrimitive;

    #[inline(always)]
    fn emit(&self, index: usize, mut emit_primitive: impl FnMut(SmoothLinePrimitive)) {
        let first = POINTS_PER_ITEM * index;
        let mut endpoints = [self.point_at(first.wrapping_sub(1)), self.point_at(first)];
        let (mut previous_direction, mut direction) = (
            direction_code([self.point_at(first.wrapping_sub(2)), endpoints[0]]),
            direction_code(endpoints),
        );
        for retained_index in first..self.retained.len().min(first + POINTS_PER_ITEM) {
            let next = [endpoints[1], self.point_at(retained_index + 1)];
            let next_direction = direction_code(next);
            // Snap joints where the direction continues: two partial steps blended in sequence
            // would give less opacity than one full step.
            let snap_flags = u32::from(previous_direction == direction)
                | u32::from(direction == next_direction) << 1;
            emit_primitive(SmoothLinePrimitive {
                snap_flags,
                ..SmoothLinePrimitive::new(
                    endpoints,
                    self.colors.color_at(self.retained[retained_index]),
                )
            });
            (endpoints, previous_direction, direction) = (next, direction, next_direction);
        }
    }
}

soa_struct! {
    /// An anti-aliased hairline or polyline segment.
    pub(crate) struct SmoothLinePrimitive {
        endpoints: [[f64; 2]; 2],
        color: u32,
        /// Bit `i` is set if the polyline continues from endpoint `i` with the same direction code.
        snap_flags: u32,
    }
}

impl SmoothLinePrimitive {
    #[inline(always)]
    pub(crate) fn new(endpoints: [[f64; 2]; 2], color: Color) -> Self {
        let is_in_range = endpoints
            .as_flattened()
            .iter()
            .fold(true, |all_in_range, value| all_in_range & (value.abs() < f64::from(i32::MAX)));
        let endpoints = if is_in_range {
            endpoints
        } else {
            clip_to_i32_range(endpoints).unwrap_or([[-9.0; 2]; 2])
        };
        Self { endpoints, color: color.to_packed_rgba(), snap_flags: 0 }
    }
}

impl Primitive for SmoothLinePrimitive {
    type Setup = SmoothLineSteps;

    #[inline(always)]
    fn inclusive_rows(&self) -> [i32; 2] {
        let [[_, y0], [_, y1]] = self.endpoints;
        [round_to_row(min_select(y0, y1) - 2.5), round_to_row(max_select(y0, y1) + 1.5)]
    }

    fn estimate_cost(&self, clip: Rect) -> u64 {
        20 + 2 * u64::from(self.setup::<true>(clip).0.count())
    }

    #[inline(always)]
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> (SmoothLineSteps, bool) {
        let steps = SmoothLineSteps::new(
            self.endpoints,
            [self.snap_flags & 1 != 0, self.snap_flags & 2 != 0],
            clip,
        );
        (steps, (steps.count() > 0) & !clip.is_empty())
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, steps: &SmoothLineSteps, simd: S, canvas: &mut Canvas<'_>) {
        let mut blitter = SpanBlitter::new(canvas.surface.reborrow(), canvas.mode);
        blitter.set_color(self.color);
        steps.rasterize(simd, canvas.clip, &mut blitter);
        blitter.flush(simd);
    }

    #[inline(always)]
    fn paint_chunk<S: Simd>(
        simd: S,
        items: &Self::Columns,
        setups: &<SmoothLineSteps as Soa>::Columns,
        visible_mask: u64,
        canvas: Canvas<'_>,
    ) {
        let mut blitter = SpanBlitter::new(canvas.surface, canvas.mode);
        for i in iter_set_bits(visible_mask) {
            blitter.set_color(Self::get(items, i).color);
            SmoothLineSteps::get(setups, i).rasterize(simd, canvas.clip, &mut blitter);
        }
        blitter.flush(simd);
    }

    impl_draw_kernels!();
}
