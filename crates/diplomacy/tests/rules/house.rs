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

/// The benchmark plays 1,000 games; these are its first 10 in which the two are neighbours.
#[test]
fn two_diplomats_take_more_than_their_share_from_three_tacticians() {
    let options = Options { map: Map::named("wheel").unwrap(), ..Options::default() };
    let won: f64 =
        (0..5).chain(10..15).map(|seed| tables::share_of_a_pair("diplomat", "tactician", &options, seed)).sum();
    assert!(won > 4.0, "{won}");
}

/// Verifying a replay parses each move, so it also shows that the house made no illegal one.
#[test]
fn games_are_legal_and_depend_on_the_seed_alone() {
    let play = |seed| {
        let options = Options { promises: seed % 2 == 0, ..Options::default() };
        tables::play(["diplomat", "random", "greedy", "tactician", "strategist"], &options, seed)
    };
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
        "diplomat 3 1104a874",
        "strategist 2 2fcc1fc7",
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
        let game = properties::start(&Options { negotiation_rounds: 1, promises: true, ..Options::default() });
        let (mut diplomat, mut places) = (house::player("diplomat").unwrap(), game.places(SeatSet::only(Seat(1))));
        places[0].seed = seed;
        diplomat.join(&places, &mut Notes::default()).unwrap();
        Embassy { game, diplomat }
    }

    /// Plays a year in which Red says `words` to Blue and gives `orders`. Returns what Blue said and ordered.
    fn year(&mut self, words: Option<&str>, orders: Json) -> (Json, Json) {
        self.year_with(words.map(|words| json!({"action": "send", "recipient": 1, "message": words})), orders)
    }

    fn year_with(&mut self, speech: Option<Json>, orders: Json) -> (Json, Json) {
        let mut blue = Vec::new();
        for _ in 0..10 {
            let Turn { seat, id, view } = &self.game.turns()[0];
            let wire = match (seat.0, view.phase(), &speech) {
                (1, ..) => {
                    let turn = Turn { seat: *seat, id: *id, view: serde_json::from_value(json!(view)).unwrap() };
                    let action = self.diplomat.answer(&[&turn], &mut Notes::default()).unwrap().remove(0).unwrap();
                    blue.push(Diplomacy::wire(view, &action));
                    blue.last().unwrap().clone()
                }
                (0, Phase::Orders, _) => json!({"action": "orders", "orders": orders}),
                (_, Phase::Orders, _) => json!({"action": "orders", "orders": []}),
                (0, _, Some(speech)) => speech.clone(),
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
            "Agreed: I will move from Bremen to Nantes with your support, and I will not attack you.",
        ),
        (
            "Would you support my army in Ravenna?",
            "Agreed: I will support your army in Ravenna, and I will not attack you.",
        ),
        ("Please stay out of Marsh", "Agreed: I will stay out of Marsh."),
        ("Please stay out of Nantes", "No. You offer nothing for it."),
        ("I'll support you from Bern into Bremen", "No. I would gain nothing by it."),
        ("Stay out of Nantes or I will attack you.", "No. I make no deals under threat."),
        ("I don't want peace. I am coming for Bremen.", "No. I make no deals under threat."),
        ("Peace, unless you move.", "Sorry, I did not follow that."),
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
fn the_diplomat_accuses_nobody_of_breaking_what_they_never_said() {
    for words in ["I don't want peace. I am coming for Bremen.", "Would you support my army in Ravenna?"] {
        let mut embassy = Embassy::new(0);
        embassy.year(Some(words), json!([{"unit": "RAV", "type": "move", "to": "BRE"}]));
        assert_ne!(embassy.year(None, json!([])).0["action"], "broadcast", "{words}");
    }
}

#[test]
fn the_diplomat_makes_formal_promises_and_answers_those_that_come_without_english() {
    let peace = json!({"kind": "peace"});
    let (said, _) =
        Embassy::new(0).year(Some("Peace? Support Ravenna to hold, and let's stay out of Marsh."), json!([]));
    assert_eq!(
        said["promises"],
        json!([peace, {"kind": "stay_out", "region": "MAR"}, {"kind": "support", "target": "RAV"}])
    );

    let offer = json!({"action": "send", "recipient": 1, "message": "La paix ?", "promises": [peace]});
    let (said, _) = Embassy::new(0).year_with(Some(offer), json!([]));
    assert_eq!(said["message"], "I go by your promises alone: peace between us this year.");
    assert_eq!(said["promises"], json!([peace]));
}

#[test]
fn the_diplomat_goes_by_the_verdict_on_a_promise_that_was_part_of_no_deal() {
    let answer_after = |to| {
        let mut embassy = Embassy::new(0);
        let promise =
            json!({"action": "broadcast", "message": "-", "promises": [{"kind": "stay_out", "region": "NAP"}]});
        embassy.year_with(Some(promise), json!([{"unit": "RHO", "type": "move", "to": to}]));
        embassy.year(Some("Peace?"), json!([])).0["message"].take()
    };
    assert_eq!(answer_after("NAP"), "No. I remember what your word was worth.");
    assert_eq!(answer_after("RAV"), "Agreed: peace between us this year.");
}

#[test]
fn house_players_understand_each_other_and_keep_most_of_their_formal_promises() {
    let options = Options { map: Map::named("wheel").unwrap(), promises: true, ..Options::default() };
    let replay = tables::play(["diplomat", "strategist", "diplomat", "diplomat", "strategist"], &options, 0);
    let events = play_back::<Diplomacy>(&replay, |_| ()).unwrap().into_events();
    let told: Vec<_> = events.iter().filter_map(|seen| seen.text.as_deref()).flat_map(str::lines).collect();
    let count = |words: &str| told.iter().filter(|line| line.contains(words)).count();
    assert_eq!(count("did not follow"), 0);
    assert!(count("Blue keeps its promise") > 0 && count("Red keeps its promise") > 0);
    assert!(count("keeps its promise") > 4 * count("breaks its promise"));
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
