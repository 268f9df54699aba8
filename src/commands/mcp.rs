//! `tiltyard mcp`: an arena's MCP tools, for an application that starts its servers itself.

use serde_json::json;
use tiltyard_client::{Arena, Bridge, Identity, Name};

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "It speaks MCP on standard input and output. --config prints what to tell the application.")]
pub struct Args {
    /// The arena's address
    #[arg(default_value = "http://127.0.0.1:7878")]
    url: Arena,
    /// The agent's name at the arena [default: assistant, with a number if that is taken]
    #[arg(long)]
    name: Option<String>,
    /// Play as the agent that has this key [default: register once, and keep the key under --data]
    #[arg(long, env = "TILTYARD_API_KEY", hide_env_values = true, conflicts_with = "name")]
    key: Option<String>,
    /// Print the entry for claude_desktop_config.json that runs this command, and exit
    #[arg(long)]
    config: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    if args.config {
        return print_config(args, context);
    }
    let (Args { url, name, key, .. }, keys) = (args, context.data_dir().join("keys"));
    let offer = (tiltyard_server::MCP_INSTRUCTIONS, tiltyard_server::mcp_tools());
    let bridge = Bridge::new(url.clone(), offer, move || match &key {
        Some(key) => Ok(Identity::from_key(key)),
        None => Identity::obtain(&url, name.as_deref().map_or(Name::Like("assistant"), Name::Exactly), &keys),
    });
    Ok(bridge.serve()?)
}

/// Every path is whole, since the application has neither the user's `PATH` nor their working folder.
fn print_config(Args { url, name, key, .. }: Args, context: &Context) -> anyhow::Result<()> {
    let data = std::path::absolute(context.data_dir())?;
    let mut args = vec!["mcp".to_owned(), url.to_string(), format!("--data={}", data.display())];
    args.extend(name.map(|name| format!("--name={name}")));
    let mut server = json!({"command": std::env::current_exe()?.to_string_lossy(), "args": args});
    if let Some(key) = key {
        server["env"] = json!({"TILTYARD_API_KEY": key});
    }
    say!("{:#}", json!({"mcpServers": {"tiltyard": server}}));
    Ok(())
}
