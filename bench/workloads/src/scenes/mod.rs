//! The 3D workloads. A timed frame is a clear to black and the draw calls, with no readback.

mod meshes;
mod textures;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3};

pub use textures::TEXTURE_SIZE;

use crate::{HEIGHT, Rgba, WIDTH};

/// The camera's vertical field of view.
pub const FOV_DEGREES: f32 = 45.0;
pub const NEAR: f32 = 0.1;
pub const FAR: f32 = 200.0;
pub const ALPHA_CUTOFF: f32 = 0.35;
/// Unit vector toward the only light, which is directional.
pub const LIGHT_DIRECTION: Vec3 = vec3(0.36, 0.48, 0.8);

/// Selects the fragment shader. `bench/llvmpipe/src/glsl.rs` has the GLSL source of each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shading {
    #[default]
    White,
    VertexColor,
    Texture,
    /// Alpha test: discards fragments whose texture alpha is less than `ALPHA_CUTOFF`.
    Cutout,
    Phong,
    PhongTexture,
    /// Uses base color, normal and metallic-roughness textures.
    Pbr,
}

#[derive(Default)]
pub struct Geometry {
    /// 1 for points, 2 for lines, 3 for triangles.
    pub vertices_per_primitive: usize,
    pub positions: Vec<Vec3>,
    /// Empty for non-indexed geometry. Each attribute below is empty if absent.
    pub indices: Vec<u32>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Rgba>,
}

pub struct Scene {
    pub size: [usize; 2],
    pub shading: Shading,
    pub geometry: Geometry,
    /// Translations. Each produces a separate draw call of `geometry`.
    pub offsets: Vec<Vec3>,
    /// The eye position and the look-at target. If `None`, positions are in OpenGL normalized
    /// device coordinates.
    pub view: Option<[Vec3; 2]>,
    pub textures: Vec<Vec<Rgba>>,
    /// Enables source-over blending, disables depth writes, and samples textures with bilinear
    /// filtering and clamping instead of trilinear filtering and repeat.
    pub is_blended: bool,
    pub is_multisampled: bool,
}

impl Scene {
    fn new(shading: Shading, geometry: Geometry, eye: Vec3, target: Vec3) -> Self {
        Self {
            size: [WIDTH, HEIGHT],
            shading,
            geometry,
            offsets: vec![Vec3::ZERO],
            view: Some([eye, target]),
            textures: Vec::new(),
            is_blended: false,
            is_multisampled: false,
        }
    }

    fn facing_origin(shading: Shading, geometry: Geometry, distance: f32) -> Self {
        Self::new(shading, geometry, distance * Vec3::Z, Vec3::ZERO)
    }

    fn with_textures(self, textures: Vec<Vec<Rgba>>) -> Self {
        Self { textures, ..self }
    }

    /// The transform from world space to OpenGL clip space.
    pub fn view_projection(&self) -> Mat4 {
        use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        self.view.map_or(Mat4::IDENTITY, |[eye, target]| {
            perspective(FOV_DEGREES.to_radians(), aspect, NEAR, FAR)
                * look_at_mat4(eye, target, Vec3::Y)
        })
    }
}

#[derive(Clone, Copy)]
pub struct SceneWorkload {
    pub name: &'static str,
    /// The target speedup, if any: the fastest peer's time divided by softraster's time.
    pub target_ratio: Option<f64>,
    /// Builds the scene from a random seed.
    pub build_scene: fn(u64) -> Scene,
}

impl SceneWorkload {
    const fn new(
        name: &'static str,
        target_ratio: Option<f64>,
        build_scene: fn(u64) -> Scene,
    ) -> Self {
        Self { name, target_ratio, build_scene }
    }
}

