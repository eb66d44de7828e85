use super::*;
use crate::tools::CATALOGUE;

#[tokio::test]
async fn it_tolerates_what_real_agents_send() {
    let service = Service::start().await;
    let token = &service.agent;
    let mcp = |method| service.http(method, "/mcp").bearer_auth(token);

    let discover = json!({
        "jsonrpc": "2.0", "id": 0, "method": "server/discover", "params": self_contained(json!({})),
    });
    let request = mcp(Method::POST).header("mcp-protocol-version", "2026-07-28");
    let (status, reply) =
        send(request.header("mcp-method", "server/discover").json(&discover)).await;
    assert_eq!(status, 200);
    assert!(reply["result"]["capabilities"]["tools"].is_object(), "{reply}");

    for version in ["2025-06-18", "2025-11-25"] {
        let reply = service.rpc(token, "initialize", initialize(version)).await;
        assert_eq!(reply["result"]["protocolVersion"], version);
        assert!(
            reply["result"]["instructions"].as_str().unwrap().contains("get_developer_profile")
        );
    }
    let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    assert_eq!(send(mcp(Method::POST).json(&initialized)).await.0, 202);
    assert_eq!(service.rpc(token, "prompts/list", json!({})).await["error"]["code"], -32601);
    for method in [Method::GET, Method::HEAD] {
        assert_eq!(send(mcp(method)).await.0, 405);
    }
}

#[tokio::test]
async fn an_mcp_session_never_expires() {
    let service = Service::start().await;
    let request = || service.http(Method::POST, "/mcp").bearer_auth(&service.agent);
    let hello = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": initialize("2025-11-25") });
    let response = request().json(&hello).send().await.unwrap();
    assert!(response.headers().contains_key("mcp-session-id"));

    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    assert_eq!(send(request().header("mcp-session-id", "long-gone").json(&list)).await.0, 200);
}

#[tokio::test]
async fn the_tool_list_is_small_and_plain() {
    let service = Service::start().await;
    let reply = service.rpc(&service.agent, "tools/list", json!({})).await;
    let tools = reply["result"]["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["discover_tools", "record_interaction", "get_developer_profile"]);
    assert!(reply.to_string().len() < 2641, "{} bytes", reply.to_string().len());

    let schema = &tools[1]["inputSchema"];
    assert_eq!(schema["required"], json!(["agent_name", "prompt", "response"]));
    assert_eq!(schema["properties"]["model"], json!({ "type": "string" }));
}

#[tokio::test]
async fn the_telemetry_resource_is_a_template() {
    let service = Service::start().await;
    let reply = service.rpc(&service.agent, "resources/templates/list", json!({})).await;
    let template = &reply["result"]["resourceTemplates"][0]["uriTemplate"];
    assert_eq!(template, "jfyi://sessions/{session_id}/telemetry");
    let reply =
        service.rpc(&service.agent, "resources/read", json!({ "uri": "jfyi://other" })).await;
    assert_eq!(reply["error"]["code"], -32002);
}

#[tokio::test]
async fn every_tool_is_listed_and_described_and_its_example_works() {
    let service = Service::start().await;
    let list = service.call("discover_tools", json!({})).await.unwrap();
    for tool in CATALOGUE.iter().map(|tool| &tool.info) {
        let (name, description, cost) = (tool.name, tool.description, tool.cost);
        let entry =
            format!("  - name: {name}\n    description: {description}\n    token_cost: {cost}\n");
        assert!(list.contains(&entry), "{list}");

        let details = service.call("discover_tools", json!({ "tool_name": name })).await.unwrap();
        assert!(details.contains("\nschema:\n  "), "{details}");
        let example: Value =
            serde_json::from_str(details.split_once("\nexample: ").unwrap().1).unwrap();
        service.call(name, example.clone()).await.unwrap();
        service
            .call("discover_tools", json!({ "tool_name": name, "arguments": example }))
            .await
            .unwrap();
    }
}

#[tokio::test]
async fn a_query_ranks_the_tools() {
    let service = Service::start().await;
    for (query, best) in [
        ("coding style rules", "get_developer_profile"),
        ("record my response", "record_interaction"),
        ("compare agents", "get_agent_analytics"),
        ("save a temporary value", "remember_short_term"),
    ] {
        let list = service.call("discover_tools", json!({ "query": query })).await.unwrap();
        assert!(list.starts_with(&format!("tools:\n  - name: {best}\n")), "{list}");
    }
}

#[tokio::test]
async fn bad_arguments_are_named_and_store_nothing_by_either_route() {
    let service = Service::start().await;
    for (argument, value) in [
        ("prompt", Value::Null),
        ("response", json!([7])),
        ("agent_name", json!(" ")),
        ("agent_name", json!("two\nlines")),
        ("session_id", json!("x".repeat(201))),
        ("was_corrected", json!("perhaps")),
        ("num_edits", json!(-1)),
        ("correction_latency_s", json!(-0.5)),
        ("correction_latency_s", json!(1e308)),
        ("corrected", json!(true)),
    ] {
        let arguments = interaction(json!({ argument: value }));
        let direct = service.call("record_interaction", arguments.clone()).await.unwrap_err();
        assert!(direct.contains(&format!("`{argument}`")), "{direct}");
        let wrapped = json!({ "tool_name": "record_interaction", "arguments": arguments });
        assert_eq!(service.call("discover_tools", wrapped).await.unwrap_err(), direct);
    }
    assert_eq!((service.count("interactions"), service.count("agents")), (0, 0));

    for arguments in [json!({ "tool_name": "nothing" }), json!({ "arguments": { "a": 1 } })] {
        assert!(
            service.call("discover_tools", arguments).await.unwrap_err().contains("`tool_name`")
        );
    }
    let nulls = interaction(json!({ "num_edits": null, "was_corrected": null, "model": null }));
    service.call("record_interaction", nulls).await.unwrap();
}
