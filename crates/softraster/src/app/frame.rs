//! The per-frame state that the frame loop exposes to an application.

use std::time::Duration;

use super::input::Input;
use super::settings::App;
use crate::{Color, Scene};

/// The scene, input, timing and settings of a running [`Application`](crate::Application).
#[derive(Debug)]
pub struct Frame {
    /// The scene that is drawn after each update.
    pub scene: Scene,
    pub(super) settings: App,
    pub(super) input: Input,
    pub(super) number: u64,
    pub(super) time: f64,
    pub(super) delta: f64,
    pub(super) stopped: bool,
    pub(super) idle: bool,
}

impl Frame {
    pub(super) fn new(settings: App) -> Self {
        let (scene, input) = Default::default();
        Self {
            scene,
            settings,
            input,
            number: 0,
            time: 0.0,
            delta: 0.0,
            stopped: false,
            idle: false,
        }
    }

    /// Returns the keyboard and mouse state.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Returns the frame number, starting at 1. Returns 0 during `initialize`.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Returns the time since the previous frame, in seconds.
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// Returns the sum of all frame deltas so far, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Returns the image width in pixels.
    pub fn width(&self) -> u32 {
        self.settings.size.0
    }

    /// Returns the image height in pixels.
    pub fn height(&self) -> u32 {
        self.settings.size.1
    }

    /// Stops the frame loop after this frame.
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    /// Suspends a window's frame loop after this frame, until an input or resize event arrives.
    /// [`time`](Self::time) does not advance while the loop is suspended.
    pub fn wait_for_input(&mut self) {
        self.idle = true;
    }

    /// Sets the window title.
    pub fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.settings.title);
    }

    /// Sets the clear color of each frame.
    pub fn set_background(&mut self, background: Color) {
        self.settings.background = background;
    }

    /// Sets the maximum frame rate in frames per second; 0 is uncapped.
    pub fn set_frame_rate(&mut self, rate: impl Into<f64>) {
        self.settings.frame_rate = rate.into();
    }

    /// Shows or hides the window's FPS overlay.
    pub fn set_show_fps(&mut self, show_fps: bool) {
        self.settings.show_fps = show_fps;
    }

    /// Returns the target frame duration in seconds, or `None` if the frame rate is uncapped.
    pub(super) fn period(&self) -> Option<f64> {
        // Limits the period, so that adding the period to an `Instant` cannot overflow.
        const MAX_PERIOD: f64 = Duration::from_hours(24).as_secs_f64();
        let rate = self.settings.frame_rate;
        (rate > 0.0).then(|| rate.recip().min(MAX_PERIOD))
    }
}
