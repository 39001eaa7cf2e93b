//! Interactive Cohen-Sutherland clipping: drag the line's endpoints, the clip rectangle or its
//! corners.

use softraster::glam::{DVec2, IVec2};
use softraster::kurbo::Stroke;
use softraster::*;

const ACCENT_COLOR: Color = Color::rgb(255, 200, 60);
/// The maximum distance on each axis, in pixels, at which a click selects a handle.
const HIT_RADIUS: i32 = 14;

pub(super) fn create_demo() -> super::DemoSetup {
    let handles = [(90, 190), (990, 530), (360, 240), (719, 479)].map(IVec2::from);
    (
        App::new().size(1080, 720).frame_rate(120),
        Box::new(Outcodes { handles, dragged: 0..0, drag_offset: IVec2::ZERO }),
    )
}

struct Outcodes {
    /// The line's two endpoints, then two opposite corners of the clip rectangle.
    handles: [IVec2; 4],
    /// The indices of the handles being dragged.
    dragged: std::ops::Range<usize>,
    /// The position of the first dragged handle relative to the pointer.
    drag_offset: IVec2,
}

impl Outcodes {
    /// The minimum and maximum pixel coordinates of the clip rectangle, both inclusive.
    fn clip_bounds(&self) -> (IVec2, IVec2) {
        (self.handles[2].min(self.handles[3]), self.handles[2].max(self.handles[3]))
    }

    fn clip(&self) -> Rect {
        let (min, max) = self.clip_bounds();
        Rect::inclusive(min.x, min.y, max.x, max.y)
    }
}

impl Application for Outcodes {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        let input = frame.input();
        let Some(pointer) =
            input.pointer().map(|position| DVec2::from(position).floor().as_ivec2())
        else {
            return;
        };
        if input.was_pressed(Key::MouseLeft) {
            self.dragged = match self
                .handles
                .iter()
                .position(|&handle| (handle - pointer).abs().max_element() <= HIT_RADIUS)
            {
                Some(handle) => handle..handle + 1,
                None if self.clip().contains(pointer.x, pointer.y) => 2..4,
                None => 0..0,
            };
            self.drag_offset = self.handles[self.dragged.start] - pointer;
        }
        let delta = pointer + self.drag_offset - self.handles[self.dragged.start];
        self.handles[self.dragged.clone()].iter_mut().for_each(|handle| *handle += delta);
        if !input.is_down(Key::MouseLeft) {
            self.dragged = 0..0;
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let ([from, to, ..], (min, max), clip) = (self.handles, self.clip_bounds(), self.clip());
        let size = IVec2::new(frame.width() as i32, frame.height() as i32);
        let label_style = |size, color| {
            TextStyle::new(size, color).with_align(Align::Center).with_anchor(Anchor::Middle)
        };

        canvas.fill_rect(clip, Color::rgb(20, 32, 52));
        for corner in [min, max] {
            canvas.draw_line((corner.x, 0), (corner.x, size.y), Color::DARK_GRAY);
            canvas.draw_line((0, corner.y), (size.x, corner.y), Color::DARK_GRAY);
        }
        let region_centers = [(min - 1) / 2, (min + max) / 2, (max + size + 1) / 2];
        for center in
            region_centers.iter().flat_map(|row| region_centers.map(|column| (column.x, row.y)))
        {
            canvas.draw_text(
                &OutCode::new(center, clip).to_string(),
                center,
                &label_style(32.0, Color::DARK_GRAY),
            );
        }

        canvas.draw_line(from, to, Color::rgb(150, 150, 150));
        canvas.clipped(clip).stroke_shape(
            Polyline([from, to].map(|endpoint| endpoint.as_dvec2() + 0.5)),
            &Stroke::new(3.0),
            ACCENT_COLOR,
        );
        canvas.draw_markers(
            &self.handles[2..],
            Marker::square(11.0).aliased(),
            Color::rgb(90, 150, 255),
        );
        canvas.draw_markers(&self.handles[..2], Marker::round(13.0), ACCENT_COLOR);

        let [from_code, to_code] = [from, to].map(|endpoint| OutCode::new(endpoint, clip));
        canvas.draw_text(
            &from_code.to_string(),
            from - IVec2::Y * 24,
            &label_style(20.0, ACCENT_COLOR),
        );
        canvas.draw_text(
            &to_code.to_string(),
            to - IVec2::Y * 24,
            &label_style(20.0, ACCENT_COLOR),
        );
        let outcome = match clip_line(from, to, min, max) {
            _ if (from_code | to_code).is_inside() => "accepted at once",
            _ if !(from_code & to_code).is_inside() => "rejected at once",
            Some(_) => "clipped",
            None => "rejected after clipping",
        };
        let summary =
            format!("OR {}    AND {}    {outcome}", from_code | to_code, from_code & to_code);
        canvas.draw_text(&summary, (size.x / 2, size.y - 30), &label_style(24.0, Color::WHITE));
    }
}
