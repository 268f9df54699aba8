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
    for code in items(&openapi["components"]["schemas"]["Error"]["properties"]["code"]["enum"]) {
        assert!(text(&protocol).contains(&format!("| `{}` ", text(code))), "{code}");
    }
}
