//! imageproc, for points and 1-pixel lines. Its anti-aliased lines take integer endpoints.

use image::{ImageBuffer, Rgba};
use imageproc::drawing::{Canvas, draw_antialiased_line_segment_mut, draw_line_segment_mut};
use imageproc::pixelops::interpolate;
use workloads::backend::DrawFn;
use workloads::{DrawKind, HEIGHT, Input, WIDTH};

type Framebuffer<'a> = ImageBuffer<Rgba<u8>, &'a mut [u8]>;

pub fn create_backend(input: &Input) -> Option<DrawFn<'_>> {
    let draw: fn(&mut Framebuffer<'_>, &Input) = match input.workload.kind {
        DrawKind::Points if !input.workload.translucent => |framebuffer, input| {
            input.pixel_items().for_each(|([[x, y]], color)| {
                framebuffer.draw_pixel(x as u32, y as u32, Rgba(color))
            });
        },
        DrawKind::Lines => |framebuffer, input| {
            input
                .pixel_items()
                .for_each(|(endpoints, color)| draw_line(framebuffer, input, endpoints, color));
        },
        DrawKind::Polyline => |framebuffer, input| {
            input
                .pixels
                .array_windows()
                .for_each(|&endpoints| draw_line(framebuffer, input, endpoints, input.colors[0]));
        },
        _ => return None,
    };
    Some(Box::new(move |pixels| {
        let framebuffer =
            Framebuffer::from_raw(WIDTH as u32, HEIGHT as u32, pixels.as_flattened_mut());
        draw(&mut framebuffer.expect("image dimensions should be valid"), input);
    }))
}

fn draw_line(
    framebuffer: &mut Framebuffer<'_>,
    input: &Input,
    endpoints: [[i32; 2]; 2],
    color: [u8; 4],
) {
    if input.workload.anti_aliased {
        draw_antialiased_line_segment_mut(
            framebuffer,
            endpoints[0].into(),
            endpoints[1].into(),
            Rgba(color),
            interpolate,
        );
    } else {
        let [from, to] = endpoints.map(|[x, y]| (x as f32, y as f32));
        draw_line_segment_mut(framebuffer, from, to, Rgba(color));
    }
}
