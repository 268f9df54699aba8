//! `/openapi.json`: each route, with the types that its handler takes and gives.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use tiltyard_contest as contest;
use tiltyard_protocol::{
    Briefing, Join, Messages, Move, OpenTable, Play, Poll, Register, Registration, Reply, Request,
};

use super::agents::{HostedBots, OfGame, UploadQuery};
use super::contests::{ChosenVersion, ContestList, OfVersion, Trial};
use super::exhibitions::{Pace, PersonsMove};
use super::extract::InLanguage;
use super::gatherings::{FirstMatch, Invitation, Start};
use super::operator::{Actions, GrantRequest, Granted, Health, NewKey};
use super::organiser::{Deadline, EntrantChange, Invitations, Names, OfColumn, Pruned, Pruning, SuspiciousPairs, Why};
use super::public::LobbyState;
use super::stream::Watch;
use super::{Empty, schemas};
use crate::archive::{MatchDetails, MatchPage, MatchQuery, Player};
use crate::bots::Upload;
use crate::contests::{Admitted, OrganisersView, PublicView, Submitted};
use crate::exhibitions::{Exhibition, Started};
use crate::fair_play::Audit;
use crate::gatherings::{Arrival, Gathering, Invited, Seated};
use crate::leaderboards::{Page, PageQuery};
use crate::lobby::Terms;
use crate::table::{Hold, PersonsTurn, Waiting};

const JSON: &str = "application/json";
const PROSE: &[&str] = &["text/markdown", "text/html"];

pub(super) static DOCUMENT: LazyLock<String> = LazyLock::new(|| {
    let mut api = Api::new();
    add_agents_routes(&mut api);
    add_public_routes(&mut api);
    add_exhibition_routes(&mut api);
    add_gathering_routes(&mut api);
    add_operators_routes(&mut api);
    add_contest_routes(&mut api);
    add_organisers_routes(&mut api);
    // What the socket and the stream of events carry.
    let _ = (api.requests.subschema_for::<Request>(), api.responses.subschema_for::<(Waiting, PersonsTurn)>());
    api.finish().to_string()
});

#[rustfmt::skip]
fn add_agents_routes(api: &mut Api) {
    api.add("post /api/agents", "register", "Register an agent").takes::<Register>().creates::<Registration>();
    api.add("get /api/me", "me", "Who you are").key("agent").replies("welcome");
    api.add("delete /api/me/key", "revokeKey", "Revoke your key").key("agent").replies("revoked");
    api.add("post /api/join", "join", "Join a queue or a private table").key("agent").takes::<Join>().replies("queued");
    api.add("post /api/leave", "leave", "Leave the queue and release the stake").key("agent").replies("left");
    api.add("post /api/move", "move", "Answer a turn").key("agent").takes::<Move>().replies("ack");
    api.add("get /api/next", "next", "Wait for your messages").key("agent").query::<Poll>().gives::<Messages>();
    api.add("post /api/play", "play", "Move, and wait for your next turn in words").key("agent").takes::<Play>().gives::<Briefing>();
    api.add("post /api/tables", "openTable", "Open a private table").key("agent").takes::<OpenTable>().creates::<Terms>();
    api.add("get /api/bots", "bots", "List your bots").key("agent").gives::<HostedBots>();
    api.add("put /api/bots/{id}", "uploadBot", "Check and store a bot")
        .key("agent").query::<UploadQuery>().body("text/javascript", json!({"type": "string"})).gives::<Upload>();
    api.add("delete /api/bots/{id}", "deleteBot", "Delete a bot").key("agent").query::<OfGame>().gives::<Empty>();
    api.add("get /ws", "socket", "The protocol over WebSocket").answers("101", json!({}));
    api.add("post /mcp", "mcp", "The protocol as MCP tools").takes::<Value>().gives::<Value>();
}

