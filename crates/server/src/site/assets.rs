//! The site's scripts, styles and fonts, over HTTP.

use std::sync::LazyLock;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use tiltyard_game::text;
use tiltyard_site::gzip;

use super::pages;
use crate::http::extract::Path;
use crate::packed::Packed;

struct Asset {
    path: &'static str,
    media_type: &'static str,
    body: Packed,
    /// Weak, since it stands for the compressed form too.
    tag: ETag,
}

static SERVED: LazyLock<Vec<Asset>> = LazyLock::new(|| {
    let asset = |tiltyard_site::Asset { path, media_type, body }| Asset {
        path,
        media_type,
        tag: format!("W/\"{}\"", text::sha256(&body)).parse().expect("a hash is a valid tag"),
        body: Packed(gzip(usize::MAX, |out| out.write_all(&body)).expect("writing to memory cannot fail").into()),
    };
    tiltyard_site::assets().into_iter().map(asset).collect()
});

/// Browsers ask again each time, so that an upgrade shows at once, and are told if nothing has changed.
pub(super) async fn serve(Path(path): Path<String>, request: HeaderMap) -> Response {
    let Some(asset) = SERVED.iter().find(|asset| asset.path == path) else { return pages::not_found() };
    let mut caching = HeaderMap::from_iter([(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"))]);
    caching.typed_insert(asset.tag.clone());
    if request.typed_get::<IfNoneMatch>().is_some_and(|known| !known.precondition_passes(&asset.tag)) {
        return (StatusCode::NOT_MODIFIED, caching, [(header::VARY, "accept-encoding")]).into_response();
    }
    (caching, [(header::CONTENT_TYPE, asset.media_type)], asset.body.clone()).into_response()
}
