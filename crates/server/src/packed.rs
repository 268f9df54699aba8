//! A large answer, held once and compressed. However many clients read it, and however slowly, each costs one chunk.

use std::io::{self, BufWriter, Cursor, Read, Write};

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

const CHUNK_BYTES: usize = 16 << 10;

/// Bytes in the gzip format.
#[derive(Clone)]
pub(crate) struct Packed(pub Bytes);

/// Compresses what `write` writes, which fails once that is more than `most` bytes.
pub(crate) fn gzip(most: usize, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let encoder = Limited { inner: GzEncoder::new(Vec::new(), Compression::new(4)), room: most };
    let mut buffered = BufWriter::with_capacity(4 * CHUNK_BYTES, encoder);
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

impl Packed {
    pub fn reader(&self) -> impl Read + Send + use<> {
        GzDecoder::new(Cursor::new(self.0.clone()))
    }

    /// Where the compression layer has chosen gzip for a packed answer, gives the client the bytes that we have.
    pub async fn spare_the_encoder(mut response: Response) -> Response {
        let is_gzip = response.headers().get(header::CONTENT_ENCODING).is_some_and(|encoding| encoding == "gzip");
        if let Some(Self(bytes)) = response.extensions_mut().remove().filter(|_| is_gzip) {
            response.headers_mut().insert(header::CONTENT_LENGTH, bytes.len().into());
            *response.body_mut() = in_chunks(Cursor::new(bytes));
        }
        response
    }
}

impl IntoResponse for Packed {
    fn into_response(self) -> Response {
        (axum::Extension(self.clone()), in_chunks(self.reader())).into_response()
    }
}

/// hyper would copy a body of one piece into each connection's buffer.
fn in_chunks(source: impl Read + Send + 'static) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(source, |mut source| async move {
        // A quick reader must not keep a thread from the agents' moves.
        tokio::task::yield_now().await;
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
        io::Result::Ok((!chunk.is_empty()).then_some((chunk, source)))
    }))
}
