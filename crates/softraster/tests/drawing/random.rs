//! Seeded generators of test inputs, including extreme and non-finite values.

use fastrand::Rng;
use kurbo::{Affine, BezPath, Cap, Join, PathEl, Stroke};

use softraster::*;

pub(super) const WRAP_MODES: [Wrap; 3] = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror];
pub(super) const BLEND_MODES: [BlendMode; 4] =
    [BlendMode::SourceOver, BlendMode::Replace, BlendMode::Add, BlendMode::Multiply];
/// The width and height of the test image. Most generated coordinates are in or near its bounds.
pub(super) const IMAGE_SIZE: (u32, u32) = (75, 53);

pub(super) struct Random(pub(super) Rng);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub(super) fn f64_in_range(&mut self, min: f64, max: f64) -> f64 {
        min + (max - min) * self.0.f64()
    }

    pub(super) fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub(super) fn generate_vec<T>(
        &mut self,
        max_len: usize,
        mut generate_item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.0.usize(..=max_len)).map(|_| generate_item(self)).collect()
    }

    pub(super) fn color(&mut self) -> Color {
        let random_alpha = self.0.u8(..);
        Color::from_u32(self.0.u32(..)).with_alpha(self.choose(&[
            255,
            255,
            random_alpha,
            random_alpha,
            0,
            1,
        ]))
    }

    /// Returns an image of random pixels, which is fully opaque with probability 1/2.
    pub(super) fn image(&mut self, (width, height): (u32, u32)) -> Image {
        let (mut image, is_opaque) = (Image::new(width, height).unwrap(), self.0.bool());
        for pixel in image.pixels_mut() {
            *pixel = if is_opaque { self.color().with_alpha(255) } else { self.color() };
        }
        image
    }

    /// Returns a coordinate that is usually in or near the image, but may have any `i32` magnitude.
    pub(super) fn integer_coordinate(&mut self) -> i32 {
        match self.0.u32(..16) {
            0 => self.choose(&[i32::MIN, i32::MIN + 1, i32::MAX - 1, i32::MAX]),
            1 | 2 => self.0.i32(..) >> self.0.u32(..28),
            _ => self.0.i32(-15..90),
        }
    }

    pub(super) fn pixel(&mut self) -> [i32; 2] {
        [self.integer_coordinate(), self.integer_coordinate()]
    }

    /// Returns the endpoints of a line. Distant endpoints are often mirrored about a pixel near the
    /// image, so that the line crosses the image at or near a rounding tie.
    pub(super) fn line(&mut self) -> [[i32; 2]; 2] {
        let nearby_point = [self.0.i32(-2..77), self.0.i32(-2..55)];
        let distant_point = [0; 2].map(|_| self.0.i32(..) >> self.0.u32(..30));
        let jitter = [0; 2].map(|_| self.0.i32(-1..=1));
        let mirrored =
            |i: usize| (2 * nearby_point[i] + jitter[i]).saturating_sub(distant_point[i]);
        match self.0.u32(..4) {
            0 => [distant_point, [mirrored(0), mirrored(1)]],
            1 => [nearby_point, nearby_point.map(|value| value + self.0.i32(-4..=4))],
            _ => [self.pixel(), self.pixel()],
        }
    }

    /// Returns a fractional coordinate that is usually in or near the image, but may be outside the
    /// `i32` range or non-finite.
    pub(super) fn float_coordinate(&mut self) -> f64 {
        const EXTREME_VALUES: [f64; 8] =
            [f64::NAN, f64::INFINITY, f64::MAX, 1e30, 3e9, 1e-300, 1e15, 0.0];
        match self.0.u32(..40) {
            0 => self.choose(&EXTREME_VALUES),
            1 => -self.choose(&EXTREME_VALUES),
            2..8 => f64::from(self.integer_coordinate()) / 2.0,
            _ => f64::from(self.integer_coordinate()) + self.0.f64(),
        }
    }

    pub(super) fn point(&mut self) -> [f64; 2] {
        [self.float_coordinate(), self.float_coordinate()]
    }

    pub(super) fn rect(&mut self) -> Rect {
        let [[x0, y0], [x1, y1]] = [self.pixel(), self.pixel()];
        if self.0.u32(..8) == 0 {
            Rect::new(x0, y0, x1, y1)
        } else {
            Rect::from_corner_pixels([x0, y0], [x1, y1])
        }
    }
}