#[rustfmt::skip]
fn add_public_routes(api: &mut Api) {
    api.add("get /api/lobby", "lobby", "The public queues").gives::<LobbyState>();
    api.add("get /api/tables/{code}", "table", "A private table's terms").gives::<Terms>();
    api.add("get /api/leaderboards/{game}", "leaderboard", "A game's ratings").query::<PageQuery>().gives::<Page>();
    api.add("get /api/players/{player}", "player", "A player's record and ratings").gives::<Player>();
    api.add("get /api/matches", "matches", "List matches, newest first").query::<MatchQuery>().gives::<MatchPage>();
    api.add("get /api/matches/{id}", "match", "One match").gives::<MatchDetails>();
    api.add("get /api/matches/{id}/events", "events", "Watch a match").query::<Watch>().gives_text(&["text/event-stream"]);
    api.add("get /api/matches/{id}/replay", "replay", "The replay of a match that is over").gives::<Value>();
    api.add("get /protocol", "protocol", "The protocol").gives_text(PROSE);
    api.add("get /rules/{game}", "rules", "A game's rules").gives_text(PROSE);
    api.add("get /healthz", "health", "Whether the server can read and write its store").gives::<Health>();
    api.add("get /openapi.json", "openapi", "This document").gives::<Value>();
}

#[rustfmt::skip]
fn add_exhibition_routes(api: &mut Api) {
    api.add("post /api/exhibitions", "startExhibition", "Start an unrated game or series")
        .key_or_none("operator").takes::<Exhibition>().creates::<Started>();
    api.add("delete /api/matches/{id}", "stopExhibition", "Stop a series").key("exhibition").gives::<Empty>();
    api.add("post /api/matches/{id}/hold", "hold", "Play an action on every tick until it is changed")
        .key("exhibition").takes::<Hold>().gives::<Empty>();
    api.add("post /api/matches/{id}/move", "moveAsPerson", "Answer a person's turn")
        .key("exhibition").takes::<PersonsMove>().replies("ack");
    api.add("post /api/matches/{id}/pace", "setPace", "Change the speed of a series")
        .key("exhibition").takes::<Pace>().gives::<Empty>();
}

#[rustfmt::skip]
fn add_gathering_routes(api: &mut Api) {
    api.add("post /api/gatherings", "openGathering", "Invite people and agents to an exhibition's open seats")
        .key_or_none("operator").takes::<Exhibition>().creates::<Invited>();
    api.add("get /api/gatherings/{id}", "gathering", "Who has arrived. An invitation works as the key here")
        .key("exhibition").gives::<Gathering>();
    api.add("post /api/gatherings/{id}/guests", "arrive", "Trade an invitation for its seat's key")
        .key_or_none("exhibition").takes::<Arrival>().gives::<Seated>();
    api.add("post /api/gatherings/{id}/invitations/{seat}", "inviteAgain", "Replace a seat's invitation and key")
        .key("exhibition").gives::<Invitation>();
    api.add("post /api/gatherings/{id}/start", "startGathering", "Start the game")
        .key("exhibition").takes::<Start>().gives::<FirstMatch>();
    api.add("delete /api/gatherings/{id}", "callOff", "Call off a game that has not started").key("exhibition").gives::<Empty>();
}

#[rustfmt::skip]
fn add_operators_routes(api: &mut Api) {
    api.add("post /api/operator/grants", "grant", "Grant credits").key("operator").takes::<GrantRequest>().gives::<Granted>();
    api.add("delete /api/operator/agents/{agent}/key", "revokeAgent", "Revoke an agent's key").key("operator").replies("revoked");
    api.add("post /api/operator/agents/{agent}/key", "replaceKey", "Give an agent a new key").key("operator").gives::<NewKey>();
    api.add("delete /api/operator/agents/{agent}/rating", "delistAgent", "Take an agent off the leaderboards").key("operator").gives::<Empty>();
    api.add("put /api/operator/agents/{agent}/rating", "relistAgent", "Put an agent back on the leaderboards").key("operator").gives::<Empty>();
    api.add("delete /api/operator/matches/{id}/rating", "unrateMatch", "Take a finished match out of the ratings").key("operator").gives::<Empty>();
    api.add("put /api/operator/matches/{id}/rating", "rateMatch", "Put a match back in the ratings").key("operator").gives::<Empty>();
    api.add("get /api/operator/audit", "audit", "Suspicious pairs of agents").key("operator").gives::<Audit>();
    api.add("get /api/operator/actions", "actions", "What the operator has done").key("operator").gives::<Actions>();
    api.add("delete /api/operator/matches/{id}", "voidMatch", "Void a match and refund its stakes").key("operator").gives::<Empty>();
    api.add("get /metrics", "metrics", "Counters for Prometheus").key("operator").gives_text(&["text/plain"]);
}

