//! The 8-bit sRGB color type.

use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use glam::{Vec3, Vec4};

use crate::Error;

/// An sRGB color with straight (not premultiplied) alpha, laid out as the bytes R, G, B, A.
///
/// Arithmetic operators apply to each of the four channels, round to nearest and saturate.
///
/// ```
/// use softraster::Color;
///
/// let magenta = Color::from_u32(0xFF00FFFF);
/// assert_eq!(Color::RED + Color::BLUE, magenta);
/// assert_eq!("fuchsia".parse::<Color>()?, magenta);
/// assert_eq!(Color::BLACK.lerp(magenta, 0.2), Color::rgb(51, 0, 51));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is invisible and 255 is opaque.
    pub a: u8,
}

impl Color {
    /// `0xFFFFFFFF`, the default.
    pub const WHITE: Self = Self::from_u32(0xFFFF_FFFF);
    /// `0x000000FF`.
    pub const BLACK: Self = Self::from_u32(0x0000_00FF);
    /// `0xFF0000FF`.
    pub const RED: Self = Self::from_u32(0xFF00_00FF);
    /// `0x00FF00FF`, which CSS calls `lime`.
    pub const GREEN: Self = Self::from_u32(0x00FF_00FF);
    /// `0x0000FFFF`.
    pub const BLUE: Self = Self::from_u32(0x0000_FFFF);
    /// `0x666666FF`.
    pub const DARK_GRAY: Self = Self::from_u32(0x6666_66FF);
    /// `0x00000000`, the initial color of every pixel of a new image.
    pub const TRANSPARENT: Self = Self::from_u32(0);

    /// Creates an opaque color.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// Creates a color with the straight alpha `a`.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Creates a color from the value `0xRRGGBBAA`.
    pub const fn from_u32(rgba: u32) -> Self {
        let [r, g, b, a] = rgba.to_be_bytes();
        Self { r, g, b, a }
    }

    /// Returns the color as the value `0xRRGGBBAA`.
    pub const fn to_u32(self) -> u32 {
        u32::from_be_bytes([self.r, self.g, self.b, self.a])
    }

    /// Returns the color with its alpha replaced by `a`.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// Interpolates each channel linearly from `self` at `t = 0` to `other` at `t = 1`. `t` is
    /// clamped to 0..=1, and NaN is treated as 0.
    #[must_use]
    pub fn lerp(self, other: Self, t: f64) -> Self {
        let t = if t > 0.0 { t.min(1.0) } else { 0.0 };
        self.zip_channels(other, |from, to| {
            round_to_u8(f64::from(from) * (1.0 - t) + f64::from(to) * t)
        })
    }

    /// Decodes the sRGB transfer function. Returns linear RGB and straight alpha, each in 0..=1.
    pub fn to_linear(self) -> Vec4 {
        let [r, g, b, a] = <[u8; 4]>::from(self).map(|byte| f32::from(byte) / 255.0);
        let decode_srgb = |value: f32| match value {
            ..=0.04045 => value / 12.92,
            _ => libm::powf((value + 0.055) / 1.055, 2.4),
        };
        Vec3::new(r, g, b).map(decode_srgb).extend(a)
    }

    /// Encodes linear RGB with the sRGB transfer function, and rounds RGB and alpha to 8 bits.
    pub fn from_linear(color: Vec4) -> Self {
        let encode_srgb = |linear: f32| match linear {
            ..=0.0031308 => linear * 12.92,
            _ => 1.055 * libm::powf(linear, 2.4_f32.recip()) - 0.055,
        };
        let encoded = color.truncate().map(encode_srgb).extend(color.w);
        encoded.to_array().map(|value| (value * 255.0 + 0.5) as u8).into()
    }

    /// Returns the bytes R, G, B, A as one little-endian `u32`, the pixel format of the kernels.
    #[inline(always)]
    #[doc(hidden)]
    pub fn to_packed_rgba(self) -> u32 {
        bytemuck::cast(self)
    }