/// Generators of shapes and paints.
impl Random {
    /// Returns a finite point within 10 pixels of the image.
    pub(super) fn finite_point(&mut self) -> [f64; 2] {
        [self.f64_in_range(-10.0, 85.0), self.f64_in_range(-10.0, 63.0)]
    }

    /// Returns one of two point generators: one yields only points near the image, and the other
    /// also yields extreme values.
    pub(super) fn choose_point_generator(&mut self) -> fn(&mut Self) -> [f64; 2] {
        self.choose(&[Self::finite_point, Self::point])
    }

    pub(super) fn size(&mut self) -> f64 {
        if self.0.u32(..12) == 0 {
            self.float_coordinate()
        } else {
            self.f64_in_range(0.0, 5.5).powi(2)
        }
    }

    pub(super) fn transform(&mut self) -> Affine {
        let [x, y] = self.choose_point_generator()(self);
        let (scale, translation) = (
            Affine::scale_non_uniform(self.f64_in_range(-2.0, 2.0), self.f64_in_range(0.1, 2.0)),
            Affine::translate((x, y)),
        );
        match self.0.u32(..8) {
            0 => Affine::new([0; 6].map(|_| self.float_coordinate())),
            1 => Affine::translate((x.floor(), y.floor())),
            2 | 3 => translation * scale,
            _ => translation * Affine::rotate(self.f64_in_range(0.0, 7.0)) * scale,
        }
    }

    pub(super) fn texture(&mut self) -> Texture<'static> {
        let size = (self.0.u32(..40), self.0.u32(..30));
        let (source_rect, tint) =
            (Rect::new(self.0.i32(-2..9), self.0.i32(-2..9), self.0.i32(5..40), 99), self.color());
        let texture =
            Texture::from(self.image(size)).part(source_rect).flipped(self.0.bool(), self.0.bool());
        let filter = self.choose(&[Filter::Nearest, Filter::Bilinear]);
        texture
            .tinted(self.choose(&[Color::WHITE, tint]))
            .with_filter(filter)
            .with_wrap(self.choose(&WRAP_MODES))
    }

    pub(super) fn paint(&mut self) -> Paint<'static> {
        let stops = self.generate_vec(4, |random| (random.f64_in_range(-0.2, 1.2), random.color()));
        let mut paint: Paint<'_> = match self.0.u32(..6) {
            0 => Gradient::linear(self.point(), self.point(), &stops)
                .with_wrap(self.choose(&WRAP_MODES))
                .into(),
            1 => Gradient::radial(self.point(), self.size(), &stops)
                .with_wrap(self.choose(&WRAP_MODES))
                .into(),
            2 => Paint::image(self.texture(), self.transform()),
            _ => self.color().into(),
        };
        if self.0.u32(..4) == 0 {
            paint = paint.aliased();
        }
        if self.0.bool() {
            paint = paint.even_odd();
        }
        if self.0.u32(..4) == 0 {
            paint = paint.with_transform(self.transform());
        }
        paint
    }

    pub(super) fn stroke(&mut self) -> Stroke {
        let caps = [Cap::Butt, Cap::Round, Cap::Square];
        let stroke = Stroke::new(self.size() / 2.0)
            .with_start_cap(self.choose(&caps))
            .with_end_cap(self.choose(&caps));
        let stroke = stroke
            .with_join(self.choose(&[Join::Miter, Join::Round, Join::Bevel]))
            .with_miter_limit(self.size());
        let dash_pattern =
            if self.0.bool() { self.generate_vec(3, Self::size) } else { Vec::new() };
        stroke.with_dashes(self.float_coordinate(), dash_pattern)
    }

    pub(super) fn path(&mut self) -> BezPath {
        let generate_point = self.choose_point_generator();
        let point =
            |random: &mut Self| kurbo::Point::from(<(f64, f64)>::from(generate_point(random)));
        let start = PathEl::MoveTo(point(self));
        let rest = self.generate_vec(6, |random| match random.0.u32(..9) {
            0 => PathEl::MoveTo(point(random)),
            1 => PathEl::ClosePath,
            2 | 3 => PathEl::QuadTo(point(random), point(random)),
            4 | 5 => PathEl::CurveTo(point(random), point(random), point(random)),
            _ => PathEl::LineTo(point(random)),
        });
        std::iter::once(start).chain(rest).collect()
    }
}
