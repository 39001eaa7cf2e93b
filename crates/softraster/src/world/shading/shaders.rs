//! The four built-in shaders. They differ in their varyings, so that a draw interpolates only the
//! attributes that its material reads.

use softraster_pipeline::ErasedShader;

use super::texturing::UvSets;
use super::uniforms::{MaterialUniforms, SurfaceVaryings};
use crate::shader::*;
use crate::{Shading, UvSet};

impl<'a> MaterialUniforms<'a> {
    /// Returns the shader with the fewest varyings that can draw this material.
    pub(in crate::world) fn into_shader(self) -> ErasedShader<'a> {
        let maps = [
            &self.material.color_map,
            &self.material.emissive_map,
            &self.material.metallic_roughness_map,
            &self.material.normal_map,
            &self.material.occlusion_map,
        ];
        match self.shading {
            _ if maps.iter().any(|map| map.is_some()) => ErasedShader::new(TexturedShader(self)),
            Shading::Unlit | Shading::Gouraud => ErasedShader::new(PerVertexShader(self)),
            _ if self.uses_face_normals || self.uses_vertex_colors => {
                ErasedShader::new(VertexColorShader(self))
            }
            _ => ErasedShader::new(ConstantColorShader(self)),
        }
    }
}

/// Untextured, and either unlit or lit at the vertices.
struct PerVertexShader<'a>(MaterialUniforms<'a>);

impl Shader for PerVertexShader<'_> {
    type Varyings<L: Lanes> = Vec4<L>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec4<L>) {
        (self.0.model_view_projection * vertex.position().extend(1.0), self.0.shade_vertex(vertex))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, color: Vec4<L>, fragment: &Fragment<L>) -> Vec4<L> {
        self.0.encode_unlit(color, fragment.splat(self.0.material.emissive))
    }
}

/// Per-fragment lighting with vertex normals and one base color.
struct ConstantColorShader<'a>(MaterialUniforms<'a>);

impl Shader for ConstantColorShader<'_> {
    type Varyings<L: Lanes> = (Vec3<L>, Vec3<L>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip, position, normal) = self.0.transform_vertex(vertex);
        (clip, (position, normal))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (position, normal): Self::Varyings<L>,
        fragment: &Fragment<L>,
    ) -> Vec4<L> {
        let color = fragment.splat(self.0.material.color);
        self.0.shade_fragment(fragment, (Sloped::new(position), normal, color), None)
    }
}

/// Per-fragment lighting with vertex colors, or with face normals from position derivatives.
struct VertexColorShader<'a>(MaterialUniforms<'a>);

impl Shader for VertexColorShader<'_> {
    type Varyings<L: Lanes> = SurfaceVaryings<L>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip, position, normal) = self.0.transform_vertex(vertex);
        (clip, (Sloped::new(position), normal, self.0.shade_vertex(vertex)))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, varyings: Self::Varyings<L>, fragment: &Fragment<L>) -> Vec4<L> {
        self.0.shade_fragment(fragment, varyings, None)
    }
}

/// All vertex attributes, for a material with any texture.
struct TexturedShader<'a>(MaterialUniforms<'a>);

impl Shader for TexturedShader<'_> {
    type Varyings<L: Lanes> = (SurfaceVaryings<L>, UvSets<L>, Vec4<L>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip, position, normal) = self.0.transform_vertex(vertex);
        let uv_sets = (Sloped::new(vertex.uv(UvSet::First)), Sloped::new(vertex.uv(UvSet::Second)));
        let tangent = vertex.tangent();
        let tangent = (self.0.linear_part * tangent.truncate())
            .normalize()
            .extend(tangent.w * self.0.handedness);
        (clip, ((Sloped::new(position), normal, self.0.shade_vertex(vertex)), uv_sets, tangent))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (surface, uv_sets, tangent): Self::Varyings<L>,
        fragment: &Fragment<L>,
    ) -> Vec4<L> {
        self.0.shade_fragment(fragment, surface, Some((uv_sets, tangent)))
    }
}
