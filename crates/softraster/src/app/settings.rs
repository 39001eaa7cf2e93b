//! The initial settings of an application.

use crate::Color;

/// A builder for the initial settings of an [`Application`](crate::Application).
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct App {
    pub(super) size: (u32, u32),
    pub(super) title: String,
    pub(super) background: Color,
    pub(super) frame_rate: f64,
    pub(super) show_fps: bool,
    pub(super) resizable: bool,
    pub(super) pixel_scale: u32,
}

impl Default for App {
    fn default() -> Self {
        Self {
            size: (800, 600),
            title: "softraster".to_owned(),
            background: Color::BLACK,
            frame_rate: 0.0,
            show_fps: true,
            resizable: false,
            pixel_scale: 1,
        }
    }
}

impl App {
    /// Returns the default settings: 800x600 pixels, black background, uncapped frame rate, not
    /// resizable, FPS overlay on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the image size in pixels. On a HiDPI monitor, the image is upscaled by an integer
    /// factor. An image larger than the monitor is downscaled to fit.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Sets the window title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the clear color of each frame. A window composites the image over black.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets the maximum frame rate in frames per second; 0 is uncapped. In headless mode, `rate`
    /// determines the fixed time step, which is 1/60 s if uncapped.
    pub fn frame_rate(self, rate: impl Into<f64>) -> Self {
        Self { frame_rate: rate.into(), ..self }
    }

    /// Sets whether the window overlays the measured frame rate. The overlay is never drawn into
    /// the image.
    pub fn show_fps(self, show_fps: bool) -> Self {
        Self { show_fps, ..self }
    }

    /// Sets whether the user can resize the window. The image is resized with the window.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Displays each image pixel as an unfiltered `scale` x `scale` block, for pixel art.
    pub fn pixel_scale(self, scale: u32) -> Self {
        Self { pixel_scale: scale.max(1), ..self }
    }
}
