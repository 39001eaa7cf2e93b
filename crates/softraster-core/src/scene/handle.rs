//! Typed handles to scene items.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use super::pool::Pool;

/// Identifies one item of a [`Scene`](crate::Scene). A handle never refers to a different item, in
/// any scene, even after its item is removed.
pub struct Handle<T> {
    serial: u64,
    /// The item's pool index when the handle was created, which usually avoids a binary search.
    index_hint: usize,
    item_type: PhantomData<fn() -> T>,
}

/// Returns a process-wide serial number greater than all earlier ones.
pub(super) fn next_serial() -> u64 {
    static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
    NEXT_SERIAL.fetch_add(1, Ordering::Relaxed)
}

impl<T> Handle<T> {
    pub(super) fn new(serial: u64, index_hint: usize) -> Self {
        Self { serial, index_hint, item_type: PhantomData }
    }

    pub(super) fn find_index(self, pool: &Pool<T>) -> Option<usize> {
        pool.find_index(self.serial, self.index_hint)
    }
}

// Implemented manually, because derives would require the same traits of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.serial).finish()
    }
}
