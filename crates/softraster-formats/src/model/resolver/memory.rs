//! Resources in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::name::normalize_path;
use super::name_index::NameIndex;
use super::{ResolveError, Resource, ResourceName, ResourceResolver};

/// Resolves names to owned or borrowed bytes, and never accesses the file system.
///
/// Each entry's name is a path relative to the model, such as `textures/wood.png`. Lookup follows
/// the rules of [`DirectoryResolver`](super::DirectoryResolver): by path, and then by file name.
///
/// ```
/// use softraster_formats::model::{Format, MemoryResolver, Model, Options};
///
/// let positions = [0_f32, 0., 0., 2., 0., 0., 0., 3., 0.].map(f32::to_le_bytes).concat();
/// let resolver = MemoryResolver::from_iter([("data/triangle.bin", positions)]);
///
/// let gltf = r#"{
///     "buffers": [{"uri": "data/triangle.bin"}],
///     "bufferViews": [{"buffer": 0, "byteLength": 36}],
///     "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
///     "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]
/// }"#;
/// let model = Model::read_with(gltf.as_bytes(), Format::Gltf, &Options::default(), &resolver)?;
/// assert_eq!(model.world.bounds().size().to_array(), [2.0, 3.0, 0.0]);
/// # Ok::<(), softraster_formats::model::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MemoryResolver<'a> {
    entries: BTreeMap<PathBuf, Cow<'a, [u8]>>,
    name_index: NameIndex,
}

impl<'a> MemoryResolver<'a> {
    /// Creates a resolver with no entries, for which every external resource is missing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `bytes` under the path `name`, replacing any entry with that path.
    pub fn insert(&mut self, name: impl AsRef<str>, bytes: impl Into<Cow<'a, [u8]>>) {
        let path = join_lexically(Path::new(""), &normalize_path(name.as_ref()));
        if self.entries.insert(path.clone(), bytes.into()).is_none() {
            self.name_index.insert(path);
        }
    }
}

impl<'a, N: AsRef<str>, B: Into<Cow<'a, [u8]>>> FromIterator<(N, B)> for MemoryResolver<'a> {
    fn from_iter<I: IntoIterator<Item = (N, B)>>(entries: I) -> Self {
        let mut resolver = Self::new();
        entries.into_iter().for_each(|(name, bytes)| resolver.insert(name, bytes));
        resolver
    }
}

impl fmt::Debug for MemoryResolver<'_> {
    /// Lists the entries' paths, and omits their bytes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemoryResolver").field(&self.entries.keys()).finish()
    }
}

impl ResourceResolver for MemoryResolver<'_> {
    fn resolve(
        &self,
        name: &ResourceName,
        directory: Option<&Path>,
    ) -> Result<Resource, ResolveError> {
        let canonicalize = |path: &Path| Some(path.to_owned());
        let find_path = |path: &str| {
            let bases = directory.into_iter().chain([Path::new("")]);
            let mut paths = bases.map(|base| join_lexically(base, path));
            let exact_match = paths.find(|path| self.entries.contains_key(path));
            exact_match
                .or_else(|| self.name_index.find(path, &canonicalize))
                .ok_or(ResolveError::NotFound)
        };
        let path = name.resolve_by(find_path)?;
        Ok(Resource { len: self.entries[&path].len() as u64, path })
    }

    fn open(&self, resource: &Resource) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(&self.entries.get(&resource.path).ok_or(ErrorKind::NotFound)?[..]))
    }
}

/// Appends the slash-separated `path` to `base`, and collapses `.` and `..`. A `..` that leaves the
/// model's directory is retained, so that `../maps/a.png` and `maps/a.png` are distinct entries.
fn join_lexically(base: &Path, path: &str) -> PathBuf {
    let mut joined = base.to_owned();
    for component in path.split('/') {
        match component {
            "" | "." => {}
            ".." if joined.file_name().is_some() => _ = joined.pop(),
            _ => joined.push(component),
        }
    }
    joined
}
