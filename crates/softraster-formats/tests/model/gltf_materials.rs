//! glTF materials and textures.

use std::f32::consts::FRAC_PI_2;

use serde_json::{Value, json};
use softraster::{AlphaMode, Color, CullMode, Shading};

use crate::gltf_builder::GltfBuilder;
use crate::helpers::*;

/// Builds the unit square with a base color texture that uses `TEXCOORD_2`.
pub(crate) fn build_textured_square(
    extension: &str,
    transform: Value,
    sampler: Value,
) -> GltfBuilder {
    let mut gltf = GltfBuilder::new();
    gltf.primitive_mut()["attributes"]["TEXCOORD_2"] =
        gltf.add_floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]).into();
    gltf.primitive_mut()["material"] = 0.into();
    gltf.json["images"] =
        json!([{"bufferView": gltf.add_view(&encode_image(TEST_PATTERN, extension))}]);
    (gltf.json["textures"], gltf.json["samplers"]) =
        (json!([{"source": 0, "sampler": 0}]), json!([sampler]));
    let map =
        json!({"index": 0, "texCoord": 2, "extensions": {"KHR_texture_transform": transform}});
    gltf.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": map}}]);
    gltf
}

#[test]
fn texture_applies_transform_and_sampler() {
    let [red, green, blue, white] = TEST_PATTERN;
    for (transform, sampler, expected) in [
        (json!({}), json!({}), TEST_PATTERN),
        (json!({"offset": [0.5, 0]}), json!({}), [green, red, white, blue]),
        (json!({"offset": [0.5, 0]}), json!({"wrapS": 33071}), [green, green, white, white]),
        (json!({"offset": [0, 1]}), json!({"wrapT": 33648}), [blue, white, red, green]),
        // The example in the extension's specification: (u, v) becomes (v, 1 - u).
        (json!({"offset": [0, 1], "rotation": FRAC_PI_2}), json!({}), [blue, red, white, green]),
        (json!({"scale": [0.6, 0.6]}), json!({"magFilter": 9728}), [red; 4]),
    ] {
        assert_eq!(
            render_quadrants(&build_textured_square("png", transform, sampler).read().world),
            expected
        );
    }
    let mut gltf = build_textured_square("webp", json!({}), json!({}));
    gltf.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    assert_eq!(render_quadrants(&gltf.read().world), TEST_PATTERN);
}

#[test]
fn factors_and_vertex_colors_are_linear() {
    let mut gltf = GltfBuilder::new();
    gltf.primitive_mut()["attributes"]["COLOR_0"] =
        gltf.add_floats("VEC3", &[0.5, 1.0, 1.0].repeat(4)).into();
    gltf.primitive_mut()["material"] = 0.into();
    gltf.json["materials"] = json!([{
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]},
        "alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0, 0],
        "extensions": {"KHR_materials_unlit": {},
            "KHR_materials_emissive_strength": {"emissiveStrength": 3}, "EXT_other": 1},
    }]);
    let model = gltf.read();
    assert_eq!(render_quadrants(&model.world), [Color::rgb(188, 188, 0); 4]);
    let material = &list_parts(&model)[0].material;
    assert_eq!(
        (material.alpha, material.cull, material.shading, material.emissive.x),
        (AlphaMode::Mask(0.5), CullMode::None, Shading::Unlit, 3.0)
    );
}

#[test]
fn missing_image_retains_base_color_and_disables_emission() {
    let mut gltf = build_textured_square("png", json!({}), json!({}));
    gltf.json["images"] = json!([{"uri": "red%20brick.png"}]);
    gltf.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    gltf.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
    let model = gltf.read();
    assert_eq!(format_warnings(&model), ["\"red brick.png\" is not found"]);
    assert_eq!(
        (render_quadrants(&model.world), list_parts(&model)[0].material.emissive.x),
        ([Color::WHITE; 4], 0.0)
    );
}
