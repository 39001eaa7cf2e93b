//! The [`Density`] grid and its parallel accumulation of points and lines.

use std::fmt;
use std::ops::Range;

use crate::position::is_finite;
use crate::raster::LineSink;
use crate::raster::clip::to_pixel_endpoints;
use crate::raster::line::LineSteps;
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each};
use crate::{Error, Position, Rect};

/// The number of items that a band converts to pixel coordinates at a time.
const CHUNK_LEN: usize = 256;
/// Every band scans every item, so more bands than this only add work.
const MAX_BANDS: usize = 8;

/// Converts a range of at most [`CHUNK_LEN`] items to pixel coordinates. Non-finite points become
/// (-1, -1).
type ChunkLoader<'a, T> = dyn Fn(Range<usize>, Level, &mut [T; CHUNK_LEN]) + Sync + 'a;

/// A grid that counts the points and lines on each pixel.
///
/// Points and lines increment the pixels that [`draw_pixels`](crate::Canvas::draw_pixels) and
/// [`draw_lines`](crate::Canvas::draw_lines) would paint. Counts do not depend on order, so a data
/// set of any size can be added in batches.
///
/// ```
/// use softraster::{Color, Density, DensityScale};
///
/// let mut density = Density::new(8, 4)?;
/// density.add_points(&vec![(1.5, 1.5); 100_000]);
/// density.add_lines(&[[(0, 3), (7, 3)]]);
/// assert_eq!([density.get(1, 1), density.get(5, 3)], [Some(100_000), Some(1)]);
///
/// let key = density.key(DensityScale::Equalized, &[Color::BLUE, Color::GREEN, Color::RED]);
/// let image = density.to_image(&key);
/// assert_eq!([image[(1, 1)], image[(5, 3)]], [Color::RED, Color::BLUE]);
/// assert_eq!(image[(0, 0)], Color::TRANSPARENT);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Density {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) counts: Vec<u64>,
}

impl Density {
    /// Creates a `width` x `height` grid of zero counts.
    ///
    /// # Errors
    /// Fails under the same conditions as [`Image::new`](crate::Image::new).
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self { width, height, counts: crate::image::allocate_zeroed(width, height)? })
    }

    /// Returns the number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns the counts in row-major order, top row first.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Returns the counts mutably, for example to clear, mask or merge grids.
    pub fn counts_mut(&mut self) -> &mut [u64] {
        &mut self.counts
    }

    /// Returns the count at (`x`, `y`), or `None` if the pixel is out of bounds.
    pub fn get(&self, x: i32, y: i32) -> Option<u64> {
        let is_inside = Rect::from_size(0, 0, self.width, self.height).contains(x, y);
        is_inside.then(|| self.counts[y as usize * self.width as usize + x as usize])
    }

    /// Increments the pixel that contains each point. Non-finite points are skipped.
    pub fn add_points(&mut self, points: &[impl Position]) {
        self.add_pixels(points.len(), &|range, level, pixels| {
            dispatch!(level, _simd => {
                for (pixel, point) in pixels.iter_mut().zip(&points[range]) {
                    *pixel = point.pixel().unwrap_or([-1; 2]);
                }
            });
        });
    }

    /// Increments every pixel of each line, including both endpoints.
    pub fn add_lines(&mut self, lines: &[[impl Position; 2]]) {
        self.add_segments(lines.len(), false, |i| lines[i]);
    }

    /// Increments the pixels of the polyline through `points`, counting each shared vertex once. A
    /// non-finite point breaks the polyline.
    pub fn add_polyline(&mut self, points: &[impl Position]) {
        let finite_runs = points.split(|&point| !is_finite(point));
        self.add_points(&Vec::from_iter(finite_runs.filter_map(|run| run.first().copied())));
        self.continue_polyline(points);
    }

    /// Like [`add_polyline`](Self::add_polyline), but excludes the first point and each point that
    /// follows a break. Use this method to add a polyline in chunks, each starting at the last
    /// point of an earlier chunk.
    pub fn continue_polyline(&mut self, points: &[impl Position]) {
        self.add_segments(points.len().saturating_sub(1), true, |i| [points[i], points[i + 1]]);
    }

    fn add_segments<P: Position>(
        &mut self,
        count: usize,
        skip_first: bool,
        segment: impl Fn(usize) -> [P; 2] + Sync,
    ) {
        self.rasterize_lines(count, skip_first, &|range, _, endpoints| {
            for (endpoints, [from, to]) in endpoints.iter_mut().zip(range.map(&segment)) {
                *endpoints = to_pixel_endpoints(from, to).unwrap_or([[-1; 2]; 2]);
            }
        });
    }

    fn add_pixels(&mut self, count: usize, load: &ChunkLoader<'_, [i32; 2]>) {
        self.for_each_band(2 * count as u64, &|mut band, level| {
            let mut pixels = [[0; 2]; CHUNK_LEN];
            for start in (0..count).step_by(CHUNK_LEN) {
                let len = CHUNK_LEN.min(count - start);
                load(start..start + len, level, &mut pixels);
                dispatch!(level, simd => band.accumulate_pixels(simd, &pixels, len));
            }
        });
    }

    fn rasterize_lines(
        &mut self,
        count: usize,
        skip_first: bool,
        load: &ChunkLoader<'_, [[i32; 2]; 2]>,
    ) {
        self.for_each_band(20 * count as u64, &|mut band, level| {
            let (mut lines, clip) = ([[[0; 2]; 2]; CHUNK_LEN], band.clip);
            for start in (0..count).step_by(CHUNK_LEN) {
                let len = CHUNK_LEN.min(count - start);
                load(start..start + len, level, &mut lines);
                dispatch!(level, simd => {
                    for &endpoints @ [[_, y0], [_, y1]] in &lines[..len] {
                        if y0.max(y1) >= clip.top && y0.min(y1) < clip.bottom {
                            let steps = LineSteps::from_aliased_line(endpoints, skip_first, clip).clip_minor(clip, 0.0);
                            if steps.count() > 0 {
                                steps.rasterize(simd, &mut band);
                            }
                        }
                    }
                });
            }
        });
    }

    /// Splits the grid into bands and calls `process_band` on each in parallel. `cost_ns`, the
    /// estimated total time, determines the thread count.
    fn for_each_band(&mut self, cost_ns: u64, process_band: &(dyn Fn(Band<'_>, Level) + Sync)) {
        if self.counts.is_empty() {
            return;
        }
        let (context, width) = (ExecutionContext::detect(), self.width as usize);
        let thread_count = context.thread_count_for(cost_ns).min(MAX_BANDS);
        let rows_per_band = (self.height as usize).div_ceil(thread_count);
        parallel_for_each(
            thread_count,
            self.counts.chunks_mut(rows_per_band * width).enumerate(),
            |(index, counts)| {
                let (top, height) = ((index * rows_per_band) as i32, (counts.len() / width) as u32);
                let clip = Rect::from_size(0, top, width as u32, height);
                process_band(Band { clip, counts }, context.level);
            },
        );
    }
}

impl fmt::Debug for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Density({}x{})", self.width, self.height)
    }
}

