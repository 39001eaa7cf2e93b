//! A wrapper that overrides the blend mode of a scene item.

use super::drawable::{Drawable, Parallel, item_bounds};
use crate::{BlendMode, Canvas};

/// Draws the wrapped item with the blend mode `mode`.
///
/// ```
/// use softraster::{BlendMode, Blended, Color, Point2D, Renderer, Scene};
///
/// let mut scene = Scene::new();
/// scene.add(Point2D::new(0, 0));
/// scene.add(Blended { item: Point2D::new(0, 0).with_color(Color::BLUE), mode: BlendMode::Add });
/// assert_eq!(Renderer::new(1, 1)?.render(&mut scene)[(0, 0)], Color::rgb(255, 0, 255));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blended<T> {
    /// The item to draw.
    pub item: T,
    /// How the item's pixels are combined with the destination.
    pub mode: BlendMode,
}

impl<T: Drawable + Sync + 'static> Drawable for Blended<T> {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.item.draw(&mut canvas.blended(self.mode));
    }

    fn parallel() -> Option<Parallel<Self>> {
        T::parallel().map(|_| Parallel::within(|blended: &Self| item_bounds(&blended.item)))
    }
}
