//! Splitting a stream at row boundaries into chunks that threads can parse independently.

use std::io::{self, Read};

use memchr::{memchr2_iter, memrchr2};

use super::rows::find_last_row_end;
use crate::limits::MAX_ROW_BYTES;

/// The default chunk size, which fits in a core's cache.
const CHUNK_BYTES: usize = 1 << 20;
/// The size of the first [`INITIAL_CHUNK_COUNT`] chunks. It is smaller because page faults on new
/// buffers take much of the time of reading a small table.
const INITIAL_CHUNK_BYTES: usize = 1 << 18;
const INITIAL_CHUNK_COUNT: usize = 16;
/// The read-ahead is extended once if it has fewer line break bytes than this, as in a wide table.
const MIN_HEAD_LINE_BREAKS: usize = 20;

pub(super) struct ChunkReader<R> {
    stream: R,
    /// Bytes that have been read but not yet returned in a chunk.
    pub(super) pending: Vec<u8>,
    chunk_count: usize,
    is_at_eof: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ChunkInfo {
    /// The chunk's index in file order.
    pub(super) index: usize,
    /// Whether the chunk is only a prefix of a row that exceeds [`MAX_ROW_BYTES`].
    pub(super) is_truncated: bool,
}

impl<R: Read> ChunkReader<R> {
    /// Reads one chunk ahead into `pending`, for dialect sniffing.
    pub(super) fn new(stream: R) -> io::Result<Self> {
        let mut reader = Self { stream, pending: Vec::new(), chunk_count: 0, is_at_eof: false };
        let mut head = Vec::new();
        for target_len in [INITIAL_CHUNK_BYTES, 4 * CHUNK_BYTES] {
            if memchr2_iter(b'\n', b'\r', &head).nth(MIN_HEAD_LINE_BREAKS - 1).is_none() {
                let len = head.len();
                reader.fill_buffer(&mut head, len, target_len)?;
            }
        }
        reader.pending = head;
        Ok(reader)
    }

    /// Whether the stream is exhausted, so that `pending` is the last chunk.
    pub(super) fn is_at_eof(&self) -> bool {
        self.is_at_eof
    }

    /// The part of `pending` that consists of complete lines, and so splits no multibyte character.
    pub(super) fn pending_lines(&self) -> &[u8] {
        match memrchr2(b'\n', b'\r', &self.pending) {
            Some(line_break) if !self.is_at_eof => &self.pending[..=line_break],
            _ => &self.pending,
        }
    }

    /// Makes all later calls of [`Self::read_chunk`] return `None`.
    pub(super) fn cancel(&mut self) {
        self.is_at_eof = true;
        self.pending.clear();
    }

    /// Replaces the contents of `buffer` with the next chunk. Returns `None` after the last chunk.
    pub(super) fn read_chunk(
        &mut self,
        buffer: &mut Vec<u8>,
        separator: u8,
    ) -> io::Result<Option<ChunkInfo>> {
        let (index, mut len) = (self.chunk_count, self.pending.len());
        let mut target_len =
            if index < INITIAL_CHUNK_COUNT { INITIAL_CHUNK_BYTES } else { CHUNK_BYTES };
        // Overwrite `buffer` instead of clearing it, so that `resize` need not zero it again.
        match buffer.get_mut(..len) {
            Some(prefix) => prefix.copy_from_slice(&self.pending),
            None => *buffer = std::mem::take(&mut self.pending),
        }
        self.pending.clear();
        let is_truncated = loop {
            self.fill_buffer(buffer, len, target_len.max(len))?;
            if self.is_at_eof {
                break false;
            }
            if let Some(end) = find_last_row_end(buffer, separator) {
                self.pending.extend(buffer.drain(end..));
                break false;
            }
            if buffer.len() >= MAX_ROW_BYTES {
                self.is_at_eof = true;
                break true;
            }
            (len, target_len) = (buffer.len(), MAX_ROW_BYTES.min(2 * buffer.len()));
        };
        self.chunk_count += 1;
        Ok((!buffer.is_empty()).then_some(ChunkInfo { index, is_truncated }))
    }

    /// Reads into `buffer[len..]` until `buffer` has `target_len` bytes or the stream ends.
    fn fill_buffer(
        &mut self,
        buffer: &mut Vec<u8>,
        mut len: usize,
        target_len: usize,
    ) -> io::Result<()> {
        buffer.resize(if self.is_at_eof { len } else { target_len }, 0);
        while len < buffer.len() {
            match self.stream.read(&mut buffer[len..]) {
                Ok(0) => {
                    self.is_at_eof = true;
                    buffer.truncate(len);
                }
                Ok(read_len) => len += read_len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
