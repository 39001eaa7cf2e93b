//! A software rasterizer. It draws points, lines, triangles, shapes, images, text and 3D scenes
//! on the CPU, into memory, a window or a file.
//!
//! ```
//! use softraster::{Color, Image, Rect};
//!
//! let mut image = Image::new(800, 600)?;
//! let mut canvas = image.canvas();
//! canvas.fill(Color::BLACK);
//! canvas.draw_pixel(10, 10, Color::from_u32(0xFF00FFFF));
//! canvas.fill_circle((400, 300), 120.0, Color::BLUE);
//! canvas.clipped(Rect::new(100, 100, 700, 500)).draw_line((-900, -500), (900, 580), Color::RED);
//! # Ok::<(), softraster::Error>(())
//! ```
//!
//! - A [`Canvas`] draws at once, on an [`Image`] or on your own memory. Most calls have a batch
//!   form, which runs in parallel.
//! - A [`Scene`] keeps [`Drawable`] items from frame to frame, and a [`Renderer`] draws it.
//! - A [`Density`] counts points and lines by the million, and colors the counts.
//! - A `World` holds meshes, materials and lights, and a `Pipeline` draws it, or meshes with
//!   shaders of your own, on a canvas.
//! - A `WorldRenderer` makes a finished image of a world, exactly as the `softraster` command does.
//! - An [`App`] runs an [`Application`] in a window, or [`Headless`] in a test.
//!
//! # Invariants
//!
//! 1. **A clip never changes a pixel.** Drawing under a clip, or into a smaller image, gives
//!    exactly the crop of drawing without it.
//! 2. **Same input, same pixels,** at every SIMD level and thread count, and through single calls,
//!    batches and scenes.
//! 3. **Any number is safe.** `i32::MIN`, 1e30, NaN and zero sizes cause no panic and no hang.
//! 4. **Nothing to install.** No GL, display or system font is needed to make an image.
//!
//! # Non-exhaustive structs
//!
//! `Material`, `Node`, `Camera`, `Light`, `DrawState`, `Theme` and the option structs may gain
//! public fields. Build them with update syntax, as in
//! `Material { metallic: 1.0, ..Material::default() }`.
//!
//! # Speed
//!
//! The best SIMD level is chosen at run time; `SOFTRASTER_SIMD=scalar|sse4.2|avx2|avx512` caps it.
//! Threads come from the current [rayon](https://docs.rs/rayon) pool, and small jobs use none.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `3d` | yes | meshes, shaders, the pipeline and worlds; with `text`, `WorldRenderer` |
//! | `png` | yes | loading and saving PNG files |
//! | `text` | yes | text, with a built-in font |
//! | `window` | yes | `App::run`, `App::draw` and `show` |
//! | `image` | no | conversions to and from `image::RgbaImage` |
//! | `portable` | no | the same matrices, and so 3D pixels, on every processor; turns off the SIMD of glam for the whole build |
//! | `embedded-graphics` | no | `DrawTarget` for `Canvas` |

mod app;
#[cfg(all(feature = "3d", feature = "text"))]
mod renderer;
#[cfg(feature = "3d")]
mod world;

#[cfg(feature = "window")]
pub use app::show;
pub use app::{App, Application, Frame, Headless, Input, Key};
#[cfg(feature = "3d")]
pub use app::{FirstPerson, Orbit};
#[cfg(all(feature = "3d", feature = "text"))]
#[doc(hidden)]
pub use renderer::format_significant;
#[cfg(all(feature = "3d", feature = "text"))]
pub use renderer::{
    CameraOptions, CameraRig, Exposure, LinearDepth, Outputs, RenderMode, RenderOptions,
    RenderOutput, Timeline, ViewPreset, Visibility, WorldRenderer,
};
#[cfg(feature = "3d")]
#[doc(no_inline)]
pub use shader::{ColorSpace, DepthMap, TextureMap};
#[cfg(feature = "text")]
pub use softraster_core::{Align, Anchor, Font, Text2D, TextSize, TextStyle, Theme};
pub use softraster_core::{
    BlendMode, Blended, Canvas, ChannelOrder, Color, Colors, Density, DensityScale, Drawable,
    Error, Filter, Gradient, Handle, Image, Line2D, LinePixels, Marker, Marker2D, Mesh2D, OutCode,
    Paint, Parallel, Point2D, Polyline, Polyline2D, Position, Rect, Rect2D, Renderer, Scene, Shape,
    Shape2D, SmoothLine2D, Sprite2D, Texture, Triangle2D, Vertex2D, Wrap, clip_line,
};
#[cfg(feature = "3d")]
#[doc(inline)]
pub use softraster_pipeline::shader;
#[cfg(feature = "3d")]
pub use softraster_pipeline::{
    Bounds, CullMode, DepthBias, DepthCompare, Draw, DrawState, FillMode, Framebuffer, Influence,
    LoadOp, Mesh, MorphTarget, Pipeline, PrimitiveId, Topology, UvSet,
};
#[cfg(feature = "3d")]
pub use world::{
    AlphaMode, Animation, Camera, Channel, Environment, Interpolation, Light, LightKind, Material,
    MaterialMap, MeshInstance, Node, NodeId, Part, PreparedWorld, Projection, Property, Shading,
    Skin, World,
};
pub use {glam, kurbo};
