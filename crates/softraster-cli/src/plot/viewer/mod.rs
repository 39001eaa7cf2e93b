//! The interactive viewer for plots.
//!
//! A worker thread draws the data. Until the worker finishes, each frame reprojects the previous
//! result to the current viewport, so the frame rate is independent of the amount of data.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;
use softraster::{Align, Application, BlendMode, Canvas, Filter, Frame, Image, Key, Texture};
use softraster_plot::{Layout, Legend, Plot, PlotOptions, Viewport};

use super::{PlotArgs, create_cleared_image, load_plot};
use crate::common_args::CommonOptions;
use crate::input::Input;
use crate::window::{draw_note, save_screenshot};

/// The bytes of parsed rows to keep in memory. Every redraw reads all rows, so the budget is large.
const MEMORY_BUDGET: usize = 2 << 30;
/// How long a frame waits for the worker before it reprojects the previous result.
const REDRAW_TIMEOUT: Duration = Duration::from_millis(8);
const ZOOM_PER_NOTCH: f64 = 1.25;
/// The speed of panning with the arrow keys, in pixels per second.
const PAN_SPEED: f64 = 600.0;
const HELP: &str = "drag: pan   wheel: zoom   R: reset   S: screenshot   Esc: close";

#[derive(Clone, Copy, PartialEq)]
struct DrawRequest {
    size: (u32, u32),
    viewport: Viewport,
}

/// The data drawn on the background, without annotations.
struct DataImage {
    image: Image,
    viewport: Viewport,
    legend: Option<Legend>,
}

fn draw_data_image(plot: &Plot, DrawRequest { size, viewport }: DrawRequest) -> Result<DataImage> {
    let mut image = create_cleared_image(size, plot.options().theme.background)?;
    let legend = plot.draw_data(&mut image.canvas(), &viewport)?;
    Ok(DataImage { image, viewport, legend })
}

pub(crate) struct Viewer {
    plot: Arc<Plot>,
    size: (u32, u32),
    /// The layout that `softraster render` uses at `size`.
    home_layout: Layout,
    /// The viewport after panning or zooming; `None` in the home view.
    user_viewport: Option<Viewport>,
    /// The worker's most recent result.
    data_image: DataImage,
    request_sender: Sender<DrawRequest>,
    result_receiver: Receiver<Result<DataImage>>,
    last_request: DrawRequest,
    /// Whether the result of `last_request` has not been received yet.
    is_request_pending: bool,
    /// Displayed until the next pan or zoom.
    status_text: Option<String>,
}

impl Viewer {
    pub(crate) fn new(inputs: &[Input], common: &CommonOptions, args: &PlotArgs) -> Result<Self> {
        let (options, size) = (args.to_options(common), common.size);
        let options = PlotOptions { memory_budget: MEMORY_BUDGET, ..options };
        let plot = Arc::new(load_plot(inputs, &options)?);
        let home_layout = plot.layout(size);
        let first_request = DrawRequest { size, viewport: *home_layout.viewport() };
        let data_image = draw_data_image(&plot, first_request)?;

        let (request_sender, request_receiver) = mpsc::channel();
        let (result_sender, result_receiver) = mpsc::channel();
        let worker_plot = Arc::clone(&plot);
        std::thread::spawn(move || {
            let mut results =
                request_receiver.iter().map(|request| draw_data_image(&worker_plot, request));
            results.try_for_each(|result| result_sender.send(result).ok())
        });
        Ok(Self {
            plot,
            size,
            home_layout,
            user_viewport: None,
            data_image,
            request_sender,
            result_receiver,
            last_request: first_request,
            is_request_pending: false,
            status_text: Some(HELP.to_owned()),
        })
    }

    fn current_layout(&self) -> Layout {
        match self.user_viewport {
            Some(viewport) => self.home_layout.with_viewport(viewport),
            None => self.home_layout.clone(),
        }
    }

    /// The center of the area that is available to the data, in pixels.
    fn view_center(&self) -> [f64; 2] {
        let area = self.home_layout.available_area();
        [area.left.midpoint(area.right), area.top.midpoint(area.bottom)].map(f64::from)
    }

    /// Recomputes the home layout. A panned or zoomed view retains its scale and its center.
    fn resize(&mut self, size: (u32, u32)) {
        let old_center = self.view_center();
        (self.size, self.home_layout) = (size, self.plot.layout(size));
        let new_center = self.view_center();
        let offset = [0, 1].map(|axis| new_center[axis] - old_center[axis]);
        self.user_viewport = self.user_viewport.map(|viewport| viewport.panned(offset));
    }

