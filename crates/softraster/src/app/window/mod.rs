//! The frame loop in a window on X11, Wayland, Windows or macOS, through winit.

mod clock;
mod events;
mod fps;
mod surface;

use std::cell::RefCell;
use std::time::Instant;

use clock::FrameClock;
use events::EventTranslator;
use fps::FpsMeter;
use softraster_core::Letterbox;
use surface::{WindowSurface, compute_window_size, window_error};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::application::Application;
use super::frame::Frame;
use super::input::Key;
use super::runner::Runner;
use super::settings::App;
use crate::{BlendMode, Canvas, Error, Image};

impl App {
    /// Runs `application` in a window until the window is closed or [`Frame::stop`] is called.
    ///
    /// Multiple windows can be opened sequentially, all from the same thread. On macOS, that thread
    /// must be the main thread.
    ///
    /// # Errors
    /// Fails if there is no display or the window cannot be created, and under the same conditions
    /// as [`Image::new`].
    pub fn run(self, application: impl Application) -> Result<(), Error> {
        run_event_loop(&mut Runner::start(self, application)?)
    }

    /// Opens a window and calls `draw` once per frame.
    ///
    /// ```no_run
    /// use softraster::{App, Color};
    ///
    /// App::new().frame_rate(60).draw(|canvas, frame| {
    ///     let pointer = frame.input().pointer().unwrap_or_default();
    ///     canvas.draw_line((400, 300), pointer, Color::GREEN);
    /// })?;
    /// # Ok::<(), softraster::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails under the same conditions as [`App::run`].
    pub fn draw(self, draw: impl FnMut(&mut Canvas<'_>, &mut Frame)) -> Result<(), Error> {
        self.run(draw)
    }
}

/// Displays `image` in a window until the window is closed or Escape is pressed. The loop sleeps
/// between input events.
///
/// # Errors
/// Fails under the same conditions as [`App::run`].
pub fn show(image: &Image) -> Result<(), Error> {
    App::new().size(image.width(), image.height()).show_fps(false).draw(|canvas, frame| {
        canvas.blended(BlendMode::Replace).shade(|x, y| image[(x, y)]);
        frame.wait_for_input();
        if frame.input().was_pressed(Key::Escape) {
            frame.stop();
        }
    })
}

fn run_event_loop(runner: &mut Runner<dyn Application + '_>) -> Result<(), Error> {
    thread_local! {
        /// winit allows one event loop per process, so later windows reuse this one.
        static EVENT_LOOP: RefCell<Option<Result<EventLoop<()>, String>>> = const { RefCell::new(None) };
    }
    EVENT_LOOP.with(|cached_loop| {
        let mut cached_loop = cached_loop
            .try_borrow_mut()
            .map_err(|_| window_error("another window is already open"))?;
        let event_loop =
            cached_loop.get_or_insert_with(create_event_loop).as_mut().map_err(window_error)?;
        let (clock, fps_meter, event_translator) = Default::default();
        let mut handler = WindowHandler {
            runner,
            surface: None,
            clock,
            fps_meter,
            event_translator,
            result: Ok(()),
        };
        event_loop.run_app_on_demand(&mut handler).map_err(window_error)?;
        handler.result
    })
}

fn create_event_loop() -> Result<EventLoop<()>, String> {
    #[allow(unused_mut, reason = "no builder option is set on macOS")]
    let mut builder = EventLoop::builder();
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        if !is_wayland && !is_set("DISPLAY") {
            return Err(
                "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".to_owned()
            );
        }
        // winit panics if libxkbcommon is missing, or on X11 if libxkbcommon-x11 is missing.
        if xkbcommon_dl::xkbcommon_option().is_none() {
            return Err("the keyboard library libxkbcommon is not installed".to_owned());
        }
        if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err("the keyboard library libxkbcommon-x11 is not installed".to_owned());
        }
        // The X11 `with_any_thread` option also applies to Wayland.
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    }
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build().map_err(|error| error.to_string())
}

