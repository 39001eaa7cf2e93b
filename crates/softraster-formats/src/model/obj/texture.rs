//! Creation of textures from the images of MTL materials.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;
use softraster::glam::DVec3;
use softraster::shader::{ColorSpace, TextureMap};
use softraster::{AlphaMode, Color, Image};

use super::texture_statement::ImageReference;
use crate::model::attributes::subsample;
use crate::model::texture::{EncodedImage, check_total_pixels};
use crate::model::{ReadContext, Result};

/// The number of pixels sampled to estimate an image's mean color.
const MEAN_SAMPLE_COUNT: usize = 4096;

/// Identifies a texture by its source images. Materials with equal keys share one texture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TextureKey<'a> {
    /// An sRGB texture from a color image, an opacity image, or both.
    Color { color: Option<&'a ImageReference>, opacity: Option<&'a ImageReference> },
    /// A tangent-space normal map.
    Normal(&'a ImageReference),
}

pub(super) struct DecodedTexture {
    pub(super) texture: TextureMap,
    pub(super) alpha_mode: AlphaMode,
    /// In sRGB, from 0 to 1.
    pub(super) mean_color: DVec3,
}

pub(super) type TextureCache<'a> = BTreeMap<TextureKey<'a>, DecodedTexture>;

/// Decodes the textures for `keys` in parallel. A texture that fails to load is omitted.
pub(super) fn decode_textures<'a>(
    keys: BTreeSet<TextureKey<'a>>,
    context: &ReadContext<'_>,
) -> Result<TextureCache<'a>> {
    let open = |image: Option<&ImageReference>| {
        EncodedImage::from_name(&image?.name, Some(&image?.directory), context)
    };
    let jobs = Vec::from_iter(keys.into_iter().map(|key| (key, key.images().map(open))));
    check_total_pixels(jobs.iter().flat_map(|(_, images)| images).flatten())?;
    let textures = jobs.into_par_iter().filter_map(|(key, images)| {
        Some((key, key.build_texture(images.map(|image| image?.decode(context)))?))
    });
    Ok(textures.collect())
}

impl<'a> TextureKey<'a> {
    /// Returns the main image, and the opacity image if it is a different one.
    fn images(self) -> [Option<&'a ImageReference>; 2] {
        match self {
            Self::Color { color, opacity } => [color, opacity.filter(|_| opacity != color)],
            Self::Normal(image) => [Some(image), None],
        }
    }

    /// Builds the texture from the decoded [`images`](Self::images).
    fn build_texture(self, [image, opacity]: [Option<Image>; 2]) -> Option<DecodedTexture> {
        let (image, color_space) = match self {
            Self::Normal(_) => (image.filter(is_normal_map)?, ColorSpace::Linear),
            Self::Color { .. } => (apply_opacity_map(image, opacity)?, ColorSpace::Srgb),
        };
        let sample = subsample(image.pixels(), MEAN_SAMPLE_COUNT);
        let to_vector = |Color { r, g, b, .. }| DVec3::from([r, g, b].map(f64::from));
        let mean_color =
            sample.clone().map(to_vector).sum::<DVec3>() / (255.0 * sample.len() as f64);
        drop(sample);
        let alpha_mode = infer_alpha_mode(&image);
        Some(DecodedTexture {
            texture: TextureMap::new(image, color_space),
            alpha_mode,
            mean_color,
        })
    }
}

/// A `bump` image is specified as a grayscale height map, which is not supported. Blender writes a
/// tangent-space normal map there, which is recognized by a majority of blue pixels.
fn is_normal_map(image: &Image) -> bool {
    let is_blue =
        |pixel: &&Color| pixel.b > 127 && pixel.b > pixel.r.min(pixel.g).saturating_add(32);
    2 * image.pixels().iter().filter(is_blue).count() > image.pixels().len()
}

/// Replaces the alpha channel of `image`, or of a white image if there is none, with the alpha
/// channel of `mask`, or with its green channel if `mask` is opaque. Uses nearest-neighbor
/// sampling.
fn apply_opacity_map(image: Option<Image>, mask: Option<Image>) -> Option<Image> {
    let Some(mask) = mask.filter(|mask| !mask.pixels().is_empty()) else { return image };
    let has_alpha = mask.pixels().iter().any(|pixel| pixel.a < 255);
    let mut image = image.unwrap_or_else(|| {
        let mut white = mask.clone();
        white.pixels_mut().fill(Color::WHITE);
        white
    });
    let (width, height) = (image.width(), image.height());
    for (y, row) in (0..).zip(image.rows_mut()) {
        for (x, pixel) in (0..).zip(row) {
            let texel =
                mask[((x * mask.width() / width) as i32, (y * mask.height() / height) as i32)];
            pixel.a = if has_alpha { texel.a } else { texel.g };
        }
    }
    Some(image)
}

/// Selects alpha testing for cutouts such as foliage, because it needs no depth sorting, and
/// blending for an image that is largely translucent, such as glass.
fn infer_alpha_mode(image: &Image) -> AlphaMode {
    let count_pixels =
        |alphas: Range<u8>| image.pixels().iter().filter(|pixel| alphas.contains(&pixel.a)).count();
    let total = image.pixels().len();
    match (count_pixels(0..16), count_pixels(16..240)) {
        (transparent, 0) if transparent == 0 || transparent == total => AlphaMode::Opaque,
        (transparent, translucent) if 4 * translucent < total - transparent => AlphaMode::Mask(0.5),
        _ => AlphaMode::Blend,
    }
}
