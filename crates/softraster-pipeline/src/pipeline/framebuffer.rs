//! The render target: color, depth and primitive id attachments, each with a load operation.

use std::fmt;

use crate::shader::DepthMap;
use crate::simd::clamp_nan_to_low;
use crate::threads::{ExecutionContext, parallel_for_each};
use crate::{Canvas, Color, Image, Rect};

/// The initial contents of an attachment, inside the framebuffer's clip rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoadOp<T> {
    /// Sets every pixel to this value.
    Clear(T),
    /// Keeps the current contents. With multisampling, all four samples of a pixel start from the
    /// pixel's one stored value.
    Load,
}

/// Identifies a point, line or triangle in [`Framebuffer::with_ids`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PrimitiveId {
    /// The index of the [`Draw`](crate::Draw) in the list passed to
    /// [`Pipeline::render`](crate::Pipeline::render).
    pub draw: u32,
    /// The instance index, as in [`Vertex::instance`](crate::shader::Vertex::instance).
    pub instance: u32,
    /// The index of the primitive in its mesh. A wireframe edge has the index of its triangle. With
    /// [`FillMode::Points`](crate::FillMode::Points), this is the vertex index.
    pub primitive: u32,
}

/// The attachments that [`Pipeline::render`](crate::Pipeline::render) writes: color (a canvas,
/// linear floats or none), and optionally depth and primitive ids.
///
/// All attachments have the same size. Slices hold one element per pixel, in row-major order from
/// the top left. Pixels outside the clip rectangle are neither cleared nor drawn.
///
/// ```
/// use softraster::shader::*;
/// use softraster::{DepthMap, Draw, Framebuffer, LoadOp, Mesh, Pipeline, Topology, glam::vec3};
///
/// struct ClipSpace;
///
/// impl Shader for ClipSpace {
///     type Varyings<L: Lanes> = ();
///
///     fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, ()) {
///         (vertex.position().extend(1.0), ())
///     }
///
///     fn fragment<L: Lanes>(&self, (): (), fragment: &Fragment<L>) -> Vec4<L> {
///         fragment.splat(softraster::glam::vec4(8.0, 4.0, 2.0, 1.0))
///     }
/// }
///
/// let positions = vec![vec3(-1.0, -1.0, 0.5), vec3(1.0, -1.0, 0.5), vec3(0.0, 1.0, 0.5)];
/// let mesh = Mesh::new(Topology::Triangles, positions);
/// let mut colors = vec![[0.0; 4]; 64 * 64];
/// let mut depth_map = DepthMap::new(64, 64)?;
/// let mut ids = vec![None; 64 * 64];
/// let framebuffer = Framebuffer::from_floats(&mut colors, 64, 64, LoadOp::Clear([0.0; 4]))
///     .with_depth(&mut depth_map, LoadOp::Clear(0.0))
///     .with_ids(&mut ids, LoadOp::Clear(None));
/// Pipeline::new().render(framebuffer, &[Draw::new(&mesh, ClipSpace)]);
///
/// let center = 32 * 64 + 32;
/// assert_eq!(colors[center], [8.0, 4.0, 2.0, 1.0]);
/// assert_eq!(depth_map.values()[center], 0.5);
/// assert_eq!(ids[center].map(|id| id.primitive), Some(0));
/// assert_eq!(ids[0], None);
/// # Ok::<(), softraster::Error>(())
/// ```
#[must_use]
pub struct Framebuffer<'a> {
    pub(super) bounds: Rect,
    /// Inside `bounds`. An empty clip is `Rect::default()`.
    pub(super) clip: Rect,
    #[doc(hidden)]
    pub context: ExecutionContext,
    /// At most one of `canvas` and `floats` is set.
    pub(super) canvas: Option<(Canvas<'a>, LoadOp<Color>)>,
    pub(super) floats: SliceAttachment<'a, [f32; 4]>,
    pub(super) depth: SliceAttachment<'a, f32>,
    pub(super) ids: SliceAttachment<'a, Option<PrimitiveId>>,
}

