//! Models: from arguments to the options of [`softraster::WorldRenderer`], and on to files or a
//! window.

mod args;
mod loaded_scene;
mod read;
mod render;
mod viewer;

pub(crate) use args::{ModelArgs, ModelOutputArgs};
pub(crate) use loaded_scene::LoadedScene;
pub(crate) use read::read_references;
pub(crate) use render::render_scene;
pub(crate) use viewer::Viewer;
