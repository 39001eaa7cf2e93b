//! The render passes of one frame.

use softraster_core::threads::ExecutionContext;

use super::exposure::Exposure;
use super::eye_dome::apply_eye_dome_lighting;
use super::material_overrides::OverriddenMaterials;
use super::options::{Outputs, RenderOptions};
use super::output::{LinearDepth, RenderOutput, Visibility};
use crate::world::DrawBuilder;
use crate::{
    Camera, Canvas, DepthMap, Draw, Error, Framebuffer, Image, LoadOp, Pipeline, PreparedWorld,
    World,
};

/// Renders a [`World`] to a finished image, as the `softraster` command does.
///
/// Beyond [`World::draw`], it adds a background and a title, exposes the world's lights, sizes
/// points, overrides materials and outputs depth. It holds working memory, so reuse it.
///
/// ```
/// use softraster::*;
///
/// let mut world = World::new();
/// world.add(Node::new(Mesh::sphere(1.0, 64), Color::BLUE));
///
/// let outputs = Outputs::COLOR | Outputs::DEPTH;
/// let options = RenderOptions { size: (320, 240), outputs, ..RenderOptions::default() };
/// let camera = CameraOptions::default().fit(&world, &options);
/// let output = WorldRenderer::new().render(&world, &camera, &options)?;
///
/// assert_eq!(output.color.unwrap()[(0, 0)], Color::WHITE);
/// let distance = output.depth.unwrap().get(160, 120).unwrap();
/// assert!((distance - (camera.position.length() - 1.0)).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct WorldRenderer {
    single_sample: Pipeline,
    multisample: Pipeline,
}

impl Default for WorldRenderer {
    fn default() -> Self {
        Self { single_sample: Pipeline::new(), multisample: Pipeline::multisampled() }
    }
}

impl WorldRenderer {
    /// A renderer that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Renders the view of `camera` into the buffers that `options` requests.
    ///
    /// # Errors
    /// If an image of `options.size` cannot be allocated, as for [`Image::new`].
    pub fn render(
        &mut self,
        world: &World,
        camera: &Camera,
        options: &RenderOptions,
    ) -> Result<RenderOutput, Error> {
        self.render_prepared(&PreparedWorld::new(world), camera, options)
    }

    /// Like [`render`](Self::render), for a pose that several cameras share.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn render_prepared(
        &mut self,
        world: &PreparedWorld<'_>,
        camera: &Camera,
        options: &RenderOptions,
    ) -> Result<RenderOutput, Error> {
        let (mut pass, theme) = (Pass::new(world, camera, options), &options.theme);
        let (mut color, mut depth, mut is_visible) = (None, None, false);
        if options.outputs.contains(Outputs::COLOR) {
            let image = color.insert(Image::new(options.size.0, options.size.1)?);
            image.canvas().fill(theme.background);
            pass.draw_color(self.select_pipeline(theme.anti_alias), &mut image.canvas());
            is_visible = image.pixels().iter().any(|&pixel| pixel != theme.background);
            theme.draw_title(&mut image.canvas());
        }
        if options.outputs.contains(Outputs::DEPTH) {
            // The color pass has this depth unless MSAA has moved the samples off the pixel
            // centers, or blended surfaces have written none.
            let depth_buffer =
                if color.is_some() && !theme.anti_alias && !pass.materials.has_blending() {
                    self.single_sample.depth_map()
                } else {
                    pass.draw_depth(&mut self.single_sample, options.size)?
                };
            depth = Some(LinearDepth { depth_buffer, camera: *camera });
        }

        let has_surface = |depth: &DepthMap| depth.values().iter().any(|&value| value > 0.0);
        let visibility = match (&color, &depth) {
            _ if is_visible => Visibility::Visible,
            (Some(_), _) if has_surface(&self.select_pipeline(theme.anti_alias).depth_map()) => {
                Visibility::SameAsBackground
            }
            (Some(_), Some(depth)) if has_surface(&depth.depth_buffer) => {
                Visibility::SameAsBackground
            }
            (None, Some(depth)) if has_surface(&depth.depth_buffer) => Visibility::Visible,
            _ => Visibility::OutOfView,
        };
        Ok(RenderOutput { color, depth, visibility })
    }

    /// Draws the color output over the contents of `canvas`, as a viewer does each frame. The
    /// background and the title are left to the caller, and `options.size` only sizes points.
    pub fn draw(
        &mut self,
        world: &World,
        camera: &Camera,
        options: &RenderOptions,
        canvas: &mut Canvas<'_>,
    ) {
        let pipeline = self.select_pipeline(options.theme.anti_alias);
        Pass::new(&PreparedWorld::new(world), camera, options).draw_color(pipeline, canvas);
    }

    fn select_pipeline(&mut self, anti_alias: bool) -> &mut Pipeline {
        if anti_alias { &mut self.multisample } else { &mut self.single_sample }
    }
}

/// The inputs that the color pass and the depth pass share.
struct Pass<'a> {
    world: &'a PreparedWorld<'a>,
    camera: &'a Camera,
    exposure: Exposure,
    materials: OverriddenMaterials,
}

impl<'a> Pass<'a> {
    fn new(world: &'a PreparedWorld<'a>, camera: &'a Camera, options: &RenderOptions) -> Self {
        let options = options.resolve_prepared(world);
        let exposure = options.exposure.unwrap_or(Exposure::IDENTITY);
        Self { world, camera, exposure, materials: OverriddenMaterials::new(world, &options) }
    }

    fn draw_color(&self, pipeline: &mut Pipeline, canvas: &mut Canvas<'_>) {
        let (context, size) = (canvas.context, (canvas.width(), canvas.height()));
        self.submit(context, size, &mut |draws| pipeline.draw(canvas, draws));
        if self.materials.needs_eye_dome {
            apply_eye_dome_lighting(canvas, &pipeline.depth_map(), self.camera);
        }
    }

    /// With no color attachment, only alpha-tested draws run their fragment shaders.
    fn draw_depth(&mut self, pipeline: &mut Pipeline, size: (u32, u32)) -> Result<DepthMap, Error> {
        self.materials.replace_blending_by_alpha_test();
        let mut depth = DepthMap::new(size.0, size.1)?;
        self.submit(ExecutionContext::detect(), size, &mut |draws| {
            let framebuffer =
                Framebuffer::new(size.0, size.1).with_depth(&mut depth, LoadOp::Clear(0.0));
            pipeline.render(framebuffer, draws);
        });
        Ok(depth)
    }

    fn submit(
        &self,
        context: ExecutionContext,
        size: (u32, u32),
        render: &mut dyn FnMut(&[Draw<'_>]),
    ) {
        let (camera, uses_vertex_colors) = (self.camera, self.materials.uses_vertex_colors);
        let lighting = &self.exposure.create_lighting(self.world, camera);
        let builder = DrawBuilder { context, camera, size, lighting, uses_vertex_colors };
        render(&builder.build(&self.materials.pair_with(self.world), Vec::new()));
    }
}
