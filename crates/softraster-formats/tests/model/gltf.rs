//! glTF geometry, nodes and animations.

use base64::prelude::{BASE64_STANDARD, Engine};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::{Value, json};
use softraster::glam::DVec3;
use softraster::{LightKind, Projection, Topology};
use softraster_formats::model::Format::Gltf;
use softraster_formats::model::{Model, Options};

use crate::gltf_builder::{GltfBuilder, POSITIONS, to_le_bytes};
use crate::helpers::*;

fn gather_positions(indices: &[usize]) -> Vec<[f64; 3]> {
    indices.iter().map(|i| [0, 1, 2].map(|axis| POSITIONS[3 * i + axis].into())).collect()
}

#[test]
fn each_primitive_mode_converts_to_list() {
    let expected_indices: [&[usize]; 7] = [
        &[0, 1, 2, 3],
        &[0, 1, 2, 3],
        &[0, 1, 1, 2, 2, 3, 3, 0],
        &[0, 1, 1, 2, 2, 3],
        &[0, 1, 2],
        &[0, 1, 2, 1, 3, 2],
        &[1, 2, 0, 2, 3, 0],
    ];
    for (mode, indices) in expected_indices.into_iter().enumerate() {
        let mut gltf = GltfBuilder::new();
        gltf.primitive_mut()["mode"] = mode.into();
        gltf.primitive_mut()["indices"] =
            gltf.add_accessor("SCALAR", 5121, 4, &[0, 1, 2, 3]).into();
        let topology = [Topology::Points, Topology::Lines, Topology::Triangles][mode.div_ceil(3)];
        let model = gltf.read();
        assert_eq!(
            (list_vertices(&model), list_parts(&model)[0].mesh.topology()),
            (gather_positions(indices), topology)
        );
    }
}

#[test]
fn reads_data_uri_and_external_buffers() {
    let mut gltf = GltfBuilder::new();
    gltf.json["buffers"][0]["uri"] =
        format!("data:application/gltf-buffer;base64,{}", BASE64_STANDARD.encode(&gltf.data))
            .into();
    assert_eq!(compute_signed_area(&read_model(Gltf, format!("\u{FEFF}{}", gltf.json))), 1.0);
    (gltf.json["accessors"][0]["count"], gltf.json["extensions"]) = (4.0.into(), Value::Null);
    gltf.json["buffers"][0]["uri"] = "my%20d%C3%A4ta.bin".into();
    let directory = create_temp_dir(&[
        ("a.gltf", gltf.json.to_string().as_bytes()),
        ("my d\u{E4}ta.bin", &gltf.data),
    ]);
    assert_eq!(
        compute_signed_area(
            &Model::load(directory.path().join("a.gltf"), &Options::default()).unwrap()
        ),
        1.0
    );
    assert_read_error(Gltf, gltf.json.to_string(), "\"my d\u{E4}ta.bin\" is not found");
}

