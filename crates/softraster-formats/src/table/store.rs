//! Storage of parsed rows: in memory up to a budget, and spilled to a temporary file beyond it.
//!
//! Text is parsed only once, whether it comes from a file, a pipe or gzip. Every later pass reads
//! binary `f64` values.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::{cast_slice, cast_slice_mut};

use super::Error;

/// Consecutive rows of a table, as a structure of arrays.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The vertices of all rows, in order. Dates are seconds since the Unix epoch. In a row with a
    /// missing or invalid coordinate, all coordinates are NaN.
    pub vertices: Vec<[f64; 2]>,
    /// The attribute value of each row; empty if the table has no [`Attribute`](crate::Attribute).
    pub values: Vec<f64>,
    /// A hash of each row's group key; empty if [`Options::group`](super::Options::group) is `None`.
    pub groups: Vec<u64>,
    /// `[row index, field index, alternate value]` for each cell whose format is still unresolved.
    pub(super) ambiguous_cells: Vec<[f64; 3]>,
}

impl Block {
    fn as_byte_slices(&self) -> [&[u8]; 4] {
        let Self { vertices, values, groups, ambiguous_cells } = self;
        [cast_slice(vertices), cast_slice(values), cast_slice(groups), cast_slice(ambiguous_cells)]
    }

    pub(super) fn clear(&mut self) {
        self.truncate(0, 0);
        self.ambiguous_cells.clear();
    }

    pub(super) fn truncate(&mut self, row_count: usize, vertices_per_row: usize) {
        self.vertices.truncate(row_count * vertices_per_row);
        self.values.truncate(row_count);
        self.groups.truncate(row_count);
    }
}

#[derive(Debug)]
pub(super) enum BlockLocation {
    InMemory(Block),
    /// `lengths` has the element count of each array of the block, in field order.
    InFile {
        offset: u64,
        lengths: [usize; 4],
    },
}

#[derive(Debug)]
pub(super) struct BlockStore {
    /// The unused part of the memory budget.
    remaining_bytes: AtomicUsize,
    /// Created when the first block exceeds the memory budget.
    spill_file: Mutex<Option<File>>,
}

impl BlockStore {
    pub(super) fn new(memory_budget: usize) -> Self {
        Self { remaining_bytes: memory_budget.into(), spill_file: Mutex::new(None) }
    }

    pub(super) fn insert(&self, block: &Block) -> Result<BlockLocation, Error> {
        let size = block.as_byte_slices().iter().map(|bytes| bytes.len()).sum();
        let reserve = |remaining: usize| remaining.checked_sub(size);
        if self.remaining_bytes.try_update(Ordering::Relaxed, Ordering::Relaxed, reserve).is_ok() {
            return Ok(BlockLocation::InMemory(block.clone()));
        }
        let Block { vertices, values, groups, ambiguous_cells } = block;
        let lengths = [vertices.len(), values.len(), groups.len(), ambiguous_cells.len()];
        self.with_spill_file(|file| {
            let offset = file.seek(SeekFrom::End(0))?;
            block.as_byte_slices().iter().try_for_each(|bytes| file.write_all(bytes))?;
            Ok(BlockLocation::InFile { offset, lengths })
        })
    }

    pub(super) fn load<'a>(&self, location: &'a BlockLocation) -> Result<Cow<'a, Block>, Error> {
        let (offset, [vertex_count, value_count, group_count, ambiguous_count]) = match *location {
            BlockLocation::InMemory(ref block) => return Ok(Cow::Borrowed(block)),
            BlockLocation::InFile { offset, lengths } => (offset, lengths),
        };
        let mut block = Block {
            vertices: vec![[0.0; 2]; vertex_count],
            values: vec![0.0; value_count],
            groups: vec![0; group_count],
            ambiguous_cells: vec![[0.0; 3]; ambiguous_count],
        };
        self.with_spill_file(|file| {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(cast_slice_mut(&mut block.vertices))?;
            file.read_exact(cast_slice_mut(&mut block.values))?;
            file.read_exact(cast_slice_mut(&mut block.groups))?;
            file.read_exact(cast_slice_mut(&mut block.ambiguous_cells))
        })?;
        Ok(Cow::Owned(block))
    }

    /// Applies `modify` to the block at `location`. `modify` must not enlarge the block, since the
    /// memory budget is not adjusted.
    pub(super) fn update(
        &self,
        location: &mut BlockLocation,
        modify: impl FnOnce(&mut Block),
    ) -> Result<(), Error> {
        if let BlockLocation::InMemory(block) = location {
            modify(block);
        } else {
            let mut block = self.load(location)?.into_owned();
            modify(&mut block);
            *location = self.insert(&block)?;
        }
        Ok(())
    }

    fn with_spill_file<T>(
        &self,
        operation: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T, Error> {
        let mut slot = self.spill_file.lock().expect("spill file I/O does not panic");
        let file = slot.take().map_or_else(tempfile::tempfile, Ok).map_err(Error::Spool)?;
        operation(slot.insert(file)).map_err(Error::Spool)
    }
}
