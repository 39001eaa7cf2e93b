//! Primitive assembly: takes a tile's bin entries through clipping and setup, one chunk at a time.

use super::barycentrics::{BarycentricPlanes, BarycentricTable};
use super::bin_entry::BinEntry;
use super::clip::{clip_primitive, project};
use super::prepared_draw::{PreparedDraw, RasterPrimitive};
use super::setup::*;
use super::vertex::ShadedVertices;
use crate::shader::Vec4;
use crate::simd::*;

/// The maximum number of triangles per bin entry: the fan of a clipped polygon of 12 vertices.
const MAX_TRIANGLES_PER_ENTRY: usize = 10;

/// Consecutive entries of one draw in a tile's bin.
#[derive(Clone, Copy)]
pub(super) struct EntryRun<'a> {
    pub(super) draw: &'a PreparedDraw<'a>,
    pub(super) params: SetupParams,
    pub(super) vertices: ShadedVertices<'a>,
    pub(super) entries: &'a [BinEntry],
    /// The index of `entries[0]` in the tile's bin.
    pub(super) first_index: u32,
}

/// Up to `SOA_CHUNK_LEN` set-up triangles or hairlines, in SoA form.
pub(super) struct PrimitiveChunk {
    len: usize,
    screen: <ScreenPrimitive as Soa>::Columns,
    pub(super) triangles: <TriangleSetup as Soa>::Columns,
    pub(super) hairlines: <HairlineSetup as Soa>::Columns,
}

impl Default for PrimitiveChunk {
    fn default() -> Self {
        Self {
            len: 0,
            screen: ScreenPrimitive::ZEROS,
            triangles: TriangleSetup::ZEROS,
            hairlines: HairlineSetup::ZEROS,
        }
    }
}

impl PrimitiveChunk {
    /// Replaces the contents with as many leading entries of `run` as fit, removes those entries
    /// from `run`, and stores their barycentric planes in `table`.
    pub(super) fn refill(
        &mut self,
        level: Level,
        run: &mut EntryRun<'_>,
        table: &mut BarycentricTable,
    ) {
        self.len = 0;
        dispatch!(level, simd => while !run.entries.is_empty() && self.len + LANES <= SOA_CHUNK_LEN {
            let consumed = self.assemble_packet(simd, run, table);
            run.entries = &run.entries[consumed..];
            run.first_index += consumed as u32;
        });
        let params = run.params;
        match run.draw.primitive {
            RasterPrimitive::Hairline => dispatch!(level, _simd => {
                self.run_setup::<HairlineSetup>(params, |chunk| &mut chunk.hairlines);
            }),
            _ => dispatch!(level, _simd => {
                self.run_setup::<TriangleSetup>(params, |chunk| &mut chunk.triangles);
            }),
        }
    }

    /// The compiler auto-vectorizes these loops only if it can prove that the columns do not alias,
    /// so both are accessed through `self`, and the trip counts are constants. Setup of the stale
    /// primitives past `len` is harmless.
    #[inline(always)]
    fn run_setup<T: PrimitiveSetup>(
        &mut self,
        params: SetupParams,
        get_output: impl Fn(&mut Self) -> &mut T::Columns,
    ) {
        if self.len <= LANES {
            for i in 0..LANES {
                T::new(ScreenPrimitive::get(&self.screen, i), params).set(get_output(self), i);
            }
        } else {
            for i in 0..SOA_CHUNK_LEN {
                T::new(ScreenPrimitive::get(&self.screen, i), params).set(get_output(self), i);
            }
        }
    }

