//! Benchmark inputs and the timing loop of a backend process.

pub mod backend;
mod input;
pub mod scenes;

pub use input::{Input, Rgba};

pub const WIDTH: usize = 1920;
pub const HEIGHT: usize = 1080;
/// The font of the text workloads.
pub const FONT: &[u8] = notosans::REGULAR_TTF;
/// The evenly spaced stops of the gradient workloads. The linear gradient runs from the top-left
/// corner to the bottom-right corner, and the radial gradient from the center to a radius of
/// `HEIGHT`.
pub const GRADIENT_STOPS: [Rgba; 3] = [[255, 40, 0, 255], [20, 200, 120, 255], [40, 60, 255, 255]];

/// The primitive that a workload draws. Determines the meaning of `Workload::size`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawKind {
    Clear,
    Points,
    Lines,
    Polyline,
    Triangles,
    /// Triangles with per-vertex colors.
    Gouraud,
    /// Squares of width `size`, positioned by their top-left corner.
    Rects,
    /// Disks of radius `size`.
    Circles,
    /// Polygons of 10 vertices, filled with the nonzero winding rule.
    Polygons,
    /// Lines of width `size` with round caps.
    WideLines,
    /// Copies of one translucent image of `size` x `size` pixels.
    Sprites,
    /// Labels with a font size of `size` pixels per em, positioned by their baseline origin.
    Text,
    /// Squares as in `Rects`, filled with one linear gradient.
    LinearGradient,
    /// Squares as in `Rects`, filled with one radial gradient.
    RadialGradient,
}

/// The spatial distribution of an item's vertices. Distances are in pixels.
#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    /// Uniform over the screen.
    Screen,
    /// Uniform over a rectangle of 10 times the screen's width and height, centered on the screen.
    Oversized,
    /// A random start vertex, and an end vertex offset by at most this distance on each axis.
    MaxDelta(f64),
    /// Uniform within a randomly positioned square of this width.
    Square(f64),
    /// Uniform over the screen, inset by a top and left margin and a bottom and right margin.
    Inset(f64, f64),
    /// A noisy random walk from left to right.
    RandomWalk,
}

#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub name: &'static str,
    pub kind: DrawKind,
    pub count: usize,
    pub size: u32,
    pub anti_aliased: bool,
    /// If `true`, colors have an alpha of 128.
    pub translucent: bool,
    /// The target speedup: the fastest peer's time divided by softraster's time.
    pub target_ratio: f64,
    pub distribution: Distribution,
}

impl Workload {
    const fn new(
        name: &'static str,
        target_ratio: f64,
        kind: DrawKind,
        count: usize,
        distribution: Distribution,
    ) -> Self {
        Self {
            name,
            kind,
            count,
            size: 1,
            anti_aliased: false,
            translucent: false,
            target_ratio,
            distribution,
        }
    }

    const fn with_size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    const fn anti_aliased(self) -> Self {
        Self { anti_aliased: true, ..self }
    }

    const fn translucent(self) -> Self {
        Self { translucent: true, ..self }
    }
}

#[rustfmt::skip]
pub const WORKLOADS: &[Workload] = {
    use {DrawKind::*, Distribution::*, Workload as W};
    &[
        W::new("clear",          1.0, Clear,     1,         Screen),
        W::new("points",         1.0, Points,    1_000_000, Screen),
        W::new("points-alpha",   1.5, Points,    1_000_000, Screen).translucent(),
        W::new("line-short",     3.0, Lines,     1_000_000, MaxDelta(16.)),
        W::new("line-medium",    3.0, Lines,     200_000,   MaxDelta(128.)),
        W::new("line-long",      3.0, Lines,     20_000,    Screen),
        W::new("line-clipped",   3.0, Lines,     100_000,   Oversized),
        W::new("line-series",    3.0, Polyline,  1_000_000, RandomWalk),
        W::new("aa-short",       4.0, Lines,     1_000_000, MaxDelta(16.)).anti_aliased(),
        W::new("aa-medium",      4.0, Lines,     200_000,   MaxDelta(128.)).anti_aliased(),
        W::new("aa-long",        4.0, Lines,     20_000,    Screen).anti_aliased(),
        W::new("aa-clipped",     4.0, Lines,     100_000,   Oversized).anti_aliased(),
        W::new("aa-series",      4.0, Polyline,  1_000_000, RandomWalk).anti_aliased(),
        W::new("tri-8",          6.0, Triangles, 1_000_000, Square(8.)),
        W::new("tri-32",         6.0, Triangles, 200_000,   Square(32.)),
        W::new("tri-256",        2.0, Triangles, 10_000,    Square(256.)),
        W::new("gouraud-32",     6.0, Gouraud,   200_000,   Square(32.)),
        W::new("rect-32",        1.5, Rects,     200_000,   Inset(0., 32.)).with_size(32),
        W::new("rect-256",       1.5, Rects,     10_000,    Inset(0., 256.)).with_size(256),
        W::new("rect-32-alpha",  1.5, Rects,     200_000,   Inset(0., 32.)).with_size(32).translucent(),
        W::new("rect-256-alpha", 1.5, Rects,     10_000,    Inset(0., 256.)).with_size(256).translucent(),
        W::new("circle-4",       4.0, Circles,   200_000,   Inset(4., 4.)).with_size(4).anti_aliased().translucent(),
        W::new("circle-64",      2.0, Circles,   5_000,     Inset(64., 64.)).with_size(64).anti_aliased().translucent(),
        W::new("poly-64",        2.0, Polygons,  50_000,    Square(64.)).anti_aliased().translucent(),
        W::new("poly-256",       2.0, Polygons,  5_000,     Square(256.)).anti_aliased().translucent(),
        W::new("wide-4",         2.0, WideLines, 50_000,    MaxDelta(128.)).with_size(4).anti_aliased(),
        W::new("sprite-64",      1.5, Sprites,   50_000,    Inset(0., 64.)).with_size(64),
        W::new("text-14",        1.0, Text,      10_000,    Inset(16., 160.)).with_size(14).anti_aliased(),
        W::new("text-48",        1.0, Text,      2_000,     Inset(48., 480.)).with_size(48).anti_aliased(),
        W::new("gradient-linear", 1.0, LinearGradient, 10_000, Inset(0., 128.)).with_size(128),
        W::new("gradient-radial", 1.0, RadialGradient, 10_000, Inset(0., 128.)).with_size(128),
    ]
};
