//! The one page that every address of the site opens, and the policy that it is held to.

use maud::{Markup, PreEscaped, html};

use crate::assets;

/// Only our own files load, and no script may turn a string into markup or code.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// `web/js/site.js` draws each of these.
pub const PAGE_PATHS: [&str; 18] = [
    "/",
    "/play/ctf",
    "/play/diplomacy",
    "/gatherings/{id}",
    "/matches",
    "/matches/{id}",
    "/leaderboards",
    "/fair-play",
    "/players/{name}",
    "/tournaments",
    "/tournaments/{id}",
    "/tournaments/games/{id}",
    "/contests",
    "/contests/{id}",
    "/contests/{id}/organiser",
    "/contests/{id}/games",
    "/contests/{id}/games/{game}",
    "/replay",
];

/// The page for each of [`PAGE_PATHS`]. A browser asks for `preloads` while it still waits for the script.
pub fn app_page(preloads: &[String]) -> String {
    shell("Tiltyard", preloads, &html! { noscript { "This page needs JavaScript." } })
}

/// A page of prose in the site's dress. `body_html` must be ours, and never a user's text.
pub fn document_page(title: &str, body_html: &str) -> String {
    shell(&format!("{title} · Tiltyard"), &[], &html! { article.prose { (PreEscaped(body_html)) } })
}

/// `message` is a phrase, as the server words its refusals.
pub fn problem_page(title: &str, message: &str) -> String {
    let mut letters = message.chars();
    let sentence: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let main = html! {
        div.problem {
            h1 { (title) }
            p { (sentence.replace('`', "\"")) @if !message.ends_with(['.', '?']) { "." } }
            a.button.primary href="/" { "Back to the arena" }
        }
    };
    shell(&format!("{title} · Tiltyard"), &[], &main)
}

fn shell(title: &str, preloads: &[String], main: &Markup) -> String {
    let preloads = html! { @for path in preloads { link rel="preload" href=(path) as="fetch" crossorigin; } };
    let icon =
        assets::text_of("icon.svg").replace("<title>Tiltyard</title>", "").replace("<svg", "<svg aria-hidden=\"true\"");
    assets::text_of("shell.html")
        .replace("{{icon}}", icon.trim())
        .replace("{{preloads}}", &preloads.0)
        .replace("{{title}}", &html! { (title) }.0)
        .replace("{{main}}", &main.0)
}
