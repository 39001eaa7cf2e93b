//! A glTF asset: the document, and the lazily loaded bytes of its buffers, views and images.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::budget::Budget;
use super::json::{Document, get_item};
use super::meshopt;
use super::uri::{decode_data_uri, is_data_uri, percent_decode, resolve_uri};
use crate::message::quote_text;
use crate::model::error::bail;
use crate::model::texture::EncodedImage;
use crate::model::{Error, Missing, ReadContext, Result, Warning};

pub(super) struct Asset<'a> {
    pub(super) document: &'a Document,
    pub(super) context: &'a ReadContext<'a>,
    pub(super) budget: &'a Budget,
    /// The `BIN` chunk of a GLB file.
    bin_chunk: Option<&'a [u8]>,
    /// One per buffer. Used for the buffers that have a URI.
    buffers: Vec<LazyBytes>,
    /// One per buffer view. Used for the views that are compressed with meshopt.
    decoded_views: Vec<LazyBytes>,
}

impl<'a> Asset<'a> {
    pub(super) fn new(
        document: &'a Document,
        bin_chunk: Option<&'a [u8]>,
        context: &'a ReadContext<'a>,
        budget: &'a Budget,
    ) -> Self {
        let buffers = vec![LazyBytes::default(); document.buffers.len()];
        let decoded_views = vec![LazyBytes::default(); document.buffer_views.len()];
        Self { document, context, budget, bin_chunk, buffers, decoded_views }
    }

    /// Returns the bytes of buffer view `index`, decompressed if necessary.
    pub(super) fn load_view(&self, index: usize) -> Result<&[u8]> {
        let view = get_item(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            None => self.load_range(view.buffer, view.byte_offset, view.byte_length),
            Some(view) => {
                let compressed =
                    self.load_range(view.buffer, view.byte_offset, view.byte_length)?;
                let decode = || meshopt::decode_view(view, compressed, self.budget);
                self.decoded_views[index].get_or_load(decode)
            }
        };
        bytes.map_err(|error| error.with_location(format_args!("buffer view {index}")))
    }

    /// Returns `len` bytes at `offset` in the buffer with the index `buffer`.
    fn load_range(&self, buffer: usize, offset: usize, len: usize) -> Result<&[u8]> {
        let bytes = match (&get_item(&self.document.buffers, buffer, "buffer")?.uri, self.bin_chunk)
        {
            (Some(uri), _) => self.buffers[buffer].get_or_load(|| self.load_uri(uri))?,
            (None, Some(bin_chunk)) => bin_chunk,
            (None, None) => bail!("buffer {buffer} has no uri, and there is no GLB BIN chunk"),
        };
        match bytes.get(offset..).and_then(|rest| rest.get(..len)) {
            Some(range) => Ok(range),
            None => bail!(
                "buffer {buffer} is too short: {len} bytes at offset {offset} exceed its {} bytes",
                bytes.len()
            ),
        }
    }

    /// Loads image `index` and parses its header. Returns `None` after recording a warning.
    pub(super) fn load_image(&self, index: usize) -> Option<EncodedImage<'_>> {
        let image = self.document.images.get(index);
        let (uri, view) =
            image.map_or((None, None), |image| (image.uri.as_deref(), image.buffer_view));
        let file_uri = uri.filter(|uri| !is_data_uri(uri));
        let name = file_uri.map_or(format!("image {index}").into(), percent_decode);
        let bytes = match (uri, view) {
            (_, Some(view)) => self.load_view(view).map(Cow::Borrowed),
            (Some(uri), _) => self.load_uri(uri).map(Cow::Owned),
            _ => Err(Error::Invalid("image has no uri or bufferView".to_owned())),
        };
        match bytes {
            Ok(bytes) => return EncodedImage::from_bytes(&name, bytes, self.context),
            Err(Error::Missing(missing)) => self.context.warn(Warning::Missing(missing)),
            Err(error) => self.context.warn_unreadable(&name, error),
        }
        None
    }

    fn load_uri(&self, uri: &str) -> Result<Vec<u8>> {
        if is_data_uri(uri) {
            return decode_data_uri(uri);
        }
        self.budget.check()?;
        let resource = resolve_uri(uri, self.context).map_err(Error::Missing)?;
        let bytes = self.context.read_bytes(&resource);
        let bytes =
            bytes.map_err(|error| Error::Invalid(format!("{}: {error}", quote_text(uri))))?;
        self.budget.charge(bytes.len(), 1)?;
        Ok(bytes)
    }
}

/// Bytes that are loaded at most once. A failure is cached too.
#[derive(Clone, Default)]
struct LazyBytes(OnceLock<Result<Vec<u8>, CachedError>>);

/// A cloneable form of [`Error`], so that every caller receives the failure.
#[derive(Clone)]
enum CachedError {
    Missing(Missing),
    Invalid(String),
}

impl LazyBytes {
    fn get_or_load(&self, load: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
        let result = self.0.get_or_init(|| {
            load().map_err(|error| match error {
                Error::Missing(missing) => CachedError::Missing(missing),
                other => CachedError::Invalid(other.to_string()),
            })
        });
        result.as_deref().map_err(|error| match error.clone() {
            CachedError::Missing(missing) => Error::Missing(missing),
            CachedError::Invalid(message) => Error::Invalid(message),
        })
    }
}
