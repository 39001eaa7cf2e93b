//! Per-tile samples of the auxiliary attachments: float color and primitive ids.
//!
//! This is scalar code, compiled once. The SIMD kernels pass it the sample masks that survive the
//! depth and alpha tests, so neither attachment adds an instantiation of a kernel or a shader.

use std::sync::Mutex;

use glam::Vec4;

use super::framebuffer::{PrimitiveId, SliceAttachment};
use super::prepared_draw::PreparedDraw;
use super::tile_grid::{BLOCKS_PER_ROW, TILE_SIZE, locate_pixel};
use crate::simd::{AlignedU32x16, clamp_nan_to_low, iter_set_bits};
use crate::{BlendMode, Rect};

const ROW_LEN: usize = TILE_SIZE as usize;
/// The elements in a sample plane: one sample of each pixel of a tile, in row-major order.
const PLANE_LEN: usize = ROW_LEN * ROW_LEN;

/// An attachment split into one band per row of tiles. An absent attachment has no bands.
pub(super) struct Bands<'a, T> {
    bands: Vec<Mutex<&'a mut [T]>>,
    width: usize,
}

impl<'a, T: Copy + Default> Bands<'a, T> {
    pub(super) fn new(attachment: SliceAttachment<'a, T>, width: u32) -> Self {
        let (pixels, width) = (attachment.map(|(pixels, _)| pixels), width.max(1) as usize);
        let bands = pixels.unwrap_or_default().chunks_mut(ROW_LEN * width);
        Self { bands: bands.map(Mutex::new).collect(), width }
    }

    /// Visits each row of `pixels`, which lie in one tile, with its offset in a sample plane.
    fn for_each_row(&self, pixels: Rect, mut visit: impl FnMut(usize, &mut [T])) {
        let Some(band) = self.bands.get((pixels.top / TILE_SIZE) as usize) else { return };
        let mut band = band.lock().expect("copying a tile does not panic");
        let (left, len) = (pixels.left as usize, pixels.width() as usize);
        for y in pixels.rows().map(|y| y as usize % ROW_LEN) {
            visit(y * ROW_LEN + left % ROW_LEN, &mut band[y * self.width + left..][..len]);
        }
    }

    /// Copies `pixels` to each of `sample_count` planes.
    fn load(&self, pixels: Rect, planes: &mut Vec<T>, sample_count: usize) {
        let len = if self.bands.is_empty() { 0 } else { sample_count * PLANE_LEN };
        planes.resize(len, T::default());
        self.for_each_row(pixels, |offset, row| {
            for plane in planes.as_chunks_mut::<PLANE_LEN>().0 {
                plane[offset..][..row.len()].copy_from_slice(row);
            }
        });
    }

    /// Writes `pixels` back. With multisampling, `resolve` maps a pixel's offset in a plane and its
    /// four samples to one value.
    fn store(&self, pixels: Rect, planes: &[T], resolve: impl Fn(usize, [T; 4]) -> T) {
        self.for_each_row(pixels, |offset, row| match planes.as_chunks::<PLANE_LEN>().0 {
            [a, b, c, d] => {
                for (pixel, i) in row.iter_mut().zip(offset..) {
                    *pixel = resolve(i, [a[i], b[i], c[i], d[i]]);
                }
            }
            _ => row.copy_from_slice(&planes[offset..][..row.len()]),
        });
    }
}

/// The auxiliary attachments of a framebuffer, shared by all threads.
pub(super) struct AuxAttachments<'a> {
    pub(super) floats: Bands<'a, [f32; 4]>,
    pub(super) ids: Bands<'a, Option<PrimitiveId>>,
}

/// One tile's sample planes. The list of an absent attachment is empty.
#[derive(Default)]
pub(super) struct AuxPlanes {
    floats: Vec<[f32; 4]>,
    ids: Vec<Option<PrimitiveId>>,
}

impl AuxPlanes {
    /// Initializes every sample of `pixels` from the attachments.
    pub(super) fn load(&mut self, source: &AuxAttachments<'_>, pixels: Rect, sample_count: usize) {
        source.floats.load(pixels, &mut self.floats, sample_count);
        source.ids.load(pixels, &mut self.ids, sample_count);
    }

