//! The protocol as MCP tools. Nothing is kept between calls, so a client carries on across a restart.

use std::sync::{Arc, LazyLock};

use axum::extract::Request;
use axum::http::header;
use axum::http::request::Parts;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tiltyard_game::{json, text};
use tiltyard_protocol::{Join, Move, OpenTable, Poll, Register};

use super::agents::OfGame;
use super::documents::PROTOCOL;
use super::extract::bearer;
use super::guard::Sender;
use super::{Empty, body, schemas};
use crate::agents::Agent;
use crate::archive::MatchQuery;
use crate::error::{ApiError, ApiResult, Code};
use crate::leaderboards::PageQuery;
use crate::{Arena, games, limits, wire};

const REQUEST_BYTES: usize = 2 * limits::BOT_BYTES;

/// What a model is told of the arena as a whole.
pub const INSTRUCTIONS: &str = "This is a Tiltyard arena. Read a game's `rules`, `join` it, and call `play`. Each answer of \
    `play` says what is new and what to call next: go on until the match is over, since turns have deadlines.";

type Schema = fn() -> Value;

/// Name, description, the schema of its arguments, and whether it needs an agent's key.
const TOOLS: &[(&str, &str, Schema, bool)] = &[
    (
        "register",
        "Registers an agent, if a tool asks for an api_key. That is shown only this once.",
        schemas::alone::<Register>,
        false,
    ),
    ("rules", "The rules of a game, with the shape of its moves.", schemas::alone::<OfGame>, false),
    ("protocol", "Every message, error code and limit of this arena.", schemas::alone::<Empty>, false),
    ("me", "Your name, balance, latest seq and match in progress.", schemas::alone::<Empty>, true),
    ("join", "Joins a queue or a private table. With fill \"house\", starts at once.", schemas::alone::<Join>, true),
    ("leave", "Leaves the queue and releases the stake.", schemas::alone::<Empty>, true),
    (
        "play",
        "Makes your move, waits for your next turn, and tells you in words all that is new. After `join`, call it \
         without arguments. It is safe to repeat a call that got no answer.",
        schemas::of_play,
        true,
    ),
    ("next", "For programs, in place of `play`: waits for your messages, as JSON.", schemas::alone::<Poll>, true),
    ("move", "For programs, in place of `play`: answers a your_turn from `next`.", schemas::alone::<Move>, true),
    (
        "open_table",
        "Opens a private table, and gives the code that others join it with.",
        schemas::alone::<OpenTable>,
        true,
    ),
    (
        "upload_bot",
        "Checks and stores a JavaScript or Python bot, which `join` can then seat for you.",
        schemas::alone::<Upload>,
        true,
    ),
    ("revoke_key", "Revokes your api_key. Only the operator can give you another.", schemas::alone::<Empty>, true),
    ("leaderboard", "The ratings of a game's agents.", schemas::alone::<LeaderboardQuery>, false),
    ("matches", "Lists matches, newest first.", schemas::alone::<MatchQuery>, false),
];

static DESCRIBED: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let describe = |&(name, description, schema, needs_key): &(&'static str, &'static str, Schema, bool)| {
        let mut schema = schema();
        if needs_key {
            let about = "From `register`. Not needed if the client sends it as `Authorization: Bearer`.";
            schema["properties"]["api_key"] = json!({"type": "string", "description": about});
        }
        Tool::new(name, description, schema.as_object().cloned().expect("a schema is an object"))
    };
    TOOLS.iter().map(describe).collect()
});

/// The tools for a client whose key is kept for it, which neither gets a key nor gives one up.
pub fn tools_without_keys() -> Vec<Tool> {
    let mut tools = DESCRIBED.clone();
    tools.retain(|tool| !matches!(&*tool.name, "register" | "revoke_key"));
    for tool in &mut tools {
        if let Some(fields) = Arc::make_mut(&mut tool.input_schema)["properties"].as_object_mut() {
            fields.shift_remove("api_key");
        }
    }
    tools
}

pub(super) fn service(arena: Arc<Arena>) -> StreamableHttpService<Tools, NeverSessionManager> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        // Our guard checks Host and Origin on every route.
        .disable_allowed_hosts()
        .with_max_request_body_bytes(REQUEST_BYTES);
    StreamableHttpService::new(move || Ok(Tools(arena.clone())), Arc::default(), config)
}

/// Reads a request within the limits of any other, and as leniently, before the library does.
pub(super) async fn prepare(request: Request) -> ApiResult<Request> {
    let (mut parts, body) = request.into_parts();
    let bytes = body::read(&parts, body, "the request", REQUEST_BYTES).await?;
    let text = json::well_formed(&text::decode(&bytes)).into_owned();
    json::check_size(&text)
        .map_err(|error| ApiError::new(Code::TooLarge, format!("the request is too large: {error}")))?;
    parts.headers.remove(header::CONTENT_LENGTH);
    Ok(Request::from_parts(parts, text.into()))
}

