//! How JavaScript bots play Diplomacy, and the situations that a bot's check puts them in.

use std::time::Duration;

use tiltyard_game::Game;
use tiltyard_game::script::{Scripted, Trial};

use crate::ENGINE_JS;
use crate::action::{Action, MAX_MESSAGE_CHARS};
use crate::game::{Diplomacy, MAX_MISSED_ORDERS};
use crate::order::Orders;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::promise::Promise;
use crate::setup::{Options, Setup};
use crate::table::Phase;
use crate::view::View;

impl Scripted for Diplomacy {
    const DEADLINE: Duration = Duration::from_secs(10);
    const INHERITED_LIBRARIES: &'static [(&'static str, &'static str)] = &[("DiplomacyEngine", ENGINE_JS)];

    fn rehearsal(options: &Options) -> (Options, usize) {
        (Options { years: 3, ..options.clone() }, Power::COUNT)
    }

    fn trials(options: &Options) -> Vec<Trial<Diplomacy>> {
        let setup = Setup {
            rules: options.rules,
            names: Power::ALL.map(|power| power.name().to_lowercase()),
            years: 1,
            negotiation_rounds: 1,
            promises: options.promises,
            turn_deadline_ms: Self::DEADLINE.as_millis() as u64,
            seat_deadlines_ms: None,
            map: options.map.clone(),
        };
        let opening = Position::opening(&setup.map);
        let mut conquest = opening;
        conquest.owners.give(Power::Red, opening.owners.of(Power::Blue));
        conquest.units.give(Power::Red, opening.units.of(Power::Blue));
        conquest.units.clear(opening.units.of(Power::Green));
        let long = Setup { years: u32::from(MAX_MISSED_ORDERS) + 1, ..setup.clone() };
        vec![
            Trial { name: "messages and broadcasts", runs: views(&setup, opening, chatter) },
            Trial { name: "an eliminated power, and one with no armies", runs: views(&setup, conquest, idle) },
            Trial { name: "civil disorder, and the last year", runs: views(&long, opening, red_is_absent) },
        ]
    }
}

/// The views that each power gets on its turns, in a game that `script` plays.
fn views(setup: &Setup, position: Position, script: fn(&View) -> Option<Action>) -> Vec<Vec<View>> {
    let (mut game, _) = Diplomacy::from_position(setup, position);
    let mut views = ByPower::<Vec<View>>::default();
    while let Some(power) = game.power_to_act() {
        let view = game.view(power.into());
        game.step(&[(power.into(), script(&view))]);
        views[power].push(view);
    }
    views.0.into_iter().filter(|run| !run.is_empty()).collect()
}

fn idle(view: &View) -> Option<Action> {
    Some(if view.phase() == Phase::Orders { Action::Orders(Orders::default()) } else { Action::Pass })
}

fn red_is_absent(view: &View) -> Option<Action> {
    idle(view).filter(|_| view.power() != Power::Red)
}

fn chatter(view: &View) -> Option<Action> {
    let promises = Vec::from_iter(view.has_promises().then_some(Promise::Peace));
    match (view.phase(), view.power()) {
        (Phase::Negotiation, Power::Red) => {
            Some(Action::Broadcast { message: "Who wants \"peace\"?\n".into(), promises })
        }
        (Phase::Negotiation, Power::Blue) => Some(Action::send(Power::Green, "🕊".repeat(MAX_MESSAGE_CHARS))),
        _ => idle(view),
    }
}
