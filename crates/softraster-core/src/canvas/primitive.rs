//! Fixed-size 2D primitives. Each type has one kernel for both single draw calls and batches.

use super::batch::{BandItemIter, DrawBatch};
use super::{Canvas, Colors};
use crate::simd::*;
use crate::{BlendMode, Color, Image, Rect};

/// A shape with its color. Drawing has two stages: setup, vectorized across primitives, and
/// painting, vectorized across pixels.
pub(crate) trait Primitive: Soa + Sync {
    /// The output of the setup stage.
    type Setup: Soa;

    /// Returns the first and last rows that the primitive may touch.
    fn inclusive_rows(&self) -> [i32; 2];

    /// Returns the estimated time to draw the part inside `clip`, in nanoseconds.
    fn estimate_cost(&self, clip: Rect) -> u64;

    /// Returns the setup data and whether the primitive may be visible in `clip`. Must accept any
    /// field values, and should be branchless unless `IS_SINGLE` is true.
    fn setup<const IS_SINGLE: bool>(&self, clip: Rect) -> (Self::Setup, bool);

    /// Returns whether painting in `mode` only stores pixels. Kernels have a specialization without
    /// blending for that case, which saves a third of the time of a short line.
    #[inline(always)]
    fn overwrites(&self, _mode: BlendMode) -> bool {
        false
    }

