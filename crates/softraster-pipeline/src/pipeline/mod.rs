//! A sort-middle tiled rasterizer with a visibility buffer, one file per stage.
//!
//! 1. `batch` splits the draws into batches of bounded memory.
//! 2. `vertex` runs the vertex shaders of a batch.
//! 3. `binning` culls primitives and appends the rest, in draw order, to the bin of every tile that
//!    they may overlap.
//! 4. `worker` and `tile_renderer` draw one tile's bin:
//!    - `primitive_assembly`, `clip` and `setup` do clipping and triangle setup;
//!    - `coverage` and `points` find the covered samples;
//!    - `coverage_sink` depth-tests them, and writes the visibility buffer or queues fragments;
//!    - `fragment_queue`, `interpolate` and `barycentrics` shade and blend the fragments;
//!    - `resolve`, `auxiliary` and `depth_transfer` copy tiles from and to the `framebuffer`.
//!
//! Stages 2 to 4 each run on all threads. The tile grid is fixed to the framebuffer and no SIMD
//! lane depends on another, so neither the clip rectangle nor the thread count can change a pixel.
//!
//! Imports have no cycles. Types and constants that several stages share are in the leaf files
//! `bin_entry`, `limits`, `multisample`, `state` and `tile_grid`.

mod auxiliary;
mod barycentrics;
mod batch;
mod bin_entry;
mod binning;
mod clip;
mod coverage;
mod coverage_sink;
mod depth;
mod depth_transfer;
mod draw;
mod fragment_queue;
mod framebuffer;
mod interpolate;
mod limits;
mod multisample;
mod points;
mod prepared_draw;
mod primitive_assembly;
mod primitive_cache;
mod program;
mod resolve;
mod samples;
mod setup;
mod state;
mod tile;
mod tile_grid;
mod tile_renderer;
mod vertex;
mod worker;

use std::fmt;
use std::sync::Mutex;

use auxiliary::{AuxAttachments, Bands};
use batch::{Batch, RangeQueue};
use binning::{Binner, Bins};
use depth_transfer::{load_depths, store_depths};
pub use draw::{Draw, ErasedShader};
use framebuffer::{AttachmentMask, TargetInfo};
pub use framebuffer::{Framebuffer, LoadOp, PrimitiveId};
pub use limits::Limits;
use prepared_draw::{PreparedDraw, RasterPrimitive};
pub use state::{CullMode, DepthBias, DepthCompare, DrawState, FillMode};
use tile::{Tile, TilePass};
use tile_grid::{TILE_SIZE, TileGrid};
use vertex::{ShadedVertices, VertexStore};
use worker::{Worker, draw_tiles};

use crate::Canvas;
use crate::paint::Surface;
use crate::shader::DepthMap;
use crate::simd::clamp_nan_to_low;
use crate::threads::ExecutionContext;

/// Draws meshes with shaders on a [`Canvas`] or into a [`Framebuffer`]. A pipeline owns the depth
/// buffer and scratch memory, so reuse one across frames.
///
/// `World::draw` uses a pipeline with built-in shaders, and [`shader`](crate::shader) shows how to
/// write your own. Later 2D drawing on the canvas is not depth-tested.
#[derive(Default)]
pub struct Pipeline {
    is_multisampled: bool,
    clear_depth: f32,
    /// The depth that the last frame was cleared to: `clear_depth`, or a depth attachment's.
    frame_clear_depth: f32,
    #[doc(hidden)]
    pub limits: Limits,
    grid: TileGrid,
    tiles: Vec<Tile>,
    vertices: VertexStore,
    /// One per binning job.
    job_bins: Vec<Bins>,
    workers: Vec<Worker>,
}

impl Pipeline {
    /// A pipeline with one sample per pixel, at the pixel center.
    pub fn new() -> Self {
        Self::default()
    }

    /// A pipeline with 4x MSAA: coverage and depth have four samples per pixel, and a pixel is
    /// shaded once for each primitive that is visible in it.
    pub fn multisampled() -> Self {
        Self { is_multisampled: true, ..Self::default() }
    }

    /// Sets the depth that each frame is cleared to, clamped to 0..=1. The default is 0, the far
    /// plane.
    #[must_use]
    pub fn with_clear_depth(self, depth: f32) -> Self {
        Self { clear_depth: clamp_nan_to_low(depth, 0.0, 1.0), ..self }
    }

