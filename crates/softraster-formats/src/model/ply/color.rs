//! The property layouts in which a PLY row stores a color.

use softraster::Color;

use super::header::ScalarType;
use super::rows::{ElementRows, Row};
use crate::model::Result;
use crate::model::attributes::quantize_color;

/// The real spherical harmonic of degree 0: 1 / sqrt(4π).
const SH_C0: f64 = 0.282_094_791_773_878_14;

/// The properties that hold a color. Each `usize` is a property index.
#[derive(Clone, Copy)]
pub(super) enum ColorLayout {
    /// One property per channel, from 0 to `channel_max`.
    Channels { rgb: [usize; 3], alpha: Option<usize>, channel_max: f64 },
    /// The Point Cloud Library's 0xRRGGBB, as an integer or as the bit pattern of a float.
    Packed(usize, ScalarType),
    /// The DC coefficients of a Gaussian splat's spherical harmonics.
    SphericalHarmonics([usize; 3]),
}

impl ColorLayout {
    /// Returns the layout of the element's color properties, or `None` if it has none.
    pub(super) fn detect(rows: &ElementRows<'_>) -> Result<Option<Self>> {
        let element = rows.element;
        let rgb_names = [
            ["red", "green", "blue"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
            ["r", "g", "b"],
        ];
        let Some(rgb) = element.find_scalars(&rgb_names) else {
            let packed = element.find_scalars(&[["rgb"], ["rgba"]]);
            let packed = packed.map(|[i]| Self::Packed(i, element.properties[i].value_type));
            let harmonics = element.find_scalars(&[["f_dc_0", "f_dc_1", "f_dc_2"]]);
            return Ok(packed.or(harmonics.map(Self::SphericalHarmonics)));
        };
        // Floats range to 1 or 255, and multibyte integers to 255 or 65,535, so the range is
        // inferred from the largest value.
        let value_type = element.properties[rgb[0]].value_type;
        let mut max_value = 0.0;
        if value_type.size() > 1 {
            let update_max = |max: &mut f64, row: &Row| {
                *max = rgb.iter().fold(*max, |max, &i| max.max(row.scalars[i]));
            };
            max_value = rows.fold_batches(update_max)?.into_iter().fold(0.0, f64::max);
        }
        let channel_max = match value_type {
            ScalarType::F32 | ScalarType::F64 if max_value < 2.0 => 1.0,
            _ if max_value < 512.0 => 255.0,
            _ => 65_535.0,
        };
        let alpha = element.find_scalars(&[["alpha"], ["diffuse_alpha"], ["a"]]).map(|[i]| i);
        let alpha = alpha.filter(|&i| element.properties[i].value_type == value_type);
        Ok(Some(Self::Channels { rgb, alpha, channel_max }))
    }

    #[inline]
    pub(super) fn read_color(self, Row { scalars, .. }: &Row) -> Color {
        match self {
            Self::Channels { rgb: [r, g, b], alpha, channel_max } => {
                let alpha = alpha.map_or(channel_max, |i| scalars[i]);
                quantize_color([scalars[r], scalars[g], scalars[b], alpha], channel_max)
            }
            Self::Packed(i, value_type) => {
                let value = scalars[i];
                // An ASCII file may write the integer even for a float property. The two cases are
                // distinct, because a color's bit pattern is a tiny or a huge float.
                let is_bit_pattern = value_type == ScalarType::F32
                    && !((1.0..=f64::from(u32::MAX)).contains(&value) && value.fract() == 0.0);
                let rgb =
                    if is_bit_pattern { (value as f32).to_bits() } else { value as i64 as u32 };
                Color::from_u32(rgb << 8 | 0xFF)
            }
            Self::SphericalHarmonics(coefficients) => {
                let [r, g, b] = coefficients.map(|i| 0.5 + SH_C0 * scalars[i]);
                quantize_color([r, g, b, 1.0], 1.0)
            }
        }
    }
}
