//! Small files that exceed a resource limit are rejected with bounded memory and CPU time.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::corrupt_input::{PLY, compress_gzip};
use crate::model::make_gltf_cube;
use crate::run::run_with_shell_setup;
use crate::temp_dir::create_temp_dir;

/// Asserts the exit code and message of `render`, under limits of 1 GB of address space and 20
/// seconds of CPU time.
#[track_caller]
fn assert_exits(directory: &Path, arguments: &str, code: i32, expected: &str) {
    let arguments = format!("render {arguments} --threads 2 -o a.png");
    let output = run_with_shell_setup("ulimit -v 1000000; ulimit -t 20", directory, &arguments);
    let (actual_code, message) = (output.code, output.stderr);
    assert!(
        actual_code == code && message.contains(expected),
        "{arguments}: {actual_code} {message}"
    );
}

#[track_caller]
fn assert_rejected(name: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    assert_exits(create_temp_dir(&[(name, bytes.as_ref())]).path(), name, 1, expected);
}

/// Returns the glTF cube after `edit` has modified its JSON.
fn edit_cube(edit: impl FnOnce(&mut Value)) -> String {
    let mut document = make_gltf_cube(json!({})).parse().unwrap();
    edit(&mut document);
    document.to_string()
}

/// Returns a `VEC3` accessor with no buffer view, which glTF defines as `count` zero vectors.
fn create_zero_accessor(count: u64) -> Value {
    json!({"componentType": 5126, "type": "VEC3", "count": count})
}

fn create_instanced_node() -> Value {
    json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})
}

#[test]
fn counts_larger_than_data_are_rejected() {
    let stl = [&[0; 80][..], &4_000_000_000_u32.to_le_bytes(), &[0; 50]].concat();
    assert_rejected("a.stl", stl, "expected 4000000000 facets, found 1");
    let ply = PLY.replace("vertex 3", "vertex 4000000000");
    assert_rejected("a.ply", &ply, "\"vertex\" 5 of 4000000000");
    assert_rejected("a.ply", ply.replace("ascii", "binary_big_endian"), "of 4000000000");
    assert_rejected(
        "a.ply",
        PLY.replace("3 0 1 2", "4000000000 0 1 2"),
        "line 12: expected a number, found end of line",
    );
    assert_rejected("a.obj", "v 0 0 0\nf 1 1 4000000000", "line 2: ");
    let gltf = edit_cube(|gltf| gltf["accessors"][0]["count"] = 4_000_000_000_u32.into());
    assert_rejected("a.gltf", gltf, "accessor 0: 4000000000 elements do not fit");
    assert_rejected(
        "a.glb",
        b"glTF\x02\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFFJSON{}",
        "the GLB JSON chunk",
    );
}

#[test]
fn cycles_and_deep_nesting_are_rejected() {
    let with_nodes = |nodes: Vec<Value>| edit_cube(|gltf| gltf["nodes"] = nodes.into());
    let create_parent = |child: usize| json!({"mesh": 0, "children": [child]});
    assert_rejected(
        "a.gltf",
        with_nodes(vec![create_parent(1), create_parent(0)]),
        "node 0 form a cycle",
    );
    let chain = (1..=2000).map(create_parent).chain([json!({})]).collect();
    assert_rejected("a.gltf", with_nodes(chain), "limit of 2000 levels");
    let nested_arrays = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_rejected(
        "a.geojson",
        format!("{{\"coordinates\": {nested_arrays}}}"),
        "limit of 127 levels",
    );
    assert_rejected(
        "a.gltf",
        format!("{{\"nodes\": [{{\"mesh\": {nested_arrays}}}]}}"),
        "not valid glTF",
    );
}

