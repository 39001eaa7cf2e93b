//! Text: fonts, shaping, layout and the glyph cache.

mod font;
mod glyph_cache;
mod layout;
mod style;

pub use font::Font;
pub(crate) use glyph_cache::{MAX_CACHED_SIZE, with_glyph_mask};
pub use layout::{Glyph, layout_text};
pub use style::{Align, Anchor, TextSize, TextStyle};
