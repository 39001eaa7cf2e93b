//! A gallery of all 2D drawing features, with one function per panel.

use std::f64::consts::TAU;

use softraster::glam::{DVec2, dvec2};
use softraster::kurbo::{
    Affine, Arc, BezPath, Cap, Circle, CircleSegment, CubicBez, Ellipse, Join, Line, RoundedRect,
    Stroke,
};
use softraster::*;

const FOREGROUND_COLOR: Color = Color::rgb(35, 40, 55);
const BLUE: Color = Color::rgb(40, 115, 220);
const ORANGE: Color = Color::rgb(240, 140, 30);
const GREEN: Color = Color::rgb(40, 165, 105);
const PINK: Color = Color::rgb(225, 60, 115);

/// The width and height of a panel's image, in pixels.
const PANEL_SIZE: (u32, u32) = (250, 190);

type DrawPanelFn = fn(&mut Canvas<'_>);

const PANELS: [(&str, DrawPanelFn); 12] = [
    ("Lines, smooth and aliased", draw_lines_panel),
    ("Points", draw_points_panel),
    ("Triangles", draw_triangles_panel),
    ("Boxes, ellipses and arcs", draw_basic_shapes_panel),
    ("Non-zero, even-odd, holes", draw_polygons_panel),
    ("Paths and transforms", draw_paths_panel),
    ("Caps and joins", draw_caps_and_joins_panel),
    ("Dashes", draw_dashes_panel),
    ("Gradients and patterns", draw_paints_panel),
    ("Over, replace, add, multiply", draw_blend_modes_panel),
    ("Images", draw_images_panel),
    ("Text", draw_text_panel),
];

pub(super) fn create_demo() -> super::DemoSetup {
    (
        App::new().size(1080, 720).frame_rate(60).background(Color::rgb(232, 234, 240)),
        Box::new(Gallery),
    )
}

struct Gallery;

impl Application for Gallery {
    fn initialize(&mut self, frame: &mut Frame) {
        for (i, (title, draw)) in (0..).zip(PANELS) {
            let mut panel =
                Image::new(PANEL_SIZE.0, PANEL_SIZE.1).expect("image dimensions should be valid");
            panel.canvas().fill(Color::WHITE);
            draw(&mut panel.canvas());
            let (x, y) = (16 + 266 * (i % 4), 16 + 234 * (i / 4));
            frame.scene.add(Sprite2D::new(panel, (x, y)));
            frame.scene.add(Text2D::new(
                title,
                (x, y + 195),
                TextStyle::new(15.0, FOREGROUND_COLOR),
            ));
        }
    }
}

/// Returns the vertices of the star polygon {`count`/`step`}: every `step`th of `count` evenly
/// spaced points on a circle.
fn generate_star_polygon(center: DVec2, radius: f64, count: u32, step: u32) -> Vec<DVec2> {
    let angle = |i: u32| TAU * (f64::from(i * step) / f64::from(count) - 0.25);
    (0..count).map(|i| center + DVec2::from_angle(angle(i)) * radius).collect()
}

fn draw_lines_panel(canvas: &mut Canvas<'_>) {
    let (smooth, aliased) = (dvec2(65.5, 65.5), dvec2(185.5, 65.5));
    generate_star_polygon(smooth, 55.0, 28, 1)
        .into_iter()
        .for_each(|endpoint| canvas.draw_smooth_line(smooth, endpoint, FOREGROUND_COLOR));
    generate_star_polygon(aliased, 55.0, 28, 1)
        .into_iter()
        .for_each(|endpoint| canvas.draw_line(aliased, endpoint, FOREGROUND_COLOR));
    let wave = |x: f64| (x, 157.0 + DVec2::from_angle(x * x / 1500.0).y * 22.0);
    canvas.draw_smooth_polyline(
        &Vec::from_iter((100..2400).map(|i| wave(f64::from(i) / 10.0))),
        BLUE,
    );
}

fn draw_points_panel(canvas: &mut Canvas<'_>) {
    for (column, size) in (0..).zip([1.0, 2.0, 3.5, 6.0, 10.0, 16.0, 28.0]) {
        let markers = [
            Marker::round(size),
            Marker::square(size),
            Marker::round(size).aliased(),
            Marker::square(size).aliased(),
        ];
        for (row, (marker, color)) in
            (0..).zip(markers.into_iter().zip([BLUE, GREEN, ORANGE, PINK]))
        {
            canvas.draw_marker(
                (20.3 + 33.0 * f64::from(column), 29.4 + 44.0 * f64::from(row)),
                marker,
                color,
            );
        }
    }
}

fn draw_triangles_panel(canvas: &mut Canvas<'_>) {
    canvas.fill_triangle([(15, 85), (65, 10), (115, 90)], ORANGE);
    canvas
        .fill_triangle([(135, 85), (185, 10), (235, 90)], &[Color::RED, Color::GREEN, Color::BLUE]);
    canvas.fill_shape([(15, 175), (65, 100), (115, 180)], ORANGE);
    let vertices = [((135, 175), (0.0, 1.0)), ((185, 100), (0.5, 0.0)), ((235, 180), (1.0, 1.0))];
    let vertices = vertices.map(|(position, uv)| Vertex2D::new(position).with_uv(uv));
    canvas.draw_mesh(
        &Mesh2D::new(&vertices, &[0, 1, 2])
            .expect("indices should be in range")
            .with_texture(create_checkerboard())
            .smooth(),
    );
}

fn draw_basic_shapes_panel(canvas: &mut Canvas<'_>) {
    let outline = Stroke::new(2.5).with_join(Join::Miter);
    let mut fill_and_stroke = |shape: &dyn Shape, color: Color| {
        canvas.fill_shape(shape, color.with_alpha(90));
        canvas.stroke_shape(shape, &outline, color);
    };
    fill_and_stroke(&kurbo::Rect::new(15.0, 20.0, 75.0, 80.0), BLUE);
    fill_and_stroke(&RoundedRect::new(95.0, 20.0, 155.0, 80.0, 16.0), GREEN);
    fill_and_stroke(&Circle::new((205.0, 50.0), 31.0), PINK);
    fill_and_stroke(&Ellipse::new((47.0, 138.0), (38.0, 20.0), -0.7), ORANGE);
    fill_and_stroke(&CircleSegment::new((125.0, 138.0), 33.0, 0.0, 0.6, 5.1), BLUE);
    canvas.stroke_shape(
        Arc::new((205.0, 138.0), (28.0, 28.0), 2.3, 4.8, 0.0),
        &Stroke::new(9.0),
        GREEN,
    );
}

fn draw_polygons_panel(canvas: &mut Canvas<'_>) {
    canvas.fill_shape(generate_star_polygon(dvec2(62.0, 62.0), 54.0, 5, 2), BLUE);
    canvas.fill_shape(
        generate_star_polygon(dvec2(188.0, 62.0), 54.0, 5, 2),
        Paint::from(PINK).even_odd(),
    );
    let center = dvec2(125.0, 135.0);
    canvas.fill_shape(
        vec![generate_star_polygon(center, 48.0, 6, 1), generate_star_polygon(center, 28.0, 3, 2)],
        GREEN,
    );
}

fn draw_paths_panel(canvas: &mut Canvas<'_>) {
    let mut petal = BezPath::new();
    petal.move_to((0.0, 0.0));
    petal.curve_to((30.0, -38.0), (62.0, -20.0), (88.0, 0.0));
    petal.quad_to((45.0, 26.0), (0.0, 0.0));
    for fraction in (0..10).map(|i| f64::from(i) / 10.0) {
        let transform = Affine::translate((125.0, 95.0))
            * Affine::scale_non_uniform(1.25, 1.0)
            * Affine::rotate(TAU * fraction);
        canvas.fill_shape(
            &petal,
            Paint::from(PINK.lerp(BLUE, fraction).with_alpha(170)).with_transform(transform),
        );
    }
}

fn draw_caps_and_joins_panel(canvas: &mut Canvas<'_>) {
    let styles = [
        (Cap::Butt, Join::Miter, BLUE),
        (Cap::Round, Join::Round, GREEN),
        (Cap::Square, Join::Bevel, ORANGE),
    ];
    for (row, (cap, join, color)) in (0..).zip(styles) {
        let zigzag =
            [(25, 50), (75, 22), (125, 50), (175, 22), (225, 50)].map(|(x, y)| (x, y + 58 * row));
        canvas.stroke_shape(
            Polyline(zigzag),
            &Stroke::new(18.0).with_caps(cap).with_join(join),
            color,
        );
        canvas.draw_smooth_polyline(&zigzag, Color::WHITE);
    }
}

fn draw_dashes_panel(canvas: &mut Canvas<'_>) {
    let dashed =
        |width, cap, pattern: &[f64]| Stroke::new(width).with_caps(cap).with_dashes(0.0, pattern);
    canvas.stroke_shape(
        Line::new((15.0, 18.0), (235.0, 18.0)),
        &dashed(4.0, Cap::Butt, &[18.0, 5.0, 4.0, 5.0]),
        FOREGROUND_COLOR,
    );
    let curve = CubicBez::new((18.0, 75.0), (100.0, -10.0), (150.0, 130.0), (232.0, 45.0));
    canvas.stroke_shape(curve, &dashed(7.0, Cap::Round, &[0.0, 12.0]), PINK);
    canvas.stroke_shape(
        kurbo::Rect::new(20.0, 105.0, 130.0, 172.0),
        &dashed(4.0, Cap::Butt, &[14.0, 6.0]),
        BLUE,
    );
    canvas.stroke_shape(
        Circle::new((192.0, 138.0), 36.0),
        &dashed(6.0, Cap::Round, &[TAU * 1.5, TAU * 1.5]),
        GREEN,
    );
}

fn draw_paints_panel(canvas: &mut Canvas<'_>) {
    let stops = [(0.0, BLUE), (0.5, GREEN), (1.0, ORANGE)];
    canvas.fill_shape(
        RoundedRect::new(12.0, 12.0, 238.0, 52.0, 8.0),
        Gradient::linear((12, 0), (238, 0), &stops),
    );
    let stripes = Gradient::linear((0, 0), (12, 6), &[(0.0, PINK), (1.0, Color::TRANSPARENT)])
        .with_wrap(Wrap::Mirror);
    canvas.fill_shape(Rect::new(12, 60, 238, 84), stripes);
    canvas.fill_circle(
        (65, 136),
        44.0,
        Gradient::radial(
            (50, 120),
            66.0,
            &[(0.0, Color::WHITE), (0.4, ORANGE), (1.0, FOREGROUND_COLOR)],
        ),
    );
    let tiles = Paint::image(
        create_checkerboard().with_wrap(Wrap::Repeat),
        Affine::rotate(0.5) * Affine::scale(0.6),
    );
    canvas.stroke_shape(Circle::new((182.0, 136.0), 32.0), &Stroke::new(24.0), tiles);
}

fn draw_blend_modes_panel(canvas: &mut Canvas<'_>) {
    for (i, mode) in
        (0..).zip([BlendMode::SourceOver, BlendMode::Replace, BlendMode::Add, BlendMode::Multiply])
    {
        let (x, y) = (125 * (i % 2), 95 * (i / 2));
        canvas.fill_rect(
            Rect::from_size(x, y, 125, 95),
            if mode == BlendMode::Add { Color::BLACK } else { Color::WHITE },
        );
        for (center, color) in
            generate_star_polygon(dvec2(f64::from(x) + 62.0, f64::from(y) + 51.0), 16.0, 3, 1)
                .into_iter()
                .zip([PINK, GREEN, BLUE])
        {
            canvas.blended(mode).fill_circle(center, 27.0, color.with_alpha(190));
        }
    }
}

fn create_checkerboard() -> Texture<'static> {
    let mut image = Image::new(32, 32).expect("image dimensions should be valid");
    image.canvas().shade(|x, y| if (x / 8 + y / 8) % 2 == 0 { FOREGROUND_COLOR } else { ORANGE });
    image.into()
}

