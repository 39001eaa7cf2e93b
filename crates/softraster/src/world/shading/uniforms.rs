//! The uniforms of one draw, and the vertex and fragment code that the built-in shaders share.

use glam::{DAffine3, DMat4, Mat3, Mat3A, Mat4};
use softraster_pipeline::normal_matrix;

use super::interaction::SurfaceInteraction;
use super::lighting::Lighting;
use super::texturing::{UvSets, sample_or_one};
use super::tone_mapping::tone_map_neutral;
use crate::shader::*;
use crate::{AlphaMode, CullMode, DrawState, FillMode, Material, Mesh, Shading, Topology};

/// The position with its derivatives, the normal, and the linear base color.
pub(super) type SurfaceVaryings<L> = (Sloped<Vec3<L>>, Vec3<L>, Vec4<L>);

#[derive(Clone, Copy)]
pub(in crate::world) struct MaterialUniforms<'a> {
    pub(super) material: &'a Material,
    lighting: &'a Lighting<'a>,
    pub(super) model_view_projection: Mat4,
    /// The linear part of the transform from mesh space to camera-relative space.
    pub(super) linear_part: Mat3,
    translation: glam::Vec3,
    normal_matrix: Mat3,
    /// -1 if the transform mirrors, else 1.
    pub(super) handedness: f32,
    /// -1 if only back faces are drawn, else 1.
    face_sign: f32,
    /// The material's shading model, or the closest one that the mesh's attributes allow.
    pub(super) shading: Shading,
    has_faces: bool,
    has_tangents: bool,
    pub(super) uses_vertex_colors: bool,
    pub(super) uses_face_normals: bool,
}

