//! The materials that result from the render options and the background.

use super::options::{RenderMode, RenderOptions};
use crate::{
    AlphaMode, Color, FillMode, Material, Mesh, MeshInstance, PreparedWorld, Shading, Topology,
};

/// A blended surface counts in the depth output where its alpha is at least this.
const DEPTH_ALPHA_CUTOFF: f32 = 0.05;

/// The material of each mesh instance of one frame.
pub(super) struct OverriddenMaterials {
    materials: Vec<Material>,
    /// For each instance, an index in `materials`.
    indices: Vec<usize>,
    pub(super) uses_vertex_colors: bool,
    /// Whether the world has only points without normals or colors, which need eye-dome lighting.
    pub(super) needs_eye_dome: bool,
}

impl OverriddenMaterials {
    pub(super) fn new(world: &PreparedWorld<'_>, options: &RenderOptions) -> Self {
        let line_color = match options.theme.is_dark() {
            true => Color::rgb(190, 205, 225),
            false => Color::rgb(74, 104, 144),
        };
        let is_wireframe = options.mode == Some(RenderMode::Wireframe);
        let color = options.color.or(is_wireframe.then_some(line_color));
        let needs_eye_dome = options.mode.is_none()
            && world.instances().map(MeshInstance::mesh).all(|mesh| {
                mesh.topology() == Topology::Points
                    && mesh.normals().is_none()
                    && (color.is_some() || !has_colors(mesh))
            });
        // Eye-dome lighting only darkens, so it starts from a lighter color.
        let contrast_color = match needs_eye_dome {
            true => line_color.lerp(Color::rgb(170, 195, 230), 0.7),
            false => line_color,
        };

        let override_one = |material: &Material| override_material(material, options, color);
        let mut materials = Vec::from_iter(world.materials().map(override_one));
        // The variant of each material with `contrast_color` is appended when first needed.
        let mut contrast_variants = vec![None; materials.len()];
        let indices = world.instances().zip(world.material_indices()).map(|(instance, &index)| {
            if color.is_some() || !lacks_contrast(&materials[index], instance.mesh(), options) {
                return index;
            }
            *contrast_variants[index].get_or_insert_with(|| {
                materials.push(Material {
                    color: contrast_color.to_linear(),
                    ..materials[index].clone()
                });
                materials.len() - 1
            })
        });
        let indices = indices.collect();
        Self { materials, indices, uses_vertex_colors: color.is_none(), needs_eye_dome }
    }

    /// Pairs each instance of `world` with its material.
    pub(super) fn pair_with<'a>(
        &'a self,
        world: &'a PreparedWorld<'a>,
    ) -> Vec<(&'a MeshInstance<'a>, &'a Material)> {
        world.instances().zip(self.indices.iter().map(|&index| &self.materials[index])).collect()
    }

    pub(super) fn has_blending(&self) -> bool {
        self.materials.iter().any(|material| material.alpha == AlphaMode::Blend)
    }

    /// Turns blending, which writes no depth, into an alpha test.
    pub(super) fn replace_blending_by_alpha_test(&mut self) {
        let blended =
            self.materials.iter_mut().filter(|material| material.alpha == AlphaMode::Blend);
        blended.for_each(|material| material.alpha = AlphaMode::Mask(DEPTH_ALPHA_CUTOFF));
    }
}

fn override_material(source: &Material, options: &RenderOptions, color: Option<Color>) -> Material {
    let base = color.map_or_else(|| source.clone(), Material::from);
    let (shading, fill) =
        options.mode.map_or((base.shading, source.fill), RenderMode::to_shading_and_fill);
    let point_size = match options.point_size {
        Some(size) if source.point_size == 1.0 => size.round().max(1.0) as f32,
        _ => source.point_size,
    };
    let (cull, line_width) = (options.cull.unwrap_or(source.cull), source.line_width);
    Material { shading, fill, cull, point_size, line_width, ..base }
}

/// Whether `mesh` would be drawn as unlit points or lines in a gray close to the background, as the
/// white of glTF's default material is.
fn lacks_contrast(material: &Material, mesh: &Mesh, options: &RenderOptions) -> bool {
    let has_faces = material.fill == FillMode::Faces && mesh.topology() == Topology::Triangles;
    let is_lit = material.shading != Shading::Unlit && mesh.normals().is_some();
    if has_faces || is_lit || material.color_map.is_some() {
        return false;
    }
    let (Color { r, g, b, .. }, background) =
        (Color::from_linear(material.color), options.theme.background);
    let background_level = if background.a < 128 { 255 } else { background.g };
    let is_gray = r.max(g).max(b) - r.min(g).min(b) < 32;
    is_gray && g.abs_diff(background_level) < 96 && !has_colors(mesh)
}

/// All-white vertex colors do not count: exporters write them for "no color".
fn has_colors(mesh: &Mesh) -> bool {
    mesh.colors().unwrap_or_default().iter().any(|color| color.with_alpha(255) != Color::WHITE)
}
