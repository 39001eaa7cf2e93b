//! The PLY reader.

use softraster::{AlphaMode, Color, Topology};
use softraster_formats::model::Format::Ply;
use softraster_formats::model::{Model, Options};

use crate::helpers::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

fn build_ascii(elements: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\n{elements}end_header\n{body}")
}

/// Builds a file with the unit square's vertices and a second element. `element` is that element's
/// declaration, and `rows` is its data.
fn build_square_with(element: &str, rows: &str) -> String {
    build_ascii(&format!("element vertex 4\n{XYZ}element {element}\n"), &format!("{SQUARE}{rows}"))
}

#[test]
fn all_encodings_yield_same_distant_square() {
    let build_header = |format: &str| {
        format!(
            "ply\nformat {format} 1.0\ncomment caf\u{E9}\n\
             element camera 1\nproperty list uint8 int16 unused\n\
             element face 1\nproperty uchar flags\nproperty list uchar uint vertex_index\n\
             element vertex 4\nproperty float64 Y\nproperty short z\n\
             property double x\nend_header\n"
        )
    };
    let points = [[0.0, 0.0], [0.25, 0.0], [0.25, 0.25], [0.0, 0.25]]
        .map(|point| point.map(|value| value + 1e9));
    let rows = String::from_iter(points.map(|[x, y]| format!("{y} -2 {x} \n")));
    let ascii = build_header("ascii") + "10 0 0 0 0 0 0 0 0 0 0\n\n7 4 0 1 2 3\n" + &rows;
    let mut files =
        Vec::from(["\n", "\r\n", "\r"].map(|newline| ascii.replace('\n', newline).into_bytes()));
    for (format, newline) in [
        ("binary_little_endian", "\r"),
        ("binary_little_endian", "\r\n"),
        ("binary_big_endian", "\n"),
    ] {
        let to_file_order = |mut bytes: Vec<u8>| {
            if format.contains("big") {
                bytes.reverse();
            }
            bytes
        };
        // The first byte of the body is 10, which must not be mistaken for LF.
        let mut bytes =
            [build_header(format).replace('\n', newline).as_bytes(), &[10], &[0; 20], &[7, 4]]
                .concat();
        bytes.extend((0..4_u32).flat_map(|i| to_file_order(i.to_le_bytes().into())));
        for [x, y] in points {
            bytes.extend(
                [&f64::to_le_bytes(y)[..], &(-2_i16).to_le_bytes(), &x.to_le_bytes()]
                    .map(|bytes| to_file_order(bytes.into()))
                    .concat(),
            );
        }
        files.push(bytes);
    }
    for file in files {
        assert_eq!(
            list_vertices(&read_model(Ply, file)),
            [0, 1, 2, 0, 2, 3].map(|i| [points[i][0], points[i][1], -2.0])
        );
    }
}

#[test]
fn all_color_layouts_yield_same_color() {
    for (scalar_type, names, values) in [
        ("uchar", "red green blue alpha", "255 51 0 255"),
        ("uchar", "diffuse_blue diffuse_green diffuse_red", "0 51 255"),
        ("float", "r g b", "1 0.2 0"),
        ("double", "red green blue", "255 51 0"),
        ("ushort", "red green blue", "65535 13107 0"),
        ("int", "red green blue", "255 51 0"),
        ("uint", "rgba", "16724736"),
        ("float", "rgb", &f32::from_bits(0xFF3300).to_string()),
        ("float", "f_dc_0 f_dc_1 f_dc_2", "2 -1.0635 -2"),
    ] {
        let properties = String::from_iter(
            names.split(' ').map(|name| format!("property {scalar_type} {name}\n")),
        );
        let header = format!("element vertex 2\n{XYZ}{properties}element face 0\n");
        let model =
            read_model(Ply, build_ascii(&header, &format!("0 0 0 {values}\nnan nan nan {values}")));
        let mesh = &list_parts(&model)[0].mesh;
        assert_eq!(
            (mesh.topology(), mesh.colors().unwrap()[0]),
            (Topology::Points, Color::rgb(255, 51, 0)),
            "{names}"
        );
    }
}

