//! Generates test models: a tube along a trefoil knot, at any tessellation.

use std::f32::consts::TAU;
use std::io::{self, Write};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

/// A tube along a trefoil knot, whose radius varies sinusoidally at a random frequency.
struct Knot {
    ripple_count: f32,
    /// The number of quads along the curve and around the tube.
    cell_counts: [u32; 2],
}

impl Knot {
    fn new(rng: &mut Rng, cell_counts: [u32; 2]) -> Self {
        Self { ripple_count: f32::from(rng.u8(9..30)), cell_counts }
    }

    fn uv(&self, [i, j]: [u32; 2]) -> Vec2 {
        vec2(i as f32 / self.cell_counts[0] as f32, j as f32 / self.cell_counts[1] as f32)
    }

    /// Returns the position and approximate normal of the vertex at `grid_index`.
    fn vertex(&self, grid_index: [u32; 2]) -> [Vec3; 2] {
        let centerline = |t: f32| {
            (Vec2::from_angle(2.0 * t) * (2.0 + (3.0 * t).cos())).extend(1.5 * (3.0 * t).sin())
        };
        let Vec2 { x: curve_angle, y: tube_angle } = TAU * self.uv(grid_index).fract();
        let tangent = (centerline(curve_angle + 0.01) - centerline(curve_angle - 0.01)).normalize();
        let binormal = tangent.cross(vec3(0.0, 0.0, 1.0)).normalize();
        let normal = binormal * tube_angle.cos() - tangent.cross(binormal) * tube_angle.sin();
        [
            centerline(curve_angle)
                + normal * (0.6 + 0.05 * (self.ripple_count * curve_angle).sin()),
            normal,
        ]
    }

    fn triangles(&self) -> impl Iterator<Item = [[u32; 2]; 3]> {
        iter_grid(self.cell_counts).flat_map(|[i, j]| {
            [[[i, j], [i + 1, j], [i + 1, j + 1]], [[i, j], [i + 1, j + 1], [i, j + 1]]]
        })
    }
}

fn iter_grid([count_i, count_j]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..count_i).flat_map(move |i| (0..count_j).map(move |j| [i, j]))
}

