//! Single triangles and 2D meshes.

use softraster::glam::{DVec2, dvec2};
use softraster::*;

const CELLS_PER_AXIS: u32 = 12;

pub(super) fn create_demo() -> super::DemoSetup {
    (
        App::new().size(1080, 720).frame_rate(120).background(Color::rgb(18, 20, 28)),
        Box::new(Triangles),
    )
}

struct Triangles;

impl Application for Triangles {
    fn initialize(&mut self, frame: &mut Frame) {
        let mut checkerboard = Image::new(96, 96).expect("image dimensions should be valid");
        checkerboard.canvas().shade(|x, y| {
            if (x / 12 + y / 12) % 2 == 0 {
                Color::WHITE
            } else {
                Color::rgb(2 * x as u8, 60, 2 * y as u8)
            }
        });

        let scene = &mut frame.scene;
        scene.add(Triangle2D::new([(180, 60), (310, 280), (50, 280)], Color::rgb(240, 150, 40)));
        scene.add(
            Triangle2D::new([(540, 60), (670, 280), (410, 280)], Color::WHITE).with_colors([
                Color::RED,
                Color::GREEN,
                Color::BLUE,
            ]),
        );
        let vertices =
            [((900, 60), (0.5, 0.0)), ((1030, 280), (1.0, 1.0)), ((770, 280), (0.0, 1.0))];
        let vertices = vertices.map(|(position, uv)| Vertex2D::new(position).with_uv(uv)).to_vec();
        let checkerboard = Texture::from(checkerboard);
        scene.add(
            Mesh2D::new(vertices, vec![0, 1, 2])
                .expect("indices should be in range")
                .with_texture(checkerboard.clone()),
        );

        scene.add(Shape2D::filled(Rect::new(30, 490, 1050, 510), Color::WHITE));
        scene.add(build_grid(|_| Color::rgba(60, 160, 255, 150)));
        scene.add(
            build_grid(|uv| Color::rgb((255.0 * uv.x) as u8, (255.0 * uv.y) as u8, 160)).smooth(),
        );
        scene.add(
            build_grid(|uv| Color::WHITE.lerp(Color::TRANSPARENT, 0.8 * uv.y))
                .with_texture(checkerboard),
        );

        let style = TextStyle::new(18.0, Color::rgb(190, 195, 210)).with_align(Align::Center);
        let labels = [
            "flat",
            "a colour for each vertex",
            "textured",
            "a translucent mesh",
            "a smooth mesh",
            "a tinted, textured mesh",
        ];
        scene.extend((0..).zip(labels).map(|(i, label)| {
            Text2D::new(label, (180 + 360 * (i % 3), 295 + 365 * (i / 3)), style.clone())
        }));
    }

    fn update(&mut self, frame: &mut Frame, _: f64) {
        let time = frame.time();
        for (column, mesh) in (0..).zip(&mut frame.scene.all_mut::<Mesh2D>()[1..]) {
            for vertex in mesh.vertices_mut() {
                let uv = DVec2::from(vertex.uv);
                let ripple = DVec2::from_angle(2.0 * time + 5.0 * (uv.x + uv.y)) * 10.0;
                vertex.position =
                    (dvec2(60.0 + 360.0 * f64::from(column), 385.0) + 240.0 * uv + ripple).into();
            }
        }
    }
}

/// Builds a square grid with two triangles per cell. `update` sets the vertex positions.
fn build_grid(color: impl Fn(DVec2) -> Color) -> Mesh2D<'static> {
    let stride = CELLS_PER_AXIS + 1;
    let uvs = (0..stride * stride)
        .map(|i| dvec2((i % stride).into(), (i / stride).into()) / f64::from(CELLS_PER_AXIS));
    let vertices: Vec<_> =
        uvs.map(|uv| Vertex2D::default().with_uv(uv).with_color(color(uv))).collect();
    let base_indices = (0..CELLS_PER_AXIS * CELLS_PER_AXIS)
        .map(|cell| cell / CELLS_PER_AXIS * stride + cell % CELLS_PER_AXIS);
    let indices: Vec<_> = base_indices
        .flat_map(|i| [i, i + 1, i + stride, i + 1, i + stride + 1, i + stride])
        .collect();
    Mesh2D::new(vertices, indices).expect("indices should be in range")
}
