//! The per-tile state that persists across tile passes, and the inputs of one pass.

use std::sync::{Mutex, MutexGuard};

use super::auxiliary::{AuxAttachments, AuxPlanes};
use super::batch::Batch;
use super::bin_entry::BinEntry;
use super::binning::Bins;
use super::framebuffer::TargetInfo;
use super::prepared_draw::PreparedDraw;
use super::tile_grid::{BLOCKS_PER_TILE, TILE_SIZE, TileGrid, locate_pixel};
use super::vertex::ShadedVertices;
use crate::Rect;
use crate::paint::Surface;
use crate::simd::*;

/// A tile's persistent buffers. Each is allocated on first use.
#[derive(Default)]
pub(super) struct Tile {
    /// Whether `depths` belongs to the current frame. Tiles are cleared lazily, when first drawn.
    pub(super) has_valid_depths: bool,
    pub(super) depths: Vec<AlignedU32x16>,
    /// With multisampling, the unresolved colors between two passes of a frame. Otherwise empty.
    pub(super) saved_colors: Vec<AlignedU32x16>,
    /// The unresolved auxiliary samples. Valid only while `saved_colors` is not empty.
    pub(super) saved_aux: AuxPlanes,
}

impl Tile {
    /// Discards the previous frame.
    pub(super) fn reset(&mut self) {
        self.has_valid_depths = false;
        self.saved_colors.clear();
    }

    /// Marks the depth buffer as valid, and returns it for the caller to initialize.
    pub(super) fn init_depths(&mut self, sample_count: usize) -> &mut [AlignedU32x16] {
        self.has_valid_depths = true;
        self.depths.resize(sample_count * BLOCKS_PER_TILE, AlignedU32x16::ZERO);
        &mut self.depths
    }

    /// The depth buffer, or an empty slice if the current frame has not initialized it.
    #[inline]
    pub(super) fn valid_depths(&self) -> &[AlignedU32x16] {
        if self.has_valid_depths { &self.depths } else { &[] }
    }

    /// The depth of the nearest sample of pixel (`x`, `y`), if the depth buffer is valid.
    #[inline]
    pub(super) fn depth_at(&self, x: i32, y: i32) -> Option<f32> {
        let sample_count = self.valid_depths().len() / BLOCKS_PER_TILE;
        let (block, lane) = locate_pixel(x, y);
        let samples = self.valid_depths()[block * sample_count..][..sample_count].iter();
        samples.map(|sample| sample.0[lane]).max().map(f32::from_bits)
    }
}

/// The inputs that all tiles share during one pass over the bins (llvmpipe's *scene*).
pub(super) struct TilePass<'a, 'target> {
    pub(super) level: Level,
    pub(super) target: TargetInfo,
    pub(super) grid: TileGrid,
    pub(super) draws: &'a [PreparedDraw<'a>],
    pub(super) batch: &'a Batch,
    pub(super) vertices: ShadedVertices<'a>,
    pub(super) job_bins: &'a [Bins],
    /// One band per row of tiles, locked only to load or resolve a tile. Empty without a canvas.
    pub(super) canvas_bands: &'a [Mutex<Surface<'target>>],
    pub(super) aux: &'a AuxAttachments<'target>,
    pub(super) clear_depth: f32,
    /// Whether this is the last pass of the frame.
    pub(super) is_last: bool,
    /// Whether tiles read the jobs' bins directly instead of concatenating them. This is possible
    /// when nothing needs entry indices: all draws are points, with no auxiliary attachment.
    pub(super) draws_bins_in_place: bool,
}

impl<'target> TilePass<'_, 'target> {
    /// Each job's bin for one tile, in draw order.
    pub(super) fn iter_bins(&self, tile_index: usize) -> impl Iterator<Item = &[BinEntry]> {
        self.job_bins.iter().map(move |bins| bins.entries(tile_index))
    }

    pub(super) fn lock_band(&self, tile_rect: Rect) -> MutexGuard<'_, Surface<'target>> {
        let band = &self.canvas_bands[(tile_rect.top / TILE_SIZE) as usize];
        band.lock().expect("copying a tile does not panic")
    }
}
