//! PNG decoding and encoding.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Cursor, Seek, Write};
use std::path::Path;

use png::{
    ColorType, Compression, Decoder, DecodingError, Encoder, EncodingError, Filter, Transformations,
};

use super::atomic_file::PendingFile;
use crate::{Error, Image};

/// The maximum ratio of decompressed to compressed size in a DEFLATE stream.
const MAX_DEFLATE_RATIO: u64 = 1032;

impl Image {
    /// Reads a PNG file of any color type. 16-bit channels are truncated to their high byte.
    ///
    /// # Errors
    /// If the file cannot be read, is not a valid PNG or is too large.
    pub fn load_png(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = File::open(path)?;
        decode_stream(file.metadata()?.len(), BufReader::new(file))
    }

    /// Decodes a PNG in memory, with the conversions of [`Image::load_png`].
    ///
    /// # Errors
    /// If `data` is not a valid PNG or the image is too large.
    pub fn decode_png(data: &[u8]) -> Result<Self, Error> {
        decode_stream(data.len() as u64, Cursor::new(data))
    }

    /// Writes a PNG file atomically: after a failure, an existing file at `path` is unchanged.
    ///
    /// # Errors
    /// If the file cannot be written, or the width or height is 0, which PNG does not allow.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let file = PendingFile::write(path, |stream| self.write_png(stream))?;
        file.commit().map_err(|error| Error::Io(error.source))
    }

    /// Writes a PNG to `stream`.
    ///
    /// # Errors
    /// If `stream` fails, or the width or height is 0, which PNG does not allow.
    pub fn write_png(&self, stream: impl Write) -> Result<(), Error> {
        let encode = || {
            let encoder = create_png_encoder(BufWriter::new(stream), (self.width, self.height));
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.bytes)?;
            writer.finish()
        };
        encode().map_err(|error| match error {
            EncodingError::IoError(error) => Error::Io(error),
            other => Error::Png(other.to_string()),
        })
    }
}

/// Returns an RGBA8 encoder with the compression settings of both PNG and APNG output.
pub fn create_png_encoder<W: Write>(stream: W, (width, height): (u32, u32)) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(stream, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fast);
    // Adaptive filtering takes as long as the compression itself, and saves few bytes.
    encoder.set_filter(Filter::Paeth);
    encoder
}

fn decode_stream(stream_len: u64, stream: impl BufRead + Seek) -> Result<Image, Error> {
    let convert_error = |error: DecodingError| Error::Png(error.to_string());
    let mut decoder = Decoder::new(stream);
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(convert_error)?;
    let (width, height) = reader.info().size();
    // Reject a header that declares more pixels than the stream can encode, before allocating.
    let bit_count =
        super::checked_byte_count(width, height)? / 4 * reader.info().bits_per_pixel() as u64;
    if bit_count / 8 > stream_len.saturating_mul(MAX_DEFLATE_RATIO) {
        return Err(Error::Png(format!("{stream_len} bytes cannot hold {width}x{height} pixels")));
    }

    let mut image = Image::new(width, height)?;
    let frame = reader.next_frame(&mut image.bytes).map_err(convert_error)?;
    if frame.color_type == ColorType::GrayscaleAlpha {
        // Expand to RGBA in place, last pixel first, so that no unread pixel is overwritten.
        for i in (0..image.bytes.len() / 4).rev() {
            let (gray, alpha) = (image.bytes[2 * i], image.bytes[2 * i + 1]);
            image.bytes[4 * i..][..4].copy_from_slice(&[gray, gray, gray, alpha]);
        }
    }
    Ok(image)
}