#[test]
fn excessive_instancing_is_rejected() {
    // Both nodes of a level are parents of both nodes of the next, which doubles the instances.
    let create_node = |i: usize| json!({"mesh": 0, "children": [i / 2 * 2 + 2, i / 2 * 2 + 3]});
    let doubling = edit_cube(|gltf| {
        gltf["nodes"] = (0..128).map(create_node).chain([json!({}), json!({})]).collect()
    });
    assert_rejected("a.gltf", doubling, "node 2 is a child of both");

    let with_instances = |instance_count: u64, vertex_count: u64| {
        edit_cube(|gltf| {
            gltf["nodes"][0] = create_instanced_node();
            (gltf["accessors"][0], gltf["accessors"][1]) =
                (create_zero_accessor(vertex_count), create_zero_accessor(instance_count));
        })
    };
    assert_rejected("a.gltf", with_instances(u64::MAX, 3), "limit of 5000000 parts");
    assert_rejected("a.gltf", with_instances(100_000, 300_000), "limit of 2000000000 triangles");
    let quadratic = edit_cube(|gltf| {
        gltf["nodes"] = vec![json!({"mesh": 0}); 3000].into();
        gltf["meshes"][0]["primitives"] = vec![json!({"attributes": {"POSITION": 0}}); 3000].into();
    });
    assert_rejected("a.gltf", quadratic, "limit of 5000000 parts");
    let light_node = json!({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}});
    assert_rejected(
        "a.gltf",
        edit_cube(|gltf| gltf["nodes"] = vec![light_node; 10_001].into()),
        "10000 lights",
    );
}

#[test]
fn excessive_gltf_expansion_is_rejected() {
    let meshopt = json!({"extensions": {"EXT_meshopt_compression":
        {"byteLength": 9, "byteStride": 12, "count": 80_000_000, "mode": "ATTRIBUTES"}}});
    let channel = json!({"target": {"node": 0, "path": "scale"}});
    let animation = json!([{"samplers": [{"input": 1, "output": 1}], "channels": [channel]}]);
    for gltf in [
        edit_cube(|gltf| gltf["accessors"][0] = create_zero_accessor(1 << 40)),
        edit_cube(|gltf| gltf["bufferViews"][0] = meshopt),
        edit_cube(|gltf| {
            (gltf["accessors"][1], gltf["animations"]) = (create_zero_accessor(1 << 40), animation)
        }),
        edit_cube(|gltf| {
            gltf["accessors"][0] = create_zero_accessor(1 << 20);
            gltf["meshes"][0]["primitives"][0]["targets"] =
                vec![json!({"POSITION": 0}); 1000].into();
        }),
    ] {
        assert_rejected("a.gltf", gltf, "limit of 1000 times the file size");
    }
    let nodes = format!("{{\"nodes\": [{}{{}}]}}", "{},".repeat(5_000_000));
    assert_rejected(
        "a.gltf.gz",
        compress_gzip(nodes.as_bytes()),
        "limit of 1000 times the file size",
    );
}

#[test]
fn gzip_bombs_are_rejected() {
    // A gzip file may have any number of members. These 4,096 decompress to 16 GiB.
    let line = format!("1,2,{}\n", " ".repeat(1 << 16));
    let bomb = compress_gzip(line.repeat(64).as_bytes()).repeat(4096);
    for name in ["a.csv.gz --columns 1,2", "a.geojson.gz", "a.obj.gz"] {
        let directory = create_temp_dir(&[(name.split(' ').next().unwrap(), &bomb)]);
        assert_exits(directory.path(), name, 1, "limit of 250 times its size");
    }
}

