//! A minimal application, which fills its scene once.

use softraster::{App, Application, Color, Frame, Point2D};

pub(super) fn create_demo() -> super::DemoSetup {
    (App::new().size(720, 405).frame_rate(120), Box::new(Square))
}

struct Square;

impl Application for Square {
    fn initialize(&mut self, frame: &mut Frame) {
        for y in 100..200 {
            for x in 100..200 {
                frame.scene.add(Point2D::new(x, y).with_color(Color::from_u32(0xFF00FFFF)));
            }
        }
    }
}
