//! A scene's pools, one per item type, and the k-way merge of their items into draw order.

use std::any::{Any, TypeId};
use std::ops::Range;

use super::drawable::{Drawable, DrawablePool};
use super::pool::Pool;

#[derive(Default)]
pub(super) struct Pools {
    ids: Vec<(TypeId, PoolId)>,
    /// The pools of types that are drawn on the calling thread.
    local: Vec<Box<dyn DrawablePool>>,
    /// The pools of types that may be drawn on multiple threads.
    pub(super) parallel: Vec<Box<dyn DrawablePool + Sync>>,
}

/// An index into `Pools::local` or `Pools::parallel`.
#[derive(Clone, Copy)]
pub(super) enum PoolId {
    Local(usize),
    Parallel(usize),
}

impl Pools {
    fn find_id<T: 'static>(&self) -> Option<PoolId> {
        self.ids
            .iter()
            .find(|(type_id, _)| *type_id == TypeId::of::<T>())
            .map(|&(_, pool_id)| pool_id)
    }

    pub(super) fn get_erased(&self, pool_id: PoolId) -> &dyn DrawablePool {
        match pool_id {
            PoolId::Local(index) => &*self.local[index],
            PoolId::Parallel(index) => &*self.parallel[index],
        }
    }

    /// Iterates over the pools in creation order.
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &dyn DrawablePool> {
        self.ids.iter().map(|&(_, pool_id)| self.get_erased(pool_id))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn DrawablePool> {
        let parallel = self.parallel.iter_mut().map(|pool| &mut **pool as &mut dyn DrawablePool);
        self.local.iter_mut().map(|pool| &mut **pool).chain(parallel)
    }

    pub(super) fn get<T: 'static>(&self) -> Option<&Pool<T>> {
        (self.get_erased(self.find_id::<T>()?) as &dyn Any).downcast_ref()
    }

    /// Returns the pool for `T`, creating the pool on first use.
    pub(super) fn get_or_insert<T: Drawable + 'static>(&mut self) -> &mut Pool<T> {
        let pool_id = self.find_id::<T>().unwrap_or_else(|| {
            let pool_id = if let Some(parallel) = T::parallel() {
                self.parallel.push((parallel.new_pool)());
                PoolId::Parallel(self.parallel.len() - 1)
            } else {
                self.local.push(Box::new(Pool::<T>::default()));
                PoolId::Local(self.local.len() - 1)
            };
            self.ids.push((TypeId::of::<T>(), pool_id));
            pool_id
        });
        let pool: &mut dyn Any = match pool_id {
            PoolId::Local(index) => &mut *self.local[index],
            PoolId::Parallel(index) => &mut *self.parallel[index],
        };
        pool.downcast_mut().expect("the pool registered for `T` is a `Pool<T>`")
    }

    /// Returns the next run of items that are consecutive in draw order and belong to one pool, and
    /// advances that pool's entry in `cursors` past the run.
    pub(super) fn next_run(&self, cursors: &mut [usize]) -> Option<(PoolId, Range<usize>)> {
        let (mut earliest, mut min_serial, mut next_serial) = (None, u64::MAX, u64::MAX);
        for (index, &(_, pool_id)) in self.ids.iter().enumerate() {
            let serial =
                self.get_erased(pool_id).serials().get(cursors[index]).copied().unwrap_or(u64::MAX);
            next_serial = next_serial.min(serial.max(min_serial));
            if serial < min_serial {
                (earliest, min_serial) = (Some((index, pool_id)), serial);
            }
        }
        let (index, pool_id) = earliest?;
        let (start, remaining) =
            (cursors[index], &self.get_erased(pool_id).serials()[cursors[index]..]);
        // Serial numbers differ by at least 1, so the run has at most `next_serial - min_serial`
        // items.
        let max_run_len = (next_serial - min_serial).min(remaining.len() as u64) as usize;
        cursors[index] += remaining[..max_run_len].partition_point(|&serial| serial < next_serial);
        Some((pool_id, start..cursors[index]))
    }
}
