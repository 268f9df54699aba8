//! The files of `web/`, inside the binary.

use std::borrow::Cow;

use rust_embed::Embed;

use crate::link;

#[derive(Embed)]
#[folder = "web"]
struct Web;

/// In the order of the cascade.
const STYLESHEETS: [&str; 10] =
    ["theme", "base", "parts", "viewer", "ctf", "map", "diplomacy", "lists", "pages", "contests"];

pub(crate) const FONTS: [&str; 2] = ["fonts/figtree.woff2", "fonts/fraunces.woff2"];

/// A file that the pages ask for, under `/assets/`.
pub struct Asset {
    pub path: &'static str,
    pub media_type: &'static str,
    pub body: Cow<'static, [u8]>,
}

pub fn assets() -> Vec<Asset> {
    let asset = |path, media_type, body| Asset { path, media_type, body };
    let mut assets = vec![
        asset("site.js", "text/javascript; charset=utf-8", script("js/site.js").into_bytes().into()),
        asset("site.css", "text/css; charset=utf-8", stylesheet().into_bytes().into()),
        asset("icon.svg", "image/svg+xml", file("icon.svg")),
    ];
    assets.extend(FONTS.map(|path| asset(path, "font/woff2", file(path))));
    assets
}

pub(crate) fn file(path: &str) -> Cow<'static, [u8]> {
    Web::get(path).unwrap_or_else(|| panic!("web/{path} is not embedded")).data
}

/// A browser hashes an inline script or style after it has made every line end alike, so we do the same.
pub(crate) fn text_of(path: &str) -> String {
    String::from_utf8_lossy(&file(path)).replace("\r\n", "\n")
}

pub(crate) fn stylesheet() -> String {
    STYLESHEETS.map(|name| text_of(&format!("css/{name}.css"))).concat()
}

/// `entry` and all that it imports, as one script.
pub(crate) fn script(entry: &str) -> String {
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
