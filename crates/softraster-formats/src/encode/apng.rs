//! Animated PNG.

use std::io::Write;

use softraster::Image;
use softraster_core::create_png_encoder;

use super::animation::{AnimationInfo, FrameValidator};
use super::error::{Error, Result};
use crate::FileFormat;

/// A streaming encoder of animated PNG: lossless 8-bit RGBA.
///
/// The frame rate is rounded to a multiple of 0.01, from 0.01 to 655.35 frames per second.
///
/// ```
/// use softraster::{Color, Image};
/// use softraster_formats::encode::{AnimationInfo, ApngEncoder};
///
/// let mut bytes = Vec::new();
/// let mut encoder = ApngEncoder::new(&mut bytes, AnimationInfo::new((8, 8), 2, 25.0))?;
/// let mut frame = Image::new(8, 8)?;
/// for color in [Color::RED, Color::BLUE] {
///     frame.canvas().fill(color);
///     encoder.push_frame(&frame)?;
/// }
/// encoder.finish()?;
/// assert_eq!(Image::decode_png(&bytes)?[(0, 0)], Color::RED);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ApngEncoder<W: Write> {
    writer: png::Writer<W>,
    validator: FrameValidator,
}

impl<W: Write> ApngEncoder<W> {
    /// Writes the header to `stream`.
    ///
    /// # Errors
    /// If `stream` fails, or the size or frame count in `info` is 0 or too large.
    pub fn new(stream: W, info: AnimationInfo) -> Result<Self> {
        const LOOP_FOREVER: u32 = 0;
        let validator = FrameValidator::new(FileFormat::Apng, info)?;
        let mut encoder = create_png_encoder(stream, info.size);
        encoder.set_animated(info.frame_count as u32, LOOP_FOREVER).map_err(Error::from_png)?;
        // The delay is a fraction of a second, with a `u16` numerator and denominator.
        let denominator = (100.0 * info.frame_rate).round().max(1.0) as u16;
        encoder.set_frame_delay(100, denominator).map_err(Error::from_png)?;
        Ok(Self { writer: encoder.write_header().map_err(Error::from_png)?, validator })
    }

    /// Compresses and writes the next frame.
    ///
    /// # Errors
    /// If the stream fails, `frame` has the wrong size, or all frames are already written.
    pub fn push_frame(&mut self, frame: &Image) -> Result<()> {
        self.validator.register_frame((frame.width(), frame.height()))?;
        self.writer.write_image_data(frame.bytes()).map_err(Error::from_png)
    }

    /// Writes the trailer and flushes the stream.
    ///
    /// # Errors
    /// If the stream fails, or fewer frames were pushed than declared.
    pub fn finish(self) -> Result<()> {
        self.validator.check_complete()?;
        self.writer.finish().map_err(Error::from_png)
    }
}
