//! Random lines, with or without a clip rectangle. Clipping removes pixels and never moves them.

use softraster::{App, Application, Frame, Line2D, Rect};

use super::{random_color, random_pixel};

pub(super) fn create_demo() -> super::DemoSetup {
    (App::new().size(1080, 720), Box::new(Lines { clip_margin: 0 }))
}

pub(super) fn create_clipped_demo() -> super::DemoSetup {
    (App::new().size(1080, 720), Box::new(Lines { clip_margin: 100 }))
}

struct Lines {
    clip_margin: i32,
}

impl Application for Lines {
    fn initialize(&mut self, frame: &mut Frame) {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let line = Line2D::new(random_pixel(rng, frame), random_pixel(rng, frame));
            frame.scene.add(line.with_color(random_color(rng)));
        }
        let (clip_margin, width, height) =
            (self.clip_margin, frame.width() as i32, frame.height() as i32);
        frame.scene.set_clip(Rect::new(
            clip_margin,
            clip_margin,
            width - clip_margin,
            height - clip_margin,
        ));
    }
}
