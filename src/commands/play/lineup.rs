//! Who plays in a `match`, and in which seats.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::text::counted;
use tiltyard_game::{Descriptor, Json, Seat};
use tiltyard_players::{Entrant, Source, Spelling, shuffle_seats};

use super::earlier::{Earlier, own_players};
use crate::context::Context;
use crate::failure::wrong_call;
use crate::game_flags::{ForGame, PerGame};
use crate::output;

pub struct PlayerFlags {
    /// The words for each team, or in a game without teams, one list of all the players.
    lists: Vec<Vec<String>>,
    swap: bool,
    seats_as_given: bool,
}

impl PlayerFlags {
    /// Each player, as it is spelled.
    pub fn words(&self, game: &Descriptor) -> Vec<&str> {
        let words = self.lists.iter().flatten().map(String::as_str);
        if game.teams.is_some() { words.flat_map(Spelling::split_list).collect() } else { words.collect() }
    }
}

impl ForGame for PlayerFlags {
    fn describe(command: Command, game: &Descriptor) -> Command {
        let list = |name| Arg::new(name).required_unless_present("from").action(ArgAction::Append);
        let Some(teams) = &game.teams else {
            let players =
                list("players").num_args(1..).value_name("PLAYER").help(format!("The {} players", game.sides));
            let as_given = Arg::new("seats_as_given")
                .long("seats-as-given")
                .action(ArgAction::SetTrue)
                .help("Seat the players in this order, and not by the seed");
            let about = format!("{}: {} players, seated by the seed", game.title, game.sides);
            return command.about(about).args([players, as_given]);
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
            Some(teams) => {
                Self { lists: teams.names.map(list).into(), swap: matches.get_flag("swap"), seats_as_given: true }
            }
            None => {
                Self { lists: vec![list("players")], swap: false, seats_as_given: matches.get_flag("seats_as_given") }
            }
        })
    }
}

pub enum Lineup {
    Teams { teams: Vec<Vec<Entrant>>, swap: bool, first_size_field: &'static str },
    Table { players: Vec<Entrant>, is_shuffled: bool },
}

impl Lineup {
    pub fn new<Own>(
        flags: &PlayerFlags,
        game_flags: &PerGame<Own>,
        earlier: Option<&Earlier>,
        context: &Context,
    ) -> anyhow::Result<Self> {
        let game = game_flags.game;
        let Some(about) = &game.about().teams else { return Self::table(flags, game, earlier, context) };
        let mut teams = Vec::new();
        for (side, (lists, name)) in flags.lists.iter().zip(about.names).enumerate() {
            let seats = earlier.map(|earlier| earlier.teams(about.first_size_field)[side]);
            let size = seats.filter(|_| !game_flags.is_given("size")).map_or(game_flags.team_size.into(), <[_]>::len);
            let players = match seats.filter(|_| lists.is_empty()) {
                Some(seats) => own_players(game, seats, context)?,
                None => team(game, lists, size, context)?,
            };
            if let Some(seats) = seats.filter(|seats| seats.len() != players.len()) {
                let (had, given) = (counted(seats.len(), "seat"), players.len());
                return Err(wrong_call(format!("the replay's {name} team has {had}, not {given}")));
            }
            teams.push(players);
        }
        if earlier.is_some() && flags.swap && teams[0].len() != teams[1].len() {
            return Err(wrong_call("the replay's teams differ in size, so they cannot --swap"));
        }
        tell_apart(teams.iter_mut().flatten());
        Ok(Self::Teams { teams, swap: flags.swap, first_size_field: about.first_size_field })
    }

    fn table(
        flags: &PlayerFlags,
        game: &dyn GameKind,
        earlier: Option<&Earlier>,
        context: &Context,
    ) -> anyhow::Result<Self> {
        let (Descriptor { title, sides, .. }, words) = (game.about(), flags.lists.concat());
        if let Some(earlier) = earlier.filter(|_| words.is_empty()) {
            return Ok(Self::Table { players: own_players(game, &earlier.replay.seats, context)?, is_shuffled: false });
        }
        if words.len() != *sides {
            let given = words.len();
            return Err(wrong_call(format!(
                "{title} needs exactly {sides} players, not {given}; one may be named twice"
            )));
        }
        let mut players: Vec<_> = words.iter().map(|word| context.entrant(game, word)).collect::<Result<_, _>>()?;
        tell_apart(&mut players);
        Ok(match earlier.filter(|_| !flags.seats_as_given) {
            // Shuffled as they were then, so that one who replaces another in the command gets that one's seat.
            Some(earlier) => Self::Table {
                players: earlier.seat_by_name(shuffle_seats(players, earlier.replay.seed)),
                is_shuffled: false,
            },
            None => Self::Table { players, is_shuffled: !flags.seats_as_given },
        })
    }

    pub fn games_a_seed(&self) -> u64 {
        if matches!(self, Self::Teams { swap: true, .. }) { 2 } else { 1 }
    }

    /// The side of each seat, in the game with this index.
    pub fn side_of(&self, index: u64, seat: Seat) -> u8 {
        match self {
            Self::Table { .. } => seat.0,
            Self::Teams { teams, .. } => (seat.index() >= teams[(index % self.games_a_seed()) as usize].len()).into(),
        }
    }

    /// The players of the game with this index, in seat order. Adds to `options` where one team ends.
    pub fn seat(&self, index: u64, seed: u64, options: &mut Map<String, Json>) -> Vec<Entrant> {
        match self {
            Self::Table { players, is_shuffled: true } => shuffle_seats(players.clone(), seed),
            Self::Table { players, .. } => players.clone(),
            Self::Teams { teams, first_size_field, .. } => {
                let first = (index % self.games_a_seed()) as usize;
                options.insert((*first_size_field).into(), teams[first].len().into());
                [&teams[first][..], &teams[1 - first][..]].concat()
            }
        }
    }
}

fn team(game: &dyn GameKind, lists: &[String], size: usize, context: &Context) -> anyhow::Result<Vec<Entrant>> {
    let mut players: Vec<Entrant> = Vec::new();
    for spelling in lists.iter().flat_map(|list| Spelling::split_list(list)) {
        let follows_command = players.last().is_some_and(|last| matches!(last.source, Source::Exec(_)));
        players.push(context.entrant(game, spelling).map_err(|error| match follows_command {
            true => wrong_call(format!("{error}. If it is part of the command before it, put its comma in quotes")),
            false => error,
        })?);
    }
    Ok(match &players[..] {
        [alone] => vec![alone.clone(); size],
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
