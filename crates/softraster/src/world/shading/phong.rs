//! The Blinn-Phong reflection model.

use std::f32::consts::FRAC_1_PI;

use super::interaction::SurfaceInteraction;
use super::lighting::{EnvironmentLight, Lighting};
use crate::Material;
use crate::shader::*;

impl Lighting<'_> {
    /// The outgoing radiance toward the camera.
    #[inline(always)]
    pub(super) fn shade_blinn_phong<L: Lanes>(
        &self,
        material: &Material,
        surface: &SurfaceInteraction<L>,
    ) -> Vec3<L> {
        let &SurfaceInteraction { position, normal, view, base_color, occlusion } = surface;
        position.lanes().apart(
            #[inline(always)]
            || {
                let mut diffuse = self.diffuse_radiance(normal) * occlusion;
                let mut specular = glam::Vec3::ZERO.widen(position.lanes());
                for light in &self.lights {
                    let (to_light, illuminance) = light.sample_incident_light(position);
                    diffuse += illuminance * (FRAC_1_PI * normal.dot(to_light).max(0.0));
                    specular +=
                        illuminance * specular_lobe(normal, view, to_light, material.shininess);
                }
                if let EnvironmentLight::Studio(studio) = &self.environment {
                    let (to_light, illuminance) =
                        studio.key_light().sample_incident_light(position);
                    specular +=
                        illuminance * specular_lobe(normal, view, to_light, material.shininess);
                }
                base_color * diffuse + specular * (material.specular * FRAC_1_PI)
            },
        )
    }
}

#[inline(always)]
fn specular_lobe<L: Lanes>(
    normal: Vec3<L>,
    view: Vec3<L>,
    to_light: Vec3<L>,
    shininess: f32,
) -> Float<L> {
    let n_dot_h = normal.dot((view + to_light).normalize());
    // The ramp on N·L avoids a hard edge where the highlight meets the terminator.
    n_dot_h.powf(shininess) * (8.0 * normal.dot(to_light)).saturate()
}
