//! Binning: sorts primitives into the tiles that they may overlap.
//!
//! Each job takes a contiguous range of primitives and fills a private set of bins. A tile reads
//! the jobs' bins in job order, which preserves draw order with no lock and no merge.

mod binner;
mod bins;
mod points;
mod triangles;

pub(super) use binner::Binner;
pub(super) use bins::Bins;

use super::prepared_draw::RasterPrimitive;
use crate::threads::parallel_for_each;

/// The number of primitives that a job bins between checks of its entry limit.
const LIMIT_CHECK_INTERVAL: usize = 256;

impl Binner<'_> {
    /// Bins one tile pass, starting at primitive `first` of the batch. Returns the jobs' bins and
    /// the first primitive of the next pass.
    pub(super) fn bin_pass<'b>(
        &self,
        first: usize,
        job_bins: &'b mut Vec<Bins>,
    ) -> (&'b [Bins], usize) {
        let count = self.limits.max_pass_primitives.min(self.batch.primitive_count() - first);
        let thread_count = self.context.thread_count_for(4 * count as u64);
        // Three jobs per thread balance the load between culled and visible ranges.
        let job_count = if thread_count == 1 { 1 } else { 3 * thread_count };
        let max_entries = self.limits.max_pass_entries / job_count;
        job_bins.resize_with(job_count.max(job_bins.len()), Bins::default);
        let job_bins = &mut job_bins[..job_count];
        parallel_for_each(thread_count, job_bins.iter_mut().enumerate(), |(job, bins)| {
            let primitives = first + count * job / job_count..first + count * (job + 1) / job_count;
            bins.reset(self.grid, primitives, max_entries);
            self.run_job(bins, max_entries);
        });
        // Jobs after one that stopped early would be drawn out of order, so they are discarded.
        let last_job = job_bins.iter().position(|bins| !bins.remaining.is_empty());
        let last_job = last_job.unwrap_or(job_count - 1);
        (&job_bins[..=last_job], job_bins[last_job].remaining.start)
    }

    /// Bins `bins.remaining`, and stops early once the bins hold more than `max_entries`.
    fn run_job(&self, bins: &mut Bins, max_entries: usize) {
        let overlaps = self.batch.iter_overlaps(|counts| counts.primitives, bins.remaining.clone());
        for (range, primitives) in overlaps {
            for first in primitives.clone().step_by(LIMIT_CHECK_INTERVAL) {
                if bins.entry_count > max_entries {
                    return;
                }
                let chunk = first..primitives.end.min(first + LIMIT_CHECK_INTERVAL);
                bins.remaining.start += chunk.len();
                match self.draws[range.draw_index].primitive {
                    RasterPrimitive::Point { size } => self.bin_points(range, chunk, size, bins),
                    _ => self.bin_triangles_or_lines(range, chunk, bins),
                }
            }
        }
    }
}
