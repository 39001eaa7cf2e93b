//! The 2D rasterizer of `softraster`, and the SIMD and threading layers under the 3D pipeline.
//!
//! This crate is an implementation detail that keeps rebuilds short. Depend on `softraster`, which
//! re-exports its public API. Hidden items are for the sibling crates and have no stability
//! guarantee.

mod canvas;
mod color;
mod density;
mod error;
mod image;
#[doc(hidden)]
pub mod non_exhaustive;
#[doc(hidden)]
pub mod paint;
mod position;
#[doc(hidden)]
pub mod raster;
mod rect;
mod scene;
mod shape;
#[doc(hidden)]
pub mod simd;
#[cfg(feature = "text")]
#[doc(hidden)]
pub mod text;
#[cfg(feature = "text")]
mod theme;
#[doc(hidden)]
pub mod threads;

pub use canvas::{Canvas, Colors, Marker, Mesh2D, Vertex2D};
pub use color::Color;
pub use density::{Density, DensityScale};
pub use error::Error;
pub use paint::{BlendMode, ChannelOrder, Filter, Gradient, Paint, Texture, Wrap};
pub use position::Position;
pub use raster::clip::{OutCode, clip_line};
pub use raster::line_pixels::LinePixels;
pub use rect::Rect;
#[cfg(feature = "text")]
pub use scene::Text2D;
pub use scene::{
    Blended, Drawable, Handle, Line2D, Marker2D, Parallel, Point2D, Polyline2D, Rect2D, Renderer,
    Scene, Shape2D, SmoothLine2D, Sprite2D, Triangle2D,
};
pub use shape::{Polyline, Shape};
#[cfg(feature = "text")]
pub use text::{Align, Anchor, Font, TextSize, TextStyle};
#[cfg(feature = "text")]
pub use theme::Theme;

pub use crate::image::Image;
#[doc(hidden)]
pub use crate::image::allocate_zeroed;
#[doc(hidden)]
pub use crate::image::present::Letterbox;
#[cfg(feature = "png")]
#[doc(hidden)]
pub use crate::image::{
    atomic_file::{CommitError, PendingFile},
    png::create_png_encoder,
};
