//! Color quantization for GIF: Wu's algorithm and ordered dithering.

use quantette::PaletteSize;
use quantette::color_map::IndexedColorMap;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3, WuU8x3ColorMap};
use softraster::{Color, Image};

use super::error::{Error, Result};

const MAX_SAMPLE_FRAMES: usize = 6;
/// The approximate number of pixels sampled from a large frame; the maximum is twice this.
const SAMPLES_PER_FRAME: usize = 1 << 18;
/// The last two palette entries are reserved, so that the background is exact.
const BACKGROUND_INDEX: u8 = 254;
const TRANSPARENT_INDEX: u8 = 255;
/// GIF has 1-bit alpha. Pixels with a lower alpha are transparent.
const ALPHA_THRESHOLD: u8 = 128;
/// A 2x2 Bayer matrix whose range is one histogram bin: 256 levels / 64 bins.
const DITHER_MATRIX: [[i8; 2]; 2] = [[-2, 0], [1, -1]];

/// Collects the colors of sample frames for a [`GifPalette`].
///
/// See [`GifEncoder`](super::GifEncoder) for an example.
#[derive(Clone, Debug)]
pub struct GifPaletteBuilder {
    samples: Vec<Srgb<u8>>,
    background: Color,
}

impl GifPaletteBuilder {
    /// Starts a palette that reproduces `background` exactly, without dithering.
    ///
    /// Pixels with alpha below 128 become transparent if `background` is not opaque, and take the
    /// color of `background` if it is.
    pub fn new(background: Color) -> Self {
        Self { samples: Vec::new(), background }
    }

    /// Returns the indices of up to six evenly spaced frames, which suffice for a palette.
    pub fn select_sample_frames(frame_count: usize) -> Vec<usize> {
        let sample_count = MAX_SAMPLE_FRAMES.min(frame_count);
        // `u128` rules out overflow in the product.
        let to_index = |i| (i as u128 * frame_count as u128 / sample_count as u128) as usize;
        (0..sample_count).map(to_index).collect()
    }

    /// Samples the foreground pixels of `frame`.
    pub fn add_frame(&mut self, frame: &Image) {
        // An odd stride does not alias with an even width.
        let stride = (frame.pixels().len() / SAMPLES_PER_FRAME) | 1;
        let foreground = (frame.pixels().iter().step_by(stride))
            .filter(|&&pixel| pixel != self.background && pixel.a >= ALPHA_THRESHOLD);
        self.samples.extend(foreground.map(|&pixel| Srgb::from(to_rgb(pixel))));
    }

    /// Quantizes the samples to at most 254 colors.
    ///
    /// # Errors
    /// If there are more than `u32::MAX` samples, which takes thousands of sample frames.
    pub fn build(self) -> Result<GifPalette> {
        let Self { mut samples, background } = self;
        // The histogram must not be empty, even if every frame is.
        samples.push(to_rgb(background).into());
        let histogram = WuU8x3::run_slice(&samples, BinnerU8x3::new())
            .map_err(|error| Error::Codec(error.into()))?;
        let color_map = histogram.color_map(PaletteSize::from_u8_clamped(BACKGROUND_INDEX));
        Ok(GifPalette { color_map, background })
    }
}

/// The global palette of a GIF, from a [`GifPaletteBuilder`].
///
/// All frames use one palette and one ordered dither pattern, so static regions do not flicker.
pub struct GifPalette {
    color_map: WuU8x3ColorMap<Srgb<u8>, 64, 64, 64>,
    background: Color,
}

/// A quantized and LZW-compressed frame, from [`GifPalette::compress_frame`].
#[derive(Clone, Debug)]
pub struct GifFrame(pub(super) gif::Frame<'static>);

impl GifPalette {
    /// Quantizes and compresses `frame`. Frames are independent, so any thread may compress them
    /// in any order.
    pub fn compress_frame(&self, frame: &Image) -> GifFrame {
        // `Image::MAX_SIDE` is 32,768, so both dimensions fit in `u16`.
        let (width, height) = (frame.width() as u16, frame.height() as u16);
        let transparent_index = (self.background.a < 255).then_some(TRANSPARENT_INDEX);
        let indices = self.quantize_frame(frame);
        let mut frame = gif::Frame::from_indexed_pixels(width, height, indices, transparent_index);
        frame.make_lzw_pre_encoded();
        GifFrame(frame)
    }

    /// Returns 256 RGB triples. Reserved and unused entries have the background color.
    pub(super) fn to_color_table(&self) -> Vec<u8> {
        let mut colors =
            Vec::<[u8; 3]>::from_iter(self.color_map.palette().iter().map(|&color| color.into()));
        colors.resize(256, to_rgb(self.background));
        colors.into_flattened()
    }

    /// Returns the palette index of each pixel.
    fn quantize_frame(&self, frame: &Image) -> Vec<u8> {
        let mut indices = Vec::with_capacity(frame.pixels().len());
        for (row, offsets) in frame.rows().zip(DITHER_MATRIX.iter().cycle()) {
            indices.extend(row.iter().enumerate().map(|(x, &pixel)| match pixel {
                Color { a: ..ALPHA_THRESHOLD, .. } => TRANSPARENT_INDEX,
                _ if pixel == self.background => BACKGROUND_INDEX,
                _ => {
                    let dither = |channel: u8| channel.saturating_add_signed(offsets[x % 2]);
                    self.color_map.palette_index(&to_rgb(pixel).map(dither).into())
                }
            }));
        }
        indices
    }
}

fn to_rgb(Color { r, g, b, .. }: Color) -> [u8; 3] {
    [r, g, b]
}
