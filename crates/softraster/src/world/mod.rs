//! The 3D scene graph, and its conversion to draws with the built-in shaders.

mod animation;
mod camera;
mod draw;
mod frustum_fit;
mod graph;
mod light;
mod material;
mod mesh_instance;
mod node;
mod prepared;
mod shading;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use camera::{Camera, Projection};
#[cfg(feature = "text")]
pub(crate) use draw::DrawBuilder;
#[cfg(feature = "text")]
pub(crate) use frustum_fit::FitFrustum;
pub use graph::World;
pub use light::{Environment, Light, LightKind};
pub use material::{AlphaMode, Material, MaterialMap, Shading};
pub use mesh_instance::MeshInstance;
pub use node::{Node, NodeId, Part, Skin};
pub use prepared::PreparedWorld;
#[cfg(feature = "text")]
pub(crate) use shading::Lighting;
