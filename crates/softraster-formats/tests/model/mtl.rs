//! MTL materials and textures.

use softraster::{AlphaMode, Color};
use softraster_formats::model::Format::Obj;
use softraster_formats::model::{Model, Options};

use crate::helpers::*;
use crate::obj::SQUARE;

/// Loads the unit square with a material that has the MTL `statements`, in a directory with
/// `images`.
fn load_square(statements: &str, images: &[(&str, &[u8])]) -> Model {
    let (obj, mtl) = (format!("mtllib a.mtl\n{SQUARE}"), format!("newmtl m\n{statements}"));
    let directory = create_temp_dir(
        &[&[("a.obj", obj.as_bytes()), ("a.mtl", mtl.as_bytes())], images].concat(),
    );
    Model::load(directory.path().join("a.obj"), &Options::default()).unwrap()
}

#[test]
fn texture_is_upright_in_each_format_and_applies_options() {
    for extension in ["png", "webp", "tga", "bmp", "tif"] {
        let name = format!("red brick.{extension}");
        let images = [(&*name, &*encode_image(TEST_PATTERN, extension))];
        let model = load_square(&format!("Kd 0 0 0\nMAP_KD -blendu on -mm 0 1 {name}"), &images);
        assert_eq!(
            (render_quadrants(&model.world), format_warnings(&model)),
            (TEST_PATTERN, vec![])
        );
    }
    let model = load_square(
        "map_Kd -o 0.5 0 -s 1 1 1 \"a.png\"",
        &[("a.png", &encode_image(TEST_PATTERN, "png"))],
    );
    assert_eq!(
        render_quadrants(&model.world),
        [Color::GREEN, Color::RED, Color::WHITE, Color::BLUE]
    );
}

#[test]
fn jpeg_is_detected_despite_png_extension() {
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100);
    encoder.encode(&[200, 100, 0].repeat(4), 2, 2, image::ExtendedColorType::Rgb8).unwrap();
    let [Color { r, g, b, a }, ..] =
        render_quadrants(&load_square("map_Kd a.png", &[("a.png", &jpeg)]).world);
    assert!(r.abs_diff(200) <= 2 && g.abs_diff(100) <= 2 && b <= 2 && a == 255);
}

#[test]
fn kd_is_srgb_and_opacity_reads_d_tr_and_map_d() {
    assert_eq!(
        render_quadrants(&load_square("Kd 1 0.2 0.4\nTr 1", &[]).world),
        [Color::rgb(255, 51, 102); 4]
    );
    for statement in ["d 0.25", "Tr 0.75", "d 0.25\nTr 0.25"] {
        let material = list_parts(&load_square(statement, &[]))[0].material.clone();
        assert_eq!((material.alpha, material.color.w), (AlphaMode::Blend, 0.25));
    }
    let mask = encode_image([Color::BLACK, Color::WHITE, Color::WHITE, Color::BLACK], "png");
    let model = load_square("Kd 1 0 0\nmap_d a.png", &[("a.png", &mask)]);
    assert_eq!(
        render_quadrants(&model.world),
        [Color::TRANSPARENT, Color::RED, Color::RED, Color::TRANSPARENT]
    );
}

#[test]
fn missing_resource_warns_and_retains_base_color() {
    let model = load_square(
        "Kd 0 0 1\nmap_Kd missing.png\nmap_Ke invalid.png",
        &[("invalid.png", b"text")],
    );
    assert_eq!(render_quadrants(&model.world), [Color::BLUE; 4]);
    let [missing, invalid] = &format_warnings(&model)[..] else { panic!("expected two warnings") };
    assert!(
        missing == "\"missing.png\" is not found"
            && invalid.starts_with("\"invalid.png\" cannot be read")
    );
    assert_eq!(format_warnings(&read_model(Obj, SQUARE)), ["material \"m\" is not defined"]);
    assert_eq!(
        format_warnings(&read_model(Obj, format!("mtllib x.mtl\n{SQUARE}"))),
        ["\"x.mtl\" is not found"]
    );
}

#[test]
fn kd_tints_texture_unless_placeholder() {
    let brown = Color::rgb(150, 100, 50);
    let render_color = |statements: &str| {
        render_quadrants(
            &load_square(statements, &[("a b.png", &encode_image([brown; 4], "png"))]).world,
        )[0]
    };
    for kd in ["0.4 0.4 0.4", "0.6 0.38 0.2", "153 102 51"] {
        assert_eq!(render_color(&format!("Kd {kd}\nmap_Kd a b.png -s 1 1 1 -bm 2")), brown);
    }
    assert_eq!(render_color("Kd 1 0 0\nd 0\nmap_Kd a%20b.png"), Color::rgb(150, 0, 0));
}

#[test]
fn texture_header_beyond_first_128_kib_is_parsed() {
    // The encoder writes the TIFF directory after the 256 KiB of pixels.
    let mut tiff = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_pixel(256, 256, [255, 0, 0, 255].into());
    image.write_to(&mut tiff, image::ImageFormat::Tiff).unwrap();
    let tiff = tiff.into_inner();
    assert!(u32::from_ne_bytes(*tiff[4..].first_chunk().unwrap()) > 128 << 10);
    let model = load_square("map_Kd a.tif", &[("a.tif", &tiff)]);
    assert_eq!(
        (render_quadrants(&model.world), format_warnings(&model)),
        ([Color::RED; 4], vec![])
    );
}
