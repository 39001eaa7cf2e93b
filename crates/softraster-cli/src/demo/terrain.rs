//! A first-person camera over a heightfield, split into patches for frustum culling.

use softraster::glam::{DVec3, Vec2, Vec3, vec2, vec3};
use softraster::*;

/// The terrain is a square grid of patches, and a patch is a square grid of 1x1 cells.
const PATCHES_PER_AXIS: i32 = 8;
const CELLS_PER_PATCH_AXIS: u32 = 64;
const SKY_COLOR: Color = Color::rgb(165, 200, 235);

pub(super) fn create_demo() -> super::DemoSetup {
    let mut world = World::new();
    world.environment = Environment::None;
    world.add(Light { color: vec3(0.3, 0.34, 0.42), ..Light::new(LightKind::Ambient, 1.0) });
    let sun = Light { color: vec3(3.0, 2.8, 2.4), ..Light::new(LightKind::Directional, 1.0) };
    world.add(Node::from(sun).facing([1.0, -0.7, -0.3]));
    let diffuse = Material { shading: Shading::Phong, specular: Vec3::ZERO, ..Material::default() };
    for i in 0..PATCHES_PER_AXIS * PATCHES_PER_AXIS {
        let origin = CELLS_PER_PATCH_AXIS as f32
            * vec2(
                (i % PATCHES_PER_AXIS - PATCHES_PER_AXIS / 2) as f32,
                (i / PATCHES_PER_AXIS - PATCHES_PER_AXIS / 2) as f32,
            );
        world.add(Node::new(build_patch(origin), diffuse.clone()));
    }
    let water = Material {
        shading: Shading::Phong,
        shininess: 200.0,
        ..Color::rgba(40, 105, 160, 205).into()
    };
    world.add(Node::new(Mesh::quad(1e5, 1e5), water).facing(DVec3::NEG_Y));

    let camera = Camera::looking_at([70.0, 75.0, 290.0], [0.0, -10.0, 0.0]);
    let terrain = Terrain { world, camera, pipeline: Pipeline::multisampled() };
    (App::new().size(1080, 720).background(SKY_COLOR), Box::new(terrain))
}

struct Terrain {
    world: World,
    camera: Camera,
    pipeline: Pipeline,
}

impl Application for Terrain {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        FirstPerson::new(20.0).update(&mut self.camera, frame);
        let DVec3 { x, y, z } = &mut self.camera.position;
        *y = y.max(f64::from(sample_height(vec2(*x as f32, *z as f32)).max(0.0)) + 2.0);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &mut Frame) {
        self.world.draw(&mut self.pipeline, canvas, &self.camera);
        super::draw_hint(canvas, "W, A, S and D walk, Q and E sink and rise. Drag to look.");
    }
}

/// Returns the terrain height: 7 octaves of ridged noise, minus a radial falloff that forms an
/// island.
fn sample_height(point: Vec2) -> f32 {
    let (mut sum, mut noise_position, mut amplitude) = (0.0, point / 150.0 + 7.0, 42.0);
    for _ in 0..7 {
        sum += amplitude * (0.5 - sample_noise(noise_position).abs());
        (noise_position, amplitude) = (vec2(1.6, 1.2).rotate(noise_position), 0.47 * amplitude);
    }
    sum + 10.0 - point.length_squared() / 1100.0
}

/// Value noise with smoothstep interpolation, from -1 to 1.
fn sample_noise(point: Vec2) -> f32 {
    let (cell, t) = (point.floor(), point.fract_gl());
    let lattice_value = |offset: Vec2| {
        let [x, y] = (cell + offset).to_array().map(|value| u64::from(value as i32 as u32));
        2.0 * fastrand::Rng::with_seed(x << 32 | y).f32() - 1.0
    };
    let weights = t * t * (3.0 - 2.0 * t);
    let [row0, row1] = [Vec2::ZERO, Vec2::Y].map(|offset| {
        lattice_value(offset)
            + (lattice_value(offset + Vec2::X) - lattice_value(offset)) * weights.x
    });
    row0 + (row1 - row0) * weights.y
}

fn build_patch(origin: Vec2) -> Mesh {
    let stride = CELLS_PER_PATCH_AXIS + 1;
    let grid_points =
        (0..stride * stride).map(|i| origin + vec2((i % stride) as f32, (i / stride) as f32));
    let (positions, normals): (Vec<_>, Vec<_>) = grid_points
        .map(|point| {
            let [center_height, east_height, south_height] =
                [Vec2::ZERO, Vec2::X, Vec2::Y].map(|offset| sample_height(point + offset));
            (
                vec3(point.x, center_height, point.y),
                vec3(center_height - east_height, 1.0, center_height - south_height).normalize(),
            )
        })
        .unzip();
    let colors = positions
        .iter()
        .zip(&normals)
        .map(|(position, normal)| get_ground_color(position.y.into(), normal.y.into()));
    let colors = colors.collect();
    let cells = (0..CELLS_PER_PATCH_AXIS * CELLS_PER_PATCH_AXIS)
        .map(|cell| cell / CELLS_PER_PATCH_AXIS * stride + cell % CELLS_PER_PATCH_AXIS);
    let indices = cells.flat_map(|i| [i, i + stride, i + 1, i + 1, i + stride, i + stride + 1]);
    Mesh::indexed(Topology::Triangles, positions, indices.collect())
        .and_then(|mesh| mesh.with_normals(normals)?.with_colors(colors))
        .expect("grid indices and attribute lengths should be valid")
}

/// Blends sand, grass, rock and snow colors by `height` and by `normal_y`, which is 1 on flat
/// ground.
fn get_ground_color(height: f64, normal_y: f64) -> Color {
    Color::rgb(205, 190, 140)
        .lerp(Color::rgb(80, 125, 55), height - 1.0)
        .lerp(Color::rgb(120, 110, 100), 8.0 * (0.85 - normal_y) + 0.12 * (height - 20.0).max(0.0))
        .lerp(Color::rgb(245, 247, 250), 0.4 * (height - 33.0))
}
