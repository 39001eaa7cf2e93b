//! [`Paint`]: every parameter of a shape draw except the geometry.

use kurbo::Affine;

use super::{Gradient, Texture};
use crate::Color;

/// The parameters for painting a shape: a color, gradient or image; anti-aliasing; the fill rule;
/// and a transform. Cheap to clone.
///
/// A [`Color`] or a [`Gradient`] converts to an anti-aliased paint with the non-zero fill rule.
///
/// ```
/// use softraster::kurbo::{Affine, Rect};
/// use softraster::{Color, Image, Paint};
///
/// let transform = Affine::translate((50.0, 50.0)) * Affine::rotate(0.5);
/// let paint = Paint::from(Color::BLUE).aliased().with_transform(transform);
/// let mut image = Image::new(100, 100)?;
/// image.canvas().fill_shape(Rect::new(-30.0, -5.0, 30.0, 5.0), &paint);
/// assert_eq!(image[(72, 62)], Color::BLUE);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Paint<'a> {
    pub(crate) brush: Brush<'a>,
    pub(crate) smooth: bool,
    pub(crate) even_odd: bool,
    pub(crate) transform: Option<Affine>,
}

/// The source of a [`Paint`]'s colors.
#[derive(Clone, Debug)]
pub(crate) enum Brush<'a> {
    Solid(Color),
    Gradient(Gradient),
    BorrowedGradient(&'a Gradient),
    Image(Texture<'a>, Affine),
}

impl<'a> Paint<'a> {
    #[inline]
    fn new(brush: Brush<'a>) -> Self {
        Self { brush, smooth: true, even_odd: false, transform: None }
    }

    /// Creates a paint that samples `texture`. `image_transform` maps the texture's pixels to shape
    /// coordinates, and its [`Wrap`](crate::Wrap) mode applies outside its bounds.
    pub fn image(texture: impl Into<Texture<'a>>, image_transform: Affine) -> Self {
        Self::new(Brush::Image(texture.into(), image_transform))
    }

    /// Disables anti-aliasing: a pixel is fully covered if its center is inside the shape, and
    /// otherwise not covered.
    pub fn aliased(self) -> Self {
        Self { smooth: false, ..self }
    }

    /// Selects the even-odd fill rule instead of non-zero: a point is inside if a ray from it
    /// crosses the outline an odd number of times. Strokes ignore the fill rule.
    pub fn even_odd(self) -> Self {
        Self { even_odd: true, ..self }
    }

    /// Sets the transform from shape coordinates to canvas pixels. It applies to the shape, its
    /// stroke, and its gradient or image.
    pub fn with_transform(self, transform: Affine) -> Self {
        Self { transform: Some(transform), ..self }
    }
}

impl From<Color> for Paint<'_> {
    #[inline]
    fn from(color: Color) -> Self {
        Self::new(Brush::Solid(color))
    }
}

impl From<Gradient> for Paint<'_> {
    fn from(gradient: Gradient) -> Self {
        Self::new(Brush::Gradient(gradient))
    }
}

impl<'a> From<&'a Gradient> for Paint<'a> {
    #[inline]
    fn from(gradient: &'a Gradient) -> Self {
        Self::new(Brush::BorrowedGradient(gradient))
    }
}

impl<'a> From<&'a Paint<'_>> for Paint<'a> {
    #[inline]
    fn from(paint: &'a Paint<'_>) -> Self {
        let brush = match &paint.brush {
            Brush::Solid(color) => Brush::Solid(*color),
            Brush::Gradient(gradient) => Brush::BorrowedGradient(gradient),
            Brush::BorrowedGradient(gradient) => Brush::BorrowedGradient(gradient),
            Brush::Image(texture, image_transform) => {
                Brush::Image(texture.into(), *image_transform)
            }
        };
        Self { brush, ..*paint }
    }
}