    /// Rasterizes and blits a primitive that `setup` reported as visible.
    fn paint<S: Simd>(&self, setup: &Self::Setup, simd: S, canvas: &mut Canvas<'_>);

    /// Paints the `items` whose bit is set in `visible_mask`, in order.
    #[inline(always)]
    fn paint_chunk<S: Simd>(
        simd: S,
        items: &Self::Columns,
        setups: &<Self::Setup as Soa>::Columns,
        visible_mask: u64,
        mut canvas: Canvas<'_>,
    ) {
        for i in iter_set_bits(visible_mask) {
            Self::get(items, i).paint(&Self::Setup::get(setups, i), simd, &mut canvas);
        }
    }

    /// Draws the primitive on the calling thread. Implemented by [`impl_draw_kernels!`].
    fn draw(&self, canvas: &mut Canvas<'_>);

    /// Draws the first `count` of `items` in order on the calling thread. Implemented by
    /// [`impl_draw_kernels!`].
    fn draw_chunk(items: &Self::Columns, count: usize, canvas: &mut Canvas<'_>);
}

/// Rounds `y` to the nearest row, clamped to just outside the largest image. An `as` cast takes
/// three times as long.
#[inline(always)]
pub(crate) fn round_to_row(y: f64) -> i32 {
    round_to_i32(clamp_nan_to_low(y, -1.0, Image::MAX_SIDE.into()))
}

/// Implements the two entry points of a [`Primitive`]. As provided methods they would be generic,
/// so every downstream crate would recompile the kernels at its own optimization level.
macro_rules! impl_draw_kernels {
    () => {
        fn draw(&self, canvas: &mut $crate::Canvas<'_>) {
            $crate::simd::dispatch!(canvas.context.level, simd => {
                $crate::canvas::primitive::setup_and_paint_one(simd, self, canvas)
            });
        }

        fn draw_chunk(items: &Self::Columns, count: usize, canvas: &mut $crate::Canvas<'_>) {
            $crate::simd::dispatch!(canvas.context.level, simd => {
                $crate::canvas::primitive::setup_and_paint_chunk::<_, Self>(
                    simd, items, count, canvas,
                )
            });
        }
    };
}
pub(crate) use impl_draw_kernels;

#[inline(always)]
pub(crate) fn setup_and_paint_one<S: Simd>(
    simd: S,
    item: &impl Primitive,
    canvas: &mut Canvas<'_>,
) {
    let item = item.copy_by_scalar_loads();
    match item.setup::<true>(canvas.clip) {
        (_, false) => {}
        (setup, true) if item.overwrites(canvas.mode) => {
            item.paint(&setup, simd, &mut canvas.blended(BlendMode::Replace));
        }
        (setup, true) => item.paint(&setup, simd, canvas),
    }
}

#[inline(always)]
pub(crate) fn setup_and_paint_chunk<S: Simd, P: Primitive>(
    simd: S,
    items: &P::Columns,
    count: usize,
    canvas: &mut Canvas<'_>,
) {
    let (clip, mode) = (canvas.clip, canvas.mode);
    let (mut setups, mut visible, mut needs_blending) = (P::Setup::ZEROS, [0; SOA_CHUNK_LEN], 0);
    for (i, visible) in (0..).zip(&mut visible) {
        let item = P::get(items, i as usize);
        let (setup, is_visible) = item.setup::<false>(clip);
        setup.set(&mut setups, i as usize);
        *visible = i32::from(is_visible & (i < count as i32));
        needs_blending |= *visible & i32::from(!item.overwrites(mode));
    }
    let mut visible_mask = 0;
    for (group, &flags) in visible.as_chunks::<LANES>().0.iter().enumerate() {
        visible_mask |= i32x16::simd_from(simd, flags).simd_gt(0).to_bitmask() << (LANES * group);
    }
    // In both branches the canvas is a local copy, so the compiler knows that pixel stores do not
    // alias its fields.
    if needs_blending == 0 && P::get(items, 0).overwrites(BlendMode::Replace) {
        call_outlined(
            simd,
            #[inline(always)]
            || {
                P::paint_chunk(
                    simd,
                    items,
                    &setups,
                    visible_mask,
                    canvas.blended(BlendMode::Replace),
                )
            },
        );
    } else {
        P::paint_chunk(simd, items, &setups, visible_mask, canvas.blended(mode));
    }
}

/// An indexed sequence of items, each of which expands to a few primitives. Only this adapter, not
/// the kernel, is instantiated per input type.
pub(crate) trait PrimitiveSource: Sync {
    type Primitive: Primitive;

    /// Calls `emit_primitive` with each primitive of item `index`.
    fn emit(&self, index: usize, emit_primitive: impl FnMut(Self::Primitive));

    /// Prefetches the input data of item `index`.
    #[inline(always)]
    fn prefetch(&self, _index: usize) {}
}

/// A slice of items, with a function that converts an item and its `N` colors to one primitive.
struct SliceSource<'a, T, F, const N: usize> {
    items: &'a [T],
    /// Per-item colors, or empty if all items use `uniform_colors`.
    colors: &'a [[Color; N]],
    uniform_colors: [Color; N],
    to_primitive: F,
}

impl<T: Sync, P: Primitive, F: Fn(&T, [Color; N]) -> P + Sync, const N: usize> PrimitiveSource
    for SliceSource<'_, T, F, N>
{
    type Primitive = P;

    #[inline(always)]
    fn emit(&self, index: usize, mut emit_primitive: impl FnMut(P)) {
        emit_primitive((self.to_primitive)(
            &self.items[index],
            *self.colors.get(index).unwrap_or(&self.uniform_colors),
        ));
    }

    #[inline(always)]
    fn prefetch(&self, index: usize) {
        prefetch_item(self.items, index);
        if index < self.colors.len() {
            prefetch(self.colors, index);
        }
    }
}

impl<P: Primitive, F: Fn(usize) -> P + Sync> PrimitiveSource for F {
    type Primitive = P;

    #[inline(always)]
    fn emit(&self, index: usize, mut emit_primitive: impl FnMut(P)) {
        emit_primitive(self(index));
    }
}

struct PrimitiveBatch<S>(S);

impl<S: PrimitiveSource> DrawBatch for PrimitiveBatch<S> {
    #[inline(always)]
    fn inclusive_rows(&self, index: usize) -> [i32; 2] {
        let (mut top, mut bottom) = (i32::MAX, i32::MIN);
        self.0.emit(index, |item| {
            let [first, last] = item.inclusive_rows();
            (top, bottom) = (top.min(first), bottom.max(last));
        });
        [top, bottom]
    }

    fn estimate_cost(&self, index: usize, clip: Rect) -> u64 {
        let mut total_ns = 0;
        self.0.emit(index, |item| total_ns += item.estimate_cost(clip));
        total_ns
    }

    fn draw(&self, item_iter: &mut BandItemIter<'_>, canvas: &mut Canvas<'_>) {
        let (mut items, mut count) = (S::Primitive::ZEROS, 0);
        loop {
            item_iter.prefetch_indices().for_each(|index| self.0.prefetch(index));
            let Some(indices) = item_iter.next_chunk() else { break };
            for index in indices {
                self.0.emit(
                    index,
                    #[inline(always)]
                    |item| {
                        item.set(&mut items, count % SOA_CHUNK_LEN);
                        count += 1;
                        if count % SOA_CHUNK_LEN == 0 {
                            S::Primitive::draw_chunk(&items, SOA_CHUNK_LEN, canvas);
                        }
                    },
                );
            }
        }
        match count % SOA_CHUNK_LEN {
            // Fewer than 12 primitives do not amortize the setup of a full chunk.
            remainder @ ..12 => {
                (0..remainder).for_each(|i| S::Primitive::get(&items, i).draw(canvas))
            }
            remainder => S::Primitive::draw_chunk(&items, remainder, canvas),
        }
    }
}

impl Canvas<'_> {
    /// Draws one primitive, on several threads if it is large.
    #[inline(always)]
    pub(crate) fn draw_primitive(&mut self, item: impl Primitive) {
        let [first, last] = item.inclusive_rows();
        self.draw_parallel(first..last.saturating_add(1), item.estimate_cost(self.clip), |band| {
            item.draw(band)
        });
    }

    /// Draws `to_primitive(item)` for each of `items`, in order.
    #[inline]
    pub(crate) fn draw_primitives<T: Sync, P: Primitive>(
        &mut self,
        items: &[T],
        to_primitive: impl Fn(&T) -> P + Sync,
    ) {
        let to_primitive = move |item: &T, []: [Color; 0]| to_primitive(item);
        self.draw_primitive_source(
            items.len(),
            SliceSource { items, colors: &[], uniform_colors: [], to_primitive },
        );
    }

    /// Draws `to_primitive(item, colors)` for each of `items` in order, with `N` colors per item.
    #[inline]
    #[track_caller]
    pub(super) fn draw_colored_primitives<T: Sync, P: Primitive, const N: usize>(
        &mut self,
        items: &[T],
        colors: Colors<'_>,
        to_primitive: impl Fn(&T, [Color; N]) -> P + Sync,
    ) {
        let (colors, uniform_colors) = match colors.assert_len(N * items.len()) {
            Colors::All(color) => (&[][..], color),
            Colors::Each(colors) => (colors.as_chunks().0, Color::default()),
        };
        self.draw_primitive_source(
            items.len(),
            SliceSource { items, colors, uniform_colors: [uniform_colors; N], to_primitive },
        );
    }

    /// Draws the first `count` items of `source` in order.
    #[inline]
    pub(crate) fn draw_primitive_source(&mut self, count: usize, source: impl PrimitiveSource) {
        self.draw_batch(count, &PrimitiveBatch(source));
    }
}
