//! The built-in shaders. They use only the public shader API.
//!
//! Lighting is computed in camera-relative world space: the world's axes, with the camera at the
//! origin. The modules are listed in dependency order.
//!
//! | Module | Contents |
//! | --- | --- |
//! | `interaction` | The shading point |
//! | `punctual_light`, `studio`, `lighting` | Light sources, and all those of one frame |
//! | `pbr`, `phong` | Reflection models |
//! | `texturing`, `tone_mapping` | Material maps, and the display transform |
//! | `uniforms` | Per-draw state, and the code that all shaders share |
//! | `shaders` | One shader for each set of varyings |

mod interaction;
mod lighting;
mod pbr;
mod phong;
mod punctual_light;
mod shaders;
mod studio;
mod texturing;
mod tone_mapping;
mod uniforms;

pub(crate) use lighting::Lighting;
pub(super) use uniforms::MaterialUniforms;
