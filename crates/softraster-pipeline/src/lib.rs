//! The meshes, shader types and 3D pipeline of `softraster`.
//!
//! This crate is an implementation detail that keeps rebuilds short. Depend on `softraster`, which
//! re-exports its public API. Hidden items are for the sibling crates and have no stability
//! guarantee.

mod mesh;
mod pipeline;
pub mod shader;

#[doc(hidden)]
pub use mesh::normal_matrix;
pub use mesh::{Bounds, Influence, Mesh, MorphTarget, Topology, UvSet};
pub use pipeline::{
    CullMode, DepthBias, DepthCompare, Draw, DrawState, FillMode, Framebuffer, LoadOp, Pipeline,
    PrimitiveId,
};
#[doc(hidden)]
pub use pipeline::{ErasedShader, Limits};
use softraster_core::*;
