//! Eye-dome lighting: screen-space shading from depth, for point clouds without normals.

use crate::{Camera, Canvas, Color, DepthMap};

/// The derivative of the darkening by the depth slope, for a surface that faces the camera.
const STRENGTH: f64 = 0.3;
const MAX_DARKENING: f64 = 0.75;
/// The direction and weight of each neighbor. The weights imitate the studio's key light, which
/// comes from the upper left.
const NEIGHBORS: [(i32, i32, f64); 4] = [(-1, 0, 1.6), (0, -1, 1.6), (1, 0, 0.4), (0, 1, 0.4)];

/// Darkens each covered pixel by how far it lies behind its neighbors.
pub(super) fn apply_eye_dome_lighting(canvas: &mut Canvas<'_>, depth: &DepthMap, camera: &Camera) {
    let (width, height) = (depth.width() as i32, depth.height() as i32);
    let radius = (width.min(height) / 128).max(1);
    let distance_at = |x: i32, y: i32| {
        let value =
            depth.values()[(y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as usize];
        (value > 0.0).then(|| camera.distance(value))
    };
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let Some(distance) = distance_at(x, y) else { continue };
        let differences = NEIGHBORS.into_iter().filter_map(|(dx, dy, weight)| {
            Some(weight * (distance - distance_at(x + radius * dx, y + radius * dy)?).max(0.0))
        });
        let world_radius = camera.height_at(distance) / f64::from(height) * f64::from(radius);
        let slope = differences.sum::<f64>() / world_radius;
        let darkening = MAX_DARKENING * (1.0 - 1.0 / (1.0 + STRENGTH / MAX_DARKENING * slope));
        canvas.draw_pixel(x, y, Color::BLACK.with_alpha((255.0 * darkening) as u8));
    }
}
