//! The draw order across pools. Computing the order is serial work, so the result is cached until
//! an item is added or removed.

use std::ops::Range;

use super::drawable::DrawablePool;
use super::pools::{PoolId, Pools};
use crate::Canvas;

/// The minimum number of consecutive items of one type that are drawn as a separate batch.
const MIN_BATCH_LEN: usize = 64;

#[derive(Default)]
pub(super) struct DrawOrder {
    /// The [`pool_version`] of each pool at the time `batches` was built.
    pool_versions: Vec<PoolVersion>,
    batches: Vec<DrawBatch>,
    /// The items of short runs, each as (index in `Pools::parallel`, item index in that pool).
    mixed_items: Vec<(usize, usize)>,
    /// The per-pool merge cursors for [`Pools::next_run`].
    cursors: Vec<usize>,
}

enum DrawBatch {
    /// A range of items in one pool.
    Run(PoolId, Range<usize>),
    /// A range of `DrawOrder::mixed_items`.
    Mixed(Range<usize>),
}

type PoolVersion = (usize, Option<u64>);

/// Returns the length and last serial number of `pool`. Serial numbers strictly increase, so any
/// net insertion or removal changes at least one of the two.
fn pool_version(pool: &dyn DrawablePool) -> PoolVersion {
    (pool.len(), pool.serials().last().copied())
}

impl DrawOrder {
    /// Draws all items of `pools`, which must be compacted.
    pub(super) fn draw(&mut self, pools: &Pools, canvas: &mut Canvas<'_>) {
        if !pools.iter().map(pool_version).eq(self.pool_versions.iter().copied()) {
            self.rebuild(pools);
        }
        for batch in &self.batches {
            match batch {
                DrawBatch::Run(pool_id, run) => {
                    pools.get_erased(*pool_id).draw_all(run.clone(), canvas)
                }
                DrawBatch::Mixed(range) => {
                    let (pools, mixed_items) = (&pools.parallel, &self.mixed_items[range.clone()]);
                    canvas.draw_user_items(
                        mixed_items,
                        |i| pools[mixed_items[i].0].bounds(mixed_items[i].1),
                        |i, band| pools[mixed_items[i].0].draw(mixed_items[i].1, band),
                    );
                }
            }
        }
    }

    fn rebuild(&mut self, pools: &Pools) {
        let Self { pool_versions, batches, mixed_items, cursors } = self;
        pool_versions.splice(.., pools.iter().map(pool_version));
        cursors.splice(.., pools.iter().map(|_| 0));
        batches.clear();
        mixed_items.clear();
        while let Some((pool_id, run)) = pools.next_run(cursors) {
            match pool_id {
                PoolId::Parallel(pool_index) if run.len() < MIN_BATCH_LEN => {
                    let start = mixed_items.len();
                    mixed_items.extend(run.map(|index| (pool_index, index)));
                    match batches.last_mut() {
                        Some(DrawBatch::Mixed(range)) => range.end = mixed_items.len(),
                        _ => batches.push(DrawBatch::Mixed(start..mixed_items.len())),
                    }
                }
                _ => batches.push(DrawBatch::Run(pool_id, run)),
            }
        }
    }
}
