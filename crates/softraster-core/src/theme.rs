//! The background, font and title that rendered models and plots have in common.

use crate::non_exhaustive::NonExhaustive;
use crate::{Align, Canvas, Color, Font, TextStyle};

/// The background, font and title of a rendered model or plot.
///
/// ```
/// use softraster::{Color, Image, Theme};
///
/// let theme = Theme { background: Color::BLACK, title: Some("Part 7".into()), ..Theme::default() };
/// let mut image = Image::new(400, 300)?;
/// image.canvas().fill(theme.background);
/// theme.draw_title(&mut image.canvas());
/// assert!(image.pixels().iter().any(|pixel| pixel.r > 200));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Theme {
    /// The clear color. Text and default foreground colors contrast with it.
    pub background: Color,
    /// The font of the title and of all labels.
    pub font: Font,
    /// Text centered at the top of the image.
    pub title: Option<String>,
    /// Whether geometry and text are anti-aliased.
    pub anti_alias: bool,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

/// White, with the built-in font, no title, and anti-aliasing.
impl Default for Theme {
    fn default() -> Self {
        Self {
            background: Color::WHITE,
            font: Font::default(),
            title: None,
            anti_alias: true,
            more: NonExhaustive,
        }
    }
}

impl Theme {
    /// Whether the background's luma is below one half. A transparent background counts as light.
    pub fn is_dark(&self) -> bool {
        let Color { r, g, b, a } = self.background;
        a >= 128 && 3 * u32::from(r) + 6 * u32::from(g) + u32::from(b) < 1280
    }

    /// A text style of `size` pixels per em that contrasts with the background.
    pub fn text_style(&self, size: f64) -> TextStyle {
        let color = if self.is_dark() { Color::rgb(235, 235, 235) } else { Color::rgb(30, 30, 30) };
        let mut style = TextStyle::new(size, color).with_font(self.font.clone());
        style.smooth = self.anti_alias;
        style
    }

    /// The first non-whitespace character of `texts` that the font has no glyph for.
    pub fn find_missing_glyph<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Option<char> {
        let mut characters = texts.into_iter().flat_map(str::chars);
        characters.find(|&character| !character.is_whitespace() && !self.font.has_glyph(character))
    }

    /// The height in pixels that the title occupies in an image of `size`: at most half of it.
    pub fn title_height(&self, size: (u32, u32)) -> f64 {
        let height =
            |(text, style): (&str, TextStyle)| style.measure(text).height + 0.5 * style.size;
        self.layout_title(size).map_or(0.0, height).min(0.5 * f64::from(size.1))
    }

    /// Draws the title, if there is one.
    pub fn draw_title(&self, canvas: &mut Canvas<'_>) {
        if let Some((text, style)) = self.layout_title((canvas.width(), canvas.height())) {
            canvas.draw_text(text, (0.5 * f64::from(canvas.width()), 0.5 * style.size), &style);
        }
    }

    /// The title with a style that is proportional to `height` and shrinks to fit `width`.
    fn layout_title(&self, (width, height): (u32, u32)) -> Option<(&str, TextStyle)> {
        let text = self.title.as_deref()?;
        let size = (f64::from(height) / 32.0).max(12.0);
        let mut style = self.text_style(size).with_align(Align::Center);
        style.size *= (0.96 * f64::from(width) / style.measure(text).width).min(1.0);
        Some((text, style))
    }
}
