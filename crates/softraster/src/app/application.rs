//! The callbacks that the frame loop invokes.

use super::frame::Frame;
use crate::Canvas;

/// A program run by an [`App`](crate::App). Each frame calls [`update`](Self::update), clears the
/// image, draws the scene, calls [`draw`](Self::draw), and presents the image.
///
/// A closure that takes a canvas and a frame implements this trait, with the closure as `draw`.
///
/// ```
/// use softraster::{App, Application, Color, Frame, Point2D};
///
/// #[derive(Default)]
/// struct Dot {
///     x: f64,
/// }
///
/// impl Application for Dot {
///     fn initialize(&mut self, frame: &mut Frame) {
///         frame.scene.add(Point2D::new(0, 10));
///     }
///
///     fn update(&mut self, frame: &mut Frame, delta: f64) {
///         self.x += 64.0 * delta;
///         frame.scene.all_mut::<Point2D>()[0].x = self.x as i32;
///     }
/// }
///
/// // Call `run` instead of `headless` to open a window.
/// let mut test = App::new().size(100, 20).frame_rate(32).headless(Dot::default())?;
/// assert_eq!(test.run(16)[(32, 10)], Color::RED);
/// # Ok::<(), softraster::Error>(())
/// ```
pub trait Application {
    /// Called once, before the first frame.
    fn initialize(&mut self, frame: &mut Frame) {
        let _ = frame;
    }

    /// Called at the start of each frame. `delta` is the time since the previous frame, in seconds.
    fn update(&mut self, frame: &mut Frame, delta: f64) {
        let _ = (frame, delta);
    }

    /// Called after the scene is drawn, to draw on top of the scene.
    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let _ = (canvas, frame);
    }
}

impl<F: FnMut(&mut Canvas<'_>, &mut Frame)> Application for F {
    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        self(canvas, frame);
    }
}
