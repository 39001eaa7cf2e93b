//! Rendering 3D models with the command. This module defines the shared model fixtures.

mod animation;
mod camera;
mod files;
mod samples;
mod shading;

use serde_json::{Value, json};

const CUBE_FACES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn get_cube_vertex(index: usize) -> [f64; 3] {
    [1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 })
}

/// Returns the OBJ text of an axis-aligned box with the given `dimensions` and `center`.
pub(crate) fn make_obj_cuboid(dimensions: [f64; 3], center: [f64; 3]) -> String {
    let vertices = (0..8).map(get_cube_vertex).map(|vertex| {
        let [x, y, z] = [0, 1, 2].map(|axis| center[axis] + dimensions[axis] * vertex[axis]);
        format!("v {x} {y} {z}\n")
    });
    let faces =
        CUBE_FACES.map(|face| format!("f {}\n", face.map(|i| (i + 1).to_string()).join(" ")));
    vertices.chain(faces).collect()
}

/// Returns the glTF JSON of a unit cube, with the top-level properties in `overrides` replacing the
/// defaults. Accessors 1 and 2 hold the keyframe times and values of a translation by 2 along x
/// over one second.
pub(crate) fn make_gltf_cube(overrides: Value) -> String {
    let vertices =
        CUBE_FACES.iter().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|i| get_cube_vertex(face[i])));
    let floats = vertices.flatten().chain([0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let bytes = floats.flat_map(|value| (value as f32).to_le_bytes());
    let data = String::from_iter(bytes.map(|byte| format!("%{byte:02X}")));
    let accessors = [("VEC3", 36, 0), ("SCALAR", 2, 432), ("VEC3", 2, 440)].map(|(accessor_type, count, offset)| {
        json!({"bufferView": 0, "componentType": 5126, "type": accessor_type, "count": count, "byteOffset": offset})
    });
    let mut document = json!({
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness":
            {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": 464}],
        "buffers": [{"uri": format!("data:,{data}")}],
    });
    document.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    document.to_string()
}

/// Returns the glTF JSON of a unit cube with an animation named `Slide`, which translates the cube
/// by 2 along x over one second.
fn make_animated_cube() -> String {
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    make_gltf_cube(json!({"animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}],
            "channels": [channel]}]}))
}