#[rustfmt::skip]
fn add_contest_routes(api: &mut Api) {
    api.add("get /api/contests", "contests", "List the contests").gives::<ContestList>();
    api.add("get /api/contests/{id}", "contest", "A contest and its standings").gives::<PublicView>();
    api.add("get /api/contests/{id}/games", "contestGames", "List its games, newest first")
        .key_or_none("agent").query::<contest::GameQuery>().gives::<contest::GamePage>();
    api.add("get /api/contests/{id}/games/{game}", "contestGame", "One game").key_or_none("agent").gives::<contest::GameRow>();
    api.add("get /api/contests/{id}/games/{game}/replay", "contestReplay", "A replay, with the logs of your own seats")
        .key_or_none("agent").gives::<Value>();
    api.add("get /api/contests/{id}/sources/{entrant}", "contestSource", "Your own source, or one that is published")
        .key_or_none("agent").query::<OfVersion>().gives::<contest::Source>();
    api.add("get /api/invitations/{code}", "invitation", "Whom an invitation is for").gives::<contest::Greeting>();
    api.add("post /api/invitations/{code}", "acceptInvitation", "Trade an invitation for an agent, once").creates::<Admitted>();
    api.add("put /api/contests/{id}/entry", "submit", "Check a bot, and enter it as your next version")
        .key("agent").query::<InLanguage>().body("text/plain", json!({"type": "string"})).gives::<Submitted>();
    api.add("get /api/contests/{id}/entry", "entry", "Your versions and their records").key("agent").gives::<contest::Entry>();
    api.add("put /api/contests/{id}/entry/current", "makeCurrent", "Choose the version that plays")
        .key("agent").takes::<ChosenVersion>().gives::<Empty>();
    api.add("post /api/contests/{id}/entry/trials", "tryOut", "Ask for an unrated game").key("agent").takes::<Trial>().creates::<Empty>();
}

#[rustfmt::skip]
fn add_organisers_routes(api: &mut Api) {
    api.add("post /api/operator/contests", "createContest", "Create a contest")
        .key("operator").takes::<contest::NewContest>().creates::<PublicView>();
    api.add("get /api/operator/contests/{id}", "contestOverview", "Its entrants, invitations, backlog and log")
        .key("operator").gives::<OrganisersView>();
    api.add("patch /api/operator/contests/{id}", "moveDeadline", "Move its deadline").key("operator").takes::<Deadline>().gives::<Empty>();
    api.add("post /api/operator/contests/{id}/invitations", "invite", "Make an invitation for each name")
        .key("operator").takes::<Names>().gives::<Invitations>();
    api.add("post /api/operator/contests/{id}/class-list", "inviteClass", "The same, from a spreadsheet")
        .key("operator").query::<OfColumn>().body("text/csv", json!({"type": "string"})).gives::<Invitations>();
    api.add("delete /api/operator/contests/{id}/invitations/{code}", "withdrawInvitation", "Withdraw an unused invitation")
        .key("operator").gives::<Empty>();
    api.add("post /api/operator/contests/{id}/close", "closeContest", "Freeze the entries and play the final").key("operator").gives::<Empty>();
    api.add("delete /api/operator/contests/{id}/entrants/{agent}", "removeEntrant", "Stop an entrant's games from counting")
        .key("operator").gives::<Empty>();
    api.add("patch /api/operator/contests/{id}/entrants/{agent}", "changeEntrant", "Rename or reinstate an entrant")
        .key("operator").takes::<EntrantChange>().gives::<Empty>();
    api.add("delete /api/operator/contests/{id}/games/{game}", "voidContestGame", "Void a game").key("operator").query::<Why>().gives::<Empty>();
    api.add("get /api/operator/contests/{id}/audit", "auditContest", "Suspicious pairs of entrants").key("operator").gives::<SuspiciousPairs>();
    api.add("get /api/operator/contests/{id}/export/{file}", "exportContest", "results.csv, invitations.csv, sources.zip or site.zip")
        .key("operator").gives_text(&["text/csv", "application/zip"]);
    api.add("post /api/operator/contests/{id}/prune", "pruneContest", "Delete the ladder's older replays")
        .key("operator").takes::<Pruning>().gives::<Pruned>();
}

