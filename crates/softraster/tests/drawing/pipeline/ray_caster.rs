//! Coverage, depth, interpolation and ids, against an `f64` ray caster.

use glam::{DVec2, DVec3, DVec4, dvec2};

use super::attachments::{Attachments, ColorFormat};
use super::{TexturedShader, VertexColorShader};
use crate::random::Random;
use crate::{iter_pixel_positions, render_image};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;

const VIEWPORT_SIZE: DVec2 = dvec2(150.0, 90.0);
/// A sample is compared only if rays offset by this many pixels in each direction hit the same
/// triangle.
const EDGE_TOLERANCE: f64 = 0.02;
/// The standard 4x MSAA sample positions, from the top left of a pixel.
const SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

#[derive(Clone, Copy, Debug)]
struct Hit {
    triangle: usize,
    barycentrics: DVec3,
    /// Along the camera's forward axis.
    distance: f64,
}

struct RayCaster<'a> {
    mesh: &'a Mesh,
    camera: Camera,
    cull: CullMode,
}

impl RayCaster<'_> {
    /// The nearest hit of the ray through the image position `pixel`.
    fn cast_ray(&self, pixel: DVec2) -> Option<Hit> {
        let camera = self.camera;
        let offset =
            ((pixel - VIEWPORT_SIZE / 2.0) / VIEWPORT_SIZE.y * dvec2(1.0, -1.0)).extend(0.0);
        let point_at = |distance| {
            camera.position
                + camera.rotation * (offset * camera.height_at(distance) - distance * DVec3::Z)
        };
        let (origin, direction) = (point_at(0.0), point_at(1.0) - point_at(0.0));
        let hits = self.mesh.positions().as_chunks::<3>().0.iter().enumerate().filter_map(
            |(triangle, vertices)| {
                let [a, b, c] = [0, 1, 2].map(|i| vertices[i].as_dvec3() - origin);
                let volumes = DVec3::from(
                    [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(direction)),
                );
                let (barycentrics, distance) =
                    (volumes / volumes.element_sum(), a.dot(b.cross(c)) / volumes.element_sum());
                let culled_by =
                    if volumes.element_sum() < 0.0 { CullMode::Front } else { CullMode::Back };
                (barycentrics.min_element() >= 0.0
                    && (camera.near..=camera.far).contains(&distance)
                    && culled_by != self.cull)
                    .then_some(Hit { triangle, barycentrics, distance })
            },
        );
        hits.min_by(|p, q| p.distance.total_cmp(&q.distance))
    }

    /// The hit at `pixel` and at its four neighbors `EDGE_TOLERANCE` away (+x, +y, -x, -y). Returns
    /// `None` if they do not all hit the same triangle, and `Some(None)` if all miss.
    fn cast_unambiguous(&self, pixel: DVec2) -> Option<Option<[Hit; 5]>> {
        let hits = [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
            .map(|step| self.cast_ray(pixel + EDGE_TOLERANCE * step));
        let triangles = hits.map(|hit| hit.map(|hit| hit.triangle));
        (triangles == [triangles[0]; 5]).then(|| hits[0].map(|_| hits.map(Option::unwrap)))
    }

    fn interpolate_color(&self, hit: Hit) -> DVec4 {
        let weighted_color = |i: usize| {
            to_dvec4(self.mesh.colors().unwrap()[3 * hit.triangle + i]) * hit.barycentrics[i]
        };
        weighted_color(0) + weighted_color(1) + weighted_color(2)
    }
}

fn to_dvec4(color: Color) -> DVec4 {
    <[u8; 4]>::from(color).map(f64::from).into()
}

fn pixel_center((x, y): (i32, i32)) -> DVec2 {
    dvec2(x.into(), y.into()) + 0.5
}

