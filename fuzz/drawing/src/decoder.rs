//! Decodes bytes into numbers, colors and images.

use std::array::from_fn;

use softraster::{Color, Filter, Image, Rect, Wrap};

/// The image size that typical coordinates are generated for. It spans several 3D pipeline tiles.
pub const CANVAS_SIZE: (u32, u32) = (83, 70);

const EXTREME_VALUES: [f64; 16] = [
    0.0,
    5e-324,
    1e-40,
    1e-9,
    32_768.0,
    65_536.5,
    16_777_217.0,
    2_147_483_647.0,
    2_147_483_648.0,
    1e15,
    1e30,
    f32::MAX as f64,
    1e160,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

/// A cursor over the unread input bytes. Reads past the end return 0.
#[derive(Clone, Copy)]
pub struct CallDecoder<'a>(pub &'a [u8]);

impl CallDecoder<'_> {
    pub(crate) fn is_exhausted(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read_byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub(crate) fn read_bool(&mut self) -> bool {
        self.read_byte() % 2 == 1
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.read_byte()) % choices.len()]
    }

    /// Returns `Some` for a quarter of all byte values.
    pub fn read_optional<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.read_byte() % 4 == 3).then(|| read(self))
    }

    pub(crate) fn read_exact<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..count).map(|_| read(self)).collect()
    }

    pub(crate) fn read_up_to<T>(&mut self, max: u8, read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.read_byte() % (max + 1);
        self.read_exact(count.into(), read)
    }

    /// Reads up to 12 items, sometimes repeated to fill several SIMD vectors and reach the
    /// multithreading threshold.
    pub(crate) fn read_batch<T: Clone>(&mut self, read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let (repeat_count, items) =
            (self.choose(&[1, 1, 1, 1, 1, 3, 9, 40]), self.read_up_to(12, read));
        items.iter().cycle().take(repeat_count * items.len()).cloned().collect()
    }

    /// Reads a value that is usually in `low..high`, and otherwise of any magnitude or non-finite.
    pub(crate) fn read_f64(&mut self, low: f64, high: f64) -> f64 {
        match self.read_byte() {
            255 => f64::from_le_bytes(from_fn(|_| self.read_byte())),
            254 => f64::from(i32::from_le_bytes(from_fn(|_| self.read_byte()))),
            253 => self.choose(&EXTREME_VALUES),
            252 => -self.choose(&EXTREME_VALUES),
            low_byte => {
                let value = low
                    + (high - low) * (f64::from(self.read_byte()) + f64::from(low_byte) / 252.0)
                        / 256.0;
                // Snap a quarter of the values to multiples of 0.5, to exercise tie-breaking rules.
                if low_byte < 64 { (2.0 * value).floor() / 2.0 } else { value }
            }
        }
    }

    pub(crate) fn read_length(&mut self) -> f64 {
        let max = self.choose(&[3.0, 12.0, 80.0]);
        self.read_f64(0.0, max)
    }

    pub(crate) fn read_fraction(&mut self) -> f32 {
        self.read_f64(0.0, 1.0) as f32
    }

    pub(crate) fn read_point(&mut self) -> (f64, f64) {
        [CANVAS_SIZE.0, CANVAS_SIZE.1]
            .map(|dimension| self.read_f64(-15.0, f64::from(dimension) + 15.0))
            .into()
    }

    pub(crate) fn read_pixel(&mut self) -> (i32, i32) {
        let (x, y) = self.read_point();
        (x as i32, y as i32)
    }

    pub fn read_rect(&mut self) -> Rect {
        let ((x0, y0), (x1, y1)) = (self.read_pixel(), self.read_pixel());
        let unsorted = self.read_optional(|_| Rect::new(x0, y0, x1, y1));
        unsorted.unwrap_or(Rect::new(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1)))
    }

    pub fn read_color(&mut self) -> Color {
        let color = Color::from(from_fn(|_| self.read_byte()));
        if color.r.is_multiple_of(2) { color.with_alpha(255) } else { color }
    }

    pub(crate) fn read_image(&mut self) -> Image {
        let [width, height] = from_fn(|_| u32::from(self.read_byte() % 40));
        let (mut image, colors) =
            (Image::new(width, height).unwrap(), self.read_exact(3, Self::read_color));
        image.pixels_mut().iter_mut().zip(colors.iter().cycle()).for_each(|(to, from)| *to = *from);
        image
    }

    pub(crate) fn read_wrap(&mut self) -> Wrap {
        self.choose(&[Wrap::Clamp, Wrap::Repeat, Wrap::Mirror])
    }

    pub(crate) fn read_filter(&mut self) -> Filter {
        self.choose(&[Filter::Nearest, Filter::Bilinear])
    }
}