#[test]
fn reads_quantized_strided_and_sparse_accessors() {
    let mut gltf = GltfBuilder::new();
    let index = gltf.add_accessor("VEC3", 5120, 3, &[0x80, 0, 0, 9, 127, 0, 0, 9, 0, 0, 0]);
    (gltf.json["accessors"][index]["normalized"], gltf.json["bufferViews"][index]["byteStride"]) =
        (true.into(), 4.into());
    let (indices, values) = (gltf.add_view(&[2, 0]), gltf.add_view(&[0, 127, 0]));
    gltf.json["accessors"][index]["sparse"] = json!({"count": 1,
        "indices": {"bufferView": indices, "componentType": 5123},
        "values": {"bufferView": values}});
    *gltf.primitive_mut() = json!({"attributes": {"POSITION": index}});
    assert_eq!(list_vertices(&gltf.read()), [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    gltf.json["accessors"][index]["bufferView"] = Value::Null;
    assert_eq!(list_vertices(&gltf.read()), [[0.0; 3], [0.0; 3], [0.0, 1.0, 0.0]]);
}

#[test]
fn meshopt_and_draco_decode_same_square() {
    let (mut gltf, mut filtered) = (GltfBuilder::new(), [0_u32; 12]);
    vertexfilter::encode_filter_exp(
        &mut filtered,
        12,
        16,
        &POSITIONS,
        vertexfilter::ExpMode::Separate,
    );
    let (mut vertices, mut indices) = (vec![0; 1024], vec![0; 1024]);
    let filtered = filtered.map(u32::to_le_bytes);
    let len = vertexcodec::encode_vertex_buffer(&mut vertices, filtered.as_flattened(), 4, 12);
    vertices.truncate(len);
    let len = indexcodec::encode_index_buffer(&mut indices, &[0, 1, 2, 0, 2, 3]);
    indices.truncate(len);
    for (compressed, mode, filter, count, stride) in
        [(vertices, "ATTRIBUTES", "EXPONENTIAL", 4, 12), (indices, "TRIANGLES", "NONE", 6, 2)]
    {
        let (element_type, component_type) =
            if stride == 2 { ("SCALAR", 5123) } else { ("VEC3", 5126) };
        let index = gltf.add_accessor(element_type, component_type, count, &compressed);
        let mut source = gltf.json["bufferViews"][index].take();
        (source["mode"], source["filter"], source["count"], source["byteStride"]) =
            (mode.into(), filter.into(), count.into(), stride.into());
        gltf.json["bufferViews"][index] =
            json!({"buffer": 1, "extensions": {"EXT_meshopt_compression": source}});
    }
    *gltf.primitive_mut() = json!({"attributes": {"POSITION": 1}, "indices": 2});
    assert_eq!(compute_signed_area(&gltf.read()), 1.0);

    use draco_core::*;
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, &to_le_bytes(&POSITIONS));
    mesh.add_attribute(positions);
    [[0, 1, 2], [0, 2, 3]].into_iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let (mut encoder, mut compressed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut compressed).unwrap();
    let mut gltf = GltfBuilder::new();
    gltf.json["accessors"][0]["bufferView"] = Value::Null;
    let draco =
        json!({"bufferView": gltf.add_view(compressed.data()), "attributes": {"POSITION": 0}});
    *gltf.primitive_mut() =
        json!({"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": draco}});
    assert_eq!(compute_signed_area(&gltf.read()), 1.0);
}

#[test]
fn default_scene_transforms_instances_lights_and_cameras() {
    let mut gltf = GltfBuilder::new();
    let distant = gltf.add_floats("VEC3", &POSITIONS.map(|value| value + 4096.0));
    gltf.primitive_mut()["attributes"]["POSITION"] = distant.into();
    let scales = gltf.add_floats("VEC3", &[1., 1., 1., 2., 2., 2.]);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": scales}}}},
        {"children": [0], "translation": [5, 0, 0], "camera": 0,
            "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0, "scale": [9, 9, 9]},
    ]);
    (gltf.json["scene"], gltf.json["scenes"]) = (1.into(), json!([{"nodes": [2]}, {"nodes": [1]}]));
    gltf.json["cameras"] =
        json!([{"name": "plan", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}]);
    gltf.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 7}]}});
    let Model { world, cameras, .. } = gltf.read();
    assert_eq!(
        [world.bounds().min, world.bounds().max],
        [[4101.0, 4096.0, 4096.0], [8199.0, 8194.0, 8192.0]].map(DVec3::from)
    );
    let (camera, light) = (world.camera(cameras[0].1).unwrap(), world[cameras[0].1].light.unwrap());
    assert_eq!(
        (&*cameras[0].0, camera.position.x, camera.projection),
        ("plan", 5.0, Projection::Orthographic { height: 6.0 })
    );
    assert_eq!((light.kind, light.color.x), (LightKind::Point, 7.0));
}

