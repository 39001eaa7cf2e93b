//! embedded-graphics on a 32-bit framebuffer. The library supports neither blending nor
//! anti-aliasing.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, Polyline, Rectangle};
use workloads::backend::DrawFn;
use workloads::{DrawKind, HEIGHT, Input, Rgba, WIDTH};

struct Framebuffer<'a>(&'a mut [Rgba]);

impl OriginDimensions for Framebuffer<'_> {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
    }
}

impl DrawTarget for Framebuffer<'_> {
    type Color = Rgb888;
    type Error = !;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), !> {
        for Pixel(position, color) in pixels {
            crate::naive::set_pixel(self.0, position.into(), to_rgba(color));
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), !> {
        let area = area.intersection(&self.bounding_box());
        for y in area.rows() {
            let row = &mut self.0[y as usize * WIDTH + area.top_left.x as usize..];
            row[..area.size.width as usize].fill(to_rgba(color));
        }
        Ok(())
    }
}

fn to_rgba(color: Rgb888) -> Rgba {
    [color.r(), color.g(), color.b(), 255]
}

fn to_rgb888([r, g, b, _]: Rgba) -> Rgb888 {
    Rgb888::new(r, g, b)
}

pub fn create_backend(input: &Input) -> Option<DrawFn<'_>> {
    let path: Vec<Point> = input.pixels.iter().map(Point::from).collect();
    let draw: fn(&mut Framebuffer<'_>, &Input, &[Point]) -> Result<(), !> = match input
        .workload
        .kind
    {
        _ if input.workload.anti_aliased || input.workload.translucent => return None,
        DrawKind::Clear => |framebuffer, input, _| framebuffer.clear(to_rgb888(input.colors[0])),
        DrawKind::Points => |framebuffer, input, _| {
            framebuffer.draw_iter(
                input
                    .pixel_items()
                    .map(|([position], color)| Pixel(position.into(), to_rgb888(color))),
            )
        },
        DrawKind::Lines => |framebuffer, input, _| {
            input.pixel_items().try_for_each(|([from, to], color)| {
                framebuffer.draw_iter(
                    Line::new(from.into(), to.into())
                        .points()
                        .map(|position| Pixel(position, to_rgb888(color))),
                )
            })
        },
        DrawKind::Polyline => |framebuffer, input, path| {
            framebuffer.draw_iter(
                Polyline::new(path)
                    .points()
                    .map(|position| Pixel(position, to_rgb888(input.colors[0]))),
            )
        },
        DrawKind::Rects => |framebuffer, input, _| {
            let size = Size::new_equal(input.workload.size);
            input.pixel_items().try_for_each(|([position], color)| {
                framebuffer.fill_solid(&Rectangle::new(position.into(), size), to_rgb888(color))
            })
        },
        _ => return None,
    };
    Some(Box::new(move |pixels| {
        let Ok(()) = draw(&mut Framebuffer(pixels), input, &path);
    }))
}
