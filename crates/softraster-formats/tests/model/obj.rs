//! OBJ geometry.

use std::fmt::Write;

use softraster::glam::Vec3;
use softraster::{Color, CullMode, Mesh, Topology};
use softraster_formats::model::Format::Obj;

use crate::helpers::*;

/// The unit square with texture coordinates, in the material `m`.
pub(crate) const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    usemtl m\nf 1/1 2/2 3/3 4/4\n";

#[test]
fn syntax_variants_yield_same_triangle() {
    let canonical = "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nf 1 2 3\n";
    let utf16 = [0xFEFF].into_iter().chain(canonical.encode_utf16()).flat_map(u16::to_be_bytes);
    let variants: [Vec<u8>; _] = [
        canonical.trim_end().into(),
        canonical.replace('\n', "\r\n\r\n").into(),
        canonical.replace('\n', "\r").into(),
        canonical.replace(' ', " \t ").replace('\n', " # note\n  ").into(),
        canonical.replace('.', ",").into(),
        canonical.to_uppercase().into(),
        format!("\u{FEFF}{canonical}\x1A").into(),
        utf16.collect(),
        [b"# caf\xE9 in C:\\models\\\n", canonical.as_bytes()].concat(),
        "v 0 0 0 \\\nv 1.5 0 0\nvt 0 \\\rv 0 2 0\nf 1 2 3".into(),
        "f 1 2 3\nv +0 -0 0. 1\nv 15e-1 0 0 1\nv .0 2E0 0 1".into(),
        "v 0 0 0\nv 1.5 \\\r\n 0 0\nv 0 2 0\no a\ng b c\ns 1\nf -3 \\\n-2\\\n -1#end".into(),
        "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 9 9 9\nvn -1.#IND 0 nan\nf 1/7/1 2//1 3/\nf 1 2\nf".into(),
    ];
    for text in variants {
        let model = read_model(Obj, &text);
        assert_eq!(list_vertices(&model), [[0.0; 3], [1.5, 0.0, 0.0], [0.0, 2.0, 0.0]]);
        let [part] = list_parts(&model)[..] else { panic!("expected one part") };
        assert_eq!(
            (part.mesh.normals().unwrap(), part.material.cull),
            (&[Vec3::Z; 3][..], CullMode::None)
        );
    }
}

