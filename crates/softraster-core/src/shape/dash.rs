//! Path dashing.
//!
//! A dash's arc-length offset is computed from its index alone, so dashes outside the clip are
//! skipped without iteration, and visible dashes do not depend on the clip.

use kurbo::{ParamCurve, ParamCurveArclen, PathEl, PathSeg, Stroke};

use crate::Position;
use crate::raster::clip::clip_segment;
use crate::raster::outline::compute_control_bounds;

/// A path segment with the arc lengths of its start and end, measured from the start of its
/// subpath.
pub(super) struct MeasuredSegment {
    pub(super) segment: PathSeg,
    pub(super) start: f64,
    pub(super) end: f64,
}

/// Splits subpaths into the dashes of a stroke's dash pattern.
pub(super) struct Dasher<'a> {
    /// Alternating dash and gap lengths. An odd-length pattern is repeated to form one period.
    pattern: &'a [f64],
    /// The factor applied to each length in `pattern`.
    scale: f64,
    period: f64,
    /// The offset into the pattern at which each subpath starts.
    phase: f64,
    /// The clip in path coordinates, inflated by the stroke's extent. Dashes outside are culled.
    cull_rect: kurbo::Rect,
    /// The error tolerance for the arc lengths of curves.
    pub(super) accuracy: f64,
}

impl<'a> Dasher<'a> {
    /// Returns `None` if the stroke is solid, which includes patterns that are invalid in SVG. A
    /// pattern shorter than `min_period` is scaled up to `min_period`, which preserves the ratio of
    /// dash to gap.
    pub(super) fn new(
        stroke: &'a Stroke,
        min_period: f64,
        cull_rect: kurbo::Rect,
        accuracy: f64,
    ) -> Option<Self> {
        let pattern = &stroke.dash_pattern[..];
        let unscaled_period = pattern.iter().sum::<f64>() * (1 + pattern.len() % 2) as f64;
        let scale = (min_period / unscaled_period).max(1.0);
        let is_valid = unscaled_period > 0.0
            && pattern.iter().all(|&length| length >= 0.0)
            && (unscaled_period * scale).is_finite();
        let phase = if stroke.dash_offset.is_finite() {
            stroke.dash_offset.rem_euclid(unscaled_period) * scale
        } else {
            0.0
        };
        is_valid.then_some(Self {
            pattern,
            scale,
            period: unscaled_period * scale,
            phase,
            cull_rect,
            accuracy,
        })
    }

    /// Reduces `length` modulo the period to less than two periods. The dash phase advances as it
    /// would for `length`, but later arc lengths in the subpath lose no precision.
    pub(super) fn reduce_length(&self, length: f64) -> f64 {
        match length % self.period {
            remainder if length > self.period && remainder.is_finite() => self.period + remainder,
            _ if length.is_finite() => length,
            _ => 0.0,
        }
    }

    /// Appends the potentially visible dashes of the subpath `segments` to `path`.
    pub(super) fn dash_subpath(
        &self,
        segments: &[MeasuredSegment],
        is_closed: bool,
        path: &mut Vec<PathEl>,
    ) {
        let total_length = segments[segments.len() - 1].end;
        // In a closed subpath, a dash that touches the end is joined to a dash that touches the
        // start.
        let first = self.dashes_in_range(0.0, 0.0).find(|&[_, end]| end > 0.0);
        let last = self
            .dashes_in_range(total_length, total_length)
            .find(|&[start, _]| start < total_length);
        let seam = first.zip(last).filter(|_| is_closed);
        if let Some(([_, first_end], [last_start, _])) = seam {
            self.append_range(segments, [last_start, total_length], true, path);
            if first_end >= total_length {
                return path.push(PathEl::ClosePath);
            }
            self.append_range(segments, [0.0, first_end], false, path);
        }

        let mut previous_dash = [f64::NEG_INFINITY; 2];
        for [from, to] in segments.iter().filter_map(|measured| self.visible_range(measured)) {
            for dash @ [start, end] in self.dashes_in_range(from, to) {
                let only_abuts = start < end && (end <= 0.0 || start >= total_length);
                if dash > previous_dash
                    && !only_abuts
                    && seam.is_none_or(|(first, last)| dash != first && dash != last)
                {
                    self.append_range(segments, dash, true, path);
                    previous_dash = dash;
                }
            }
        }
    }

    /// Iterates over the `[start, end]` arc lengths of the dashes that intersect `from..=to`.
    fn dashes_in_range(&self, from: f64, to: f64) -> impl Iterator<Item = [f64; 2]> {
        let [first, last] =
            [from, to].map(|distance| ((distance + self.phase) / self.period) as i64);
        let dashes = (first - 1..=last).flat_map(move |period_index| {
            let [mut cursor, period_end] =
                [0.0, 1.0].map(|step| (period_index as f64 + step) * self.period - self.phase);
            let lengths =
                self.pattern.iter().cycle().take(self.pattern.len() << (self.pattern.len() % 2));
            let intervals = lengths.map(move |length| {
                [cursor, {
                    // Rounding error must not move a dash past the start of the next period.
                    cursor = period_end.min(cursor + length * self.scale);
                    cursor
                }]
            });
            intervals.step_by(2)
        });
        dashes.filter(move |&[start, end]| end >= from && start <= to)
    }

    /// Returns the arc-length range of a segment that may intersect `cull_rect`.
    fn visible_range(
        &self,
        &MeasuredSegment { segment, start, end }: &MeasuredSegment,
    ) -> Option<[f64; 2]> {
        let PathSeg::Line(line) = segment else {
            return compute_control_bounds(segment.to_cubic())
                .overlaps(self.cull_rect)
                .then_some([start, end]);
        };
        let bounds =
            [[self.cull_rect.x0, self.cull_rect.y0], [self.cull_rect.x1, self.cull_rect.y1]];
        let ends = clip_segment([line.p0.xy(), line.p1.xy()], bounds)?;
        Some(ends.map(|[x, y]| (start + line.p0.distance((x, y).into())).min(end)))
    }

    /// Appends the arc-length range `from..=to` of the subpath `segments` to `path`.
    fn append_range(
        &self,
        segments: &[MeasuredSegment],
        [from, to]: [f64; 2],
        mut needs_move_to: bool,
        path: &mut Vec<PathEl>,
    ) {
        // A zero-length dash gets a tiny length, so that its caps have a tangent direction.
        let to = to.max(from.max(0.0) + 1e-3 * self.accuracy);
        let first =
            segments.partition_point(|measured| measured.end <= from).min(segments.len() - 1);
        for &MeasuredSegment { segment, start, end } in
            segments[first..].iter().take_while(|measured| measured.start < to)
        {
            let parameter_at = |distance: f64| match segment {
                _ if distance <= start => 0.0,
                _ if distance >= end => 1.0,
                PathSeg::Line(_) => (distance - start) / (end - start),
                // kurbo's root finder is very slow if the accuracy exceeds `f64` precision.
                _ => segment.inv_arclen(distance - start, self.accuracy.max(1e-6 * (end - start))),
            };
            let subsegment = segment.subsegment(parameter_at(from)..parameter_at(to));
            if std::mem::take(&mut needs_move_to) {
                path.push(PathEl::MoveTo(subsegment.start()));
            }
            path.push(subsegment.as_path_el());
        }
    }
}
