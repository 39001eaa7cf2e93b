//! Softraster backends for the 2D workloads, one per interface.

use softraster::kurbo::{Line, Stroke};
use softraster::*;
use workloads::backend::DrawFn;
use workloads::{DrawKind, GRADIENT_STOPS, HEIGHT, Input, WIDTH};

pub const BATCH: &str = "batch";
pub const SINGLE: &str = "single";
pub const SCENE: &str = "scene";
/// Draws nothing: times the conversion of a cleared image to a window's pixel format.
pub const PRESENT: &str = "present";
pub const INTERFACES: [&str; 4] = [BATCH, SINGLE, SCENE, PRESENT];

pub type CanvasFn<'a> = Box<dyn FnMut(&mut Canvas<'_>) + 'a>;

pub fn create_backend<'a>(interface: &str, input: &'a Input) -> Option<DrawFn<'a>> {
    if interface == PRESENT {
        return create_present_fn(input);
    }
    let mut draw = create_draw_fn(interface, input)?;
    Some(Box::new(move |pixels| {
        let canvas = Canvas::from_bytes(
            pixels.as_flattened_mut(),
            WIDTH as u32,
            HEIGHT as u32,
            4 * WIDTH,
            ChannelOrder::Rgba,
        );
        draw(&mut canvas.expect("image dimensions should be valid"));
    }))
}

pub fn create_draw_fn<'a>(interface: &str, input: &'a Input) -> Option<CanvasFn<'a>> {
    match interface {
        BATCH => Some(create_batch_fn(input)),
        SINGLE => create_single_call_fn(input),
        _ => create_scene_fn(input),
    }
}

fn create_present_fn(input: &Input) -> Option<DrawFn<'_>> {
    let mut image = Image::new(WIDTH as u32, HEIGHT as u32)
        .ok()
        .filter(|_| input.workload.kind == DrawKind::Clear)?;
    image.canvas().fill(input.colors[0].into());
    Some(Box::new(move |pixels| image.present_to(bytemuck::cast_slice_mut(pixels), WIDTH as u32)))
}

/// Drawing resources, created before timing starts.
struct Resources {
    size: u32,
    marker: Marker,
    stroke: Stroke,
    sprite: Texture<'static>,
    gradient: Gradient,
    style: TextStyle,
}

impl Resources {
    fn new(input: &Input) -> Self {
        let (size, [width, height]) = (input.workload.size, [WIDTH as f64, HEIGHT as f64]);
        let stops = [0, 1, 2].map(|i| (i as f64 / 2.0, GRADIENT_STOPS[i].into()));
        Self {
            size,
            marker: Marker::round(2.0 * f64::from(size)),
            stroke: Stroke::new(size.into()),
            sprite: Image::from_bytes(size, size, input.sprite.concat()).unwrap_or_default().into(),
            gradient: match input.workload.kind {
                DrawKind::RadialGradient => {
                    Gradient::radial((width / 2.0, height / 2.0), height, &stops)
                }
                _ => Gradient::linear((0, 0), (width, height), &stops),
            },
            style: TextStyle::new(size.into(), input.colors[0].into())
                .with_anchor(Anchor::Baseline),
        }
    }

    fn square_at(&self, [x, y]: [i32; 2]) -> Rect {
        Rect::from_size(x, y, self.size, self.size)
    }
}

pub fn to_line([from, to]: [[f32; 2]; 2]) -> Line {
    Line::new(<(f32, f32)>::from(from), <(f32, f32)>::from(to))
}

/// Uses the batch calls. The time includes any conversion of the input to the call's argument
/// types.
fn create_batch_fn(input: &Input) -> CanvasFn<'_> {
    let (resources, colors) =
        (Resources::new(input), bytemuck::cast_slice::<_, Color>(&input.colors));
    let (points, pixels) = (&input.points[..], &input.pixels[..]);
    Box::new(move |canvas| match (input.workload.kind, input.workload.anti_aliased) {
        (DrawKind::Clear, _) => canvas.fill(colors[0]),
        (DrawKind::Points, _) => canvas.draw_pixels(pixels, colors),
        (DrawKind::Lines, false) => canvas.draw_lines(pixels.as_chunks().0, colors),
        (DrawKind::Lines, true) => canvas.draw_smooth_lines(points.as_chunks().0, colors),
        (DrawKind::Polyline, false) => canvas.draw_polyline(pixels, colors[0]),
        (DrawKind::Polyline, true) => canvas.draw_smooth_polyline(points, colors[0]),
        (DrawKind::Triangles | DrawKind::Gouraud, _) => {
            canvas.fill_triangles(points.as_chunks().0, colors)
        }
        (DrawKind::Rects, _) => canvas.fill_rects(
            &Vec::from_iter(pixels.iter().map(|&position| resources.square_at(position))),
            colors,
        ),
        (DrawKind::Circles, _) => canvas.draw_markers(points, resources.marker, colors),
        (DrawKind::Polygons, _) => canvas.fill_shapes(points.as_chunks::<10>().0, colors),
        (DrawKind::WideLines, _) => {
            canvas.stroke_shapes(
                &Vec::from_iter(input.items().map(|(endpoints, _)| to_line(endpoints))),
                &resources.stroke,
                colors,
            );
        }
        (DrawKind::Sprites, _) => canvas.draw_images(&resources.sprite, pixels),
        (DrawKind::Text, _) => canvas.draw_texts(
            &Vec::from_iter(input.labels.iter().zip(points.iter().copied())),
            &resources.style,
        ),
        (DrawKind::LinearGradient | DrawKind::RadialGradient, _) => {
            let shapes = pixels.iter().map(|&position| {
                Shape2D::filled(resources.square_at(position), resources.gradient.clone())
            });
            Shape2D::draw_all(&Vec::from_iter(shapes), canvas);
        }
    })
}

