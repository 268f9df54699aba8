//! `credits`: the operator's side of the ledger. It works on the store, whether or not a server is running.

use anyhow::{Context as _, bail};
use clap::value_parser;
use serde_json::json;
use tiltyard_game::text::{counted, printable};
use tiltyard_store::Store;
use tiltyard_store::arena::{Audit, Grant, MAX_CREDITS};

use crate::context::Context;
use crate::failure::fail_if;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Credits are whole numbers for keeping score at paid tables. They are not money.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give credits to an agent
    Grant {
        /// The agent's id or name
        agent: String,
        #[arg(value_parser = value_parser!(i64).range(1..=MAX_CREDITS), allow_negative_numbers = true)]
        amount: i64,
        /// A name for this grant: repeated with the same one, it happens once
        #[arg(long, value_name = "TRANSFER")]
        id: Option<String>,
    },
    /// Show every agent's credits
    List,
    /// Check that every credit is accounted for; exit 1 if one is not
    Audit,
}

pub fn run(Args { action, json }: Args, context: &Context) -> anyhow::Result<()> {
    context.existing_store()?;
    let mut store = Store::open(&context.data_dir())?;
    match action {
        Action::Grant { agent, amount, id } => grant(&mut store, &agent, amount, id, json),
        Action::List => list(&store, json),
        Action::Audit => audit(&store.audit()?, json),
    }
}

fn grant(store: &mut Store, agent: &str, amount: i64, id: Option<String>, as_json: bool) -> anyhow::Result<()> {
    let unknown = || format!("no agent has the id or name `{agent}`; `tiltyard credits list` shows them");
    let agent = store.find_agent(agent)?.with_context(unknown)?;
    let id = id.map_or_else(|| getrandom::u64().map(|number| format!("{number:016x}")), Ok)?;
    let (grant, balance) = store.write(|batch| Ok((batch.grant(agent.id, amount, &id)?, batch.balance(agent.id)?)))?;
    let name = printable(&agent.name);
    match grant {
        Grant::Conflict => bail!("the id `{id}` was used for a grant to another agent or of another amount"),
        Grant::OutOfRange => bail!("all grants together may come to at most {MAX_CREDITS} credits"),
        _ if as_json => {
            say!("{}", json!({"agent_id": agent.id, "balance": balance, "repeated": grant == Grant::Repeated}))
        }
        Grant::Made => {
            say!("Granted {} to {name} ({}), whose balance is {balance}.", counted(amount, "credit"), agent.id)
        }
        Grant::Repeated => say!("That grant was made before. The balance of {name} ({}) is {balance}.", agent.id),
    }
    Ok(())
}

fn list(store: &Store, as_json: bool) -> anyhow::Result<()> {
    let balances = store.balances()?;
    if as_json {
        say!("{}", json!(balances));
    } else if balances.is_empty() {
        say!("No agent has registered yet.");
    } else {
        let rows = balances.into_iter();
        let rows =
            rows.map(|row| vec![row.agent_id.to_string(), row.name, row.balance.to_string(), row.reserved.to_string()]);
        say!("{}", output::table(&["Agent", "Name", "Balance", "Reserved"], rows));
    }
    Ok(())
}

fn audit(audit: &Audit, as_json: bool) -> anyhow::Result<()> {
    let Audit { granted, available, reserved, rake, transfers, problems } = audit;
    if as_json {
        say!("{}", json!(audit));
    } else if problems.is_empty() {
        let transfers = counted(*transfers, "transfer");
        say!(
            "The ledger balances over {transfers}: {granted} granted = {available} available + {reserved} reserved + {rake} rake."
        );
    } else {
        say!("The ledger does not balance:");
        problems.iter().for_each(|problem| say!("  {}", printable(problem)));
    }
    fail_if(!problems.is_empty())
}
