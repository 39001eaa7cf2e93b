//! The GIF container: header, frame timing and trailer.

use std::io::Write;

use softraster::Image;

use super::animation::{AnimationInfo, FrameValidator};
use super::error::{Error, Result};
use super::gif_palette::{GifFrame, GifPalette, GifPaletteBuilder};
use crate::FileFormat;

/// Browsers replace a shorter delay with a much longer one.
const MIN_DELAY_CENTISECONDS: f64 = 2.0;

/// A streaming GIF encoder with one global [`GifPalette`].
///
/// Frame delays are whole centiseconds, rounded so that the error does not accumulate. The frame
/// rate is at most 50 frames per second.
///
/// ```
/// use rayon::prelude::*;
/// use softraster::{Color, Image};
/// use softraster_formats::encode::{AnimationInfo, GifEncoder, GifPaletteBuilder};
///
/// let info = AnimationInfo::new((32, 32), 20, 25.0);
/// let render_frame = |index: usize| {
///     let mut frame = Image::new(32, 32).unwrap();
///     frame.canvas().fill(Color::WHITE);
///     frame.canvas().draw_pixel(index as i32, 16, Color::RED);
///     frame
/// };
///
/// let mut builder = GifPaletteBuilder::new(Color::WHITE);
/// for index in GifPaletteBuilder::select_sample_frames(info.frame_count) {
///     builder.add_frame(&render_frame(index));
/// }
/// let palette = builder.build()?;
///
/// // Compress on all threads, then write in order. `push_frame` does both on one thread.
/// let frames: Vec<_> = (0..info.frame_count)
///     .into_par_iter()
///     .map(|index| palette.compress_frame(&render_frame(index)))
///     .collect();
/// let mut bytes = Vec::new();
/// let mut encoder = GifEncoder::new(&mut bytes, info, &palette)?;
/// for frame in frames {
///     encoder.push_compressed_frame(frame)?;
/// }
/// encoder.finish()?;
/// assert!(bytes.starts_with(b"GIF89a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GifEncoder<'a, W: Write> {
    encoder: gif::Encoder<W>,
    palette: &'a GifPalette,
    frame_rate: f64,
    validator: FrameValidator,
}

impl<'a, W: Write> GifEncoder<'a, W> {
    /// Writes the header and `palette` to `stream`.
    ///
    /// # Errors
    /// If `stream` fails, or the size or frame count in `info` is 0 or too large.
    pub fn new(stream: W, info: AnimationInfo, palette: &'a GifPalette) -> Result<Self> {
        let validator = FrameValidator::new(FileFormat::Gif, info)?;
        // The validator has checked that both dimensions fit in `u16`.
        let (width, height) = (info.size.0 as u16, info.size.1 as u16);
        let mut encoder = gif::Encoder::new(stream, width, height, &palette.to_color_table())
            .map_err(Error::from_gif)?;
        if info.frame_count > 1 {
            encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::from_gif)?;
        }
        Ok(Self { encoder, palette, frame_rate: info.frame_rate, validator })
    }

    /// Quantizes, compresses and writes the next frame.
    ///
    /// # Errors
    /// If the stream fails, `frame` has the wrong size, or all frames are already written.
    pub fn push_frame(&mut self, frame: &Image) -> Result<()> {
        self.push_compressed_frame(self.palette.compress_frame(frame))
    }

    /// Writes the next frame, which must come from [`GifPalette::compress_frame`] on this
    /// encoder's palette.
    ///
    /// # Errors
    /// If the stream fails, `frame` has the wrong size, or all frames are already written.
    pub fn push_compressed_frame(&mut self, GifFrame(mut frame): GifFrame) -> Result<()> {
        let index = self.validator.register_frame((frame.width.into(), frame.height.into()))?;
        let [start, end] = [index, index + 1].map(|i| (100.0 * i as f64 / self.frame_rate).round());
        frame.delay = (end - start).max(MIN_DELAY_CENTISECONDS) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(Error::from_gif)
    }

    /// Writes the trailer and flushes the stream.
    ///
    /// # Errors
    /// If the stream fails, or fewer frames were pushed than declared.
    pub fn finish(self) -> Result<()> {
        self.validator.check_complete()?;
        Ok(self.encoder.into_inner().map_err(Error::from_gif)?.flush()?)
    }
}

/// Writes a single-frame GIF whose background color is the top-left pixel of the nonempty `image`.
pub(super) fn write_still_gif(stream: &mut dyn Write, image: &Image) -> Result<()> {
    let mut builder = GifPaletteBuilder::new(image[(0, 0)]);
    builder.add_frame(image);
    let palette = builder.build()?;
    let info = AnimationInfo::new((image.width(), image.height()), 1, 1.0);
    let mut encoder = GifEncoder::new(stream, info, &palette)?;
    encoder.push_frame(image)?;
    encoder.finish()
}
