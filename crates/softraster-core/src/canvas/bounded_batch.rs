//! Batches of arbitrary items, which are assigned to bands by their bounding rectangles.

use super::Canvas;
use super::batch::{BandItemIter, DrawBatch};
use crate::Rect;
use crate::simd::prefetch_item;

impl Canvas<'_> {
    /// Draws `items` in order by calling `draw(index, canvas)` with canvases clipped to
    /// sub-rectangles of `bounds(index)`. `base_cost_ns` is the estimated time for the smallest
    /// item. `draw` must use the canvas's blend mode.
    pub(super) fn draw_bounded(
        &mut self,
        items: &[impl Sync],
        base_cost_ns: u64,
        bounds: impl Fn(usize) -> Rect + Sync,
        draw: impl Fn(usize, &mut Canvas<'_>) + Sync,
    ) {
        BoundedBatch { items, base_cost_ns, preserves_blend_mode: true, bounds, draw }
            .draw_all(self);
    }

    /// Like [`draw_bounded`](Self::draw_bounded), for items that may run user code and so may use
    /// any blend mode.
    pub(crate) fn draw_user_items(
        &mut self,
        items: &[impl Sync],
        bounds: impl Fn(usize) -> Rect + Sync,
        draw: impl Fn(usize, &mut Canvas<'_>) + Sync,
    ) {
        BoundedBatch { items, base_cost_ns: 100, preserves_blend_mode: false, bounds, draw }
            .draw_all(self);
    }
}

struct BoundedBatch<'a, T, B, D> {
    /// The items that the indices refer to, for prefetching.
    items: &'a [T],
    /// The estimated time to draw the smallest item, in nanoseconds.
    base_cost_ns: u64,
    preserves_blend_mode: bool,
    bounds: B,
    draw: D,
}

impl<T: Sync, B: Fn(usize) -> Rect + Sync, D: Fn(usize, &mut Canvas<'_>) + Sync>
    BoundedBatch<'_, T, B, D>
{
    fn draw_all(&self, canvas: &mut Canvas<'_>) {
        /// Up to this many items are drawn without batching: each is set up once, and is
        /// multithreaded by itself if it is large.
        const MAX_UNBATCHED_ITEMS: usize = 4;
        let count = self.items.len();
        if count <= MAX_UNBATCHED_ITEMS {
            (0..count).for_each(|index| self.draw_item(index, canvas));
        } else {
            canvas.draw_batch(count, self);
        }
    }

    #[inline]
    fn draw_item(&self, index: usize, canvas: &mut Canvas<'_>) {
        let mut clipped = canvas.clipped((self.bounds)(index));
        if !clipped.clip.is_empty() {
            (self.draw)(index, &mut clipped);
        }
    }
}

impl<T: Sync, B: Fn(usize) -> Rect + Sync, D: Fn(usize, &mut Canvas<'_>) + Sync> DrawBatch
    for BoundedBatch<'_, T, B, D>
{
    #[inline(always)]
    fn inclusive_rows(&self, index: usize) -> [i32; 2] {
        (self.bounds)(index).inclusive_rows()
    }

    fn estimate_cost(&self, index: usize, clip: Rect) -> u64 {
        self.base_cost_ns + (self.bounds)(index).intersect(clip).area() / 16
    }

    fn preserves_blend_mode(&self) -> bool {
        self.preserves_blend_mode
    }

    fn draw(&self, item_iter: &mut BandItemIter<'_>, canvas: &mut Canvas<'_>) {
        loop {
            item_iter.prefetch_indices().for_each(|index| prefetch_item(self.items, index));
            let Some(indices) = item_iter.next_chunk() else { break };
            indices.for_each(|index| self.draw_item(index, canvas));
        }
    }
}
