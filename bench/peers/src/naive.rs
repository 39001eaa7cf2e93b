//! The baseline with no library: a bounds-checked pixel store, Cohen-Sutherland clipping and
//! Bresenham's line algorithm.

use workloads::backend::DrawFn;
use workloads::{DrawKind, HEIGHT, Input, Rgba, WIDTH};

const MAX_COORDINATE: [i32; 2] = [WIDTH as i32 - 1, HEIGHT as i32 - 1];

pub fn create_backend(input: &Input) -> Option<DrawFn<'_>> {
    Some(match input.workload.kind {
        _ if input.workload.anti_aliased => return None,
        DrawKind::Clear => Box::new(|pixels| pixels.fill(input.colors[0])),
        DrawKind::Points if input.workload.translucent => Box::new(|pixels| {
            input
                .pixel_items()
                .for_each(|([position], color)| blend_pixel(pixels, position, color));
        }),
        DrawKind::Points => Box::new(|pixels| {
            input.pixel_items().for_each(|([position], color)| set_pixel(pixels, position, color));
        }),
        DrawKind::Lines => Box::new(|pixels| {
            input.pixel_items().for_each(|(endpoints, color)| draw_line(pixels, endpoints, color));
        }),
        DrawKind::Polyline => Box::new(|pixels| {
            input
                .pixels
                .array_windows()
                .for_each(|&endpoints| draw_line(pixels, endpoints, input.colors[0]));
        }),
        _ => return None,
    })
}

fn get_pixel_mut(pixels: &mut [Rgba], [x, y]: [i32; 2]) -> Option<&mut Rgba> {
    let (x, y) = (x as usize, y as usize);
    (x < WIDTH && y < HEIGHT).then(|| &mut pixels[y * WIDTH + x])
}

pub fn set_pixel(pixels: &mut [Rgba], position: [i32; 2], color: Rgba) {
    if let Some(pixel) = get_pixel_mut(pixels, position) {
        *pixel = color;
    }
}

fn blend_pixel(pixels: &mut [Rgba], position: [i32; 2], [r, g, b, alpha]: Rgba) {
    let Some(pixel) = get_pixel_mut(pixels, position) else { return };
    let alpha = u32::from(alpha);
    for (destination, source) in pixel.iter_mut().zip([r, g, b, 255]) {
        *destination = ((u32::from(source) * alpha + u32::from(*destination) * (255 - alpha) + 127)
            / 255) as u8;
    }
}

fn compute_outcode([x, y]: [i32; 2]) -> u8 {
    u8::from(x < 0)
        | u8::from(x > MAX_COORDINATE[0]) << 1
        | u8::from(y < 0) << 2
        | u8::from(y > MAX_COORDINATE[1]) << 3
}

fn draw_line(pixels: &mut [Rgba], [mut from, mut to]: [[i32; 2]; 2], color: Rgba) {
    while compute_outcode(from) | compute_outcode(to) != 0 {
        if compute_outcode(from) & compute_outcode(to) != 0 {
            return;
        }
        if compute_outcode(from) == 0 {
            (from, to) = (to, from);
        }
        let edge = compute_outcode(from).trailing_zeros() as usize;
        let (axis, other_axis) = (edge / 2, 1 - edge / 2);
        let boundary = MAX_COORDINATE[axis] * (edge % 2) as i32;
        from[other_axis] +=
            (to[other_axis] - from[other_axis]) * (boundary - from[axis]) / (to[axis] - from[axis]);
        from[axis] = boundary;
    }

    let [mut x, mut y] = from;
    let (dx, dy) = ((to[0] - x).abs(), (to[1] - y).abs());
    let (step_x, step_y) = ((to[0] - x).signum(), (to[1] - y).signum());
    let mut error = dx - dy;
    for _ in 0..=dx.max(dy) {
        set_pixel(pixels, [x, y], color);
        let doubled_error = 2 * error;
        if doubled_error >= -dy {
            (x, error) = (x + step_x, error - dy);
        }
        if doubled_error <= dx {
            (y, error) = (y + step_y, error + dx);
        }
    }
}