/// A set of attachments other than depth.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AttachmentMask {
    pub(super) rgba8: bool,
    pub(super) floats: bool,
    pub(super) id: bool,
}

impl AttachmentMask {
    #[inline(always)]
    pub(super) fn has_any(self) -> bool {
        self.rgba8 | self.has_aux()
    }

    /// Whether the set includes an *auxiliary* attachment: float color or primitive ids.
    #[inline(always)]
    pub(super) fn has_aux(self) -> bool {
        self.floats | self.id
    }
}

/// The properties of the render target that are constant for a frame.
#[derive(Clone, Copy)]
pub(super) struct TargetInfo {
    pub(super) bounds: Rect,
    pub(super) clip: Rect,
    pub(super) is_multisampled: bool,
    pub(super) attachments: AttachmentMask,
}

/// The row-major pixels of an attachment and its load operation, or `None` if it is absent.
pub(super) type SliceAttachment<'a, T> = Option<(&'a mut [T], LoadOp<T>)>;

impl<'a> Framebuffer<'a> {
    /// A framebuffer with no color attachment, as for a shadow map or a depth prepass.
    ///
    /// Fragment shaders run only for draws with an
    /// [`alpha_cutoff`](crate::DrawState::alpha_cutoff). Depth and ids are bit-identical to those
    /// of a render with color.
    ///
    /// # Panics
    /// If `width` or `height` exceeds [`Image::MAX_SIDE`].
    #[track_caller]
    pub fn new(width: u32, height: u32) -> Self {
        let limit = Image::MAX_SIDE;
        assert!(
            width.max(height) <= limit,
            "framebuffer size {width}x{height} exceeds the limit of {limit}x{limit}"
        );
        let (bounds, context) = (Rect::from_size(0, 0, width, height), ExecutionContext::detect());
        let unclipped = Self {
            bounds,
            clip: bounds,
            context,
            canvas: None,
            floats: None,
            depth: None,
            ids: None,
        };
        unclipped.with_clip(bounds)
    }

    /// A framebuffer that draws over the contents of `canvas`, with its size and clip rectangle.
    pub fn from_canvas(canvas: &'a mut Canvas<'_>) -> Self {
        Self::from_canvas_with(canvas, LoadOp::Load)
    }

    /// Like [`from_canvas`](Self::from_canvas), with an explicit load operation.
    pub fn from_canvas_with(canvas: &'a mut Canvas<'_>, load_op: LoadOp<Color>) -> Self {
        let colorless = Self::new(canvas.width(), canvas.height()).with_clip(canvas.clip());
        let (context, canvas) = (canvas.context, canvas.clipped(Rect::EVERYTHING));
        Self { context, canvas: Some((canvas, load_op)), ..colorless }
    }

    /// A framebuffer whose color attachment is float RGBA with straight alpha. `pixels` receives
    /// the fragment shader's output with no clamping and no sRGB conversion.
    ///
    /// Blending and the multisample resolve use the formulas of a canvas, in floating point. They
    /// clamp alpha to 0..=1 where it is a weight, and never clamp color.
    ///
    /// # Panics
    /// If `pixels.len()` is not `width * height`, or a dimension exceeds [`Image::MAX_SIDE`].
    #[track_caller]
    pub fn from_floats(
        pixels: &'a mut [[f32; 4]],
        width: u32,
        height: u32,
        load_op: LoadOp<[f32; 4]>,
    ) -> Self {
        let colorless = Self::new(width, height);
        colorless.assert_pixel_count("color", pixels.len());
        Self { floats: Some((pixels, load_op)), ..colorless }
    }

