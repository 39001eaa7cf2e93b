//! Decodes arbitrary bytes into a sequence of 2D and 3D draw calls, whose arguments mix typical and
//! extreme values.
//!
//! The same bytes produce the same calls on every platform.

mod calls_2d;
mod calls_3d;
mod decoder;

pub use decoder::{CANVAS_SIZE, CallDecoder};
use softraster::{BlendMode, Canvas};

const BLEND_MODES: [BlendMode; 4] =
    [BlendMode::SourceOver, BlendMode::Replace, BlendMode::Add, BlendMode::Multiply];
/// Longer sequences would run slower without finding more bugs.
const MAX_CALLS: usize = 4;

impl CallDecoder<'_> {
    /// Makes draw calls until the input is exhausted, at most `MAX_CALLS`. Coordinates are
    /// generated for [`CANVAS_SIZE`], regardless of the size of `canvas`.
    pub fn draw(mut self, canvas: &mut Canvas<'_>) {
        for _ in 0..MAX_CALLS {
            if self.is_exhausted() {
                return;
            }
            let clip = self.read_optional(Self::read_rect).unwrap_or(canvas.clip());
            let mut clipped = canvas.clipped(clip);
            let canvas = &mut clipped.blended(self.choose(&BLEND_MODES));
            match self.read_byte() % 8 {
                0 | 1 => self.draw_batch(canvas),
                2 | 3 => self.draw_shape(canvas),
                4 => self.draw_image_or_text(canvas),
                5 => self.draw_scene(canvas),
                6 => self.draw_meshes(canvas),
                _ => self.draw_world(canvas),
            }
        }
    }
}
