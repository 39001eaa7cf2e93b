//! The window settings, screenshots and status text that all viewers share.

use std::fs::{self, File};
use std::io::ErrorKind;

use anyhow::{Context, Result};
use softraster::{Align, Anchor, App, Canvas, Error, Image, Theme, kurbo};

use crate::terminal;

/// The settings of a viewer's window.
pub(crate) fn create_app(size: (u32, u32), theme: &Theme) -> App {
    let app = App::new().size(size.0, size.1).background(theme.background);
    app.resizable(true).show_fps(false).frame_rate(60)
}

/// Saves `image` in the current directory under the first unused name. Prints and returns a status
/// message.
pub(crate) fn save_screenshot(image: &Image) -> String {
    let save = || -> Result<String> {
        let mut names = (1_u64..).map(|number| format!("softraster-{number}.png"));
        // Exclusive creation reserves the name against another viewer.
        let (name, reservation) = loop {
            let name = names.next().expect("the range is unbounded");
            match File::create_new(&name) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                reservation => break (name, reservation.map(drop)),
            }
        };
        let saved = reservation
            .map_err(Error::from)
            .and_then(|()| image.save_png(&name).inspect_err(|_| _ = fs::remove_file(&name)));
        saved.with_context(|| format!("{name}: cannot write"))?;
        Ok(name)
    };
    let line = save().map_or_else(|error| format!("{error:#}"), |name| format!("saved {name}"));
    terminal::print_line(&line);
    line
}

/// Draws `text` on a translucent backdrop at the bottom edge of the canvas.
pub(crate) fn draw_note(canvas: &mut Canvas<'_>, theme: &Theme, text: &str, align: Align) {
    const PADDING: f64 = 4.0;
    let style = theme.text_style(12.0).with_anchor(Anchor::Bottom);
    let (size, bottom) = (style.measure(text), f64::from(canvas.height()));
    let free_width = f64::from(canvas.width()) - size.width - 2.0 * PADDING;
    let left = match align {
        Align::Left => 0.0,
        Align::Center => 0.5 * free_width,
        Align::Right => free_width,
    };
    let backdrop =
        kurbo::Rect::new(left, bottom - size.height, left + size.width + 2.0 * PADDING, bottom);
    canvas.fill_shape(backdrop.round(), theme.background.with_alpha(224));
    canvas.draw_text(text, (left + PADDING, bottom), &style);
}
