//! The light sources of one frame, in camera-relative space.

use std::f32::consts::PI;

use glam::DAffine3;

use super::punctual_light::PunctualLight;
use super::studio::Studio;
use crate::shader::*;
use crate::{Camera, Environment, Light, LightKind, Projection};

pub(crate) struct Lighting<'a> {
    pub(super) lights: Vec<PunctualLight>,
    ambient: glam::Vec3,
    pub(super) environment: EnvironmentLight<'a>,
    /// The camera as a homogeneous point: the origin, or a point at infinity if orthographic.
    eye: glam::Vec4,
}

pub(super) enum EnvironmentLight<'a> {
    None,
    Studio(Studio),
    Panorama(&'a TextureMap),
}

impl<'a> Lighting<'a> {
    /// `world_lights` pairs each light with its light-to-world transform. Lights with a non-finite
    /// color or transform are skipped.
    pub(crate) fn new(
        environment: &'a Environment,
        world_lights: &[(Light, DAffine3)],
        camera: &Camera,
    ) -> Self {
        let (mut lights, mut ambient) = (Vec::new(), glam::Vec3::ZERO);
        for &(Light { kind, color, range, .. }, transform) in world_lights {
            let z_axis = transform.matrix3.z_axis.normalize_or_zero().as_vec3();
            let position = (transform.translation - camera.position).as_vec3();
            if !(color.is_finite() && transform.is_finite() && position.is_finite()) {
                continue;
            }
            let point_light = PunctualLight {
                color,
                z_axis,
                position: Some(position),
                range,
                cone_cosines: None,
            };
            match kind {
                LightKind::Ambient => ambient += color,
                LightKind::Directional => lights.push(PunctualLight::directional(z_axis, color)),
                LightKind::Point => lights.push(point_light),
                LightKind::Spot { inner, outer } => {
                    let cone_cosines = Some([outer, inner].map(libm::cosf));
                    lights.push(PunctualLight { cone_cosines, ..point_light });
                }
            }
        }
        let environment = match environment {
            Environment::None => EnvironmentLight::None,
            Environment::Studio => EnvironmentLight::Studio(Studio::new(camera.rotation.as_quat())),
            Environment::Panorama(map) => EnvironmentLight::Panorama(map),
        };
        let eye = match camera.projection {
            Projection::Perspective { .. } => glam::Vec4::W,
            Projection::Orthographic { .. } => (-camera.forward()).as_vec3().extend(0.0),
        };
        Self { lights, ambient, environment, eye }
    }

    /// The unit vector from `position` to the camera.
    #[inline(always)]
    pub(super) fn view_direction<L: Lanes>(&self, position: Vec3<L>) -> Vec3<L> {
        (self.eye.truncate() - position * self.eye.w).normalize()
    }

    /// The radiance of a white Lambertian surface under the ambient and environment light, which
    /// is the irradiance divided by π.
    #[inline(always)]
    pub(super) fn diffuse_radiance<L: Lanes>(&self, normal: Vec3<L>) -> Vec3<L> {
        match &self.environment {
            EnvironmentLight::None => self.ambient.widen(normal.lanes()),
            EnvironmentLight::Studio(studio) => {
                Vec3::splat(studio.diffuse_radiance(normal)) + self.ambient
            }
            EnvironmentLight::Panorama(map) => {
                sample_prefiltered(map, normal, 1.0.widen(normal.lanes())) + self.ambient
            }
        }
    }

    /// The ambient and environment radiance from `direction`, prefiltered for the GGX roughness
    /// `alpha`: the first factor of the split sum.
    #[inline(always)]
    pub(super) fn specular_radiance<L: Lanes>(
        &self,
        direction: Vec3<L>,
        alpha: Float<L>,
    ) -> Vec3<L> {
        match &self.environment {
            EnvironmentLight::None => self.ambient.widen(direction.lanes()),
            EnvironmentLight::Studio(studio) => {
                Vec3::splat(studio.specular_radiance(direction, alpha)) + self.ambient
            }
            EnvironmentLight::Panorama(map) => {
                sample_prefiltered(map, direction, alpha) + self.ambient
            }
        }
    }
}

/// Approximates a GGX-prefiltered panorama by the mip level whose texels span `alpha` radians.
#[inline(always)]
fn sample_prefiltered<L: Lanes>(map: &TextureMap, direction: Vec3<L>, alpha: Float<L>) -> Vec3<L> {
    alpha.lanes().apart(
        #[inline(always)]
        move || {
            map.sample_direction(direction, (alpha * (map.height() as f32 / PI)).log2()).truncate()
        },
    )
}
