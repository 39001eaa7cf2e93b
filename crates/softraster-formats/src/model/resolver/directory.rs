//! Resources on disk, confined to a list of root directories.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::name_index::NameIndex;
use super::{ResolveError, Resource, ResourceName, ResourceResolver, lock};
use crate::limits::MAX_SEARCH_ENTRIES;
use crate::model::References;

/// Resolves names to regular files in or below a list of root directories. Containment is checked
/// after symbolic links are resolved. URLs and UNC paths are never opened.
///
/// A name is first tried as a path, relative to the referring file and then to each root. If that
/// fails, as for a path from another machine, the roots are searched for the file name, ignoring
/// case and Unicode normalization. The longest common path suffix wins, then the smallest depth; a
/// tie is [`ResolveError::NotFound`]. The directory listing is cached at the first search.
///
/// A name that is not ASCII is tried in each of its [decodings](ResourceName::decodings).
///
/// ```no_run
/// use std::fs::File;
///
/// use softraster_formats::model::{DirectoryResolver, Format, Model, Options};
///
/// let resolver = DirectoryResolver::new(["uploads", "shared/textures"]);
/// let file = File::open("uploads/chair.obj")?;
/// let model = Model::read_with(file, Format::Obj, &Options::default(), &resolver)?;
/// # Ok::<(), softraster_formats::model::Error>(())
/// ```
#[derive(Debug)]
pub struct DirectoryResolver {
    /// A copy of the roots in `state`, for access without the lock.
    roots: Vec<PathBuf>,
    name_index: OnceLock<NameIndex>,
    state: Mutex<DirectoryState>,
}

/// The configuration of a [`DirectoryResolver`] and the files that it has found. All paths are
/// canonical.
#[derive(Clone, Debug, Default)]
pub(in crate::model) struct DirectoryState {
    /// The readable directories, starting with the model's.
    roots: Vec<PathBuf>,
    /// Whether the model has no directory. Names are then also looked up in the current directory,
    /// only to extend `referenced_files`.
    is_stream: bool,
    /// Every existing file that a name referred to, inside or outside `roots`.
    pub(in crate::model) referenced_files: BTreeSet<PathBuf>,
    /// The MTL files in `referenced_files` that are outside `roots`.
    external_libraries: BTreeSet<PathBuf>,
}

impl DirectoryResolver {
    /// Creates a resolver for a model that has no directory, such as a stream. `roots` are the
    /// readable directories, in search order. A root that does not exist is ignored.
    pub fn new(roots: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self::from_roots(roots.into_iter().map(|root| root.as_ref().into()).collect(), true)
    }

