//! Lights and materials, compared with `f64` reference formulas.

use std::f64::consts::PI;

use softraster::glam::{DVec3, Vec3, dvec3, vec2, vec4};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;

use super::*;

const BASE_COLOR: DVec3 = dvec3(0.6, 0.3, 0.1);

/// Returns the center pixel of a camera-facing quad that is lit only by `light`, with no
/// environment lighting.
fn shade_quad(material: Material, light: Node) -> Color {
    let material = Material { color: BASE_COLOR.as_vec3().extend(1.0), ..material };
    let mut world = build_world([Node::new(Mesh::quad(0.01, 0.01), material), light]);
    world.environment = Environment::None;
    render_world(&world, &make_front_camera().framing(world.bounds(), 1.0))[CENTER_PIXEL]
}

/// Asserts that `actual` is within one 8-bit level of the sRGB encoding of `linear_color`.
#[track_caller]
fn assert_color_near(actual: Color, linear_color: DVec3) {
    let expected = Color::from_linear(linear_color.as_vec3().extend(1.0));
    let pairs = <[u8; 4]>::from(actual).into_iter().zip(<[u8; 4]>::from(expected));
    assert!(
        pairs.into_iter().all(|(p, q)| p.abs_diff(q) <= 1),
        "color is {actual:?}, expected {expected:?}"
    );
}

fn make_directional_light(to_light: DVec3, intensity: f64) -> Node {
    Node::from(Light::new(LightKind::Directional, intensity as f32)).facing(-to_light)
}

fn make_diffuse_material(shading: Shading) -> Material {
    Material { shading, specular: Vec3::ZERO, ..Material::default() }
}

#[test]
fn light_attenuation_matches_formula_for_each_kind() {
    let make_point_light = |range| {
        Node::from(Light { range, ..Light::new(LightKind::Point, 9.0) }).at([0.0, 1.2, 1.6])
    };
    let make_spot_light = |off_axis: f64| {
        let light = Light::new(LightKind::Spot { inner: 0.2, outer: 0.6 }, 9.0);
        Node::from(light).at([0.0, 0.0, 2.0]).facing([2.0 * off_axis.tan(), 0.0, 0.0])
    };
    let cone_factor = (0.4_f64.cos() - 0.6_f64.cos()) / (0.2_f64.cos() - 0.6_f64.cos());
    for shading in [Shading::Flat, Shading::Gouraud, Shading::Phong] {
        for (light, attenuation) in [
            (Light::new(LightKind::Ambient, 0.5).into(), 0.5),
            (make_directional_light(DVec3::Z, PI), 1.0),
            (make_directional_light(dvec3(0.8, 0.0, 0.6), PI), 0.6),
            (make_directional_light(DVec3::NEG_Z, PI), 0.0),
            (make_point_light(f32::INFINITY), 0.8 * 9.0 / 4.0 / PI),
            (make_point_light(4.0), 0.8 * 9.0 / 4.0 / PI * (1.0 - 1.0 / 16.0)),
            (make_point_light(1.9), 0.0),
            (make_spot_light(0.1), 9.0 / 4.0 / PI),
            (make_spot_light(0.4), 9.0 / 4.0 / PI * cone_factor * cone_factor),
            (make_spot_light(0.7), 0.0),
        ] {
            assert_color_near(
                shade_quad(make_diffuse_material(shading), light),
                BASE_COLOR * attenuation,
            );
        }
    }
}

#[test]
fn phong_specular_uses_half_vector() {
    let material = Material {
        specular: Vec3::splat(0.4),
        shininess: 20.0,
        ..make_diffuse_material(Shading::Phong)
    };
    let to_light = dvec3(0.5_f64.sin(), 0.0, 0.5_f64.cos());
    assert_color_near(
        shade_quad(material, make_directional_light(to_light, PI)),
        BASE_COLOR * to_light.z + 0.4 * 0.25_f64.cos().powi(20),
    );
}

/// The Khronos PBR Neutral tone mapper, with the branches of its specification.
fn tone_map_neutral(radiance: DVec3) -> DVec3 {
    let min_channel = radiance.min_element();
    let color = radiance
        - if min_channel <= 0.08 { min_channel - min_channel * min_channel / 0.16 } else { 0.04 };
    let peak = color.max_element();
    if peak <= 0.76 {
        return color;
    }
    let new_peak = 1.0 - 0.24 * 0.24 / (peak + 1.0 - 2.0 * 0.76);
    let saturation = 1.0 / (0.15 * (peak - new_peak) + 1.0);
    color * (new_peak / peak) * saturation + new_peak * (1.0 - saturation)
}