#[test]
fn size_limits_are_enforced() {
    let properties = "property float x\n".repeat(4097);
    assert_rejected("a.ply", PLY.replace("property float x\n", &properties), "4096 properties");
    assert_rejected(
        "a.obj",
        format!("v 0 0 0\nf{}", " 1".repeat(200_001)),
        "200000 vertices per face",
    );
    let categories = String::from_iter((0..=250_000).map(|i| format!("1,2,c{i}\n")));
    let time_accessor = json!({"componentType": 5126, "type": "SCALAR", "count": 1, "bufferView": 0, "byteOffset": 436});
    let long_animation = edit_cube(|gltf| {
        (gltf["accessors"][1], gltf["accessors"][2]["count"]) = (time_accessor, 1.into());
        gltf["animations"] = json!([{"samplers": [{"input": 1, "output": 2}],
            "channels": [{"target": {"node": 0, "path": "translation"}}]}]);
    });
    // Change the time of the only keyframe from 1 to 65,536 seconds.
    let long_animation = long_animation.replace("%00%00%80%3F", "%00%00%80%47");
    let directory =
        create_temp_dir(&[("a.csv", categories.as_bytes()), ("a.gltf", long_animation.as_bytes())]);
    // Sparse files: zeros after the first four bytes, using no disk space.
    for (name, len) in [("long.csv", 65 << 20), ("large.stl", 9 << 30), ("large.json", 5 << 30)] {
        let mut file = File::create(directory.path().join(name)).unwrap();
        file.write_all(b"1,2,").and_then(|()| file.set_len(len)).unwrap();
    }
    for (arguments, code, expected) in [
        ("a.csv --columns 1,2 --color-by 3", 1, "limit of 250000 different categories"),
        ("long.csv --columns 1,2", 1, "line 1: a row is longer than the limit of 64 MiB"),
        ("large.json", 1, "limit of 4 GiB"),
        ("large.stl", 1, "limit of 8 GiB"),
        ("a.gltf --animation 0", 1, "the limit is 10000"),
        ("a.gltf --turntable 10001", 2, "10000"),
        ("a.gltf --size 32769x1", 2, "32768"),
        ("a.gltf --size 32768x32768", 1, "not enough memory for a 32768x32768 image"),
    ] {
        assert_exits(directory.path(), arguments, code, expected);
    }
}

#[test]
fn texture_limits_are_enforced() {
    let create_gif = |dimension: u16, len: usize| {
        let size = [dimension.to_le_bytes(); 2].concat();
        let mut bytes =
            [b"GIF89a", &size[..], b"\x80\0\0\0\0\0\0\0\0,\0\0\0\0", &size, b"\0\x02"].concat();
        bytes.resize(len, 0);
        bytes
    };
    let faces = String::from_iter((0..9).map(|i| format!("usemtl {i}\nf 1/1 2/1 3/1\n")));
    let obj = format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}");
    let mtl =
        String::from_iter((0..9).map(|i| format!("newmtl {i}\nmap_Kd {}a.gif\n", "./".repeat(i))));
    for (image, code, expected) in [
        (create_gif(16_385, 99), 0, "16385x16385 exceeds the limit of 16384 pixels per dimension"),
        (create_gif(16_384, 99), 0, "99 bytes cannot hold 16384x16384 pixels"),
        (create_gif(16_384, 40_000), 1, "limit of 2147483648 pixels; shrink them"),
    ] {
        let directory = create_temp_dir(&[
            ("a.obj", obj.as_bytes()),
            ("a.mtl", mtl.as_bytes()),
            ("a.gif", &image),
        ]);
        assert_exits(directory.path(), "a.obj", code, expected);
    }
}

#[test]
fn devices_and_fifos_are_not_read() {
    let directory = create_temp_dir(&[]);
    let path = |name: &str| directory.path().join(name);
    assert!(Command::new("mkfifo").arg(path("pipe")).status().unwrap().success());
    std::os::unix::fs::symlink("/dev/zero", path("zero")).unwrap();
    for name in ["pipe", "zero", "/dev/zero"] {
        let obj = format!("mtllib {name}\nmtllib a.mtl\nusemtl m\nv 0 0 0\nvt 0 0\np 1");
        fs::write(path("a.obj"), obj).unwrap();
        fs::write(path("a.mtl"), format!("newmtl m\nmap_Kd {name}")).unwrap();
        fs::write(path("a.gltf"), edit_cube(|gltf| gltf["buffers"][0]["uri"] = name.into()))
            .unwrap();
        assert_exits(directory.path(), "a.obj", 0, "is not found");
        assert_exits(directory.path(), "a.gltf", 1, "is not found");
        assert_exits(
            directory.path(),
            &format!("a.obj --font {name}"),
            1,
            "no such file for --font",
        );
    }
    assert_exits(directory.path(), "zero --format stl", 1, "zero: the path is a device");
}
