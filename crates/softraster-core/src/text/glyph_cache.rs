//! The per-thread cache of glyph coverage masks.

use std::cell::RefCell;
use std::collections::HashMap;

use super::layout::Glyph;
use super::style::TextStyle;
use crate::raster::fill::OutlineFill;
use crate::raster::mask::CoverageMask;
use crate::raster::outline::Outline;
use crate::simd::Level;
use crate::{Position, Rect};

/// The largest cached font size, in pixels. Larger glyphs are filled from outlines on every draw.
pub(crate) const MAX_CACHED_SIZE: f64 = 128.0;
/// The number of horizontal subpixel positions at which an anti-aliased glyph is rasterized.
const SUBPIXEL_PHASE_COUNT: f64 = 4.0;
/// A thread's cache is cleared once its size exceeds this many bytes.
const CACHE_BUDGET_BYTES: usize = 8 << 20;
/// The x and y of a glyph's origin while its mask is rasterized, and therefore the maximum extent
/// of the mask from the origin.
const MASK_ORIGIN: i32 = 4 * MAX_CACHED_SIZE as i32;

/// Font ID, font size as `f64` bits, glyph ID, subpixel phase, and whether anti-aliasing is on.
type GlyphKey = (u64, u64, u32, u8, bool);

#[derive(Default)]
struct GlyphCache {
    masks: HashMap<GlyphKey, CoverageMask>,
    size_bytes: usize,
    outline: Outline,
}

thread_local! {
    static GLYPH_CACHE: RefCell<GlyphCache> = RefCell::default();
}

/// Calls `draw` with the coverage mask of `glyph` and the pixel offset at which to blit the mask.
pub(crate) fn with_glyph_mask(
    glyph: Glyph,
    style: &TextStyle,
    level: Level,
    draw: impl FnOnce(&CoverageMask, [i32; 2]),
) {
    let phase_count = if style.smooth { SUBPIXEL_PHASE_COUNT } else { 1.0 };
    let x = glyph.origin[0] + 0.5 / phase_count;
    let Some([column, row]) = (x, glyph.origin[1] + 0.5).pixel() else { return };
    let phase = ((x - f64::from(column)) * phase_count) as u8;
    GLYPH_CACHE.with_borrow_mut(|GlyphCache { masks, size_bytes, outline }| {
        if *size_bytes > CACHE_BUDGET_BYTES {
            masks.clear();
            *size_bytes = 0;
        }
        let mask = masks
            .entry((style.font.id, style.size.to_bits(), glyph.id, phase, style.smooth))
            .or_insert_with(|| {
                let (mask_bounds, origin) =
                    (Rect::new(0, 0, 2 * MASK_ORIGIN, 2 * MASK_ORIGIN), f64::from(MASK_ORIGIN));
                let glyph_origin = [origin + f64::from(phase) / phase_count, origin];
                outline.rebuild(mask_bounds, |pen| {
                    style.font.trace_glyph(glyph.id, glyph_origin, style.size, &mut |element| {
                        pen.push(element)
                    })
                });
                let mask = CoverageMask::from_area(
                    &OutlineFill { outline, even_odd: false, smooth: style.smooth },
                    mask_bounds,
                    level,
                );
                *size_bytes += mask.byte_len() + size_of::<(GlyphKey, CoverageMask)>();
                mask
            });
        draw(mask, [column.saturating_sub(MASK_ORIGIN), row.saturating_sub(MASK_ORIGIN)]);
    });
}
