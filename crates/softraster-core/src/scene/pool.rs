//! Contiguous storage, in draw order, for a scene's items of one type.

use std::any::Any;

pub(super) struct Pool<T> {
    pub(super) items: Vec<T>,
    /// The serial number of each item. Serial numbers increase with insertion time, so they also
    /// order items across pools.
    serials: Vec<u64>,
    /// A tombstone flag for each item. [`AnyPool::compact`] drops all flagged items in one pass.
    removed: Vec<bool>,
    removed_count: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), serials: Vec::new(), removed: Vec::new(), removed_count: 0 }
    }
}

impl<T> Pool<T> {
    /// Appends `item` and returns its index.
    pub(super) fn push(&mut self, serial: u64, item: T) -> usize {
        self.items.push(item);
        self.serials.push(serial);
        self.removed.push(false);
        self.items.len() - 1
    }

    /// Returns the index of the item with `serial`, or `None` if the item is absent or removed.
    /// Checks `index_hint` before falling back to binary search.
    pub(super) fn find_index(&self, serial: u64, index_hint: usize) -> Option<usize> {
        let index = match self.serials.get(index_hint) {
            Some(&hinted_serial) if hinted_serial == serial => index_hint,
            _ => self.serials.binary_search(&serial).ok()?,
        };
        (!self.removed[index]).then_some(index)
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.removed_count += usize::from(!std::mem::replace(&mut self.removed[index], true));
    }

    /// Iterates over the live items as (serial number, index, item).
    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, usize, &T)> {
        let live_indices = (0..self.items.len()).filter(|&index| !self.removed[index]);
        live_indices.map(|index| (self.serials[index], index, &self.items[index]))
    }
}

/// The type-erased storage operations of a [`Pool`].
pub(super) trait AnyPool: Any {
    /// Returns the number of live items.
    fn len(&self) -> usize;

    /// Returns whether removed items outnumber live items.
    fn is_sparse(&self) -> bool;

    fn serials(&self) -> &[u64];

    fn compact(&mut self);

    fn clear(&mut self);
}

impl<T: 'static> AnyPool for Pool<T> {
    fn len(&self) -> usize {
        self.items.len() - self.removed_count
    }

    fn is_sparse(&self) -> bool {
        self.removed_count > self.len()
    }

    fn serials(&self) -> &[u64] {
        &self.serials
    }

    fn compact(&mut self) {
        fn retain_live<V>(values: &mut Vec<V>, removed: &[bool]) {
            let mut removed = removed.iter();
            values.retain(|_| removed.next() == Some(&false));
        }

        if std::mem::take(&mut self.removed_count) > 0 {
            retain_live(&mut self.items, &self.removed);
            retain_live(&mut self.serials, &self.removed);
            self.removed.truncate(self.items.len());
            self.removed.fill(false);
        }
    }

    fn clear(&mut self) {
        self.items.clear();
        self.serials.clear();
        self.removed.clear();
        self.removed_count = 0;
    }
}
