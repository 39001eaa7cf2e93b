//! The `embedded-graphics` `DrawTarget` implementation for [`Canvas`].

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

use super::Canvas;
use crate::{Color, Rect};

impl From<Rgb888> for Color {
    fn from(color: Rgb888) -> Self {
        Self::rgb(color.r(), color.g(), color.b())
    }
}

fn to_rect(Rectangle { top_left, size }: Rectangle) -> Rect {
    Rect::from_size(top_left.x, top_left.y, size.width, size.height)
}

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        Size::new(self.width(), self.height())
    }
}

/// The canvas's clip and blend mode apply, as in every other draw call.
impl DrawTarget for Canvas<'_> {
    type Color = Rgb888;
    type Error = !;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), !> {
        pixels
            .into_iter()
            .for_each(|Pixel(point, color)| self.draw_pixel(point.x, point.y, color.into()));
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb888>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), !> {
        let (area_rect, width) = (to_rect(*area), u64::from(area.size.width));
        let visible = area_rect.intersect(self.clip);
        let (mut colors, mut consumed_count, mut run) =
            (colors.into_iter().fuse(), 0, [Color::TRANSPARENT; 256]);
        for y in visible.rows() {
            for x in (visible.left..visible.right).step_by(run.len()) {
                let first_index = u64::from(y.abs_diff(area_rect.top)) * width
                    + u64::from(x.abs_diff(area_rect.left));
                let run_len = run.len().min((visible.right - x) as usize);
                let skip_count =
                    usize::try_from(first_index - consumed_count).unwrap_or(usize::MAX);
                let slots = run[..run_len].iter_mut().zip(colors.by_ref().skip(skip_count));
                let count = slots.map(|(slot, color)| *slot = color.into()).count();
                self.draw_row(x, y, &run[..count]);
                consumed_count = first_index + run_len as u64;
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), !> {
        self.fill_rect(to_rect(*area), color.into());
        Ok(())
    }

    fn clear(&mut self, color: Rgb888) -> Result<(), !> {
        self.fill(color.into());
        Ok(())
    }
}
