//! 2D textures: an image with its sampling state.

use std::sync::Arc;

use crate::simd::*;
use crate::{Color, Image, Rect};

/// The filter that samples an image between pixel centers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Nearest-neighbor sampling: the pixel that contains the sample point. Sharp, for pixel art.
    Nearest,
    /// Bilinear interpolation of the four nearest pixels, weighted by alpha.
    #[default]
    Bilinear,
}

/// The wrap mode for coordinates outside an image or beyond the ends of a gradient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Extends the edge colors.
    #[default]
    Clamp,
    /// Tiles the image or gradient.
    Repeat,
    /// Tiles the image or gradient, mirroring every other tile.
    Mirror,
}

impl Wrap {
    /// Wraps `coordinates`, in texels, and returns the index of the texel that contains each. The
    /// result is in `0..count` for any input, including NaN.
    #[inline(always)]
    pub(super) fn wrap_to_index<S: Simd>(
        self,
        coordinates: f32x16<S>,
        count: f32x16<S>,
    ) -> u32x16<S> {
        let mut wrapped = coordinates;
        if self != Self::Clamp {
            // Wrap texel centers, which are too far from a texel boundary for rounding to change
            // the index.
            let (centers, period) =
                (coordinates.floor() + 0.5, if self == Self::Repeat { count } else { 2.0 * count });
            wrapped = count - (centers - (centers * (1.0 / period)).floor() * period - count).abs();
        }
        let non_negative = max_select_lanes(wrapped, f32x16::splat(coordinates.simd, 0.0));
        min_select_lanes(non_negative, count - 1.0).to_int::<i32x16<S>>().cast_unsigned()
    }

    /// Wraps normalized `coordinates` to the equivalent ones in `0..=1`. `Clamp` returns them
    /// unchanged.
    #[inline(always)]
    #[doc(hidden)]
    pub fn wrap_to_unit_range<S: Simd>(self, coordinates: f32x16<S>) -> f32x16<S> {
        match self {
            Self::Clamp => coordinates,
            Self::Repeat => coordinates - coordinates.floor(),
            Self::Mirror => (coordinates - 2.0 * (0.5 * coordinates + 0.5).floor()).abs(),
        }
    }
}

/// An image or a sub-rectangle of one, with its filter, wrap mode, flips and tint.
///
/// Converts from `&Image` and, for use in a scene, from `Image` or `Arc<Image>`. Cheap to clone.
///
/// ```
/// use softraster::{Color, Filter, Image, Rect, Texture};
///
/// let sheet = Image::new(64, 16)?;
/// let frame = Texture::from(&sheet).part(Rect::from_size(32, 0, 16, 16));
/// let sprite = frame.flipped(true, false).tinted(Color::RED).with_filter(Filter::Nearest);
/// Image::new(320, 200)?.canvas().draw_image(sprite, (100, 50));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Texture<'a> {
    image: ImageRef<'a>,
    /// The sampled rectangle, which lies within the image bounds.
    pub(super) source_rect: Rect,
    pub(super) flips: [bool; 2],
    pub(super) tint: Color,
    pub(crate) filter: Filter,
    pub(super) wrap: Wrap,
}

#[derive(Clone, Debug)]
enum ImageRef<'a> {
    Borrowed(&'a Image),
    Shared(Arc<Image>),
}

impl<'a> Texture<'a> {
    fn new(source_rect: Rect, image: ImageRef<'a>) -> Self {
        Self {
            image,
            source_rect,
            flips: [false; 2],
            tint: Color::WHITE,
            filter: Filter::default(),
            wrap: Wrap::default(),
        }
    }

    /// Restricts sampling to the rectangle `part` of the image. Pixels outside it never bleed in.
    pub fn part(self, part: Rect) -> Self {
        Self { source_rect: part.intersect(self.image().bounds()), ..self }
    }

    /// Sets whether the texture is flipped horizontally and vertically.
    pub fn flipped(self, horizontally: bool, vertically: bool) -> Self {
        Self { flips: [horizontally, vertically], ..self }
    }

    /// Multiplies every sample by `tint`, including alpha.
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets the filter. The default is [`Filter::Bilinear`].
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the wrap mode. The default is [`Wrap::Clamp`].
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The width of the sampled rectangle, in pixels.
    #[inline]
    pub fn width(&self) -> u32 {
        self.source_rect.width()
    }

    /// The height of the sampled rectangle, in pixels.
    #[inline]
    pub fn height(&self) -> u32 {
        self.source_rect.height()
    }

    /// Returns whether texels can be loaded unmodified: the texture is neither flipped nor tinted,
    /// and has at least [`LANES`] pixels.
    pub(crate) fn supports_direct_load(&self) -> bool {
        self.flips == [false; 2]
            && self.tint == Color::WHITE
            && self.source_rect.area() >= LANES as u64
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.source_rect.is_empty()
    }

    #[inline]
    pub(super) fn image(&self) -> &Image {
        match &self.image {
            ImageRef::Borrowed(image) => image,
            ImageRef::Shared(image) => image,
        }
    }
}

impl<'a> From<&'a Image> for Texture<'a> {
    fn from(image: &'a Image) -> Self {
        Self::new(image.bounds(), ImageRef::Borrowed(image))
    }
}

impl From<Arc<Image>> for Texture<'static> {
    fn from(image: Arc<Image>) -> Self {
        Self::new(image.bounds(), ImageRef::Shared(image))
    }
}

impl From<Image> for Texture<'static> {
    fn from(image: Image) -> Self {
        Arc::new(image).into()
    }
}

impl<'a> From<&'a Texture<'_>> for Texture<'a> {
    #[inline]
    fn from(texture: &'a Texture<'_>) -> Self {
        Self { image: ImageRef::Borrowed(texture.image()), ..*texture }
    }
}
