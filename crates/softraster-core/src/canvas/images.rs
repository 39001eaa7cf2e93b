//! Image draw calls: unscaled blits, scaling and affine transforms.

use kurbo::Affine;

use super::Canvas;
use crate::paint::SpriteSource;
use crate::{Filter, Paint, Position, Rect, Texture};

impl Canvas<'_> {
    /// Draws an image or a [`Texture`] unscaled, with its top-left pixel at the pixel that contains
    /// `position`. With [`BlendMode::Replace`](crate::BlendMode::Replace), the pixels are copied
    /// without blending.
    ///
    /// ```
    /// use softraster::{Color, Image};
    ///
    /// let mut sprite = Image::new(2, 2)?;
    /// sprite[(1, 1)] = Color::GREEN;
    /// let mut image = Image::new(8, 8)?;
    /// image.canvas().draw_image(&sprite, (3, -1));
    /// assert_eq!(image[(4, 0)], Color::GREEN);
    /// # Ok::<(), softraster::Error>(())
    /// ```
    pub fn draw_image<'t>(&mut self, image: impl Into<Texture<'t>>, position: impl Position) {
        let texture = image.into();
        self.blit_sprite(&texture, destination_rect(&texture, position));
    }

    /// Draws `image` at each of `positions` in order, using multiple threads.
    pub fn draw_images<'t>(&mut self, image: impl Into<Texture<'t>>, positions: &[impl Position]) {
        let texture = &image.into();
        let rect_at = |i: usize| destination_rect(texture, positions[i]);
        self.draw_bounded(positions, 40, rect_at, |i, band| band.blit_sprite(texture, rect_at(i)));
    }

    /// Draws `image` scaled to fill `rect`.
    pub fn draw_image_in<'t>(
        &mut self,
        image: impl Into<Texture<'t>>,
        rect: impl Into<kurbo::Rect>,
    ) {
        let (texture, rect) = (image.into(), rect.into());
        let [scale_x, scale_y] = [
            rect.width() / f64::from(texture.width()),
            rect.height() / f64::from(texture.height()),
        ];
        self.draw_image_transformed(
            texture,
            Affine::new([scale_x, 0.0, 0.0, scale_y, rect.x0, rect.y0]),
        );
    }

    /// Draws `image` under `transform`, which maps image pixels to canvas pixels. The edges are
    /// anti-aliased unless the filter is [`Filter::Nearest`].
    pub fn draw_image_transformed<'t>(&mut self, image: impl Into<Texture<'t>>, transform: Affine) {
        let texture = image.into();
        if let [1.0, 0.0, 0.0, 1.0, x, y] = transform.as_coeffs()
            && (x.fract(), y.fract()) == (0.0, 0.0)
        {
            return self.draw_image(texture, (x, y));
        }
        let (shape, smooth) = (
            Rect::from_size(0, 0, texture.width(), texture.height()),
            texture.filter != Filter::Nearest,
        );
        self.fill_shape(
            shape,
            Paint { smooth, ..Paint::image(texture, Affine::IDENTITY).with_transform(transform) },
        );
    }

    fn blit_sprite(&mut self, texture: &Texture<'_>, rect: Rect) {
        if rect.intersect(self.clip).is_empty() {
            return;
        }
        let origin = [rect.left, rect.top];
        if texture.supports_direct_load() {
            self.draw_area_with_source(&rect, SpriteSource::<true>::new(texture, origin), 2);
        } else {
            self.draw_area_with_source(&rect, SpriteSource::<false>::new(texture, origin), 4);
        }
    }
}

#[inline]
fn destination_rect(texture: &Texture<'_>, position: impl Position) -> Rect {
    position
        .pixel()
        .map_or(Rect::default(), |[x, y]| Rect::from_size(x, y, texture.width(), texture.height()))
}
