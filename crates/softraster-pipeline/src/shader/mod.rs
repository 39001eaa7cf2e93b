//! The shader trait, SIMD math types and textures.
//!
//! A [`Shader`] is a struct whose fields are its uniforms. Its two methods are SPMD code: each
//! processes many vertices or fragments at once, one per SIMD lane. The lane types of this module
//! mirror glam's API and combine with glam values. One shader body serves every SIMD level, with
//! bit-identical results.
//!
//! ```
//! use softraster::shader::*;
//! use softraster::{Camera, Draw, Image, Mesh, Pipeline, glam};
//!
//! struct Toon {
//!     transform: glam::Mat4,
//!     to_light: glam::Vec3,
//!     color: glam::Vec3,
//! }
//!
//! impl Shader for Toon {
//!     type Varyings<L: Lanes> = Vec3<L>;
//!
//!     #[inline(always)]
//!     fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec3<L>) {
//!         (self.transform * vertex.position().extend(1.0), vertex.normal())
//!     }
//!
//!     #[inline(always)]
//!     fn fragment<L: Lanes>(&self, normal: Vec3<L>, _: &Fragment<L>) -> Vec4<L> {
//!         let light = normal.normalize().dot(self.to_light).max(0.1);
//!         ((light * 4.0).ceil() / 4.0 * self.color).extend(1.0)
//!     }
//! }
//!
//! let transform = Camera::looking_at([0.0, 0.0, 3.0], [0.0; 3]).view_projection(1.0);
//! let toon = Toon { transform, to_light: glam::Vec3::Z, color: glam::vec3(1.0, 0.6, 0.2) };
//! let mut image = Image::new(200, 200)?;
//! Pipeline::new().draw(&mut image.canvas(), &[Draw::new(&Mesh::sphere(1.0, 48), toon)]);
//! assert_eq!(image[(100, 100)], softraster::Color::rgb(255, 153, 51));
//! # Ok::<(), softraster::Error>(())
//! ```
//!
//! Mark both methods, and the functions that they call, `#[inline(always)]`. Code that is not
//! inlined is compiled for the baseline instruction set: the image is the same, but takes several
//! times as long.
//!
//! Lanes cannot diverge. Compute both branches and choose with [`Mask::select`]. An `if` on a
//! uniform is fine.

mod depth_map;
mod float;
mod inputs;
mod lanes;
mod math;
mod mipmaps;
mod operators;
mod packet;
mod texels;
mod texture;
mod varyings;
mod vector;

pub use depth_map::DepthMap;
pub use float::{Float, Mask, Operand};
pub use inputs::{Fragment, Vertex};
pub use lanes::Lanes;
pub(crate) use lanes::{PacketPair, Packets, per_packet};
pub use texels::ColorSpace;
pub use texture::TextureMap;
pub(crate) use varyings::{AttributeSlot, MAX_PACKETS, Packed, SlotReader, SlotWriter};
pub use varyings::{Sloped, Varyings};
pub use vector::{Vec2, Vec3, Vec4};

/// A vertex shader and a fragment shader. The [module documentation](self) has an example.
///
/// The methods are called from several threads, in no fixed order. Occluded fragments may not be
/// shaded.
pub trait Shader: Sync {
    /// The vertex shader outputs that are interpolated for each fragment: up to 60 `f32`
    /// components.
    type Varyings<L: Lanes>: Varyings<L>;

    /// The vertex shader. Returns the clip-space position and the varyings.
    ///
    /// After the perspective divide, x runs from -1 at the left to 1, y from -1 at the bottom to 1,
    /// and z from 1 at the near plane to 0 at the far plane, as with `Camera::view_projection`. A
    /// primitive with a non-finite position is discarded.
    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Self::Varyings<L>);

    /// The fragment shader. Returns RGBA with straight alpha.
    ///
    /// A canvas clamps each channel to 0..=1 and stores it as sRGB, so convert linear color with
    /// [`Vec3::to_srgb`] first. A [float attachment](crate::Framebuffer::from_floats) stores the
    /// value unchanged.
    fn fragment<L: Lanes>(&self, varyings: Self::Varyings<L>, fragment: &Fragment<L>) -> Vec4<L>;
}