fn draw_images_panel(canvas: &mut Canvas<'_>) {
    let mut atlas = Image::new(64, 32).expect("image dimensions should be valid");
    let mut atlas_canvas = atlas.canvas();
    atlas_canvas
        .fill_shape([(2, 12), (16, 12), (16, 3), (30, 16), (16, 29), (16, 20), (2, 20)], ORANGE);
    atlas_canvas.fill_shape(generate_star_polygon(dvec2(48.0, 17.0), 16.0, 5, 2), Color::WHITE);
    let [arrow, star] = [0, 32].map(|x| Texture::from(&atlas).part(Rect::from_size(x, 0, 32, 32)));

    canvas.draw_image(&arrow, (15, 15));
    canvas.draw_image(arrow.clone().flipped(true, false), (60, 15));
    for (x, tint) in [(110, BLUE), (155, GREEN), (200, PINK.with_alpha(110))] {
        canvas.draw_image(star.clone().tinted(tint), (x, 15));
    }
    let transform_at = |x: f64| {
        Affine::translate((x, 120.0))
            * Affine::rotate(-0.5)
            * Affine::scale(3.6)
            * Affine::translate((-16.0, -16.0))
    };
    canvas.draw_image_transformed(arrow.clone().with_filter(Filter::Nearest), transform_at(65.0));
    canvas.draw_image_transformed(arrow, transform_at(185.0));
}

fn draw_text_panel(canvas: &mut Canvas<'_>) {
    canvas.draw_text("Waterfall", (10, 0), &TextStyle::new(48.0, BLUE));
    canvas.draw_text(
        "Größe, Ελληνικά, кириллица",
        (12, 66),
        &TextStyle::new(16.0, FOREGROUND_COLOR),
    );
    canvas.draw_text(
        "aliased; missing: \u{10FFFD}",
        (12, 90),
        &TextStyle::new(16.0, FOREGROUND_COLOR).aliased(),
    );
    for (x, align) in [(12, Align::Left), (125, Align::Center), (238, Align::Right)] {
        let style = TextStyle::new(13.0, PINK).with_align(align).with_anchor(Anchor::Bottom);
        canvas.draw_text(&format!("{align:?}\naligned in\nthree lines"), (x, 182), &style);
    }
}