    /// Attaches a depth buffer. With multisampling, a pixel receives the depth of its nearest
    /// sample. A clear value is clamped to 0..=1, and overrides
    /// [`Pipeline::with_clear_depth`](crate::Pipeline::with_clear_depth).
    ///
    /// Draws are depth-tested with or without this attachment.
    ///
    /// # Panics
    /// If the size of `depth_map` differs from the framebuffer's.
    #[track_caller]
    pub fn with_depth(self, depth_map: &'a mut DepthMap, load_op: LoadOp<f32>) -> Self {
        let ([width, height], bounds) = (depth_map.size, self.bounds);
        assert!(
            [width, height] == [bounds.width(), bounds.height()],
            "depth attachment is {width}x{height}, expected {}x{}",
            bounds.width(),
            bounds.height()
        );
        let load_op = match load_op {
            LoadOp::Clear(depth) => LoadOp::Clear(clamp_nan_to_low(depth, 0.0, 1.0)),
            LoadOp::Load => LoadOp::Load,
        };
        Self { depth: Some((&mut depth_map.values, load_op)), ..self }
    }

    /// Attaches a primitive id buffer. An id is written wherever depth is written, so the two
    /// describe the same surface, and a draw without
    /// [`depth_write`](crate::DrawState::depth_write) leaves no id. With multisampling, a pixel
    /// receives the id of its nearest sample, or of the topmost among equally near ones.
    ///
    /// # Panics
    /// If `ids.len()` is not the framebuffer's `width * height`.
    #[track_caller]
    pub fn with_ids(
        self,
        ids: &'a mut [Option<PrimitiveId>],
        load_op: LoadOp<Option<PrimitiveId>>,
    ) -> Self {
        self.assert_pixel_count("id", ids.len());
        Self { ids: Some((ids, load_op)), ..self }
    }

    /// Intersects the clip rectangle of all attachments with `rect`. Pixels inside it equal those
    /// of an unclipped render.
    pub fn with_clip(self, rect: Rect) -> Self {
        let clip = Some(self.clip.intersect(rect)).filter(|clip| !clip.is_empty());
        Self { clip: clip.unwrap_or_default(), ..self }
    }

    #[track_caller]
    fn assert_pixel_count(&self, attachment: &str, len: usize) {
        let (width, height) = (self.bounds.width(), self.bounds.height());
        assert!(
            len as u64 == self.bounds.area(),
            "{attachment} attachment has {len} pixels, expected {width}x{height}"
        );
    }

    /// Applies every `LoadOp::Clear`.
    pub(super) fn clear(&mut self) {
        let (context, width, clip) = (self.context, self.bounds.width() as usize, self.clip);
        if clip.is_empty() {
            return;
        }
        if let Some((canvas, LoadOp::Clear(color))) = &mut self.canvas {
            canvas.clipped(clip).fill(*color);
        }
        clear_attachment(context, &mut self.floats, width, clip);
        clear_attachment(context, &mut self.depth, width, clip);
        clear_attachment(context, &mut self.ids, width, clip);
    }
}

/// Fills `clip`, which is not empty, if the attachment's load operation is `Clear`.
fn clear_attachment<T: Copy + Send + Sync>(
    context: ExecutionContext,
    attachment: &mut SliceAttachment<'_, T>,
    width: usize,
    clip: Rect,
) {
    const ROWS_PER_JOB: usize = 16;
    let Some((pixels, LoadOp::Clear(value))) = attachment else { return };
    let rows = &mut pixels[clip.top as usize * width..clip.bottom as usize * width];
    let thread_count = context.thread_count_for(clip.area() * size_of::<T>() as u64 / 16);
    parallel_for_each(thread_count, rows.chunks_mut(ROWS_PER_JOB * width), |rows| {
        for row in rows.chunks_exact_mut(width) {
            row[clip.left as usize..clip.right as usize].fill(*value);
        }
    });
}

impl fmt::Debug for Framebuffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Framebuffer")
            .field("size", &(self.bounds.width(), self.bounds.height()))
            .field("clip", &self.clip)
            .finish_non_exhaustive()
    }
}
