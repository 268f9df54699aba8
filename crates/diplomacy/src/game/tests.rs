//! Tables for all that follows movement: centres, builds, disbands, elimination, endings and missed turns.

use serde_json::{Value as Json, json};
use tiltyard_game::{Game, Lineup, Status};

use super::Diplomacy;
use crate::map::Map;
use crate::position::Position;
use crate::power::Power;
use crate::region::Holdings;
use crate::setup::Options;

/// Regions by seat, as in `"RHO RAV | BRE"`.
fn holdings(notation: &str) -> Holdings {
    let map = Map::named("old-ring").unwrap();
    let lists = notation.split('|').zip(Power::ALL);
    lists
        .flat_map(|(ids, power)| ids.split_whitespace().map(move |id| (id, power)))
        .map(|(id, power)| (map.find(id).unwrap(), power))
        .collect()
}

const HOMES: &str = "RHO RAV | BRE BER | GEN GHE | YOR YPR | VIE VAL";

struct Bench {
    game: Diplomacy,
    events: Vec<(&'static str, Json)>,
}

impl Bench {
    fn new(units: &str, owners: &str, years: u32) -> Bench {
        let lineup = Lineup::new(["a", "b", "c", "d", "e"].map(String::from).into(), 0, 1);
        let setup = Diplomacy::configure(
            &Options { years, map: Map::named("old-ring").unwrap(), ..Options::default() },
            &lineup,
        )
        .unwrap();
        let (game, _) = Diplomacy::from_position(&setup, Position { units: holdings(units), owners: holdings(owners) });
        Bench { game, events: Vec::new() }
    }

    fn step(&mut self, wire: Option<Json>) {
        let seat = self.game.power_to_act().unwrap().into();
        let action = wire.map(|wire| Diplomacy::parse(&self.game.view(seat), &wire).unwrap());
        let events = self.game.step(&[(seat, action)]);
        self.events.extend(events.iter().map(|event| self.game.announce(event)));
    }

    /// Plays a year of `moves` such as `"RHO-NAP RAV+RHO-NAP"`, which the `absent` powers miss. Returns who had turns.
    fn year(&mut self, moves: &str, absent: &[Power]) -> String {
        let (year, mut turns) = (self.game.table.year, String::new());
        while let Some(turn) = self.game.table.turn.filter(|_| self.game.table.year == year) {
            assert_eq!(turn.number as usize, turns.len() + 1);
            turns += &turn.power.name()[..1];
            let own = self.game.table.map().ids(self.game.table.position.units.of(turn.power));
            let orders = moves.split_whitespace().filter(|order| own.contains(&&order[..3])).map(|order| {
                match order.split(['+', '-']).collect::<Vec<_>>()[..] {
                    [unit, target, to] => json!({"unit": unit, "type": "support", "target": target, "to": to}),
                    [unit, to] => json!({"unit": unit, "type": "move", "to": to}),
                    _ => panic!("bad notation: {order}"),
                }
            });
            let wire = match turn.phase {
                crate::Phase::Orders => json!({"action": "orders", "orders": orders.collect::<Json>()}),
                _ => json!({"action": "pass"}),
            };
            self.step(Some(wire).filter(|_| !absent.contains(&turn.power)));
        }
        turns
    }

    fn payloads(&self, name: &str) -> Vec<&Json> {
        self.events.iter().filter(|(event, _)| *event == name).map(|(_, payload)| payload).collect()
    }

