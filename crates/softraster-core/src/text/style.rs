//! Text style, alignment and metrics.

use super::font::Font;
use crate::Color;

/// Horizontal alignment of each line relative to the x coordinate of the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// Vertical alignment: the part of the text that lies at the y coordinate of the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Anchor {
    /// The top of the first line.
    #[default]
    Top,
    /// Halfway between the top of the first line and the bottom of the last line.
    Middle,
    /// The baseline of the first line.
    Baseline,
    /// The bottom of the last line.
    Bottom,
}

/// The appearance and alignment of text. The default is the built-in font at 16 pixels, white and
/// anti-aliased, with the text's top-left corner at the position.
///
/// ```
/// use softraster::{Align, Color, Image, TextStyle};
///
/// let style = TextStyle::new(24.0, Color::BLACK).with_align(Align::Center);
/// let size = style.measure("Hello,\nworld");
/// assert!(size.width > 60.0 && size.height > 48.0);
///
/// let mut image = Image::new(200, 100)?;
/// image.canvas().draw_text("Hello,\nworld", (100, 10), &style);
/// assert!(image.pixels().contains(&Color::BLACK));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct TextStyle {
    /// The typeface.
    pub font: Font,
    /// The size of the em, in pixels.
    pub size: f64,
    /// The fill color.
    pub color: Color,
    /// The horizontal alignment.
    pub align: Align,
    /// The vertical alignment.
    pub anchor: Anchor,
    /// The distance between baselines, as a multiple of the font's line height.
    pub line_spacing: f64,
    /// Enables anti-aliasing. When false, a pixel is covered if its center is inside a glyph.
    pub smooth: bool,
}

/// The layout size of a text, in pixels. Accents and swashes may extend slightly beyond this size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextSize {
    /// The advance of the longest line.
    pub width: f64,
    /// The distance from the top of the first line to the bottom of the last line.
    pub height: f64,
    /// The distance from the top of the first line to its baseline.
    pub ascent: f64,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(16.0, Color::WHITE)
    }
}

impl TextStyle {
    /// Creates a style with the built-in font, an em of `size` pixels, and `color`.
    pub fn new(size: f64, color: Color) -> Self {
        let (font, align, anchor) = Default::default();
        Self { font, size, color, align, anchor, line_spacing: 1.0, smooth: true }
    }

    /// Returns the style with `font` as its typeface.
    pub fn with_font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// Returns the style with the horizontal alignment `align`.
    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Returns the style with the vertical alignment `anchor`.
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// Returns the style with anti-aliasing disabled.
    pub fn aliased(self) -> Self {
        Self { smooth: false, ..self }
    }
}
