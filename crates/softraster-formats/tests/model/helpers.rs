//! Functions that read, inspect and render models for the tests.

use softraster::glam::{DVec3, Vec3};
use softraster::{Camera, Color, Image, Mesh, Part, Pipeline, Projection, Shading, World};
use softraster_formats::model::{Format, Model, Options};

pub(crate) use crate::temp_dir::create_temp_dir;

#[track_caller]
pub(crate) fn read_model(format: Format, bytes: impl AsRef<[u8]>) -> Model {
    Model::read(bytes.as_ref(), format, &Options::default()).unwrap()
}

#[track_caller]
pub(crate) fn assert_read_error(format: Format, bytes: impl AsRef<[u8]>, expected: &str) {
    let message = Model::read(bytes.as_ref(), format, &Options::default()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} does not contain {expected:?}");
}

pub(crate) fn list_parts(model: &Model) -> Vec<&Part> {
    model.world.nodes().flat_map(|(_, node)| &node.parts).collect()
}

/// Returns the attribute `values` of `mesh` in index order.
pub(crate) fn expand_indices<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
    match mesh.indices() {
        Some(indices) => indices.iter().map(|&index| values[index as usize]).collect(),
        None => values.to_vec(),
    }
}

/// Returns the vertices of all primitives in draw order, in the file's coordinate system.
pub(crate) fn list_vertices(model: &Model) -> Vec<[f64; 3]> {
    let mut vertices = Vec::new();
    for (id, node) in model.world.nodes() {
        let to_world =
            |point: Vec3| model.world.transform(id).transform_point3(point.into()).to_array();
        for Part { mesh, .. } in &node.parts {
            vertices.extend(expand_indices(mesh, mesh.positions()).into_iter().map(to_world));
        }
    }
    vertices
}

/// Returns the total area of the triangles projected onto the XY plane. A triangle that faces -Z
/// contributes a negative area.
pub(crate) fn compute_signed_area(model: &Model) -> f64 {
    let double_area = |triangle: &[[f64; 3]]| {
        let [a, b, c] = [0, 1, 2].map(|i| DVec3::from(triangle[i]));
        (b - a).cross(c - a).z
    };
    list_vertices(model).chunks(3).map(double_area).sum::<f64>() / 2.0
}

pub(crate) fn format_warnings(model: &Model) -> Vec<String> {
    model.warnings.iter().map(ToString::to_string).collect()
}

/// Encodes a 2x2 image in the format for the file `extension`.
pub(crate) fn encode_image(pixels: [Color; 4], extension: &str) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(2, 2, pixels.map(<[u8; 4]>::from).concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::from_extension(extension).unwrap()).unwrap();
    bytes.into_inner()
}

/// A 2x2 image with four distinct pixels.
pub(crate) const TEST_PATTERN: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];

/// Renders the unit square unlit, and returns the color at the center of each quadrant, in
/// row-major order.
pub(crate) fn render_quadrants(world: &World) -> [Color; 4] {
    let mut world = world.clone();
    for part in world.nodes_mut().flat_map(|(_, node)| &mut node.parts) {
        std::sync::Arc::make_mut(&mut part.material).shading = Shading::Unlit;
    }
    let camera = Camera::looking_at([0.5, 0.5, 5.0], [0.5, 0.5, 0.0]);
    let camera =
        Camera { projection: Projection::Orthographic { height: 1.0 }, far: 9.0, ..camera };
    let mut image = Image::new(2, 2).unwrap();
    world.draw(&mut Pipeline::new(), &mut image.canvas(), &camera);
    image.pixels().try_into().unwrap()
}
