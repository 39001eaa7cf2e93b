//! Retained-mode 2D drawing: items that persist in a scene between frames.

mod blended;
mod container;
mod draw_order;
mod drawable;
mod handle;
mod pixel_items;
mod pool;
mod pools;
mod renderer;
mod shapes;

pub use blended::Blended;
pub use container::Scene;
pub use drawable::{Drawable, Parallel};
pub use handle::Handle;
pub use pixel_items::{Line2D, Point2D, Rect2D};
pub use renderer::Renderer;
pub use shapes::*;
