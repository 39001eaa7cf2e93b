//! Directional, point and spot lights, as in `KHR_lights_punctual`.

use crate::shader::*;

pub(super) struct PunctualLight {
    /// Linear color times intensity.
    pub(super) color: glam::Vec3,
    /// The light's +Z axis, opposite to the direction of emission.
    pub(super) z_axis: glam::Vec3,
    /// `None` for a directional light.
    pub(super) position: Option<glam::Vec3>,
    pub(super) range: f32,
    /// The cosines of the outer and inner cone angles of a spot light.
    pub(super) cone_cosines: Option<[f32; 2]>,
}

impl PunctualLight {
    pub(super) fn directional(z_axis: glam::Vec3, color: glam::Vec3) -> Self {
        Self { color, z_axis, position: None, range: f32::INFINITY, cone_cosines: None }
    }

    /// Returns the direction from `point` to the light, and the illuminance at normal incidence.
    /// The range window and the cone falloff are those that the glTF extension recommends.
    #[inline(always)]
    pub(super) fn sample_incident_light<L: Lanes>(&self, point: Vec3<L>) -> (Vec3<L>, Vec3<L>) {
        let Some(position) = self.position else {
            return (self.z_axis.widen(point.lanes()), self.color.widen(point.lanes()));
        };
        let offset = position - point;
        let distance_squared = offset.dot(offset).max(1e-24);
        let direction = offset * distance_squared.sqrt().recip();
        let range_ratio_squared = distance_squared * (self.range * self.range).recip();
        let mut attenuation =
            (1.0 - range_ratio_squared * range_ratio_squared).saturate() / distance_squared;
        if let Some([outer, inner]) = self.cone_cosines {
            let falloff =
                ((direction.dot(self.z_axis) - outer) / (inner - outer).max(0.001)).saturate();
            attenuation *= falloff * falloff;
        }
        (direction, self.color * attenuation)
    }
}
