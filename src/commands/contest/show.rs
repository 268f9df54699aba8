//! Contests on the terminal.

use serde_json::{Map, json};
use tiltyard_contest::{About, Contest, Overview, Row, Standings, Status, Time};
use tiltyard_game::Json;
use tiltyard_game::text::{counted, printable, shorten};
use tiltyard_tournament::Grid;

use super::Desk;
use crate::output::table;

const LOGGED_ACTIONS: usize = 10;
const PROBLEM_CHARS: usize = 100;

pub fn list(desk: &Desk) -> anyhow::Result<()> {
    let contests = Contest::all(&desk.store)?;
    let row = |it: &About| vec![it.id.clone(), it.title.clone(), it.game.clone(), it.entrants.to_string(), stage(it)];
    match (desk.json, contests.is_empty()) {
        (true, _) => say!("{}", json!({"contests": contests})),
        (false, true) => say!("There are no contests. `tiltyard contest create ID` makes one."),
        (false, false) => {
            say!("{}", table(&["Contest", "Title", "Game", "Entrants", "Status"], contests.iter().map(row)))
        }
    }
    Ok(())
}

pub fn contest(contest: &Contest, desk: &Desk) -> anyhow::Result<()> {
    let (about, standings) = (contest.about(), contest.standings(&desk.store)?);
    let overview = contest.overview(&desk.store, &desk.origin)?;
    if desk.json {
        let fields = |part: Json| part.as_object().cloned().unwrap_or_default();
        say!(
            "{}",
            json!(
                [json!(about), json!(standings), json!(overview)].into_iter().flat_map(fields).collect::<Map<_, _>>()
            )
        );
        return Ok(());
    }
    say!("{}: {}, {}, {}.", about.title, contest.game.about().title, counted(about.entrants, "entrant"), stage(&about));
    say!("{}/contests/{}", desk.origin, about.id);
    show_standings(&standings);
    show_troubles(&overview, &standings);
    let log =
        overview.log.iter().take(LOGGED_ACTIONS).map(|it| vec![Time(it.at / 1000 * 1000).to_string(), it.what.clone()]);
    say!("\n{}", table(&["When", "What the organiser did"], log));
    Ok(())
}

fn stage(about: &About) -> String {
    match (about.status, about.closes_at) {
        (Status::Upcoming, _) => format!("opens at {}", about.opens_at),
        (Status::Open, Some(time)) => format!("open until {time}"),
        (Status::Open, None) => "open".into(),
        (Status::Final, _) => "closed, with its final still to finish".into(),
        (Status::Over, _) => "over".into(),
    }
}

fn show_standings(Standings { standings, is_final, games, .. }: &Standings) {
    if standings.is_empty() {
        return say!("\nNobody has a result yet.");
    }
    let row = |Row { standing: row, place, version, .. }: &Row| {
        let level = if row.level_with_next { Grid::LEVEL } else { "" };
        vec![
            format!("{} {level}", place.map_or("-".into(), |place| place.to_string())),
            row.name.clone(),
            version.map_or("house".into(), |version| version.to_string()),
            format!("{:.0}", row.rating),
            format!("{:.0} to {:.0}", row.low, row.high),
            format!("{}-{}-{}", row.wins, row.draws, row.losses),
            row.faults.to_string(),
        ]
    };
    say!("\n{}, from {}:", if *is_final { "The final" } else { "The ladder" }, counted(*games, "game"));
    say!(
        "{}",
        table(&["Place", "Name", "Version", "Rating", "95% interval", "W-D-L", "Faults"], standings.iter().map(row))
    );
    if standings.iter().any(|row| row.standing.level_with_next) {
        say!("{} These games cannot tell this player apart from the next.", Grid::LEVEL);
    }
}

fn show_troubles(Overview { entries, invitations, .. }: &Overview, standings: &Standings) {
    let entered = entries.iter().filter_map(|entrant| {
        let trouble = match (&entrant.problem, entrant.fault.as_ref().zip(entrant.fault_game)) {
            _ if entrant.removed => "is removed".into(),
            (Some(problem), _) => format!("version {} did not pass: {problem}", entrant.versions),
            (_, Some((fault, game))) => format!("had a fault in game {game}: {fault}"),
            _ if entrant.versions == 0 => "has uploaded nothing".into(),
            _ if standings.unrated.contains(&entrant.name) => "has no result yet".into(),
            _ => return None,
        };
        Some(vec![entrant.name.clone(), shorten(trouble.lines().next()?, PROBLEM_CHARS).into_owned()])
    });
    let absent =
        invitations.iter().filter(|it| !it.used).map(|it| vec![it.name.clone(), "has not used the invitation".into()]);
    let rows: Vec<_> = entered.chain(absent).collect();
    if !rows.is_empty() {
        say!("\n{}", table(&["Entrant", "Needs a look"], rows));
    }
}

pub fn audit(contest: &Contest, desk: &Desk) -> anyhow::Result<()> {
    let pairs = contest.audit(&desk.store)?;
    if desk.json {
        say!("{}", json!({"pairs": pairs}));
        return Ok(());
    }
    for pair in &pairs {
        let [first, second] = pair.names.each_ref().map(|name| printable(name));
        say!("{first} and {second}\n  {}", pair.evidence);
        pair.games.iter().for_each(|game| say!("  {}/contests/{}/games/{game}", desk.origin, contest.id()));
    }
    match pairs.len() {
        0 => say!("No pair of entrants looks suspicious."),
        _ => say!("\nThis is evidence, not proof. `tiltyard contest remove` takes an entrant out."),
    }
    Ok(())
}