#[test]
fn pbr_shading_matches_gltf_brdf() {
    for (metallic, roughness, angle, intensity) in [
        (0.0, 1.0, 0.3, 3.0),
        (0.0, 0.4, 0.2, 3.0),
        (0.0, 0.6, 1.4, 9.0),
        (1.0, 0.5, 0.5, 2.0),
        (1.0, 0.3, 0.1, 3.0),
        (0.5, 0.7, 1.0, 20.0_f64),
    ] {
        // The view vector equals the normal, so the half vector is at `angle / 2` from the normal.
        let (n_dot_l, n_dot_h, alpha_squared) =
            (f64::cos(angle), f64::cos(angle / 2.0), f64::powi(roughness, 4));
        let distribution =
            alpha_squared / (PI * (n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0).powi(2));
        let visibility =
            0.5 / (n_dot_l + (alpha_squared + (1.0 - alpha_squared) * n_dot_l * n_dot_l).sqrt());
        let (specular, schlick_weight) = (distribution * visibility, (1.0 - n_dot_h).powi(5));
        let dielectric =
            (BASE_COLOR / PI).lerp(DVec3::splat(specular), 0.04 + 0.96 * schlick_weight);
        let brdf =
            dielectric.lerp(specular * BASE_COLOR.lerp(DVec3::ONE, schlick_weight), metallic);

        let material = Material {
            metallic: metallic as f32,
            roughness: roughness as f32,
            ..Material::default()
        };
        let actual = shade_quad(
            material,
            make_directional_light(dvec3(angle.sin(), 0.0, n_dot_l), intensity),
        );
        assert_color_near(actual, tone_map_neutral(brdf * n_dot_l * intensity));
    }
}

fn make_constant_map(color: Color, space: ColorSpace) -> Option<MaterialMap> {
    Some(
        TextureMap::new(Image::from_bytes(1, 1, <[u8; 4]>::from(color).into()).unwrap(), space)
            .into(),
    )
}

#[test]
fn texture_maps_multiply_material_factors() {
    let (gray, make_ambient_light) =
        (Color::rgb(188, 188, 188), || Light::new(LightKind::Ambient, 1.0).into());
    let linear_gray = f64::from(gray.to_linear().x);
    let color_map = make_constant_map(gray, ColorSpace::Srgb);
    assert_color_near(
        shade_quad(
            Material { color_map, ..make_diffuse_material(Shading::Phong) },
            make_ambient_light(),
        ),
        BASE_COLOR * linear_gray,
    );

    let emissive_map = make_constant_map(gray, ColorSpace::Srgb);
    let emissive_material =
        Material { emissive: Vec3::Z, emissive_map, ..make_diffuse_material(Shading::Phong) };
    assert_color_near(
        shade_quad(emissive_material, make_ambient_light()),
        BASE_COLOR + linear_gray * DVec3::Z,
    );

    let occlusion_map = make_constant_map(Color::rgb(51, 0, 0), ColorSpace::Linear);
    let occluded = Material {
        occlusion_map,
        occlusion_strength: 0.5,
        ..make_diffuse_material(Shading::Phong)
    };
    assert_color_near(shade_quad(occluded.clone(), make_ambient_light()), BASE_COLOR * 0.6);
    assert_color_near(shade_quad(occluded, make_directional_light(DVec3::Z, PI)), BASE_COLOR);

    let metallic_roughness_map = make_constant_map(Color::rgb(0, 102, 204), ColorSpace::Linear);
    let textured =
        Material { metallic: 1.0, roughness: 1.0, metallic_roughness_map, ..Material::default() };
    let untextured = Material { metallic: 0.8, roughness: 0.4, ..Material::default() };
    assert_eq!(
        shade_quad(textured, make_directional_light(dvec3(0.3, 0.0, 1.0), 2.0)),
        shade_quad(untextured, make_directional_light(dvec3(0.3, 0.0, 1.0), 2.0))
    );
}

