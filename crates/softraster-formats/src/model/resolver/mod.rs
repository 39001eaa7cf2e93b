//! The source of a model's external buffers, material libraries and textures.

mod directory;
mod memory;
mod name;
mod name_index;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use directory::DirectoryResolver;
pub(super) use directory::DirectoryState;
pub use memory::MemoryResolver;
pub use name::ResourceName;

use super::References;

/// Supplies the buffers, material libraries and textures that a model refers to by name. The model
/// readers access no file system except through this trait, and call it from several threads.
///
/// [`DirectoryResolver`] reads from disk and [`MemoryResolver`] from memory. Implement the trait
/// for another store, such as an archive: a resource need not be seekable, and is opened only when
/// its bytes are required.
///
/// ```
/// use std::io::{self, Read};
/// use std::path::Path;
///
/// use softraster_formats::model::{
///     Format, Model, Options, ResolveError, Resource, ResourceName, ResourceResolver,
/// };
///
/// /// Substitutes one material library for every `.mtl` file.
/// struct FixedLibrary(&'static [u8]);
///
/// impl ResourceResolver for FixedLibrary {
///     fn resolve(&self, name: &ResourceName, _: Option<&Path>) -> Result<Resource, ResolveError> {
///         match name.as_str().ends_with(".mtl") {
///             true => Ok(Resource::new("fixed.mtl", self.0.len() as u64)),
///             false => Err(ResolveError::NotFound),
///         }
///     }
///
///     fn open(&self, _: &Resource) -> io::Result<Box<dyn Read + Send + '_>> {
///         Ok(Box::new(self.0))
///     }
/// }
///
/// let resolver = FixedLibrary(b"newmtl clay\nKd 0.8 0.5 0.4");
/// let obj = "mtllib any.mtl\nusemtl clay\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
/// let model = Model::read_with(obj.as_bytes(), Format::Obj, &Options::default(), &resolver)?;
/// assert!(model.warnings.is_empty());
/// # Ok::<(), softraster_formats::model::Error>(())
/// ```
pub trait ResourceResolver: Sync {
    /// Finds the resource that `name` refers to, without reading it.
    ///
    /// `directory` is `None` if `name` occurs in the model itself. If `name` occurs in another
    /// resource, such as an MTL file, `directory` is the parent of that [`Resource::path`].
    ///
    /// # Errors
    /// If the resource does not exist or must not be read.
    fn resolve(
        &self,
        name: &ResourceName,
        directory: Option<&Path>,
    ) -> Result<Resource, ResolveError>;

    /// Opens a resource that [`resolve`](Self::resolve) returned. A reader may open a resource more
    /// than once, and may stop reading before the end.
    ///
    /// # Errors
    /// If the resource cannot be read.
    fn open(&self, resource: &Resource) -> io::Result<Box<dyn Read + Send + '_>>;

    /// Returns the files on disk that all calls to [`resolve`](Self::resolve) so far have referred
    /// to, for [`Model::references`](super::Model::references). The default is no files.
    fn references(&self) -> References {
        References::default()
    }
}

/// The location and size of a resolved resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Resource {
    /// The canonical path in the resolver's namespace, which need not be a file system. All names
    /// for one resource must resolve to the same path.
    pub path: PathBuf,
    /// The length in bytes. Readers use it to preallocate and to scale their size limits.
    pub len: u64,
}

impl Resource {
    /// Creates a resource from its canonical `path` and its length in bytes.
    pub fn new(path: impl Into<PathBuf>, len: u64) -> Self {
        Self { path: path.into(), len }
    }
}

/// An error from [`ResourceResolver::resolve`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResolveError {
    /// No resource matches the name, or several match equally well.
    #[error("resource not found")]
    NotFound,
    /// The file exists, but the resolver is not permitted to read it.
    #[error("resource is in {}, outside the readable directories", .directory.display())]
    OutsideRoots {
        /// The directory that contains the file.
        directory: PathBuf,
    },
}

/// Locks `mutex`, ignoring poisoning: the guarded sets and maps are valid after a panic.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
