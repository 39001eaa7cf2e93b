//! Random points.

use softraster::{App, Application, Frame, Point2D};

use super::{random_color, random_pixel};

pub(super) fn create_demo() -> super::DemoSetup {
    (App::new().size(1080, 720).frame_rate(120), Box::new(Points))
}

struct Points;

impl Application for Points {
    fn initialize(&mut self, frame: &mut Frame) {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let [x, y] = random_pixel(rng, frame);
            frame.scene.add(Point2D::new(x, y).with_color(random_color(rng)));
        }
    }
}
