//! A draw call.

use std::fmt;

use super::program::ShaderProgram;
use super::state::DrawState;
use crate::Mesh;
use crate::shader::Shader;

/// A draw call: a mesh, a shader and a [`DrawState`], for [`Pipeline::draw`](crate::Pipeline::draw)
/// or [`Pipeline::render`](crate::Pipeline::render).
#[must_use]
pub struct Draw<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) program: Box<dyn ShaderProgram + 'a>,
    pub(super) state: DrawState,
    pub(super) instance_count: u32,
}

/// A type-erased shader that, unlike a [`Draw`], can be built on one thread and sent to another.
pub struct ErasedShader<'a>(Box<dyn ShaderProgram + Send + 'a>);

impl<'a> ErasedShader<'a> {
    /// Boxes `shader`.
    pub fn new(shader: impl Shader + Send + 'a) -> Self {
        Self(Box::new(shader))
    }
}

impl<'a> Draw<'a> {
    /// A draw of one instance of `mesh`, with the default [`DrawState`].
    pub fn new(mesh: &'a Mesh, shader: impl Shader + 'a) -> Self {
        Self::from_program(mesh, Box::new(shader))
    }

    #[doc(hidden)]
    pub fn from_erased(mesh: &'a Mesh, shader: ErasedShader<'a>) -> Self {
        Self::from_program(mesh, shader.0)
    }

    fn from_program(mesh: &'a Mesh, program: Box<dyn ShaderProgram + 'a>) -> Self {
        Self { mesh, program, state: DrawState::default(), instance_count: 1 }
    }

    /// Replaces the draw's state.
    pub fn with_state(self, state: DrawState) -> Self {
        Self { state, ..self }
    }

    /// Draws `instance_count` instances of the mesh, in order. The vertex shader reads the index
    /// from [`Vertex::instance`](crate::shader::Vertex::instance).
    pub fn instanced(self, instance_count: u32) -> Self {
        Self { instance_count, ..self }
    }
}

impl fmt::Debug for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw")
            .field("mesh", self.mesh)
            .field("state", &self.state)
            .field("instances", &self.instance_count)
            .finish_non_exhaustive()
    }
}