struct WindowHandler<'a, 'b> {
    runner: &'a mut Runner<dyn Application + 'b>,
    surface: Option<WindowSurface>,
    clock: FrameClock,
    fps_meter: FpsMeter,
    event_translator: EventTranslator,
    result: Result<(), Error>,
}

impl WindowHandler<'_, '_> {
    /// Runs a frame if its deadline has passed, and returns how the event loop should wait for the
    /// next frame.
    fn run_frame_if_due(&mut self) -> Result<ControlFlow, Error> {
        let runner = &mut *self.runner;
        let Some(surface) = self.surface.as_mut().filter(|surface| {
            surface.size.width > 0 && surface.size.height > 0 && !runner.frame.idle
        }) else {
            self.clock = FrameClock::default();
            return Ok(ControlFlow::Wait);
        };
        let now = Instant::now();
        if let Some(deadline) =
            self.clock.next_deadline(runner.frame.period()).filter(|&deadline| deadline > now)
        {
            return Ok(ControlFlow::WaitUntil(deadline));
        }
        if runner.frame.settings.resizable {
            let to_image_pixels = |dimension: u32| (dimension / surface.scale).max(1);
            runner.resize((
                to_image_pixels(surface.size.width),
                to_image_pixels(surface.size.height),
            ))?;
        }
        runner.advance(self.clock.tick(now, runner.frame.period()));
        self.fps_meter.count_frame(now);
        if surface.title != runner.frame.settings.title {
            surface.title.clone_from(&runner.frame.settings.title);
            surface.window.set_title(&surface.title);
        }
        self.present()?;
        Ok(ControlFlow::Poll)
    }

    fn present(&mut self) -> Result<(), Error> {
        let fps_meter = self.runner.frame.settings.show_fps.then_some(&self.fps_meter);
        self.surface
            .as_mut()
            .map_or(Ok(()), |surface| surface.present(self.runner.renderer.image(), fps_meter))
    }

    fn handle_window_event(&mut self, event: WindowEvent) -> Result<(), Error> {
        let (Some(surface), frame) = (&mut self.surface, &mut self.runner.frame) else {
            return Ok(());
        };
        match event {
            WindowEvent::CloseRequested => frame.stop(),
            WindowEvent::Destroyed => (self.surface, frame.stopped) = (None, true),
            WindowEvent::RedrawRequested => return self.present(),
            WindowEvent::Resized(size) => (surface.size, frame.idle) = (size, false),
            WindowEvent::ScaleFactorChanged { scale_factor, mut inner_size_writer } => {
                let (size, scale) = compute_window_size(
                    &frame.settings,
                    scale_factor,
                    surface.window.current_monitor().as_ref(),
                );
                surface.scale = scale;
                // If the platform rejects the request, the image is letterboxed.
                _ = inner_size_writer.request_inner_size(size);
            }
            event => {
                let letterbox = Letterbox::new(frame.settings.size, surface.size.into());
                frame.idle &=
                    !self.event_translator.handle_event(&event, letterbox, &mut frame.input);
            }
        }
        Ok(())
    }

    fn stop_with_error(&mut self, error: Error) {
        self.result = Err(error);
        self.runner.frame.stop();
    }
}

impl ApplicationHandler for WindowHandler<'_, '_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match WindowSurface::open(event_loop, &self.runner.frame.settings) {
            Ok(surface) => self.surface = Some(surface),
            Err(error) => self.stop_with_error(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // Events of a previously closed window may still be queued.
        if self.surface.as_ref().is_some_and(|surface| surface.window.id() == id) {
            self.handle_window_event(event).unwrap_or_else(|error| self.stop_with_error(error));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting() {
            return;
        }
        if self.runner.frame.stopped {
            // Run one more loop iteration, so that the platform processes the window's destruction.
            event_loop.set_control_flow(ControlFlow::Poll);
            if self.surface.take().is_none() {
                event_loop.exit();
            }
            return;
        }
        let control_flow = self.run_frame_if_due().unwrap_or_else(|error| {
            self.stop_with_error(error);
            ControlFlow::Poll
        });
        event_loop.set_control_flow(control_flow);
    }
}
