//! Per-pixel aggregation of points and lines, for data too dense to draw as individual marks.

mod color_key;
mod grid;

pub use color_key::DensityScale;
pub use grid::Density;
