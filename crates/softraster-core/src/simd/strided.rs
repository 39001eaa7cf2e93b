//! A strided 2D view of 64-byte vectors, bounds-checked once at construction.

/// The size of a [`StridedVectors`] view, in vectors per row and rows.
#[derive(Clone, Copy)]
pub struct VectorExtent {
    pub columns: usize,
    pub rows: usize,
}

/// Borrowed bytes that hold `extent` vectors from offset 0, in rows `stride` bytes apart. Rows may
/// overlap.
pub struct StridedVectors<B> {
    bytes: B,
    stride: usize,
    extent: VectorExtent,
}

impl<B: AsRef<[u8]>> StridedVectors<B> {
    /// Returns `None` if `extent` has no rows, or its last vector would overrun `bytes`.
    #[inline(always)]
    pub fn new(bytes: B, stride: usize, extent: VectorExtent) -> Option<Self> {
        let last_row_offset = stride.checked_mul(extent.rows.checked_sub(1)?)?;
        let required_len = last_row_offset.checked_add(extent.columns.checked_mul(64)?)?;
        (required_len <= bytes.as_ref().len()).then_some(Self { bytes, stride, extent })
    }

    /// Returns the byte offset of a vector, which is at least 64 bytes before the end of `bytes`.
    /// In loops over `extent`, the compiler removes the assertion.
    #[inline(always)]
    fn offset(&self, column: usize, row: usize) -> usize {
        assert!(column < self.extent.columns && row < self.extent.rows);
        row * self.stride + 64 * column
    }
}

impl StridedVectors<&[u8]> {
    #[inline(always)]
    pub fn get(&self, column: usize, row: usize) -> &[u8; 64] {
        // SAFETY: `offset` asserts that `column` and `row` are within `extent`, and `new` checked
        // that all 64 bytes of every such vector lie in `bytes`.
        unsafe { &*self.bytes.as_ptr().add(self.offset(column, row)).cast() }
    }
}

impl StridedVectors<&mut [u8]> {
    #[inline(always)]
    pub fn get_mut(&mut self, column: usize, row: usize) -> &mut [u8; 64] {
        let offset = self.offset(column, row);
        // SAFETY: `offset` asserts that `column` and `row` are within `extent`, and `new` checked
        // that all 64 bytes of every such vector lie in `bytes`.
        unsafe { &mut *self.bytes.as_mut_ptr().add(offset).cast() }
    }
}
