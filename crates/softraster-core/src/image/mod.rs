//! The owned RGBA image type.

#[cfg(feature = "png")]
pub(crate) mod atomic_file;
#[cfg(feature = "png")]
pub(crate) mod png;
pub(crate) mod present;

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::{Color, Error, Rect};

/// An image in memory: rows of R, G, B, A bytes with straight alpha, top row first, without
/// padding.
///
/// ```
/// use softraster::{Color, Image};
///
/// let mut image = Image::new(3, 2)?;
/// image.canvas().draw_pixel(1, 0, Color::RED);
/// assert_eq!(image[(1, 0)], Color::RED);
/// assert_eq!(image.bytes()[4..8], [255, 0, 0, 255]);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    bytes: Vec<u8>,
}

impl Image {
    /// The maximum width or height of any render target: 32,768 pixels.
    pub const MAX_SIDE: u32 = crate::rect::MAX_SIDE;

    /// Creates a transparent image, with all bytes zero. `width` and `height` may be 0.
    ///
    /// # Errors
    /// Fails if `width` or `height` exceeds [`Image::MAX_SIDE`], or if allocation fails.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self {
            width,
            height,
            bytes: allocate_zeroed::<[u8; 4]>(width, height)?.into_flattened(),
        })
    }

    /// Creates an image that takes ownership of the RGBA `bytes`, without copying.
    ///
    /// # Errors
    /// Fails if `width` or `height` exceeds [`Image::MAX_SIDE`], or if `bytes.len()` is not `4 *
    /// width * height`.
    pub fn from_bytes(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self, Error> {
        let (required_len, actual_len) = (checked_byte_count(width, height)?, bytes.len() as u64);
        if required_len != actual_len {
            return Err(Error::Buffer(format!(
                "buffer length is {actual_len} bytes, but {width}x{height} requires {required_len}"
            )));
        }
        Ok(Self { width, height, bytes })
    }

    /// Returns the number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns the rectangle that contains all pixels.
    pub fn bounds(&self) -> Rect {
        Rect::from_size(0, 0, self.width, self.height)
    }

    /// Returns the RGBA bytes, four per pixel.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Returns the RGBA bytes mutably.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// Consumes the image and returns its RGBA bytes, without copying.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Returns the pixels in row-major order.
    #[inline]
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.bytes)
    }

    /// Returns the pixels mutably, in row-major order.
    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    /// Iterates over the rows, top row first. Yields no rows if the width is 0.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, Color> {
        self.pixels().chunks_exact(self.width.max(1) as usize)
    }

    /// Iterates mutably over the rows, top row first.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, Color> {
        let width = self.width.max(1) as usize;
        self.pixels_mut().chunks_exact_mut(width)
    }

    /// Returns the pixel at (`x`, `y`), or `None` if the coordinates are out of bounds.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Option<Color> {
        self.bounds().contains(x, y).then(|| self[(x, y)])
    }

    #[inline]
    #[track_caller]
    fn pixel_index(&self, (x, y): (i32, i32)) -> usize {
        assert!(self.bounds().contains(x, y), "({x}, {y}) is outside {self:?}");
        y as usize * self.width as usize + x as usize
    }
}

/// Returns the size in bytes of an unpadded RGBA image, or [`Error::TooLarge`] if `width` or
/// `height` exceeds [`Image::MAX_SIDE`].
pub(crate) fn checked_byte_count(width: u32, height: u32) -> Result<u64, Error> {
    if width.max(height) > Image::MAX_SIDE {
        return Err(Error::TooLarge { width, height });
    }
    Ok(4 * u64::from(width) * u64::from(height))
}

/// Allocates one zeroed `T` per pixel. The operating system provides zeroed pages lazily, so the
/// memory is not written.
pub fn allocate_zeroed<T: bytemuck::Zeroable>(width: u32, height: u32) -> Result<Vec<T>, Error> {
    // The pixel count is at most 2^30, which fits a 32-bit `usize`.
    let pixel_count = (checked_byte_count(width, height)? / 4) as usize;
    bytemuck::allocation::try_zeroed_vec(pixel_count)
        .map_err(|()| Error::OutOfMemory { width, height })
}

/// Returns the pixel at `(x, y)`. Panics if out of bounds; [`Image::get`] returns `None` instead.
impl Index<(i32, i32)> for Image {
    type Output = Color;

    #[inline]
    fn index(&self, position: (i32, i32)) -> &Color {
        &self.pixels()[self.pixel_index(position)]
    }
}

impl IndexMut<(i32, i32)> for Image {
    #[inline]
    fn index_mut(&mut self, position: (i32, i32)) -> &mut Color {
        let index = self.pixel_index(position);
        &mut self.pixels_mut()[index]
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

/// Moves the pixel buffer without copying.
#[cfg(feature = "image")]
impl From<Image> for ::image::RgbaImage {
    fn from(Image { width, height, bytes }: Image) -> Self {
        Self::from_raw(width, height, bytes).expect("`Image` stores four bytes per pixel")
    }
}

/// Moves the pixel buffer without copying. Fails if the width or height exceeds
/// [`Image::MAX_SIDE`].
#[cfg(feature = "image")]
impl TryFrom<::image::RgbaImage> for Image {
    type Error = Error;

    fn try_from(image: ::image::RgbaImage) -> Result<Self, Error> {
        let (width, height) = image.dimensions();
        let mut bytes = image.into_raw();
        // The `image` crate allows trailing bytes after the last row.
        bytes.truncate(checked_byte_count(width, height)? as usize);
        Self::from_bytes(width, height, bytes)
    }
}
