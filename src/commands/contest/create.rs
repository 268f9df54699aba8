//! `contest create`.

use serde_json::json;
use tiltyard_catalog::GameKind;
use tiltyard_contest::{Admission, Contest, NewContest, Time};

use super::Desk;
use crate::game_flags::game_name;
use crate::option_flags::OptionFlags;

#[derive(clap::Args)]
#[command(after_help = "A contest has its game's latest rules unless --rules names others.")]
pub struct Args {
    /// Lower-case letters, digits and hyphens, such as spring-cup
    id: String,
    #[arg(long, default_value = "ctf", value_parser = game_name())]
    game: &'static dyn GameKind,
    /// [default: the id]
    #[arg(long)]
    title: Option<String>,
    /// House players to measure against, or none [default: the game's usual one]
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    house: Option<Vec<String>>,
    /// Let in only those who have an invitation
    #[arg(long)]
    invited: bool,
    /// With its offset, as in 2030-01-17T09:00+01:00 [default: now]
    #[arg(long, value_name = "TIME")]
    opens_at: Option<Time>,
    /// [default: when you close it]
    #[arg(long, value_name = "TIME")]
    closes_at: Option<Time>,
    /// The final's rounds [default: as many as give each entrant 200 games]
    #[arg(long, value_name = "N")]
    final_rounds: Option<u32>,
    /// Let everyone read the sources that played in the final, once it is over
    #[arg(long)]
    publish_sources: bool,
    /// How many players a team has in Capture the Flag. One bot plays them all
    #[arg(long, value_name = "N", help_heading = "Game options")]
    size: Option<u8>,
    #[command(flatten)]
    options: OptionFlags,
}

pub fn run(args: Args, desk: &Desk) -> anyhow::Result<()> {
    let mut options = args.options.of(args.game)?.as_object().cloned().unwrap_or_default();
    options.insert("size".into(), args.size.into());
    let new = NewContest {
        id: args.id.clone(),
        game: args.game.about().name.into(),
        title: args.title,
        options: Some(options),
        house: args.house.map(|house| if house == ["none"] { Vec::new() } else { house }),
        entry: args.invited.then_some(Admission::Invited),
        opens_at: args.opens_at,
        closes_at: args.closes_at,
        final_rounds: args.final_rounds,
        publish_sources: Some(args.publish_sources),
    };
    new.create(&desk.writer)?;
    let (id, origin) = (&args.id, &desk.origin);
    if desk.json {
        say!("{}", json!(Contest::load(&desk.store, id)?.about()));
        return Ok(());
    }
    say!("Created {id}. While `tiltyard serve` runs, its page is {origin}/contests/{id}");
    if args.invited {
        say!("`tiltyard contest invite {id} class.csv` gives each entrant a link.");
    }
    Ok(())
}
