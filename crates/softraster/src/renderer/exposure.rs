//! Automatic exposure for a world's own lights, whose intensities span many orders of magnitude.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use crate::world::Lighting;
use crate::{Camera, Environment, Light, LightKind, Node, PreparedWorld};

/// The illuminance at which a diffuse surface has its base color.
const REFERENCE_ILLUMINANCE: f64 = PI;
/// The ambient intensity that fills the shadows when the world's lights replace the environment.
const FILL_AMBIENT: f32 = 0.11;
/// The direction to, and the intensity of, two fill lights that keep the unlit side's shape.
const FILL_LIGHTS: [([f64; 3], f32); 2] = [([0.4, 1.0, 0.2], 0.55), ([-1.0, -0.2, -0.5], 0.35)];
/// The approximate number of vertices at which illuminance is measured.
const SAMPLE_COUNT: usize = 1000;

/// How a world's own lights combine with its environment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exposure {
    /// The factor applied to the intensity of every light.
    pub light_scale: f32,
    /// Whether weak fill lights replace the studio environment.
    pub replaces_studio: bool,
}

impl Exposure {
    /// Lights keep their intensity and add to the environment, as in
    /// [`World::draw`](crate::World::draw).
    pub const IDENTITY: Self = Self { light_scale: 1.0, replaces_studio: false };

    /// Scales the lights down if they would overexpose the meshes. They replace the studio if they
    /// light the meshes well from outside their bounding box; lights inside it only add to it.
    pub(super) fn measure(world: &PreparedWorld<'_>) -> Self {
        let lights = world.lights();
        if lights.is_empty() {
            return Self::IDENTITY;
        }
        let bounds = world.bounds();
        let external = lights.iter().map(|&(light, transform)| {
            let closest = transform.translation.max(bounds.min).min(bounds.max);
            let has_position = !matches!(light.kind, LightKind::Directional | LightKind::Ambient);
            let is_inside = has_position && closest == transform.translation;
            if is_inside { 0.0 } else { estimate_illuminance(light, transform, closest) }
        });
        let external = external.fold(0.0, f64::max);

        // The center is sampled too: a spot light may fall between the vertices of a coarse mesh.
        let stride = world.vertex_count() / SAMPLE_COUNT + 1;
        let points = world.positions().step_by(stride).chain([bounds.center()]);
        let total_at = |point| -> f64 {
            lights
                .iter()
                .map(|&(light, transform)| estimate_illuminance(light, transform, point))
                .sum()
        };
        let mut samples = Vec::from_iter(points.map(total_at).filter(|total| total.is_finite()));
        samples.sort_by(f64::total_cmp);
        // The 90th percentile lets the few vertices next to a point light clip.
        let percentile = samples.get(samples.len() * 9 / 10).copied().unwrap_or_default();
        // The cap does the same for a light that nearly touches an empty part of the bounding box.
        let peak = percentile.max(external.min(4.0 * percentile));

        let scale = (REFERENCE_ILLUMINANCE / peak).min(1.0);
        let replaces_studio = external * scale > 0.25 * REFERENCE_ILLUMINANCE;
        Self { light_scale: scale as f32, replaces_studio }
    }

    /// The lights of `world` at this exposure.
    pub(super) fn create_lighting<'a>(
        self,
        world: &PreparedWorld<'a>,
        camera: &Camera,
    ) -> Lighting<'a> {
        let mut lights = world.lights().to_vec();
        lights.iter_mut().for_each(|(light, _)| light.color *= self.light_scale);
        if !(self.replaces_studio && matches!(world.environment(), Environment::Studio)) {
            return Lighting::new(world.environment(), &lights, camera);
        }
        lights.push((Light::new(LightKind::Ambient, FILL_AMBIENT), DAffine3::IDENTITY));
        lights.extend(FILL_LIGHTS.map(|(direction, intensity)| {
            let transform = Node::default().facing(-DVec3::from(direction)).transform();
            (Light::new(LightKind::Directional, intensity), transform)
        }));
        Lighting::new(&Environment::None, &lights, camera)
    }
}

/// The illuminance at `point` at normal incidence, with hard limits for the range and the cone.
fn estimate_illuminance(light: Light, transform: DAffine3, point: DVec3) -> f64 {
    let (intensity, offset) = (f64::from(light.color.max_element()), point - transform.translation);
    let off_axis_angle = offset.angle_between(-transform.matrix3.z_axis);
    match light.kind {
        LightKind::Directional => intensity,
        LightKind::Ambient => PI * intensity,
        _ if offset.length() >= f64::from(light.range) => 0.0,
        LightKind::Spot { outer, .. } if off_axis_angle >= f64::from(outer) => 0.0,
        _ => intensity / offset.length_squared(),
    }
}