/// Random triangles of many sizes. Some cross the near plane or extend far beyond the guard band.
fn make_triangle_soup(random: &mut Random, colors_per_triangle: usize) -> Mesh {
    let mut positions = Vec::new();
    for _ in 0..10 {
        let (center, size) = (random.point_in_cube(1.5), random.choose(&[0.1, 0.5, 1.0, 1.0, 5.0]));
        let far_extent = random.choose(&[size, size, size, 3000.0]);
        positions.extend([size, size, far_extent].map(|size| center + random.point_in_cube(size)));
    }
    let colors = (0..10 * colors_per_triangle)
        .flat_map(|_| vec![random.color().with_alpha(255); 3 / colors_per_triangle]);
    Mesh::new(Topology::Triangles, positions).with_colors(colors.collect()).unwrap()
}

fn make_caster<'a>(random: &mut Random, mesh: &'a Mesh) -> RayCaster<'a> {
    let (near, far) = (random.choose(&[0.001, 0.1, 1.0]), random.choose(&[3.0, 50.0]));
    let camera = match random.0.u32(..4) {
        0 => Camera {
            projection: Projection::Orthographic { height: 3.0 },
            near,
            far,
            ..random.camera(2.0)
        },
        1 => Camera { near, far, ..random.camera(2.0) },
        _ => Camera { near, ..random.camera(2.0) },
    };
    RayCaster {
        mesh,
        camera,
        cull: random.choose(&[CullMode::None, CullMode::None, CullMode::Back, CullMode::Front]),
    }
}

fn make_draw<'a>(caster: &RayCaster<'a>) -> Draw<'a> {
    let shader =
        VertexColorShader(caster.camera.view_projection(VIEWPORT_SIZE.x / VIEWPORT_SIZE.y));
    Draw::new(caster.mesh, shader)
        .with_state(DrawState { cull: caster.cull, ..DrawState::default() })
}

fn render_scene(pipeline: &mut Pipeline, caster: &RayCaster<'_>) -> Image {
    let draw = make_draw(caster);
    render_image(VIEWPORT_SIZE.x as u32, VIEWPORT_SIZE.y as u32, Color::BLACK, |canvas| {
        pipeline.draw(canvas, &[draw])
    })
}

#[test]
fn coverage_depth_and_color_match_ray_caster() {
    let mut hit_count = 0;
    for seed in 0..30 {
        let (random, pipeline) = (&mut Random::new(seed), &mut Pipeline::new());
        let mesh = make_triangle_soup(random, 3);
        let caster = make_caster(random, &mesh);
        let (image, depth) = (render_scene(pipeline, &caster), pipeline.depth_map());
        for (pixel, &depth) in iter_pixel_positions(&image).zip(depth.values()) {
            assert_eq!(pipeline.depth_at(pixel.0, pixel.1), Some(depth));
            match caster.cast_unambiguous(pixel_center(pixel)) {
                None => {}
                Some(None) => {
                    assert_eq!((image[pixel], depth), (Color::BLACK, 0.0), "seed {seed}, {pixel:?}")
                }
                Some(Some(hits @ [hit, ..])) => {
                    let max_over_neighborhood = |get_error: &dyn Fn(Hit) -> f64| {
                        hits.map(get_error).into_iter().fold(0.0, f64::max)
                    };
                    let color_error =
                        |color: DVec4| (color - caster.interpolate_color(hit)).abs().max_element();
                    let tolerance = 0.55
                        + max_over_neighborhood(&|other| {
                            color_error(caster.interpolate_color(other))
                        });
                    assert!(
                        color_error(to_dvec4(image[pixel])) <= tolerance,
                        "seed {seed}, {pixel:?}: {:?}, {}",
                        image[pixel],
                        caster.interpolate_color(hit)
                    );

                    let distance_error = |distance: f64| (distance - hit.distance).abs();
                    let tolerance = 2e-4 * (1.0 + hit.distance)
                        + max_over_neighborhood(&|other| distance_error(other.distance));
                    let distance = caster.camera.distance(depth);
                    assert!(
                        distance_error(distance) <= tolerance,
                        "seed {seed}, {pixel:?}: {distance}, {hit:?}"
                    );
                    hit_count += 1;
                }
            }
        }
    }
    assert!(hit_count > 50_000, "only {hit_count} pixels were compared");
}

