//! The 2D draw calls, each of which connects a rasterizer to a blitter.

mod areas;
mod bands;
mod batch;
mod bounded_batch;
mod colors;
#[cfg(feature = "embedded-graphics")]
mod embedded;
mod fill;
mod images;
mod lines;
mod markers;
mod mesh;
mod pixels;
mod primitive;
mod rects;
mod shapes;
mod smooth_lines;
mod supersample;
#[cfg(feature = "text")]
mod text;
mod triangles;

use std::fmt;

pub use colors::Colors;
pub(crate) use lines::LinePrimitive;
pub use markers::Marker;
pub(crate) use markers::MarkerPrimitive;
pub use mesh::{Mesh2D, Vertex2D};
pub(crate) use primitive::{Primitive, PrimitiveSource, impl_draw_kernels, round_to_row};
pub(crate) use rects::RectPrimitive;
pub(crate) use shapes::shape_bounds;
pub(crate) use smooth_lines::SmoothLinePrimitive;
pub(crate) use triangles::TrianglePrimitive;

use crate::paint::{Blitter, PaintSource, Surface, Swizzled};
use crate::simd::Simd;
use crate::threads::ExecutionContext;
use crate::{BlendMode, ChannelOrder, Error, Image, Rect};

/// A 2D drawing context for an [`Image`] or a caller-provided pixel buffer.
///
/// The only drawing state is a clip rectangle and a blend mode; everything else is an argument. Any
/// numeric value is safe to pass, and geometry outside the clip has negligible cost. Calls with
/// enough work run in parallel on the current rayon thread pool.
///
/// ```
/// use softraster::{Color, Image, Rect};
///
/// let mut image = Image::new(800, 600)?;
/// let mut canvas = image.canvas();
/// canvas.fill(Color::BLACK);
/// canvas.clipped(Rect::new(100, 100, 700, 500)).draw_line((-5000, 300), (900, 300), Color::RED);
/// assert_eq!([image[(99, 300)], image[(100, 300)]], [Color::BLACK, Color::RED]);
/// # Ok::<(), softraster::Error>(())
/// ```
pub struct Canvas<'a> {
    surface: Surface<'a>,
    /// Never inverted. Unless empty, it lies within the rows and columns that `surface` holds.
    clip: Rect,
    mode: BlendMode,
    #[doc(hidden)]
    pub context: ExecutionContext,
}

impl Image {
    /// Returns a canvas that draws on the entire image.
    pub fn canvas(&mut self) -> Canvas<'_> {
        let (width, height) = (self.width(), self.height());
        Canvas::from_bytes(self.bytes_mut(), width, height, 4 * width as usize, ChannelOrder::Rgba)
            .expect("an `Image` has a valid size and stride")
    }
}

impl<'a> Canvas<'a> {
    /// Creates a canvas on the pixel buffer `bytes`, whose rows start `stride` bytes apart. Neither
    /// `bytes` nor `stride` needs to be aligned, and row padding keeps its contents.
    ///
    /// The fourth byte of a pixel is alpha. If the buffer leaves that byte 0, call
    /// [`fill`](Self::fill) first, or blending treats the pixels as transparent.
    ///
    /// # Errors
    /// Fails if `width` or `height` exceeds [`Image::MAX_SIDE`], `stride` is less than `4 * width`,
    /// `bytes` ends before the last pixel, or the last pixel lies beyond 4 GiB.
    ///
    /// ```
    /// use softraster::{Canvas, ChannelOrder, Color};
    ///
    /// let mut bytes = vec![0; 448 * 50];
    /// Canvas::from_bytes(&mut bytes, 101, 50, 448, ChannelOrder::Bgra)?.fill(Color::RED);
    /// assert_eq!(bytes[400..408], [0, 0, 255, 255, 0, 0, 0, 0]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn from_bytes(
        bytes: &'a mut [u8],
        width: u32,
        height: u32,
        stride: usize,
        order: ChannelOrder,
    ) -> Result<Self, Error> {
        let surface = Surface::new(bytes, (width, height), stride, order)?;
        let clip = surface.bounds;
        Ok(Self { surface, clip, mode: BlendMode::default(), context: ExecutionContext::detect() })
    }

    /// The width of the entire image in pixels, regardless of the clip.
    pub fn width(&self) -> u32 {
        self.surface.bounds.width()
    }

    /// The height of the entire image in pixels, regardless of the clip.
    pub fn height(&self) -> u32 {
        self.surface.bounds.height()
    }

    /// The clip rectangle: the pixels that drawing can modify.
    pub fn clip(&self) -> Rect {
        self.clip
    }

    /// The blend mode of draw calls.
    pub fn blend_mode(&self) -> BlendMode {
        self.mode
    }

    /// Returns a canvas whose clip is the intersection of the current clip and `rect`.
    ///
    /// Coordinates are unchanged, and clipping never alters a pixel's value: the result is exactly
    /// a crop of the unclipped drawing.
    #[inline]
    #[must_use]
    pub fn clipped(&mut self, rect: Rect) -> Canvas<'_> {
        let clip = Some(self.clip.intersect(rect)).filter(|clip| !clip.is_empty());
        Canvas { surface: self.surface.reborrow(), clip: clip.unwrap_or_default(), ..*self }
    }

    /// Returns a canvas that draws on the same pixels with the blend mode `mode`.
    #[inline]
    #[must_use]
    pub fn blended(&mut self, mode: BlendMode) -> Canvas<'_> {
        Canvas { surface: self.surface.reborrow(), mode, ..*self }
    }

    /// Returns the underlying surface. The caller must modify only pixels inside the clip.
    #[doc(hidden)]
    pub fn surface(&mut self) -> Surface<'_> {
        self.surface.reborrow()
    }

    /// Returns a blitter for `source`, whose colors are in RGBA order.
    #[inline(always)]
    fn source_blitter<S: Simd, I: PaintSource>(
        &mut self,
        simd: S,
        source: I,
    ) -> Blitter<'_, S, Swizzled<I>> {
        let source = Swizzled(source, self.surface.order);
        Blitter::new(simd, self.surface.reborrow(), self.mode, source)
    }

    /// Returns a blitter for the packed RGBA `color`.
    #[inline(always)]
    fn solid_blitter<S: Simd>(&mut self, simd: S, color: u32) -> Blitter<'_, S, u32> {
        let source = self.surface.order.swizzle(color);
        Blitter::new(simd, self.surface.reborrow(), self.mode, source)
    }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas")
            .field("size", &(self.width(), self.height()))
            .field("clip", &self.clip)
            .field("blend_mode", &self.mode)
            .finish_non_exhaustive()
    }
}
