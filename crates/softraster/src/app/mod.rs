//! The frame loop, in a window or headless.

mod application;
#[cfg(feature = "3d")]
mod controls;
mod frame;
mod headless;
mod input;
mod runner;
mod settings;
#[cfg(feature = "window")]
mod window;

pub use application::Application;
#[cfg(feature = "3d")]
pub use controls::{FirstPerson, Orbit};
pub use frame::Frame;
pub use headless::Headless;
pub use input::{Input, Key};
pub use settings::App;
#[cfg(feature = "window")]
pub use window::show;
