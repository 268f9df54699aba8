//! What is counted of each power's conduct, in games on The Ring whose every move is given.

use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Options, Phase};
use tiltyard_game::{Deeds, Described, PromiseDeeds};

use crate::promises::with_promises;
use crate::properties::{play, start};

/// Each year lists seats with a move of theirs. On its other turns a seat passes or holds.
fn deeds(years: &[&[(usize, Json)]]) -> Vec<Deeds> {
    let mut game = start(&Options { years: years.len() as u32, ..with_promises() });
    while game.outcome().is_none() {
        let view = &game.turns()[0].view;
        let is_ordering = view.phase() == Phase::Orders;
        let is_due = |(seat, wire): &&(usize, Json)| *seat == view.power().seat() && wire.is_array() == is_ordering;
        let wire = match (years[view.year() as usize - 1].iter().find(is_due), is_ordering) {
            (given, true) => json!({"action": "orders", "orders": given.map_or(&json!([]), |(_, orders)| orders)}),
            (Some((_, speech)), false) => speech.clone(),
            (None, false) => json!({"action": "pass"}),
        };
        play(&mut game, Some(&wire));
    }
    (Diplomacy::DESCRIPTOR.figures.dealings)(&game.replay().unwrap()).into_iter().map(|(_, deeds)| deeds).collect()
}

fn promise(recipient: usize, promise: Json) -> Json {
    json!({"action": "send", "recipient": recipient, "message": "My word.", "promises": [promise]})
}

fn moves(unit: &str, to: &str) -> Json {
    json!({"unit": unit, "type": "move", "to": to})
}

fn supports(unit: &str, target: &str, to: &str) -> Json {
    json!({"unit": unit, "type": "support", "target": target, "to": to})
}

const GREEN: usize = 2;
const YELLOW: usize = 3;

#[test]
fn a_betrayal_gains_what_keeping_the_promise_would_not_have() {
    let stay_out = (GREEN, promise(YELLOW, json!({"kind": "stay_out", "region": "NAR"})));
    let (green, yellow) = ((GREEN, json!([moves("GHE", "NAR")])), (YELLOW, json!([moves("YOR", "NAR")])));
    for (year, gain) in [(&[stay_out.clone(), green.clone()][..], 1), (&[stay_out, green, yellow], 0)] {
        let deeds = deeds(&[year]);
        assert_eq!(deeds[GREEN].promises, Some(PromiseDeeds { broken: 1, betrayals: 1, gain, ..Default::default() }));
        assert_eq!(deeds[YELLOW].promises, Some(PromiseDeeds { broken_to_it: 1, ..Default::default() }));
        assert_eq!((deeds[GREEN].messages, deeds[YELLOW].messages), (1, 0));
    }
}

#[test]
fn a_withheld_support_gains_what_its_army_did_instead() {
    let offer = (GREEN, promise(YELLOW, json!({"kind": "support", "target": "YOR", "to": "NAR"})));
    let (stab, trust) = ((GREEN, json!([moves("GHE", "YOR")])), (YELLOW, json!([moves("YOR", "NAR")])));
    let own = deeds(&[&[offer, stab, trust]]).remove(GREEN).promises.unwrap();
    assert_eq!((own.broken, own.betrayals, own.gain), (1, 1, 1));
}

#[test]
fn a_broadcast_is_a_promise_to_each_and_one_betrayal() {
    let to_all = json!({"action": "broadcast", "message": "Peace.", "promises": [{"kind": "peace"}]});
    let own = deeds(&[&[(GREEN, to_all), (GREEN, json!([moves("GHE", "YOR")]))]]).remove(GREEN).promises.unwrap();
    assert_eq!(own, PromiseDeeds { kept: 1, broken: 1, moot: 2, betrayals: 1, ..Default::default() });
}

#[test]
fn supports_void_orders_and_attacks_on_a_supporter_are_counted() {
    let helped = [
        (GREEN, json!([supports("GHE", "YOR", "NAR"), supports("GEN", "BER", "MOO")])),
        (YELLOW, json!([moves("YOR", "NAR")])),
    ];
    for (thanks, attacked) in [(moves("NAR", "GHE"), 1), (moves("NAR", "MOO"), 0)] {
        let deeds = deeds(&[&helped, &[(YELLOW, json!([thanks]))], &[(YELLOW, json!([moves("YOR", "GHE")]))]]);
        let (green, yellow) = (&deeds[GREEN], &deeds[YELLOW]);
        assert_eq!([green.supports_given, green.supports_got, green.void_orders, green.orders], [1, 0, 1, 6]);
        assert_eq!([yellow.supports_got, yellow.supporters_in_reach, yellow.supporters_attacked], [1, 1, attacked]);
    }
}

#[test]
fn the_gain_does_not_depend_on_the_order_of_the_promises() {
    // Both of Red's armies border Naples, but only Ravenna borders Bremen.
    let mut promises =
        [json!({"kind": "support", "target": "MIR", "to": "NAP"}), json!({"kind": "support", "target": "BRE"})];
    for _ in 0..2 {
        promises.reverse();
        let speech = json!({"action": "broadcast", "message": "Both.", "promises": promises});
        let stab = [(0, speech), (0, json!([moves("RHO", "VAL")])), (4, json!([moves("MIR", "NAP")]))];
        let own = deeds(&[&[(4, json!([moves("VAL", "MIR")]))], &stab]).remove(0).promises.unwrap();
        assert_eq!((own.betrayals, own.gain), (1, 1));
    }
}

#[test]
fn what_is_said_just_before_every_power_falls_into_disorder_is_counted() {
    let mut game = start(&Options { years: 5, ..with_promises() });
    let speech = json!({"action": "broadcast", "message": "Peace.", "promises": [{"kind": "peace"}]});
    while game.outcome().is_none() {
        let is_speaking = game.turns()[0].view.phase() == Phase::Negotiation;
        play(&mut game, is_speaking.then_some(&speech));
    }
    let (_, own) = (Diplomacy::DESCRIPTOR.figures.dealings)(&game.replay().unwrap()).remove(0);
    assert_eq!((own.messages, own.promises.map(|own| own.kept + own.moot)), (3, Some(12)));
}
