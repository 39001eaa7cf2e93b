//! A8 coverage masks, which cache rasterized glyphs.

use super::{Area, Sink};
use crate::Rect;
use crate::simd::*;

/// The 8-bit coverage of each pixel in a rectangle.
pub(crate) struct CoverageMask {
    bounds: Rect,
    /// Row-major, with `LANES` bytes of padding at each end.
    coverage: Vec<u8>,
}

impl CoverageMask {
    /// Rasterizes the part of `area` inside `clip` into a new mask.
    pub(crate) fn from_area(area: &impl Area, clip: Rect, level: Level) -> Self {
        let bounds = Some(area.bounds().intersect(clip))
            .filter(|bounds| !bounds.is_empty())
            .unwrap_or_default();
        let mut mask = Self { bounds, coverage: vec![0; bounds.area() as usize + 2 * LANES] };
        dispatch!(level, simd => area.rasterize(simd, bounds, &mut mask as &mut dyn Sink<_>));
        mask
    }

    /// Returns the size of the coverage buffer in bytes.
    pub(crate) fn byte_len(&self) -> usize {
        self.coverage.len()
    }

    /// Returns the index of pixel (`x`, `y`) in `coverage`. `x` may be up to `LANES` pixels left of
    /// `bounds`.
    #[inline(always)]
    fn pixel_index(&self, x: i32, y: i32) -> usize {
        ((y - self.bounds.top) * (self.bounds.right - self.bounds.left) + x - self.bounds.left
            + LANES as i32) as usize
    }

    /// Emits the coverage, translated by (`dx`, `dy`), to `sink`.
    #[inline(always)]
    pub(crate) fn rasterize<S: Simd>(
        &self,
        simd: S,
        [dx, dy]: [i32; 2],
        clip: Rect,
        sink: &mut impl Sink<S>,
    ) {
        let origin = [self.bounds.left.saturating_add(dx), self.bounds.top.saturating_add(dy)];
        let visible =
            Rect::from_size(origin[0], origin[1], self.bounds.width(), self.bounds.height())
                .intersect(clip);
        for x in (visible.left..visible.right).step_by(LANES) {
            let is_visible = lane_indices(simd).simd_lt(visible.right - x);
            for y in visible.rows() {
                let bytes = &self.coverage[self.pixel_index(x - dx, y - dy)..][..LANES];
                let coverage =
                    widen_bytes(simd, bytes.try_into().expect("the slice is `LANES` bytes long"));
                sink.blit_coverage(x, y, is_visible.select(coverage, coverage.splat_like(0)));
            }
        }
    }
}

impl<S: Simd> Sink<S> for CoverageMask {
    fn blit_coverage(&mut self, x: i32, y: i32, coverage: u32x16<S>) {
        let start = self.pixel_index(x, y);
        // Lanes outside `bounds` wrap to other rows, but are 0, so the OR leaves those rows
        // unchanged.
        self.coverage[start..]
            .iter_mut()
            .zip(*coverage)
            .for_each(|(stored, lane)| *stored |= lane as u8);
    }

    fn blit_masked(&mut self, x: i32, y: i32, mask: mask32x16<S>) {
        self.blit_coverage(x, y, mask.to_vector().cast_unsigned() & 255);
    }

    fn blit_rect(&mut self, rect: Rect) {
        for y in rect.rows() {
            let row = self.pixel_index(rect.left, y)..self.pixel_index(rect.right, y);
            self.coverage[row].fill(255);
        }
    }
}
