//! Compressing within a limit.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

/// Compresses what `write` writes, which fails once that is more than `most` bytes.
pub fn gzip(most: usize, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let encoder = Limited { inner: GzEncoder::new(Vec::new(), Compression::new(4)), room: most };
    let mut buffered = BufWriter::with_capacity(64 << 10, encoder);
    write(&mut buffered)?;
    let mut bytes = buffered.into_inner()?.inner.finish()?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

struct Limited<W> {
    inner: W,
    room: usize,
}

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        self.inner.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
