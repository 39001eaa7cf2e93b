//! A render target for scenes: an image with a clear color.

use super::container::Scene;
use crate::{Canvas, Color, Error, Image};

/// Renders scenes into an owned image over a background color, white by default.
///
/// ```
/// use softraster::{Color, Point2D, Renderer, Scene};
///
/// let mut scene = Scene::new();
/// scene.add(Point2D::new(1, 0));
/// let mut renderer = Renderer::new(2, 1)?;
/// renderer.set_background(Color::BLACK);
/// assert_eq!(renderer.render(&mut scene).pixels(), [Color::BLACK, Color::RED]);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Renderer {
    image: Image,
    background: Color,
}

impl Renderer {
    /// Creates a renderer with a `width` x `height` image, which is transparent until first
    /// cleared.
    ///
    /// # Errors
    /// Fails under the same conditions as [`Image::new`].
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self { image: Image::new(width, height)?, background: Color::WHITE })
    }

    /// Returns the clear color.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the clear color.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Fills the image with the background color.
    pub fn clear(&mut self) {
        self.image.canvas().fill(self.background);
    }

    /// Draws `scene` over the current image, without clearing.
    pub fn draw(&mut self, scene: &mut Scene) {
        scene.draw(&mut self.canvas());
    }

    /// Clears the image, draws `scene`, and returns the image.
    pub fn render(&mut self, scene: &mut Scene) -> &Image {
        self.clear();
        self.draw(scene);
        &self.image
    }

    /// Returns a canvas that draws into the image.
    pub fn canvas(&mut self) -> Canvas<'_> {
        self.image.canvas()
    }

    /// Returns the current image.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Consumes the renderer and returns its image.
    pub fn into_image(self) -> Image {
        self.image
    }
}
