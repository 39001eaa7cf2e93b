//! 2D triangles and meshes.

use super::invariants::{assert_invariants, make_interleaved_draw_fns};
use super::random::{IMAGE_SIZE, Random};
use super::reference::{compute_area_in_pixel, triangle_covers_pixel};
use super::{
    assert_coverage, find_painted_pixels, iter_pixel_positions, render_image, render_on_transparent,
};
use softraster::*;

#[test]
fn fill_triangle_follows_top_left_rule() {
    let random = &mut Random::new(1);
    for case in 0..3000 {
        // Half-integer coordinates put many pixel centers exactly on edges. Distant vertices are
        // mirrored about a point near the image, so that their edge crosses the image.
        let mut vertices = [0; 3].map(|_| {
            random.finite_point().map(|v| if case % 2 == 0 { (2.0 * v).round() / 2.0 } else { v })
        });
        if case % 3 == 0 {
            let offset = [0; 2].map(|_| f64::from(random.0.i32(..) >> random.0.u32(..24)));
            vertices[1] = [0, 1].map(|i| vertices[0][i] - offset[i]);
            vertices[0] = [0, 1].map(|i| vertices[0][i] + offset[i]);
        }
        let image = render_on_transparent(|canvas| canvas.fill_triangle(vertices, Color::RED));
        let expected: Vec<_> = iter_pixel_positions(&image)
            .filter(|&pixel| triangle_covers_pixel(vertices, pixel))
            .collect();
        assert_eq!(find_painted_pixels(&image), expected, "{vertices:?}");
    }
}

#[test]
fn fill_triangle_preserves_edge_with_extreme_vertices() {
    for magnitude in [1e5, 1e9, 1e30, f64::MAX] {
        let image = render_on_transparent(|canvas| {
            canvas.fill_triangle(
                [(-magnitude, -magnitude), (magnitude, magnitude), (magnitude, -magnitude)],
                Color::RED,
            )
        });
        assert!(
            iter_pixel_positions(&image).all(|(x, y)| (image[(x, y)] == Color::RED) == (x >= y)),
            "{magnitude}"
        );
    }
}

#[test]
fn fill_triangles_satisfies_invariants() {
    assert_invariants(200, |random| {
        let (generate_point, alpha) =
            (random.choose_point_generator(), Color::rgba(0, 0, 0, random.choose(&[0, 255])));
        let items = random.generate_vec(30, |random| {
            let colors = [0; 3].map(|_| random.color() + alpha);
            Triangle2D {
                vertices: [0; 3].map(|_| generate_point(random)),
                colors: random.choose(&[colors, [colors[0]; 3]]),
            }
        });
        let vertices: Vec<_> = items.iter().map(|item| item.vertices).collect();
        let colors: Vec<_> = items.iter().flat_map(|item| item.colors).collect();
        let mesh_vertices: Vec<_> = vertices
            .concat()
            .iter()
            .zip(&colors)
            .map(|(&position, &color)| Vertex2D::new(position).with_color(color))
            .collect();
        let mesh = Mesh2D::new(mesh_vertices, Vec::from_iter(0..colors.len() as u32)).unwrap();
        let mut draw_fns = make_interleaved_draw_fns(items);
        draw_fns.push(Box::new(move |canvas| canvas.fill_triangles(&vertices, &colors)));
        draw_fns.push(Box::new(move |canvas| canvas.draw_mesh(&mesh)));
        draw_fns
    });
}

#[test]
fn draw_mesh_satisfies_invariants() {
    assert_invariants(100, |random| {
        let generate_point = random.choose_point_generator();
        let vertices = [0; 7].map(|_| {
            Vertex2D::new(generate_point(random))
                .with_uv(generate_point(random).map(|v| v / 40.0))
                .with_color(random.color())
        });
        let mut mesh =
            Mesh2D::new(vertices.to_vec(), Vec::from_iter((0..18).map(|_| random.0.u32(..7))))
                .unwrap();
        if random.0.bool() {
            mesh = mesh.with_texture(random.texture());
        }
        make_interleaved_draw_fns(vec![if random.0.bool() { mesh.smooth() } else { mesh }])
    });
}

