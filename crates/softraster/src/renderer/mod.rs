//! Whole images of a world: automatic camera, exposure and point size, and extra outputs.
//!
//! ```text
//! World ─▶ Timeline::pose ─▶ PreparedWorld ─▶ overrides, exposure ─▶ draws ─▶ Pipeline ─▶ RenderOutput
//!   └────▶ CameraRig (fit_geometry) ─▶ Camera ─────────────────────────┘
//! ```

mod camera_options;
mod camera_rig;
mod exposure;
mod eye_dome;
mod fit_geometry;
mod material_overrides;
mod number_format;
mod options;
mod output;
mod point_size;
mod sheet;
mod timeline;
mod world_renderer;

pub use camera_options::{CameraOptions, ViewPreset};
pub use camera_rig::CameraRig;
pub use exposure::Exposure;
#[doc(hidden)]
pub use number_format::format_significant;
pub use options::{Outputs, RenderMode, RenderOptions};
pub use output::{LinearDepth, RenderOutput, Visibility};
pub use timeline::Timeline;
pub use world_renderer::WorldRenderer;
