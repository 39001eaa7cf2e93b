//! Single-pixel draw calls.
//!
//! Assigning a pixel to a cache-sized band would cost as much as the cache miss that it avoids. So
//! in a batch each thread takes one tall band and filters all pixels against that band, 16 at a
//! time.

use std::ops::Range;

use super::{Canvas, Colors};
use crate::paint::{PREFETCH_DISTANCE, Surface, blend_pixel, blend_pixels};
use crate::simd::*;
use crate::{Color, Position};

/// The number of pixels filtered at once: small enough that fetching the next chunk overlaps with
/// storing the current one.
const FILTER_CHUNK_LEN: usize = 256;
/// With more threads than this, the redundant filtering would dominate the cost.
const MAX_THREADS: usize = 8;

/// A chunk of a pixel batch, in SoA layout.
#[repr(align(64))]
pub(crate) struct PixelChunk {
    x: [i32; FILTER_CHUNK_LEN],
    y: [i32; FILTER_CHUNK_LEN],
    colors: [u32; FILTER_CHUNK_LEN],
}

/// A callback that loads an index range of a batch into a [`PixelChunk`].
type PixelLoader<'a> = dyn Fn(Range<usize>, Level, &mut PixelChunk) + Sync + 'a;

impl PixelChunk {
    #[inline]
    pub(crate) fn load(&mut self, level: Level, pixels: impl Iterator<Item = ([i32; 2], Color)>) {
        dispatch!(level, _simd => {
            for (i, ([x, y], color)) in (0..FILTER_CHUNK_LEN).zip(pixels) {
                (self.x[i], self.y[i], self.colors[i]) = (x, y, color.to_packed_rgba());
            }
        });
    }
}

impl Canvas<'_> {
    /// Paints the pixel (`x`, `y`), unless it is outside the clip.
    #[inline]
    pub fn draw_pixel(&mut self, x: i32, y: i32, color: Color) {
        if self.clip.contains(x, y) {
            let (offset, source) =
                (self.surface.offset(x, y), self.surface.order.swizzle(color.to_packed_rgba()));
            blend_pixel(self.surface.bytes, offset, self.mode, source);
        }
    }

    /// Paints the pixel that contains each of `points`, in order. Non-finite points are skipped.
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(4, 4)?;
    /// image.canvas().draw_pixels(&[(0.5, 0.5), (2.9, 1.0), (f32::NAN, 0.0)], Color::RED);
    /// assert_eq!([image[(0, 0)], image[(2, 1)]], [Color::RED; 2]);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    #[track_caller]
    pub fn draw_pixels<'c>(&mut self, points: &[impl Position], colors: impl Into<Colors<'c>>) {
        let colors = colors.into().assert_len(points.len());
        self.draw_loaded_pixels(points.len(), &|range, level, pixels| {
            let positions = slice_with_prefetch(points, range.clone())
                .iter()
                .map(|point| point.pixel().unwrap_or([-1; 2]));
            match colors {
                Colors::All(color) => {
                    pixels.load(level, positions.map(|position| (position, color)))
                }
                Colors::Each(colors) => pixels
                    .load(level, positions.zip(slice_with_prefetch(colors, range).iter().copied())),
            }
        });
    }

    /// Paints `count` pixels in order, reading them in chunks through `load`.
    pub(crate) fn draw_loaded_pixels(&mut self, count: usize, load: &PixelLoader<'_>) {
        if self.clip.is_empty() {
            return;
        }
        let thread_count = self.context.thread_count_for(count as u64).min(MAX_THREADS);
        let is_dense = Surface::should_prefetch(self.clip, count as u64);
        self.for_each_band(thread_count, self.clip.rows(), thread_count, &|band| {
            if thread_count > 1 && is_dense {
                band.surface.prefetch_rect(band.clip);
            }
            dispatch!(band.context.level, simd => band.filter_to_band(simd, count, load));
        });
    }

    /// Loads all `count` pixels, compacts those inside the clip, and blends them.
    #[inline(always)]
    fn filter_to_band<S: Simd>(&mut self, simd: S, count: usize, load: &PixelLoader<'_>) {
        let clip = self.clip;
        let mut pixels = PixelChunk { x: [0; _], y: [0; _], colors: [0; _] };
        let (mut offsets, mut colors) =
            ([0; FILTER_CHUNK_LEN + PREFETCH_DISTANCE], [0; FILTER_CHUNK_LEN + PREFETCH_DISTANCE]);
        for start in (0..count).step_by(FILTER_CHUNK_LEN) {
            let loaded_count = FILTER_CHUNK_LEN.min(count - start);
            load(start..start + loaded_count, self.context.level, &mut pixels);
            let mut retained_count = 0;
            for i in (0..loaded_count).step_by(LANES) {
                let x = i32x16::from_slice(simd, &pixels.x[i..][..LANES]);
                let y = i32x16::from_slice(simd, &pixels.y[i..][..LANES]);
                let color = u32x16::from_slice(simd, &pixels.colors[i..][..LANES]);
                let is_inside = (x - clip.left).cast_unsigned().simd_lt(clip.width())
                    & (y - clip.top).cast_unsigned().simd_lt(clip.height())
                    & lane_indices(simd).simd_lt((loaded_count - i) as i32);
                self.surface
                    .offsets(x, y)
                    .compress(is_inside)
                    .store_slice(&mut offsets[retained_count..][..LANES]);
                self.surface
                    .order
                    .swizzle(color)
                    .compress(is_inside)
                    .store_slice(&mut colors[retained_count..][..LANES]);
                retained_count += is_inside.to_bitmask().count_ones() as usize;
            }
            blend_pixels(simd, self.surface.bytes, self.mode, &offsets, &colors, retained_count);
        }
    }
}
