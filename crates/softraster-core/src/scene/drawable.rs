//! The [`Drawable`] trait for scene items, and the opt-in for multithreaded drawing.

use std::ops::Range;

use super::pool::{AnyPool, Pool};
use crate::{Canvas, Rect};

/// An item that can draw itself on a [`Canvas`].
///
/// A [`Scene`](crate::Scene) draws each item once per frame on the calling thread, unless the type
/// opts in to multithreading with [`parallel`](Self::parallel).
///
/// ```
/// use softraster::{Canvas, Color, Drawable, Renderer, Scene};
///
/// struct Cross(i32, i32);
///
/// impl Drawable for Cross {
///     fn draw(&self, canvas: &mut Canvas<'_>) {
///         let Cross(x, y) = *self;
///         canvas.draw_line((x - 3, y), (x + 3, y), Color::BLUE);
///         canvas.draw_line((x, y - 3), (x, y + 3), Color::BLUE);
///     }
/// }
///
/// let mut scene = Scene::new();
/// scene.add(Cross(8, 8));
/// assert_eq!(Renderer::new(16, 16)?.render(&mut scene)[(11, 8)], Color::BLUE);
/// # Ok::<(), softraster::Error>(())
/// ```
pub trait Drawable {
    /// Draws this item.
    fn draw(&self, canvas: &mut Canvas<'_>);

    /// Draws `items` in order. Override this method if a batch call produces the same pixels
    /// faster.
    fn draw_all(items: &[Self], canvas: &mut Canvas<'_>)
    where
        Self: Sized,
    {
        match Self::parallel() {
            Some(parallel) => (parallel.draw_all)(items, parallel.bounds, canvas),
            None => items.iter().for_each(|item| item.draw(canvas)),
        }
    }

    /// Returns a [`Parallel`] if items of this type may be drawn on multiple threads. The default
    /// is `None`.
    fn parallel() -> Option<Parallel<Self>>
    where
        Self: Sized,
    {
        None
    }
}

/// Opts a [`Drawable`] type in to multithreaded drawing. The built-in item types opt in.
///
/// [`Drawable::draw`] is then called once for each band of rows that an item intersects, with the
/// canvas clipped to the band. Every call must draw the same content.
///
/// ```
/// use softraster::{Canvas, Color, Drawable, Parallel, Rect};
///
/// struct Tile(Rect);
///
/// impl Drawable for Tile {
///     fn draw(&self, canvas: &mut Canvas<'_>) {
///         canvas.clipped(self.0).fill(Color::GREEN);
///     }
///
///     fn parallel() -> Option<Parallel<Self>> {
///         Some(Parallel::within(|tile| tile.0))
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Parallel<T> {
    bounds: BoundsFn<T>,
    // These two function pointers are created where `T: Sync` is known, so that code without the
    // bound can still draw in parallel.
    draw_all: fn(&[T], BoundsFn<T>, &mut Canvas<'_>),
    pub(super) new_pool: fn() -> Box<dyn DrawablePool + Sync>,
}

type BoundsFn<T> = fn(&T) -> Rect;

/// Returns the bounds that `T` declares for `item`, or [`Rect::EVERYTHING`] if `T` is not parallel.
pub(super) fn item_bounds<T: Drawable>(item: &T) -> Rect {
    T::parallel().map_or(Rect::EVERYTHING, |parallel| (parallel.bounds)(item))
}

impl<T: Drawable + Sync + 'static> Parallel<T> {
    /// Enables multithreaded drawing. `bounds` returns an item's bounding rectangle in pixels; the
    /// item is clipped to that rectangle.
    pub fn within(bounds: fn(&T) -> Rect) -> Self {
        Self {
            bounds,
            draw_all: |items, bounds, canvas| {
                canvas.draw_user_items(items, |i| bounds(&items[i]), |i, band| items[i].draw(band));
            },
            new_pool: || Box::new(Pool::<T>::default()),
        }
    }
}

/// The type-erased drawing operations of a [`Pool`] of [`Drawable`] items.
pub(super) trait DrawablePool: AnyPool {
    fn bounds(&self, index: usize) -> Rect;

    fn draw(&self, index: usize, canvas: &mut Canvas<'_>);

    fn draw_all(&self, indices: Range<usize>, canvas: &mut Canvas<'_>);
}

impl<T: Drawable + 'static> DrawablePool for Pool<T> {
    fn bounds(&self, index: usize) -> Rect {
        item_bounds(&self.items[index])
    }

    fn draw(&self, index: usize, canvas: &mut Canvas<'_>) {
        self.items[index].draw(canvas);
    }

    fn draw_all(&self, indices: Range<usize>, canvas: &mut Canvas<'_>) {
        T::draw_all(&self.items[indices], canvas);
    }
}
