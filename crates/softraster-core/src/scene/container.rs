//! The [`Scene`] container, which stores items by type and draws them in insertion order.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::draw_order::DrawOrder;
use super::drawable::Drawable;
use super::handle::{self, Handle};
use super::pool::{AnyPool, Pool};
use super::pools::Pools;
use crate::{Canvas, Rect};

/// A retained collection of [`Drawable`] items, drawn in insertion order.
///
/// Items of one type are stored contiguously, and consecutive items of one type are drawn as a
/// batch.
///
/// ```
/// use softraster::{Color, Line2D, Point2D, Renderer, Scene};
///
/// let mut scene = Scene::new();
/// let line = scene.add(Line2D::new((0, 0), (9, 0)));
/// let point = scene.add(Point2D::new(0, 5).with_color(Color::BLUE));
///
/// scene[point].x += 3;
/// scene.remove(line);
///
/// let mut renderer = Renderer::new(10, 10)?;
/// let image = renderer.render(&mut scene);
/// assert_eq!([image[(3, 5)], image[(3, 0)]], [Color::BLUE, Color::WHITE]);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Default)]
pub struct Scene {
    pools: Pools,
    clip: Option<Rect>,
    draw_order: DrawOrder,
}

impl Scene {
    /// Creates an empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `item` on top of all existing items, and returns its handle.
    pub fn add<T: Drawable + 'static>(&mut self, item: T) -> Handle<T> {
        let serial = handle::next_serial();
        Handle::new(serial, self.pools.get_or_insert().push(serial, item))
    }

    /// Returns the item for `handle`, or `None` if the item was removed or belongs to another
    /// scene.
    pub fn get<T: 'static>(&self, handle: Handle<T>) -> Option<&T> {
        let pool = self.pools.get::<T>()?;
        Some(&pool.items[handle.find_index(pool)?])
    }

    /// Returns the item for `handle` mutably, or `None` if handle refers to an item that is not in this scene.
    pub fn get_mut<T: Drawable + 'static>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let pool = self.pools.get_or_insert();
        handle.find_index(pool).map(|index| &mut pool.items[index])
    }

    /// Removes the item for `handle`, and returns whether the item was present. The item is dropped
    /// no later than the next [`draw`](Self::draw).
    pub fn remove<T: Drawable + 'static>(&mut self, handle: Handle<T>) -> bool {
        let pool = self.pools.get_or_insert();
        let Some(index) = handle.find_index(pool) else { return false };
        pool.remove(index);
        if pool.is_sparse() {
            pool.compact();
        }
        true
    }

    /// Removes the items of type `T` for which `keep` returns false.
    pub fn retain<T: Drawable + 'static>(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let pool = self.pools.get_or_insert::<T>();
        pool.compact();
        for index in 0..pool.items.len() {
            if !keep(&mut pool.items[index]) {
                pool.remove(index);
            }
        }
    }

    /// Iterates over the items of type `T` and their handles, in draw order.
    pub fn iter<T: 'static>(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        let items = self.pools.get::<T>().into_iter().flat_map(Pool::iter);
        items.map(|(serial, index, item)| (Handle::new(serial, index), item))
    }

    /// Returns the items of type `T` in draw order. This is the fastest way to update many items.
    pub fn all_mut<T: Drawable + 'static>(&mut self) -> &mut [T] {
        let pool = self.pools.get_or_insert::<T>();
        pool.compact();
        &mut pool.items
    }

    /// Returns the number of items.
    pub fn len(&self) -> usize {
        self.pools.iter().map(AnyPool::len).sum()
    }

    /// Returns whether the scene has no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes all items, retaining the allocated capacity.
    pub fn clear(&mut self) {
        self.pools.iter_mut().for_each(AnyPool::clear);
    }

    /// Clips the whole scene to `clip`. `None` disables clipping.
    pub fn set_clip(&mut self, clip: impl Into<Option<Rect>>) {
        self.clip = clip.into();
    }

    /// Draws the items in insertion order. Takes `&mut self` in order to first compact the storage
    /// of removed items.
    pub fn draw(&mut self, canvas: &mut Canvas<'_>) {
        let canvas = &mut canvas.clipped(self.clip.unwrap_or(Rect::EVERYTHING));
        self.pools.iter_mut().for_each(AnyPool::compact);
        self.draw_order.draw(&self.pools, canvas);
    }
}

impl<T: Drawable + 'static> Extend<T> for Scene {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let pool = self.pools.get_or_insert();
        for item in items {
            pool.push(handle::next_serial(), item);
        }
    }
}

/// Returns the item for a handle. Panics if the item is not in the scene; [`Scene::get`] returns
/// `None` instead.
impl<T: 'static> Index<Handle<T>> for Scene {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        self.get(handle).expect("handle refers to an item that is not in this scene")
    }
}

impl<T: Drawable + 'static> IndexMut<Handle<T>> for Scene {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.get_mut(handle).expect("handle refers to an item that is not in this scene")
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("len", &self.len()).field("clip", &self.clip).finish()
    }
}
