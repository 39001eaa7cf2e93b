//! The state that all threads share while one model is read.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;

use super::resolver::{ResourceName, lock};
use super::{Contents, Missing, Options, ResolveError, Resource, ResourceResolver, Warning};
use crate::limits::MAX_MODEL_BYTES;
use crate::message::sanitize_message;
use crate::stream;

/// A reader's access to the [`ResourceResolver`], and the sink for its warnings.
pub(super) struct ReadContext<'a> {
    resolver: &'a dyn ResourceResolver,
    /// A sorted set, so that the result does not depend on thread scheduling.
    warnings: Mutex<BTreeSet<Warning>>,
    pub(super) skips_textures: bool,
}

impl<'a> ReadContext<'a> {
    pub(super) fn new(resolver: &'a dyn ResourceResolver, options: &Options) -> Self {
        Self { resolver, warnings: Mutex::default(), skips_textures: options.skips_textures }
    }

    /// Resolves `name`. `directory` is that of the referring file, or `None` for the model itself.
    pub(super) fn resolve(
        &self,
        name: &[u8],
        directory: Option<&Path>,
    ) -> Result<Resource, Missing> {
        let name = ResourceName::new(name);
        self.resolver.resolve(&name, directory).map_err(|error| {
            let directory = match error {
                ResolveError::NotFound => None,
                ResolveError::OutsideRoots { directory } => Some(directory),
            };
            Missing { name: name.as_str().to_owned(), folder: directory }
        })
    }

    /// Resolves an optional resource, and records a warning if it is missing.
    pub(super) fn resolve_or_warn(
        &self,
        name: &[u8],
        directory: Option<&Path>,
    ) -> Option<Resource> {
        self.resolve(name, directory).map_err(|missing| self.warn(Warning::Missing(missing))).ok()
    }

    /// Resolves all `names`, so that the resolver's
    /// [`References`](super::References) also cover the files that are never read.
    pub(super) fn record_references(&self, names: &[&[u8]], directory: Option<&Path>) {
        names.iter().for_each(|name| _ = self.resolve(name, directory));
    }

    /// Reads a binary resource unmodified.
    pub(super) fn read_bytes(&self, resource: &Resource) -> io::Result<Vec<u8>> {
        stream::read_all(self.resolver.open(resource)?, resource.len, MAX_MODEL_BYTES)
    }

    /// Reads at most the first `max_len` bytes of a binary resource.
    pub(super) fn read_prefix(&self, resource: &Resource, max_len: u64) -> io::Result<Vec<u8>> {
        let mut prefix = Vec::with_capacity(resource.len.min(max_len) as usize);
        self.resolver.open(resource)?.take(max_len).read_to_end(&mut prefix)?;
        Ok(prefix)
    }

    /// Reads a text resource, which may be gzipped or have a byte-order mark.
    pub(super) fn read_text(&self, resource: &Resource) -> io::Result<Vec<u8>> {
        Ok(Contents::read(&mut self.resolver.open(resource)?, resource.len)?.bytes)
    }

    pub(super) fn warn(&self, warning: Warning) {
        lock(&self.warnings).insert(warning);
    }

    pub(super) fn warn_unreadable(&self, name: &[u8], reason: impl ToString) {
        let name = ResourceName::new(name).as_str().to_owned();
        self.warn(Warning::Unreadable { name, reason: sanitize_message(reason) });
    }

    pub(super) fn into_warnings(self) -> Vec<Warning> {
        Vec::from_iter(std::mem::take(&mut *lock(&self.warnings)))
    }
}
