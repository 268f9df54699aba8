//! An MCP server on standard input and output, which passes each call on to an arena with this machine's key.
//!
//! A chat application starts it long before anyone plays. So it asks nothing of the arena until a tool is called.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::ACCEPT;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::json;
use tiltyard_game::{Json, json};
use tiltyard_protocol::{Code, Refusal};
use tokio::sync::Mutex;

use crate::{Arena, Error, Identity, runtime};

/// Longer than an arena waits, and shorter than a client does.
const CALL_TIME: Duration = Duration::from_secs(49);

type Identify = dyn Fn() -> Result<Identity, Error> + Send + Sync;

pub struct Bridge {
    arena: Arena,
    instructions: &'static str,
    tools: Vec<Tool>,
    identify: Arc<Identify>,
    identity: Mutex<Option<Identity>>,
}

impl Bridge {
    /// `identify` is called before the first call of a tool, and again after the arena has refused its key.
    pub fn new(
        arena: Arena,
        (instructions, tools): (&'static str, Vec<Tool>),
        identify: impl Fn() -> Result<Identity, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { arena, instructions, tools, identify: Arc::new(identify), identity: Mutex::default() }
    }

    /// Serves until standard input ends.
    pub fn serve(self) -> Result<(), Error> {
        let streams = (tokio::io::stdin(), tokio::io::stdout());
        let runtime = runtime()?;
        let served = runtime.block_on(async {
            match ServiceExt::serve(self, streams).await {
                Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(io::Error::other(error)),
            }
        });
        // A read of standard input cannot be interrupted.
        runtime.shutdown_background();
        Ok(served?)
    }

    async fn key(&self) -> Result<String, Error> {
        let mut identity = self.identity.lock().await;
        if let Some(known) = &*identity {
            return Ok(known.key.clone());
        }
        let identify = self.identify.clone();
        let found = tokio::task::spawn_blocking(move || identify()).await.map_err(io::Error::other)??;
        Ok(identity.insert(found).key.clone())
    }

    async fn forward(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
    ) -> Result<Json, Error> {
        let params = json!({"name": name, "arguments": arguments.unwrap_or_default()});
        let (call, key) =
            (json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}), self.key().await?);
        let answer = self.arena.ask(|client| {
            let request = client.post(self.arena.url("/mcp")).header(ACCEPT, "application/json, text/event-stream");
            request.bearer_auth(key).timeout(CALL_TIME).json(&call)
        });
        let answer = answer.await?;
        let refusal =
            answer["result"]["content"][0]["text"].as_str().and_then(|text| json::parse::<Refusal>(text).ok());
        if refusal.is_some_and(|refusal| refusal.code == Code::Unauthorized) {
            self.identity.lock().await.take();
        }
        Ok(answer)
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tiltyard", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let answer = context.ct.run_until_cancelled(self.forward(request)).await;
        let result = match answer.ok_or_else(|| ErrorData::internal_error("cancelled", None))? {
            Ok(answer) => CallToolResult::deserialize(&answer["result"]).map_err(|_| {
                let why = answer["error"]["message"].as_str().unwrap_or("the arena's answer is no tool's result");
                ErrorData::invalid_params(why.to_owned(), None)
            })?,
            // As a result, so that the model reads it and can tell its user.
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }
}
