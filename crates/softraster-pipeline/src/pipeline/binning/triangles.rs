//! Culling and binning of triangles and lines, 16 at a time. A line is binned as a degenerate
//! triangle with its second vertex repeated.

use std::ops::Range;

use super::binner::{Binner, BoundingBoxes, iter_lanes};
use super::bins::Bins;
use crate::pipeline::batch::DrawRange;
use crate::pipeline::bin_entry::BinEntry;
use crate::pipeline::clip::{clip_primitive, compute_outcodes, project};
use crate::pipeline::prepared_draw::{PreparedDraw, RasterPrimitive};
use crate::pipeline::tile_grid::TILE_SIZE;
use crate::raster::SUBPIXELS;
use crate::shader::{Float, Vec2, Vec4};
use crate::simd::*;
use crate::{Rect, Topology};

/// A primitive whose bounding box exceeds this in both width and height is binned by its edges, one
/// row of tiles at a time.
const MAX_BOX_BINNED_SIZE: u32 = TILE_SIZE as u32;

/// One vertex of each of 16 primitives.
#[derive(Clone, Copy)]
struct VertexPacket<S: Simd> {
    address: u32x16<S>,
    /// Before the perspective divide.
    position: Vec4<S>,
    /// In pixels, snapped to the subpixel grid exactly as triangle setup will snap it.
    screen: Vec2<S>,
    /// One bit per vertex that needs no clipping.
    inside_mask: u64,
}

