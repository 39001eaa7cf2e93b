//! Prevents an output from overwriting an input, including through a symbolic link.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use softraster_formats::model::References;

/// The canonical paths of the inputs.
pub(crate) struct ProtectedPaths(HashSet<PathBuf>);

impl ProtectedPaths {
    pub(crate) fn new<'a>(inputs: impl Iterator<Item = &'a Path>) -> Self {
        Self(inputs.filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// Fails if the directory of an output does not exist, or if an output would replace an input
    /// or a file that a model refers to. Call it before rendering. `collect_references` may parse
    /// models, so it runs only if an output already exists.
    pub(crate) fn check_outputs<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a Path>,
        collect_references: impl FnOnce() -> Vec<References>,
    ) -> Result<()> {
        let referenced_paths = LazyCell::new(|| {
            HashSet::<PathBuf>::from_iter(collect_references().iter().flat_map(References::files))
        });
        let is_protected =
            |path: PathBuf| self.0.contains(&path) || referenced_paths.contains(&path);
        for path in outputs {
            let directory = path.parent().filter(|directory| !directory.is_empty());
            let name = path.display();
            ensure!(directory.is_none_or(Path::is_dir), "{name}: cannot write: no such directory");
            ensure!(
                !path.canonicalize().is_ok_and(is_protected),
                "{name}: the output is also an input, or a file that an input refers to; \
                 choose another output"
            );
        }
        Ok(())
    }
}
