//! Draw calls that cover the entire clip.

use super::Canvas;
use crate::simd::*;
use crate::{BlendMode, Color, Rect};

impl Canvas<'_> {
    /// Sets every pixel in the clip to `color`, regardless of the blend mode.
    pub fn fill(&mut self, color: Color) {
        let clip = self.clip;
        if 4 * clip.width() as usize != self.surface.stride {
            return self.blended(BlendMode::Replace).fill_rect(clip, color);
        }
        // Full rows without padding are contiguous in memory.
        let cost_ns = dispatch!(self.context.level, simd => estimate_fill_cost(simd, clip));
        self.draw_parallel(clip.rows(), cost_ns, |Canvas { surface, clip, .. }| {
            let byte_range = surface.offset(0, clip.top)..surface.offset(0, clip.bottom);
            fill(&mut surface.bytes[byte_range], surface.order.swizzle(color.to_packed_rgba()));
        });
    }

    /// Paints each pixel in the clip with `shader(x, y)`. `shader` is called from several threads
    /// concurrently.
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(256, 256)?;
    /// image.canvas().shade(|x, y| Color::rgb(x as u8, y as u8, (x ^ y) as u8));
    /// assert_eq!(image[(5, 3)], Color::rgb(5, 3, 6));
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn shade(&mut self, shader: impl Fn(i32, i32) -> Color + Sync) {
        // The cost of `shader` is unknown. Assuming 5 ns per pixel enables multithreading from
        // about 128x128 pixels.
        self.draw_parallel(self.clip.rows(), 5 * self.clip.area(), |band| {
            let mut colors = [Color::TRANSPARENT; 256];
            for y in band.clip.rows() {
                for left in (band.clip.left..band.clip.right).step_by(colors.len()) {
                    let count = colors.len().min((band.clip.right - left) as usize);
                    for (color, x) in colors[..count].iter_mut().zip(left..) {
                        *color = shader(x, y);
                    }
                    band.draw_row(left, y, &colors[..count]);
                }
            }
        });
    }

    /// Blends `colors` into row `y`, starting at column `x`. All of those pixels must lie inside
    /// the clip.
    pub(crate) fn draw_row(&mut self, x: i32, y: i32, colors: &[Color]) {
        let (order, mode) = (self.surface.order, self.mode);
        let (source, start) =
            (bytemuck::cast_slice::<Color, u8>(colors), self.surface.offset(x, y));
        let row = &mut self.surface.bytes[start..][..source.len()];
        dispatch!(self.context.level, simd => {
            for offset in (0..source.len()).step_by(4 * LANES) {
                let source = order.swizzle(load(simd, source, offset));
                store(row, offset, mode.blend(load(simd, row, offset), source, None));
            }
        });
    }
}

/// Returns the estimated time to fill `rect`, in nanoseconds, at two registers per nanosecond.
#[inline(always)]
fn estimate_fill_cost<S: Simd>(_: S, rect: Rect) -> u64 {
    rect.area() / (2 * register_lanes::<S>() as u64)
}