    /// The number of triangles or hairlines. The `min` removes bounds checks in callers.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.min(SOA_CHUNK_LEN)
    }

    /// The index in the tile's bin of the entry that produced primitive `index`.
    #[inline(always)]
    pub(super) fn entry_index(&self, index: usize) -> u32 {
        self.screen.entry_index[index]
    }

    /// Projects and clips up to 16 entries of `run`. Returns the number that fit in the chunk.
    #[inline(always)]
    fn assemble_packet<S: Simd>(
        &mut self,
        simd: S,
        run: &EntryRun<'_>,
        table: &mut BarycentricTable,
    ) -> usize {
        let EntryRun { draw, vertices, entries, first_index, .. } = *run;
        let (primitive, count) = (draw.primitive, entries.len().min(LANES));
        // Prefetch the next packet's positions for assembly, and its varyings for shading.
        let next_entries = &entries[count..entries.len().min(2 * LANES)];
        for array in &vertices.0[..draw.stored_slot_count()] {
            // Vertex 1 is nearly always shared with another primitive, or lies between 0 and 2.
            for &[first, _, last, _] in next_entries {
                prefetch(array, first as usize);
                prefetch(array, last as usize);
            }
        }
        let lanes = lane_indices(simd).cast_unsigned();
        let [a, b, c, _] = Vec4::gather(entries, lanes.min(count as u32 - 1)).to_bits();
        let (a, b) = (vertices.gather_positions(a), vertices.gather_positions(b));
        let is_triangle = primitive == RasterPrimitive::Triangle;
        let positions = [a, b, if is_triangle { vertices.gather_positions(c) } else { b }];
        let (mut screen, mut inside_mask) = ([[[0.0; LANES]; 3]; 3], u64::MAX);
        for (screen, position) in screen.iter_mut().zip(positions) {
            let (projected, is_inside) = project(position);
            *screen = [*projected.x.0, *projected.y.0, *projected.z.0];
            inside_mask &= is_inside.0.to_bitmask();
        }
        if draw.needs_barycentrics() {
            let first_screen = project(a).0.truncate();
            let planes =
                BarycentricPlanes::new(positions, draw, first_screen, run.params.tile_rect);
            table.store_packet(first_index, planes);
        }

        if inside_mask == 0xFFFF && !matches!(primitive, RasterPrimitive::WideLine { .. }) {
            (lanes + first_index).store_slice(&mut self.screen.entry_index[self.len..][..LANES]);
            let columns = self.screen.vertices.as_flattened_mut();
            for (column, values) in columns.iter_mut().zip(screen.as_flattened()) {
                column[self.len..][..LANES].copy_from_slice(values);
            }
            self.len += count;
            return count;
        }
        let vertex_count = if is_triangle { 3 } else { 2 };
        for (lane, entry) in entries[..count].iter().enumerate() {
            let entry_index = first_index + lane as u32;
            if self.len + MAX_TRIANGLES_PER_ENTRY > SOA_CHUNK_LEN {
                return lane;
            } else if inside_mask >> lane & 1 == 1 {
                let polygon = screen.each_ref().map(|[x, y, z]| [x[lane], y[lane], z[lane]]);
                self.push_polygon(primitive, &polygon[..vertex_count], entry_index);
            } else {
                let polygon = clip_primitive(vertices, &entry[..vertex_count]);
                self.push_polygon(primitive, polygon.vertices(), entry_index);
            }
        }
        count
    }

    /// Appends a convex polygon as a triangle fan, a hairline as itself, or a wide line as two
    /// triangles.
    #[inline(never)]
    fn push_polygon(&mut self, primitive: RasterPrimitive, polygon: &[[f32; 3]], entry_index: u32) {
        let mut push = |vertices| {
            ScreenPrimitive { vertices, entry_index }.set(&mut self.screen, self.len);
            self.len += 1;
        };
        match (primitive, polygon) {
            (RasterPrimitive::Triangle, &[first, ref rest @ ..]) => {
                rest.windows(2).for_each(|edge| push([first, edge[0], edge[1]]));
            }
            (RasterPrimitive::Hairline, &[from, to]) => push([from, to, to]),
            (RasterPrimitive::WideLine { width }, &[from, to]) => {
                expand_wide_line([from, to], width).into_iter().for_each(push);
            }
            _ => {}
        }
    }
}
