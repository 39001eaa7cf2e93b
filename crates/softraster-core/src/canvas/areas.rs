//! Draws any [`Area`] with any [`Paint`].

use kurbo::Affine;

use super::Canvas;
use crate::Paint;
use crate::paint::{Brush, DynBlitter, PaintSource, TransformedImageSource};
use crate::raster::{Area, Sink};
use crate::simd::*;

impl Canvas<'_> {
    /// Fills `area` with `paint`, on several threads if the area is large.
    pub(crate) fn draw_area(&mut self, area: &impl Area, paint: &Paint<'_>) {
        let cost_factor = match &paint.brush {
            Brush::Solid(_) => 1,
            Brush::Image(texture, _) if texture.is_empty() => return,
            Brush::Image(..) => 16,
            Brush::Gradient(_) | Brush::BorrowedGradient(_) => 2,
        };
        self.draw_parallel(
            area.bounds().rows(),
            cost_factor * area.estimate_cost(self.clip),
            |band| {
                let clip = band.clip;
                dispatch!(band.context.level, simd => match paint.brush {
                    Brush::Solid(color) => area.rasterize(
                        simd,
                        clip,
                        &mut band.solid_blitter(simd, color.to_packed_rgba()),
                    ),
                    _ => band.with_dyn_blitter(simd, paint, &mut |sink| {
                        simd.vectorize(#[inline(always)] || area.rasterize(simd, clip, sink))
                    }),
                });
            },
        );
    }

    /// Fills `area` with `source`, which takes `cost_factor` times as long as a solid color. Each
    /// pair of area and source types instantiates a separate kernel.
    pub(super) fn draw_area_with_source(
        &mut self,
        area: &impl Area,
        source: impl PaintSource + Sync,
        cost_factor: u64,
    ) {
        self.draw_parallel(
            area.bounds().rows(),
            cost_factor * area.estimate_cost(self.clip),
            |band| {
                dispatch!(band.context.level, simd => {
                    area.rasterize(simd, band.clip, &mut band.source_blitter(simd, source))
                });
            },
        );
    }

    /// Calls `draw` with a dynamically dispatched blitter for `paint`, which must be a gradient or
    /// an image.
    fn with_dyn_blitter<S: Simd>(
        &mut self,
        simd: S,
        paint: &Paint<'_>,
        draw: &mut dyn FnMut(&mut dyn Sink<S>),
    ) {
        let transform = paint.transform.unwrap_or(Affine::IDENTITY);
        match paint.brush {
            Brush::Solid(_) => {
                unreachable!("`draw_area` handles solid colors without a `DynBlitter`")
            }
            Brush::Gradient(ref gradient) | Brush::BorrowedGradient(&ref gradient) => {
                draw(&mut DynBlitter(
                    self.source_blitter(simd, gradient.to_paint_source(transform)),
                ));
            }
            Brush::Image(ref texture, image_transform) => {
                draw(&mut DynBlitter(self.source_blitter(
                    simd,
                    TransformedImageSource::new(texture, transform * image_transform),
                )));
            }
        }
    }
}
