//! Seeded random input data for a 2D workload.

use fastrand::Rng;

use crate::{Distribution, DrawKind, HEIGHT, WIDTH, Workload};

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

pub struct Input {
    pub workload: Workload,
    /// The vertices of all items. Aliased points and lines have vertices at pixel centers.
    pub points: Vec<[f32; 2]>,
    /// The integer coordinates of the pixel that contains each element of `points`.
    pub pixels: Vec<[i32; 2]>,
    /// One color per item, except one per vertex for `Gouraud` and a single color for `Polyline`
    /// and `Text`.
    pub colors: Vec<Rgba>,
    /// The image for `Sprites`: opaque at the center, with alpha decreasing toward the corners.
    pub sprite: Vec<Rgba>,
    /// The strings for `Text`, all distinct.
    pub labels: Vec<String>,
}

impl Input {
    pub fn new(workload: Workload, seed: u64) -> Self {
        Self::with_screen_size([WIDTH, HEIGHT], workload, seed)
    }

    /// Generates the input for a screen of `screen_size` pixels.
    pub fn with_screen_size(screen_size: [usize; 2], workload: Workload, seed: u64) -> Self {
        let Workload { kind, count, size, .. } = workload;
        let mut rng = Rng::with_seed(seed);
        let exact_vertices =
            generate_vertices(screen_size.map(|extent| extent as f64), workload, &mut rng);
        let snap_to_pixel_center = !workload.anti_aliased
            && matches!(kind, DrawKind::Points | DrawKind::Lines | DrawKind::Polyline);
        let snap =
            |value: f64| if snap_to_pixel_center { value.floor() + 0.5 } else { value } as f32;

        let color_count = match kind {
            DrawKind::Polyline | DrawKind::Text => 1,
            DrawKind::Gouraud => 3 * count,
            _ => count,
        };
        let alpha = if workload.translucent { 128 } else { 255 };
        let colors =
            (0..color_count).map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), alpha]).collect();

        let texel = |i: u32| {
            let (x, y, center) = (i % size, i / size, (size - 1) as f32 / 2.0);
            let radius = (x as f32 - center).hypot(y as f32 - center);
            [(4 * x) as u8, (4 * y) as u8, 200, (8.0 * (40.0 - radius)) as u8]
        };
        let label = |i: usize| {
            let word: String = (0..rng.usize(3..10)).map(|_| rng.lowercase()).collect();
            format!("{}{word} {i}", rng.uppercase())
        };
        Self {
            workload,
            points: exact_vertices.iter().map(|point| point.map(snap)).collect(),
            pixels: exact_vertices
                .iter()
                .map(|point| point.map(|value| value.floor() as i32))
                .collect(),
            colors,
            sprite: (0..if kind == DrawKind::Sprites { size * size } else { 0 })
                .map(texel)
                .collect(),
            labels: (0..if kind == DrawKind::Text { count } else { 0 }).map(label).collect(),
        }
    }

    /// Iterates over the items as `N` vertices and a color.
    pub fn items<const N: usize>(&self) -> impl Iterator<Item = ([[f32; 2]; N], Rgba)> {
        self.points.as_chunks().0.iter().copied().zip(self.colors.iter().copied())
    }

    /// Iterates over the items as `N` integer pixel coordinates and a color.
    pub fn pixel_items<const N: usize>(&self) -> impl Iterator<Item = ([[i32; 2]; N], Rgba)> {
        self.pixels.as_chunks().0.iter().copied().zip(self.colors.iter().copied())
    }

    pub fn premultiplied_sprite(&self) -> Vec<Rgba> {
        let multiply =
            |channel: u8, a: u8| (f32::from(channel) * f32::from(a) / 255.0).round() as u8;
        self.sprite
            .iter()
            .map(|&[r, g, b, a]| [multiply(r, a), multiply(g, a), multiply(b, a), a])
            .collect()
    }
}

fn generate_vertices(screen_size: [f64; 2], workload: Workload, rng: &mut Rng) -> Vec<[f64; 2]> {
    let vertices_per_item = match workload.kind {
        DrawKind::Lines | DrawKind::WideLines => 2,
        DrawKind::Triangles | DrawKind::Gouraud => 3,
        DrawKind::Polygons => 10,
        _ => 1,
    };
    let mut random_range = |low: f64, high: f64| low + (high - low) * rng.f64();
    let mut walk_y = screen_size[1] / 2.0;
    let mut vertices = Vec::with_capacity(workload.count * vertices_per_item);
    for item in 0..workload.count {
        let anchor = match workload.distribution {
            Distribution::MaxDelta(max_delta) => {
                screen_size.map(|extent| random_range(max_delta, extent - max_delta))
            }
            Distribution::Square(size) => {
                screen_size.map(|extent| random_range(0.0, extent - size))
            }
            Distribution::Inset(start_margin, end_margin) => {
                screen_size.map(|extent| random_range(start_margin, extent - end_margin))
            }
            Distribution::Screen | Distribution::Oversized | Distribution::RandomWalk => [0.0; 2],
        };
        vertices.extend((0..vertices_per_item).map(|vertex| match workload.distribution {
            Distribution::Screen => screen_size.map(|extent| random_range(0.0, extent)),
            Distribution::Oversized => screen_size.map(|extent| extent * random_range(-4.5, 5.5)),
            Distribution::MaxDelta(max_delta) if vertex > 0 => {
                anchor.map(|origin| origin + random_range(-max_delta, max_delta))
            }
            Distribution::Square(size) => anchor.map(|origin| origin + random_range(0.0, size)),
            Distribution::MaxDelta(_) | Distribution::Inset(..) => anchor,
            Distribution::RandomWalk => {
                walk_y = (walk_y + random_range(-1.0, 1.0)).clamp(16.0, screen_size[1] - 16.0);
                [
                    screen_size[0] * item as f64 / workload.count as f64,
                    walk_y + random_range(-8.0, 8.0),
                ]
            }
        }));
    }
    vertices
}
