//! The cost model for multithreading, and parallel loops on the rayon pool.

use std::sync::Mutex;

use crate::simd::{self, Level};

/// SIMD level and minimum task size. Both affect performance only; the output is bit-identical.
#[derive(Clone, Copy, Debug)]
pub struct ExecutionContext {
    pub level: Level,
    /// The minimum task duration that amortizes waking a thread, in nanoseconds.
    pub min_task_ns: u64,
}

impl ExecutionContext {
    /// Returns the context with the best SIMD level of this CPU and the default task size.
    #[inline]
    pub fn detect() -> Self {
        Self { level: simd::best_level(), min_task_ns: 40_000 }
    }

    /// Returns whether `cost_ns` nanoseconds of work make at least two tasks of `min_task_ns`.
    #[inline]
    pub fn should_split(self, cost_ns: u64) -> bool {
        cost_ns / 2 >= self.min_task_ns
    }

    /// Returns the number of threads to use for `cost_ns` nanoseconds of work.
    pub fn thread_count_for(self, cost_ns: u64) -> usize {
        if !self.should_split(cost_ns) {
            // Return early, because `rayon::current_num_threads` would start the thread pool.
            return 1;
        }
        (cost_ns / self.min_task_ns).min(rayon::current_num_threads() as u64) as usize
    }
}

/// Calls `run_job` on every job, with dynamic scheduling on `thread_count` threads.
///
/// The calling thread is one of the workers, so work starts while the other threads wake up. Even
/// threads pop from the front of `jobs` and odd threads from the back, so across calls a job tends
/// to stay in one core's cache.
pub fn parallel_for_each<J>(
    thread_count: usize,
    jobs: impl DoubleEndedIterator<Item = J> + Send,
    run_job: impl Fn(J) + Sync,
) {
    parallel_for_each_with(&mut vec![(); thread_count.max(1)], jobs, |(), job| run_job(job));
}

/// Splits `items` into chunks, calls `map_chunk(start_index, chunk)` on each in parallel, and
/// returns the results in order. `cost_ns` is the estimated total time.
pub fn parallel_map_chunks<T: Sync, R: Send>(
    context: ExecutionContext,
    cost_ns: u64,
    items: &[T],
    map_chunk: impl Fn(usize, &[T]) -> R + Sync,
) -> Vec<R> {
    let thread_count = context.thread_count_for(cost_ns);
    // Four chunks per thread balance the load when chunks differ in cost.
    let chunk_len =
        items.len().div_ceil(if thread_count == 1 { 1 } else { 4 * thread_count }).max(1);
    let mut results = Vec::from_iter(items.chunks(chunk_len).map(|_| None));
    parallel_for_each(
        thread_count.min(results.len()),
        results.iter_mut().zip(items.chunks(chunk_len)).enumerate(),
        |(i, (result, items))| {
            *result = Some(map_chunk(i * chunk_len, items));
        },
    );
    results.into_iter().flatten().collect()
}

/// Like [`parallel_for_each`], with one thread per element of `workers`. Each thread passes its
/// element to `run_job` as exclusive state.
pub fn parallel_for_each_with<W: Send, J>(
    workers: &mut [W],
    jobs: impl DoubleEndedIterator<Item = J> + Send,
    run_job: impl Fn(&mut W, J) + Sync,
) {
    let (caller_worker, other_workers) =
        workers.split_first_mut().expect("`workers` must not be empty");
    if other_workers.is_empty() {
        return jobs.for_each(|job| run_job(caller_worker, job));
    }
    let jobs = Mutex::new(jobs);
    let pop_job = |thread_index: usize| {
        // The lock is released before the job runs, so a panic in `run_job` cannot poison the
        // mutex.
        let mut jobs = jobs.lock().expect("the `jobs` iterator must not panic");
        if thread_index.is_multiple_of(2) { jobs.next() } else { jobs.next_back() }
    };
    let drain_jobs = &|thread_index, worker: &mut W| {
        std::iter::from_fn(|| pop_job(thread_index)).for_each(|job| run_job(worker, job));
    };
    rayon::in_place_scope(|scope| {
        (1..).zip(other_workers).for_each(|(thread_index, worker)| {
            scope.spawn(move |_| drain_jobs(thread_index, worker))
        });
        drain_jobs(0, caller_worker);
    });
}
