//! The texts that the server gives about itself.

use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn rules_and_protocol_are_markdown_for_agents_and_html_for_browsers() {
    let server = Server::start(&[]);
    for (path, topic) in
        [("/protocol", "not money"), ("/rules/ctf", "visible_state"), ("/rules/diplomacy", "visible_state")]
    {
        for (accept, kind, heading) in [("*/*", "text/markdown", "# "), ("text/html,*/*;q=0.8", "text/html", "<h1")] {
            let response = server.api.request(Method::GET, path).await.header("accept", accept).send().await.unwrap();
            assert!(response.headers()["content-type"].to_str().unwrap().starts_with(kind));
            let body = response.text().await.unwrap();
            assert!(body.contains(heading) && body.contains(topic), "{path} as {kind}");
        }
    }
}

#[tokio::test]
async fn a_matchs_page_names_what_its_viewer_needs_once_there_is_a_replay() {
    let server = Server::start(&[]);
    let table = json!({"game": "ctf", "options": {"max_ticks": 1, "deadline_ms": 600_000}});
    let (mut agents, id) = seat(server.agents(2, 0).await, table).await;
    let page = async || server.api.get(&format!("/matches/{id}")).await.1;
    let preload = format!(r#"rel="preload" href="/api/site/replays/{id}/timeline""#);
    assert!(!text(&page().await).contains(&preload));
    finish(&mut agents, passive).await;
    assert!(text(&page().await).contains(&preload));
}

#[tokio::test]
async fn every_route_and_error_code_in_the_openapi_document_is_real() {
    let server = Server::start(&[]);
    let (openapi, protocol) = (server.api.get("/openapi.json").await.1, server.api.get("/protocol").await.1);
    for (path, methods) in openapi["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let path = path.replace("{game}", "ctf").replace(['{', '}'], "");
            let (status, reply) = server.api.call(method.to_uppercase().parse().unwrap(), &path, "").await;
            let is_routed = status != 405
                && (status != 404 || reply["message"].as_str().is_some_and(|why| !why.contains("no route")));
            assert!(is_routed && status < 500, "{method} {path}: {status} {reply}");
        }
    }
    for code in items(&openapi["components"]["schemas"]["Code"]["oneOf"][0]["enum"]) {
        assert!(text(&protocol).contains(&format!("| `{}` ", text(code))), "{code}");
    }
}

/// Whether `value` keeps to the schema at `pointer` in the OpenAPI document.
fn validate(openapi: &Value, pointer: &str, value: &Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:openapi", openapi.clone()).unwrap();
    let pointer = pointer.replace('{', "%7B").replace('}', "%7D");
    let schema = compiler.compile(&format!("urn:openapi#{pointer}"), &mut schemas).unwrap();
    schemas.validate(value, schema).map_err(|error| format!("{error:#}"))
}

#[tokio::test]
async fn what_is_sent_and_answered_keeps_to_its_schema() {
    let server = Server::start(&[]);
    let openapi = server.api.get("/openapi.json").await.1;
    let (mut agents, _) =
        seat(server.agents(5, 10).await, json!({"game": "diplomacy", "stake": 10, "options": {"years": 1}})).await;
    let check = async |api: &Api, route: &str, path: &str, body: Value| {
        let (method, route) = route.split_once(' ').unwrap();
        let operation = format!("/paths/{}/{method}", route.replace('/', "~1"));
        if body.is_object() {
            validate(&openapi, &format!("{operation}/requestBody/content/application~1json/schema"), &body).unwrap();
        }
        let text =
            body.as_str().map_or_else(|| body.as_object().map(|_| body.to_string()).unwrap_or_default(), String::from);
        let (status, answer) =
            api.call(method.to_uppercase().parse().unwrap(), if path.is_empty() { route } else { path }, text).await;
        let response =
            if status < 400 { format!("{operation}/responses/{status}") } else { "/components/responses/Error".into() };
        let schema = format!("{response}/content/application~1json/schema");
        validate(&openapi, &schema, &answer).unwrap_or_else(|error| panic!("{route}: {error}"));
        assert!(validate(&openapi, &schema, &json!({})).is_err(), "the schema of {route} takes anything");
        status
    };
    let (agent, none) = (agents[0].api.clone(), Value::Null);
    assert_eq!(check(&agent, "get /api/next", "/api/next?after=0", none.clone()).await, 200);
    finish(&mut agents, passive).await;
    for message in &agents[0].received {
        validate(&openapi, "/components/schemas/Numbered", message).unwrap();
    }
    let exhibition =
        json!({"game": "ctf", "seats": [{"player": "guard"}, {"person": "Ada"}], "options": {"max_ticks": 5}});
    for (route, path, body, status) in [
        ("post /api/agents", "", json!({"name": "ada"}), 201),
        ("post /api/agents", "", json!({"name": "ada"}), 409),
        ("post /api/tables", "", json!({"game": "ctf", "options": {"width": 9, "rules": "ctf-1"}}), 201),
        ("post /api/join", "", json!({"game": "ctf"}), 200),
        ("get /api/me", "", none.clone(), 200),
        ("get /api/lobby", "", none.clone(), 200),
        ("post /api/play", "", json!({"wait_ms": 0}), 200),
        ("post /api/leave", "", none.clone(), 200),
        ("put /api/bots/{id}", "/api/bots/idle?game=ctf", json!("module.exports = () => 'stay'"), 200),
        ("get /api/bots", "", none.clone(), 200),
        ("post /api/exhibitions", "", exhibition, 201),
        ("get /api/matches", "", none.clone(), 200),
        ("get /api/matches/{id}", "/api/matches/m1", none.clone(), 200),
        ("get /api/players/{player}", "/api/players/a0", none.clone(), 200),
        ("get /api/leaderboards/{game}", "/api/leaderboards/diplomacy", none.clone(), 200),
        ("get /healthz", "", none.clone(), 200),
        ("delete /api/me/key", "", none.clone(), 200),
    ] {
        assert_eq!(check(&agent, route, path, body).await, status, "{route}");
    }
    let too_long = json!({"game": "ctf", "options": {"max_ticks": 10_001}});
    assert!(validate(&openapi, "/components/schemas/OpenTable", &too_long).is_err());
}
