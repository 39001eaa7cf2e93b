//! Files that are truncated or corrupt, or that contain control characters.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::model::make_gltf_cube;
use crate::run::run_command_in;
use crate::temp_dir::create_temp_dir;

/// A valid ASCII PLY file with one triangle.
pub(crate) const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0\n1 0\n0 1\n3 0 1 2\n";

pub(crate) fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn corrupt_file_error_is_one_line_with_name_and_location() {
    let (gltf, compressed) = (make_gltf_cube(json!({})), compress_gzip(PLY.as_bytes()));
    let mut bad_checksum = compressed.clone();
    // The CRC-32 is the first half of the 8-byte gzip trailer.
    bad_checksum[compressed.len() - 8] ^= 1;
    let stl = [&[0; 80][..], &[2, 0, 0, 0], &[0; 70]].concat();
    let files: [(&str, &[u8], &str); _] = [
        ("a.csv", b"x,y\n1,2\n3,\"4\n5,6\n", "line 3: a quote is opened and never closed"),
        ("a.geojson", b"{\n\"coordinates\": [1,", "line 2, column 18: "),
        ("a.gltf", &gltf.as_bytes()[..99], "line 1, column 99: "),
        ("a.obj", b"v 0 0 0\nv 1 0", "line 2: expected a number, found end of line"),
        (
            "a.obj",
            b"v 0 0 0\nf 1 1 \xFF",
            "line 2: expected a vertex index from 1 to 1, found \"\u{FFFD}\"",
        ),
        ("a.stl", &stl, "unexpected end of file in facet 2 of 2"),
        ("a.ply", &PLY.as_bytes()[..PLY.len() - 8], "unexpected end of file in \"face\" 1 of 1"),
        ("a.ply.gz", &compressed[..compressed.len() - 20], "gzip data is truncated after "),
        ("a.csv.gz", &bad_checksum, "gzip data is corrupt after "),
    ];
    for (name, bytes, expected) in files {
        let directory = create_temp_dir(&[(name, bytes)]);
        let output = run_command_in(directory.path(), &format!("render {name} -o a.png"), "");
        let (code, message) = (output.code, output.stderr);
        assert!(
            code == 1 && message.starts_with(&format!("error: {name}: {expected}")),
            "{message}"
        );
        assert_eq!((message.lines().count(), directory.path().read_dir().unwrap().count()), (1, 1));
    }
}

#[test]
fn control_characters_from_input_are_escaped() {
    // A CSI sequence, BEL, the C1 form of CSI, and a right-to-left override.
    const NAME: &str = "m\u{1B}[2J\u{7}\u{9B}2J\u{202E}m";
    let animation = json!({"animations": [{"name": NAME}]});
    for (name, text, options) in [
        ("a.csv", format!("{NAME},b,c\n1,2,3"), ""),
        ("a.csv", format!("x,y\n{NAME},2"), ""),
        ("a.csv", format!("x,y,c\n1,2,{NAME}"), " --color-by c"),
        ("a.geojson", json!({"type": NAME, "coordinates": [1, 2]}).to_string(), ""),
        ("a.geojson", json!({"features": NAME}).to_string(), ""),
        ("a.gltf", make_gltf_cube(animation), " --animation other"),
        ("a.gltf", make_gltf_cube(json!({"extensionsRequired": [NAME]})), ""),
        ("a.gltf", make_gltf_cube(json!({"buffers": [{"uri": NAME}]})), ""),
        ("a.obj", format!("mtllib {NAME}\nv 0 0 0"), ""),
        ("a.obj", format!("usemtl {NAME}\nv 0 0 0\np 1"), ""),
        ("a.ply", PLY.replace("end_header", &format!("element {NAME} 1\nend_header")), ""),
        #[cfg(unix)]
        (&format!("{NAME}.stl"), String::new(), ""),
    ] {
        let directory = create_temp_dir(&[(name, text.as_bytes())]);
        let message =
            run_command_in(directory.path(), &format!("render . --out-dir o{options}"), "").stderr;
        let needs_escaping = |character: char| {
            (character.is_control() && character != '\n') || character == '\u{202E}'
        };
        assert!(!message.contains(needs_escaping), "{message:?}");
        assert!(message.contains("error: ") || message.contains("warning: "), "{text:?}");
    }
}
