//! Rendering of tables and maps.

mod colors;
mod layout;
mod maps;
mod tables;

use softraster::{Color, Image};

/// A command that maps one unit to one pixel of a 20x20 image, with y up.
const UNIT_GRID: &str = "render - --no-axes --size 20x20 --bounds 0,0,20,20";

/// Returns the distinct colors of `image`, in order of first appearance.
fn list_distinct_colors(image: &Image) -> Vec<Color> {
    let mut visited = std::collections::HashSet::new();
    image.pixels().iter().copied().filter(|&color| visited.insert(color)).collect()
}
