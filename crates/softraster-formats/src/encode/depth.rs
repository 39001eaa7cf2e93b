//! Depth maps: NPY, PFM and 16-bit PNG.

use std::io::Write;

use super::error::{Error, Result, check_size};
use crate::FileFormat;

/// Encodes a depth map to `stream`.
///
/// `distances` has one `f32` or `f64` per pixel of `size`, top row first, and 0 where there is no
/// surface.
///
/// | `format` | Encoding |
/// | --- | --- |
/// | `Npy` | A NumPy `float32` array of shape (height, width) |
/// | `Pfm` | A little-endian grayscale portable float map, which stores the bottom row first |
/// | `Png` | 16-bit grayscale, in units of `png_step`, which a `Depth step` text chunk records |
///
/// In a PNG, a positive distance is rounded to the nearest step and clamped to 1..=65,535, so that
/// 0 always means no surface. The other formats ignore `png_step`.
///
/// ```
/// use softraster_formats::{FileFormat, encode};
///
/// let mut bytes = Vec::new();
/// encode::write_depth(&mut bytes, FileFormat::Npy, &[0.0, 2.5], (2, 1), 1.0)?;
/// assert_eq!(bytes[132..], 2.5_f32.to_le_bytes());
/// # Ok::<(), encode::Error>(())
/// ```
///
/// # Errors
/// If `stream` fails, `format` is not listed above or is disabled, `size` is empty, or `distances`
/// does not have one value per pixel.
pub fn write_depth<T: Copy + Into<f64>>(
    mut stream: impl Write,
    format: FileFormat,
    distances: &[T],
    size: (u32, u32),
    #[cfg_attr(not(feature = "png"), expect(unused_variables))] png_step: f64,
) -> Result<()> {
    check_size(format, size)?;
    if distances.len() as u64 != u64::from(size.0) * u64::from(size.1) {
        return Err(Error::DepthLength { len: distances.len(), size });
    }
    match format {
        #[cfg(feature = "npy")]
        FileFormat::Npy => write_npy(&mut stream, distances, size),
        #[cfg(feature = "pfm")]
        FileFormat::Pfm => write_pfm(&mut stream, distances, size),
        #[cfg(feature = "png")]
        FileFormat::Png => {
            let quantize = |&distance: &T| {
                let distance: f64 = distance.into();
                ((distance / png_step).round() as u16).max((distance > 0.0).into())
            };
            let samples = Vec::from_iter(distances.iter().map(quantize).flat_map(u16::to_be_bytes));
            write_gray16_png(&mut stream, &samples, size, png_step).map_err(Error::from_png)
        }
        _ => Err(Error::UnsupportedFormat(format)),
    }
}

/// Returns the `Description` text chunk of a depth PNG, which states how to convert its values to
/// distances.
pub fn describe_depth_step(step: f64) -> String {
    format!("depth along the view = value * {step} in the model's units; 0 is nothing")
}

#[cfg(feature = "npy")]
fn write_npy<T: Copy + Into<f64>>(
    stream: &mut dyn Write,
    distances: &[T],
    (width, height): (u32, u32),
) -> Result<()> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // The magic string, version 1.0, and a header length of 118, which aligns the data to 128.
    stream.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(stream, "{header:117}")?;
    write_f32_le(stream, distances.iter())
}

#[cfg(feature = "pfm")]
fn write_pfm<T: Copy + Into<f64>>(
    stream: &mut dyn Write,
    distances: &[T],
    (width, height): (u32, u32),
) -> Result<()> {
    // A negative scale means little-endian.
    write!(stream, "Pf\n{width} {height}\n-1.0\n")?;
    write_f32_le(stream, distances.rchunks(width as usize).flatten())
}

fn write_f32_le<'a, T: Copy + Into<f64> + 'a>(
    stream: &mut dyn Write,
    values: impl Iterator<Item = &'a T>,
) -> Result<()> {
    let bytes = values.flat_map(|&value| (value.into() as f32).to_le_bytes());
    Ok(stream.write_all(&Vec::from_iter(bytes))?)
}

/// `samples` holds one big-endian `u16` per pixel.
#[cfg(feature = "png")]
fn write_gray16_png(
    stream: &mut dyn Write,
    samples: &[u8],
    (width, height): (u32, u32),
    step: f64,
) -> std::result::Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(stream, width, height);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.add_text_chunk("Description".to_owned(), describe_depth_step(step))?;
    encoder.add_text_chunk("Depth step".to_owned(), step.to_string())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()
}