    /// Resolves `pixels` into the attachments. `depths` is the tile's depth buffer.
    pub(super) fn store(
        &self,
        target: &AuxAttachments<'_>,
        pixels: Rect,
        depths: &[AlignedU32x16],
    ) {
        target.floats.store(pixels, &self.floats, |_, samples| average_floats(samples));
        target.ids.store(pixels, &self.ids, |offset, ids| {
            let (x, y) = ((offset % ROW_LEN) as i32, (offset / ROW_LEN) as i32);
            let (block, lane) = locate_pixel(x, y);
            let depths = &depths[4 * block..][..4];
            // Samples are ordered top to bottom, and only a strictly nearer one takes over.
            let is_nearer = |p: usize, q: usize| depths[p].0[lane] > depths[q].0[lane];
            ids[(1..4).fold(0, |best, sample| if is_nearer(sample, best) { sample } else { best })]
        });
    }
}

/// The auxiliary samples of the current tile, and the per-primitive values written to them.
#[derive(Default)]
pub(super) struct AuxSamples {
    pub(super) planes: AuxPlanes,
    /// The id of each entry in the tile's bin.
    pub(super) entry_ids: Vec<PrimitiveId>,
    /// With a float attachment, the shaded color of each entry that is a point.
    pub(super) point_colors: Vec<[f32; 4]>,
}

impl AuxSamples {
    /// Writes a fragment of bin entry `entry_index` to the pixel at `lane` of `block`. Bit `lane`
    /// of `sample_masks[i]` enables sample `i`.
    #[inline]
    pub(super) fn write_fragment(
        &mut self,
        draw: &PreparedDraw<'_>,
        (block, lane): (usize, usize),
        sample_masks: [u16; 4],
        entry_index: usize,
        color: [f32; 4],
    ) {
        let (x, y) = (block % BLOCKS_PER_ROW * 4 + lane / 4, block / BLOCKS_PER_ROW * 4 + lane % 4);
        for (sample, mask) in sample_masks.into_iter().enumerate() {
            if mask >> lane & 1 == 0 {
                continue;
            }
            let offset = sample * PLANE_LEN + y * ROW_LEN + x;
            if draw.writes.floats {
                let stored = &mut self.planes.floats[offset];
                *stored = blend_floats(draw.state.blend, (*stored).into(), color.into()).into();
            }
            if draw.writes.id {
                self.planes.ids[offset] = Some(self.entry_ids[entry_index]);
            }
        }
    }

    /// Writes the point at bin entry `entry_index` to the samples of `block` in `sample_masks`.
    #[inline(never)]
    pub(super) fn write_point(
        &mut self,
        draw: &PreparedDraw<'_>,
        block: usize,
        sample_masks: [u16; 4],
        entry_index: usize,
    ) {
        let color = self.point_colors.get(entry_index).copied().unwrap_or_default();
        let lanes = sample_masks.into_iter().fold(0, |lanes, mask| lanes | mask);
        for lane in iter_set_bits(lanes.into()) {
            self.write_fragment(draw, (block, lane), sample_masks, entry_index, color);
        }
    }
}

/// The alpha of `color` as a weight in 0..=1. NaN gives 0.
fn alpha_weight(color: Vec4) -> f32 {
    clamp_nan_to_low(color.w, 0.0, 1.0)
}

/// The float counterpart of `BlendMode::blend`, on straight alpha.
fn blend_floats(mode: BlendMode, backdrop: Vec4, source: Vec4) -> Vec4 {
    let (backdrop_alpha, source_alpha) = (alpha_weight(backdrop), alpha_weight(source));
    let uncovered_alpha = backdrop_alpha * (1.0 - source_alpha);
    let (source, backdrop_weight) = match mode {
        BlendMode::Replace => return source,
        _ if source_alpha == 0.0 => return backdrop,
        BlendMode::Add => (source, backdrop_alpha),
        BlendMode::Multiply => (source.lerp(source * backdrop, backdrop_alpha), uncovered_alpha),
        _ => (source, uncovered_alpha),
    };
    let alpha = (source_alpha + backdrop_weight).min(1.0);
    ((source * source_alpha + backdrop * backdrop_weight) / alpha).with_w(alpha)
}

/// The multisample resolve: the alpha-weighted mean, so that transparent samples add no color.
/// Four identical samples resolve to exactly their value, which leaves undrawn pixels unchanged.
fn average_floats(samples: [[f32; 4]; 4]) -> [f32; 4] {
    let bits: [u128; 4] = bytemuck::cast(samples);
    if bits == [bits[0]; 4] {
        return samples[0];
    }
    let (mut sum, mut total_alpha) = (Vec4::ZERO, 0.0);
    for sample in samples.map(Vec4::from) {
        sum += sample * alpha_weight(sample);
        total_alpha += alpha_weight(sample);
    }
    if total_alpha == 0.0 {
        samples[0]
    } else {
        (sum / total_alpha).with_w(total_alpha / 4.0).into()
    }
}
