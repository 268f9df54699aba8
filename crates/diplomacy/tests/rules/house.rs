use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Map, Options, Phase, house};
use tiltyard_game::{Described, Game, HouseCode, Match, Notes, Player, Seat, SeatSet, Turn, play_back, text};

use crate::{properties, tables};

/// The benchmark plays 1,000 games; these are its first 200.
#[test]
fn a_tactician_takes_at_least_45_percent_of_the_wins_among_greedy_players() {
    let share = tables::share_among("tactician", "greedy", &Options::default(), 200);
    assert!(share >= 0.45, "{share}");
}

#[test]
fn greedy_is_far_better_than_random() {
    assert!(tables::share_among("greedy", "random", &Options::default(), 50) > 0.8);
}

/// Verifying a replay parses each move, so it also shows that the house made no illegal one.
#[test]
fn games_are_legal_and_depend_on_the_seed_alone() {
    let play =
        |seed| tables::play(["diplomat", "random", "greedy", "tactician", "strategist"], &Options::default(), seed);
    for seed in 0..5 {
        assert!(play_back::<Diplomacy>(&play(seed), |_| ()).is_ok());
    }
    assert_eq!(play(1), play(1));
    assert_ne!(play(1).steps, play(2).steps);
}

/// Stored results belong to a version, so a player that comes to play differently needs a new one, and a new sum here.
#[test]
fn each_version_plays_as_it_always_has() {
    let sum = |name| {
        let games = ["ring", "wheel"].map(|map| {
            let options = Options { map: Map::named(map).unwrap(), ..Options::default() };
            tables::play([name; 5], &options, 1).steps
        });
        text::sha256(json!(games).to_string())[..8].to_owned()
    };
    let players = Diplomacy::DESCRIPTOR.house_players.iter().map(|player| {
        let HouseCode::BuiltIn { version } = player.code else { panic!("{} is a script", player.id) };
        format!("{} {version} {}", player.id, sum(player.id))
    });
    let released = [
        "random 1 e4723088",
        "greedy 1 b2263f1d",
        "tactician 1 64668e27",
        "diplomat 2 fb83b92f",
        "strategist 1 dd2da858",
        "still 1 1be11c24",
    ];
    assert_eq!(players.collect::<Vec<_>>(), released);
}

/// A diplomat plays Blue from the JSON of its view alone, and the test plays everyone else.
struct Embassy {
    game: Match<Diplomacy>,
    diplomat: Box<dyn Player<Diplomacy>>,
}

impl Embassy {
    fn new(seed: u64) -> Embassy {
        let game = properties::start(&Options { negotiation_rounds: 1, ..Options::default() });
        let (mut diplomat, mut places) = (house::player("diplomat").unwrap(), game.places(SeatSet::only(Seat(1))));
        places[0].seed = seed;
        diplomat.join(&places, &mut Notes::default()).unwrap();
        Embassy { game, diplomat }
    }

    /// Plays a year in which Red says `words` to Blue and gives `orders`. Returns what Blue said and ordered.
    fn year(&mut self, words: Option<&str>, orders: Json) -> (Json, Json) {
        let mut blue = Vec::new();
        for _ in 0..10 {
            let Turn { seat, id, view } = &self.game.turns()[0];
            let wire = match (seat.0, view.phase(), words) {
                (1, ..) => {
                    let turn = Turn { seat: *seat, id: *id, view: serde_json::from_value(json!(view)).unwrap() };
                    let action = self.diplomat.answer(&[&turn], &mut Notes::default()).unwrap().remove(0).unwrap();
                    blue.push(Diplomacy::wire(view, &action));
                    blue.last().unwrap().clone()
                }
                (0, Phase::Orders, _) => json!({"action": "orders", "orders": orders}),
                (_, Phase::Orders, _) => json!({"action": "orders", "orders": []}),
                (0, _, Some(words)) => json!({"action": "send", "recipient": 1, "message": words}),
                _ => json!({"action": "pass"}),
            };
            properties::play(&mut self.game, Some(&wire));
        }
        (blue[0].take(), blue[1]["orders"].take())
    }
}

#[test]
fn the_diplomat_answers_plain_sentences() {
    let table = [
        ("Peace this year?", "Agreed: peace between us this year."),
        ("let's not attack each other", "Agreed: peace"),
        ("No attacks this year, OK?", "Agreed: peace"),
        ("Nice to meet you. Can you support my move from Ravenna to Naples?", "No. I have no army free for that."),
        ("Help me into NAP", "No. I have no army free for that."),
        ("please support RAV -> BRE", "No. I have other plans for that region."),
        (
            "I'll support your move from Bremen to Nantes",
            "Agreed: I will move from Bremen to Nantes with your support.",
        ),
        ("¿Qué tal? İstanbul 🕊", "Sorry, I did not follow that."),
    ];
    for (words, expected) in table {
        let (said, _) = Embassy::new(0).year(Some(words), json!([]));
        assert!(said["recipient"] == 0 && said["message"].as_str().unwrap().starts_with(expected), "{words}: {said}");
    }
    let (said, _) = Embassy::new(0).year(Some("I won't support you. No peace."), json!([]));
    assert_ne!(said["recipient"], 0, "a refusal is no offer");
}

#[test]
fn the_diplomat_remembers_who_kept_their_word() {
    let answer_after = |orders: Json, words| {
        let mut embassy = Embassy::new(0);
        embassy.year(Some("Peace?"), orders);
        embassy.year(words, json!([])).0
    };
    let stab = json!([{"unit": "RAV", "type": "move", "to": "BRE"}]);
    assert_eq!(answer_after(json!([]), Some("Peace?"))["message"], "Agreed: peace between us this year.");
    assert_eq!(answer_after(stab.clone(), Some("Peace?"))["message"], "No. I remember what your word was worth.");
    let accusation = "Last year Red promised me peace, then attacked Bremen. Do not trust Red.";
    assert_eq!(answer_after(stab, None), json!({"action": "broadcast", "message": accusation}));
}

#[test]
fn diplomats_mostly_give_the_support_that_they_promise_and_sometimes_betray() {
    let (mut promised, mut given, mut accusations) = (0, 0, 0);
    for seed in 0..12 {
        let replay = tables::play(["diplomat"; 5], &Options::default(), seed);
        let events = play_back::<Diplomacy>(&replay, |_| ()).unwrap().into_events();
        let says = |payload: &Json, words| payload["text"].as_str().is_some_and(|text| text.contains(words));
        accusations += events.iter().filter(|seen| says(&seen.payload, "Do not trust")).count();
        for promise in events.iter().map(|seen| &seen.payload).filter(|payload| says(payload, "I will support")) {
            let year =
                events.iter().find(|seen| seen.event == "adjudication" && seen.payload["year"] == promise["year"]);
            let results = year.unwrap().payload["results"].as_array().unwrap();
            let helps = |helper: &Json, helped: &Json| {
                helper["seat"] == promise["from"]
                    && helped["seat"] == promise["to"]
                    && helper["order"]["target"] == helped["order"]["unit"]
            };
            promised += 1;
            given += usize::from(results.iter().any(|helper| results.iter().any(|helped| helps(helper, helped))));
        }
    }
    assert!(promised > 10 && given * 2 > promised && accusations > 0, "{promised} {given} {accusations}");
}