#[test]
fn empty_default_scene_falls_back_to_scene_nodes_or_meshes() {
    let nodes = json!([{"mesh": 0}, {"mesh": 0, "scale": [2, 2, 2]}, {}, {"children": [1]}]);
    for (scenes, nodes, expected) in [
        (json!([{}, {"nodes": [2]}, {"nodes": [3]}, {"nodes": [0]}]), &nodes, 4.0),
        (json!([{"nodes": []}]), &nodes, 5.0),
        (json!([{"nodes": [0]}]), &json!([{}]), 1.0),
    ] {
        let mut gltf = GltfBuilder::new();
        (gltf.json["scene"], gltf.json["scenes"], gltf.json["nodes"]) =
            (0.into(), scenes, nodes.clone());
        assert_eq!(compute_signed_area(&gltf.read()), expected);
    }
}

#[test]
fn animation_drives_morph_weights_and_joints() {
    let mut gltf = GltfBuilder::new();
    gltf.primitive_mut()["targets"] = json!([{"POSITION": gltf.add_floats("VEC3", &POSITIONS)}]);
    gltf.primitive_mut()["attributes"]["JOINTS_0"] =
        gltf.add_accessor("VEC4", 5121, 4, &[0; 16]).into();
    gltf.primitive_mut()["attributes"]["WEIGHTS_0"] =
        gltf.add_accessor("VEC4", 5121, 4, &[255, 0, 0, 0].repeat(4)).into();
    let inverse_bind =
        gltf.add_floats("MAT4", &[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., -3., 1.]);
    gltf.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": inverse_bind}]);
    // A skinned mesh ignores the transform of its node.
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {}]);
    let (times, translations) =
        (gltf.add_floats("SCALAR", &[0., 2.]), gltf.add_floats("VEC3", &[0., 0., 0., 8., 0., 0.]));
    gltf.json["animations"] = json!([{
        "samplers": [{"input": times, "output": times}, {"input": times, "output": translations}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "weights"}},
            {"sampler": 1, "target": {"node": 1, "path": "translation"}},
            {"sampler": 0, "target": {"path": "pointer"}},
        ],
    }]);
    let Model { mut world, animations, warnings, .. } = gltf.read();
    animations[0].apply(&mut world, 0.5);
    assert_eq!(
        [world.bounds().min, world.bounds().max],
        [[2.0, 0.0, -3.0], [3.5, 1.5, -3.0]].map(DVec3::from)
    );
    assert_eq!((animations[0].duration(), warnings), (2.0, vec![]));
}

#[test]
fn invalid_file_error_includes_location() {
    for (pointer, value, expected) in [
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "form a cycle"),
        ("/nodes/0/mesh", json!(3), "mesh 3 is out of range: the count is 1"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "mesh 0: accessor 9"),
        (
            "/accessors/0/count",
            json!(u64::MAX),
            "accessor 0: 18446744073709551615 elements do not fit",
        ),
        ("/bufferViews/0/byteOffset", json!(1), "buffer view 0: buffer 0 is too short"),
        ("/nodes", json!("\u{1B}"), "not valid glTF: invalid type: string \"\\u{1b}\""),
        ("", json!({"asset": {"version": "1.0"}, "nodes": {}}), "glTF 1"),
        ("", json!({"extensionsRequired": ["KHR_texture_basisu"]}), "\"KHR_texture_basisu\""),
    ] {
        let mut gltf = GltfBuilder::new();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_read_error(Gltf, gltf.to_glb(), expected);
    }
    let glb = GltfBuilder::new().to_glb();
    (4..glb.len() - 56)
        .for_each(|len| assert_read_error(Gltf, &glb[..len], "unexpected end of file in the GLB"));
    assert_read_error(
        Gltf,
        "{\n\"nodes\": [",
        "line 2, column 10: not valid glTF: unexpected end of file",
    );
}
