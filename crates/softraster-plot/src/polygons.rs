//! Filling a map's polygons without conflation artifacts.
//!
//! Adjacent anti-aliased polygons that are composited separately each cover part of the pixels on
//! their common edge, so the background remains visible as a seam. In a single shape with
//! consistent winding, the coverages sum exactly.

use rayon::prelude::*;
use softraster::kurbo::{self, PathEl};
use softraster::{Canvas, Color, Image, Paint, Shape};
use softraster_formats::map::Piece;

use crate::batch::Point;
use crate::{Error, Viewport};

/// An exterior ring followed by its holes.
type Polygon = Vec<Vec<Point>>;

/// Polygons as a single shape, filled by the nonzero rule.
struct PolygonUnion<'a>(&'a [Polygon]);

impl Shape for PolygonUnion<'_> {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(PathEl)) {
        self.0.iter().for_each(|polygon| polygon.trace(tolerance, pen));
    }
}

/// Fills each of `polygons` with the color that `fill_color` returns for its attribute value.
pub(crate) fn fill_polygons(
    canvas: &mut Canvas<'_>,
    polygons: &[Piece<Polygon>],
    viewport: &Viewport,
    fill_color: impl Fn(f64) -> Color + Sync,
    anti_alias: bool,
) -> Result<(), Error> {
    let clip = canvas.clip();
    let transform_and_cull = |Piece { shape, value }: &Piece<Polygon>| {
        let transform_ring =
            |ring: &Vec<Point>| ring.iter().map(|&point| viewport.data_to_pixel(point)).collect();
        let polygon: Polygon = shape.iter().map(transform_ring).collect();
        // A single non-finite polygon would prevent the entire union from being drawn.
        let bounds = polygon.bounds();
        (bounds.is_finite() && bounds.overlaps(kurbo::Rect::from(clip)))
            .then(|| (polygon, fill_color(*value)))
    };
    let (polygons, colors): (Vec<_>, Vec<_>) =
        polygons.par_iter().with_min_len(64).filter_map(transform_and_cull).unzip();

    match colors[..] {
        [] => {}
        [first, ..] if colors.iter().all(|&color| color == first) => {
            canvas.fill_shape(PolygonUnion(&polygons), create_paint(first, anti_alias));
        }
        _ if !anti_alias => {
            for (polygon, color) in polygons.iter().zip(colors) {
                canvas.fill_shape(polygon, create_paint(color, anti_alias));
            }
        }
        _ => {
            // In a transparent layer with straight alpha, edge pixels blend only the colors of the
            // polygons. The coverage of the union then provides the alpha of those pixels.
            let create_layer = || Image::new(canvas.width(), canvas.height());
            let (mut layer, mut mask) = (create_layer()?, create_layer()?);
            layer.canvas().clipped(clip).fill_shapes(&polygons, &colors);
            mask.canvas().clipped(clip).fill_shape(PolygonUnion(&polygons), Color::BLACK);
            for (pixel, coverage) in layer.pixels_mut().iter_mut().zip(mask.pixels()) {
                pixel.a = if pixel.a == 0 { 0 } else { pixel.a.max(coverage.a) };
            }
            canvas.draw_image(&layer, (0, 0));
        }
    }
    Ok(())
}

pub(crate) fn create_paint(color: Color, anti_alias: bool) -> Paint<'static> {
    if anti_alias { Paint::from(color) } else { Paint::from(color).aliased() }
}
