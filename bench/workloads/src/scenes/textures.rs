//! The textures of the 3D workloads.

use std::f32::consts::PI;

use glam::{Vec4, vec3, vec4};

use crate::Rgba;

pub const TEXTURE_SIZE: usize = 1024;

pub(super) fn to_rgba8(color: Vec4) -> Rgba {
    color.to_array().map(|value| (255.0 * value).round() as u8)
}

fn generate_texture(mut color: impl FnMut(f32, f32) -> Vec4) -> Vec<Rgba> {
    let texel_center = |texel: usize| (texel as f32 + 0.5) / TEXTURE_SIZE as f32;
    (0..TEXTURE_SIZE * TEXTURE_SIZE)
        .map(|i| to_rgba8(color(texel_center(i % TEXTURE_SIZE), texel_center(i / TEXTURE_SIZE))))
        .collect()
}

pub(super) fn generate_checkerboard(seed: u64, is_translucent: bool) -> Vec<Rgba> {
    let mut rng = fastrand::Rng::with_seed(seed);
    generate_texture(|u, v| {
        let brightness =
            0.35 + 0.5 * (((8.0 * u).floor() + (8.0 * v).floor()) % 2.0) + 0.15 * rng.f32();
        let alpha = 0.35 + 0.25 * (6.0 * PI * u).sin() * (6.0 * PI * v).sin();
        let color = brightness * vec3(0.5 + u / 2.0, 0.5 + v / 2.0, 1.0 - u / 2.0);
        color.extend(if is_translucent { alpha } else { 1.0 })
    })
}

pub(super) fn generate_normal_map() -> Vec<Rgba> {
    generate_texture(|u, v| {
        let normal =
            vec3(0.3 * (64.0 * PI * u).cos(), 0.3 * (64.0 * PI * v).cos(), 1.0).normalize();
        (0.5 + normal / 2.0).extend(1.0)
    })
}

pub(super) fn generate_metallic_roughness_map() -> Vec<Rgba> {
    generate_texture(|u, v| {
        vec4(1.0, 0.45 + 0.25 * (8.0 * PI * v).sin(), (8.0 * u).floor() % 2.0, 1.0)
    })
}
