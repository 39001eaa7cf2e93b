//! Shaders for the 3D scenes, written against the public API. Each does the same arithmetic as the
//! corresponding shader in `bench/llvmpipe/src/glsl.rs`.

use std::f32::consts::PI;

use softraster::shader::*;
use softraster::{UvSet, glam};
use workloads::scenes::LIGHT_DIRECTION;

#[derive(Clone, Copy)]
pub struct Uniforms<'a> {
    pub view_projection: glam::Mat4,
    pub offset: glam::Vec3,
    pub eye: glam::Vec3,
    pub maps: &'a [TextureMap],
}

impl Uniforms<'_> {
    /// Returns the clip-space and world-space positions of `vertex`.
    #[inline(always)]
    fn transform_vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec3<L>) {
        let position = vertex.position() + self.offset;
        (self.view_projection * position.extend(1.0), position)
    }

    #[inline(always)]
    fn shade_blinn_phong<L: Lanes>(
        &self,
        albedo: Vec3<L>,
        normal: Vec3<L>,
        position: Vec3<L>,
    ) -> Vec4<L> {
        let normal = normal.normalize();
        let half_vector = (LIGHT_DIRECTION + (self.eye - position).normalize()).normalize();
        let specular = 0.4 * normal.dot(half_vector).max(0.0).powf(32.0);
        (albedo * (0.1 + 0.9 * normal.dot(LIGHT_DIRECTION).max(0.0)) + specular).extend(1.0)
    }
}

#[inline(always)]
fn read_uv<L: Lanes>(vertex: &Vertex<'_, L>) -> Sloped<Vec2<L>> {
    Sloped::new(vertex.uv(UvSet::First))
}

#[inline(always)]
fn pow<L: Lanes>(color: Vec3<L>, exponent: f32) -> Vec3<L> {
    Vec3::new(color.x.powf(exponent), color.y.powf(exponent), color.z.powf(exponent))
}

pub struct White<'a>(pub Uniforms<'a>);

impl Shader for White<'_> {
    type Varyings<L: Lanes> = ();

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, ()) {
        (self.0.transform_vertex(vertex).0, ())
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, (): (), fragment: &Fragment<L>) -> Vec4<L> {
        fragment.splat(glam::Vec4::ONE)
    }
}

pub struct VertexColor<'a>(pub Uniforms<'a>);

impl Shader for VertexColor<'_> {
    type Varyings<L: Lanes> = Vec4<L>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec4<L>) {
        (self.0.transform_vertex(vertex).0, vertex.color())
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, color: Vec4<L>, _: &Fragment<L>) -> Vec4<L> {
        color
    }
}

pub struct Textured<'a>(pub Uniforms<'a>);

impl Shader for Textured<'_> {
    type Varyings<L: Lanes> = Sloped<Vec2<L>>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        (self.0.transform_vertex(vertex).0, read_uv(vertex))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, uv: Self::Varyings<L>, _: &Fragment<L>) -> Vec4<L> {
        self.0.maps[0].sample(uv)
    }
}

pub struct Phong<'a>(pub Uniforms<'a>);

impl Shader for Phong<'_> {
    type Varyings<L: Lanes> = (Vec3<L>, Vec3<L>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip_position, position) = self.0.transform_vertex(vertex);
        (clip_position, (position, vertex.normal()))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (position, normal): Self::Varyings<L>,
        fragment: &Fragment<L>,
    ) -> Vec4<L> {
        self.0.shade_blinn_phong(fragment.splat(glam::vec3(0.8, 0.6, 0.4)), normal, position)
    }
}

pub struct PhongTextured<'a>(pub Uniforms<'a>);

impl Shader for PhongTextured<'_> {
    type Varyings<L: Lanes> = (Vec3<L>, Vec3<L>, Sloped<Vec2<L>>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip_position, position) = self.0.transform_vertex(vertex);
        (clip_position, (position, vertex.normal(), read_uv(vertex)))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (position, normal, uv): Self::Varyings<L>,
        _: &Fragment<L>,
    ) -> Vec4<L> {
        self.0.shade_blinn_phong(self.0.maps[0].sample(uv).truncate(), normal, position)
    }
}

/// Lambert diffuse and Cook-Torrance specular: GGX distribution, height-correlated Smith visibility
/// and Schlick Fresnel.
pub struct Pbr<'a>(pub Uniforms<'a>);

impl Shader for Pbr<'_> {
    type Varyings<L: Lanes> = (Vec3<L>, Vec3<L>, Vec3<L>, Sloped<Vec2<L>>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let (clip_position, position) = self.0.transform_vertex(vertex);
        (clip_position, (position, vertex.normal(), vertex.tangent().truncate(), read_uv(vertex)))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (position, vertex_normal, tangent, uv): Self::Varyings<L>,
        _: &Fragment<L>,
    ) -> Vec4<L> {
        let Uniforms { eye, maps, .. } = self.0;
        let albedo = pow(maps[0].sample(uv).truncate(), 2.2);
        let map_normal = maps[1].sample(uv).truncate() * 2.0 - 1.0;
        let Vec4 { y: roughness, z: metallic, .. } = maps[2].sample(uv);
        let (vertex_normal, tangent) = (vertex_normal.normalize(), tangent.normalize());
        let normal = (tangent * map_normal.x
            + vertex_normal.cross(tangent) * map_normal.y
            + vertex_normal * map_normal.z)
            .normalize();
        let view = (eye - position).normalize();
        let half_vector = (LIGHT_DIRECTION + view).normalize();
        let (n_dot_l, n_dot_v) = (normal.dot(LIGHT_DIRECTION).max(0.0), normal.dot(view).max(1e-4));
        let (n_dot_h, alpha) = (normal.dot(half_vector).max(0.0), roughness * roughness);
        let alpha2 = alpha * alpha;
        let ggx_denominator = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
        let smith_denominator = n_dot_l * (n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2).sqrt()
            + n_dot_v * (n_dot_l * n_dot_l * (1.0 - alpha2) + alpha2).sqrt();
        let one_minus_v_dot_h = 1.0 - view.dot(half_vector).max(0.0);
        let f0 = 0.04 + (albedo - 0.04) * metallic;
        let fresnel = f0.lerp(
            glam::Vec3::ONE,
            (one_minus_v_dot_h * one_minus_v_dot_h)
                * (one_minus_v_dot_h * one_minus_v_dot_h)
                * one_minus_v_dot_h,
        );
        let brdf = (1.0 - fresnel) * (1.0 - metallic) * albedo
            + fresnel * (0.5 * alpha2 / (smith_denominator * ggx_denominator * ggx_denominator));
        pow(brdf * (n_dot_l * (3.0 / PI)) + 0.1 * albedo, 1.0 / 2.2).extend(1.0)
    }
}
