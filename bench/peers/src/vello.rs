//! vello_cpu's 8-bit pipeline. Aliased workloads use its coverage threshold.

use std::sync::Arc;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Cap, Circle, Join, PathEl, Point, Rect, Shape, Stroke};
use vello_cpu::peniko::{Blob, FontData, Gradient, ImageQuality, ImageSampler};
use vello_cpu::*;
use workloads::backend::DrawFn;
use workloads::{DrawKind, FONT, GRADIENT_STOPS, HEIGHT, Input, Rgba, WIDTH};

struct Vello {
    context: RenderContext,
    resources: Resources,
    path: BezPath,
    font: FontData,
    /// The glyph id and advance of each ASCII character. vello has no text shaper, so its time
    /// excludes shaping.
    glyphs: Vec<(u32, f32)>,
}

/// If `worker_count` is 0, vello renders on the calling thread.
pub fn create_backend(input: &Input, worker_count: u16) -> Option<DrawFn<'_>> {
    let (kind, size) = (input.workload.kind, input.workload.size);
    let (width, height) = (WIDTH as f64, HEIGHT as f64);
    let paint: PaintType = match kind {
        DrawKind::Gouraud => return None,
        DrawKind::Sprites => {
            let bytes = input.premultiplied_sprite().into_flattened();
            let sprite = Pixmap::from_parts(bytes, size as u16, size as u16, Default::default());
            let sampler = ImageSampler { quality: ImageQuality::Low, ..Default::default() };
            Image { image: ImageSource::Pixmap(Arc::new(sprite)), sampler }.into()
        }
        DrawKind::LinearGradient => Gradient::new_linear((0.0, 0.0), (width, height))
            .with_stops(GRADIENT_STOPS.map(to_alpha_color))
            .into(),
        DrawKind::RadialGradient => {
            Gradient::new_radial((width / 2.0, height / 2.0), height as f32)
                .with_stops(GRADIENT_STOPS.map(to_alpha_color))
                .into()
        }
        _ => to_alpha_color(input.colors[0]).into(),
    };
    let face = FontRef::new(FONT).expect("FONT should be a valid font");
    let metrics = face.glyph_metrics(Size::new(size as f32), LocationRef::default());
    let glyph = |code: u8| {
        let id = face.charmap().map(code).unwrap_or_default();
        (id.to_u32(), metrics.advance_width(id).unwrap_or_default())
    };
    let settings = RenderSettings { num_threads: worker_count, ..Default::default() };
    let mut vello = Vello {
        context: RenderContext::new_with(WIDTH as u16, HEIGHT as u16, settings),
        resources: Resources::new(),
        path: BezPath::new(),
        font: FontData::new(Blob::new(Arc::new(FONT)), 0),
        glyphs: (0..128).map(glyph).collect(),
    };
    Some(Box::new(move |pixels| {
        vello.record(input, paint.clone());
        let background = if kind == DrawKind::Clear {
            to_alpha_color(input.colors[0])
        } else {
            AlphaColor::BLACK
        };
        let settings = RasterizerSettings {
            render_mode: RenderMode::OptimizeSpeed,
            target_init: TargetInit::Clear(background),
            ..Default::default()
        };
        let target = PixmapMut::new(WIDTH as u16, HEIGHT as u16, pixels.as_flattened_mut());
        vello.context.render_with(
            target.expect("image dimensions should be valid"),
            &mut vello.resources,
            settings,
        );
    }))
}

fn to_alpha_color([r, g, b, a]: Rgba) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(r, g, b, a)
}

/// Returns the quad that outlines a line 1 pixel wide.
pub fn compute_line_quad(endpoints: [[f32; 2]; 2]) -> [[f64; 2]; 4] {
    let [from, to] = endpoints.map(|[x, y]| Point::new(x.into(), y.into()));
    let offset = (to - from).turn_90() * (0.5 / (to - from).hypot2().sqrt().max(1e-9));
    [from + offset, to + offset, to - offset, from - offset].map(|vertex| [vertex.x, vertex.y])
}

