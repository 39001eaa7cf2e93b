//! Models whose resources all come from a `MemoryResolver`.

use serde_json::json;
use softraster::Color;
use softraster_formats::model::{Error, Format, MemoryResolver, Model, Options};

use crate::gltf_materials::build_textured_square;
use crate::helpers::*;
use crate::obj::SQUARE;

fn read_from_memory(format: Format, text: &str, resolver: &MemoryResolver<'_>) -> Model {
    let model = Model::read_with(text.as_bytes(), format, &Options::default(), resolver).unwrap();
    assert!(model.references.files().is_empty());
    model
}

#[test]
fn gltf_reads_external_buffer_and_image() {
    let mut gltf = build_textured_square("png", json!({}), json!({}));
    gltf.json["buffers"][0]["uri"] = "square.bin".into();
    gltf.json["images"] = json!([{"uri": "images/red%20brick.webp"}]);
    let text = gltf.json.to_string();

    let mut resolver = MemoryResolver::new();
    resolver.insert("images/red brick.webp", encode_image(TEST_PATTERN, "webp"));
    let result = Model::read_with(text.as_bytes(), Format::Gltf, &Options::default(), &resolver);
    assert!(matches!(result, Err(Error::Missing(missing)) if missing.name == "square.bin"));

    resolver.insert("square.bin", &gltf.data);
    let model = read_from_memory(Format::Gltf, &text, &resolver);
    assert_eq!((render_quadrants(&model.world), format_warnings(&model)), (TEST_PATTERN, vec![]));
}

#[test]
fn obj_reads_mtl_and_textures_relative_to_mtl() {
    let mask = [Color::BLACK, Color::WHITE, Color::WHITE, Color::WHITE];
    let resolver = MemoryResolver::from_iter([
        ("materials/a.mtl", b"newmtl m\nmap_Kd color.png\nmap_d ..\\masks\\a.tga".to_vec()),
        ("materials/color.png", encode_image(TEST_PATTERN, "png")),
        ("masks/a.tga", encode_image(mask, "tga")),
        // These have the same file names, and must not be selected.
        ("color.png", encode_image([Color::BLACK; 4], "png")),
        ("a.tga", encode_image([Color::BLACK; 4], "tga")),
    ]);
    let model =
        read_from_memory(Format::Obj, &format!("mtllib materials/a.mtl\n{SQUARE}"), &resolver);
    let expected = [Color::TRANSPARENT, Color::GREEN, Color::BLUE, Color::WHITE];
    assert_eq!((render_quadrants(&model.world), format_warnings(&model)), (expected, vec![]));
}

#[test]
fn foreign_path_resolves_by_longest_suffix() {
    let resolver = MemoryResolver::from_iter([
        ("a.mtl", b"newmtl m\nmap_Kd C:\\Users\\me\\maps\\WOOD.PNG".to_vec()),
        ("./Maps/Wood.png", encode_image([Color::RED; 4], "png")),
        ("wood.png", encode_image([Color::BLUE; 4], "png")),
    ]);
    let model = read_from_memory(Format::Obj, &format!("mtllib a.mtl\n{SQUARE}"), &resolver);
    assert_eq!(render_quadrants(&model.world), [Color::RED; 4]);
}

#[test]
fn file_on_disk_is_not_resolved() {
    let directory = create_temp_dir(&[("a.mtl", b"newmtl m")]);
    let mut options = Options::default();
    options.assets.push(directory.path().to_owned());
    let obj = format!("mtllib {}\n{SQUARE}", directory.path().join("a.mtl").display());
    let model = Model::read_with(obj.as_bytes(), Format::Obj, &options, &MemoryResolver::new());
    let [warning] = &format_warnings(&model.unwrap())[..] else { panic!("expected one warning") };
    assert!(warning.ends_with("a.mtl\" is not found"), "{warning}");
}
