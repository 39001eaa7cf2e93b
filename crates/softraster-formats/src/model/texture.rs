//! Decoding of texture images.
//!
//! Every decoder reads from a byte slice, so that each is compiled for only one reader type.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbaImage};
use softraster::Image;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Error, ReadContext, Resource, Result};
use crate::limits::{MAX_TEXTURE_DIMENSION, MAX_TEXTURE_PIXELS};

/// The highest plausible compression: deflate expands one byte to at most 1,032 bytes, at one bit
/// per pixel. Only WebP can exceed this ratio.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 1032;
/// The length of the prefix that is read to parse an image header. The whole file is read if the
/// header extends further, as in a TIFF file with its directory at the end.
const HEADER_PREFIX_LEN: u64 = 128 << 10;

type DecodeResult<T> = Result<T, Box<dyn std::error::Error>>;
type SliceJpegDecoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// An image of which only the header has been parsed, so that the pixels of all textures can be
/// counted before any is decoded.
pub(super) struct EncodedImage<'a> {
    name: Vec<u8>,
    data: ImageData<'a>,
    format: ImageFormat,
    pixel_count: u64,
}

enum ImageData<'a> {
    Loaded(Cow<'a, [u8]>),
    /// Read when the image is decoded, so that the files are not all in memory at once.
    Deferred(Resource),
}

impl<'a> EncodedImage<'a> {
    /// Resolves the image `name` relative to `directory`, and parses its header. Returns `None` if
    /// textures are skipped, or after recording a warning.
    pub(super) fn from_name(
        name: &[u8],
        directory: Option<&Path>,
        context: &ReadContext<'_>,
    ) -> Option<Self> {
        if context.skips_textures {
            return None;
        }
        Self::new(name, ImageData::Deferred(context.resolve_or_warn(name, directory)?), context)
    }

    /// Parses the header of the image in `bytes`. Returns `None` after recording a warning.
    pub(super) fn from_bytes(
        name: &[u8],
        bytes: Cow<'a, [u8]>,
        context: &ReadContext<'_>,
    ) -> Option<Self> {
        Self::new(name, ImageData::Loaded(bytes), context)
    }

    fn new(name: &[u8], data: ImageData<'a>, context: &ReadContext<'_>) -> Option<Self> {
        let header = data.read_header(name, context);
        let (format, pixel_count) =
            header.map_err(|error| context.warn_unreadable(name, error)).ok()?;
        Some(Self { name: name.to_owned(), data, format, pixel_count })
    }

    /// Returns the length of the encoded file in bytes.
    pub(super) fn file_len(&self) -> u64 {
        self.data.len()
    }

    /// Decodes the pixels. Returns `None` after recording a warning.
    pub(super) fn decode(&self, context: &ReadContext<'_>) -> Option<Image> {
        let image = self.data.read(context).and_then(|bytes| match self.format {
            ImageFormat::Jpeg => decode_jpeg(&bytes),
            format => decode_image(&bytes, format),
        });
        image.map_err(|error| context.warn_unreadable(&self.name, error)).ok()
    }
}

impl ImageData<'_> {
    fn len(&self) -> u64 {
        match self {
            Self::Loaded(bytes) => bytes.len() as u64,
            Self::Deferred(resource) => resource.len,
        }
    }

    fn read(&self, context: &ReadContext<'_>) -> DecodeResult<Cow<'_, [u8]>> {
        Ok(match self {
            Self::Loaded(bytes) => Cow::Borrowed(bytes),
            Self::Deferred(resource) => Cow::Owned(context.read_bytes(resource)?),
        })
    }

    /// Returns the format and the pixel count, after checking the dimensions against the limits.
    fn read_header(
        &self,
        name: &[u8],
        context: &ReadContext<'_>,
    ) -> DecodeResult<(ImageFormat, u64)> {
        let prefix = match self {
            Self::Loaded(bytes) => Cow::Borrowed(&bytes[..]),
            Self::Deferred(resource) => context.read_prefix(resource, HEADER_PREFIX_LEN)?.into(),
        };
        let (format, len) = (detect_format(name, &prefix)?, self.len());
        let (width, height) = match read_dimensions(&prefix, format) {
            Err(_) if (prefix.len() as u64) < len => read_dimensions(&self.read(context)?, format),
            result => result,
        }?;
        let pixel_count = u64::from(width) * u64::from(height);
        if width.max(height) > MAX_TEXTURE_DIMENSION {
            let limit = MAX_TEXTURE_DIMENSION;
            Err(format!("{width}x{height} exceeds the limit of {limit} pixels per dimension")
                .into())
        } else if pixel_count > MAX_PIXELS_PER_BYTE.saturating_mul(len)
            && format != ImageFormat::WebP
        {
            Err(format!("{len} bytes cannot hold {width}x{height} pixels").into())
        } else {
            Ok((format, pixel_count))
        }
    }
}