impl Vello {
    fn set_path_and_paint<T: Copy + Into<f64>>(&mut self, points: &[[T; 2]], paint: Rgba) {
        let point = |[x, y]: [T; 2]| Point::new(x.into(), y.into());
        self.path.truncate(0);
        self.path.move_to(point(points[0]));
        self.path.extend(points[1..].iter().map(|&to| PathEl::LineTo(point(to))));
        self.context.set_paint(to_alpha_color(paint));
    }

    fn fill_polygon<T: Copy + Into<f64>>(&mut self, points: &[[T; 2]], paint: Rgba) {
        self.set_path_and_paint(points, paint);
        self.path.close_path();
        self.context.fill_path(&self.path);
    }

    fn stroke_polyline(&mut self, points: &[[f32; 2]], paint: Rgba) {
        self.set_path_and_paint(points, paint);
        self.context.stroke_path(&self.path);
    }

    fn record(&mut self, input: &Input, paint: PaintType) {
        let (kind, size) = (input.workload.kind, f64::from(input.workload.size));
        let square =
            |[x, y]: [i32; 2]| Rect::from_origin_size((f64::from(x), f64::from(y)), (size, size));
        let aliased = !input.workload.anti_aliased
            && matches!(kind, DrawKind::Lines | DrawKind::Polyline | DrawKind::Triangles);
        let cap = if kind == DrawKind::WideLines { Cap::Round } else { Cap::Butt };
        self.context.reset();
        self.context.set_aliasing_threshold(aliased.then_some(127));
        self.context.set_stroke(Stroke::new(size).with_caps(cap).with_join(Join::Bevel));
        self.context.set_paint(paint);
        match kind {
            DrawKind::Clear | DrawKind::Gouraud => {}
            DrawKind::Points | DrawKind::Rects => {
                input.pixel_items().for_each(|([position], paint)| {
                    self.context.set_paint(to_alpha_color(paint));
                    self.context.fill_rect(&square(position));
                })
            }
            DrawKind::LinearGradient | DrawKind::RadialGradient => {
                input.pixels.iter().for_each(|&position| self.context.fill_rect(&square(position)));
            }
            DrawKind::Sprites => input.pixels.iter().for_each(|&position| {
                self.context
                    .set_paint_transform(Affine::translate(square(position).origin().to_vec2()));
                self.context.fill_rect(&square(position));
            }),
            DrawKind::Lines => input.items().for_each(|(endpoints, paint)| {
                self.fill_polygon(&compute_line_quad(endpoints), paint)
            }),
            DrawKind::Triangles => {
                input.items::<3>().for_each(|(points, paint)| self.fill_polygon(&points, paint))
            }
            DrawKind::Polygons => {
                input.items::<10>().for_each(|(points, paint)| self.fill_polygon(&points, paint))
            }
            DrawKind::WideLines => input
                .items::<2>()
                .for_each(|(endpoints, paint)| self.stroke_polyline(&endpoints, paint)),
            DrawKind::Polyline => self.stroke_polyline(&input.points, input.colors[0]),
            DrawKind::Circles => input.items().for_each(|([[x, y]], paint)| {
                self.path.truncate(0);
                self.path.extend(Circle::new((x, y), size).path_elements(0.1));
                self.context.set_paint(to_alpha_color(paint));
                self.context.fill_path(&self.path);
            }),
            DrawKind::Text => {
                input.points.iter().zip(&input.labels).for_each(|(&[x, y], label)| {
                    let glyphs = label.bytes().scan(x, |pen, code| {
                        let (id, advance) = self.glyphs[usize::from(code)];
                        Some(Glyph { id, x: std::mem::replace(pen, *pen + advance), y })
                    });
                    let run = self.context.glyph_run(&mut self.resources, &self.font);
                    _ = run.font_size(size as f32).hint(false).fill_glyphs(glyphs);
                })
            }
        }
        self.context.flush();
    }
}
