//! Splits draws into batches, so that memory does not grow with the draw or instance count.

use std::ops::Range;

use super::limits::Limits;
use super::prepared_draw::PreparedDraw;
use crate::Topology;
use crate::simd::LANES;

/// Consecutive primitives of one instance of one draw, and the vertices that they reference.
pub(super) struct DrawRange {
    /// An index into the prepared draws.
    pub(super) draw_index: usize,
    pub(super) instance: u32,
    pub(super) primitives: Range<usize>,
    /// Empty for points, which are shaded during binning.
    pub(super) vertices: Range<usize>,
    /// The prefix sums of the preceding ranges in the batch.
    pub(super) offsets: BatchCounts,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BatchCounts {
    pub(super) primitives: usize,
    /// Packets of 16 vertices.
    pub(super) packets: usize,
}

/// A cursor over the draw ranges that are not yet in a batch.
pub(super) struct RangeQueue<'a> {
    draws: &'a [PreparedDraw<'a>],
    limits: Limits,
    draw_index: usize,
    instance: u32,
    first_primitive: usize,
}

impl<'a> RangeQueue<'a> {
    pub(super) fn new(draws: &'a [PreparedDraw<'a>], limits: Limits) -> Self {
        Self { draws, limits, draw_index: 0, instance: 0, first_primitive: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.draw_index == self.draws.len()
    }

    fn peek(&self, offsets: BatchCounts) -> Option<DrawRange> {
        let Self { draw_index, instance, first_primitive: first, .. } = *self;
        let draw = self.draws.get(draw_index)?;
        let (primitive_count, stride) = (draw.primitive_count(), draw.topology.corners());
        let (primitives, vertices) = match draw.indices {
            _ if draw.topology == Topology::Points => (0..primitive_count, 0..0),
            Some(_) => (0..primitive_count, 0..draw.mesh.positions().len()),
            None => {
                let end = primitive_count.min(first + self.limits.max_range_primitives);
                (first..end, stride * first..stride * end)
            }
        };
        Some(DrawRange { draw_index, instance, primitives, vertices, offsets })
    }

    /// Moves past `range`, which `peek` returned.
    fn advance(&mut self, range: &DrawRange) {
        let draw = &self.draws[self.draw_index];
        self.first_primitive = range.primitives.end;
        if self.first_primitive == draw.primitive_count() {
            (self.first_primitive, self.instance) = (0, self.instance + 1);
        }
        if self.instance == draw.instance_count {
            (self.instance, self.draw_index) = (0, self.draw_index + 1);
        }
    }
}

/// The draw ranges whose vertices are shaded and stored together.
#[derive(Default)]
pub(super) struct Batch {
    ranges: Vec<DrawRange>,
    pub(super) totals: BatchCounts,
    /// The largest number of attribute slots that any range stores per vertex.
    pub(super) max_slot_count: usize,
}

impl Batch {
    /// Replaces the ranges with the next ones in `queue`. Returns false if none remain.
    pub(super) fn refill(&mut self, queue: &mut RangeQueue<'_>) -> bool {
        self.ranges.clear();
        (self.totals, self.max_slot_count) = (BatchCounts::default(), 1);
        while let Some(range) = queue.peek(self.totals) {
            let packets = self.totals.packets + range.vertices.len().div_ceil(LANES);
            let draw = &queue.draws[range.draw_index];
            let slot_count = self.max_slot_count.max(draw.stored_slot_count());
            let is_too_large = LANES * packets * slot_count > queue.limits.max_batch_slots;
            let is_full = self.ranges.len() == queue.limits.max_batch_ranges;
            if is_full || (is_too_large && !self.ranges.is_empty()) {
                break;
            }
            let primitives = self.totals.primitives + range.primitives.len();
            (self.totals, self.max_slot_count) = (BatchCounts { primitives, packets }, slot_count);
            queue.advance(&range);
            self.ranges.push(range);
        }
        !self.ranges.is_empty()
    }

    pub(super) fn primitive_count(&self) -> usize {
        self.totals.primitives
    }

    /// The draw range that contains primitive `index` of the batch.
    pub(super) fn find_range(&self, index: usize) -> &DrawRange {
        &self.ranges[self.ranges.partition_point(|range| range.offsets.primitives <= index) - 1]
    }

    /// The draw ranges that overlap `interval`, each with the overlap relative to its own start.
    /// `get_count` selects the unit of `interval`: primitives or vertex packets.
    pub(super) fn iter_overlaps(
        &self,
        get_count: fn(&BatchCounts) -> usize,
        interval: Range<usize>,
    ) -> impl Iterator<Item = (&DrawRange, Range<usize>)> {
        let first =
            self.ranges.partition_point(|range| get_count(&range.offsets) <= interval.start) - 1;
        let ends = self.ranges[first + 1..].iter().map(|next| &next.offsets).chain([&self.totals]);
        let overlaps = self.ranges[first..].iter().zip(ends).map_while(move |(range, end)| {
            let (start, end) = (get_count(&range.offsets), get_count(end).min(interval.end));
            (start < interval.end)
                .then(|| (range, interval.start.saturating_sub(start)..end - start))
        });
        overlaps.filter(|(_, overlap)| !overlap.is_empty())
    }
}