#[test]
fn normal_map_matches_with_and_without_tangents() {
    let normal_map = make_constant_map(Color::rgb(191, 166, 231), ColorSpace::Linear);
    let material = Material {
        shading: Shading::Normals,
        normal_map,
        cull: CullMode::None,
        ..Material::default()
    };
    let quad = Mesh::quad(2.0, 2.0);
    let positions_only = Mesh::indexed(
        Topology::Triangles,
        quad.positions().to_vec(),
        quad.indices().unwrap().to_vec(),
    )
    .unwrap();
    let uvs = quad.uvs(UvSet::First).unwrap();
    let mirrored_uvs = uvs.iter().map(|uv| vec2(1.0 - uv.x, uv.y)).collect();
    let mirrored = quad.clone().with_uvs(UvSet::First, mirrored_uvs).unwrap();
    let mirrored_without_tangents =
        positions_only.clone().with_uvs(UvSet::First, mirrored.uvs(UvSet::First).unwrap().to_vec());
    let unmirrored = [quad.clone(), positions_only.with_uvs(UvSet::First, uvs.to_vec()).unwrap()];
    let mirrored = [
        mirrored.with_tangents(vec![vec4(-1.0, 0.0, 0.0, -1.0); 4]).unwrap(),
        mirrored_without_tangents.unwrap(),
    ];

    let mapped_normal = dvec3(0.5, 0.3, 0.81).normalize();
    let back_camera = Camera::looking_at([0.0, 0.0, -5.0], [0.0; 3]);
    for (meshes, scale, camera, expected) in [
        (&unmirrored, 1.0, make_front_camera(), mapped_normal),
        (&mirrored, 1.0, make_front_camera(), mapped_normal * dvec3(-1.0, 1.0, 1.0)),
        (&unmirrored, -1.0, make_front_camera(), mapped_normal * dvec3(-1.0, 1.0, 1.0)),
        (&unmirrored, 1.0, back_camera, -mapped_normal),
    ] {
        for mesh in meshes {
            let node =
                Node { scale: dvec3(scale, 1.0, 1.0), ..Node::new(mesh.clone(), material.clone()) };
            let Color { r, g, b, .. } = render_world(&build_world([node]), &camera)[CENTER_PIXEL];
            let normal = DVec3::from([r, g, b].map(f64::from)) / 127.5 - 1.0;
            assert!(normal.abs_diff_eq(expected, 0.015), "normal is {normal}, expected {expected}");
        }
    }
}

#[test]
fn unlit_color_round_trips_exactly() {
    for value in 0..=255 {
        let color = Color::rgb(value, 255 - value, value / 2);
        assert_eq!(Color::from_linear(color.to_linear()), color);
        let vertex_color_mesh = Mesh::quad(2.0, 2.0).with_colors(vec![color; 4]).unwrap();
        let textured_material = Material {
            color_map: make_constant_map(color, ColorSpace::Srgb),
            ..make_unlit_material(Color::WHITE)
        };
        for node in [
            Node::new(Mesh::quad(2.0, 2.0), make_unlit_material(color)),
            Node::new(vertex_color_mesh, make_unlit_material(Color::WHITE)),
            Node::new(Mesh::quad(2.0, 2.0), textured_material),
        ] {
            assert_eq!(
                render_world(&build_world([node]), &make_front_camera())[CENTER_PIXEL],
                color
            );
        }
    }
}

#[test]
fn smooth_metal_reflects_default_environment() {
    let metal = Material { metallic: 1.0, roughness: 0.2, ..Material::default() };
    let image =
        render_world(&build_world([Node::new(Mesh::sphere(1.5, 48), metal)]), &make_front_camera());
    let mut gray_levels =
        Vec::from_iter(image.pixels().iter().filter(|pixel| pixel.a == 255).map(|pixel| pixel.g));
    gray_levels.sort_unstable();
    let [darkest, median, brightest] =
        [0, gray_levels.len() / 2, gray_levels.len() - 1].map(|rank| gray_levels[rank]);
    assert!(
        darkest > 30 && (90..200).contains(&median) && brightest > 245,
        "{darkest} {median} {brightest}"
    );
}

#[test]
fn mirror_reflects_panorama_behind_camera() {
    let mut panorama = Image::new(64, 32).unwrap();
    panorama
        .canvas()
        .shade(|x, _| if (16..48).contains(&x) { Color::BLACK } else { Color::rgb(0, 150, 0) });
    let mirror = Material { metallic: 1.0, roughness: 0.0, ..Material::default() };
    let mut world = build_world([Node::new(Mesh::sphere(1.5, 48), mirror)]);
    world.environment = Environment::Panorama(TextureMap::new(panorama, ColorSpace::Srgb));
    let image = render_world(&world, &make_front_camera());
    assert!(
        image[CENTER_PIXEL].g.abs_diff(150) <= 2 && image[CENTER_PIXEL].r == 0,
        "{:?}",
        image[CENTER_PIXEL]
    );
    assert_eq!(image[(84, 50)], Color::BLACK);
}