    /// Applies pan, zoom and reset input. Returns whether an arrow key is still panning.
    fn handle_pan_zoom(&mut self, input: &softraster::Input, delta_seconds: f64) -> bool {
        let key_value = |key: Key| f64::from(input.is_down(key) || input.was_pressed(key));
        let direction = [
            key_value(Key::Left) - key_value(Key::Right),
            key_value(Key::Up) - key_value(Key::Down),
        ];
        let is_dragging = [Key::MouseLeft, Key::MouseMiddle]
            .into_iter()
            .any(|key| (input.is_down(key) || input.was_released(key)) && !input.was_pressed(key));
        let drag = if is_dragging { input.pointer_motion() } else { [0.0; 2] };
        let key_distance = PAN_SPEED * delta_seconds.max(1.0 / 60.0);
        let pan = [0, 1].map(|axis| drag[axis] + direction[axis] * key_distance);

        let count_typed = |characters: &[char]| input.text().matches(characters).count() as f64;
        let notches = input.wheel()[1] + count_typed(&['+', '=']) - count_typed(&['-']);
        if pan != [0.0; 2] || notches != 0.0 {
            // Without a fixed aspect ratio, Control locks x and Shift locks y during a wheel zoom.
            let can_lock_axis = !self.plot.has_fixed_aspect_ratio() && input.wheel()[1] != 0.0;
            let factors = [Key::Control, Key::Shift].map(|lock_key| {
                let is_locked = can_lock_axis && input.is_down(lock_key);
                if is_locked { 1.0 } else { libm::pow(ZOOM_PER_NOTCH, notches) }
            });
            let pivot = input.pointer().unwrap_or(self.view_center());
            let viewport = self.user_viewport.unwrap_or(*self.home_layout.viewport());
            self.user_viewport = Some(viewport.panned(pan).zoomed(factors, pivot));
            self.status_text = None;
        }
        if input.was_pressed('r') || input.was_pressed(Key::Home) {
            (self.user_viewport, self.status_text) = (None, None);
        }
        direction != [0.0; 2]
    }

    /// Requests a redraw if the view has changed, and waits up to `timeout` for each pending
    /// result. Returns whether the request for the current view has completed.
    fn update_data_image(&mut self, timeout: Duration) -> bool {
        let request = DrawRequest { size: self.size, viewport: *self.current_layout().viewport() };
        loop {
            if self.is_request_pending {
                match self.result_receiver.recv_timeout(timeout) {
                    Ok(Ok(data_image)) => self.data_image = data_image,
                    Ok(Err(error)) => self.status_text = Some(format!("{error:#}")),
                    Err(_) => return false,
                }
                self.is_request_pending = false;
            }
            if self.last_request == request {
                return true;
            }
            (self.last_request, self.is_request_pending) = (request, true);
            self.request_sender.send(request).expect("the worker runs until the viewer is dropped");
        }
    }

    /// Saves the current view, and returns the status text that reports the result.
    fn take_screenshot(&mut self) -> String {
        self.update_data_image(Duration::MAX);
        let (mut image, legend) = (self.data_image.image.clone(), self.data_image.legend.as_ref());
        self.plot.annotate(&mut image.canvas(), &self.current_layout(), legend);
        save_screenshot(&image)
    }

    fn format_pointer_coordinates(&self, viewport: &Viewport, pointer: [f64; 2]) -> String {
        self.plot.format_coordinates(viewport, pointer).join(",  ")
    }
}

impl Application for Viewer {
    fn update(&mut self, frame: &mut Frame, delta_seconds: f64) {
        if self.size != (frame.width(), frame.height()) {
            self.resize((frame.width(), frame.height()));
        }
        let input = frame.input();
        let is_panning = self.handle_pan_zoom(input, delta_seconds);
        if input.was_pressed('s') {
            self.status_text = Some(self.take_screenshot());
        }
        if input.was_pressed('h') || input.was_pressed(Key::F(1)) {
            self.status_text = self.status_text.is_none().then(|| HELP.to_owned());
        }
        if input.was_pressed(Key::Escape) || input.was_pressed('q') {
            frame.stop();
        }
        if self.update_data_image(REDRAW_TIMEOUT) && !is_panning {
            frame.wait_for_input();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let (layout, data_image) = (self.current_layout(), &self.data_image);
        let (viewport, theme) = (layout.viewport(), &self.plot.options().theme);
        let texture = Texture::from(&data_image.image).with_filter(Filter::Nearest);
        canvas
            .clipped(viewport.plot_area())
            .blended(BlendMode::Replace)
            .draw_image_transformed(texture, data_image.viewport.transform_to(viewport));

        self.plot.annotate(canvas, &layout, data_image.legend.as_ref());
        if let Some(text) = &self.status_text {
            draw_note(canvas, theme, text, Align::Left);
        }
        if let Some(pointer) = frame.input().pointer().filter(|&pointer| viewport.contains(pointer))
        {
            let text = self.format_pointer_coordinates(viewport, pointer);
            draw_note(canvas, theme, &text, Align::Right);
        }
    }
}
