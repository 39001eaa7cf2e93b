//! Encoders for images, animations and depth maps, and atomic file output.
//!
//! | Content | Formats | Entry point |
//! | --- | --- | --- |
//! | Still image | PNG, JPEG, lossless WebP, GIF | [`write_image`] |
//! | Animation | APNG, GIF | [`ApngEncoder`], [`GifEncoder`] |
//! | Animation, one file per frame | as for a still image | [`format_frame_path`] |
//! | Depth map | NPY, PFM, 16-bit PNG | [`write_depth`] |
//!
//! Encoders write to any [`Write`](std::io::Write), which should be buffered. With
//! [`PendingFile`], no output file changes until all of them have been encoded:
//!
//! ```
//! use softraster::Image;
//! use softraster_formats::FileFormat;
//! use softraster_formats::encode::{PendingFile, write_depth, write_image};
//!
//! # let temp_dir = tempfile::tempdir()?;
//! # let directory = temp_dir.path();
//! let (image, distances) = (Image::new(2, 1)?, [1.5_f32, 0.0]);
//! let color_file = PendingFile::write(directory.join("color.jpg"), |stream| {
//!     write_image(stream, FileFormat::Jpeg, &image)
//! })?;
//! let depth_file = PendingFile::write(directory.join("depth.png"), |stream| {
//!     write_depth(stream, FileFormat::Png, &distances, (2, 1), 0.001)
//! })?;
//! assert!(!directory.join("color.jpg").exists());
//! PendingFile::commit_all(vec![color_file, depth_file])?;
//! assert!(directory.join("color.jpg").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(any(feature = "gif", feature = "png"))]
mod animation;
#[cfg(feature = "png")]
mod apng;
#[cfg(any(feature = "npy", feature = "pfm", feature = "png"))]
mod depth;
mod error;
mod frame_path;
#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "gif")]
mod gif_palette;
#[cfg(any(feature = "gif", feature = "jpeg", feature = "png", feature = "webp"))]
mod still;

#[doc(inline)]
pub use softraster_core::{CommitError, PendingFile};

#[cfg(feature = "gif")]
pub use self::gif::GifEncoder;
#[cfg(any(feature = "gif", feature = "png"))]
pub use animation::AnimationInfo;
#[cfg(feature = "png")]
pub use apng::ApngEncoder;
#[cfg(any(feature = "npy", feature = "pfm", feature = "png"))]
pub use depth::{describe_depth_step, write_depth};
pub use error::Error;
pub use frame_path::format_frame_path;
#[cfg(feature = "gif")]
pub use gif_palette::{GifFrame, GifPalette, GifPaletteBuilder};
#[cfg(any(feature = "gif", feature = "jpeg", feature = "png", feature = "webp"))]
pub use still::write_image;
