//! The render target of the 2D blitters: borrowed pixel memory with a stride and a channel order.

use super::blend::OPAQUE;
use crate::simd::*;
use crate::{Error, Rect, image};

/// The order of a pixel's four bytes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChannelOrder {
    /// Red, green, blue, alpha: the order of an [`Image`](crate::Image), a PNG or an HTML canvas.
    #[default]
    Rgba,
    /// Blue, green, red, alpha: the order of most native window buffers, whose `u32` pixels are
    /// `0xAARRGGBB`.
    Bgra,
}

impl ChannelOrder {
    /// Converts packed RGBA pixels to this order. The conversion is its own inverse.
    #[inline(always)]
    #[doc(hidden)]
    pub fn swizzle<W: PackedPixels>(self, pixels: W) -> W {
        match self {
            Self::Rgba => pixels,
            Self::Bgra => {
                (pixels & 0xFF00_FF00) | (((pixels >> 16) | (pixels << 16)) & 0x00FF_00FF)
            }
        }
    }
}

/// A contiguous range of rows of a framebuffer. It spans at most 2^32 bytes, so byte offsets fit in
/// `u32`.
pub struct Surface<'a> {
    /// Starts at column 0 of row `top`.
    pub bytes: &'a mut [u8],
    pub stride: usize,
    pub top: i32,
    pub order: ChannelOrder,
    /// The bounds of the whole framebuffer, including rows that `bytes` does not hold.
    pub bounds: Rect,
    /// Whether every drawable pixel is known to be opaque and to remain opaque.
    pub is_known_opaque: bool,
}

impl<'a> Surface<'a> {
    pub fn new(
        bytes: &'a mut [u8],
        (width, height): (u32, u32),
        stride: usize,
        order: ChannelOrder,
    ) -> Result<Self, Error> {
        image::checked_byte_count(width, height)?;
        let row_len = 4 * width as usize;
        if stride < row_len {
            return Err(Error::Buffer(format!(
                "stride is {stride} bytes, but width {width} requires at least {row_len}"
            )));
        }
        // The last row needs no stride padding.
        let required_len = height
            .checked_sub(1)
            .map_or(0, |last_row| u128::from(last_row) * stride as u128 + row_len as u128);
        if required_len > 1 << 32 {
            return Err(Error::Buffer(format!(
                "{width}x{height} with stride {stride} spans {required_len} bytes; \
                 the limit is 4 GiB"
            )));
        }
        let actual_len = bytes.len();
        let bytes = usize::try_from(required_len)
            .ok()
            .and_then(|required_len| bytes.get_mut(..required_len));
        let bytes = bytes.ok_or_else(|| {
            Error::Buffer(format!(
                "buffer length is {actual_len} bytes, but {width}x{height} with stride {stride} \
                 requires {required_len}"
            ))
        })?;
        Ok(Self {
            bytes,
            stride,
            top: 0,
            order,
            bounds: Rect::from_size(0, 0, width, height),
            is_known_opaque: false,
        })
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Surface<'_> {
        Surface { bytes: self.bytes, ..*self }
    }

    /// Splits off and returns the rows above `row`. `self` retains the remaining rows.
    pub fn split_off_above(&mut self, row: i32) -> Self {
        let split_offset =
            ((row - self.top) as usize).saturating_mul(self.stride).min(self.bytes.len());
        let bytes = self
            .bytes
            .split_off_mut(..split_offset)
            .expect("`split_offset` is at most `bytes.len()`");
        Self { bytes, top: std::mem::replace(&mut self.top, row), ..*self }
    }

    /// Returns whether `cost_ns` nanoseconds of drawing are likely to touch most cache lines of
    /// `rect`.
    pub fn should_prefetch(rect: Rect, cost_ns: u64) -> bool {
        cost_ns > rect.area() / 4
    }

    /// Brings the pixels of `rect` into this core's cache. Scattered stores that miss the cache are
    /// serialized, which is slow when another core wrote the lines last; a sequential sweep
    /// overlaps many misses.
    pub fn prefetch_rect(&mut self, rect: Rect) {
        for y in rect.rows() {
            let row = self.offset(rect.left, y)..self.offset(rect.right, y);
            self.bytes[row].iter_mut().step_by(64).for_each(touch_cache_line);
        }
    }

    /// Returns whether every pixel of `rect` is opaque.
    #[inline(always)]
    pub fn is_opaque(&self, rect: Rect) -> bool {
        rect.rows().all(
            #[inline(always)]
            |y| {
                let row =
                    self.bytes[self.offset(rect.left, y)..self.offset(rect.right, y)].as_chunks().0;
                row.iter()
                    .fold(OPAQUE, |common_bits, &pixel| common_bits & u32::from_le_bytes(pixel))
                    == OPAQUE
            },
        )
    }

    /// Returns the byte offset of pixel (`x`, `y`) in `bytes`.
    #[inline(always)]
    pub fn offset(&self, x: i32, y: i32) -> usize {
        (y - self.top) as u32 as usize * self.stride + 4 * x as u32 as usize
    }

    /// Returns the byte offsets of 16 pixels in `bytes`.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>) -> u32x16<S> {
        (y - self.top).cast_unsigned() * self.stride as u32 + (x.cast_unsigned() << 2)
    }
}
