//! Decoding of glTF textures, and their binding to material slots.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;

use rayon::prelude::*;
use softraster::glam::Affine2;
use softraster::shader::{ColorSpace, TextureMap};
use softraster::{Filter, MaterialMap, UvSet, Wrap};

use super::asset::Asset;
use super::json::{self, Document, TextureInfo};
use crate::model::texture::check_total_pixels;
use crate::model::{Result, Warning};

// The OpenGL enums that samplers use.
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// A texture slot of a material.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    BaseColor,
    Emissive,
    MetallicRoughness,
    Normal,
    Occlusion,
}

impl Slot {
    const ALL: [Self; 5] =
        [Self::BaseColor, Self::Emissive, Self::MetallicRoughness, Self::Normal, Self::Occlusion];

    fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive)
    }

    /// Returns the texture reference that `material` uses for this slot. An unlit material uses
    /// only its base color, and a specular-glossiness material has no metallic-roughness texture.
    pub(super) fn texture_info(self, material: &json::Material) -> Option<&TextureInfo> {
        let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
        match (self, &extensions.specular_glossiness) {
            (Self::BaseColor, Some(extension)) => extension.diffuse_texture.as_ref(),
            (Self::BaseColor, None) => pbr.base_color_texture.as_ref(),
            _ if extensions.unlit.is_some() => None,
            (Self::Emissive, _) => material.emissive_texture.as_ref(),
            (Self::MetallicRoughness, Some(_)) => None,
            (Self::MetallicRoughness, None) => pbr.metallic_roughness_texture.as_ref(),
            (Self::Normal, _) => material.normal_texture.as_ref(),
            (Self::Occlusion, _) => material.occlusion_texture.as_ref(),
        }
    }
}

/// Returns the distinct `TEXCOORD_n` indices that `material` uses. A mesh stores the first two.
pub(super) fn list_uv_sets(material: &json::Material) -> Vec<u32> {
    let mut visited = BTreeSet::new();
    let infos = Slot::ALL.into_iter().filter_map(|slot| slot.texture_info(material));
    infos.map(get_uv_set).filter(|&set| visited.insert(set)).collect()
}

fn get_uv_set(info: &TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

fn get_image_index(document: &Document, info: &TextureInfo) -> Option<usize> {
    let texture = document.textures.get(info.index)?;
    texture.extensions.webp.source.or(texture.source)
}

pub(super) struct DecodedTexture {
    texture: TextureMap,
    /// Whether every texel has an alpha of 255. Computed only for sRGB textures.
    pub(super) is_opaque: bool,
}

/// The decoded textures of a document.
pub(super) struct TextureCache<'a> {
    document: &'a Document,
    /// The key is the image index and whether the texture is sRGB.
    textures: BTreeMap<(usize, bool), DecodedTexture>,
}

impl<'a> TextureCache<'a> {
    /// Decodes each image that `materials` use once, in parallel.
    pub(super) fn decode<'m>(
        asset: &Asset<'a>,
        materials: impl Iterator<Item = &'m json::Material>,
    ) -> Result<Self> {
        let &Asset { document, context, .. } = asset;
        // Maps an image index to the values of `is_srgb` for which a texture is required.
        let mut variants = BTreeMap::<usize, BTreeSet<bool>>::new();
        for material in materials.filter(|_| !context.skips_textures) {
            for slot in Slot::ALL {
                let Some(info) = slot.texture_info(material) else { continue };
                match get_image_index(document, info) {
                    Some(index) => _ = variants.entry(index).or_default().insert(slot.is_srgb()),
                    None => context.warn(Warning::LeftOut(format!(
                        "texture {}, which has no PNG, JPEG or WebP image",
                        info.index
                    ))),
                }
            }
        }
        let jobs = variants
            .par_iter()
            .filter_map(|(&index, variants)| Some((index, variants, asset.load_image(index)?)));
        let mut jobs: Vec<_> = jobs.collect();
        check_total_pixels(
            jobs.iter().flat_map(|(_, variants, image)| repeat_n(image, variants.len())),
        )?;
        // Longest-job-first scheduling, so that no thread starts a large image last.
        jobs.sort_by_key(|(.., image)| Reverse(image.file_len()));
        let textures = jobs.into_iter().par_bridge().flat_map_iter(|(index, variants, encoded)| {
            let images = encoded.decode(context).into_iter();
            let images = images.flat_map(|image| repeat_n(image, variants.len()));
            images.zip(variants).map(move |(image, &is_srgb)| {
                let color_space = if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear };
                let is_opaque =
                    is_srgb && image.pixels().iter().fold(255, |bits, pixel| bits & pixel.a) == 255;
                let texture = TextureMap::new(image, color_space);
                ((index, is_srgb), DecodedTexture { texture, is_opaque })
            })
        });
        Ok(Self { document, textures: textures.collect() })
    }

    /// Returns the texture in `slot` of `material`, or `None` if it is absent or failed to load.
    pub(super) fn get(&self, material: &json::Material, slot: Slot) -> Option<&DecodedTexture> {
        let image_index = get_image_index(self.document, slot.texture_info(material)?)?;
        self.textures.get(&(image_index, slot.is_srgb()))
    }

    /// Combines the texture in `slot` of `material` with its sampler, UV set and UV transform.
    pub(super) fn bind_slot(&self, material: &json::Material, slot: Slot) -> Option<MaterialMap> {
        let (info, decoded) = (slot.texture_info(material)?, self.get(material, slot)?);
        let uv_set = list_uv_sets(material).iter().position(|&set| set == get_uv_set(info))?;
        let sampler_index = self.document.textures[info.index].sampler;
        let sampler = sampler_index.and_then(|index| self.document.samplers.get(index));
        let json::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
        Some(MaterialMap {
            texture: apply_sampler(
                decoded.texture.clone(),
                sampler.unwrap_or(&json::Sampler::default()),
            ),
            uv_set: *[UvSet::First, UvSet::Second].get(uv_set)?,
            // `rotation` is counterclockwise in the image, where v points down, so it is negated.
            transform: Affine2::from_scale_angle_translation(
                scale.into(),
                -rotation,
                offset.into(),
            ),
        })
    }
}

fn apply_sampler(texture: TextureMap, sampler: &json::Sampler) -> TextureMap {
    let [wrap_s, wrap_t] = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = if sampler.mag_filter == NEAREST { Filter::Nearest } else { Filter::Bilinear };
    let texture = texture.with_wrap(wrap_s, wrap_t).with_filter(filter);
    if matches!(sampler.min_filter, NEAREST | LINEAR) { texture.without_mipmaps() } else { texture }
}
