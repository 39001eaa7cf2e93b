//! The display transform from scene radiance to linear values in 0 to 1.

use super::pbr::DIELECTRIC_F0;
use crate::shader::*;

/// Khronos PBR Neutral: subtracts the dielectric Fresnel offset, is linear up to a peak of 0.76,
/// and compresses and desaturates brighter colors.
#[inline(always)]
pub(super) fn tone_map_neutral<L: Lanes>(radiance: Vec3<L>) -> Vec3<L> {
    const KNEE: f32 = 0.8 - DIELECTRIC_F0;
    const HEADROOM: f32 = 1.0 - KNEE;
    const DESATURATION: f32 = 0.15;
    let min = radiance.min_element().min(2.0 * DIELECTRIC_F0);
    let color = radiance - (min - min * min * (0.25 / DIELECTRIC_F0));
    let peak = color.max_element().max(KNEE);
    let new_peak = 1.0 - HEADROOM * HEADROOM / (peak + (HEADROOM - KNEE));
    let saturation = (1.0 + DESATURATION * (peak - new_peak)).recip();
    Vec3::splat(new_peak).lerp(color * (new_peak / peak), saturation)
}
