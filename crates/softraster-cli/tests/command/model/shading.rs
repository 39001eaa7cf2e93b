//! Shading modes, colors and lighting.

use std::collections::HashSet;

use serde_json::json;
use softraster::{Color, Image};

use super::{make_gltf_cube, make_obj_cuboid};
use crate::run::{find_foreground_pixels, render_image};

/// Renders `model` at 96x96. `options` starts with the value of `--format`.
fn render_thumbnail(options: &str, model: &str) -> Image {
    render_image(&format!("render - --size 96x96 --format {options}"), model)
}

/// Returns the colors of the front, right and top faces of a cube in the default view.
fn sample_face_colors(image: &Image) -> [Color; 3] {
    [(34, 55), (72, 52), (48, 20)].map(|pixel| image[pixel])
}

#[test]
fn lighting_ignores_reversed_winding_and_cull_selects_faces() {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    let baseline = sample_face_colors(&render_thumbnail("obj", &cube));
    assert!(
        baseline[0].g.abs_diff(baseline[1].g) > 12
            && baseline.iter().all(|color| (80..235).contains(&color.g)),
        "{baseline:?}"
    );
    let reversed_winding = make_obj_cuboid([-1.0, 1.0, 1.0], [0.0; 3]);
    let mirrored = make_gltf_cube(json!({"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]}));
    let pairs = [
        (baseline, render_thumbnail("obj", &reversed_winding)),
        (
            sample_face_colors(&render_thumbnail("gltf", &make_gltf_cube(json!({})))),
            render_thumbnail("gltf", &mirrored),
        ),
    ];
    for (expected, image) in pairs {
        assert!(
            sample_face_colors(&image).iter().zip(expected).all(|(a, b)| a.g.abs_diff(b.g) <= 1)
        );
    }
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    let is_visible = |options: &str| {
        !find_foreground_pixels(
            &render_thumbnail(&format!("obj {options}"), triangle),
            Color::WHITE,
        )
        .is_empty()
    };
    assert!(
        is_visible("--view back")
            && is_visible("--cull back")
            && !is_visible("--cull front")
            && !is_visible("--view back --cull back")
    );
}

#[test]
fn each_shading_mode_produces_expected_colors() {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    let render_mode =
        |mode: &str| render_thumbnail(&format!("obj --no-aa --color red --shading {mode}"), &cube);
    assert_eq!(sample_face_colors(&render_mode("unlit")), [Color::RED; 3]);
    for (color, axis) in sample_face_colors(&render_mode("normals")).into_iter().zip([2, 0, 1]) {
        let channels = <[u8; 4]>::from(color);
        assert!((0..3).all(|i| channels[i].abs_diff(if i == axis { 255 } else { 128 }) <= 1));
    }
    for mode in ["flat", "gouraud", "phong", "pbr"] {
        let colors = sample_face_colors(&render_mode(mode));
        assert!(
            colors[0] != colors[1] && colors.iter().all(|color| color.r / 2 > color.g),
            "{mode}"
        );
    }
    let count_covered_pixels =
        |mode| find_foreground_pixels(&render_mode(mode), Color::WHITE).len();
    assert!(
        count_covered_pixels("points --point-size 1") == 8
            && (400..1200).contains(&count_covered_pixels("wireframe"))
    );
}

#[test]
fn metal_reflects_environment_and_unlit_white_has_no_fringe() {
    let metal =
        make_gltf_cube(json!({"materials": [{"pbrMetallicRoughness": {"roughnessFactor": 0.2}}]}));
    let colors = sample_face_colors(&render_thumbnail("gltf --background black", &metal));
    assert!(
        HashSet::from(colors).len() == 3 && colors.iter().all(|color| color.g > 50),
        "{colors:?}"
    );

    let white = make_gltf_cube(json!({"materials": [{"extensions": {"KHR_materials_unlit": {}}}]}));
    let image = render_thumbnail("gltf --background transparent", &white);
    assert!(
        image.pixels().iter().all(|color| color.a == 0 || color.with_alpha(255) == Color::WHITE)
    );
    assert!(image.pixels().iter().any(|color| (1..255).contains(&color.a)));
}

#[test]
fn gltf_light_is_visible_and_not_overexposed() {
    let render_with_light = |kind: &str, intensity: f64| {
        let model = make_gltf_cube(json!({
            "nodes": [{"mesh": 0}, {"translation": [0, 0, 3],
                "extensions": {"KHR_lights_punctual": {"light": 0}}}],
            "extensions": {"KHR_lights_punctual":
                {"lights": [{"type": kind, "color": [1, 0, 0], "intensity": intensity}]}},
        }));
        sample_face_colors(&render_thumbnail("gltf", &model))
    };
    for (kind, intensity) in
        [("directional", 3.0), ("directional", 1e5), ("point", 54_000.0), ("spot", 20.0)]
    {
        let [front, right, _] = render_with_light(kind, intensity);
        assert!(
            (170..240).contains(&front.r) && front.g < 110 && right.r == right.g && right.r > 30,
            "{kind} {front:?}"
        );
    }
}

#[test]
fn default_point_size_adapts_to_point_count() {
    let count_covered_pixels = |options: &str, cloud: &str| {
        find_foreground_pixels(
            &render_image(&format!("render - --format obj {options}"), cloud),
            Color::WHITE,
        )
        .len()
    };
    assert!(
        count_covered_pixels("--view front", "v 5 5 5") > 20
            && count_covered_pixels("--point-size 1", "v 5 5 5") == 1
    );
    let grid = String::from_iter((0..40_000).map(|i| format!("v {} {} 0\n", i % 200, i / 200)));
    // The grid spans 691x691 pixels.
    assert!(count_covered_pixels("--view front", &grid) > 691 * 691 * 9 / 10);
}

#[test]
fn out_of_range_lights_and_zero_scale_nodes_do_not_change_image() {
    let make_light_overrides = |light: serde_json::Value| {
        json!({
            "nodes": [{"mesh": 0}, {"translation": [0, 0, -3], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
            "extensions": {"KHR_lights_punctual": {"lights": [light]}},
        })
    };
    let expected = render_thumbnail("gltf", &make_gltf_cube(json!({})));
    for overrides in [
        make_light_overrides(json!({"type": "spot", "intensity": 900, "spot": {}})),
        make_light_overrides(json!({"type": "point", "intensity": 900, "range": 1})),
        json!({"nodes": [{"mesh": 0}, {"mesh": 0, "translation": [90, 0, 0], "scale": [0, 0, 0]}]}),
    ] {
        assert!(
            render_thumbnail("gltf", &make_gltf_cube(overrides.clone())) == expected,
            "{overrides}"
        );
    }
}