#[test]
fn reads_face_colors_and_face_uvs() {
    let face = "face 2\nproperty list uchar int vertex_indices\nproperty uchar red\n\
        property uchar green\nproperty uchar blue\nproperty uchar alpha";
    let model = read_model(Ply, build_square_with(face, "3 0 1 2 255 0 0 0\n3 0 2 3 0 0 255 0"));
    let [top_left, _, _, bottom_right] = render_quadrants(&model.world);
    assert_eq!([top_left, bottom_right], [Color::BLUE, Color::RED]);
    assert_eq!(list_parts(&model)[0].material.alpha, AlphaMode::Opaque);

    let face = "face 1\ncomment TextureFile my skin.png\nproperty list uchar int vertex_indices\n\
        property list uchar float texcoord";
    let ply = build_square_with(face, "4 0 1 2 3 8 0 0 1 0 1 1 0 1");
    let directory = create_temp_dir(&[
        ("a.ply", ply.as_bytes()),
        ("my skin.png", &encode_image(TEST_PATTERN, "png")),
    ]);
    assert_eq!(
        render_quadrants(
            &Model::load(directory.path().join("a.ply"), &Options::default()).unwrap().world
        ),
        TEST_PATTERN
    );
}

#[test]
fn reads_strips_edges_and_multi_batch_point_cloud() {
    let strips = build_square_with(
        "tristrips 1\nproperty list int int vertex_indices",
        "8 0 1 3 2 -1 0 1 2",
    );
    assert_eq!(compute_signed_area(&read_model(Ply, strips)), 1.5);
    let edges = build_square_with("edge 1\nproperty int vertex1\nproperty int vertex2", "1 3");
    assert_eq!(list_vertices(&read_model(Ply, edges)), [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let rows = String::from_iter((0..10_000).map(|i| format!("{i} 0 1\n")));
    let cloud = read_model(Ply, build_ascii(&format!("element vertex 10000\n{XYZ}"), &rows));
    assert_eq!(
        list_vertices(&cloud),
        Vec::from_iter((0..10_000).map(|i| [f64::from(i), 0.0, 1.0]))
    );
}

#[test]
fn reads_free_form_rows_and_omitted_trailing_lists() {
    let face = "face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord";
    let uvs = "6 0 0 1 0 1 1";
    let original = build_square_with(face, &format!("3 0 1 2 {uvs}\n3 0 2 3 {uvs}\n"));
    let (header, body) = original.split_at(original.find(SQUARE).unwrap());
    for body in [
        body.replace(' ', "\n"),
        body.replace('\n', " "),
        body.replace(" 6", "\n6"),
        body.replace(uvs, ""),
    ] {
        assert_eq!(
            list_vertices(&read_model(Ply, format!("{header}{body}"))),
            list_vertices(&read_model(Ply, &original)),
            "{body}"
        );
    }
    // A missing value must not shift the later values.
    assert_read_error(
        Ply,
        original.replacen("1 1 0", "1 1", 1),
        "line 13: expected a number, found end of line",
    );
}

#[test]
fn corrupt_file_error_includes_location() {
    let face = "face 1\nproperty list uchar int vertex_indices";
    assert_read_error(
        Ply,
        build_square_with(face, "3 0 1 4"),
        "face 1: index 4 is out of range for 4 vertices",
    );
    assert_read_error(Ply, build_square_with(face, "3 0 1 -1"), "negative");
    assert_read_error(
        Ply,
        build_square_with(face, "3 0 1"),
        "line 14: expected a number, found end of line",
    );
    let oversized = build_ascii(&format!("element vertex 9000000000000\n{XYZ}"), SQUARE);
    assert_read_error(Ply, &oversized, "\"vertex\" 5 of 9000000000000");
    assert_read_error(Ply, oversized.replace("ascii", "binary_big_endian"), "\"vertex\" 3 of");
    assert_read_error(
        Ply,
        build_ascii("element vertex 1\nproperty real x\n", ""),
        "line 4: expected a type such as float or uchar, found \"real\"",
    );
    assert_read_error(
        Ply,
        oversized.replace("property float z", "propert float z"),
        "line 6: expected element, property or end_header, found \"propert\"",
    );
    assert_read_error(Ply, "ply\nformat ascii 1.0\n", "unexpected end of file in the header");
}
