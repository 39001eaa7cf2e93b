//! Text shaping and line layout: converts strings to positioned glyphs.

use std::cell::Cell;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};

use super::font::{Font, NOTDEF_ADVANCE};
use super::style::{Align, Anchor, TextSize, TextStyle};
use crate::Rect;

/// The maximum extent of a glyph above and below the baseline, in ems. The excess is clipped.
const MAX_GLYPH_EXTENT: f64 = 2.0;
/// The capacity of each thread's cache of shaping plans.
const MAX_CACHED_PLANS: usize = 32;

/// A glyph ID with the glyph's origin in pixels.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u32,
    pub origin: [f64; 2],
}

/// The font ID, text direction and script that identify a shaping plan.
type PlanKey = (u64, Direction, Option<Script>);

/// Per-thread shaping state, reused between lines.
#[derive(Default)]
struct Shaper {
    buffer: Buffer,
    /// Cached because building a plan is much slower than shaping one line.
    plans: Vec<(PlanKey, ShapePlan)>,
    /// The glyphs of the most recently shaped line, in ems from the line's origin, with y down.
    glyphs: Vec<Glyph>,
}

thread_local! {
    static SHAPER: Cell<Option<Box<Shaper>>> = const { Cell::new(None) };
}

impl Shaper {
    fn with_thread_local<R>(callback: impl FnOnce(&mut Self) -> R) -> R {
        let mut shaper = SHAPER.take().unwrap_or_default();
        let result = callback(&mut shaper);
        SHAPER.set(Some(shaper));
        result
    }

    /// Shapes `line` into `self.glyphs`, and returns the line's advance in ems.
    fn shape(&mut self, line: &str, font: &Font) -> f64 {
        self.buffer.clear();
        for (cluster, character) in (0..).zip(line.chars()) {
            self.buffer
                .push(if character == '\t' { '\u{2003}' } else { character }.into(), cluster);
        }
        self.buffer.guess_segment_properties();
        let key = (font.id, self.buffer.direction(), self.buffer.script());
        let plan_index = self.plans.iter().position(|plan| plan.0 == key).unwrap_or_else(|| {
            self.plans.truncate(MAX_CACHED_PLANS - 1);
            self.plans.insert(0, (key, ShapePlan::new(&font.face, key.1, key.2, None, &[])));
            0
        });

        self.glyphs.clear();
        let options = ShapeOptions::new().plan(Some(&self.plans[plan_index].1));
        if line.is_empty()
            || harfrust::shape(&ShaperFont::new(&font.face), &mut self.buffer, options).is_err()
        {
            return 0.0;
        }
        let mut pen_x = 0.0;
        for (info, position) in self.buffer.glyph_infos().iter().zip(self.buffer.glyph_positions())
        {
            let origin = [
                pen_x + f64::from(position.x_offset) * font.ems_per_unit,
                -f64::from(position.y_offset) * font.ems_per_unit,
            ];
            self.glyphs.push(Glyph { id: info.glyph_id, origin });
            pen_x += if info.glyph_id == 0 {
                NOTDEF_ADVANCE
            } else {
                f64::from(position.x_advance) * font.ems_per_unit
            };
        }
        pen_x
    }
}

impl TextStyle {
    /// Returns the layout size of `text` in this style.
    pub fn measure(&self, text: &str) -> TextSize {
        let width_ems = Shaper::with_thread_local(|shaper| {
            text.lines().map(|line| shaper.shape(line, &self.font)).fold(0.0, f64::max)
        });
        TextSize {
            width: width_ems * self.size,
            height: self.height(text),
            ascent: self.font.ascent * self.size,
        }
    }

    fn line_height(&self) -> f64 {
        (self.font.ascent + self.font.descent + self.font.line_gap) * self.size * self.line_spacing
    }

    fn height(&self, text: &str) -> f64 {
        (self.font.ascent + self.font.descent) * self.size
            + text.lines().count().saturating_sub(1) as f64 * self.line_height()
    }

    fn first_baseline(&self, text: &str, y: f64) -> f64 {
        let anchor_offset = match self.anchor {
            Anchor::Baseline => return y,
            Anchor::Top => 0.0,
            Anchor::Middle => 0.5 * self.height(text),
            Anchor::Bottom => self.height(text),
        };
        y - anchor_offset + self.font.ascent * self.size
    }

    /// Returns the pixel rows that lines with baselines from `first` to `last` may cover.
    fn row_bounds(&self, [first, last]: [f64; 2]) -> Rect {
        let margin = MAX_GLYPH_EXTENT * self.size + 1.0;
        Rect::from_rounded_out(
            [0.0, first.min(last) - margin],
            [f64::MAX, first.max(last) + margin],
        )
    }

    /// Returns conservative bounds of `text` anchored at `y`, without shaping the text.
    pub(crate) fn bounds(&self, text: &str, y: f64) -> Rect {
        let first = self.first_baseline(text, y);
        self.row_bounds([
            first,
            first + text.lines().count().saturating_sub(1) as f64 * self.line_height(),
        ])
    }
}

/// Lays out `text` at (`x`, `y`). For each line that intersects `clip`, calls `draw` with `clip`
/// restricted to the line's rows and with the line's glyphs.
pub fn layout_text(
    text: &str,
    [x, y]: [f64; 2],
    style: &TextStyle,
    clip: Rect,
    mut draw: impl FnMut(Rect, &[Glyph]),
) {
    let first = style.first_baseline(text, y);
    Shaper::with_thread_local(|shaper| {
        for (line_index, line) in text.lines().enumerate() {
            let baseline = first + line_index as f64 * style.line_height();
            let line_clip = style.row_bounds([baseline; 2]).intersect(clip);
            if line_clip.is_empty() {
                continue;
            }
            let width = shaper.shape(line, &style.font) * style.size;
            let start_x = match style.align {
                Align::Left => x,
                Align::Center => x - 0.5 * width,
                Align::Right => x - width,
            };
            for Glyph { origin, .. } in &mut shaper.glyphs {
                // Snap the baseline to the pixel grid; a fractional baseline blurs horizontal
                // stems.
                *origin = [
                    start_x + origin[0] * style.size,
                    (baseline + 0.5).floor() + origin[1] * style.size,
                ];
            }
            draw(line_clip, &shaper.glyphs);
        }
    });
}
