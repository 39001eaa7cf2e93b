//! Converts a 3D scene to a `World` with the built-in PBR material and the studio environment. That
//! costs more per pixel than the scene's shader, and produces a different image.

use std::sync::Arc;

use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;
use workloads::scenes::{Scene, Shading as SceneShading};

pub fn build_world(
    scene: &Scene,
    mesh: &Mesh,
    get_texture: impl Fn(usize, ColorSpace) -> Option<TextureMap>,
) -> World {
    let is_lit = matches!(
        scene.shading,
        SceneShading::Phong | SceneShading::PhongTexture | SceneShading::Pbr
    );
    let material = Arc::new(Material {
        shading: if is_lit { Shading::Pbr } else { Shading::Unlit },
        color_map: get_texture(0, ColorSpace::Srgb).map(Into::into),
        normal_map: get_texture(1, ColorSpace::Linear).map(Into::into),
        metallic_roughness_map: get_texture(2, ColorSpace::Linear).map(Into::into),
        alpha: match scene.shading {
            _ if scene.is_blended => AlphaMode::Blend,
            SceneShading::Cutout => AlphaMode::Mask(workloads::scenes::ALPHA_CUTOFF),
            _ => AlphaMode::Opaque,
        },
        ..Material::default()
    });
    let mut world = World::new();
    for &offset in &scene.offsets {
        let parts = vec![Part { mesh: mesh.clone(), material: material.clone() }];
        world.add(Node { parts, ..Node::default() }.at(offset));
    }
    world
}
