//! Conversion of MTL materials to [`Material`]s.

use std::collections::BTreeMap;

use softraster::glam::{DVec3, Vec3};
use softraster::{AlphaMode, Material};

use super::mtl::{MaterialLibrary, MtlMaterial};
use super::texture::{DecodedTexture, TextureCache, TextureKey, decode_textures};
use super::texture_statement::TextureStatement;
use crate::model::attributes::quantize_color;
use crate::model::defaults::default_material;
use crate::model::{ReadContext, Result, Warning};

impl MaterialLibrary {
    /// Returns the material for each of `names`, or the default material for an undefined name.
    pub(super) fn build_materials(
        &self,
        names: &[&[u8]],
        has_vertex_colors: bool,
        context: &ReadContext<'_>,
    ) -> Result<Vec<Material>> {
        let materials = self.find_materials(names, context);
        let keys = materials.iter().flatten().flat_map(|material| material.texture_keys());
        let textures = decode_textures(keys.flatten().collect(), context)?;
        let convert = |material: Option<&MtlMaterial>| match material {
            Some(material) => material.to_material(has_vertex_colors, &textures),
            None => default_material(has_vertex_colors),
        };
        Ok(materials.into_iter().map(convert).collect())
    }

    /// Looks up each of `names`, case-insensitively if there is no exact match.
    fn find_materials(
        &self,
        names: &[&[u8]],
        context: &ReadContext<'_>,
    ) -> Vec<Option<&MtlMaterial>> {
        // If the OBJ file has no `usemtl` and the library has one material, that material applies.
        if matches!(names, [[]]) && self.materials.len() == 1 {
            return vec![self.materials.values().next()];
        }
        let by_lowercase_name = BTreeMap::from_iter(
            self.materials.iter().rev().map(|(name, entry)| (name.to_ascii_lowercase(), entry)),
        );
        let find = |&name: &&[u8]| {
            let material = self.materials.get(name);
            let material =
                material.or_else(|| by_lowercase_name.get(&name.to_ascii_lowercase()).copied());
            // Blender writes these names for faces without a material.
            let is_placeholder = matches!(name, b"" | b"(null)" | b"None");
            if material.is_none() && !self.is_incomplete && !is_placeholder {
                context.warn(Warning::NoMaterial(String::from_utf8_lossy(name).into_owned()));
            }
            material
        };
        names.iter().map(find).collect()
    }
}

impl MtlMaterial {
    /// Returns the keys of the base color, emissive and normal textures.
    fn texture_keys(&self) -> [Option<TextureKey<'_>>; 3] {
        let [color, opacity, emissive, bump] =
            [&self.diffuse_map, &self.dissolve_map, &self.emissive_map, &self.bump_map]
                .map(|map| map.as_ref().map(|map| &map.image));
        [
            color.or(opacity).map(|_| TextureKey::Color { color, opacity }),
            emissive.map(|_| TextureKey::Color { color: emissive, opacity: None }),
            bump.map(TextureKey::Normal),
        ]
    }

    fn to_material(&self, has_vertex_colors: bool, textures: &TextureCache<'_>) -> Material {
        let default = default_material(has_vertex_colors);
        let [color_texture, emissive_texture, normal_texture] =
            self.texture_keys().map(|key| textures.get(&key?));
        let bind = |map: Option<&TextureStatement>, decoded: Option<&DecodedTexture>| {
            Some(map?.bind_texture(&decoded?.texture))
        };
        let color = self.compute_base_color(has_vertex_colors, color_texture);
        // Some exporters write `Tr 1` or `d 0` for opaque. No exporter means invisible by them.
        let opacity = self.dissolve.or(self.transparency.map(|tr| 1.0 - tr)).filter(|&d| d > 0.0);
        let opacity = opacity.unwrap_or(1.0).clamp(0.0, 1.0) as f32;
        let shininess = self.shininess.unwrap_or(32.0).max(1.0);
        // A GGX lobe matches the width of a Blinn-Phong lobe at roughness^4 = 2 / (shininess + 2).
        let roughness = match self.specular {
            Some(DVec3::ZERO) => 1.0,
            _ => (2.0 / (shininess + 2.0)).sqrt().sqrt(),
        };
        Material {
            color: color.unwrap_or(default.color.truncate()).extend(opacity),
            color_map: bind(
                self.diffuse_map.as_ref().or(self.dissolve_map.as_ref()),
                color_texture,
            ),
            emissive: match (&self.emissive_map, emissive_texture) {
                (Some(_), None) => Vec3::ZERO,
                (Some(_), _) if self.emissive.is_none_or(|color| color == DVec3::ZERO) => Vec3::ONE,
                _ => self.emissive.map(srgb_to_linear).unwrap_or_default(),
            },
            emissive_map: bind(self.emissive_map.as_ref(), emissive_texture),
            normal_map: bind(self.bump_map.as_ref(), normal_texture),
            normal_scale: self.bump_map.as_ref().map_or(1.0, |map| map.bump_multiplier as f32),
            roughness: self.roughness.unwrap_or(roughness) as f32,
            metallic: self.metallic.unwrap_or(0.0) as f32,
            specular: self.specular.map_or(default.specular, srgb_to_linear),
            shininess: shininess as f32,
            alpha: match color_texture {
                _ if opacity < 1.0 => AlphaMode::Blend,
                Some(texture) => texture.alpha_mode,
                None => AlphaMode::Opaque,
            },
            ..default
        }
    }

    /// Returns the linear base color factor, or `None` to use the default material's.
    fn compute_base_color(
        &self,
        has_vertex_colors: bool,
        texture: Option<&DecodedTexture>,
    ) -> Option<Vec3> {
        // `Kd` multiplies `map_Kd`. But exporters that intend no tint write a placeholder: any gray
        // from black to white, or the mean color of the texture.
        let color = match (self.diffuse, texture.filter(|_| self.diffuse_map.is_some())) {
            (None, Some(_)) => Vec3::ONE,
            (Some(kd), Some(map)) if is_gray(kd) || kd.abs_diff_eq(map.mean_color, 0.12) => {
                Vec3::ONE
            }
            (kd, _) => srgb_to_linear(kd?),
        };
        // With vertex colors, a gray `Kd` is also a placeholder.
        let is_placeholder = has_vertex_colors && self.diffuse.is_some_and(is_gray);
        // If `map_Kd` failed to load, a black `Kd` would hide the shape.
        let hides_shape = color == Vec3::ZERO && self.diffuse_map.is_some();
        (!is_placeholder && !hides_shape).then_some(color)
    }
}

fn is_gray(color: DVec3) -> bool {
    color.max_element() - color.min_element() < 0.01
}

fn srgb_to_linear(color: DVec3) -> Vec3 {
    quantize_color(color.extend(1.0).to_array(), 1.0).to_linear().truncate()
}
