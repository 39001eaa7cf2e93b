//! Softraster backends for the 3D scenes.

mod shaders;
mod world;

use shaders::*;
use softraster::glam::{Mat4, Vec3, vec3};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::{
    Camera, Color, Draw, DrawState, Error, Image, Mesh, Pipeline, Topology, UvSet, Wrap,
};
use workloads::Rgba;
use workloads::backend::SceneRenderer;
use workloads::scenes::{
    ALPHA_CUTOFF, FAR, FOV_DEGREES, Geometry, NEAR, Scene, Shading, TEXTURE_SIZE,
};

use crate::backend_2d::CanvasFn;

pub const DRAWS: &str = "draws";
pub const WORLD: &str = "world";

struct SoftrasterRenderer<'a> {
    draw_fn: CanvasFn<'a>,
    image: Image,
}

pub fn create_backend<'a>(interface: &str, scene: &'a Scene) -> Box<dyn SceneRenderer + 'a> {
    let image = Image::new(scene.size[0] as u32, scene.size[1] as u32)
        .expect("image dimensions should be valid");
    Box::new(SoftrasterRenderer {
        draw_fn: create_draw_fn(interface, scene).expect("scene should have a view"),
        image,
    })
}

impl SceneRenderer for SoftrasterRenderer<'_> {
    fn draw(&mut self) {
        let mut canvas = self.image.canvas();
        canvas.fill(Color::BLACK);
        (self.draw_fn)(&mut canvas);
    }

    fn read_pixels(&self) -> Vec<u8> {
        self.image.bytes().to_vec()
    }
}

/// Returns a function that draws one frame without clearing. Returns `None` if `interface` is
/// `WORLD` and `scene.view` is `None`.
pub fn create_draw_fn<'a>(interface: &str, scene: &'a Scene) -> Option<CanvasFn<'a>> {
    let mesh = build_mesh(&scene.geometry).expect("scene geometry should be valid");
    let get_texture = |i: usize, color_space| {
        Some(build_texture_map(scene.textures.get(i)?, color_space, scene.is_blended))
    };
    let mut pipeline =
        if scene.is_multisampled { Pipeline::multisampled() } else { Pipeline::new() };
    if interface == WORLD {
        let (camera, world) = (build_camera(scene)?, world::build_world(scene, &mesh, get_texture));
        return Some(Box::new(move |canvas| world.draw(&mut pipeline, canvas, &camera)));
    }
    let maps = Vec::from_iter((0..).map_while(|i| get_texture(i, ColorSpace::Linear)));
    Some(Box::new(move |canvas| pipeline.draw(canvas, &build_draws(scene, &mesh, &maps))))
}

fn build_mesh(geometry: &Geometry) -> Result<Mesh, Error> {
    let Geometry { vertices_per_primitive, positions, indices, normals, tangents, uvs, colors } =
        geometry;
    let topology =
        [Topology::Points, Topology::Lines, Topology::Triangles][vertices_per_primitive - 1];
    let mut mesh = match indices.len() {
        0 => Mesh::new(topology, positions.clone()),
        _ => Mesh::indexed(topology, positions.clone(), indices.clone())?,
    };
    if !normals.is_empty() {
        mesh = mesh.with_normals(normals.clone())?;
    }
    if !tangents.is_empty() {
        mesh = mesh.with_tangents(tangents.clone())?;
    }
    if !uvs.is_empty() {
        mesh = mesh.with_uvs(UvSet::First, uvs.clone())?;
    }
    if !colors.is_empty() {
        mesh = mesh.with_colors(bytemuck::cast_slice(colors).to_vec())?;
    }
    Ok(mesh)
}

fn build_texture_map(texels: &[Rgba], color_space: ColorSpace, is_blended: bool) -> TextureMap {
    let size = TEXTURE_SIZE as u32;
    let image =
        Image::from_bytes(size, size, texels.concat()).expect("image dimensions should be valid");
    match is_blended {
        true => TextureMap::single_level(image, color_space).with_wrap(Wrap::Clamp, Wrap::Clamp),
        false => TextureMap::new(image, color_space),
    }
}

fn build_camera(scene: &Scene) -> Option<Camera> {
    let ([eye, target], fov) = (scene.view?, FOV_DEGREES.to_radians().into());
    let camera = Camera {
        projection: softraster::Projection::Perspective { fov },
        ..Camera::looking_at(eye, target)
    };
    Some(Camera { near: NEAR.into(), far: FAR.into(), ..camera })
}

fn build_draws<'a>(scene: &Scene, mesh: &'a Mesh, maps: &'a [TextureMap]) -> Vec<Draw<'a>> {
    let view_projection = match build_camera(scene) {
        Some(camera) => camera.view_projection(scene.size[0] as f64 / scene.size[1] as f64),
        None => Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -0.5)),
    };
    let eye = scene.view.unwrap_or_default()[0];
    let state = match scene.shading {
        _ if scene.is_blended => DrawState::translucent(),
        Shading::Cutout => DrawState { alpha_cutoff: ALPHA_CUTOFF, ..DrawState::default() },
        _ => DrawState::default(),
    };
    let draws = scene.offsets.iter().map(|&offset| {
        let uniforms = Uniforms { view_projection, offset, eye, maps };
        let draw = match scene.shading {
            Shading::White => Draw::new(mesh, White(uniforms)),
            Shading::VertexColor => Draw::new(mesh, VertexColor(uniforms)),
            Shading::Texture | Shading::Cutout => Draw::new(mesh, Textured(uniforms)),
            Shading::Phong => Draw::new(mesh, Phong(uniforms)),
            Shading::PhongTexture => Draw::new(mesh, PhongTextured(uniforms)),
            Shading::Pbr => Draw::new(mesh, Pbr(uniforms)),
        };
        draw.with_state(state)
    });
    draws.collect()
}
