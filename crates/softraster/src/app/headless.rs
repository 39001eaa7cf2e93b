//! Runs an application without a window.

use super::application::Application;
use super::frame::Frame;
use super::input::Input;
use super::runner::Runner;
use super::settings::App;
use crate::{Error, Image};

impl App {
    /// Starts `application` without a window. Frames then run on demand with a fixed time step.
    ///
    /// # Errors
    /// Fails under the same conditions as [`Image::new`].
    pub fn headless<A: Application>(self, application: A) -> Result<Headless<A>, Error> {
        Runner::start(self, application).map(Headless)
    }
}

/// An [`Application`] that runs on demand with a fixed time step, for tests and for saving frames.
///
/// ```
/// use softraster::{App, Canvas, Color, Frame, Key};
///
/// let application = |canvas: &mut Canvas<'_>, frame: &mut Frame| {
///     if frame.input().is_down(Key::Space) {
///         canvas.fill(Color::WHITE);
///     }
/// };
/// let mut test = App::new().size(4, 4).headless(application)?;
/// assert_eq!(test.run(1)[(0, 0)], Color::BLACK);
/// test.input_mut().press(Key::Space);
/// assert_eq!(test.run(1)[(0, 0)], Color::WHITE);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Debug)]
pub struct Headless<A>(Runner<A>);

impl<A: Application> Headless<A> {
    /// Runs `frame_count` frames, or fewer if the application stops, and returns the last image.
    pub fn run(&mut self, frame_count: u64) -> &Image {
        for _ in 0..frame_count {
            if self.is_stopped() {
                break;
            }
            self.0.advance(self.0.frame.period().unwrap_or(1.0 / 60.0));
        }
        self.image()
    }

    /// Returns the image of the most recent frame.
    pub fn image(&self) -> &Image {
        self.0.renderer.image()
    }

    /// Returns the input state for the next frame, for injecting key and pointer events.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.0.frame.input
    }

    /// Resizes the image to `width` x `height`, as resizing a window would.
    ///
    /// # Errors
    /// Fails under the same conditions as [`Image::new`].
    pub fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        self.0.resize((width, height))
    }

    /// Returns the frame state, including the scene and the time.
    pub fn frame(&self) -> &Frame {
        &self.0.frame
    }

    /// Returns the application, for inspecting its state.
    pub fn application(&self) -> &A {
        &self.0.application
    }

    /// Returns whether the application has called [`Frame::stop`].
    pub fn is_stopped(&self) -> bool {
        self.0.frame.stopped
    }
}