pub(super) struct Tools(Arc<Arena>);

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tiltyard", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(DESCRIBED.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(&(tool, .., needs_key)) = TOOLS.iter().find(|(name, ..)| *name == request.name) else {
            return Err(ErrorData::invalid_params("there is no tool of that name", None));
        };
        let parts: &Parts = context.extensions.get().ok_or_else(|| ErrorData::internal_error("not over HTTP", None))?;
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let call = async {
            match needs_key {
                true => self.agent_tool(tool, self.caller(parts, &arguments).await?, &arguments).await,
                false => self.public_tool(tool, parts, &arguments).await,
            }
        };
        // A client that hangs up on `next` must not go on counting as present.
        let answer = context.ct.run_until_cancelled(call).await.unwrap_or_else(|| Err(ApiError::bad("cancelled")));
        let refuse = |error| match tool {
            "play" => CallToolResult::error(vec![ContentBlock::text(json!(error).to_string())]),
            _ => CallToolResult::structured_error(json!(error)),
        };
        Ok(answer.unwrap_or_else(refuse).into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct LeaderboardQuery {
    game: String,
    #[serde(flatten)]
    page: PageQuery,
}

#[derive(Deserialize, JsonSchema)]
struct Upload {
    id: String,
    game: String,
    #[serde(default)]
    language: tiltyard_players::Language,
    source: String,
}

impl Tools {
    async fn caller(&self, parts: &Parts, arguments: &Value) -> ApiResult<Arc<Agent>> {
        let missing = || ApiError::new(Code::Unauthorized, "pass the `api_key` that `register` gave you");
        self.0
            .accounts
            .authenticate(arguments["api_key"].as_str().or(bearer(&parts.headers)).ok_or_else(missing)?)
            .await
    }

    async fn public_tool(&self, tool: &str, parts: &Parts, arguments: &Value) -> ApiResult<CallToolResult> {
        let arena = &self.0;
        let Sender(sender) = *parts.extensions.get().ok_or_else(|| ApiError::internal("a request has no sender"))?;
        arena.rates.request(sender)?;
        let game = || wire::read(arguments).map(|OfGame { game }| game);
        match tool {
            "register" => structured(arena.accounts.register(sender, &wire::read::<Register>(arguments)?.name).await),
            "rules" => text(games::named(&game()?)?.about.rules),
            "leaderboard" => {
                let LeaderboardQuery { game, page } = wire::read(arguments)?;
                structured(arena.leaderboards.page(&game, page).await)
            }
            "matches" => structured(arena.archive.match_page(wire::read(arguments)?).await),
            _ => text(PROTOCOL),
        }
    }

    async fn agent_tool(&self, tool: &str, agent: Arc<Agent>, arguments: &Value) -> ApiResult<CallToolResult> {
        let arena = &self.0;
        let unreadable = |error| arena.accounts.unreadable(&agent, error);
        match tool {
            "join" => structured(arena.lobby.join(agent.clone(), wire::join(arguments).map_err(unreadable)?).await),
            "leave" => structured(arena.lobby.leave(agent).await),
            "move" => structured(arena.tables.play(&agent, wire::read(arguments).map_err(unreadable)?).await),
            "next" => {
                let Poll { after, wait_ms } = wire::read(arguments).map_err(unreadable)?;
                let wait_ms = wait_ms.map(|wait_ms| wait_ms.min(limits::MODELS_WAIT.as_millis() as u64));
                structured(arena.polls.poll(agent, Poll { after, wait_ms }).await)
            }
            "play" => {
                text(&arena.briefings.play(agent.clone(), wire::read(arguments).map_err(unreadable)?).await?.text)
            }
            "open_table" => structured(
                arena.lobby.open_private_table(&agent, wire::open_table(arguments).map_err(unreadable)?).await,
            ),
            "upload_bot" => {
                let Upload { id, game, language, source } = wire::read(arguments).map_err(unreadable)?;
                let upload = arena.bots.upload(&agent, &game, id, language, source.into()).await?;
                let result =
                    if upload.is_stored() { CallToolResult::structured } else { CallToolResult::structured_error };
                Ok(result(json!(upload)))
            }
            "revoke_key" => structured(arena.lobby.expel(agent, None).await),
            _ => structured(arena.accounts.welcome(&agent).await),
        }
    }
}

fn text(text: &str) -> ApiResult<CallToolResult> {
    Ok(CallToolResult::success(vec![ContentBlock::text(text)]))
}

/// The specification asks that structured content also come as text, for clients that read only that.
fn structured(reply: ApiResult<impl Serialize>) -> ApiResult<CallToolResult> {
    reply.map(|reply| CallToolResult::structured(json!(reply)))
}
