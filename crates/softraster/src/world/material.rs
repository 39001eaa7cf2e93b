//! Surface materials.

use glam::{Affine2, Vec3, Vec4};

use crate::shader::TextureMap;
use crate::{Color, CullMode, FillMode, UvSet};
use softraster_core::non_exhaustive::NonExhaustive;

/// The shading model of a [`Material`]. Triangles without normals use face normals; points and
/// lines without normals are unlit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// The base color, with no lighting.
    Unlit,
    /// Blinn-Phong, with one normal for each face.
    Flat,
    /// Blinn-Phong at the vertices, interpolated across each face.
    Gouraud,
    /// Blinn-Phong at each pixel.
    Phong,
    /// The metallic-roughness model of glTF, with Khronos PBR Neutral tone mapping.
    #[default]
    Pbr,
    /// The world-space normal, mapped from -1..1 to red, green and blue in 0..255.
    Normals,
}

/// How the alpha of a [`Material`] is interpreted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Alpha test: opaque where alpha is at least this cutoff, and discarded elsewhere.
    Mask(f32),
    /// Alpha is opacity. Blended parts are drawn last, from back to front.
    Blend,
}

/// A texture with its uv set and uv transform. Converts from a [`TextureMap`].
#[derive(Clone, Debug)]
pub struct MaterialMap {
    /// The texture.
    pub texture: TextureMap,
    /// The set of texture coordinates to sample with.
    pub uv_set: UvSet,
    /// The transform applied to the texture coordinates before sampling.
    pub transform: Affine2,
}

impl From<TextureMap> for MaterialMap {
    fn from(texture: TextureMap) -> Self {
        Self { texture, uv_set: UvSet::First, transform: Affine2::IDENTITY }
    }
}

/// The appearance of a surface. Converts from a [`Color`]; the default is white plastic.
///
/// Color factors are linear. Color textures should be [sRGB](crate::shader::ColorSpace) and data
/// textures linear. Each texture multiplies its corresponding factor.
#[derive(Clone, Debug)]
pub struct Material {
    /// The shading model.
    pub shading: Shading,
    /// The base color and alpha, multiplied by the mesh's vertex colors.
    pub color: Vec4,
    /// The base color and alpha texture.
    pub color_map: Option<MaterialMap>,
    /// The emitted radiance.
    pub emissive: Vec3,
    /// The emissive texture.
    pub emissive_map: Option<MaterialMap>,
    /// For PBR: 0 for a dielectric and 1 for a metal.
    pub metallic: f32,
    /// For PBR: perceptual roughness, from 0 (mirror) to 1.
    pub roughness: f32,
    /// For PBR: roughness in green and metallic in blue.
    pub metallic_roughness_map: Option<MaterialMap>,
    /// For Blinn-Phong: the specular color.
    pub specular: Vec3,
    /// For Blinn-Phong: the specular exponent.
    pub shininess: f32,
    /// For Phong and PBR: a tangent-space normal map, with green pointing up the image.
    pub normal_map: Option<MaterialMap>,
    /// The scale of the normal map's x and y components.
    pub normal_scale: f32,
    /// For all but Gouraud: baked ambient occlusion in the red channel, where 1 is unoccluded.
    pub occlusion_map: Option<MaterialMap>,
    /// The weight of the occlusion map, from 0 to 1.
    pub occlusion_strength: f32,
    /// How alpha is interpreted.
    pub alpha: AlphaMode,
    /// Which faces are culled. A visible back face is lit with its normal flipped.
    pub cull: CullMode,
    /// Whether triangles are drawn as faces, edges or vertices.
    pub fill: FillMode,
    /// As in [`DrawState`](crate::DrawState::point_size).
    pub point_size: f32,
    /// As in [`DrawState`](crate::DrawState::line_width).
    pub line_width: f32,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            shading: Shading::default(),
            color: Vec4::ONE,
            color_map: None,
            emissive: Vec3::ZERO,
            emissive_map: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_map: None,
            specular: Vec3::splat(0.2),
            shininess: 32.0,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            alpha: AlphaMode::default(),
            cull: CullMode::default(),
            fill: FillMode::default(),
            point_size: 1.0,
            line_width: 1.0,
            more: NonExhaustive,
        }
    }
}

/// Plastic of the given color, alpha-blended if the color is translucent.
impl From<Color> for Material {
    fn from(color: Color) -> Self {
        let alpha = if color.a == 255 { AlphaMode::Opaque } else { AlphaMode::Blend };
        Self { color: color.to_linear(), alpha, ..Self::default() }
    }
}
