//! Input streams: gzip decompression, transcoding to UTF-8, and size limits.

use std::io::{self, Cursor, ErrorKind, Read, Take};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::limits::{EXPANSION_ALLOWANCE_BYTES, MAX_GZIP_RATIO};

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// Decompresses `stream` if it is gzip, then transcodes it to UTF-8 according to its byte-order
/// mark, or else `encoding`. With neither, the bytes pass through unchanged.
pub(crate) fn open<'a>(
    mut stream: impl Read + Send + 'a,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl Read + Send + 'a> {
    let mut magic = Vec::new();
    stream.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
    let is_gzip = magic == GZIP_MAGIC;
    let stream = Cursor::new(magic).chain(stream);
    let uncompressed: Box<dyn Read + Send> =
        if is_gzip { Box::new(GzipReader::new(stream)) } else { Box::new(stream) };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(decoder.build(uncompressed))
}

/// Reads `stream` to its end. Fails if `len_hint` or the actual length exceeds `max_len` bytes.
pub(crate) fn read_all(stream: impl Read, len_hint: u64, max_len: u64) -> io::Result<Vec<u8>> {
    check_len(len_hint, max_len)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len_hint as usize)?;
    check_len(stream.take(max_len + 1).read_to_end(&mut bytes)? as u64, max_len)?;
    Ok(bytes)
}

pub(crate) fn check_len(len: u64, max_len: u64) -> io::Result<()> {
    if len > max_len {
        let message = format!("file size exceeds the limit of {} GiB", max_len >> 30);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(())
}

/// A reader that counts the bytes read through it.
pub(crate) struct CountingReader<R>(Take<R>);

impl<R: Read> CountingReader<R> {
    pub(crate) fn new(stream: R) -> Self {
        Self(stream.take(u64::MAX))
    }

    pub(crate) fn count(&self) -> u64 {
        u64::MAX - self.0.limit()
    }
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

/// A gzip decoder that rejects decompression bombs and reports the offset of corrupt data.
struct GzipReader<R> {
    decoder: MultiGzDecoder<CountingReader<R>>,
    decompressed_len: u64,
}

impl<R: Read> GzipReader<R> {
    fn new(stream: R) -> Self {
        Self { decoder: MultiGzDecoder::new(CountingReader::new(stream)), decompressed_len: 0 }
    }
}

impl<R: Read> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read_len = self.decoder.read(buffer).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => "gzip data is truncated",
                ErrorKind::InvalidInput | ErrorKind::InvalidData => "gzip data is corrupt",
                _ => return error,
            };
            let offset = self.decompressed_len;
            let message = format!("{cause} after {offset} decompressed bytes; copy the file again");
            io::Error::new(error.kind(), message)
        })?;
        self.decompressed_len += read_len as u64;
        if self.decompressed_len
            > EXPANSION_ALLOWANCE_BYTES + MAX_GZIP_RATIO * self.decoder.get_ref().count()
        {
            let message = format!(
                "gzip data expands beyond the limit of {MAX_GZIP_RATIO} times its size; \
                 if the file is valid, decompress it first"
            );
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        Ok(read_len)
    }
}
