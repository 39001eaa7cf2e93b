//! The metallic-roughness BRDF of glTF 2.0, appendix B: Lambertian diffuse plus GGX specular.

use std::f32::consts::FRAC_1_PI;

use super::interaction::SurfaceInteraction;
use super::lighting::Lighting;
use crate::shader::*;

/// The reflectance at normal incidence of a dielectric whose index of refraction is 1.5.
pub(super) const DIELECTRIC_F0: f32 = 0.04;
/// Below this perceptual roughness, the highlight of a punctual light falls between pixels.
const MIN_ROUGHNESS: f32 = 0.045;

impl Lighting<'_> {
    /// The outgoing radiance toward the camera.
    #[inline(always)]
    pub(super) fn shade_pbr<L: Lanes>(
        &self,
        surface: &SurfaceInteraction<L>,
        metallic: Float<L>,
        roughness: Float<L>,
    ) -> Vec3<L> {
        let &SurfaceInteraction { position, normal, view, base_color, occlusion } = surface;
        position.lanes().apart(
            #[inline(always)]
            || {
                let (metallic, roughness) =
                    (metallic.saturate(), roughness.clamp(MIN_ROUGHNESS, 1.0));
                let (alpha, n_dot_v) = (roughness * roughness, normal.dot(view).clamp(1e-4, 1.0));
                let diffuse_color = base_color * (1.0 - metallic);
                let f0 = DIELECTRIC_F0 + (base_color - DIELECTRIC_F0) * metallic;

                // The dominant direction of a GGX lobe moves toward the normal with roughness.
                let reflection = (-view).reflect(normal).lerp(normal, alpha * alpha).normalize();
                let specular_albedo = environment_brdf(f0, roughness, n_dot_v);
                let mut radiance = occlusion
                    * (specular_albedo * self.specular_radiance(reflection, alpha)
                        + (1.0 - specular_albedo) * diffuse_color * self.diffuse_radiance(normal));
                for light in &self.lights {
                    let (to_light, illuminance) = light.sample_incident_light(position);
                    let (half, n_dot_l) =
                        ((view + to_light).normalize(), normal.dot(to_light).max(0.0));
                    let specular =
                        specular_ggx(alpha, normal.dot(half).saturate(), n_dot_v, n_dot_l);
                    let weight = schlick_weight(view.dot(half).saturate());
                    let dielectric_fresnel = DIELECTRIC_F0 + (1.0 - DIELECTRIC_F0) * weight;
                    let brdf = (1.0 - dielectric_fresnel) * diffuse_color
                        + (f0 + (1.0 - f0) * weight) * specular;
                    radiance += brdf * illuminance * (FRAC_1_PI * n_dot_l);
                }
                radiance
            },
        )
    }
}

/// `(1 - cosine)^5`: the interpolation weight from `f0` to 1 in Schlick's Fresnel approximation.
#[inline(always)]
fn schlick_weight<L: Lanes>(cosine: Float<L>) -> Float<L> {
    let (complement, squared) = (1.0 - cosine, (1.0 - cosine) * (1.0 - cosine));
    squared * squared * complement
}

/// π times the GGX normal distribution times the height-correlated Smith visibility term.
#[inline(always)]
fn specular_ggx<L: Lanes>(
    alpha: Float<L>,
    n_dot_h: Float<L>,
    n_dot_v: Float<L>,
    n_dot_l: Float<L>,
) -> Float<L> {
    let alpha_squared = alpha * alpha;
    let denominator = (1.0 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * alpha_squared;
    let masking = n_dot_l * (alpha_squared + (1.0 - alpha_squared) * n_dot_v * n_dot_v).sqrt()
        + n_dot_v * (alpha_squared + (1.0 - alpha_squared) * n_dot_l * n_dot_l).sqrt();
    0.5 * alpha_squared / (denominator * denominator * masking)
}

/// The split-sum environment BRDF (Karis's analytic fit), with multiple-scattering energy
/// compensation, without which rough metals are too dark.
#[inline(always)]
fn environment_brdf<L: Lanes>(f0: Vec3<L>, roughness: Float<L>, n_dot_v: Float<L>) -> Vec3<L> {
    let fit =
        roughness * glam::vec4(-1.0, -0.0275, -0.572, 0.022) + glam::vec4(1.0, 0.0425, 1.04, -0.04);
    let grazing = 1.04 * ((fit.x * fit.x).min((-9.28 * n_dot_v).exp2()) * fit.x + fit.y);
    let single_scattering = f0 * (fit.z - grazing) + (fit.w + grazing).max(0.0);
    single_scattering * (1.0 + f0 * ((fit.z + fit.w).recip() - 1.0))
}