impl Binner<'_> {
    /// Culls and bins `primitives` of `range`.
    pub(super) fn bin_triangles_or_lines(
        &self,
        range: &DrawRange,
        primitives: Range<usize>,
        bins: &mut Bins,
    ) {
        dispatch!(self.context.level, simd => for first in primitives.clone().step_by(LANES) {
            self.bin_packet(simd, range, first..primitives.end.min(first + LANES), bins);
        });
    }

    #[inline(always)]
    fn bin_packet<S: Simd>(
        &self,
        simd: S,
        range: &DrawRange,
        primitives: Range<usize>,
        bins: &mut Bins,
    ) {
        let draw = &self.draws[range.draw_index];
        let (stride, last_lane) = (draw.topology.corners(), primitives.len() as i32 - 1);
        let offsets = lane_indices(simd).min(last_lane).cast_unsigned() * stride as u32;
        let [a, b, c, _] = match draw.indices {
            Some(indices) => inline_if_wide!(
                simd,
                gather_quads(bytemuck::cast_slice(&indices[stride * primitives.start..]), offsets)
            ),
            None => {
                let first = offsets + (stride * primitives.start) as u32;
                [first, first + 1, first + 2, first]
            }
        };
        let active_mask = (1 << primitives.len()) - 1;
        let keys = self.make_entry_keys(simd, range, primitives.start, bins);
        if draw.topology == Topology::Lines {
            return inline_if_wide!(simd, self.bin_lines(range, [a, b], keys, active_mask, bins));
        }
        let vertices = [
            &self.fetch_vertex(range, a),
            &self.fetch_vertex(range, b),
            &self.fetch_vertex(range, c),
        ];
        let active_mask = active_mask & !compute_cull_mask(draw, vertices);
        if active_mask == 0 {
            return;
        }
        if draw.primitive == RasterPrimitive::Triangle {
            return inline_if_wide!(
                simd,
                self.bin_active(range, vertices, keys, active_mask, bins)
            );
        }
        // Wireframe: bin the 48 edges in triangle order, 16 at a time.
        for first_edge in [0, 16, 32] {
            let edges = lane_indices(simd).cast_unsigned() + first_edge;
            // This is `edges / 3` for values below 128.
            let triangles = (edges * 43) >> 7;
            let (a, b, c) = (permute(a, triangles), permute(b, triangles), permute(c, triangles));
            let keys = permute(keys, triangles);
            let edge_in_triangle = edges - 3 * triangles;
            let (is_first, is_second) = (edge_in_triangle.simd_eq(0), edge_in_triangle.simd_eq(1));
            let endpoints = [
                is_first.select(a, is_second.select(b, c)),
                is_first.select(b, is_second.select(c, a)),
            ];
            let is_active = ((u32x16::splat(simd, active_mask as u32) >> triangles) & 1).simd_eq(1);
            call_outlined(
                simd,
                #[inline(always)]
                || self.bin_lines(range, endpoints, keys, is_active.to_bitmask(), bins),
            );
        }
    }

    #[inline(always)]
    fn bin_lines<S: Simd>(
        &self,
        range: &DrawRange,
        [from, to]: [u32x16<S>; 2],
        keys: u32x16<S>,
        active_mask: u64,
        bins: &mut Bins,
    ) {
        let (from, to) = (self.fetch_vertex(range, from), self.fetch_vertex(range, to));
        self.bin_active(range, [&from, &to, &to], keys, active_mask, bins);
    }

    /// Gathers and projects the vertices at `indices`, relative to the first vertex of `range`.
    #[inline(always)]
    fn fetch_vertex<S: Simd>(&self, range: &DrawRange, indices: u32x16<S>) -> VertexPacket<S> {
        let address = indices + (range.offsets.packets * LANES) as u32;
        let position = self.vertices.gather_positions(address);
        let (screen, is_inside) = project(position);
        let Vec2 { x, y } = screen.truncate() * SUBPIXELS as f32;
        let subpixels = Vec2::new(Float(x.0.round_ties_even()), Float(y.0.round_ties_even()));
        let screen = subpixels * (SUBPIXELS as f32).recip();
        VertexPacket { address, position, screen, inside_mask: is_inside.0.to_bitmask() }
    }

    /// Bins the primitives in `active_mask` that may be visible. `keys` is word 3 of their entries.
    #[inline(always)]
    fn bin_active<S: Simd>(
        &self,
        range: &DrawRange,
        [a, b, c]: [&VertexPacket<S>; 3],
        keys: u32x16<S>,
        active_mask: u64,
        bins: &mut Bins,
    ) {
        let (draw, simd) = (&self.draws[range.draw_index], a.address.simd);
        let (p, q, r) = (a.screen, b.screen, c.screen);
        let (min_bias, max_bias) = (-0.5 - draw.margin, -0.5 + draw.margin);
        let (left, top) = (p.x.min(q.x).min(r.x) + min_bias, p.y.min(q.y).min(r.y) + min_bias);
        let (right, bottom) = (p.x.max(q.x).max(r.x) + max_bias, p.y.max(q.y).max(r.y) + max_bias);
        let mut edges = [a.address.cast_signed(); 4];
        for (edge, coordinate) in edges.iter_mut().zip([left, top, right, bottom]) {
            *edge = round_lanes_to_i32(coordinate.ceil().0);
        }
        let boxes = BoundingBoxes::new(self.grid, draw.clip, edges);

        let inside_mask = a.inside_mask & b.inside_mask & c.inside_mask;
        let mut visible_mask = boxes.nonempty_mask & inside_mask;
        if active_mask & !inside_mask != 0 {
            // Primitives that need clipping have no valid box. Use trivial rejection by outcodes.
            let (positions, margin) = ([a.position, b.position, c.position], draw.margin + 2.0);
            visible_mask |= !inside_mask
                & call_outlined(
                    simd,
                    #[inline(always)]
                    move || {
                        let mut common_outcodes = u32x16::splat(simd, !0);
                        for position in positions {
                            common_outcodes &= compute_outcodes(position, draw.clip, margin);
                        }
                        common_outcodes.simd_eq(0).to_bitmask()
                    },
                );
        }
        let [a, b, c, d] = interleave_quads([a.address, b.address, c.address, keys]);
        let entries: [BinEntry; LANES] = bytemuck::cast([*a, *b, *c, *d]);
        for lane in iter_lanes(active_mask & visible_mask) {
            if (inside_mask & boxes.single_tile_mask) >> lane & 1 == 1 {
                let bin = &mut bins.tiles[boxes.tile_indices[lane] as usize];
                push_with_prefetch(simd, bin, entries[lane]);
                bins.entry_count += 1;
            } else {
                let bounds = (inside_mask >> lane & 1 == 1).then(|| boxes.rect(lane));
                self.bin_multi_tile(draw, bounds, entries[lane], bins);
            }
        }
    }

    /// Bins a primitive that spans several tiles. `bounds` is `None` if it needs clipping.
    #[inline(never)]
    fn bin_multi_tile(
        &self,
        draw: &PreparedDraw<'_>,
        bounds: Option<Rect>,
        entry: BinEntry,
        bins: &mut Bins,
    ) {
        if let Some(bounds) = bounds
            && bounds.width().min(bounds.height()) <= MAX_BOX_BINNED_SIZE
        {
            return bins.push_to_tiles(self.grid, bounds, entry);
        }
        let vertex_count = if draw.primitive == RasterPrimitive::Triangle { 3 } else { 2 };
        let polygon = clip_primitive(self.vertices, &entry[..vertex_count]);
        // The line stepper runs between the pixels that contain the endpoints, so it can stray up
        // to 1.5 pixels from the exact line.
        let margin = draw.margin + 2.0;
        let ys = polygon.vertices().iter().map(|vertex| vertex[1]);
        let Some([top, bottom]) = compute_pixel_extent(ys, margin) else { return };
        let rows = Rect { top, bottom, ..draw.clip }.intersect(draw.clip);
        for top in (rows.top / TILE_SIZE * TILE_SIZE..rows.bottom).step_by(TILE_SIZE as usize) {
            let y_range = [top as f32 - margin, (top + TILE_SIZE) as f32 + margin];
            let xs = clip_edges_to_y_range(polygon.vertices(), y_range);
            if let Some([left, right]) = compute_pixel_extent(xs, margin) {
                let pixels = Rect::new(left, top, right, top + TILE_SIZE).intersect(rows);
                if !pixels.is_empty() {
                    bins.push_to_tiles(self.grid, pixels, entry);
                }
            }
        }
    }
}

