//! The paint stage: paint sources, blending and blitters that turn coverage into pixel colors.
//! Independent of geometry.

pub mod blend;
mod blitter;
mod gradient;
mod paint_source;
mod pixels;
mod plane_equations;
mod rect_blitter;
mod sampler;
mod span_blitter;
mod style;
mod surface;
mod texel_fetch;
mod texture;
mod vertex_color_source;

pub use blend::BlendMode;
pub(crate) use blitter::{Blitter, DynBlitter};
pub use gradient::Gradient;
pub(crate) use paint_source::{PaintSource, Swizzled};
pub(crate) use pixels::{PREFETCH_DISTANCE, blend_pixel, blend_pixels};
pub(crate) use sampler::{SpriteSource, TransformedImageSource};
pub(crate) use span_blitter::SpanBlitter;
pub(crate) use style::Brush;
pub use style::Paint;
pub use surface::ChannelOrder;
pub use surface::Surface;
pub use texel_fetch::{BilinearFootprint, TexelView};
pub use texture::{Filter, Texture, Wrap};
pub(crate) use vertex_color_source::{TexturedTriangleSource, VertexColorSource};