    fn result(&self) -> Json {
        let Status::Over(outcome) = self.game.status() else { panic!("the game goes on") };
        assert_eq!(self.events.last(), Some(&("game_end", outcome.result.clone())));
        let ranks: Vec<_> = outcome.placings.iter().map(|placing| placing.rank).collect();
        json!([outcome.reason, outcome.result["winners"], ranks])
    }
}

#[test]
fn centres_builds_and_disbands() {
    // What it shows; armies, owners and moves; then armies and owners a year later.
    let table = [
        (
            "a capture builds on the vacated home",
            "RHO RAV|BRE",
            "RHO RAV|BRE",
            "RHO-NAP",
            "RHO RAV NAP|BRE",
            "RHO RAV NAP|BRE",
        ),
        ("a vacated centre keeps its owner", "NAP|BRE", "NAP|BRE", "NAP-MAR", "MAR|BRE", "NAP|BRE"),
        ("a bounce takes nothing", "RHO|MAR", "RHO|BRE", "RHO-NAP MAR-NAP", "RHO|MAR", "RHO|BRE"),
        ("builds go in map order", "MAR|BRE", "RHO RAV|BRE", "", "MAR RHO|BRE", "RHO RAV|BRE"),
        ("no room, no build", "RHO RAV|BRE", "RHO RAV NAP|BRE", "", "RHO RAV|BRE", "RHO RAV NAP|BRE"),
        ("no build on a lost home", "RAV|BRE", "RAV NAP|RHO", "BRE-MAR", "RAV|MAR", "RAV NAP|RHO"),
        ("no build on a foreign home", "MAR|NAN", "BRE BER|NAN", "", "MAR|NAN", "BRE BER|NAN"),
        ("no build on a home taken this year", "RAV|NAP", "RHO RAV NIC|NAP", "NAP-RHO", "RAV|RHO", "RAV NIC|RHO NAP"),
        (
            "a dislodged army is rebuilt at once",
            "MAR|BRE NAN",
            "RHO|BRE NAN",
            "BRE-MAR NAN+BRE-MAR",
            "RHO|MAR NAN",
            "RHO|BRE NAN",
        ),
        ("the farthest army disbands", "RHO MAR MOO|BRE", "RHO RAV|BRE", "", "RHO MAR|BRE", "RHO RAV|BRE"),
        ("distance is to any owned centre", "RHO MAR MOO|BRE", "RHO NAR|BRE", "", "RHO MOO|BRE", "RHO NAR|BRE"),
        ("map order breaks a tie", "MAR MIR|BRE", "NAP|BRE", "", "MIR|BRE", "NAP|BRE"),
        ("two disband", "MAR MOO MES|BRE", "NAP|BRE", "", "MAR|BRE", "NAP|BRE"),
        ("a loss is paid for in the same year", "MAR MOO|BRE", "RHO RAV|BRE", "BRE-RAV", "MAR|RAV BRE", "RHO|RAV BRE"),
        ("elimination removes every army", "MAR MOO|BRE|GEN", "RAV|BRE|GEN", "BRE-RAV", "|RAV BRE|GEN", "|RAV BRE|GEN"),
        ("taking a centre saves a power", "MAR|BRE", "RAV|BRE", "BRE-RAV MAR-NAN", "NAN|RAV BRE", "NAN|RAV BRE"),
    ];
    for (name, units, owners, moves, units_after, owners_after) in table {
        let mut bench = Bench::new(units, owners, 10);
        bench.year(moves, &[]);
        let expected = Position { units: holdings(units_after), owners: holdings(owners_after) };
        assert_eq!(bench.game.table.position, expected, "{name}");
    }
}

#[test]
fn endings_and_ranks() {
    let seven = "RHO RAV NAP NAN NAR NIC VAL";
    let table = [
        ("MIR|BRE", "RHO RAV NAP NAN NAR VIE VAL|BRE".into(), "MIR-NIC", 10, json!(["majority", [0], [1, 2, 3, 3, 3]])),
        ("RAV|MAR", "RHO RAV|BRE".into(), "RAV-BRE", 10, json!(["last_standing", [0], [1, 2, 2, 2, 2]])),
        ("RAV|MAR", format!("{seven}|BRE"), "RAV-BRE", 10, json!(["last_standing", [0], [1, 2, 2, 2, 2]])),
        ("RAV|BER", format!("{seven}|BRE BER"), "RAV-BRE", 1, json!(["majority", [0], [1, 2, 3, 3, 3]])),
        (HOMES, HOMES.into(), "", 1, json!(["years", [0, 1, 2, 3, 4], [1, 1, 1, 1, 1]])),
        (HOMES, HOMES.into(), "BER-NAN", 1, json!(["years", [1], [2, 1, 2, 2, 2]])),
        // Armies do not separate winners, but they do separate the others.
        (
            "RHO|BRE BER|GEN|MES|VIE",
            "RHO NAP|BRE BER|GEN|YOR|VIE".into(),
            "",
            1,
            json!(["years", [0, 1], [1, 1, 3, 3, 3]]),
        ),
        (
            "RHO|BRE BER|GEN|YOR|VIE",
            "RHO NAP NIC|BRE BER|GEN NAR|YOR|VIE".into(),
            "",
            1,
            json!(["years", [0], [1, 2, 3, 4, 4]]),
        ),
    ];
    for (units, owners, moves, years, expected) in table {
        let mut bench = Bench::new(units, &owners, years);
        bench.year(moves, &[]);
        assert_eq!(bench.result(), expected, "{units} owning {owners}");
    }
    let mut bench = Bench::new("RAV|BRE", &format!("{seven}|BRE"), 10);
    bench.year("", &[]);
    assert!(matches!(bench.game.status(), Status::Waiting(_)), "half of the centres is not enough");
}

#[test]
fn headlines_say_who_won_and_why() {
    let table = [
        ("RAV|MAR", "RHO RAV|BRE", "RAV-BRE", "Red (a) wins in year 1 as the last power standing."),
        ("|BRE", "RHO RAV NAP NAN NAR NIC VAL VIE|BRE", "", "Red (a) wins in year 1 with 8 of the 14 centres."),
        (HOMES, HOMES, "BER-NAN", "Blue (b) wins with the most centres, 3, after 1 year."),
        (HOMES, HOMES, "BER-NAN RHO-NAP", "Red (a) and Blue (b) share the win with 3 centres each after 1 year."),
    ];
    for (units, owners, moves, expected) in table {
        let mut bench = Bench::new(units, owners, 1);
        bench.year(moves, &[]);
        assert_eq!(bench.game.headline(), expected);
    }
}

#[test]
fn each_round_goes_once_through_those_who_have_a_turn() {
    assert_eq!(Bench::new(HOMES, HOMES, 10).year("", &[]), "RBGYVRBGYVRBGYV");
    let mut bench = Bench::new("|BRE||YOR|VIE", "NAP|BRE||YOR|VIE", 10);
    for _ in 0..4 {
        assert_eq!(bench.year("", &[]), "RBYVRBYVBYV", "Red has no armies, and Green is eliminated");
    }
    assert_eq!(bench.payloads("orders_open").len(), 4);
    assert!(bench.payloads("timeout_private").is_empty() && bench.payloads("civil_disorder").is_empty());
}

#[test]
fn an_eliminated_power_is_announced_once_and_cannot_be_written_to() {
    let mut bench = Bench::new("RAV|MAR|GEN", "RAV|BRE|GEN", 10);
    bench.year("RAV-BRE", &[]);
    bench.year("", &[]);
    assert_eq!(bench.payloads("power_eliminated"), [&json!({"year": 1, "seat": 1, "power": "Blue"})]);
    let view = bench.game.view(Power::Red.into());
    assert_eq!(Diplomacy::legal_actions(&view)[0]["recipients"], json!([2]));
    let refusal = Diplomacy::parse(&view, &json!({"action": "send", "recipient": 1, "message": "hi"})).unwrap_err();
    assert_eq!(refusal.0, "recipient 1 (Blue) is eliminated; you may write to 2 (Green)");
}

#[test]
fn only_accepted_orders_reset_the_count_of_misses() {
    let mut bench = Bench::new(HOMES, HOMES, 10);
    for absent in [&[Power::Red][..], &[Power::Red], &[], &[Power::Red], &[Power::Red]] {
        bench.year("", absent);
    }
    assert!(bench.payloads("civil_disorder").is_empty());
    // Speaking does not count as being there for orders.
    (0..10).for_each(|_| bench.step(Some(json!({"action": "pass"}))));
    bench.step(None);
    assert_eq!(bench.payloads("timeout_private").iter().map(|p| &p["missed"]).collect::<Vec<_>>(), [1, 2, 1, 2, 3]);
    assert!(bench.payloads("civil_disorder").is_empty(), "not until all have submitted");
    (0..4).for_each(|_| bench.step(Some(json!({"action": "orders", "orders": []}))));
    assert_eq!(bench.payloads("civil_disorder"), [&json!({"year": 6, "seat": 0})]);
    assert_eq!(bench.year("RHO-NAP", &[]), "BGYVBGYVBGYV");
}

#[test]
fn a_power_in_civil_disorder_still_builds_and_wins() {
    let mut bench = Bench::new("MAR RHO|BRE NAN", "RHO RAV NAP|BRE NAN", 5);
    bench.game.table.civil_disorder[Power::Red] = true;
    bench.year("", &[]);
    assert_eq!(bench.payloads("centres_update")[0]["builds"], json!({"0": ["RAV"]}));
    (0..4).for_each(|_| drop(bench.year("", &[])));
    assert_eq!(bench.result(), json!(["years", [0], [1, 2, 3, 3, 3]]));
}

#[test]
fn a_game_that_everyone_abandons_runs_to_its_end() {
    let mut bench = Bench::new(HOMES, HOMES, 10);
    (0..3).for_each(|_| drop(bench.year("", &Power::ALL)));
    assert_eq!(bench.result(), json!(["years", [0, 1, 2, 3, 4], [1, 1, 1, 1, 1]]));
    assert_eq!((bench.payloads("adjudication").len(), bench.payloads("timeout").len()), (10, 30));
}
