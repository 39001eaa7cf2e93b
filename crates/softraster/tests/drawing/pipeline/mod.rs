//! Tests of the 3D pipeline and the shader types, and the shaders and meshes that they share.

mod attachments;
mod framebuffer;
mod framebuffer_invariants;
mod invariants;
mod lane_math;
mod ray_caster;
mod state;
mod textures;
mod watertight;

use glam::{Mat4, vec3};

use super::random::Random;
use softraster::shader::*;
use softraster::*;

/// Outputs the interpolated vertex color. Each instance is offset by 0.25 along x.
struct VertexColorShader(Mat4);

impl Shader for VertexColorShader {
    type Varyings<L: Lanes> = Vec4<L>;

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec4<L>) {
        let position = vertex.position() + vec3(0.25 * vertex.instance() as f32, 0.0, 0.0);
        (self.0 * position.extend(1.0), vertex.color())
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, color: Vec4<L>, _: &Fragment<L>) -> Vec4<L> {
        color
    }
}

/// Outputs the texture sample times the vertex color, with RGB inverted on back faces.
struct TexturedShader<'a>(Mat4, &'a TextureMap);

impl Shader for TexturedShader<'_> {
    type Varyings<L: Lanes> = (Vec4<L>, Sloped<Vec2<L>>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let uv = Sloped::new(vertex.uv(UvSet::First));
        (self.0 * vertex.position().extend(1.0), (vertex.color(), uv))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (color, uv): Self::Varyings<L>,
        fragment: &Fragment<L>,
    ) -> Vec4<L> {
        let color = color * self.1.sample(uv);
        fragment.is_front().select(color, (1.0 - color.truncate()).extend(color.w))
    }
}

/// The image width and height that `make_pixel_projection` assumes. A power of two keeps the matrix
/// exact.
const TARGET_DIMENSION: u32 = 128;

/// A projection that takes x and y in pixels, and z as depth.
fn make_pixel_projection() -> Mat4 {
    Mat4::from_translation(vec3(-1.0, 1.0, 0.0)) * Mat4::from_scale(vec3(1.0, -1.0, 64.0) / 64.0)
}

fn with_solid_color(mesh: Mesh, color: Color) -> Mesh {
    let vertex_count = mesh.positions().len();
    mesh.with_colors(vec![color; vertex_count]).unwrap()
}

/// A front-facing rectangle in pixel coordinates, at a constant `depth`.
fn make_quad(Rect { left, top, right, bottom }: Rect, depth: f32, color: Color) -> Mesh {
    let vertices = [(left, top), (left, bottom), (right, bottom), (right, top)];
    let vertices = vertices.map(|(x, y)| vec3(x as f32, y as f32, depth)).to_vec();
    with_solid_color(
        Mesh::indexed(Topology::Triangles, vertices, vec![0, 1, 2, 0, 2, 3]).unwrap(),
        color,
    )
}

/// Draws meshes whose positions are in pixels on a transparent image.
fn render_meshes(pipeline: &mut Pipeline, meshes: &[(&Mesh, DrawState)]) -> Image {
    let draws = meshes.iter().map(|&(mesh, state)| {
        Draw::new(mesh, VertexColorShader(make_pixel_projection())).with_state(state)
    });
    super::render_image(TARGET_DIMENSION, TARGET_DIMENSION, Color::TRANSPARENT, |canvas| {
        pipeline.draw(canvas, &Vec::from_iter(draws))
    })
}

impl Random {
    fn point_in_cube(&mut self, extent: f64) -> glam::Vec3 {
        glam::Vec3::from([(); 3].map(|()| self.f64_in_range(-extent, extent) as f32))
    }

    /// A perspective camera within `extent` of the origin on each axis, aimed near the origin.
    fn camera(&mut self, extent: f64) -> Camera {
        let projection = Projection::Perspective { fov: self.f64_in_range(0.3, 2.4) };
        let camera =
            Camera { position: self.point_in_cube(extent).into(), projection, ..Camera::default() };
        camera.facing(self.point_in_cube(0.3), self.point_in_cube(1.0).into())
    }

    fn pipeline(&mut self) -> Pipeline {
        if self.0.bool() { Pipeline::new() } else { Pipeline::multisampled() }
    }
}
