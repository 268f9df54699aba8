//! Who plays in a `match`, and in which seats.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, Json, Seat};
use tiltyard_players::{Entrant, Source, Spelling, shuffle_seats};

use crate::context::Context;
use crate::failure::wrong_call;
use crate::game_flags::ForGame;
use crate::output;

pub struct PlayerFlags {
    /// The words for each team, or in a game without teams, one list of all the players.
    lists: Vec<Vec<String>>,
    swap: bool,
}

impl ForGame for PlayerFlags {
    fn describe(command: Command, game: &Descriptor) -> Command {
        let list = |name| Arg::new(name).required(true).action(ArgAction::Append);
        let Some(teams) = &game.teams else {
            let players =
                list("players").num_args(1..).value_name("PLAYER").help(format!("The {} players", game.sides));
            return command.about(format!("{}: {} players, seated by the seed", game.title, game.sides)).arg(players);
        };
        let team = |name| {
            let help = format!("The {name} team: one player, who fills --size seats, or a player for each seat");
            list(name).long(name).value_name("P[,P..]").help(help)
        };
        let swap = Arg::new("swap")
            .long("swap")
            .action(ArgAction::SetTrue)
            .help("Play each seed twice, with the sides exchanged");
        command
            .about(format!("{}: two teams of 1 to {}", game.title, teams.max_size))
            .args(teams.names.map(team))
            .arg(swap)
    }

    fn read(matches: &ArgMatches, game: &Descriptor) -> Result<Self, clap::Error> {
        let list = |name: &str| matches.get_many(name).into_iter().flatten().cloned().collect();
        Ok(match &game.teams {
            Some(teams) => Self { lists: teams.names.map(list).into(), swap: matches.get_flag("swap") },
            None => Self { lists: vec![list("players")], swap: false },
        })
    }
}

pub enum Lineup {
    Teams { teams: Vec<Vec<Entrant>>, swap: bool, first_size_field: &'static str },
    Table(Vec<Entrant>),
}

impl Lineup {
    pub fn new(flags: &PlayerFlags, game: &dyn GameKind, team_size: u8, context: &Context) -> anyhow::Result<Self> {
        let Descriptor { title, sides, teams, .. } = game.about();
        if let Some(about) = teams {
            let mut teams: Vec<_> =
                flags.lists.iter().map(|lists| team(game, lists, team_size, context)).collect::<Result<_, _>>()?;
            tell_apart(teams.iter_mut().flatten());
            return Ok(Self::Teams { teams, swap: flags.swap, first_size_field: about.first_size_field });
        }
        let words = flags.lists.concat();
        if words.len() != *sides {
            let given = words.len();
            return Err(wrong_call(format!(
                "{title} needs exactly {sides} players, not {given}; one may be named twice"
            )));
        }
        let mut players: Vec<_> = words.iter().map(|word| context.entrant(game, word)).collect::<Result<_, _>>()?;
        tell_apart(&mut players);
        Ok(Self::Table(players))
    }

    pub fn games_a_seed(&self) -> u64 {
        if matches!(self, Self::Teams { swap: true, .. }) { 2 } else { 1 }
    }

    /// The side of each seat, in the game with this index.
    pub fn side_of(&self, index: u64, seat: Seat) -> u8 {
        match self {
            Self::Table(_) => seat.0,
            Self::Teams { teams, .. } => (seat.index() >= teams[(index % self.games_a_seed()) as usize].len()).into(),
        }
    }

    /// The players of the game with this index, in seat order. Adds to `options` where one team ends.
    pub fn seat(&self, index: u64, seed: u64, options: &mut Map<String, Json>) -> Vec<Entrant> {
        match self {
            Self::Table(players) => shuffle_seats(players.clone(), seed),
            Self::Teams { teams, first_size_field, .. } => {
                let first = (index % self.games_a_seed()) as usize;
                options.insert((*first_size_field).into(), teams[first].len().into());
                [&teams[first][..], &teams[1 - first][..]].concat()
            }
        }
    }
}

fn team(game: &dyn GameKind, lists: &[String], size: u8, context: &Context) -> anyhow::Result<Vec<Entrant>> {
    let mut players: Vec<Entrant> = Vec::new();
    for spelling in lists.iter().flat_map(|list| Spelling::split_list(list)) {
        let follows_command = players.last().is_some_and(|last| matches!(last.source, Source::Exec(_)));
        players.push(context.entrant(game, spelling).map_err(|error| match follows_command {
            true => wrong_call(format!("{error}. If it is part of the command before it, put its comma in quotes")),
            false => error,
        })?);
    }
    Ok(match &players[..] {
        [alone] => vec![alone.clone(); size.into()],
        _ => players,
    })
}

/// Numbers different players that have one name, such as `v1/bot.js` and `v2/bot.js`.
fn tell_apart<'a>(players: impl IntoIterator<Item = &'a mut Entrant>) {
    let mut distinct: Vec<Entrant> = Vec::new();
    for player in players {
        let is_new = !distinct.contains(player);
        distinct.extend(is_new.then(|| player.clone()));
        let earlier = distinct.iter().take_while(|other| *other != player).filter(|other| other.name == player.name);
        if let namesakes @ 1.. = earlier.count() {
            let name = format!("{}-{}", player.name, namesakes + 1);
            if is_new {
                output::tell(&format!("Two players are called {}, so the later one plays as {name}.", player.name));
            }
            player.name = name;
        }
    }
}
