//! Still images.

use std::io::Write;

use softraster::Image;

use super::error::{Error, Result, check_size};
use crate::FileFormat;

/// Encodes `image` to `stream`.
///
/// | `format` | Encoding |
/// | --- | --- |
/// | `Png`, `Apng` | 8-bit RGBA, the same bytes as [`Image::write_png`] |
/// | `Jpeg` | Quality 92, composited over white |
/// | `WebP` | Lossless RGBA, at most 16,384 pixels per dimension |
/// | `Gif` | 255 colors. The top-left pixel is the background of the [palette](super::GifPalette) |
///
/// ```
/// use softraster::Image;
/// use softraster_formats::{FileFormat, encode};
///
/// let mut bytes = Vec::new();
/// encode::write_image(&mut bytes, FileFormat::WebP, &Image::new(64, 48)?)?;
/// assert_eq!(&bytes[8..12], b"WEBP");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `stream` fails, `format` is not listed above or is disabled, or `image` is empty or too
/// large for `format`.
pub fn write_image(mut stream: impl Write, format: FileFormat, image: &Image) -> Result<()> {
    // Type erasure compiles each codec once, in this crate, instead of once per stream type.
    write_image_dyn(&mut stream, format, image)
}

fn write_image_dyn(stream: &mut dyn Write, format: FileFormat, image: &Image) -> Result<()> {
    check_size(format, (image.width(), image.height()))?;
    match format {
        #[cfg(feature = "png")]
        FileFormat::Png | FileFormat::Apng => {
            image.write_png(stream).map_err(Error::from_softraster)
        }
        #[cfg(feature = "jpeg")]
        FileFormat::Jpeg => write_jpeg(stream, image),
        #[cfg(feature = "webp")]
        FileFormat::WebP => write_webp(stream, image),
        #[cfg(feature = "gif")]
        FileFormat::Gif => super::gif::write_still_gif(stream, image),
        _ => Err(Error::UnsupportedFormat(format)),
    }
}

#[cfg(feature = "jpeg")]
fn write_jpeg(stream: &mut dyn Write, image: &Image) -> Result<()> {
    const QUALITY: u8 = 92;
    // JPEG has no alpha channel.
    let composite_over_white = |&softraster::Color { r, g, b, a }| {
        [r, g, b].map(|channel| 255 - ((u32::from(255 - channel) * u32::from(a) + 127) / 255) as u8)
    };
    let rgb = Vec::from_iter(image.pixels().iter().flat_map(composite_over_white));
    image::codecs::jpeg::JpegEncoder::new_with_quality(stream, QUALITY)
        .encode(&rgb, image.width(), image.height(), image::ExtendedColorType::Rgb8)
        .map_err(Error::from_image)
}

#[cfg(feature = "webp")]
fn write_webp(stream: &mut dyn Write, image: &Image) -> Result<()> {
    image::codecs::webp::WebPEncoder::new_lossless(stream)
        .encode(image.bytes(), image.width(), image.height(), image::ExtendedColorType::Rgba8)
        .map_err(Error::from_image)
}
