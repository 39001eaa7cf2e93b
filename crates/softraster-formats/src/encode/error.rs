//! Encoding errors.

use std::io;

use crate::FileFormat;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// A failure to encode an image, an animation or a depth map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format cannot store this content, or its cargo feature is disabled.
    #[error("no {0} encoder is available for this content")]
    UnsupportedFormat(FileFormat),
    /// The width or the height is 0.
    #[error("cannot encode a {}x{} image: width and height must be at least 1", size.0, size.1)]
    EmptyImage {
        /// The width and height.
        size: (u32, u32),
    },
    /// The width or the height exceeds the format's limit.
    #[error("{}x{} exceeds the {format} limit of {limit} pixels per dimension", size.0, size.1)]
    ImageTooLarge {
        /// The output format.
        format: FileFormat,
        /// The width and height.
        size: (u32, u32),
        /// The maximum width and height.
        limit: u32,
    },
    /// A frame's size differs from the animation's.
    #[error("frame size is {}x{}, expected {}x{}", actual.0, actual.1, expected.0, expected.1)]
    FrameSize {
        /// The width and height of the frame.
        actual: (u32, u32),
        /// The width and height of the animation.
        expected: (u32, u32),
    },
    /// The number of frames pushed differs from the number declared.
    #[error("animation has {actual} frames, expected {expected}")]
    FrameCount {
        /// The number of frames pushed, including a rejected one.
        actual: usize,
        /// The number of frames declared.
        expected: usize,
    },
    /// The declared number of frames is 0 or exceeds `u32::MAX`.
    #[error("frame_count is {0}, expected 1 to {max}", max = u32::MAX)]
    InvalidFrameCount(usize),
    /// A depth map does not have one value per pixel.
    #[error("depth map has {len} values, expected {}x{}", size.0, size.1)]
    DepthLength {
        /// The number of values.
        len: usize,
        /// The width and height.
        size: (u32, u32),
    },
    /// The codec library reported an error other than an I/O error.
    #[error(transparent)]
    Codec(Box<dyn std::error::Error + Send + Sync>),
}

// These are not `From` impls, which would make the codec crates part of the public API.
impl Error {
    #[cfg(feature = "png")]
    pub(super) fn from_png(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => Self::Io(error),
            other => Self::Codec(other.into()),
        }
    }

    #[cfg(feature = "png")]
    pub(super) fn from_softraster(error: softraster::Error) -> Self {
        match error {
            softraster::Error::Io(error) => Self::Io(error),
            other => Self::Codec(other.into()),
        }
    }

    #[cfg(feature = "gif")]
    pub(super) fn from_gif(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(error) => Self::Io(error),
            other => Self::Codec(other.into()),
        }
    }

    #[cfg(any(feature = "jpeg", feature = "webp"))]
    pub(super) fn from_image(error: image::ImageError) -> Self {
        match error {
            image::ImageError::IoError(error) => Self::Io(error),
            other => Self::Codec(other.into()),
        }
    }
}

/// Checks that `format` can store an image of `size`.
pub(super) fn check_size(format: FileFormat, size: (u32, u32)) -> Result<()> {
    let limit = match format {
        FileFormat::WebP => 16_384,
        FileFormat::Gif | FileFormat::Jpeg => u16::MAX.into(),
        FileFormat::Png | FileFormat::Apng => i32::MAX.cast_unsigned(),
        _ => u32::MAX,
    };
    match size {
        (0, _) | (_, 0) => Err(Error::EmptyImage { size }),
        _ if size.0.max(size.1) > limit => Err(Error::ImageTooLarge { format, size, limit }),
        _ => Ok(()),
    }
}