/// The full-width rows of the grid that one thread updates.
struct Band<'a> {
    clip: Rect,
    counts: &'a mut [u64],
}

impl Band<'_> {
    /// Returns the index in `counts` of each pixel. Indices of pixels in the band are below 2^30.
    #[inline(always)]
    fn offsets<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>) -> u32x16<S> {
        ((y - self.clip.top) * self.clip.right + x).cast_unsigned()
    }

    #[inline(always)]
    fn increment(&mut self, offsets: &[u32]) {
        for &offset in offsets {
            self.counts[offset as usize] += 1;
        }
    }

    /// Increments the pixels of `pixels[..len]` that lie in the band, selected by branchless stream
    /// compaction.
    #[inline(always)]
    fn accumulate_pixels<S: Simd>(&mut self, simd: S, pixels: &[[i32; 2]; CHUNK_LEN], len: usize) {
        let (mut offsets, mut inside_count) = ([0; CHUNK_LEN + LANES], 0);
        for i in (0..len).step_by(LANES) {
            let (low, high) = pixels[i..][..LANES].as_flattened().split_at(LANES);
            let (low, high) = (i32x16::from_slice(simd, low), i32x16::from_slice(simd, high));
            let (x, y) = (low.unzip_low(high), low.unzip_high(high));
            let inside = x.cast_unsigned().simd_lt(self.clip.width())
                & (y - self.clip.top).cast_unsigned().simd_lt(self.clip.height())
                & lane_indices(simd).simd_lt((len - i) as i32);
            self.offsets(x, y).compress(inside).store_slice(&mut offsets[inside_count..][..LANES]);
            inside_count += inside.to_bitmask().count_ones() as usize;
        }
        self.increment(&offsets[..inside_count]);
    }
}

impl<S: Simd> LineSink<S> for Band<'_> {
    #[inline(always)]
    fn write_pixels(&mut self, x: i32x16<S>, y: i32x16<S>, count: usize) {
        self.increment(&self.offsets(x, y).to_array()[..count]);
    }
}