    /// Clears the depth buffer, and draws `draws` in order over the contents of `canvas`, inside
    /// its clip rectangle. Each draw uses the blend mode of its [`DrawState`], not that of the
    /// canvas.
    pub fn draw(&mut self, canvas: &mut Canvas<'_>, draws: &[Draw<'_>]) {
        self.render(Framebuffer::from_canvas(canvas), draws);
    }

    /// Applies the load operations of `framebuffer`, and draws `draws` in order into its
    /// attachments. [`Framebuffer`] has an example.
    pub fn render(&mut self, mut framebuffer: Framebuffer<'_>, draws: &[Draw<'_>]) {
        framebuffer.clear();
        let Framebuffer { bounds, clip, context, mut canvas, floats, depth, ids } = framebuffer;
        self.grid = TileGrid::new(bounds);
        self.tiles.resize_with(self.grid.tile_count(), Tile::default);
        self.tiles.iter_mut().for_each(Tile::reset);
        self.frame_clear_depth = self.clear_depth;
        match &depth {
            Some((_, LoadOp::Clear(clear_depth))) => self.frame_clear_depth = *clear_depth,
            Some((depths, LoadOp::Load)) => {
                let sample_count = if self.is_multisampled { 4 } else { 1 };
                load_depths(context, self.grid, &mut self.tiles, sample_count, depths);
            }
            None => {}
        }

        let attachments =
            AttachmentMask { rgba8: canvas.is_some(), floats: floats.is_some(), id: ids.is_some() };
        let target =
            TargetInfo { bounds, clip, is_multisampled: self.is_multisampled, attachments };
        let bands = canvas.as_mut().map_or_default(|(canvas, _)| split_into_bands(canvas));
        let aux = AuxAttachments {
            floats: Bands::new(floats, bounds.width()),
            ids: Bands::new(ids, bounds.width()),
        };
        self.draw_batches(context, target, &bands, &aux, draws);
        if let Some((depths, _)) = depth {
            store_depths(context, self.grid, &self.tiles, clip, depths);
        }
    }

    /// Runs vertex shading for each batch, then binning and tile rendering for each of its passes.
    fn draw_batches<'a>(
        &mut self,
        context: ExecutionContext,
        target: TargetInfo,
        canvas_bands: &[Mutex<Surface<'a>>],
        aux: &AuxAttachments<'a>,
        draws: &[Draw<'_>],
    ) {
        let prepare = |(draw, index)| PreparedDraw::new(draw, index, target);
        let draws = &Vec::from_iter(draws.iter().zip(0..).filter_map(prepare))[..];
        let (grid, limits, has_aux) = (self.grid, self.limits, target.attachments.has_aux());
        let draws_bins_in_place = !has_aux
            && draws.iter().all(|draw| matches!(draw.primitive, RasterPrimitive::Point { .. }));

        let (mut queue, mut batch) = (RangeQueue::new(draws, limits), Batch::default());
        while batch.refill(&mut queue) {
            let slot_arrays = self.vertices.shade_batch(context, draws, &batch);
            let (batch, vertices) = (&batch, ShadedVertices(&slot_arrays));
            let binner = Binner { context, limits, draws, batch, vertices, grid, has_aux };
            let mut first_primitive = 0;
            while first_primitive < batch.primitive_count() {
                let (job_bins, end) = binner.bin_pass(first_primitive, &mut self.job_bins);
                let pass = TilePass {
                    level: context.level,
                    target,
                    grid,
                    draws,
                    batch,
                    vertices,
                    job_bins,
                    canvas_bands,
                    aux,
                    clear_depth: self.frame_clear_depth,
                    is_last: end == batch.primitive_count() && queue.is_empty(),
                    draws_bins_in_place,
                };
                draw_tiles(context, &pass, &mut self.tiles, &mut self.workers);
                first_primitive = end;
            }
        }
    }

    /// The depth of pixel (`x`, `y`) after the last frame, or `None` outside the frame. With
    /// multisampling, this is the depth of the pixel's nearest sample.
    pub fn depth_at(&self, x: i32, y: i32) -> Option<f32> {
        let tile = &self.tiles[self.grid.tile_index(x, y)?];
        Some(tile.depth_at(x, y).unwrap_or(self.frame_clear_depth))
    }

    /// A copy of the last frame's depth buffer, with the value of [`depth_at`](Self::depth_at) for
    /// each pixel.
    pub fn depth_map(&self) -> DepthMap {
        let (context, bounds) = (ExecutionContext::detect(), self.grid.bounds);
        let mut values = vec![self.frame_clear_depth; bounds.area() as usize];
        store_depths(context, self.grid, &self.tiles, bounds, &mut values);
        DepthMap { size: [bounds.width(), bounds.height()], values }
    }
}

/// Splits `canvas` into one band per row of tiles, as far as the bottom of its clip rectangle.
fn split_into_bands<'a>(canvas: &'a mut Canvas<'_>) -> Vec<Mutex<Surface<'a>>> {
    let (bottom, mut rest) = (canvas.clip().bottom, canvas.surface());
    let tops = (0..bottom).step_by(TILE_SIZE as usize);
    tops.map(|top| rest.split_off_above((top + TILE_SIZE).max(rest.top)).into()).collect()
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Pipeline");
        fields.field("is_multisampled", &self.is_multisampled).finish_non_exhaustive()
    }
}
