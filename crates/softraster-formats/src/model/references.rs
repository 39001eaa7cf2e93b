//! The files on disk that a model refers to.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::resolver::DirectoryState;
use super::{
    Contents, DirectoryResolver, Error, Format, Options, ReadContext, ResourceResolver, Result,
};

/// The files on disk that a model refers to, which a program should not overwrite.
#[derive(Clone, Debug, Default)]
pub struct References(pub(super) DirectoryState);

impl References {
    /// Returns the references of the model file at `path`, without parsing its geometry.
    ///
    /// # Errors
    /// If the part of the file that lists the references is unreadable or invalid.
    pub fn of(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        type RecordFn = fn(&Contents, &ReadContext<'_>) -> Result<()>;
        let record_references: Option<RecordFn> = match options.select_format(path)? {
            #[cfg(feature = "gltf")]
            Format::Gltf => Some(super::gltf::record_references),
            #[cfg(feature = "obj")]
            Format::Obj => Some(super::obj::record_references),
            #[cfg(feature = "ply")]
            Format::Ply => Some(super::ply::record_references),
            Format::Stl => None,
            #[allow(unreachable_patterns, reason = "reachable if a format is disabled")]
            format => return Err(Error::DisabledFormat(format)),
        };
        let Some(record_references) = record_references else { return Ok(Self::default()) };
        let contents = Contents::read(&mut File::open(path)?, path.metadata()?.len())?;
        let resolver = DirectoryResolver::for_model(path, &options.assets);
        record_references(&contents, &ReadContext::new(&resolver, options))?;
        Ok(resolver.references())
    }

    /// Returns the canonical path of every referenced file that exists, whether or not it was read.
    /// For a model read from a stream, the list includes the files with the same names in the
    /// current directory, which is the most likely source of the stream.
    ///
    /// This is the only call that opens an MTL file outside the readable directories, and it does
    /// so only to list the file's textures.
    pub fn files(&self) -> Vec<PathBuf> {
        #[cfg(feature = "obj")]
        let references = self.resolve_external_libraries();
        #[cfg(not(feature = "obj"))]
        let references = self.clone();
        Vec::from_iter(references.0.referenced_files)
    }

    /// Returns a copy that includes the textures of MTL files outside the readable directories.
    #[cfg(feature = "obj")]
    fn resolve_external_libraries(&self) -> Self {
        let (resolver, libraries) = DirectoryResolver::with_external_libraries(self.0.clone());
        let context = ReadContext::new(&resolver, &Options::default());
        for library in &libraries {
            super::obj::record_texture_references(library, &context);
        }
        resolver.references()
    }
}