#[test]
fn translucent_mesh_has_no_gaps_or_overdraw() {
    let (random, color) = (&mut Random::new(2), Color::rgba(0, 0, 255, 100));
    for case in 0..200 {
        // A 6x6 vertex grid with jittered interior vertices, and boundary vertices about `margin`
        // pixels outside the image.
        let margin = random.choose(&[20.0, 3e4, 1e6, 1e12, 1e200]);
        let mut grid_coordinate = |i: u32, step: f64| match i {
            0 => -margin,
            5 => 80.0 + margin,
            _ => ((f64::from(i) + random.f64_in_range(-0.2, 0.2)) * step * 2.0).round() / 2.0,
        };
        let vertices: Vec<_> = (0..36)
            .map(|i| {
                Vertex2D::new((grid_coordinate(i % 6, 15.0), grid_coordinate(i / 6, 10.0)))
                    .with_color(color)
            })
            .collect();
        let indices: Vec<_> = (0..29)
            .filter(|i| i % 6 < 5)
            .flat_map(|i| [i, i + 1, i + 6, i + 1, i + 6, i + 7])
            .collect();
        let mesh = Mesh2D::new(vertices, indices).unwrap();
        let image = render_image(IMAGE_SIZE.0, IMAGE_SIZE.1, Color::WHITE, |canvas| {
            canvas.draw_mesh(&if case % 4 == 0 { mesh.smooth() } else { mesh })
        });
        assert!(
            image.pixels().iter().all(|&pixel| pixel == Color::rgb(155, 155, 255)),
            "case {case}"
        );
    }
}

#[test]
fn smooth_mesh_coverage_approximates_exact_area() {
    let vertices = [[5.2, 4.1], [70.3, 17.7], [22.9, 49.5]];
    let image = render_on_transparent(|canvas| {
        canvas.draw_mesh(&Mesh2D::new(&vertices.map(Vertex2D::new), &[0, 1, 2]).unwrap().smooth())
    });
    assert_coverage(&image, 48.0, vertices, |pixel| compute_area_in_pixel(&vertices, pixel));
    assert!(
        image.pixels().iter().all(|&pixel| pixel.a == 0 || pixel.with_alpha(255) == Color::WHITE)
    );
}

#[test]
fn vertex_colors_interpolate_with_premultiplied_alpha() {
    let random = &mut Random::new(3);
    for _ in 0..200 {
        let vertices = [0; 3].map(|_| random.finite_point().map(f64::round));
        let colors = [0; 3].map(|_| random.color());
        let image = render_on_transparent(|canvas| {
            canvas.blended(BlendMode::Replace).fill_triangle(vertices, &colors)
        });
        for (x, y) in
            iter_pixel_positions(&image).filter(|&pixel| triangle_covers_pixel(vertices, pixel))
        {
            let center = glam::dvec2(x.into(), y.into()) + 0.5;
            let offset_from_center = |i: usize| glam::DVec2::from(vertices[i % 3]) - center;
            let areas =
                [0, 1, 2].map(|i| offset_from_center(i + 1).perp_dot(offset_from_center(i + 2)));
            let weights =
                [0, 1, 2].map(|i| areas[i] / areas.iter().sum::<f64>() * f64::from(colors[i].a));
            let alpha: f64 = weights.iter().sum();
            let green = (0..3).map(|i| weights[i] * f64::from(colors[i].g)).sum::<f64>() / alpha;
            assert!((f64::from(image[(x, y)].a) - alpha).abs() < 0.51);
            assert!(alpha < 1.0 || (f64::from(image[(x, y)].g) - green).abs() < 0.6);
        }
    }
}

#[test]
fn unscaled_textured_quad_reproduces_source_image() {
    let source = Random::new(4).image(IMAGE_SIZE);
    let vertices = [(0, 0), (1, 0), (1, 1), (0, 1)]
        .map(|(u, v)| Vertex2D::new((75 * u, 53 * v)).with_uv((u, v)));
    for filter in [Filter::Nearest, Filter::Bilinear] {
        let quad = Mesh2D::new(&vertices, &[0, 1, 2, 2, 3, 0])
            .unwrap()
            .with_texture(Texture::from(&source).with_filter(filter));
        let image =
            render_on_transparent(|canvas| canvas.blended(BlendMode::Replace).draw_mesh(&quad));
        assert!(
            iter_pixel_positions(&image).all(|pixel| image[pixel] == source[pixel] || image[pixel].a | source[pixel].a == 0),
            "{filter:?}"
        );
    }
    assert!(
        Mesh2D::new(&vertices, &[0, 1, 4]).is_err() && Mesh2D::new(&vertices, &[0, 1]).is_err()
    );
}