    /// Creates a resolver whose roots are the directory of the model file at `path`, followed by
    /// `extra_roots`. If `path` is a symbolic link, the directories of both the link and its target
    /// are roots. If `path` is a pipe, only `extra_roots` are.
    pub fn for_model(
        path: impl AsRef<Path>,
        extra_roots: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Self {
        let file = Some(path.as_ref()).filter(|path| path.is_file());
        let paths = file.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]);
        let model_roots = paths.filter_map(|path| Some(path.ok()?.parent()?.to_owned()));
        let extra_roots = extra_roots.into_iter().map(|root| root.as_ref().into());
        Self::from_roots(model_roots.chain(extra_roots).collect(), file.is_none())
    }

    /// Restores a resolver from `state`, with the directories of the external MTL files added to
    /// its roots. Returns the resolver and those MTL files.
    pub(in crate::model) fn with_external_libraries(
        mut state: DirectoryState,
    ) -> (Self, Vec<Resource>) {
        let libraries = std::mem::take(&mut state.external_libraries);
        state.roots.extend(libraries.iter().filter_map(|file| Some(file.parent()?.to_owned())));
        (Self::from_state(state), libraries.into_iter().map(stat_resource).collect())
    }

    fn from_roots(roots: Vec<PathBuf>, is_stream: bool) -> Self {
        let mut roots = Vec::from_iter(roots.iter().filter_map(|root| root.canonicalize().ok()));
        roots.dedup();
        Self::from_state(DirectoryState { roots, is_stream, ..DirectoryState::default() })
    }

    fn from_state(state: DirectoryState) -> Self {
        Self { roots: state.roots.clone(), name_index: OnceLock::new(), state: Mutex::new(state) }
    }

    /// Resolves one normalized `path` to a canonical path, and records the files that it refers to.
    fn resolve_path(&self, path: &str, directory: Option<&Path>) -> Result<PathBuf, ResolveError> {
        // On Windows, even a metadata query for //host/share would access the network.
        let is_remote = path.starts_with("//") || path.contains("://");
        let is_absolute = Path::new(path).is_absolute();
        let find_in = |base: &Path| (!is_remote).then(|| canonicalize_file(&base.join(path)))?;
        let bases = directory.into_iter().chain(self.roots.iter().map(PathBuf::as_path));
        let bases = bases.chain(is_absolute.then_some(Path::new("")));
        let existing = Vec::from_iter(bases.filter_map(find_in));

        let readable = existing.iter().find(|file| self.contains(file)).cloned();
        // A relative path to a file outside the roots means that file, not a namesake inside them.
        let may_search = existing.is_empty() || is_absolute;
        let search = || self.name_index().find(path, &|file| self.canonicalize_readable(file));
        let resolved = readable.or_else(|| may_search.then(search)?);

        let mut state = lock(&self.state);
        let in_current_directory = state.is_stream.then(|| find_in(Path::new("."))).flatten();
        for file in existing.iter().chain(&in_current_directory) {
            state.referenced_files.insert(file.clone());
            if !self.contains(file) && path.to_lowercase().ends_with(".mtl") {
                state.external_libraries.insert(file.clone());
            }
        }
        resolved.ok_or_else(|| match existing.first().and_then(|file| file.parent()) {
            Some(directory) => ResolveError::OutsideRoots { directory: directory.to_owned() },
            None => ResolveError::NotFound,
        })
    }

    fn contains(&self, canonical_path: &Path) -> bool {
        self.roots.iter().any(|root| canonical_path.starts_with(root))
    }

    /// Returns the canonical form of `path` if it is a regular file inside the roots.
    fn canonicalize_readable(&self, path: &Path) -> Option<PathBuf> {
        canonicalize_file(path).filter(|file| self.contains(file))
    }

    fn name_index(&self) -> &NameIndex {
        self.name_index.get_or_init(|| index_files(&self.roots))
    }
}

impl ResourceResolver for DirectoryResolver {
    fn resolve(
        &self,
        name: &ResourceName,
        directory: Option<&Path>,
    ) -> Result<Resource, ResolveError> {
        let file = name.resolve_by(|path| self.resolve_path(path, directory))?;
        lock(&self.state).referenced_files.insert(file.clone());
        Ok(stat_resource(file))
    }

    fn open(&self, resource: &Resource) -> io::Result<Box<dyn Read + Send + '_>> {
        // A caller can construct a `Resource` with any path, so containment is checked again.
        let path = self.canonicalize_readable(&resource.path).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(File::open(path)?))
    }

    fn references(&self) -> References {
        References(lock(&self.state).clone())
    }
}

/// Returns the canonical form of `path` if it is a regular file, and `None` for a directory, a
/// pipe, a device or a nonexistent path.
fn canonicalize_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}

/// Queries the length of the file at `path`. An I/O error is reported later, by `open`.
fn stat_resource(path: PathBuf) -> Resource {
    let len = path.metadata().map_or(0, |metadata| metadata.len());
    Resource { path, len }
}

/// Indexes the files below `roots` breadth-first, stopping after about [`MAX_SEARCH_ENTRIES`] entries per
/// root. Skips hidden directories, and follows no symbolic link to a directory.
fn index_files(roots: &[PathBuf]) -> NameIndex {
    let mut index = NameIndex::default();
    for root in roots {
        let (mut pending, mut entry_count) = (VecDeque::from([root.clone()]), 0);
        while let Some(directory) = pending.pop_front().filter(|_| entry_count < MAX_SEARCH_ENTRIES)
        {
            for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
                if !entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                    index.insert(entry.path());
                } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                    pending.push_back(entry.path());
                }
                entry_count += 1;
            }
        }
    }
    index
}
