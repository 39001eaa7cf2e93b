//! Owned storage for every kind of attachment, shared by the framebuffer tests.

use softraster::*;

/// The color attachment that a test renders to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColorFormat {
    Rgba8,
    Float,
    None,
}

pub(super) const COLOR_FORMATS: [ColorFormat; 3] =
    [ColorFormat::Rgba8, ColorFormat::Float, ColorFormat::None];

/// One pixel of every attachment. Floats are compared by bits, with all NaNs equal.
pub(super) type PixelValues = (Color, [u32; 4], u32, Option<PrimitiveId>);

#[derive(Clone)]
pub(super) struct Attachments {
    pub(super) image: Image,
    pub(super) floats: Vec<[f32; 4]>,
    pub(super) depth_map: DepthMap,
    pub(super) ids: Vec<Option<PrimitiveId>>,
}

impl Attachments {
    pub(super) const CLEAR_COLOR: Color = Color::rgba(10, 20, 30, 200);
    pub(super) const CLEAR_FLOATS: [f32; 4] = [3.0, -2.0, 0.1, 0.7];

    /// Attachments that hold zeros and no ids.
    pub(super) fn new(width: u32, height: u32) -> Self {
        let pixel_count = (width * height) as usize;
        Self {
            image: Image::new(width, height).unwrap(),
            floats: vec![[0.0; 4]; pixel_count],
            depth_map: DepthMap::new(width, height).unwrap(),
            ids: vec![None; pixel_count],
        }
    }

    /// Passes `render` a framebuffer of color, depth and ids. With a `clear_depth` all three are
    /// cleared, and otherwise loaded.
    pub(super) fn bind(
        &mut self,
        format: ColorFormat,
        clear_depth: Option<f32>,
        render: impl FnOnce(Framebuffer<'_>),
    ) {
        fn select_op<T>(clear_value: Option<T>) -> LoadOp<T> {
            clear_value.map_or(LoadOp::Load, LoadOp::Clear)
        }
        let (width, height) = (self.image.width(), self.image.height());
        let mut canvas = self.image.canvas();
        let framebuffer = match format {
            ColorFormat::Rgba8 => {
                let load_op = select_op(clear_depth.and(Some(Self::CLEAR_COLOR)));
                Framebuffer::from_canvas_with(&mut canvas, load_op)
            }
            ColorFormat::Float => {
                let load_op = select_op(clear_depth.and(Some(Self::CLEAR_FLOATS)));
                Framebuffer::from_floats(&mut self.floats, width, height, load_op)
            }
            ColorFormat::None => Framebuffer::new(width, height),
        };
        let framebuffer = framebuffer.with_depth(&mut self.depth_map, select_op(clear_depth));
        render(framebuffer.with_ids(&mut self.ids, select_op(clear_depth.and(Some(None)))));
    }

    /// Renders `draws` to newly cleared attachments.
    pub(super) fn from_draws(
        pipeline: &mut Pipeline,
        (width, height): (u32, u32),
        format: ColorFormat,
        draws: &[Draw<'_>],
    ) -> Self {
        let mut attachments = Self::new(width, height);
        attachments.bind(format, Some(0.0), |framebuffer| pipeline.render(framebuffer, draws));
        attachments
    }

    pub(super) fn pixel_index(&self, (x, y): (i32, i32)) -> usize {
        y as usize * self.image.width() as usize + x as usize
    }

    pub(super) fn get_pixel(&self, pixel: (i32, i32)) -> PixelValues {
        let index = self.pixel_index(pixel);
        let to_bits = |value: f32| if value.is_nan() { f32::NAN } else { value }.to_bits();
        let depth_bits = self.depth_map.values()[index].to_bits();
        (self.image[pixel], self.floats[index].map(to_bits), depth_bits, self.ids[index])
    }
}