/// Fails if `images` exceed [`MAX_TEXTURE_PIXELS`] in total. An image must occur once for each
/// texture that is created from it.
pub(super) fn check_total_pixels<'a>(
    images: impl Iterator<Item = &'a EncodedImage<'a>>,
) -> Result<()> {
    let pixel_count: u64 = images.map(|image| image.pixel_count).sum();
    if pixel_count > MAX_TEXTURE_PIXELS { Err(Error::TooManyPixels) } else { Ok(()) }
}

/// Detects the format from the signature in `bytes`, which is more reliable than the extension.
fn detect_format(name: &[u8], bytes: &[u8]) -> DecodeResult<ImageFormat> {
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => Ok(format),
        // TGA is the only supported format without a signature.
        _ if name.to_ascii_lowercase().ends_with(b".tga") => Ok(ImageFormat::Tga),
        _ => Err("not a PNG, JPEG, WebP, TGA, TIFF, BMP or GIF image".into()),
    }
}

fn read_dimensions(bytes: &[u8], format: ImageFormat) -> DecodeResult<(u32, u32)> {
    match format {
        // The `image` crate would copy the whole JPEG file first.
        ImageFormat::Jpeg => Ok(open_jpeg(bytes)?.1),
        _ => Ok(open_image(bytes, format).into_dimensions()?),
    }
}

/// Parses the JPEG headers, and returns the decoder and the dimensions. The decoder's size limit is
/// lifted, because [`ImageData::read_header`] checks the size with a clearer message.
fn open_jpeg(bytes: &[u8]) -> DecodeResult<(SliceJpegDecoder<'_>, (u32, u32))> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or("JPEG header has no dimensions")?;
    Ok((decoder, (info.width.into(), info.height.into())))
}

/// Creates a reader whose allocation limit fits two copies of the largest 16-bit RGBA texture.
fn open_image(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * 8 * u64::from(MAX_TEXTURE_DIMENSION).pow(2));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    reader
}

/// Decodes directly to RGBA. The `image` crate would decode to RGB first, in twice the memory.
fn decode_jpeg(bytes: &[u8]) -> DecodeResult<Image> {
    let (mut decoder, (width, height)) = open_jpeg(bytes)?;
    if decoder.input_colorspace() == Some(ColorSpace::RGB) {
        // RGB is the only input color space that zune-jpeg cannot convert to RGBA.
        return decode_image(bytes, ImageFormat::Jpeg);
    }
    // Allocate capacity for the mip chain too, so that appending it does not reallocate.
    let len = 4 * width as usize * height as usize;
    let mut pixels = vec![0; len * 4 / 3 + 4 * (width + height) as usize];
    pixels.truncate(len);
    decoder.decode_into(&mut pixels)?;
    Ok(Image::from_bytes(width, height, pixels)?)
}

fn decode_image(bytes: &[u8], format: ImageFormat) -> DecodeResult<Image> {
    // `convert` is generic, so it is compiled here. `into_rgba8` is compiled in `image`, which the
    // command builds with little optimization.
    let image: RgbaImage = match open_image(bytes, format).decode()? {
        DynamicImage::ImageRgb8(image) => image.convert(),
        DynamicImage::ImageLuma8(image) => image.convert(),
        image => image.into_rgba8(),
    };
    Ok(Image::from_bytes(image.width(), image.height(), image.into_raw())?)
}