#[test]
fn msaa_resolve_matches_four_rays() {
    let mut edge_count = 0;
    for seed in 100..110 {
        let random = &mut Random::new(seed);
        let mesh = make_triangle_soup(random, 1);
        let caster = make_caster(random, &mesh);
        let image = render_scene(&mut Pipeline::multisampled(), &caster);
        for pixel in iter_pixel_positions(&image) {
            let color = |hits: Option<[Hit; 5]>| {
                hits.map_or(to_dvec4(Color::BLACK), |hits| caster.interpolate_color(hits[0]))
            };
            let samples = SAMPLES.map(|sample| {
                caster.cast_unambiguous(pixel_center(pixel) - 0.5 + DVec2::from(sample)).map(color)
            });
            if let [Some(a), Some(b), Some(c), Some(d)] = samples {
                let mean = (a + b + c + d) / 4.0;
                assert!(
                    to_dvec4(image[pixel]).abs_diff_eq(mean, 0.501),
                    "seed {seed}, {pixel:?}: {:?}, {mean}",
                    image[pixel]
                );
                edge_count += u32::from(!a.abs_diff_eq(d, 0.1));
            }
        }
    }
    assert!(edge_count > 500, "only {edge_count} edge pixels were compared");
}

#[test]
fn attachments_match_nearest_ray() {
    let (mut hit_count, mut edge_count) = (0, 0);
    for seed in 200..220 {
        let random = &mut Random::new(seed);
        let mesh = make_triangle_soup(random, 3);
        let caster = make_caster(random, &mesh);
        let (mut pipeline, samples) = match seed % 2 {
            0 => (Pipeline::new(), &[[0.5; 2]][..]),
            _ => (Pipeline::multisampled(), &SAMPLES[..]),
        };
        let (size, draws) = (VIEWPORT_SIZE.as_uvec2().into(), [make_draw(&caster)]);
        let output = Attachments::from_draws(&mut pipeline, size, ColorFormat::Float, &draws);
        for (i, pixel) in iter_pixel_positions(&output.image).enumerate() {
            let rays = samples.iter().map(|&sample| {
                caster.cast_unambiguous(pixel_center(pixel) - 0.5 + DVec2::from(sample))
            });
            let Some(rays) = rays.collect::<Option<Vec<_>>>() else { continue };
            let (id, depth) = (output.ids[i], output.depth_map.values()[i]);
            let nearest =
                rays.iter().flatten().min_by(|p, q| p[0].distance.total_cmp(&q[0].distance));
            let Some(&neighborhood @ [hit, ..]) = nearest else {
                assert_eq!((id, depth, output.floats[i]), (None, 0.0, Attachments::CLEAR_FLOATS));
                continue;
            };
            let max_over_neighborhood = |error: &dyn Fn(Hit) -> f64| {
                neighborhood.map(error).into_iter().fold(0.0, f64::max)
            };
            let tolerance = 2e-4 * (1.0 + hit.distance)
                + max_over_neighborhood(&|other| (other.distance - hit.distance).abs());
            let distance = caster.camera.distance(depth);
            assert!(
                (distance - hit.distance).abs() <= tolerance,
                "seed {seed}, {pixel:?}: {distance}, {hit:?}"
            );
            // Any sample within the depth tolerance of the nearest may provide the id.
            let is_match = rays.iter().flatten().any(|[other, ..]| {
                other.distance <= hit.distance + 2.0 * tolerance
                    && id
                        == Some(PrimitiveId {
                            draw: 0,
                            instance: 0,
                            primitive: other.triangle as u32,
                        })
            });
            assert!(is_match, "seed {seed}, {pixel:?}: {id:?}, {hit:?}");
            if samples.len() == 1 {
                let color_error =
                    |color: DVec4| (color - caster.interpolate_color(hit)).abs().max_element();
                let tolerance = 0.05
                    + max_over_neighborhood(&|other| color_error(caster.interpolate_color(other)));
                let color = 255.0 * glam::Vec4::from(output.floats[i]).as_dvec4();
                assert!(
                    color_error(color) <= tolerance,
                    "seed {seed}, {pixel:?}: {color}, {hit:?}"
                );
            }
            hit_count += 1;
            edge_count +=
                u32::from(rays.iter().flatten().any(|other| other[0].triangle != hit.triangle));
        }
    }
    assert!(hit_count > 30_000 && edge_count > 100, "{hit_count} hits, {edge_count} on edges");
}

