//! From mesh instances to an ordered list of draws: frustum culling, state and sorting.

use glam::{DAffine3, DMat4, DVec3, DVec4};
use softraster_core::threads::{ExecutionContext, parallel_map_chunks};

use super::camera::Camera;
use super::graph::World;
use super::material::{AlphaMode, Material, Shading};
use super::mesh_instance::MeshInstance;
use super::prepared::PreparedWorld;
use super::shading::{Lighting, MaterialUniforms};
use crate::{Bounds, Canvas, CullMode, Draw, DrawState, FillMode, Pipeline, Topology};

impl World {
    /// Draws the view of `camera` over the contents of `canvas`.
    ///
    /// Parts outside the view frustum are culled. Blended parts are drawn last, sorted back to
    /// front by the centers of their bounding boxes.
    pub fn draw(&self, pipeline: &mut Pipeline, canvas: &mut Canvas<'_>, camera: &Camera) {
        self.draw_with(pipeline, canvas, camera, Vec::new());
    }

    /// Like [`draw`](Self::draw), with `extra_draws` that use the same depth buffer. They are drawn
    /// after the opaque parts and before the blended ones.
    pub fn draw_with(
        &self,
        pipeline: &mut Pipeline,
        canvas: &mut Canvas<'_>,
        camera: &Camera,
        extra_draws: Vec<Draw<'_>>,
    ) {
        let (context, size) = (canvas.context, (canvas.width(), canvas.height()));
        let world = PreparedWorld::with_context(self, context);
        let lighting = &Lighting::new(world.environment(), world.lights(), camera);
        let builder = DrawBuilder { context, camera, size, lighting, uses_vertex_colors: true };
        let items =
            Vec::from_iter(world.instances().map(|instance| (instance, instance.material())));
        pipeline.draw(canvas, &builder.build(&items, extra_draws));
    }
}

/// The per-pass inputs from which draws are built.
pub(crate) struct DrawBuilder<'a> {
    pub(crate) context: ExecutionContext,
    pub(crate) camera: &'a Camera,
    /// The size of the framebuffer.
    pub(crate) size: (u32, u32),
    pub(crate) lighting: &'a Lighting<'a>,
    pub(crate) uses_vertex_colors: bool,
}

impl<'a> DrawBuilder<'a> {
    /// Returns the draws of the visible `items` in order: opaque, alpha-tested, `extra_draws`, and
    /// blended from back to front.
    pub(crate) fn build(
        &self,
        items: &[(&'a MeshInstance<'a>, &'a Material)],
        extra_draws: Vec<Draw<'a>>,
    ) -> Vec<Draw<'a>> {
        let frustum = Frustum::new(self.camera, self.size);
        let cost = 150 * items.len() as u64;
        let shaders = parallel_map_chunks(self.context, cost, items, |_, items| {
            let mut shaders = Vec::with_capacity(items.len());
            for &(instance, material) in items {
                let (mesh, model) =
                    (instance.mesh(), frustum.to_camera_relative * instance.transform);
                let bounds = mesh.bounds().transformed(model);
                if !frustum.intersects(bounds, material.point_size.max(material.line_width)) {
                    continue;
                }
                let distance = bounds.center().dot(frustum.forward);
                shaders.extend(select_cull_passes(material, mesh.topology()).iter().map(|&cull| {
                    let (viewport, clockwise) = (self.camera.viewport, instance.is_mirrored);
                    let state = DrawState { cull, viewport, clockwise, ..to_draw_state(material) };
                    let uniforms = MaterialUniforms::new(
                        (mesh, material),
                        self.uses_vertex_colors,
                        self.lighting,
                        (model, frustum.projection),
                        &state,
                    );
                    (uniforms.into_shader(), mesh, state, material.alpha, distance)
                }));
            }
            shaders
        });

        let mut draws = Vec::with_capacity(shaders.iter().map(Vec::len).sum());
        let (mut masked, mut blended) = (Vec::new(), Vec::new());
        for (shader, mesh, state, alpha_mode, distance) in shaders.into_iter().flatten() {
            let draw = Draw::from_erased(mesh, shader).with_state(state);
            match alpha_mode {
                AlphaMode::Opaque => draws.push(draw),
                AlphaMode::Mask(_) => masked.push(draw),
                AlphaMode::Blend => blended.push((distance, draw)),
            }
        }
        blended.sort_by(|a, b| b.0.total_cmp(&a.0));
        let blended = blended.into_iter().map(|(_, draw)| draw);
        draws.extend(masked.into_iter().chain(extra_draws).chain(blended));
        draws
    }
}

fn to_draw_state(material: &Material) -> DrawState {
    let base = match material.alpha {
        AlphaMode::Opaque => DrawState::default(),
        // The shader applies the material's cutoff, and outputs an alpha of 0 or 1.
        AlphaMode::Mask(_) => DrawState { alpha_cutoff: 0.5, ..DrawState::default() },
        AlphaMode::Blend => DrawState::translucent(),
    };
    let &Material { fill, point_size, line_width, .. } = material;
    DrawState { fill, point_size, line_width, ..base }
}

/// The cull mode of each draw of an instance. A double-sided material takes two draws if it is
/// blended, so that back faces come first, or Gouraud-shaded, because its vertex shader must know
/// which face it lights.
fn select_cull_passes(material: &Material, topology: Topology) -> &[CullMode] {
    let needs_two_passes =
        material.alpha == AlphaMode::Blend || material.shading == Shading::Gouraud;
    match (material.cull, material.fill, topology) {
        (CullMode::None, FillMode::Faces, Topology::Triangles) if needs_two_passes => {
            &[CullMode::Front, CullMode::Back]
        }
        _ => std::slice::from_ref(&material.cull),
    }
}

/// A camera's view volume in camera-relative space.
struct Frustum {
    to_camera_relative: DAffine3,
    /// From camera-relative space to clip space.
    projection: DMat4,
    forward: DVec3,
    viewport_size: [f64; 2],
}

impl Frustum {
    fn new(camera: &Camera, (width, height): (u32, u32)) -> Self {
        let size = camera.viewport_in(width, height)[1];
        Self {
            to_camera_relative: DAffine3::from_translation(-camera.position),
            projection: camera.relative_view_projection(size.x / size.y),
            forward: camera.forward(),
            viewport_size: size.into(),
        }
    }

    /// A conservative box test: false only if nothing in `bounds` can be visible, even as a point
    /// or line of `width` pixels.
    fn intersects(&self, bounds: Bounds, width: f32) -> bool {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.projection.row(row));
        let [w_x, w_y] = self.viewport_size.map(|size| w * (1.0 + (f64::from(width) + 2.0) / size));
        let is_outside = |plane: DVec4| {
            let positive_vertex =
                DVec3::select(plane.truncate().cmpgt(DVec3::ZERO), bounds.max, bounds.min);
            plane.dot(positive_vertex.extend(1.0)) < 0.0
        };
        let planes = [w_x + x, w_x - x, w_y + y, w_y - y, z, w - z];
        !bounds.is_empty() && !planes.into_iter().any(is_outside)
    }
}
