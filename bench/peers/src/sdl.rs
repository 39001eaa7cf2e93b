//! SDL 3's software renderer, on aliased lines and triangles.

use std::ptr::{null, null_mut};

use sdl3_sys::everything::*;
use workloads::backend::DrawFn;
use workloads::{DrawKind, HEIGHT, Input, Rgba, WIDTH};

/// The number of items between flushes, small enough to keep SDL's command queue in the CPU cache.
const FLUSH_INTERVAL: usize = 256;

pub fn create_backend(input: &Input) -> Option<DrawFn<'_>> {
    let kind = input.workload.kind;
    if input.workload.anti_aliased
        || !matches!(
            kind,
            DrawKind::Lines | DrawKind::Polyline | DrawKind::Triangles | DrawKind::Gouraud
        )
    {
        return None;
    }
    let mut renderer = null_mut();
    // SAFETY: the renderer stores the address of `pixels`, which is the same on every call, and
    // dereferences it only during a call. Arrays are passed with their lengths.
    Some(Box::new(move |pixels| unsafe {
        if std::ptr::eq(renderer, null()) {
            let (width, height, memory) = (WIDTH as i32, HEIGHT as i32, pixels.as_mut_ptr().cast());
            // Method 2 selects the driver's line API instead of queuing each line as points.
            SDL_SetHint(SDL_HINT_RENDER_LINE_METHOD, c"2".as_ptr());
            let surface =
                SDL_CreateSurfaceFrom(width, height, SDL_PIXELFORMAT_XRGB8888, memory, 4 * width);
            renderer = SDL_CreateSoftwareRenderer(surface);
            assert!(!renderer.is_null(), "SDL_CreateSoftwareRenderer failed");
        }
        let set_color = |[r, g, b, a]: Rgba| SDL_SetRenderDrawColor(renderer, r, g, b, a);
        match kind {
            DrawKind::Lines => {
                for (i, ([from, to], color)) in input.pixel_items().enumerate() {
                    set_color(color);
                    SDL_RenderLine(
                        renderer,
                        from[0] as f32,
                        from[1] as f32,
                        to[0] as f32,
                        to[1] as f32,
                    );
                    if i % FLUSH_INTERVAL == FLUSH_INTERVAL - 1 {
                        SDL_FlushRenderer(renderer);
                    }
                }
            }
            DrawKind::Polyline => {
                set_color(input.colors[0]);
                SDL_RenderLines(renderer, input.points.as_ptr().cast(), input.points.len() as i32);
            }
            _ => {
                let mut queue = [SDL_Vertex::default(); 3 * FLUSH_INTERVAL];
                for (chunk_index, points) in input.points.chunks(3 * FLUSH_INTERVAL).enumerate() {
                    for (i, (vertex, &[x, y])) in
                        (chunk_index * 3 * FLUSH_INTERVAL..).zip(queue.iter_mut().zip(points))
                    {
                        let color = input.colors[if kind == DrawKind::Gouraud { i } else { i / 3 }];
                        let [r, g, b, a] = color.map(|channel| f32::from(channel) / 255.0);
                        (vertex.position, vertex.color) =
                            (SDL_FPoint { x, y }, SDL_FColor { r, g, b, a });
                    }
                    SDL_RenderGeometry(
                        renderer,
                        null_mut(),
                        queue.as_ptr(),
                        points.len() as i32,
                        null(),
                        0,
                    );
                    SDL_FlushRenderer(renderer);
                }
            }
        }
        SDL_FlushRenderer(renderer);
    }))
}