#[test]
fn concave_face_triangulates_from_any_start_vertex() {
    for face in ["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3"] {
        let model = read_model(Obj, format!("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf {face}"));
        assert_eq!(compute_signed_area(&model), 6.0);
        // Only the diagonal from the reflex vertex is inside the polygon.
        assert!(
            list_vertices(&model).chunks(3).all(|triangle| triangle.contains(&[2.0, 1.0, 0.0])
                && triangle.contains(&[2.0, 4.0, 0.0]))
        );
    }
    assert_eq!(
        compute_signed_area(&read_model(Obj, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 3 2 1 4")),
        -6.0
    );
}

#[test]
fn indices_materials_and_line_numbers_span_chunks() {
    let mut text = String::new();
    for i in 0..20_000 {
        let material =
            if i % 7000 == 0 { format!("usemtl {}\n", i / 7000 % 2) } else { String::new() };
        writeln!(
            text,
            "{material}v {i} 0 0\nv {i}.5 0 0\nv {i} \\\n1 0\nf -3 \\\n-2 {}",
            3 * i + 3
        )
        .unwrap();
    }
    let model = read_model(Obj, &text);
    assert_eq!(compute_signed_area(&model), 5000.0);
    assert_eq!(
        Vec::from_iter(list_parts(&model).iter().map(|part| part.mesh.primitive_count())),
        [13_000, 7000]
    );
    assert_read_error(
        Obj,
        text + "f 1 2 60001",
        "line 120004: expected a vertex index from 1 to 60000, found \"60001\"",
    );
    assert_read_error(Obj, "v 0 0 0\r\nv 1 \x1B 2", "line 2: expected a number, found end of line");
    assert_read_error(
        Obj,
        "v 0 0 0\nf 0 1 1",
        "line 2: expected a vertex index from 1 to 1, found \"0\"",
    );
}

#[test]
fn reads_lines_points_point_clouds_and_vertex_colors() {
    let model = read_model(Obj, "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3\np 3\nf 1 2 3");
    let counts = list_parts(&model)
        .into_iter()
        .map(|part| (part.mesh.topology(), part.mesh.primitive_count()));
    assert_eq!(
        Vec::from_iter(counts),
        [(Topology::Points, 1), (Topology::Lines, 2), (Topology::Triangles, 1)]
    );
    for text in ["v 0 0 0 1 0.2 0\nv 1 0 0 0 0 1", "v 0 0 0 255 51 0\nv 1 0 0 0 0 255"] {
        let mesh = list_parts(&read_model(Obj, text))[0].mesh.clone();
        assert_eq!(mesh.topology(), Topology::Points);
        assert_eq!(mesh.colors().unwrap(), [Color::rgb(255, 51, 0), Color::BLUE]);
    }
}

#[test]
fn normals_are_retained_flipped_or_computed() {
    let faces = "f 1//1 2//1 3//1\nf 3//1 2//1 1//1\nf 1 2 3";
    let mesh =
        list_parts(&read_model(Obj, format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0.6 0 0.8\n{faces}")))
            [0]
        .mesh
        .clone();
    let file_normal = Vec3::new(0.6, 0.0, 0.8);
    assert_eq!(
        expand_indices(&mesh, mesh.normals().unwrap()),
        [[file_normal; 3], [-file_normal; 3], [Vec3::Z; 3]].concat()
    );
}

#[test]
fn mixed_winding_changes_only_normal_signs() {
    // The second shape is a lens, whose rim must remain a crease.
    let (sphere, mut rng) = (Mesh::sphere(1.0, 32), fastrand::Rng::with_seed(6));
    let flatten = |point: &Vec3| point.with_y(0.5 * point.y * point.y.abs());
    for points in [sphere.positions().to_vec(), sphere.positions().iter().map(flatten).collect()] {
        let vertices =
            String::from_iter(points.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)));
        let faces = sphere.indices().unwrap().as_chunks::<3>().0;
        let compute_normals = |flip_flags: &[bool]| {
            let mut text = vertices.clone();
            for (face, &is_flipped) in faces.iter().zip(flip_flags) {
                let [a, b, c] = face.map(|index| index + 1);
                let [b, c] = if is_flipped { [c, b] } else { [b, c] };
                writeln!(text, "f {a} {b} {c}").unwrap();
            }
            let mesh = list_parts(&read_model(Obj, text))[0].mesh.clone();
            Vec::from_iter(expand_indices(&mesh, mesh.normals().unwrap()).into_iter().step_by(3))
        };
        let flip_flags = Vec::from_iter(faces.iter().map(|_| rng.bool()));
        // The degenerate triangles at the poles are never drawn, so their normals are arbitrary.
        let has_area = |face: &[u32; 3]| {
            let [a, b, c] = face.map(|index| points[index as usize]);
            a != b && b != c && c != a
        };
        let expected = compute_normals(&vec![false; faces.len()]);
        for (i, actual) in compute_normals(&flip_flags).into_iter().enumerate() {
            let expected = if flip_flags[i] { -expected[i] } else { expected[i] };
            assert!(
                actual.distance(expected) < 0.01 || !has_area(&faces[i]),
                "{actual}, {expected}"
            );
        }
    }
}

#[test]
fn distant_model_retains_millimeter_precision() {
    let model = read_model(
        Obj,
        "v 500000.001 5400000.002 0\nv 500000.004 5400000.002 0\n\
         v 500000.001 5400000.006 0\nf 1 2 3",
    );
    assert!(
        (compute_signed_area(&model) - 6e-6).abs() < 1e-10
            && (list_vertices(&model)[0][1] - 5_400_000.002).abs() < 1e-8
    );
}

#[test]
fn duplicate_reversed_faces_enable_backface_culling() {
    let get_cull_mode = |faces: &str| {
        let model = read_model(Obj, format!("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n{faces}"));
        list_parts(&model)[0].material.cull
    };
    assert_eq!(get_cull_mode("f 1 2 3 4\nf 2 1 4 3"), CullMode::Back);
    assert_eq!(get_cull_mode("f 1 2 3\nf 1 3 4"), CullMode::None);
}
