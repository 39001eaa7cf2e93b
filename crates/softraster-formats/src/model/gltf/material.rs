//! Conversion of glTF materials to [`Material`]s.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use softraster::glam::{Vec3, Vec4};
use softraster::{AlphaMode, CullMode, Material, Shading};

use super::asset::Asset;
use super::json::{self, get_item};
use super::texture::{Slot, TextureCache};
use crate::model::Result;

/// Maps a material index to its material. The key `None` is glTF's default material.
pub(super) type Materials = BTreeMap<Option<usize>, Arc<Material>>;

/// Reads the materials, and decodes the textures, that the meshes with `mesh_indices` use.
pub(super) fn read_materials(
    asset: &Asset<'_>,
    mesh_indices: &BTreeSet<usize>,
) -> Result<Materials> {
    let (document, default) = (asset.document, json::Material::default());
    let primitives = mesh_indices.iter().flat_map(|&index| &document.meshes[index].primitives);
    // Maps a material index to the material and to whether any user of it has vertex colors.
    let mut used = BTreeMap::new();
    for primitive in primitives {
        let json = match primitive.material {
            Some(index) => get_item(&document.materials, index, "material")?,
            None => &default,
        };
        let (_, has_vertex_colors) = used.entry(primitive.material).or_insert((json, false));
        *has_vertex_colors |= primitive.attributes.contains_key("COLOR_0");
    }
    let textures = TextureCache::decode(asset, used.values().map(|&(json, _)| json))?;
    let materials = used.into_iter().map(|(index, (json, has_vertex_colors))| {
        (index, Arc::new(convert_material(json, &textures, has_vertex_colors)))
    });
    Ok(materials.collect())
}

fn convert_material(
    json: &json::Material,
    textures: &TextureCache<'_>,
    has_vertex_colors: bool,
) -> Material {
    let (mut color, metallic, roughness) = convert_factors(json);
    // Transmission is approximated by alpha blending. With a transmission texture it is ignored,
    // because the transmissive regions are unknown.
    let transmission = match &json.extensions.transmission {
        json::Transmission { transmission_texture: Some(_), .. } => 0.0,
        json::Transmission { transmission_factor, .. } => *transmission_factor,
    };
    let is_transmissive = transmission > 0.0 && json.alpha_mode != "MASK";
    if is_transmissive {
        color.w *= 1.0 - 0.75 * transmission.min(1.0);
    }
    // Many files specify BLEND for opaque materials. Drawing those as opaque avoids the artifacts
    // of unsorted blending.
    let is_opaque = color.w >= 1.0
        && !has_vertex_colors
        && textures.get(json, Slot::BaseColor).is_none_or(|texture| texture.is_opaque);
    // A factor that multiplies a texture is usually 1, so if the texture failed to load, the whole
    // surface would be emissive or metallic. The factor is then replaced with 0.
    let bind_with_factor = |slot: Slot, factor: f32| {
        let map = textures.bind_slot(json, slot);
        let has_failed = map.is_none() && slot.texture_info(json).is_some();
        (map, if has_failed { 0.0 } else { factor })
    };
    let (emissive_map, emissive_strength) =
        bind_with_factor(Slot::Emissive, json.extensions.emissive_strength.emissive_strength);
    let (metallic_roughness_map, metallic) = bind_with_factor(Slot::MetallicRoughness, metallic);
    Material {
        shading: if json.extensions.unlit.is_some() { Shading::Unlit } else { Shading::Pbr },
        color,
        color_map: textures.bind_slot(json, Slot::BaseColor),
        emissive: Vec3::from(json.emissive_factor) * emissive_strength,
        emissive_map,
        metallic,
        roughness,
        metallic_roughness_map,
        normal_map: textures.bind_slot(json, Slot::Normal),
        normal_scale: json.normal_texture.as_ref().map_or(1.0, |info| info.scale),
        occlusion_map: textures.bind_slot(json, Slot::Occlusion),
        occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |info| info.strength),
        alpha: match &json.alpha_mode[..] {
            "MASK" => AlphaMode::Mask(json.alpha_cutoff),
            "BLEND" if !is_opaque => AlphaMode::Blend,
            _ if is_transmissive => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        cull: if json.double_sided { CullMode::None } else { CullMode::Back },
        ..Material::default()
    }
}

/// Returns the base color, metallic and roughness factors. The conversion from the older
/// specular-glossiness model is approximate: high specular with low diffuse counts as metal.
fn convert_factors(json: &json::Material) -> (Vec4, f32, f32) {
    let pbr = &json.pbr_metallic_roughness;
    let Some(extension) = &json.extensions.specular_glossiness else {
        return (pbr.base_color_factor.into(), pbr.metallic_factor, pbr.roughness_factor);
    };
    let diffuse = Vec4::from(extension.diffuse_factor);
    let (specular, glossiness) =
        (Vec3::from(extension.specular_factor), extension.glossiness_factor);
    if extension.specular_glossiness_texture.is_some() {
        (diffuse, 0.0, 1.0 - 0.5 * glossiness)
    } else if diffuse.truncate().max_element() < 0.1 && specular.max_element() > 0.3 {
        (specular.extend(diffuse.w), 1.0, 1.0 - glossiness)
    } else {
        (diffuse, 0.0, 1.0 - glossiness)
    }
}
