//! Aliased triangles with flat or Gouraud shading.

use super::{Canvas, Colors, Primitive, impl_draw_kernels, round_to_row};
use crate::paint::VertexColorSource;
use crate::raster::Area;
use crate::raster::triangle::{Triangle, snap_to_subpixel};
use crate::simd::{Simd, call_outlined, max_select, min_select, soa_struct};
use crate::{BlendMode, Color, Position, Rect};

impl Canvas<'_> {
    /// Fills the pixels whose centers are inside a triangle, with one color or one color per
    /// vertex.
    ///
    /// Vertices snap to 1/256 pixel, and a pixel center exactly on an edge is covered only if that
    /// is a top or left edge (the top-left rule). So triangles that share an edge have no gap and
    /// no overlap. For anti-aliased triangles, see [`fill_shape`](Self::fill_shape) and
    /// [`Mesh2D`](crate::Mesh2D).
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut image = Image::new(3, 3)?;
    /// image.canvas().fill_triangle([(0, 0), (3, 0), (0, 3)], Color::RED);
    /// assert_eq!(image.pixels().iter().filter(|&&pixel| pixel == Color::RED).count(), 3);
    /// image.canvas().fill_triangle([(3, 3), (3, 0), (0, 3)], &[Color::RED, Color::GREEN, Color::BLUE]);
    /// assert_eq!(image[(1, 1)], Color::rgb(0, 128, 128));
    /// # Ok::<(), softraster::Error>(())
    /// ```
    #[track_caller]
    pub fn fill_triangle<'c>(
        &mut self,
        vertices: [impl Position; 3],
        colors: impl Into<Colors<'c>>,
    ) {
        let colors = colors.into().assert_len(3);
        self.draw_primitive(TrianglePrimitive::new(
            vertices,
            [0, 1, 2].map(|i| colors.color_at(i)),
        ));
    }

    /// Fills `triangles` in order. Equivalent to repeated [`fill_triangle`](Self::fill_triangle)
    /// calls, but faster. `colors` may also have three elements per triangle, one per vertex.
    #[track_caller]
    pub fn fill_triangles<'c>(
        &mut self,
        triangles: &[[impl Position; 3]],
        colors: impl Into<Colors<'c>>,
    ) {
        match colors.into() {
            colors @ Colors::Each(color_slice) if color_slice.len() == 3 * triangles.len() => {
                self.draw_colored_primitives(triangles, colors, |&triangle, colors| {
                    TrianglePrimitive::new(triangle, colors)
                });
            }
            colors => self.draw_colored_primitives(triangles, colors, |&triangle, [color]| {
                TrianglePrimitive::new(triangle, [color; 3])
            }),
        }
    }
}

soa_struct! {
    /// A triangle with one color per vertex.
    pub(crate) struct TrianglePrimitive {
        vertices: [[f64; 2]; 3],
        colors: [u32; 3],
    }
}

impl TrianglePrimitive {
    #[inline(always)]
    pub(crate) fn new([p, q, r]: [impl Position; 3], [first, second, third]: [Color; 3]) -> Self {
        Self {
            vertices: [p.xy(), q.xy(), r.xy()],
            colors: [first.to_packed_rgba(), second.to_packed_rgba(), third.to_packed_rgba()],
        }
    }
}

impl Primitive for TrianglePrimitive {
    type Setup = Triangle;

    #[inline(always)]
    fn inclusive_rows(&self) -> [i32; 2] {
        let [[_, p], [_, q], [_, r]] = self.vertices;
        // The 0.01-pixel margin allows for subpixel snapping.
        [
            round_to_row(min_select(min_select(p, q), r) - 0.01),
            round_to_row(max_select(max_select(p, q), r) - 0.99),
        ]
    }

    #[inline]
    fn estimate_cost(&self, clip: Rect) -> u64 {
        let [[p, _], [q, _], [r, _]] = self.vertices;
        let [first, last] = self.inclusive_rows();
        Rect::inclusive(
            min_select(min_select(p, q), r) as i32,
            first,
            max_select(max_select(p, q), r) as i32,
            last,
        )
        .estimate_cost(clip)
    }

    #[inline(always)]
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> (Triangle, bool) {
        let triangle = Triangle::new(self.vertices);
        (triangle, !triangle.bounds().intersect(clip).is_empty())
    }

    #[inline(always)]
    fn overwrites(&self, mode: BlendMode) -> bool {
        mode.overwrites(self.colors[0] & self.colors[1] & self.colors[2])
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, triangle: &Triangle, simd: S, canvas: &mut Canvas<'_>) {
        let Self { vertices: [p, q, r], colors } = *self;
        if (colors[0] == colors[1]) & (colors[0] == colors[2]) {
            triangle.rasterize(simd, canvas.clip, &mut canvas.solid_blitter(simd, colors[0]));
        } else {
            let (triangle, mut canvas) = (*triangle, canvas.blended(canvas.mode));
            call_outlined(
                simd,
                #[inline(always)]
                move || {
                    let source = VertexColorSource::new(
                        [snap_to_subpixel(p), snap_to_subpixel(q), snap_to_subpixel(r)],
                        colors,
                    );
                    triangle.rasterize(simd, canvas.clip, &mut canvas.source_blitter(simd, source));
                },
            );
        }
    }

    impl_draw_kernels!();
}
