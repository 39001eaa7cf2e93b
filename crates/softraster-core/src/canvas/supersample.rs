//! Supersample anti-aliasing (SSAA): averages several aliased renders at subpixel offsets. Unlike
//! coverage anti-aliasing, it leaves no conflation seams where shapes meet.

use std::cell::Cell;

use super::Canvas;
use crate::Rect;
use crate::paint::Surface;
use crate::paint::blend::lerp_alpha_weighted;
use crate::simd::*;

/// The standard 8x sample pattern of Direct3D and Vulkan, in 1/16 pixel from the pixel center. No
/// two samples share a row or a column.
const SAMPLE_OFFSETS: [[i8; 2]; 8] =
    [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];
/// The maximum size of one sample plane of a strip, in bytes.
const MAX_STRIP_BYTES: usize = 256 << 10;

thread_local! {
    static SAMPLE_PLANES: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl Canvas<'_> {
    /// Divides the clip into horizontal strips small enough for [`supersample`](Self::supersample).
    pub(super) fn supersample_strips(&self) -> impl Iterator<Item = Rect> + use<> {
        let clip = self.clip;
        let row_count = MAX_STRIP_BYTES / (4 * clip.right.max(1) as usize);
        clip.rows().step_by(row_count).map(move |top| Rect {
            top,
            bottom: clip.bottom.min(top + row_count as i32),
            ..clip
        })
    }

    /// For each sample, calls `draw` on a copy of the clip's pixels, with the translation that
    /// moves that sample to the pixel center. Then resolves the copies to their mean.
    pub(super) fn supersample(&mut self, draw: &dyn Fn(&mut Canvas<'_>, [f64; 2])) {
        let Canvas { clip, mode, context, .. } = *self;
        let (stride, columns) =
            (4 * clip.right as usize, 4 * clip.left as usize..4 * clip.right as usize);
        let plane_len = stride * clip.height() as usize;
        let mut planes = SAMPLE_PLANES.take();
        planes.resize(SAMPLE_OFFSETS.len() * plane_len, 0);
        for (bytes, sample) in planes.chunks_mut(plane_len).zip(SAMPLE_OFFSETS) {
            for (row, y) in bytes.chunks_mut(stride).zip(clip.rows()) {
                row[columns.clone()].copy_from_slice(
                    &self.surface.bytes[self.surface.offset(0, y)..][columns.clone()],
                );
            }
            let surface = Surface { bytes, stride, top: clip.top, ..self.surface };
            draw(
                &mut Canvas { surface, clip, mode, context },
                sample.map(|offset| f64::from(offset) / -16.0),
            );
        }

        dispatch!(context.level, simd => {
            for (row, y) in clip.rows().enumerate() {
                let start = self.surface.offset(0, y);
                let target = &mut self.surface.bytes[start..][..stride];
                for column in columns.clone().step_by(4 * LANES) {
                    let mut mean = load(simd, &planes, row * stride + column);
                    for sample_index in 1..SAMPLE_OFFSETS.len() {
                        let sample =
                            load(simd, &planes, sample_index * plane_len + row * stride + column);
                        // Where the sample equals the running mean, as it usually does, the pixel's
                        // bytes must be preserved exactly.
                        let is_equal = sample.simd_eq(mean);
                        if !is_equal.all_true() {
                            let weight = mean.splat_like(
                                (255 + sample_index as u32 / 2) / (sample_index as u32 + 1),
                            );
                            mean = is_equal.select(mean, lerp_alpha_weighted(mean, sample, weight));
                        }
                    }
                    store(target, column, mean);
                }
            }
        });
        SAMPLE_PLANES.set(planes);
    }
}
