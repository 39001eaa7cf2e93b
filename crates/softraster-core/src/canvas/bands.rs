//! Multithreading by horizontal bands. Clipping is exact, so each thread simply draws on a canvas
//! clipped to a range of rows.

use std::ops::Range;

use super::Canvas;
use crate::Rect;
use crate::threads::parallel_for_each;

/// An iterator over `count` canvases that divide `active_rows` evenly. The first and last bands
/// extend to the top and bottom of the clip.
struct BandIter<'a> {
    /// The part of the canvas that the bands in `pending` cover.
    remaining: Canvas<'a>,
    pending: Range<usize>,
    active_rows: Range<i32>,
    count: usize,
}

impl<'a> BandIter<'a> {
    /// Splits off and returns the rows of `remaining` above band number `band`.
    fn split_off_above(&mut self, band: usize) -> Canvas<'a> {
        let Canvas { clip, mode, context, .. } = self.remaining;
        let row = match band {
            0 => clip.top,
            _ if band == self.count => clip.bottom,
            _ => self.active_rows.start + (self.active_rows.len() * band / self.count) as i32,
        };
        self.remaining.clip.top = row;
        let surface = self.remaining.surface.split_off_above(row);
        Canvas { surface, clip: Rect { bottom: row, ..clip }, mode, context }
    }
}

impl<'a> Iterator for BandIter<'a> {
    type Item = Canvas<'a>;

    fn next(&mut self) -> Option<Canvas<'a>> {
        self.pending.next().map(|band| self.split_off_above(band + 1))
    }
}

impl DoubleEndedIterator for BandIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let band = self.pending.next_back()?;
        let above = self.split_off_above(band);
        Some(std::mem::replace(&mut self.remaining, above))
    }
}

impl Canvas<'_> {
    /// Calls `draw` on up to `count` bands that partition the clip, on up to `thread_count`
    /// threads. The bands divide `active_rows`, a subrange of the clip's rows, evenly.
    pub(super) fn for_each_band(
        &mut self,
        thread_count: usize,
        active_rows: Range<i32>,
        count: usize,
        draw: &(dyn Fn(&mut Canvas<'_>) + Sync),
    ) {
        let count = count.clamp(1, active_rows.len().max(1));
        let mut remaining = self.blended(self.mode);
        remaining.context.min_task_ns = u64::MAX;
        parallel_for_each(
            thread_count.min(count),
            BandIter { remaining, pending: 0..count, active_rows, count },
            |mut band| draw(&mut band),
        );
    }

    /// Calls `draw` on this canvas, or in parallel on its bands if `cost_ns` nanoseconds of work
    /// justify multithreading. `active_rows` holds most of the work.
    #[inline]
    pub(crate) fn draw_parallel(
        &mut self,
        active_rows: Range<i32>,
        cost_ns: u64,
        draw: impl Fn(&mut Canvas<'_>) + Sync,
    ) {
        match self.context.thread_count_for(cost_ns) {
            _ if self.clip.is_empty() => {}
            1 => draw(self),
            // Four bands per thread balance uneven work and late thread starts.
            thread_count => self.for_each_band(
                thread_count,
                self.clip.active_rows(active_rows),
                4 * thread_count,
                &draw,
            ),
        }
    }
}