pub const SCENE_WORKLOADS: &[SceneWorkload] = &[
    SceneWorkload::new("3d-bunny", Some(4.0), |_| build_bunny_scene()),
    SceneWorkload::new("3d-bunny-msaa", Some(4.0), |_| Scene {
        is_multisampled: true,
        ..build_bunny_scene()
    }),
    SceneWorkload::new("3d-1m-triangles", Some(4.0), |_| build_bumpy_sphere_scene(1000)),
    SceneWorkload::new("3d-cubes", Some(4.0), |seed| {
        let scene =
            Scene::new(Shading::PhongTexture, meshes::build_cubes(seed), Vec3::ZERO, Vec3::NEG_Z);
        scene.with_textures(vec![textures::generate_checkerboard(seed, false)])
    }),
    SceneWorkload::new("3d-ground", Some(2.5), |seed| {
        let scene =
            Scene::new(Shading::Texture, meshes::build_ground(), 2.0 * Vec3::Y, -4.0 * Vec3::Z);
        scene.with_textures(vec![textures::generate_checkerboard(seed, false)])
    }),
    SceneWorkload::new("3d-layers", Some(2.5), |seed| {
        let scene = Scene::facing_origin(Shading::Texture, meshes::build_layers(), 0.0);
        Scene {
            view: None,
            is_blended: true,
            ..scene.with_textures(vec![textures::generate_checkerboard(seed, true)])
        }
    }),
    SceneWorkload::new("3d-pbr", Some(2.5), |seed| {
        let maps = vec![
            textures::generate_checkerboard(seed, false),
            textures::generate_normal_map(),
            textures::generate_metallic_roughness_map(),
        ];
        Scene::facing_origin(Shading::Pbr, meshes::build_textured_sphere(), 2.8).with_textures(maps)
    }),
    SceneWorkload::new("3d-wireframe", Some(10.0), |_| build_wireframe_scene()),
    SceneWorkload::new("3d-5m-points", Some(40.0), build_point_cloud_scene),
    SceneWorkload::new("3d-20k-draws", None, |seed| {
        let cube = meshes::build_cube(0.05, |vector| vector, Vec3::ZERO);
        let offsets = meshes::scatter_in_frustum(&mut fastrand::Rng::with_seed(seed), 20_000);
        Scene { offsets, ..Scene::new(Shading::Phong, cube, Vec3::ZERO, Vec3::NEG_Z) }
    }),
    SceneWorkload::new("3d-cutouts", None, |seed| {
        let scene = Scene::new(Shading::Cutout, meshes::build_cubes(seed), Vec3::ZERO, Vec3::NEG_Z);
        scene.with_textures(vec![textures::generate_checkerboard(seed, true)])
    }),
    SceneWorkload::new("3d-wireframe-msaa", None, |_| Scene {
        is_multisampled: true,
        ..build_wireframe_scene()
    }),
    SceneWorkload::new("3d-points-blended", None, |seed| {
        let mut scene = build_point_cloud_scene(seed);
        scene.geometry.colors.iter_mut().for_each(|color| color[3] = 40);
        Scene { is_blended: true, ..scene }
    }),
    SceneWorkload::new("3d-10m-triangles", None, |_| build_bumpy_sphere_scene(3162)),
    SceneWorkload::new("3d-bunny-8k", None, |_| Scene {
        size: [4 * WIDTH, 4 * HEIGHT],
        ..build_bunny_scene()
    }),
    SceneWorkload::new("3d-bunny-320", None, |_| Scene { size: [320, 240], ..build_bunny_scene() }),
];

fn build_bunny_scene() -> Scene {
    Scene::facing_origin(Shading::Phong, meshes::with_smooth_normals(meshes::load_bunny()), 3.0)
}

fn build_wireframe_scene() -> Scene {
    Scene::facing_origin(Shading::White, meshes::extract_edges(meshes::load_bunny()), 3.0)
}

fn build_point_cloud_scene(seed: u64) -> Scene {
    Scene::facing_origin(Shading::VertexColor, meshes::build_point_cloud(seed), 2.8)
}

fn build_bumpy_sphere_scene(columns: u32) -> Scene {
    Scene::facing_origin(
        Shading::Phong,
        meshes::with_smooth_normals(meshes::build_sphere(columns, 0.03)),
        2.8,
    )
}
