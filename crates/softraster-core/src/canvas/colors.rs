//! The color argument of batched draw calls.

use crate::Color;

/// The colors of a batch: pass one [`Color`] for all items, or a slice with one color per item.
///
/// A draw call panics if the length of the slice differs from the number of items.
#[derive(Clone, Copy, Debug)]
pub enum Colors<'a> {
    /// One color for all items.
    All(Color),
    /// One color per item.
    Each(&'a [Color]),
}

impl Colors<'_> {
    /// Returns `self`, after asserting that a slice of colors has `count` elements.
    #[inline]
    #[track_caller]
    pub(crate) fn assert_len(self, count: usize) -> Self {
        if let Self::Each(colors) = self {
            assert_eq!(colors.len(), count, "`colors` must have one element per batch item");
        }
        self
    }

    /// Returns the color of item `index`. This cannot panic, so the compiler removes it where the
    /// result is unused.
    #[inline(always)]
    pub(crate) fn color_at(self, index: usize) -> Color {
        match self {
            Self::All(color) => color,
            Self::Each(colors) => colors.get(index).copied().unwrap_or_default(),
        }
    }
}

impl From<Color> for Colors<'_> {
    #[inline]
    fn from(color: Color) -> Self {
        Self::All(color)
    }
}

impl<'a, T: AsRef<[Color]> + ?Sized> From<&'a T> for Colors<'a> {
    fn from(colors: &'a T) -> Self {
        Self::Each(colors.as_ref())
    }
}
