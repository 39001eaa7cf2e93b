//! Two million additively blended points, animated in the vertex shader.

use std::f32::consts::TAU;

use fastrand::Rng;
use softraster::glam::{Mat4, vec3};
use softraster::shader::*;
use softraster::*;

const STAR_COUNT: usize = 2_000_000;

pub(super) fn create_demo() -> super::DemoSetup {
    let galaxy = Galaxy {
        stars: generate_stars(&mut Rng::with_seed(1)),
        camera: Camera::looking_at([0.0, 1.25, 1.9], [0.0, -0.1, 0.0]),
        orbit: Orbit::new([0.0, -0.1, 0.0]),
        pipeline: Pipeline::new(),
    };
    (App::new().size(1080, 720).background(Color::rgb(2, 3, 10)), Box::new(galaxy))
}

struct Galaxy {
    stars: Mesh,
    camera: Camera,
    orbit: Orbit,
    pipeline: Pipeline,
}

impl Application for Galaxy {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        self.orbit.update(&mut self.camera, frame);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let view_projection = self.camera.view_projection(super::get_aspect_ratio(canvas));
        let state = DrawState { blend: BlendMode::Add, ..DrawState::translucent() };
        let stars =
            Draw::new(&self.stars, RotationShader { view_projection, time: frame.time() as f32 });
        self.pipeline.draw(canvas, &[stars.with_state(state)]);
        super::draw_hint(canvas, "2,000,000 stars. Drag to orbit, scroll to zoom.");
    }
}

/// Rotates each star about the y axis, with a slow oscillation whose phase depends on the radius.
struct RotationShader {
    view_projection: Mat4,
    time: f32,
}

impl Shader for RotationShader {
    type Varyings<L: Lanes> = Vec4<L>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec4<L>) {
        let star = vertex.position();
        let angle = 0.1 * self.time + (0.2 * self.time - star.length()).sin() * 0.3;
        let (sin, cos) = (angle.sin(), angle.cos());
        let rotated =
            Vec4::new(star.x * cos + star.z * sin, star.y, star.z * cos - star.x * sin, 1.0);
        (self.view_projection * rotated, vertex.color())
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, color: Vec4<L>, _: &Fragment<L>) -> Vec4<L> {
        color
    }
}

/// Generates two spiral arms around a central bulge, with colors from yellow at the center to blue
/// at the edge.
fn generate_stars(rng: &mut Rng) -> Mesh {
    let star = |i: usize| {
        // Irwin-Hall approximation of a normal distribution.
        let mut sample_normal = || rng.f32() + rng.f32() + rng.f32() - 1.5;
        let (jitter, angle_noise) =
            (vec3(sample_normal(), 0.4 * sample_normal(), sample_normal()), sample_normal());
        let radius = rng.f32() * (0.45 + 0.75 * rng.f32());
        let angle = (i % 2) as f32 * TAU / 2.0
            + 9.0 * radius.sqrt()
            + angle_noise * (0.5 + 2.0 * angle_noise * angle_noise);
        let [x, z] = (radius * glam::Vec2::from_angle(angle)).to_array();
        let color =
            Color::rgb(255, 190, 120).lerp(Color::rgb(90, 140, 255), 1.8 * f64::from(radius));
        let alpha = if rng.u32(..400) == 0 { 160 } else { 5 + (30.0 * radius) as u8 };
        (vec3(x, 0.0, z) + jitter * (0.03 + 0.012 / (0.1 + radius)), color.with_alpha(alpha))
    };
    let (positions, colors) = (0..STAR_COUNT).map(star).unzip();
    Mesh::new(Topology::Points, positions)
        .with_colors(colors)
        .expect("color count should equal vertex count")
}
