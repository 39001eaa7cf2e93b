//! Tests of the model readers on small generated files. This file has the format-independent tests.

mod directory_resolver;
mod gltf;
mod gltf_builder;
mod gltf_materials;
mod helpers;
mod memory_resolver;
mod mtl;
mod name_encodings;
mod obj;
mod ply;
mod stl;
mod temp_dir;

use serde_json::json;
use softraster::glam::DVec3;
use softraster_formats::model::{Format, Model, Options};

use helpers::*;

#[test]
fn format_of_matches_extension() {
    let formats = ["a.GLB", "a.b.Obj.gz", "a.stl", "a.ply", "a.fbx", "ply"].map(Format::of);
    let expected = [Format::Gltf, Format::Obj, Format::Stl, Format::Ply].map(Some);
    assert_eq!((&formats[..4], &formats[4..]), (&expected[..], &[None; 2][..]));
}

#[test]
fn model_has_up_axis_and_unit_of_its_format() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 1\n\
        property float x\nproperty float y\nend_header\n0 0";
    for (model, up, meters_per_unit) in [
        (gltf_builder::GltfBuilder::new().read(), DVec3::Y, Some(1.0)),
        (read_model(Format::Obj, obj::SQUARE), DVec3::Y, None),
        (read_model(Format::Stl, stl::FACET), DVec3::Z, None),
        (read_model(Format::Ply, ply), DVec3::Y, None),
        (Model::default(), DVec3::Y, None),
    ] {
        assert_eq!((model.up, model.meters_per_unit), (up, meters_per_unit));
    }
}

#[test]
fn read_rejects_empty_file_and_lfs_pointer() {
    for format in [Format::Gltf, Format::Obj, Format::Stl, Format::Ply] {
        assert_read_error(format, "", "no triangles");
        assert_read_error(
            format,
            "version https://git-lfs.github.com/spec/v1\noid sha256:0",
            "LFS",
        );
    }
}

#[test]
fn mutated_file_yields_model_or_single_line_error() {
    let ply = "ply\nformat binary_big_endian 1.0\nelement vertex 3\n\
        property char x\nproperty short y\n\
        element face 1\nproperty list uchar uchar vertex_indices\n\
        end_header\n\0\0\0\x01\0\0\0\0\x01\x03\0\x01\x02";
    let files = [
        (Format::Gltf, gltf_materials::build_textured_square("png", json!({}), json!({})).to_glb()),
        (Format::Obj, format!("{}vn 0 0 1\nf -1//1 2//1 1//1\nl 1 2", obj::SQUARE).into()),
        (Format::Stl, stl::FACET.repeat(2).into()),
        (Format::Ply, ply.into()),
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for (format, original) in files {
        assert!(!list_vertices(&read_model(format, &original)).is_empty());
        for _ in 0..3000 {
            let (mut bytes, offset) = (original.clone(), rng.usize(..original.len()));
            match rng.u8(..4) {
                0 => bytes.truncate(offset),
                1 => bytes.insert(offset, b'9'),
                2 => bytes[offset] = rng.u8(b'0'..=b'9'),
                _ => bytes[offset] = rng.u8(..),
            }
            let message = match Model::read(&bytes[..], format, &Options::default()) {
                Ok(model) => format_warnings(&model).concat(),
                Err(error) => error.to_string(),
            };
            assert!(!message.contains(char::is_control), "{message:?}");
        }
    }
}
