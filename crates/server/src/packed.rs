//! A large answer, held once and compressed. However many clients read it, and however slowly, each costs one chunk.

use std::io::{self, Cursor, Read};

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use flate2::bufread::GzDecoder;

const CHUNK_BYTES: usize = 16 << 10;

/// Bytes in the gzip format.
#[derive(Clone)]
pub(crate) struct Packed(pub Bytes);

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