impl<'a> MaterialUniforms<'a> {
    /// `model` maps mesh space to camera-relative space, and `projection` maps that to clip space.
    pub(in crate::world) fn new(
        (mesh, material): (&Mesh, &'a Material),
        uses_vertex_colors: bool,
        lighting: &'a Lighting<'a>,
        (model, projection): (DAffine3, DMat4),
        state: &DrawState,
    ) -> Self {
        let has_faces = mesh.topology() == Topology::Triangles && material.fill == FillMode::Faces;
        let has_normals = mesh.normals().is_some();
        let shading = match material.shading {
            _ if !has_faces && !has_normals => Shading::Unlit,
            Shading::Gouraud if !has_normals => Shading::Flat,
            shading => shading,
        };
        let linear_part = model.matrix3.as_mat3();
        Self {
            material,
            lighting,
            model_view_projection: (projection * model).as_mat4(),
            linear_part,
            translation: model.translation.as_vec3(),
            normal_matrix: normal_matrix(Mat3A::from(linear_part)).into(),
            handedness: if state.clockwise { -1.0 } else { 1.0 },
            face_sign: if state.cull == CullMode::Front { -1.0 } else { 1.0 },
            shading,
            has_faces,
            has_tangents: mesh.tangents().is_some(),
            uses_vertex_colors: uses_vertex_colors && mesh.colors().is_some(),
            uses_face_normals: has_faces && (!has_normals || shading == Shading::Flat),
        }
    }

    /// Returns the clip-space position, the camera-relative position and the normal.
    #[inline(always)]
    pub(super) fn transform_vertex<L: Lanes>(
        &self,
        vertex: &Vertex<'_, L>,
    ) -> (Vec4<L>, Vec3<L>, Vec3<L>) {
        let position = vertex.position();
        let normal = (self.normal_matrix * vertex.normal()).normalize();
        let clip = self.model_view_projection * position.extend(1.0);
        (clip, self.linear_part * position + self.translation, normal)
    }

    /// Returns the linear base color of a vertex, or with Gouraud shading its outgoing radiance.
    #[inline(always)]
    pub(super) fn shade_vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> Vec4<L> {
        let mut color = vertex.splat(self.material.color);
        if self.uses_vertex_colors {
            let srgb = vertex.color();
            color *= srgb.truncate().to_linear().extend(srgb.w);
        }
        if self.shading != Shading::Gouraud {
            return color;
        }
        color.lanes().apart(
            #[inline(always)]
            move || {
                let (_, position, normal) = self.transform_vertex(vertex);
                let (view, occlusion) = (self.lighting.view_direction(position), vertex.splat(1.0));
                let normal = match self.has_faces {
                    true => normal * self.face_sign,
                    false => normal.dot(view).cmplt(0.0).select(-normal, normal),
                };
                let base_color = color.truncate();
                let surface = SurfaceInteraction { position, normal, view, base_color, occlusion };
                self.lighting.shade_blinn_phong(self.material, &surface).extend(color.w)
            },
        )
    }

    /// Returns the sRGB color of a fragment. `texturing` holds the uv sets and the tangent.
    #[inline(always)]
    pub(super) fn shade_fragment<L: Lanes>(
        &self,
        fragment: &Fragment<L>,
        (position, normal, color): SurfaceVaryings<L>,
        texturing: Option<(UvSets<L>, Vec4<L>)>,
    ) -> Vec4<L> {
        let (material, lanes) = (self.material, color.lanes());
        let uv_sets = if let Some((uv_sets, _)) = texturing { Some(uv_sets) } else { None };
        let color = color * sample_or_one(lanes, &material.color_map, uv_sets);
        let emissive =
            sample_or_one(lanes, &material.emissive_map, uv_sets).truncate() * material.emissive;
        if matches!(self.shading, Shading::Unlit | Shading::Gouraud) {
            return self.encode_unlit(color, emissive);
        }

        let view = self.lighting.view_direction(position.value);
        let is_front =
            if self.has_faces { fragment.is_front() } else { normal.dot(view).cmpge(0.0) };
        let face_sign = is_front.select(1.0, -1.0);
        let mut normal = normal.normalize();
        if self.uses_face_normals {
            normal = position.dy.normalize().cross(position.dx.normalize()).normalize() * face_sign;
        }
        if let (Some(map), Some((uv_sets, tangent))) = (&material.normal_map, texturing)
            && self.shading != Shading::Flat
        {
            let (uv, tangent) = (map.transform_uv(uv_sets), self.has_tangents.then_some(tangent));
            normal = lanes.apart(
                #[inline(always)]
                move || {
                    map.apply_normal_map(uv, material.normal_scale, (position, normal), tangent)
                },
            );
        }
        // Normalization has turned a zero-length interpolated normal into NaN.
        let normal = normal.dot(normal).cmpgt(0.5).select(normal * face_sign, view);
        if self.shading == Shading::Normals {
            return (normal * 0.5 + 0.5).extend(self.apply_alpha_mode(color.w));
        }

        let baked_occlusion = sample_or_one(lanes, &material.occlusion_map, uv_sets).x;
        let occlusion = 1.0 + (baked_occlusion - 1.0) * material.occlusion_strength;
        let (position, base_color) = (position.value, color.truncate());
        let surface = SurfaceInteraction { position, normal, view, base_color, occlusion };
        let radiance = if self.shading == Shading::Pbr {
            let Vec4 { y: roughness, z: metallic, .. } =
                sample_or_one(lanes, &material.metallic_roughness_map, uv_sets);
            let (metallic, roughness) =
                (metallic * material.metallic, roughness * material.roughness);
            tone_map_neutral(self.lighting.shade_pbr(&surface, metallic, roughness) + emissive)
        } else {
            self.lighting.shade_blinn_phong(material, &surface) + emissive
        };
        self.encode(radiance, color.w)
    }

    /// Encodes a color that needs no per-fragment lighting. Unlit materials have no emission.
    #[inline(always)]
    pub(super) fn encode_unlit<L: Lanes>(&self, color: Vec4<L>, emissive: Vec3<L>) -> Vec4<L> {
        let emissive_weight = if self.material.shading == Shading::Unlit { 0.0 } else { 1.0 };
        self.encode(color.truncate() + emissive * emissive_weight, color.w)
    }

    #[inline(always)]
    fn encode<L: Lanes>(&self, linear: Vec3<L>, alpha: Float<L>) -> Vec4<L> {
        linear.to_srgb().extend(self.apply_alpha_mode(alpha))
    }

    #[inline(always)]
    fn apply_alpha_mode<L: Lanes>(&self, alpha: Float<L>) -> Float<L> {
        match self.material.alpha {
            AlphaMode::Opaque => 1.0.widen(alpha.lanes()),
            AlphaMode::Mask(cutoff) => alpha.cmpge(cutoff).select(1.0, 0.0),
            AlphaMode::Blend => alpha,
        }
    }
}