    fn zip_channels(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let (left, right) = (<[u8; 4]>::from(self), <[u8; 4]>::from(other));
        std::array::from_fn(|i| combine(left[i], right[i])).into()
    }
}

/// Rounds `channel` to the nearest integer. The cast saturates, and converts NaN to 0.
fn round_to_u8(channel: f64) -> u8 {
    (channel + 0.5) as u8
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<u32> for Color {
    fn from(rgba: u32) -> Self {
        Self::from_u32(rgba)
    }
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [u8; 4] {
    #[inline]
    fn from(Color { r, g, b, a }: Color) -> Self {
        [r, g, b, a]
    }
}

/// Parses any CSS color: `teal`, `#08f8`, `rgb(0 128 255 / 50%)`, `hsl(...)`, `oklch(...)`. The `#`
/// is optional.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = csscolorparser::parse(text).map_err(|_| Error::Color(text.to_owned()))?;
        Ok(parsed.to_rgba8().into())
    }
}

impl Add for Color {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip_channels(other, u8::saturating_add)
    }
}

impl Sub for Color {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip_channels(other, u8::saturating_sub)
    }
}

/// Multiplies channels as fractions of 255, so white is the identity.
impl Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip_channels(other, |left, right| {
            round_to_u8(f64::from(left) * f64::from(right) / 255.0)
        })
    }
}

/// Divides channels as fractions of 255. Division by 0 gives 255, but 0 / 0 gives 0.
impl Div for Color {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.zip_channels(other, |left, right| {
            round_to_u8(f64::from(left) * 255.0 / f64::from(right))
        })
    }
}

impl Mul<f64> for Color {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        <[u8; 4]>::from(self).map(|channel| round_to_u8(f64::from(channel) * factor)).into()
    }
}

impl Div<f64> for Color {
    type Output = Self;

    fn div(self, divisor: f64) -> Self {
        <[u8; 4]>::from(self).map(|channel| round_to_u8(f64::from(channel) / divisor)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_u32_reads_red_from_high_byte() {
        assert_eq!(Color::from_u32(0x0102_0304), Color::rgba(1, 2, 3, 4));
        assert_eq!(Color::rgba(1, 2, 3, 4).to_u32(), 0x0102_0304);
        assert_eq!(Color::default(), Color::rgb(255, 255, 255));
    }

    #[test]
    fn arithmetic_rounds_and_saturates() {
        let (p, q) = (Color::rgba(200, 100, 0, 255), Color::rgba(100, 200, 0, 51));
        assert_eq!(p + q, Color::rgba(255, 255, 0, 255));
        assert_eq!(p - q, Color::rgba(100, 0, 0, 204));
        assert_eq!(p * q, Color::rgba(78, 78, 0, 51));
        assert_eq!(p / q, Color::rgba(255, 128, 0, 255));
        assert_eq!(p * 2.0, Color::rgba(255, 200, 0, 255));
        assert_eq!(p / 2.0, Color::rgba(100, 50, 0, 128));
        assert_eq!(p / 0.0, Color::rgba(255, 255, 0, 255));
        assert_eq!(p * f64::NAN, Color::TRANSPARENT);
        assert_eq!(p.lerp(q, 0.25), Color::rgba(175, 125, 0, 204));
        assert_eq!([-1.0, f64::NAN, 7.0].map(|t| p.lerp(q, t)), [p, p, q]);
    }

    #[test]
    fn from_str_parses_css_colors() {
        for (text, rgba) in [
            ("RebeccaPurple", 0x6633_99FF),
            ("#08f8", 0x0088_FF88),
            (" ff8000 ", 0xFF80_00FF),
            ("rgb(0 128 255 / 20%)", 0x0080_FF33),
            ("hsl(120, 100%, 50%)", 0x00FF_00FF),
            ("transparent", 0),
        ] {
            assert_eq!(text.parse::<Color>().unwrap().to_u32(), rgba, "{text}");
        }
        assert!("reddish".parse::<Color>().unwrap_err().to_string().contains("\"reddish\""));
    }
}