/// Stripes four texels wide have full contrast up to mip level 2, and are gray from level 3 on.
#[test]
fn mip_level_matches_ray_differentials() {
    let stripes = render_image(64, 64, Color::BLACK, |canvas| {
        canvas.shade(|x, _| [Color::BLACK, Color::WHITE][x as usize / 4 % 2])
    });
    let map = TextureMap::new(stripes, ColorSpace::Linear);
    let vertices = [[-9.0, -1.0, 0.0], [9.0, -1.0, 0.0], [0.0, -1.0, -40.0]].map(glam::Vec3::from);
    // u is constant, at the center of a white stripe, so only the derivatives of v select the
    // level.
    let uvs = vertices.map(|vertex| glam::vec2(6.0 / 64.0, vertex.z / 3.0));
    let mesh = Mesh::new(Topology::Triangles, vertices.to_vec())
        .with_uvs(UvSet::First, uvs.to_vec())
        .unwrap();
    let caster = RayCaster {
        mesh: &mesh,
        camera: Camera::looking_at([0.0; 3], [0.3, -0.4, -2.0]),
        cull: CullMode::None,
    };
    let draw = Draw::new(
        &mesh,
        TexturedShader(caster.camera.view_projection(VIEWPORT_SIZE.x / VIEWPORT_SIZE.y), &map),
    );
    let image = render_image(150, 90, Color::BLACK, |canvas| Pipeline::new().draw(canvas, &[draw]));

    let mut blended_count = 0;
    for pixel in iter_pixel_positions(&image) {
        let Some(Some(hits)) = caster.cast_unambiguous(pixel_center(pixel)) else { continue };
        let v = hits.map(|hit| 64.0 * hit.barycentrics.z * -40.0 / 3.0);
        let level = ((v[1] - v[3]).abs().max((v[2] - v[4]).abs()) / (2.0 * EDGE_TOLERANCE)).log2();
        let expected = 255.0 - 127.5 * (level - 2.0).clamp(0.0, 1.0);
        // The pipeline's LOD approximation is accurate to 0.05.
        assert!(
            (f64::from(image[pixel].r) - expected).abs() < 7.0,
            "{pixel:?}: {:?} at level {level}",
            image[pixel]
        );
        blended_count += u32::from((2.2..2.8).contains(&level));
    }
    assert!(blended_count > 300, "only {blended_count} pixels blend two levels");
}

#[test]
fn near_clipped_line_is_perspective_correct() {
    let endpoints = [glam::vec3(-1.0, -0.4, 3.0), glam::vec3(2.0, 0.9, -9.0)];
    let mesh = Mesh::new(Topology::Lines, endpoints.to_vec())
        .with_colors(vec![Color::BLUE, Color::RED])
        .unwrap();
    let (camera, pipeline) = (Camera::default(), &mut Pipeline::new());
    let image = render_scene(pipeline, &RayCaster { mesh: &mesh, camera, cull: CullMode::None });
    for t in [0.35, 0.4, 0.5, 0.7, 0.9] {
        let point = endpoints[0].lerp(endpoints[1], t);
        let ndc = camera
            .view_projection(VIEWPORT_SIZE.x / VIEWPORT_SIZE.y)
            .project_point3(point)
            .as_dvec3();
        let projected = (VIEWPORT_SIZE / 2.0 * (1.0 + dvec2(ndc.x, -ndc.y))).as_ivec2();
        let pixel = (-1..=1)
            .map(|dy| (projected.x, projected.y + dy))
            .find(|&pixel| image[pixel] != Color::BLACK)
            .unwrap();
        // A pixel spans more of the line at greater distances.
        let (actual_t, tolerance) =
            (f32::from(image[pixel].r) / 255.0, 0.004 + 0.001 * point.z * point.z);
        assert!((actual_t - t).abs() < tolerance, "{actual_t} at {t}");
        let distance = camera.distance(pipeline.depth_at(pixel.0, pixel.1).unwrap()) as f32;
        assert!((distance + point.z).abs() < 12.0 * tolerance, "{distance} at {t}");
    }
}
