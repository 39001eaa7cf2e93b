//! The FPS overlay, which is drawn into the window's buffer rather than the image.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::{Canvas, Color, Rect};

const MEASUREMENT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct FpsMeter {
    /// The start time of the current measurement and the number of frames since that time.
    measurement: Option<(Instant, u32)>,
    frame_rate: Option<f64>,
}

impl FpsMeter {
    pub(super) fn count_frame(&mut self, now: Instant) {
        let (start, frame_count) =
            self.measurement.map_or((now, 0), |(start, frame_count)| (start, frame_count + 1));
        self.measurement = Some((start, frame_count));
        if now - start >= MEASUREMENT_INTERVAL {
            self.frame_rate = Some(f64::from(frame_count) / (now - start).as_secs_f64());
            self.measurement = Some((now, 0));
        }
    }

    /// Draws the frame rate at the top left, with each font pixel scaled to `scale` x `scale`
    /// pixels. Draws nothing until the first measurement completes.
    pub(super) fn draw(&self, canvas: &mut Canvas<'_>, scale: u32) {
        let Some(frame_rate) = self.frame_rate else { return };
        let mut text = [b' '; 16];
        write!(&mut text[..], "{} FPS", frame_rate.round() as u32)
            .expect("a `u32` and the suffix fit in 16 bytes");
        // The top byte of a window pixel must be zero, hence alpha 0. The black drop shadow keeps
        // the text legible on a white background.
        for (color, offset) in [(Color::BLACK, scale.div_ceil(2)), (Color::WHITE, 0)] {
            for (char_index, &character) in (0..).zip(&text) {
                for bit in (0..15).filter(|bit| glyph_bitmap(character) >> (14 - bit) & 1 == 1) {
                    let [x, y] = [4 * char_index + bit % 3, bit / 3]
                        .map(|cell| ((cell + 2) * scale + offset) as i32);
                    canvas.clipped(Rect::from_size(x, y, scale, scale)).fill(color.with_alpha(0));
                }
            }
        }
    }
}

/// Returns the 3x5 bitmap of `character`: one octal digit per row, top row first.
fn glyph_bitmap(character: u8) -> u32 {
    const DIGITS: [u32; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
    match character {
        b'0'..=b'9' => DIGITS[usize::from(character - b'0')],
        b'F' => 0o74644,
        b'P' => 0o65644,
        b'S' => 0o34216,
        _ => 0,
    }
}
