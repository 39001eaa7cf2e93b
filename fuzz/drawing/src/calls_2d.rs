//! Decodes 2D draw calls.

use std::array::from_fn;

use softraster::kurbo::{self, Affine, BezPath, Cap, Join, PathEl, Stroke};
use softraster::*;

use crate::{CANVAS_SIZE, CallDecoder};

impl CallDecoder<'_> {
    pub(crate) fn draw_batch(&mut self, canvas: &mut Canvas<'_>) {
        let points = self.read_batch(Self::read_point);
        let colors = self.read_exact(3, Self::read_color).repeat(points.len());
        let (lines, triangles) = (points.as_chunks().0, points.as_chunks().0);
        let has_item_colors = self.read_bool();
        let get_colors = |count| {
            if has_item_colors { Colors::Each(&colors[..count]) } else { Color::RED.into() }
        };
        match self.read_byte() % 14 {
            0 => canvas.draw_pixels(&points, get_colors(points.len())),
            1 => canvas.draw_lines(lines, get_colors(lines.len())),
            2 => canvas.draw_smooth_lines(lines, get_colors(lines.len())),
            3 => canvas.draw_polyline(&points, get_colors(points.len())),
            4 => canvas.draw_smooth_polyline(&points, get_colors(points.len())),
            5 => canvas.fill_triangles(triangles, get_colors(triangles.len())),
            6 => canvas.fill_triangles(triangles, get_colors(3 * triangles.len())),
            7 => canvas.draw_markers(&points, self.read_marker(), get_colors(points.len())),
            8 => canvas.fill_rects(&self.read_batch(Self::read_rect), self.read_color()),
            9 => canvas.fill_shapes(points.as_chunks::<4>().0, get_colors(points.len() / 4)),
            10 => canvas.stroke_shapes(lines, &self.read_stroke(), get_colors(lines.len())),
            11 => canvas.draw_images(self.read_texture(), &points),
            12 => canvas.fill(self.read_color()),
            _ => {
                let mut density = Density::new(CANVAS_SIZE.0, CANVAS_SIZE.1).unwrap();
                density.add_points(&points);
                density.add_lines(lines);
                density.add_polyline(&points);
                let scales = [DensityScale::Equalized, DensityScale::Log, DensityScale::Linear];
                let key = density.key(self.choose(&scales), &self.read_up_to(5, Self::read_color));
                canvas.draw_image(density.to_image(&key), (0, 0));
            }
        }
    }

    pub(crate) fn draw_shape(&mut self, canvas: &mut Canvas<'_>) {
        let (paint, stroke) = (self.read_paint(), self.read_bool().then(|| self.read_stroke()));
        let mut draw = |shape: &dyn Shape| match &stroke {
            Some(stroke) => canvas.stroke_shape(shape, stroke, &paint),
            None => canvas.fill_shape(shape, &paint),
        };
        let (position, size) = (self.read_point(), (self.read_length(), self.read_length()));
        let [start, sweep, rotation] = from_fn(|_| self.read_f64(-7.0, 7.0));
        let rect = kurbo::Rect::from_origin_size(position, size);
        match self.read_byte() % 10 {
            0 => draw(&rect),
            1 => draw(&rect.to_rounded_rect(self.read_length())),
            2 => draw(&rect.to_rounded_rect(<(_, _, _, _)>::from(from_fn(|_| self.read_length())))),
            3 => draw(&kurbo::Circle::new(position, size.0)),
            4 => draw(&kurbo::Ellipse::new(position, size, self.choose(&[0.0, rotation]))),
            5 => draw(&kurbo::Arc::new(position, size, start, sweep, rotation)),
            6 => draw(&kurbo::CircleSegment::new(position, size.0, size.1, start, sweep)),
            7 => draw(&Polyline(self.read_up_to(9, Self::read_point))),
            8 => draw(&self.read_up_to(3, |decoder| decoder.read_up_to(6, Self::read_point))),
            _ => draw(&self.read_path()),
        }
    }

    pub(crate) fn draw_image_or_text(&mut self, canvas: &mut Canvas<'_>) {
        match self.read_byte() % 6 {
            0 => canvas.draw_image(self.read_texture(), self.read_point()),
            1 => canvas.draw_image_transformed(self.read_texture(), self.read_transform()),
            2 => canvas.draw_image_in(
                self.read_texture(),
                kurbo::Rect::from_points(self.read_point(), self.read_point()),
            ),
            3 => canvas.draw_text(&self.read_text(), self.read_point(), &self.read_text_style()),
            _ => canvas.draw_mesh(&self.read_mesh_2d()),
        }
    }

    /// A `Scene` of mixed item types uses the single-item calls, clipped to each item's declared
    /// bounds.
    pub(crate) fn draw_scene(&mut self, canvas: &mut Canvas<'_>) {
        let mut scene = Scene::new();
        self.read_up_to(8, |decoder| decoder.add_item(&mut scene));
        scene.draw(canvas);
    }

    fn add_item(&mut self, scene: &mut Scene) {
        let color = self.read_color();
        match self.read_byte() % 11 {
            0 => scene.extend(self.read_batch(Self::read_pixel).iter().map(|&(x, y)| Point2D {
                x,
                y,
                color,
            })),
            1 => _ = scene.add(Line2D::new(self.read_pixel(), self.read_pixel()).with_color(color)),
            2 => _ = scene.add(SmoothLine2D::new(self.read_point(), self.read_point(), color)),
            3 => _ = scene.add(Polyline2D::new(self.read_up_to(5, Self::read_point), color)),
            4 => _ = scene.add(Marker2D::new(self.read_point(), self.read_marker(), color)),
            5 => _ = scene.add(Triangle2D::new(from_fn(|_| self.read_point()), color)),
            6 => _ = scene.add(Rect2D::new(self.read_rect(), color)),
            7 => {
                _ = scene.add(Shape2D::stroked(
                    self.read_path(),
                    self.read_stroke(),
                    self.read_paint(),
                ))
            }
            8 => {
                _ = scene.add(Sprite2D {
                    texture: self.read_texture(),
                    transform: self.read_transform(),
                })
            }
            9 => {
                _ = scene.add(Text2D::new(
                    self.read_text(),
                    self.read_point(),
                    self.read_text_style(),
                ))
            }
            _ => _ = scene.add(self.read_mesh_2d()),
        }
    }

    fn read_marker(&mut self) -> Marker {
        let size = self.read_length();
        let shapes = [Marker::round(size), Marker::square(size)];
        self.choose([shapes, shapes.map(Marker::aliased)].as_flattened())
    }

    fn read_transform(&mut self) -> Affine {
        let (x, y) = self.read_point();
        let [a, b, c, d] = from_fn(|_| self.read_f64(-2.0, 2.0));
        let linear = self.choose(&[[1.0, 0.0, 0.0, 1.0], [a, 0.0, 0.0, d], [a, b, c, d]]);
        Affine::new([linear[0], linear[1], linear[2], linear[3], x, y])
    }

    fn read_texture(&mut self) -> Texture<'static> {
        Texture::from(self.read_image())
            .part(self.read_optional(Self::read_rect).unwrap_or(Rect::EVERYTHING))
            .flipped(self.read_bool(), self.read_bool())
            .tinted(self.read_optional(Self::read_color).unwrap_or(Color::WHITE))
            .with_filter(self.read_filter())
            .with_wrap(self.read_wrap())
    }

    fn read_paint(&mut self) -> Paint<'static> {
        let stops =
            self.read_up_to(3, |decoder| (decoder.read_f64(-0.2, 1.2), decoder.read_color()));
        let mut paint: Paint = match self.read_byte() % 5 {
            0 => Gradient::linear(self.read_point(), self.read_point(), &stops)
                .with_wrap(self.read_wrap())
                .into(),
            1 => Gradient::radial(self.read_point(), self.read_length(), &stops)
                .with_wrap(self.read_wrap())
                .into(),
            2 => Paint::image(self.read_texture(), self.read_transform()),
            _ => self.read_color().into(),
        };
        paint = if self.read_bool() { paint.aliased() } else { paint };
        paint = if self.read_bool() { paint.even_odd() } else { paint };
        self.read_optional(Self::read_transform).into_iter().fold(paint, Paint::with_transform)
    }

    fn read_stroke(&mut self) -> Stroke {
        let caps = [Cap::Butt, Cap::Round, Cap::Square];
        Stroke::new(self.read_length())
            .with_start_cap(self.choose(&caps))
            .with_end_cap(self.choose(&caps))
            .with_join(self.choose(&[Join::Miter, Join::Round, Join::Bevel]))
            .with_miter_limit(self.read_length())
            .with_dashes(self.read_length(), self.read_up_to(3, Self::read_length))
    }

    fn read_path(&mut self) -> BezPath {
        let point = |decoder: &mut Self| decoder.read_point().into();
        let start = PathEl::MoveTo(point(self));
        let rest = self.read_up_to(5, |decoder| match decoder.read_byte() % 6 {
            0 => PathEl::MoveTo(point(decoder)),
            1 => PathEl::ClosePath,
            2 => PathEl::QuadTo(point(decoder), point(decoder)),
            3 => PathEl::CurveTo(point(decoder), point(decoder), point(decoder)),
            _ => PathEl::LineTo(point(decoder)),
        });
        std::iter::once(start).chain(rest).collect()
    }

    fn read_mesh_2d(&mut self) -> Mesh2D<'static> {
        let vertices = self.read_exact(5, |decoder| {
            Vertex2D::new(decoder.read_point())
                .with_uv([decoder.read_fraction(), decoder.read_fraction()])
                .with_color(decoder.read_color())
        });
        let indices = self
            .read_up_to(5, |decoder| from_fn::<_, 3, _>(|_| u32::from(decoder.read_byte() % 5)));
        let mut mesh = Mesh2D::new(vertices, indices.into_flattened()).unwrap();
        mesh = if self.read_bool() { mesh.with_texture(self.read_texture()) } else { mesh };
        if self.read_bool() { mesh.smooth() } else { mesh }
    }

    fn read_text(&mut self) -> String {
        let characters = ['A', 'V', 'f', 'i', ' ', '\n', '\t', '\u{301}', 'Ж', 'א', '字', '\0'];
        self.read_up_to(9, |decoder| decoder.choose(&characters)).into_iter().collect()
    }

    fn read_text_style(&mut self) -> TextStyle {
        let mut style = TextStyle::new(2.0 * self.read_length(), self.read_color())
            .with_align(self.choose(&[Align::Left, Align::Center, Align::Right]))
            .with_anchor(self.choose(&[
                Anchor::Top,
                Anchor::Middle,
                Anchor::Baseline,
                Anchor::Bottom,
            ]));
        (style.line_spacing, style.smooth) = (self.read_f64(-1.0, 2.0), self.read_bool());
        style
    }
}
