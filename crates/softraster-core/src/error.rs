//! The library's error type. Drawing calls are infallible.

use crate::rect::MAX_SIDE;

/// An error from creating, loading, saving or displaying an image or its inputs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The width or height exceeds [`Image::MAX_SIDE`](crate::Image::MAX_SIDE).
    #[error("{width}x{height} is too large: the maximum width and height is {MAX_SIDE} pixels")]
    TooLarge {
        /// The requested width.
        width: u32,
        /// The requested height.
        height: u32,
    },
    /// Allocation of the pixel buffer failed.
    #[error("not enough memory for a {width}x{height} image")]
    OutOfMemory {
        /// The requested width.
        width: u32,
        /// The requested height.
        height: u32,
    },
    /// The caller's pixel buffer does not match the given size or stride.
    #[error("invalid pixel buffer: {0}")]
    Buffer(String),
    /// The text is not a CSS color.
    #[error("{0:?} is not a CSS color such as teal, #08f or rgb(0 128 255 / 50%)")]
    Color(String),
    /// The data is not a valid PNG, or the image cannot be encoded as PNG.
    #[error("PNG: {0}")]
    Png(String),
    /// The data is not a font with outlines.
    #[error("not a TrueType or OpenType font with outlines")]
    Font,
    /// A mesh's indices or attributes are inconsistent with its vertex count.
    #[error("invalid mesh: {0}")]
    Mesh(String),
    /// An animation's times or values do not form valid keyframes.
    #[error("invalid animation: {0}")]
    Animation(String),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A window could not be created, or failed while open.
    #[error("cannot show a window: {0}; run headless to render without a window")]
    Window(String),
}
