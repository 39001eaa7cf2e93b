//! The built-in environment: a gray vertical gradient with three soft area lights.
//!
//! The environment is analytic, so it needs no prefiltering pass.

use std::f32::consts::{FRAC_1_PI, PI};

use glam::{Quat, vec3};

use super::punctual_light::PunctualLight;
use crate::shader::*;

/// The key, fill and rim lights: the view-space direction of each, and the radiance that it gives
/// to a white Lambertian surface at normal incidence.
const LIGHTS: [(glam::Vec3, f32); 3] =
    [(vec3(-0.5, 0.53, 0.68), 0.63), (vec3(0.85, 0.1, 0.5), 0.2), (vec3(0.3, 0.55, -0.8), 0.25)];
const HORIZON_RADIANCE: f32 = 0.31;
/// The radiance at the zenith minus that at the horizon.
const ZENITH_GAIN: f32 = 0.14;

pub(super) struct Studio {
    up: glam::Vec3,
    lights: [(glam::Vec3, f32); 3],
}

impl Studio {
    pub(super) fn new(camera_rotation: Quat) -> Self {
        let lights = LIGHTS
            .map(|(direction, intensity)| (camera_rotation * direction.normalize(), intensity));
        Self { up: camera_rotation * glam::Vec3::Y, lights }
    }

    /// The key light as a directional light, for models that have no environment reflections.
    pub(super) fn key_light(&self) -> PunctualLight {
        let (direction, intensity) = self.lights[0];
        PunctualLight::directional(direction, glam::Vec3::splat(PI * intensity))
    }

    #[inline(always)]
    pub(super) fn diffuse_radiance<L: Lanes>(&self, normal: Vec3<L>) -> Float<L> {
        // Wrap lighting: an area light still contributes when its center is just below the horizon.
        const WRAP: f32 = 0.1;
        let mut radiance = HORIZON_RADIANCE + ZENITH_GAIN * normal.dot(self.up);
        for (direction, intensity) in self.lights {
            radiance += (normal.dot(direction) + WRAP).max(0.0) * (intensity / (1.0 + WRAP));
        }
        radiance
    }

    /// Each light is the lobe `(width / (width + 1 - cos))^3`, normalized by its integral over the
    /// sphere, `π * width * (1 - (width / (width + 2))^2)`. Roughness widens the lobe.
    #[inline(always)]
    pub(super) fn specular_radiance<L: Lanes>(
        &self,
        direction: Vec3<L>,
        alpha: Float<L>,
    ) -> Float<L> {
        let (elevation, softness) = (direction.dot(self.up), 0.06 + 2.0 * alpha);
        let gradient = HORIZON_RADIANCE
            + ZENITH_GAIN * elevation * (1.0 + softness) / (elevation.abs() + softness);
        let width = 0.05 + 3.0 * alpha * alpha / (1.0 + 2.0 * alpha * alpha);
        let mut lobes = 0.0.widen(alpha.lanes());
        for (light_direction, intensity) in self.lights {
            let falloff = width / (width + 1.0 - direction.dot(light_direction));
            lobes += falloff * falloff * falloff * (PI * intensity);
        }
        let antipode = width + 2.0;
        gradient + lobes * (0.25 * FRAC_1_PI) * antipode * antipode / (width * (width + 1.0))
    }
}
