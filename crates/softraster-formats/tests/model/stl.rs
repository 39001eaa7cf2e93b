//! The STL reader.

use softraster::Color;
use softraster::glam::Vec3;
use softraster_formats::model::Format::Stl;
use softraster_formats::model::{Model, Options};

use crate::helpers::*;

const POSITIONS: [[f64; 3]; 3] = [[0.0; 3], [1.5, 0.0, 0.0], [0.0, 2.0, 0.0]];
pub(crate) const FACET: &str = "facet normal nan nan nan\n outer loop\n  \
    vertex 0 0 0\n  vertex 1.5 0 0\n  \
    vertex 0 2 0\n endloop\nendfacet\n";

/// Encodes one facet per attribute word, each with `POSITIONS` and a zero normal. `count` is the
/// declared facet count.
fn build_binary(title: &[u8], count: u32, attribute_words: &[u16]) -> Vec<u8> {
    let mut bytes = title.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(count.to_le_bytes());
    for word in attribute_words {
        let numbers = [0.0; 3].iter().chain(POSITIONS.as_flattened());
        bytes.extend(
            numbers.flat_map(|&number| (number as f32).to_le_bytes()).chain(word.to_le_bytes()),
        );
    }
    bytes
}

#[test]
fn syntax_variants_yield_same_triangle_and_normals() {
    let text = format!("solid my vertex\n{FACET}endsolid my vertex\n");
    let variants: [Vec<u8>; _] = [
        text.clone().into(),
        format!("solid\n{FACET}").into(),
        format!("solid a\nendsolid a\nsolid b\0\0\0\n{FACET}endsolid").into(),
        text.to_uppercase().replace('\n', "\r").into(),
        text.replace('\n', " ").into(),
        text.replace("1.5", "+1,500E+000").replace("nan", "-1.#IND00").replace('\n', "\r\n").into(),
        build_binary(b"", 1, &[0]),
        build_binary(b"solid part\nfacet normal", 1, &[0x2020]),
        build_binary(b"solid", 0, &[0]),
        [build_binary(b"solid", 1, &[0]), vec![0; 60]].concat(),
    ];
    for bytes in variants {
        let directory = create_temp_dir(&[("a.STL", &bytes)]);
        let loaded = Model::load(directory.path().join("a.STL"), &Options::default()).unwrap();
        for model in [loaded, read_model(Stl, &bytes)] {
            assert_eq!(list_vertices(&model), POSITIONS);
            assert_eq!(list_parts(&model)[0].mesh.normals().unwrap(), [Vec3::Z; 3]);
        }
    }
}

#[test]
fn reads_all_solids_and_facets_despite_declared_count() {
    let solid = format!("solid a\n{}endsolid a\n", FACET.repeat(3000));
    assert_eq!(compute_signed_area(&read_model(Stl, solid.repeat(2))), 9000.0);
    for declared_count in [6000, 1, u32::MAX] {
        assert_eq!(
            compute_signed_area(&read_model(Stl, build_binary(b"", declared_count, &[0; 6000]))),
            9000.0
        );
    }
}

#[test]
fn reads_viscam_and_materialise_facet_colors() {
    let read_colors = |bytes| {
        let mesh = list_parts(&read_model(Stl, bytes))[0].mesh.clone();
        Vec::from_iter(expand_indices(&mesh, mesh.colors().unwrap()).into_iter().step_by(3))
    };
    assert_eq!(read_colors(build_binary(b"", 2, &[0x801F, 0xFC00])), [Color::BLUE, Color::RED]);
    assert_eq!(
        read_colors(build_binary(b"COLOR=\0\xFF\0\xFF", 2, &[0x001F, 0x8000])),
        [Color::RED, Color::GREEN]
    );
    let uniform = read_model(Stl, build_binary(b"COLOR=\0\xFF\0\xFF", 2, &[0, 0]));
    assert_eq!(list_parts(&uniform)[0].material.color, Color::GREEN.to_linear());
}

#[test]
fn corrupt_file_error_includes_location() {
    assert_read_error(
        Stl,
        &build_binary(b"solid", 2, &[0, 0])[..150],
        "unexpected end of file in facet 2 of 2",
    );
    assert_read_error(
        Stl,
        build_binary(b"", 4_000_000_000, &[0]),
        "expected 4000000000 facets, found 1",
    );
    assert_read_error(
        Stl,
        format!("solid\n{FACET}facet\nouter loop\nvertex 0 0 0"),
        "unexpected end of file in facet 2",
    );
    assert_read_error(
        Stl,
        format!("solid\n{}", FACET.replace("1.5", "x")),
        "line 5: expected a number, found \"x\"",
    );
    assert_read_error(Stl, "solid a\nendsolid a", "no triangles");
}

#[test]
fn ascii_without_endsolid_warns() {
    let facet = "facet normal 0 0 1\nouter loop\n\
        vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    assert!(format_warnings(&read_model(Stl, format!("solid\n{facet}")))[0].contains("truncated"));
    assert!(read_model(Stl, format!("solid\n{facet}ENDSOLID part")).warnings.is_empty());
}
