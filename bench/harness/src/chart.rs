//! A bar chart of the speedups of a run, on a logarithmic axis.

use softraster::{Align, Color, Error, Image, Rect, TextStyle};

const WIDTH: i32 = 900;
/// The x coordinates of the ratios 1/2 and 64.
const AXIS_X_RANGE: [f64; 2] = [190.0, 840.0];
const FIRST_BAR_Y: i32 = 78;
const BAR_PITCH: i32 = 18;
const FOREGROUND_COLOR: Color = Color::rgb(40, 44, 52);

pub struct Bar {
    pub name: String,
    /// The fastest peer's time divided by softraster's time.
    pub ratio: f64,
    pub target_ratio: Option<f64>,
}

fn ratio_to_x(ratio: f64) -> i32 {
    (AXIS_X_RANGE[0]
        + (AXIS_X_RANGE[1] - AXIS_X_RANGE[0]) * (ratio.log2().clamp(-1.0, 6.0) + 1.0) / 7.0)
        as i32
}

pub fn draw_chart(bars: &[Bar]) -> Result<Image, Error> {
    let bottom = FIRST_BAR_Y + BAR_PITCH * bars.len() as i32;
    let mut image = Image::new(WIDTH as u32, bottom as u32 + 12)?;
    let (mut canvas, style) = (image.canvas(), TextStyle::new(13.0, FOREGROUND_COLOR));
    canvas.fill(Color::WHITE);
    canvas.draw_text(
        "Speedup over the fastest peer",
        (16, 8),
        &TextStyle::new(18.0, FOREGROUND_COLOR),
    );
    canvas.draw_text("Tick: target. Orange: below the target. Gray: no target.", (16, 33), &style);
    for ratio in (-1..=6).map(|exponent| 2_f64.powi(exponent)) {
        canvas.draw_line(
            (ratio_to_x(ratio), FIRST_BAR_Y - 3),
            (ratio_to_x(ratio), bottom),
            Color::rgb(222, 225, 230),
        );
        canvas.draw_text(
            &ratio.to_string(),
            (ratio_to_x(ratio), FIRST_BAR_Y - 21),
            &style.clone().with_align(Align::Center),
        );
    }
    for (y, &Bar { ref name, ratio, target_ratio }) in
        (FIRST_BAR_Y..).step_by(BAR_PITCH as usize).zip(bars)
    {
        let color = match target_ratio {
            None => Color::rgb(150, 158, 170),
            Some(target_ratio) if ratio < target_ratio => Color::rgb(235, 140, 40),
            Some(_) => Color::rgb(45, 115, 200),
        };
        let (left, right) = (ratio_to_x(ratio.min(1.0)), ratio_to_x(ratio.max(1.0)));
        canvas.fill_rect(Rect::new(left, y + 3, right, y + BAR_PITCH - 3), color);
        let tick_x = target_ratio.map_or(right, ratio_to_x);
        if target_ratio.is_some() {
            canvas.fill_rect(
                Rect::new(tick_x - 1, y + 1, tick_x + 1, y + BAR_PITCH - 1),
                FOREGROUND_COLOR,
            );
        }
        canvas.draw_text(
            name,
            (AXIS_X_RANGE[0] as i32 - 12, y),
            &style.clone().with_align(Align::Right),
        );
        canvas.draw_text(&format!("{ratio:.1}"), (right.max(tick_x) + 6, y), &style);
    }
    Ok(image)
}
