//! Every route. Handlers only read requests and write responses: the work is done by the [`Arena`]'s services.

mod agents;
pub(crate) mod body;
mod contests;
mod documents;
mod exhibitions;
pub(crate) mod extract;
mod gatherings;
mod guard;
pub(crate) mod listener;
mod live;
pub(crate) mod mcp;
mod openapi;
mod operator;
mod organiser;
mod public;
mod schemas;
mod socket;
mod stream;

use std::sync::Arc;

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, any_service, delete, get, post, put};
use axum::{Router, middleware};
use tower_http::compression::CompressionLayer;

use crate::error::ApiError;
use crate::packed::Packed;
use crate::{Arena, site};

pub(crate) fn router(arena: &Arc<Arena>) -> Router {
    // The answers that agents get as they play are too small and too many to be worth compressing.
    let large_answers = Router::new()
        .route("/api/leaderboards/{game}", get(public::leaderboard))
        .route("/api/matches", get(public::matches))
        .route("/api/matches/{id}/replay", get(public::replay))
        .route("/api/contests/{id}", get(contests::view))
        .route("/api/contests/{id}/games", get(contests::games))
        .route("/api/contests/{id}/games/{game}/replay", get(contests::replay))
        .route("/api/operator/contests/{id}/export/{file}", get(organiser::export))
        .route("/openapi.json", get(documents::openapi))
        .route("/protocol", get(documents::protocol))
        .route("/rules/{game}", get(documents::rules))
        .method_not_allowed_fallback(wrong_method);
    Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/mcp", any_service(mcp::service(arena.clone())).layer(middleware::map_request(mcp::prepare)))
        .route("/api/agents", post(agents::register))
        .route("/api/me", get(agents::me))
        .route("/api/me/key", delete(agents::revoke))
        .route("/api/join", post(agents::join))
        .route("/api/leave", post(agents::leave))
        .route("/api/move", post(agents::make_move))
        .route("/api/next", get(agents::next))
        .route("/api/play", post(agents::play))
        .route("/api/tables", post(agents::open_table))
        .route("/api/tables/{code}", get(public::table))
        .route("/api/bots", get(agents::bots))
        .route("/api/bots/{id}", put(agents::upload).delete(agents::delete_bot))
        .route("/api/lobby", get(public::lobby))
        .route("/api/players/{player}", get(public::player))
        .route("/api/matches/{id}", get(public::details).delete(exhibitions::stop))
        .route("/api/matches/{id}/events", get(stream::events))
        .route("/api/exhibitions", post(exhibitions::start))
        .route("/api/matches/{id}/hold", post(exhibitions::hold))
        .route("/api/matches/{id}/move", post(exhibitions::play))
        .route("/api/matches/{id}/pace", post(exhibitions::pace))
        .route("/api/gatherings", post(gatherings::open))
        .route("/api/gatherings/{id}", get(gatherings::view).delete(gatherings::call_off))
        .route("/api/gatherings/{id}/guests", post(gatherings::arrive))
        .route("/api/gatherings/{id}/invitations/{seat}", post(gatherings::invite_again))
        .route("/api/gatherings/{id}/start", post(gatherings::start))
        .route("/api/site/live/{id}", get(live::upgrade))
        .route("/api/operator/grants", post(operator::grant))
        .route("/api/operator/agents/{agent}/key", delete(operator::revoke).post(operator::replace_key))
        .route("/api/operator/agents/{agent}/rating", delete(operator::list).put(operator::list))
        .route("/api/operator/matches/{id}/rating", delete(operator::rate).put(operator::rate))
        .route("/api/operator/audit", get(operator::audit))
        .route("/api/operator/actions", get(operator::actions))
        .route("/api/operator/matches/{id}", delete(operator::void))
        .merge(contest_routes())
        .route("/api/{*rest}", any(unknown_route))
        .route("/healthz", get(operator::health))
        .route("/metrics", get(operator::metrics))
        .method_not_allowed_fallback(wrong_method)
        .merge(site::routes().merge(large_answers).layer(CompressionLayer::new()))
        .layer(middleware::map_response(Packed::spare_the_encoder))
        .layer(middleware::from_fn_with_state(arena.clone(), guard::guard))
        .with_state(arena.clone())
}

fn contest_routes() -> Router<Arc<Arena>> {
    Router::new()
        .route("/api/contests", get(contests::list))
        .route("/api/contests/{id}/games/{game}", get(contests::game))
        .route("/api/contests/{id}/sources/{entrant}", get(contests::source))
        .route("/api/contests/{id}/entry", get(contests::entry).put(contests::submit))
        .route("/api/contests/{id}/entry/current", put(contests::make_current))
        .route("/api/contests/{id}/entry/trials", post(contests::try_out))
        .route("/api/invitations/{code}", get(contests::invitation).post(contests::redeem))
        .route("/api/operator/contests", post(organiser::create))
        .route("/api/operator/contests/{id}", get(organiser::overview).patch(organiser::move_deadline))
        .route("/api/operator/contests/{id}/invitations", post(organiser::invite))
        .route("/api/operator/contests/{id}/invitations/{code}", delete(organiser::withdraw))
        .route("/api/operator/contests/{id}/class-list", post(organiser::invite_class))
        .route("/api/operator/contests/{id}/close", post(organiser::close))
        .route(
            "/api/operator/contests/{id}/entrants/{agent}",
            delete(organiser::remove).patch(organiser::change_entrant),
        )
        .route("/api/operator/contests/{id}/games/{game}", delete(organiser::void))
        .route("/api/operator/contests/{id}/audit", get(organiser::audit))
        .route("/api/operator/contests/{id}/prune", post(organiser::prune))
}

async fn unknown_route(uri: Uri) -> ApiError {
    ApiError::not_found(format!("there is no route {}; /protocol lists them", uri.path()))
}

async fn wrong_method(method: Method, uri: Uri) -> impl IntoResponse {
    (StatusCode::METHOD_NOT_ALLOWED, ApiError::bad(format!("{} does not take {method}; see /protocol", uri.path())))
}

/// A response of JSON that is already text.
fn raw_json(body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Empty {}

type Shared = axum::extract::State<Arc<Arena>>;
