//! Text draw calls.

use super::Canvas;
use crate::simd::dispatch;
use crate::text::{Glyph, MAX_CACHED_SIZE, layout_text, with_glyph_mask};
use crate::{Paint, Position, TextStyle};

/// The estimated time to draw a short string, in nanoseconds.
pub(crate) const TEXT_COST_NS: u64 = 2000;

impl Canvas<'_> {
    /// Draws one or more lines of text, shaped and kerned. See [`TextStyle`] for an example.
    ///
    /// Baselines snap to integer pixel rows. The first letter of each line sets its direction, a
    /// tab is one em wide, and a character missing from the font is drawn as a box.
    pub fn draw_text(&mut self, text: &str, position: impl Position, style: &TextStyle) {
        self.draw_text_at(text, position.xy(), style);
    }

    /// Draws each string at its position, in order, using multiple threads.
    pub fn draw_texts(
        &mut self,
        texts: &[(impl AsRef<str> + Sync, impl Position)],
        style: &TextStyle,
    ) {
        self.draw_bounded(
            texts,
            TEXT_COST_NS,
            |i| style.bounds(texts[i].0.as_ref(), texts[i].1.xy()[1]),
            |i, band| band.draw_text(texts[i].0.as_ref(), texts[i].1, style),
        );
    }

    fn draw_text_at(&mut self, text: &str, position: [f64; 2], style: &TextStyle) {
        if !(style.size > 0.0 && style.size.is_finite()) {
            return;
        }
        let (rows, cost_ns) = (style.bounds(text, position[1]).rows(), 150 * text.len() as u64);
        // Each band that a line overlaps shapes the line again, so multithreading pays off only for
        // more than 16 lines.
        let cost_ns = if text.lines().nth(16).is_some() { cost_ns } else { 0 };
        self.draw_parallel(rows, cost_ns, |band| {
            layout_text(text, position, style, band.clip, |rows, glyphs| {
                band.clipped(rows).draw_glyphs(glyphs, style)
            });
        });
    }

    fn draw_glyphs(&mut self, glyphs: &[Glyph], style: &TextStyle) {
        let (clip, level, margin) = (self.clip, self.context.level, 8.0 * style.size + 1.0);
        let visible_x_range = f64::from(clip.left) - margin..f64::from(clip.right) + margin;
        for &glyph in glyphs.iter().filter(|glyph| visible_x_range.contains(&glyph.origin[0])) {
            if style.size <= MAX_CACHED_SIZE {
                with_glyph_mask(glyph, style, level, |mask, offset| {
                    dispatch!(level, simd => mask.rasterize(
                        simd,
                        offset,
                        clip,
                        &mut self.solid_blitter(simd, style.color.to_packed_rgba()),
                    ));
                });
            } else {
                let paint = Paint { smooth: style.smooth, ..style.color.into() };
                self.draw_outline(&paint, false, |pen| {
                    style.font.trace_glyph(glyph.id, glyph.origin, style.size, &mut |element| {
                        pen.push(element)
                    });
                });
            }
        }
    }
}