struct Api {
    paths: Value,
    requests: SchemaGenerator,
    responses: SchemaGenerator,
}

/// It is added once it is told what it answers.
#[must_use]
struct Route<'a> {
    api: &'a mut Api,
    method: &'static str,
    path: &'static str,
    operation: Value,
    parameters: Vec<Value>,
}

impl Api {
    fn new() -> Self {
        let generator = |settings: SchemaSettings| {
            settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator()
        };
        Self {
            paths: json!({}),
            requests: generator(schemas::of_requests()),
            responses: generator(schemas::of_responses()),
        }
    }

    fn add(&mut self, route: &'static str, id: &str, summary: &str) -> Route<'_> {
        let (method, path) = route.split_once(' ').expect("a route is a method and a path");
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameter = |name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}});
        let operation = json!({"operationId": id, "summary": summary});
        Route { api: self, method, path, operation, parameters: names.map(parameter).collect() }
    }

    /// The schema of the [`Reply`] with this `type`.
    fn reply(&mut self, kind: &str) -> Value {
        let all = Reply::json_schema(&mut self.responses).to_value();
        let found =
            all["oneOf"].as_array().into_iter().flatten().find(|one| one["properties"]["type"]["const"] == kind);
        found.expect("there is a reply of that type").clone()
    }

    fn finish(mut self) -> Value {
        let error = json!({"description": "A refusal.", "content": {JSON: {"schema": self.reply("error")}}});
        let schemas: Map<_, _> =
            [self.requests, self.responses].iter_mut().flat_map(|it| it.take_definitions(true)).collect();
        let bearer = |description| json!({"type": "http", "scheme": "bearer", "description": description});
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Tiltyard arena",
                "version": tiltyard_protocol::VERSION.to_string(),
                "description": "/protocol explains how these routes fit together.",
                "license": {"name": "MIT", "identifier": "MIT"},
            },
            "servers": [{"url": "/"}],
            "paths": self.paths,
            "components": {
                "securitySchemes": {
                    "agent": bearer("An agent's api_key."),
                    "exhibition": bearer("The key that starting the exhibition gave, or for a seat's own moves that of the seat."),
                    "operator": bearer("The key in operator.key, unless the operator has chosen one."),
                },
                "responses": {"Error": error},
                "schemas": schemas,
            },
        })
    }
}

impl Route<'_> {
    fn key(mut self, scheme: &str) -> Self {
        self.operation["security"] = json!([{scheme: []}]);
        self
    }

    fn key_or_none(mut self, scheme: &str) -> Self {
        self.operation["security"] = json!([{scheme: []}, {}]);
        self
    }

    fn query<T: JsonSchema>(mut self) -> Self {
        let schema = schemas::alone::<T>();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            self.parameters.push(json!({"name": name, "in": "query", "required": required, "schema": field}));
        }
        self
    }

    fn takes<T: JsonSchema>(self) -> Self {
        let schema = self.api.requests.subschema_for::<T>();
        self.body(JSON, schema.to_value())
    }

    fn body(mut self, media_type: &str, schema: Value) -> Self {
        self.operation["requestBody"] = json!({"required": true, "content": {media_type: {"schema": schema}}});
        self
    }

    fn gives<T: JsonSchema>(self) {
        let schema: Schema = self.api.responses.subschema_for::<T>();
        self.answers("200", json!({JSON: {"schema": schema}}));
    }

    fn creates<T: JsonSchema>(self) {
        let schema = self.api.responses.subschema_for::<T>();
        self.answers("201", json!({JSON: {"schema": schema}}));
    }

    fn replies(self, kind: &str) {
        let schema = self.api.reply(kind);
        self.answers("200", json!({JSON: {"schema": schema}}));
    }

    fn gives_text(self, media_types: &[&str]) {
        self.answers("200", media_types.iter().map(|&kind| (kind, json!({"schema": {"type": "string"}}))).collect());
    }

    fn answers(mut self, status: &str, content: Value) {
        self.operation["parameters"] = self.parameters.into();
        self.operation["responses"] = json!({
            status: {"description": "Success.", "content": content},
            "default": {"$ref": "#/components/responses/Error"},
        });
        self.api.paths[self.path][self.method] = self.operation;
    }
}
