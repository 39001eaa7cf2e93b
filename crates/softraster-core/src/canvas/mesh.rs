//! Indexed 2D triangle meshes, as produced by immediate-mode GUIs.

use std::borrow::Cow;
use std::cell::Cell;

use super::triangles::TrianglePrimitive;
use super::{Canvas, Primitive};
use crate::paint::TexturedTriangleSource;
use crate::raster::triangle::{Triangle, snap_to_subpixel};
use crate::{Color, Error, Position, Rect, Texture};

/// A vertex of a [`Mesh2D`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex2D {
    /// The position in pixels.
    pub position: [f64; 2],
    /// The texture coordinates, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub uv: [f64; 2],
    /// The vertex color, which multiplies the texture. White by default.
    pub color: Color,
}

impl Vertex2D {
    /// Creates a white vertex at `position`.
    pub fn new(position: impl Position) -> Self {
        Self { position: position.xy(), ..Self::default() }
    }

    /// Sets the texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: impl Position) -> Self {
        Self { uv: uv.xy(), ..self }
    }

    /// Sets the vertex color.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// An indexed triangle mesh with an optional texture. It borrows slices or owns `Vec`s.
///
/// Rasterization is watertight: a translucent mesh has a uniform color across shared edges, with or
/// without anti-aliasing.
///
/// ```
/// use softraster::{Color, Image, Mesh2D, Vertex2D};
///
/// let mut texture = Image::new(2, 2)?;
/// texture[(1, 0)] = Color::GREEN;
/// let uvs = [(0, 0), (1, 0), (1, 1), (0, 1)];
/// let vertices = uvs.map(|(u, v)| Vertex2D::new((8 * u, 8 * v)).with_uv((u, v)));
/// let quad = Mesh2D::new(&vertices[..], &[0, 1, 2, 0, 2, 3][..])?.with_texture(&texture);
///
/// let mut image = Image::new(8, 8)?;
/// image.canvas().draw_mesh(&quad);
/// assert_eq!(image[(7, 0)], Color::GREEN);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh2D<'a> {
    vertices: Cow<'a, [Vertex2D]>,
    /// Three indices per triangle, all less than `vertices.len()`.
    indices: Cow<'a, [u32]>,
    texture: Option<Texture<'a>>,
    smooth: bool,
}

impl<'a> Mesh2D<'a> {
    /// Creates an aliased, untextured mesh. Every three `indices` form a triangle of either winding
    /// order.
    ///
    /// # Errors
    /// Fails if an index is out of range, or the number of indices is not a multiple of three.
    pub fn new(
        vertices: impl Into<Cow<'a, [Vertex2D]>>,
        indices: impl Into<Cow<'a, [u32]>>,
    ) -> Result<Self, Error> {
        let (vertices, indices) = (vertices.into(), indices.into());
        if !indices.len().is_multiple_of(3) {
            return Err(Error::Mesh(format!(
                "index count {} is not a multiple of 3",
                indices.len()
            )));
        }
        if let Some(index) =
            indices.iter().copied().max().filter(|&index| index as usize >= vertices.len())
        {
            return Err(Error::Mesh(format!(
                "index {index} is out of range for {} vertices",
                vertices.len()
            )));
        }
        Ok(Self { vertices, indices, texture: None, smooth: false })
    }

    /// Sets the texture.
    #[must_use]
    pub fn with_texture(self, texture: impl Into<Texture<'a>>) -> Self {
        Self { texture: Some(texture.into()), ..self }
    }

    /// Enables anti-aliasing by 8x supersampling, which leaves no seams and takes more than eight
    /// times as long.
    #[must_use]
    pub fn smooth(self) -> Self {
        Self { smooth: true, ..self }
    }

    /// Returns the vertices for modification.
    pub fn vertices_mut(&mut self) -> &mut [Vertex2D] {
        self.vertices.to_mut()
    }

    fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Returns the positions of a triangle translated by `offset`, and its vertices.
    #[inline(always)]
    fn triangle_vertices(
        &self,
        triangle: usize,
        offset: [f64; 2],
    ) -> ([[f64; 2]; 3], [&Vertex2D; 3]) {
        let vertices =
            self.indices.as_chunks::<3>().0[triangle].map(|index| &self.vertices[index as usize]);
        (
            vertices.map(|vertex| [vertex.position[0] + offset[0], vertex.position[1] + offset[1]]),
            vertices,
        )
    }

    /// Returns pixel bounds that contain a triangle at every sample offset.
    fn triangle_bounds(&self, triangle: usize) -> Rect {
        super::shapes::shape_bounds(&self.triangle_vertices(triangle, [0.0; 2]).0, None, None)
    }

    /// Returns conservative pixel bounds of the mesh.
    pub(crate) fn bounds(&self) -> Rect {
        let finite_positions = self
            .vertices
            .iter()
            .map(|vertex| vertex.position)
            .filter(|&position| crate::position::is_finite(position));
        let (min, max) = finite_positions
            .fold(([f64::MAX; 2], [f64::MIN; 2]), |(min, max), [x, y]| {
                ([min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)])
            });
        Rect::from_rounded_out(min, max)
    }
}

thread_local! {
    /// Scratch buffer for the indices of the triangles that overlap the strip being supersampled.
    static STRIP_TRIANGLES: Cell<Vec<usize>> = const { Cell::new(Vec::new()) };
}

impl Canvas<'_> {
    /// Draws the triangles of `mesh` in order, with the rasterization rule of
    /// [`fill_triangle`](Self::fill_triangle).
    pub fn draw_mesh(&mut self, mesh: &Mesh2D<'_>) {
        if mesh.texture.as_ref().is_some_and(Texture::is_empty) {
            return;
        }
        if !mesh.smooth {
            return self.draw_mesh_triangles(mesh, mesh.triangle_count(), &|index| index, [0.0; 2]);
        }
        let mut canvas = self.clipped(mesh.bounds());
        canvas.draw_parallel(
            canvas.clip.rows(),
            300 * mesh.triangle_count() as u64 + 4 * canvas.clip.area(),
            |band| {
                let mut strip_triangles = STRIP_TRIANGLES.take();
                for strip in band.supersample_strips() {
                    strip_triangles.clear();
                    strip_triangles.extend((0..mesh.triangle_count()).filter(|&triangle| {
                        let [first, last] = TrianglePrimitive::new(
                            mesh.triangle_vertices(triangle, [0.0; 2]).0,
                            [Color::WHITE; 3],
                        )
                        .inclusive_rows();
                        first <= strip.bottom && last >= strip.top - 1
                    }));
                    band.clipped(strip).supersample(&|sample_canvas, offset| {
                        sample_canvas.draw_mesh_triangles(
                            mesh,
                            strip_triangles.len(),
                            &|i| strip_triangles[i],
                            offset,
                        )
                    });
                }
                STRIP_TRIANGLES.set(strip_triangles);
            },
        );
    }

    /// Draws the triangles `triangle_index(0)` to `triangle_index(count - 1)`, translated by
    /// `offset`.
    #[inline]
    fn draw_mesh_triangles(
        &mut self,
        mesh: &Mesh2D<'_>,
        count: usize,
        triangle_index: &(dyn Fn(usize) -> usize + Sync),
        offset: [f64; 2],
    ) {
        let Some(texture) = &mesh.texture else {
            return self.draw_primitive_source(count, move |i: usize| {
                let (positions, vertices) = mesh.triangle_vertices(triangle_index(i), offset);
                TrianglePrimitive::new(positions, vertices.map(|vertex| vertex.color))
            });
        };
        self.draw_bounded(
            &vec![(); count],
            200,
            |i| mesh.triangle_bounds(triangle_index(i)),
            |i, clipped| {
                let (positions, vertices) = mesh.triangle_vertices(triangle_index(i), offset);
                let triangle = Triangle::new(positions);
                let source = TexturedTriangleSource::new(
                    positions.map(snap_to_subpixel),
                    vertices.map(|vertex| vertex.color.to_packed_rgba()),
                    vertices.map(|vertex| vertex.uv),
                    texture,
                );
                clipped.draw_area_with_source(&triangle, source, 8);
            },
        );
    }
}
