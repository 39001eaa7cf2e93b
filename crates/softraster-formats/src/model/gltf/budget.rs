//! The memory budget of a glTF file.
//!
//! A few bytes of glTF can expand without bound: data may be compressed, implicitly zero, or
//! referenced any number of times. Every allocation that is not proportional to the file size is
//! therefore charged to the budget before it is made.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::limits::{EXPANSION_ALLOWANCE_BYTES, MAX_GLTF_BYTES, MAX_GLTF_RATIO};
use crate::model::{Error, Result};

pub(super) struct Budget {
    /// The total byte length of the file and its external resources.
    pub(super) input_len: u64,
    charged_bytes: AtomicU64,
}

impl Budget {
    pub(super) fn new(input_len: u64) -> Self {
        Self { input_len, charged_bytes: AtomicU64::new(0) }
    }

    /// Charges `count` items of `item_size` bytes. After one failure, every later call fails too.
    pub(super) fn charge(&self, count: usize, item_size: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(item_size as u64);
        let add = |charged: u64| Some(charged.saturating_add(bytes));
        _ = self.charged_bytes.try_update(Ordering::Relaxed, Ordering::Relaxed, add);
        self.check()
    }

    /// Fails if the budget has been exceeded.
    pub(super) fn check(&self) -> Result<()> {
        self.remaining_bytes().map(drop)
    }

    pub(super) fn remaining_bytes(&self) -> Result<u64> {
        let limit =
            self.input_len.saturating_mul(MAX_GLTF_RATIO).saturating_add(EXPANSION_ALLOWANCE_BYTES);
        let charged = self.charged_bytes.load(Ordering::Relaxed);
        limit.min(MAX_GLTF_BYTES).checked_sub(charged).ok_or(Error::TooMuchData)
    }
}
