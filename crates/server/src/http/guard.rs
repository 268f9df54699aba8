//! What every request must pass: it names this server, no other site's page sent it, and its sender is not flooding.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::body::Share;
use super::extract::bearer;
use super::listener::Peer;
use crate::error::{ApiError, ApiResult, Code};
use crate::{Arena, Settings, limits, site};

/// Who sent a request: the connection's peer, or whoever the operator's proxy says it was.
#[derive(Clone, Copy)]
pub(crate) struct Sender(pub IpAddr);

pub(crate) async fn guard(State(arena): State<Arc<Arena>>, mut request: Request, next: Next) -> Response {
    let has_large_body = request.body().size_hint().lower() > limits::MESSAGE_BYTES as u64;
    let wants_a_page = request.method() == Method::GET && site::is_wanted_as_page(request.headers());
    let mut response = match admit(&arena, &request) {
        Ok(sender) => {
            let share = Share::of(&arena.body_room);
            request.extensions_mut().insert(sender);
            request.extensions_mut().insert(share.clone());
            // Any other request either writes nothing, or is one that waits for news.
            let path = request.uri().path();
            let may_write = !request.method().is_safe() && path.starts_with("/api/") && !path.starts_with("/api/site/");
            tokio::select! {
                response = next.run(request) => response,
                refusal = arena.db.stalled(), if may_write => refusal.into_response(),
            }
        }
        Err(refusal) => refusal.into_response(),
    };
    if let (true, Some(error)) = (wants_a_page, response.extensions().get::<ApiError>()) {
        response = site::problem(response.status(), &error.message);
    }
    // The rest of a refused body is not read, so the connection is about to close, and the client must not use it again.
    if has_large_body && response.status().is_client_error() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn admit(arena: &Arena, request: &Request) -> ApiResult<Sender> {
    let headers = request.headers();
    check_site(&arena.settings, headers)?;
    let Peer(peer) = *request.extensions().get().ok_or_else(|| ApiError::internal("a request has no peer"))?;
    let is_proxied = peer.is_loopback() && arena.settings.may_be_proxied();
    let sender = forwarded_for(headers).filter(|_| is_proxied).unwrap_or(peer);
    // Agents have a rate of their own, and a fast game must not use up that of their address.
    let is_play = matches!(request.uri().path(), "/api/move" | "/api/next" | "/api/play" | "/mcp");
    if !(is_play && bearer(headers).is_some_and(|key| arena.accounts.knows(key))) {
        arena.rates.request(sender)?;
    }
    Ok(Sender(sender))
}

/// The last address, which is the one that the proxy added itself.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let addresses = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    addresses.rsplit(',').next()?.trim().parse().ok()
}

/// `Host` stops a page whose own name has been pointed at this machine. `Origin` stops one that uses our address.
fn check_site(settings: &Settings, headers: &HeaderMap) -> ApiResult<()> {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let host = text(header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let Some(host) = host.filter(|host| is_our_name(settings, host.host())) else {
        let message = "the Host header does not name this server; its operator can add names with --public-host";
        return Err(ApiError::new(Code::Forbidden, message));
    };
    let is_our_page = |origin: &str| {
        let site = origin.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        site.and_then(|uri| uri.into_parts().authority).is_some_and(|site| {
            // Some proxies replace the Host header with the address that they forward to.
            site == host || settings.public_hosts.iter().any(|name| site == **name)
        })
    };
    if !text(header::ORIGIN).is_none_or(is_our_page) {
        return Err(ApiError::new(Code::Forbidden, "pages of other sites may not use this server"));
    }
    Ok(())
}

fn is_our_name(settings: &Settings, name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    let is_named = |public: &String| public.parse::<Authority>().is_ok_and(|it| it.host().eq_ignore_ascii_case(name));
    if name.eq_ignore_ascii_case("localhost") || settings.public_hosts.iter().any(is_named) {
        return true;
    }
    if settings.listens_on_loopback() {
        return address.is_some_and(|address| address.to_canonical().is_loopback());
    }
    // Here a rebound name gains only what everyone may do, so names are checked only if the operator lists them.
    address.is_some() || settings.public_hosts.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_names_and_pages_pass() {
        let (local, open, named) = (("127.0.0.1:7878", None), ("0.0.0.0:80", None), ("0.0.0.0:80", Some("arena.test")));
        let proxied = ("127.0.0.1:7878", Some("arena.test"));
        for ((listen, public_host), host, origin, passes) in [
            (local, "127.0.0.1:7878", None, true),
            (local, "LocalHost:7878", Some("http://localhost:7878"), true),
            (local, "[::1]:7878", Some("http://[::1]:7878"), true),
            (local, "other.test:7878", Some("http://other.test:7878"), false),
            (local, "127.0.0.1.other.test", None, false),
            (local, "", None, false),
            (local, "localhost:7878", Some("http://localhost:3000"), false),
            (local, "localhost:7878", Some("http://localhost:7878.other.test"), false),
            (local, "localhost:7878", Some("null"), false),
            (open, "my-laptop", Some("http://my-laptop"), true),
            (open, "my-laptop", Some("http://other.test"), false),
            (named, "192.0.2.1", None, true),
            (named, "other.test", None, false),
            (proxied, "arena.test", Some("https://arena.test"), true),
            (proxied, "127.0.0.1:7878", Some("https://arena.test"), true),
            (proxied, "127.0.0.1:7878", Some("https://other.test"), false),
        ] {
            let public_hosts = public_host.into_iter().map(String::from).collect();
            let settings = Settings { listen: listen.parse().unwrap(), public_hosts, ..Settings::new("data") };
            let fields = [(header::HOST, Some(host)), (header::ORIGIN, origin)].into_iter();
            let headers = fields.filter_map(|(name, value)| Some((name, value?.parse().unwrap()))).collect();
            assert_eq!(check_site(&settings, &headers).is_ok(), passes, "{listen} {host} {origin:?}");
        }
    }
}
