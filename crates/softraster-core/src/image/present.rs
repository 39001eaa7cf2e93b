//! Presentation: scales and converts an image into a window's pixel buffer.

use crate::paint::blend::{OPAQUE, lerp};
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each};
use crate::{ChannelOrder, Color, Image};

/// The viewport of an image in a window: centered at the largest integer scale that fits, or
/// downscaled if the image is larger than the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    image_size: [usize; 2],
    origin: [usize; 2],
    /// The scaled size of the image, in window pixels.
    pub size: [usize; 2],
}

impl Letterbox {
    /// Fits an image of `image_size` pixels into a window of `window_size` pixels.
    pub fn new(image_size: (u32, u32), window_size: (u32, u32)) -> Self {
        let [image_size, window_size] =
            [image_size, window_size].map(|(width, height)| [width as usize, height as usize]);
        let axis_scale = |axis: usize| window_size[axis] as f64 / image_size[axis].max(1) as f64;
        let fit_scale = axis_scale(0).min(axis_scale(1));
        let scale = if fit_scale >= 1.0 { fit_scale.floor() } else { fit_scale };
        let size = image_size.map(|dimension| (dimension as f64 * scale).round() as usize);
        Self { image_size, origin: [0, 1].map(|axis| (window_size[axis] - size[axis]) / 2), size }
    }

    /// Converts `point` from window coordinates to image coordinates.
    pub fn window_to_image(self, point: [f64; 2]) -> [f64; 2] {
        let scale =
            |axis: usize| self.size[axis].max(1) as f64 / self.image_size[axis].max(1) as f64;
        [0, 1].map(|axis| (point[axis] - self.origin[axis] as f64) / scale(axis))
    }

    /// Returns the image row displayed at window row `row`, or `None` outside the viewport.
    fn source_row(self, row: usize) -> Option<usize> {
        let row = row
            .checked_sub(self.origin[1])
            .filter(|&row| row < self.size[1] && self.size[0] > 0)?;
        Some(row * self.image_size[1] / self.size[1])
    }

    /// Scales the image row `source` to the viewport row `target` with nearest-neighbor sampling.
    #[inline(always)]
    fn scale_row(self, source: &[Color], target: &mut [u32]) {
        match target.len() / source.len() {
            0 => {
                for (x, pixel) in target.iter_mut().enumerate() {
                    *pixel = source[x * source.len() / self.size[0]].to_packed_rgba();
                }
            }
            1 => bytemuck::cast_slice_mut(target).copy_from_slice(source),
            scale => target
                .chunks_exact_mut(scale)
                .zip(source)
                .for_each(|(run, color)| run.fill(color.to_packed_rgba())),
        }
    }
}

impl Image {
    /// Copies the image into a window's buffer, as an `App` does: composited over black, centered,
    /// and at the largest integer scale that fits, or downscaled if the image is larger than the
    /// window.
    ///
    /// `buffer` contains unpadded rows of `width` pixels in the format `0x00RRGGBB`, as used by
    /// softbuffer and minifb.
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(1, 1)?;
    /// image.canvas().fill(Color::rgba(255, 0, 100, 51));
    /// let mut buffer = [9; 8];
    /// image.present_to(&mut buffer, 4);
    /// assert_eq!(buffer, [0, 0x330014, 0x330014, 0, 0, 0x330014, 0x330014, 0]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn present_to(&self, buffer: &mut [u32], width: u32) {
        let width = width as usize;
        let Some(height @ 1..) = buffer.len().checked_div(width) else { return };
        let letterbox =
            Letterbox::new((self.width(), self.height()), (width as u32, height as u32));
        let context = ExecutionContext::detect();
        let thread_count = context.thread_count_for(buffer.len() as u64 / 8);
        let rows_per_band = height.div_ceil(4 * thread_count);
        parallel_for_each(
            thread_count,
            buffer[..width * height].chunks_mut(width * rows_per_band).enumerate(),
            |(band, buffer)| {
                dispatch!(context.level, simd => self.present_rows(simd, letterbox, band * rows_per_band, buffer, width));
            },
        );
    }

    #[inline(always)]
    fn present_rows<S: Simd>(
        &self,
        simd: S,
        letterbox: Letterbox,
        top: usize,
        buffer: &mut [u32],
        width: usize,
    ) {
        for (row, start) in (top..).zip((0..buffer.len()).step_by(width)) {
            if row > top && letterbox.source_row(row) == letterbox.source_row(row - 1) {
                buffer.copy_within(start - width..start, start);
                continue;
            }
            let window_row = &mut buffer[start..][..width];
            let Some(source_row) = letterbox.source_row(row) else {
                window_row.fill(0);
                continue;
            };
            window_row[..letterbox.origin[0]].fill(0);
            window_row[letterbox.origin[0] + letterbox.size[0]..].fill(0);
            let viewport_row = &mut window_row[letterbox.origin[0]..][..letterbox.size[0]];
            letterbox.scale_row(
                &self.pixels()[source_row * letterbox.image_size[0]..][..letterbox.image_size[0]],
                viewport_row,
            );
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(viewport_row);
            for offset in (0..bytes.len()).step_by(4 * LANES) {
                let mut pixels = load(simd, bytes, offset);
                if !pixels.all_lanes_ge(OPAQUE) {
                    pixels = lerp(pixels.splat_like(0), pixels, pixels >> 24);
                }
                store(bytes, offset, ChannelOrder::Bgra.swizzle(pixels) & !OPAQUE);
            }
        }
    }
}