fn to_bytes(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// Writes a binary STL file with two triangles per grid cell.
pub fn write_stl_knot(
    writer: &mut dyn Write,
    rng: &mut Rng,
    cell_counts: [u32; 2],
) -> io::Result<()> {
    let knot = Knot::new(rng, cell_counts);
    writer.write_all(&[0; 80])?;
    writer.write_all(&(2 * cell_counts[0] * cell_counts[1]).to_le_bytes())?;
    knot.triangles().try_for_each(|triangle| {
        let [a, b, c] = triangle.map(|grid_index| knot.vertex(grid_index)[0]);
        let normal = (b - a).cross(c - a).normalize();
        writer.write_all(&to_bytes(
            [normal, a, b, c].into_iter().flat_map(|vector| vector.to_array()),
        ))?;
        writer.write_all(&[0; 2])
    })
}

/// Writes a GLB file with the structure of Khronos's DamagedHelmet: 15,360 triangles and five
/// 2048x2048 JPEG textures, one of them progressive with no chroma subsampling.
pub fn write_textured_knot(writer: &mut dyn Write, rng: &mut Rng) -> io::Result<()> {
    let knot = Knot::new(rng, [240, 32]);
    let vertices = Vec::from_iter(iter_grid(knot.cell_counts.map(|count| count + 1)));
    let index = |[i, j]: [u32; 2]| i * (knot.cell_counts[1] + 1) + j;
    let collect_attribute = |attribute_index: usize| {
        vertices
            .iter()
            .map(|&grid_index| knot.vertex(grid_index)[attribute_index])
            .collect::<Vec<_>>()
    };
    let [min, max] = [Vec3::min, Vec3::max]
        .map(|select| collect_attribute(0).into_iter().reduce(select).unwrap_or_default());
    let views = [
        to_bytes(collect_attribute(0).iter().flat_map(Vec3::to_array)),
        to_bytes(collect_attribute(1).iter().flat_map(Vec3::to_array)),
        to_bytes(vertices.iter().flat_map(|&grid_index| knot.uv(grid_index).to_array())),
        knot.triangles().flatten().flat_map(|grid_index| index(grid_index).to_le_bytes()).collect(),
        generate_jpeg_texture(rng, [170, 90, 50], 14, false)?,
        generate_jpeg_texture(rng, [0, 110, 128], 8, true)?,
        generate_jpeg_texture(rng, [16, 16, 16], 1, false)?,
        generate_jpeg_texture(rng, [215, 215, 215], 6, false)?,
        generate_jpeg_texture(rng, [128, 128, 235], 8, false)?,
    ];
    let (mut data, mut buffer_views) = (Vec::new(), Vec::new());
    for view in &views {
        buffer_views.push(format!(
            r#"{{"buffer":0,"byteOffset":{},"byteLength":{}}}"#,
            data.len(),
            view.len()
        ));
        data.extend(view);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    let images =
        [4, 5, 6, 7, 8].map(|view| format!(r#"{{"bufferView":{view},"mimeType":"image/jpeg"}}"#));
    let (buffer_views, images) = (buffer_views.join(","), images.join(","));
    let (vertex_count, index_count, buffer_len) = (vertices.len(), views[3].len() / 4, data.len());
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],
            "nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}},
            "indices":3,"material":0}}]}}],
        "materials":[{{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}},
            "metallicRoughnessTexture":{{"index":1}}}},"emissiveFactor":[1,1,1],
            "emissiveTexture":{{"index":2}},"occlusionTexture":{{"index":3}},
            "normalTexture":{{"index":4}}}}],
        "textures":[{{"source":0}},{{"source":1}},{{"source":2}},{{"source":3}},{{"source":4}}],
        "accessors":[
            {{"bufferView":0,"componentType":5126,"type":"VEC3","count":{vertex_count},
                "min":{min},"max":{max}}},
            {{"bufferView":1,"componentType":5126,"type":"VEC3","count":{vertex_count}}},
            {{"bufferView":2,"componentType":5126,"type":"VEC2","count":{vertex_count}}},
            {{"bufferView":3,"componentType":5125,"type":"SCALAR","count":{index_count}}}],
        "images":[{images}],"bufferViews":[{buffer_views}],"buffers":[{{"byteLength":{buffer_len}}}]}}"#
    );
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let [file_len, json_len, binary_len] = [28 + json.len() + buffer_len, json.len(), buffer_len]
        .map(|len| (len as u32).to_le_bytes());
    let parts = [
        b"glTF\x02\0\0\0",
        &file_len[..],
        &json_len,
        b"JSON",
        json.as_bytes(),
        &binary_len,
        b"BIN\0",
        &data,
    ];
    parts.into_iter().try_for_each(|part| writer.write_all(part))
}

/// Encodes a JPEG of `color` plus a sinusoidal pattern and uniform noise of `noise_amplitude`.
fn generate_jpeg_texture(
    rng: &mut Rng,
    color: [u8; 3],
    noise_amplitude: i8,
    is_progressive: bool,
) -> io::Result<Vec<u8>> {
    const SIZE: u16 = 2048;
    let pixels = iter_grid([SIZE.into(); 2]).flat_map(|[y, x]| {
        let stripe = (15.0 * (0.05 * x as f32).sin() * (0.02 * y as f32).cos()) as i8;
        let offset = stripe + rng.i8(-noise_amplitude..=noise_amplitude);
        color.map(|channel| channel.saturating_add_signed(offset))
    });
    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, 80);
    encoder.set_progressive(is_progressive);
    encoder.set_sampling_factor(if is_progressive {
        SamplingFactor::R_4_4_4
    } else {
        SamplingFactor::R_4_2_0
    });
    encoder
        .encode(&Vec::from_iter(pixels), SIZE, SIZE, ColorType::Rgb)
        .map_err(io::Error::other)?;
    Ok(jpeg)
}
