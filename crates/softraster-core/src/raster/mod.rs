//! Scan conversion: geometry to pixel coverage. Independent of color.
//!
//! Every rasterizer takes a clip rectangle and emits only pixels inside it, and a pixel's coverage
//! never depends on the clip. A clip lies within an image, so its width and height are at most
//! 2^15. Coverage ranges from 0 to 255.

mod accumulation_buffer;
pub(crate) mod clip;
pub(crate) mod fill;
pub mod line;
pub(crate) mod line_pixels;
#[cfg(feature = "text")]
pub(crate) mod mask;
pub(crate) mod outline;
pub(crate) mod rounded_box;
pub(crate) mod smooth_line;
pub mod triangle;

use crate::Rect;
use crate::simd::{Simd, i32x16, mask32x16, u32x16};

/// The number of subpixel units per pixel. Vertices of triangles and paths snap to this grid.
pub const SUBPIXELS: i32 = 256;

/// Receives the pixels of an aliased line.
pub trait LineSink<S: Simd> {
    /// Receives the distinct pixels in the first `count` lanes of `x` and `y`. `count` is from 1 to
    /// 16.
    fn write_pixels(&mut self, x: i32x16<S>, y: i32x16<S>, count: usize);
}

/// Receives the coverage of an anti-aliased line, in horizontal runs of four pixels.
pub(crate) trait RunSink<S: Simd> {
    /// Receives the non-overlapping runs that start at the first `count` lanes of `x` and `y`. Each
    /// lane of `coverages` packs one byte per pixel, the leftmost pixel in the lowest byte. The
    /// first pixel of a run, and every pixel with nonzero coverage, lies inside the clip.
    fn blit_runs(&mut self, x: i32x16<S>, y: i32x16<S>, coverages: u32x16<S>, count: usize);
}

/// Receives the coverage of an [`Area`].
pub(crate) trait Sink<S: Simd> {
    /// Receives the coverage of the 16 pixels in row `y` that start at column `x`. Pixels outside
    /// the clip have coverage 0.
    fn blit_coverage(&mut self, x: i32, y: i32, coverage: u32x16<S>);

    /// Receives full coverage for the pixels that `mask` selects among the 16 in row `y` that start
    /// at column `x`.
    fn blit_masked(&mut self, x: i32, y: i32, mask: mask32x16<S>);

    /// Receives a fully covered, non-empty rectangle.
    fn blit_rect(&mut self, rect: Rect);
}

/// A filled shape that is set up for rasterization.
pub(crate) trait Area: Sync {
    /// Returns conservative pixel bounds.
    fn bounds(&self) -> Rect;

    /// Returns the estimated time to draw the part inside `clip`, in nanoseconds.
    #[inline]
    fn estimate_cost(&self, clip: Rect) -> u64 {
        30 + self.bounds().intersect(clip).area() / 16
    }

    /// Emits the coverage inside `clip` to `sink`.
    fn rasterize<S: Simd>(&self, simd: S, clip: Rect, sink: &mut (impl Sink<S> + ?Sized));
}

impl Area for Rect {
    #[inline(always)]
    fn bounds(&self) -> Rect {
        *self
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, _: S, clip: Rect, sink: &mut (impl Sink<S> + ?Sized)) {
        let visible = self.intersect(clip);
        if !visible.is_empty() {
            sink.blit_rect(visible);
        }
    }
}
