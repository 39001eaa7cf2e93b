//! Font loading, metrics and glyph outlines.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use harfrust::GlyphId;
use harfrust::font::Blob;
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use kurbo::{Affine, PathEl, Point};

use crate::{Error, Shape};

/// A TrueType or OpenType typeface. Cheap to clone.
///
/// The default font is built in: Noto Sans Regular, with Latin, Greek and Cyrillic. System fonts
/// are never used, so text renders identically on every machine.
#[derive(Clone)]
pub struct Font {
    pub(super) face: harfrust::Font,
    /// A process-unique identifier, used in cache keys.
    pub(super) id: u64,
    /// The size of one font design unit, in ems.
    pub(super) ems_per_unit: f64,
    /// The distance from the baseline to the top of a line, in ems.
    pub(super) ascent: f64,
    /// The distance from the baseline to the bottom of a line, in ems.
    pub(super) descent: f64,
    /// The additional spacing between lines, in ems.
    pub(super) line_gap: f64,
}

impl Font {
    /// Loads a TTF or OTF file, or the first font of a collection.
    ///
    /// # Errors
    /// Fails if the file cannot be read or is not a TrueType or OpenType font with outlines.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(std::fs::read(path)?)
    }

    /// Parses a font from memory. Accepts the same formats as [`Font::load`].
    ///
    /// # Errors
    /// Returns [`Error::Font`] if `bytes` is not a TrueType or OpenType font with outlines.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::new(bytes.into().into())
    }

    fn new(blob: Blob) -> Result<Self, Error> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let face = harfrust::Font::new(blob, 0)
            .filter(|face| face.units_per_em() > 0 && !face.outline_glyphs().is_empty());
        let face = face.ok_or(Error::Font)?;
        let ems_per_unit = f64::from(face.units_per_em()).recip();
        let [ascent, descent, line_gap] = face.metrics().h_line().map_or([0.8, 0.2, 0.0], |line| {
            [line.ascender.to_f64(), line.descender.to_f64().abs(), line.line_gap.to_f64()]
                .map(|units| units * ems_per_unit)
        });
        Ok(Self {
            face,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            ems_per_unit,
            ascent,
            descent,
            line_gap,
        })
    }

    /// Returns whether the font has a glyph for `character`. A missing glyph is drawn as a box.
    pub fn has_glyph(&self, character: char) -> bool {
        harfrust::ShaperFont::new(&self.face)
            .nominal_glyph(character.into())
            .is_some_and(|glyph| glyph != GlyphId::NOTDEF)
    }

    /// Calls `pen` with the outline of glyph ID `glyph`, positioned at `origin` and scaled to an em
    /// of `size` pixels.
    #[doc(hidden)]
    pub fn trace_glyph(
        &self,
        glyph: u32,
        origin: [f64; 2],
        size: f64,
        pen: &mut dyn FnMut(PathEl),
    ) {
        let transform = Affine::new([size, 0.0, 0.0, -size, origin[0], origin[1]]);
        if glyph == 0 {
            // The `.notdef` glyph varies between fonts and may be empty, so draw a fixed box.
            let inner_contour = [
                (0.16, 0.06),
                (0.16, 0.64),
                (NOTDEF_ADVANCE - 0.16, 0.64),
                (NOTDEF_ADVANCE - 0.16, 0.06),
            ];
            kurbo::Rect::new(0.1, 0.0, NOTDEF_ADVANCE - 0.1, 0.7)
                .trace(0.0, &mut |element| pen(transform * element));
            inner_contour.trace(0.0, &mut |element| pen(transform * element));
        } else if let Some(outline) = self.face.outline_glyphs().get(GlyphId::new(glyph)) {
            let mut sink =
                OutlineSink { transform: transform * Affine::scale(self.ems_per_unit), pen };
            // For a corrupt glyph, keep the part of the outline that was parsed before the error.
            _ = outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut sink);
        }
    }
}

/// The advance of the `.notdef` box, including side bearings, in ems.
pub(super) const NOTDEF_ADVANCE: f64 = 0.65;

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
            Font::new(notosans::REGULAR_TTF.into()).expect("the built-in font is valid")
        });
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("glyphs", &self.face.num_glyphs()).finish_non_exhaustive()
    }
}

/// Converts harfrust's outline callbacks to transformed kurbo path elements.
struct OutlineSink<'a> {
    transform: Affine,
    pen: &'a mut dyn FnMut(PathEl),
}

impl OutlineSink<'_> {
    fn push(&mut self, element: PathEl) {
        (self.pen)(self.transform * element);
    }
}

fn to_point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

impl PathSink for OutlineSink<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.push(PathEl::MoveTo(to_point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push(PathEl::LineTo(to_point(x, y)));
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.push(PathEl::QuadTo(to_point(x0, y0), to_point(x, y)));
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.push(PathEl::CurveTo(to_point(x0, y0), to_point(x1, y1), to_point(x, y)));
    }

    fn close(&mut self) {
        self.push(PathEl::ClosePath);
    }
}
