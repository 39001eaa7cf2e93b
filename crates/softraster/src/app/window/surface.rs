//! Window creation and presentation through softbuffer.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::rc::Rc;

use softraster_core::Letterbox;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use super::fps::FpsMeter;
use crate::app::settings::App;
use crate::{Canvas, ChannelOrder, Error, Image};

/// The number of frames after which an X11 surface is recreated. softbuffer 0.4.8 leaks one
/// eight-byte request sequence number per frame until its context is dropped.
const X11_SURFACE_MAX_FRAMES: u64 = 4096;

type Surface = softbuffer::Surface<Rc<Window>, Rc<Window>>;

pub(super) fn window_error(cause: impl Display) -> Error {
    let cause = cause.to_string();
    // Strip winit's "os error at FILE:LINE: " prefix, which is of no use to the user.
    let location_and_message =
        cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    Error::Window(location_and_message.map_or(&*cause, |(_, message)| message).to_owned())
}

/// An open window and its softbuffer surface.
pub(super) struct WindowSurface {
    surface: Surface,
    /// The number of frames presented on `surface`.
    presented_count: u64,
    pub(super) window: Rc<Window>,
    pub(super) size: PhysicalSize<u32>,
    /// Physical pixels per image pixel, along each axis.
    pub(super) scale: u32,
    pub(super) title: String,
}

impl WindowSurface {
    pub(super) fn open(event_loop: &ActiveEventLoop, settings: &App) -> Result<Self, Error> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let scale_factor = monitor.as_ref().map_or(1.0, MonitorHandle::scale_factor);
        let (size, scale) = compute_window_size(settings, scale_factor, monitor.as_ref());
        let mut attributes = Window::default_attributes()
            .with_title(&settings.title)
            .with_inner_size(size)
            .with_resizable(settings.resizable);
        if let Some(monitor) = monitor {
            let (monitor_origin, monitor_size) = (monitor.position(), monitor.size());
            let margin = |available: u32, used: u32| (available.saturating_sub(used) / 2) as i32;
            let (x, y) =
                (margin(monitor_size.width, size.width), margin(monitor_size.height, size.height));
            attributes = attributes
                .with_position(PhysicalPosition::new(monitor_origin.x + x, monitor_origin.y + y));
        }
        let window = Rc::new(event_loop.create_window(attributes).map_err(window_error)?);
        window.focus_window();
        Ok(Self {
            surface: create_surface(&window)?,
            presented_count: 0,
            size: window.inner_size(),
            window,
            scale,
            title: settings.title.clone(),
        })
    }

    pub(super) fn present(
        &mut self,
        image: &Image,
        fps_meter: Option<&FpsMeter>,
    ) -> Result<(), Error> {
        let PhysicalSize { width, height } = self.size;
        let Some((columns, rows)) = NonZeroU32::new(width).zip(NonZeroU32::new(height)) else {
            return Ok(());
        };
        if self.presented_count == X11_SURFACE_MAX_FRAMES && is_x11(&self.window) {
            (self.surface, self.presented_count) = (create_surface(&self.window)?, 0);
        }
        self.presented_count += 1;
        self.surface.resize(columns, rows).map_err(window_error)?;
        let mut buffer = self.surface.buffer_mut().map_err(window_error)?;
        image.present_to(&mut buffer, width);
        if let Some(fps_meter) = fps_meter {
            let bytes = bytemuck::cast_slice_mut(&mut buffer);
            let mut canvas =
                Canvas::from_bytes(bytes, width, height, 4 * width as usize, ChannelOrder::Bgra)?;
            fps_meter.draw(&mut canvas, (3.0 * self.window.scale_factor()).round() as u32);
        }
        buffer.present().map_err(window_error)
    }
}

fn create_surface(window: &Rc<Window>) -> Result<Surface, Error> {
    let context = softbuffer::Context::new(Rc::clone(window)).map_err(window_error)?;
    Surface::new(&context, Rc::clone(window)).map_err(window_error)
}

fn is_x11(window: &Window) -> bool {
    let handle = window.window_handle().map(|handle| handle.as_raw());
    matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
}

/// Returns the physical size of the window and the integer scale of the image. `scale_factor` is
/// the monitor's ratio of physical to logical pixels.
pub(super) fn compute_window_size(
    settings: &App,
    scale_factor: f64,
    monitor: Option<&MonitorHandle>,
) -> (PhysicalSize<u32>, u32) {
    let scale = settings.pixel_scale.saturating_mul((scale_factor.round() as u32).max(1));
    let max_size = monitor
        .map(MonitorHandle::size)
        .filter(|max_size| max_size.width > 0 && max_size.height > 0);
    let max_size = max_size.unwrap_or(PhysicalSize::new(Image::MAX_SIDE, Image::MAX_SIDE));
    let (width, height) = settings.size;
    let requested_size = (
        width.saturating_mul(scale).min(max_size.width),
        height.saturating_mul(scale).min(max_size.height),
    );
    let [window_width, window_height] =
        Letterbox::new(settings.size, requested_size).size.map(|dimension| dimension.max(1) as u32);
    (PhysicalSize::new(window_width, window_height), (window_width / width.max(1)).max(1))
}
