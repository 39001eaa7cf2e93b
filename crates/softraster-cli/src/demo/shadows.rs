//! Shadow mapping with custom shaders: a first pass renders the scene's depth from the light.

use softraster::glam::{Mat3, Mat4, Quat, vec2, vec3};
use softraster::shader::*;
use softraster::*;

/// The width and height of the shadow map, in texels.
const SHADOW_MAP_SIZE: u32 = 1024;

pub(super) fn create_demo() -> super::DemoSetup {
    let shadows = Shadows {
        meshes: [
            Mesh::cuboid([7.0, 0.2, 7.0]),
            Mesh::torus(0.9, 0.3, 96),
            Mesh::cuboid([1.1; 3]),
            Mesh::sphere(0.6, 64),
        ],
        camera: Camera::looking_at([4.2, 4.2, 6.4], [0.0, 0.3, 0.0]),
        orbit: Orbit::new([0.0, 0.3, 0.0]),
        shadow_pass: (
            Pipeline::new(),
            Image::new(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE).expect("image dimensions should be valid"),
        ),
        pipeline: Pipeline::multisampled(),
    };
    (App::new().size(1080, 720).background(Color::rgb(24, 26, 34)), Box::new(shadows))
}

struct Shadows {
    meshes: [Mesh; 4],
    camera: Camera,
    orbit: Orbit,
    shadow_pass: (Pipeline, Image),
    pipeline: Pipeline,
}

/// Returns the model matrix at `time` and the linear color of each mesh.
fn animate_objects(time: f32) -> [(Mat4, glam::Vec3); 4] {
    let rotating_at = |translation| {
        Mat4::from_rotation_translation(
            Quat::from_scaled_axis(vec3(0.7 + 0.6 * time, 0.0, 0.4)),
            translation,
        )
    };
    [
        (Mat4::from_translation(vec3(0.0, -0.1, 0.0)), vec3(0.7, 0.7, 0.66)),
        (rotating_at(vec3(0.0, 1.7, 0.0)), vec3(0.9, 0.3, 0.1)),
        (Mat4::from_translation(vec3(1.9, 0.55, -0.9)), vec3(0.1, 0.4, 0.8)),
        (Mat4::from_translation(vec3(-1.5, 0.6, 1.5)), vec3(0.2, 0.65, 0.25)),
    ]
}

impl Application for Shadows {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        self.orbit.update(&mut self.camera, frame);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let time = frame.time() as f32;
        let objects = || self.meshes.iter().zip(animate_objects(time));
        let light_direction =
            Quat::from_rotation_y(0.2 * time) * vec3(-0.6, 0.75, 0.25).normalize();
        let light_camera = Camera {
            projection: Projection::Orthographic { height: 1.0 },
            ..Camera::looking_at(light_direction, [0.0; 3])
        };
        let scene_bounds = Bounds { min: [-3.5, -0.2, -3.5].into(), max: [3.5, 3.0, 3.5].into() };
        let light_view_projection = light_camera.framing(scene_bounds, 1.0).view_projection(1.0);

        // The depth bias prevents shadow acne: self-shadowing caused by depth quantization.
        let depth_bias = DepthBias { constant: -1e-4, slope: -1.5 };
        let state = DrawState { color_write: false, depth_bias, ..DrawState::default() };
        let casters = objects().map(|(mesh, (model, _))| {
            Draw::new(mesh, CasterShader(light_view_projection * model)).with_state(state)
        });
        let (pipeline, image) = &mut self.shadow_pass;
        pipeline.draw(&mut image.canvas(), &Vec::from_iter(casters));

        let (view_projection, shadow_map) =
            (self.camera.view_projection(super::get_aspect_ratio(canvas)), &pipeline.depth_map());
        let receivers = objects().map(|(mesh, (model, color))| {
            let light_direction = Mat3::from_mat4(model).transpose() * light_direction;
            Draw::new(
                mesh,
                ReceiverShader {
                    to_clip: view_projection * model,
                    to_light_clip: light_view_projection * model,
                    light_direction,
                    color,
                    shadow_map,
                },
            )
        });
        self.pipeline.draw(canvas, &Vec::from_iter(receivers));
        super::draw_hint(canvas, "A shadow map. Drag to orbit, scroll to zoom.");
    }
}

/// The depth-only shader of the shadow pass. Holds the transform to the light's clip space.
struct CasterShader(Mat4);

impl Shader for CasterShader {
    type Varyings<L: Lanes> = ();

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, ()) {
        (self.0 * vertex.position().extend(1.0), ())
    }

    #[inline(always)]
    fn fragment<L: Lanes>(&self, (): (), fragment: &Fragment<L>) -> Vec4<L> {
        fragment.splat(glam::Vec4::ONE)
    }
}

/// Lambert shading, with the light's visibility read from the shadow map.
struct ReceiverShader<'a> {
    to_clip: Mat4,
    to_light_clip: Mat4,
    /// Unit vector toward the light, in object space.
    light_direction: glam::Vec3,
    color: glam::Vec3,
    shadow_map: &'a DepthMap,
}

impl Shader for ReceiverShader<'_> {
    /// The normal, and the position in the light's clip space, where w is always 1.
    type Varyings<L: Lanes> = (Vec3<L>, Vec3<L>);

    #[inline(always)]
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>) {
        let position = vertex.position().extend(1.0);
        (self.to_clip * position, (vertex.normal(), (self.to_light_clip * position).truncate()))
    }

    #[inline(always)]
    fn fragment<L: Lanes>(
        &self,
        (normal, light_clip_position): Self::Varyings<L>,
        _: &Fragment<L>,
    ) -> Vec4<L> {
        let visibility = self.shadow_map.visibility(
            light_clip_position.truncate() * vec2(0.5, -0.5) + 0.5,
            light_clip_position.z,
        );
        let irradiance =
            0.16 + 0.95 * visibility * normal.normalize().dot(self.light_direction).max(0.0);
        (irradiance * self.color).to_srgb().extend(1.0)
    }
}
