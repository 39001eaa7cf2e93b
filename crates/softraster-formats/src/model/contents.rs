//! Whole files read into memory.

use std::io::{self, Read};

use super::{Error, Result};
use crate::limits::MAX_MODEL_BYTES;
use crate::stream::{self, CountingReader};

/// The contents of a file after gzip decompression and, if it has a byte-order mark, transcoding
/// to UTF-8.
pub(super) struct Contents {
    pub(super) bytes: Vec<u8>,
    /// The byte length of the file before decompression and transcoding.
    pub(super) file_len: u64,
}

impl Contents {
    /// Reads `stream` to its end. `len_hint` is the expected byte length, or 0 if unknown.
    pub(super) fn read(stream: &mut (dyn Read + Send), len_hint: u64) -> io::Result<Self> {
        let mut stream = CountingReader::new(stream);
        let bytes = stream::read_all(stream::open(&mut stream, None)?, len_hint, MAX_MODEL_BYTES)?;
        Ok(Self { bytes, file_len: stream.count() })
    }

    /// Like [`Contents::read`], but rejects an empty file and a Git LFS pointer.
    pub(super) fn read_model_file(stream: &mut (dyn Read + Send), len_hint: u64) -> Result<Self> {
        match Self::read(stream, len_hint)? {
            Self { bytes, .. } if bytes.is_empty() => Err(Error::Empty),
            Self { bytes, .. } if bytes.starts_with(b"version https://git-lfs") => {
                Err(Error::LfsPointer)
            }
            contents => Ok(contents),
        }
    }
}
