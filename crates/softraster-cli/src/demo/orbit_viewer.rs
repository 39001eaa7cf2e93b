//! An animated `World` with an orbit camera, used by several 3D demos.

use softraster::*;

/// Creates a demo that displays `world` and labels its named nodes. `animate` is called every frame
/// with the time in seconds.
pub(super) fn create_demo(
    world: World,
    camera: Camera,
    description: &'static str,
    animate: fn(&mut World, f64),
) -> super::DemoSetup {
    let (orbit, pipeline) = (Orbit::new([0.0; 3]), Pipeline::multisampled());
    let viewer = OrbitViewer { world, camera, orbit, pipeline, description, animate };
    (App::new().size(1080, 720).background(Color::rgb(24, 26, 34)), Box::new(viewer))
}

struct OrbitViewer {
    world: World,
    camera: Camera,
    orbit: Orbit,
    pipeline: Pipeline,
    description: &'static str,
    animate: fn(&mut World, f64),
}

impl Application for OrbitViewer {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        (self.animate)(&mut self.world, frame.time());
        self.orbit.update(&mut self.camera, frame);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &mut Frame) {
        self.world.draw(&mut self.pipeline, canvas, &self.camera);

        let style = TextStyle::new(17.0, Color::rgb(210, 214, 226)).with_align(Align::Center);
        for (id, node) in self.world.nodes().filter(|(_, node)| !node.name.is_empty()) {
            let label_position = self.world.transform(id).translation - glam::DVec3::Y;
            if let Some(pixel) =
                self.camera.project(label_position, canvas.width(), canvas.height())
            {
                canvas.draw_text(&node.name, pixel, &style);
            }
        }
        super::draw_hint(canvas, &format!("{} Drag to orbit, scroll to zoom.", self.description));
    }
}