/// Conservative face culling: one bit per triangle that is certainly culled. Triangle setup makes
/// the exact decision for the rest.
#[inline(always)]
fn compute_cull_mask<S: Simd>(draw: &PreparedDraw<'_>, [a, b, c]: [&VertexPacket<S>; 3]) -> u64 {
    // The differences are exact. Rounding can make the two products equal, but cannot reverse them.
    let (p, q) = (b.screen - a.screen, c.screen - a.screen);
    let inside_mask = a.inside_mask & b.inside_mask & c.inside_mask;
    let mut cull_mask =
        ((p.x * q.y - p.y * q.x) * draw.cull_sign).cmpgt(0.0).0.to_bitmask() & inside_mask;
    if draw.primitive != RasterPrimitive::Triangle {
        // Wireframe edges are binned without their triangle, so no later stage can cull it. Reject
        // non-finite triangles, and cull those that need clipping by their homogeneous determinant.
        let [p, q, r] = [a.position, b.position, c.position];
        let zeros = glam::Vec4::ZERO;
        cull_mask |= (!(p.dot(zeros) + q.dot(zeros) + r.dot(zeros)).cmpeq(0.0)).0.to_bitmask();
        let determinant = (p.x * q.y - p.y * q.x) * r.w
            + (q.x * r.y - q.y * r.x) * p.w
            + (r.x * p.y - r.y * p.x) * q.w;
        cull_mask |= (determinant * draw.cull_sign).cmpgt(0.0).0.to_bitmask() & !inside_mask;
    }
    cull_mask
}

/// The half-open pixel range that covers `coordinates` plus `margin`, or `None` if there are none.
fn compute_pixel_extent(coordinates: impl Iterator<Item = f32>, margin: f32) -> Option<[i32; 2]> {
    let ranges = coordinates.map(|coordinate| (coordinate, coordinate));
    let (min, max) = ranges.reduce(|p, q| (p.0.min(q.0), p.1.max(q.1)))?;
    Some([(min - margin) as i32, (max + margin) as i32 + 1])
}

/// Clips each edge of `polygon` to `top..=bottom`, and yields the x of the resulting endpoints.
fn clip_edges_to_y_range(
    polygon: &[[f32; 3]],
    [top, bottom]: [f32; 2],
) -> impl Iterator<Item = f32> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let edges = edges.filter(move |(p, q)| p[1].max(q[1]) >= top && p[1].min(q[1]) <= bottom);
    edges.flat_map(move |(p, q)| {
        [p, q].map(|&[x, y, _]| match clamp_nan_to_low(y, top, bottom) - y {
            0.0 => x,
            dy => x + dy / (q[1] - p[1]) * (q[0] - p[0]),
        })
    })
}
