//! The files of `web/`, inside the binary.

use std::borrow::Cow;
use std::sync::LazyLock;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use rust_embed::Embed;
use tiltyard_game::text;

use super::{link, pages};
use crate::http::extract::Path;
use crate::packed::{Packed, gzip};

#[derive(Embed)]
#[folder = "web"]
struct Web;

/// In the order of the cascade.
const STYLESHEETS: [&str; 9] = ["theme", "base", "parts", "viewer", "ctf", "map", "diplomacy", "lists", "pages"];

pub(super) const FONTS: [&str; 2] = ["fonts/figtree.woff2", "fonts/fraunces.woff2"];

struct Asset {
    path: &'static str,
    media_type: &'static str,
    body: Packed,
    /// Weak, since it stands for the compressed form too.
    tag: ETag,
}

static SERVED: LazyLock<Vec<Asset>> = LazyLock::new(|| {
    let asset = |path, media_type, body: Cow<'static, [u8]>| Asset {
        path,
        media_type,
        tag: format!("W/\"{}\"", text::sha256(&body)).parse().expect("a hash is a valid tag"),
        body: Packed(gzip(usize::MAX, |out| out.write_all(&body)).expect("writing to memory cannot fail").into()),
    };
    let mut assets = vec![
        asset("site.js", "text/javascript; charset=utf-8", script("js/site.js").into_bytes().into()),
        asset("site.css", "text/css; charset=utf-8", stylesheet().into_bytes().into()),
        asset("icon.svg", "image/svg+xml", file("icon.svg")),
    ];
    assets.extend(FONTS.map(|path| asset(path, "font/woff2", file(path))));
    assets
});

/// Browsers ask again each time, so that an upgrade shows at once, and are told if nothing has changed.
pub(super) async fn serve(Path(path): Path<String>, request: HeaderMap) -> Response {
    let Some(asset) = SERVED.iter().find(|asset| asset.path == path) else { return pages::not_found().await };
    let mut caching = HeaderMap::from_iter([(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"))]);
    caching.typed_insert(asset.tag.clone());
    if request.typed_get::<IfNoneMatch>().is_some_and(|known| !known.precondition_passes(&asset.tag)) {
        return (StatusCode::NOT_MODIFIED, caching, [(header::VARY, "accept-encoding")]).into_response();
    }
    (caching, [(header::CONTENT_TYPE, asset.media_type)], asset.body.clone()).into_response()
}

pub(super) fn file(path: &str) -> Cow<'static, [u8]> {
    Web::get(path).unwrap_or_else(|| panic!("web/{path} is not embedded")).data
}

/// A browser hashes an inline script or style after it has made every line end alike, so we do the same.
pub(super) fn text_of(path: &str) -> String {
    String::from_utf8_lossy(&file(path)).replace("\r\n", "\n")
}

pub(super) fn stylesheet() -> String {
    STYLESHEETS.map(|name| text_of(&format!("css/{name}.css"))).concat()
}

/// `entry` and all that it imports, as one script.
pub(super) fn script(entry: &str) -> String {
    link::link(entry, |path| Web::get(path).map(|_| text_of(path))).expect("the embedded modules link")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_and_stylesheet_is_used() {
        let scripts = script("js/site.js") + &script("js/export.js");
        for path in Web::iter() {
            if path.ends_with(".js") {
                assert!(scripts.contains(&format!("modules['{path}'] =")), "nothing imports {path}");
            }
            if let Some(name) = path.strip_prefix("css/").and_then(|name| name.strip_suffix(".css")) {
                assert!(STYLESHEETS.contains(&name), "{path} is not listed");
            }
        }
    }

    #[test]
    fn what_an_export_holds_inline_cannot_end_its_element() {
        let inline = (script("js/export.js") + &stylesheet()).to_lowercase();
        assert!(["</script", "</style", "<!--"].iter().all(|marker| !inline.contains(marker)));
    }
}