fn create_single_call_fn(input: &Input) -> Option<CanvasFn<'_>> {
    let (resources, first_color) = (Resources::new(input), Color::from(input.colors[0]));
    let draw =
        move |canvas: &mut Canvas<'_>| match (input.workload.kind, input.workload.anti_aliased) {
            (DrawKind::Clear, _) => unreachable!("`Clear` has no per-item call"),
            (DrawKind::Points, _) => input
                .pixel_items()
                .for_each(|([[x, y]], color)| canvas.draw_pixel(x, y, color.into())),
            (DrawKind::Lines, false) => input
                .pixel_items()
                .for_each(|([from, to], color)| canvas.draw_line(from, to, color.into())),
            (DrawKind::Lines, true) => input
                .items()
                .for_each(|([from, to], color)| canvas.draw_smooth_line(from, to, color.into())),
            (DrawKind::Polyline, false) => input
                .pixels
                .array_windows()
                .for_each(|&[from, to]| canvas.draw_line(from, to, first_color)),
            (DrawKind::Polyline, true) => input
                .points
                .array_windows()
                .for_each(|&[from, to]| canvas.draw_smooth_line(from, to, first_color)),
            (DrawKind::Triangles, _) => input
                .items()
                .for_each(|(vertices, color)| canvas.fill_triangle(vertices, Color::from(color))),
            (DrawKind::Gouraud, _) => iter_gouraud_triangles(input)
                .for_each(|triangle| canvas.fill_triangle(triangle.vertices, &triangle.colors)),
            (DrawKind::Rects, _) => input.pixel_items().for_each(|([position], color)| {
                canvas.fill_rect(resources.square_at(position), color.into())
            }),
            (DrawKind::Circles, _) => input.items().for_each(|([position], color)| {
                canvas.fill_circle(position, resources.size.into(), Color::from(color))
            }),
            (DrawKind::Polygons, _) => input
                .items::<10>()
                .for_each(|(points, color)| canvas.fill_shape(points, Color::from(color))),
            (DrawKind::WideLines, _) => {
                input.items().for_each(|(endpoints, color)| {
                    canvas.stroke_shape(to_line(endpoints), &resources.stroke, Color::from(color))
                });
            }
            (DrawKind::Sprites, _) => input
                .pixels
                .iter()
                .for_each(|&position| canvas.draw_image(&resources.sprite, position)),
            (DrawKind::Text, _) => {
                input.labels.iter().zip(&input.points).for_each(|(label, &position)| {
                    canvas.draw_text(label, position, &resources.style)
                })
            }
            (DrawKind::LinearGradient | DrawKind::RadialGradient, _) => {
                input.pixels.iter().for_each(|&position| {
                    canvas.fill_shape(resources.square_at(position), &resources.gradient)
                });
            }
        };
    (input.workload.kind != DrawKind::Clear).then(|| Box::new(draw) as CanvasFn<'_>)
}

fn iter_gouraud_triangles(input: &Input) -> impl Iterator<Item = Triangle2D> {
    let triangles = input.points.as_chunks().0.iter().zip(input.colors.as_chunks().0);
    triangles.map(|(vertices, colors)| Triangle2D {
        vertices: vertices.map(Position::xy),
        colors: colors.map(Color::from),
    })
}

fn create_scene_fn(input: &Input) -> Option<CanvasFn<'_>> {
    let (resources, mut scene) = (Resources::new(input), Scene::new());
    match (input.workload.kind, input.workload.anti_aliased) {
        (
            DrawKind::Clear
            | DrawKind::Polyline
            | DrawKind::LinearGradient
            | DrawKind::RadialGradient,
            _,
        ) => {
            return None;
        }
        (DrawKind::Points, _) => {
            scene.extend(input.pixel_items().map(|([[x, y]], color)| Point2D {
                x,
                y,
                color: color.into(),
            }))
        }
        (DrawKind::Lines, false) => {
            scene.extend(input.pixel_items().map(|([from, to], color)| Line2D {
                from,
                to,
                color: color.into(),
            }))
        }
        (DrawKind::Lines, true) => scene.extend(
            input.items().map(|([from, to], color)| SmoothLine2D::new(from, to, color.into())),
        ),
        (DrawKind::Triangles, _) => scene
            .extend(input.items().map(|(vertices, color)| Triangle2D::new(vertices, color.into()))),
        (DrawKind::Gouraud, _) => scene.extend(iter_gouraud_triangles(input)),
        (DrawKind::Rects, _) => {
            scene.extend(input.pixel_items().map(|([position], color)| {
                Rect2D::new(resources.square_at(position), color.into())
            }))
        }
        (DrawKind::Circles, _) => scene.extend(
            input
                .items()
                .map(|([position], color)| Marker2D::new(position, resources.marker, color.into())),
        ),
        (DrawKind::Polygons, _) => scene.extend(
            input.items::<10>().map(|(points, color)| Shape2D::filled(points, Color::from(color))),
        ),
        (DrawKind::WideLines, _) => {
            scene.extend(input.items().map(|(endpoints, color)| {
                Shape2D::stroked(to_line(endpoints), resources.stroke.clone(), Color::from(color))
            }));
        }
        (DrawKind::Sprites, _) => scene.extend(
            input.pixels.iter().map(|&position| Sprite2D::new(resources.sprite.clone(), position)),
        ),
        (DrawKind::Text, _) => {
            scene.extend(
                input.labels.iter().zip(&input.points).map(|(label, &position)| {
                    Text2D::new(label, position, resources.style.clone())
                }),
            );
        }
    }
    Some(Box::new(move |canvas| scene.draw(canvas)))
}
