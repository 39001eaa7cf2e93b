//! The buffers of one rendered frame.

use crate::{Camera, DepthMap, Image};

/// The result of [`WorldRenderer::render`](crate::WorldRenderer::render). A buffer is `Some` if
/// [`RenderOptions::outputs`](crate::RenderOptions::outputs) requests it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderOutput {
    /// The shaded image on the background, with the title.
    pub color: Option<Image>,
    /// The nearest surface at each pixel center, including translucent ones.
    pub depth: Option<LinearDepth>,
    /// Whether the world appears in the requested buffers.
    pub visibility: Visibility,
}

/// Whether a render shows anything. A greater value shows more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    /// No primitive covers any pixel. Blended surfaces in the background color count as covering
    /// only if depth is requested.
    OutOfView,
    /// Primitives cover pixels, but all of those have the background color.
    SameAsBackground,
    /// Some pixel differs from the background.
    Visible,
}

/// For each pixel, the distance along the view axis in world units, or 0 where there is no surface.
#[derive(Clone, Debug)]
pub struct LinearDepth {
    pub(super) depth_buffer: DepthMap,
    pub(super) camera: Camera,
}

impl LinearDepth {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.depth_buffer.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.depth_buffer.height()
    }

    /// The distance at pixel (`x`, `y`), or `None` outside the image.
    pub fn get(&self, x: u32, y: u32) -> Option<f64> {
        let index = y as usize * self.width() as usize + x as usize;
        (x < self.width() && y < self.height())
            .then(|| self.linearize(self.depth_buffer.values()[index]))
    }

    /// All distances in row-major order, from the top row.
    pub fn values(&self) -> impl ExactSizeIterator<Item = f64> {
        self.depth_buffer.values().iter().map(|&depth| self.linearize(depth))
    }

    fn linearize(&self, depth: f32) -> f64 {
        if depth > 0.0 { self.camera.distance(depth) } else { 0.0 }
    }
}
