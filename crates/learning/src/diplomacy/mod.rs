//! Diplomacy for learners. An action is a choice of order for each region, which counts where the power has an army.

mod boards;
mod observation;
mod perspective;
mod symmetry;

use std::sync::Arc;

pub use perspective::Perspective;
use tiltyard_diplomacy::{Action, Diplomacy, Map, Options, Orders, Phase, Power, View};
use tiltyard_game::{Game, Illegal, Json, Lineup, Outcome, Seat, SetupError};

use crate::encoding::{Encoding, Shape, Tallies};

#[derive(Clone)]
pub struct DiplomacyEncoding(Arc<Numbering>);

struct Numbering {
    map: Map,
    perspectives: [Perspective; Power::COUNT],
    /// How many orders each region has, which is the same in every perspective.
    choices: Vec<u16>,
}

impl DiplomacyEncoding {
    pub fn of(map: &Map) -> Self {
        let perspectives = Perspective::all(map);
        let choices = perspectives[0].orders.iter().map(|orders| orders.len() as u16).collect();
        Self(Arc::new(Numbering { map: map.clone(), perspectives, choices }))
    }

    pub fn map(&self) -> &Map {
        &self.0.map
    }

    pub fn perspective(&self, power: Power) -> &Perspective {
        &self.0.perspectives[power.seat()]
    }
}

impl Encoding for DiplomacyEncoding {
    type Game = Diplomacy;

    const REWARDS: &'static [&'static str] = &["win", "centre"];

    fn open(options: &Options, lineup: &Lineup) -> Result<Diplomacy, SetupError> {
        Ok(Diplomacy::start(&Diplomacy::configure(options, lineup)?, lineup.seed)?.0)
    }

    fn seen_in(view: View) -> Result<(Diplomacy, Seat), SetupError> {
        let seat = view.power().into();
        Ok((Diplomacy::seen_in(view)?, seat))
    }

    fn new(game: &Diplomacy) -> Self {
        Self::of(game.view(Seat(0)).map())
    }

    fn renewed(&self, _: &Diplomacy) -> Self {
        self.clone()
    }

    fn footprint(options: &Options, seats: usize) -> u64 {
        let turns = u64::from(options.years) * u64::from(options.negotiation_rounds + 1) * seats as u64;
        4096 + 2 * turns * size_of::<(Seat, Option<Action>)>() as u64
    }

    fn features(&self) -> Vec<String> {
        observation::names(self.map())
    }

    fn shape(&self) -> Shape<'_> {
        Shape { features: observation::length(self.0.choices.len()), choices: &self.0.choices }
    }

    fn round(game: &Diplomacy) -> u64 {
        game.year().into()
    }

    fn is_out(game: &Diplomacy, seat: Seat) -> bool {
        game.owners().of(Power::ALL[seat.index()]).is_empty()
    }

    /// The winners share the win equally.
    fn tallies(game: &Diplomacy, outcome: Option<&Outcome>, seat: Seat) -> Tallies {
        let winners = outcome.map(Outcome::winners).filter(|winners| winners.contains(seat));
        let centres = game.owners().of(Power::ALL[seat.index()]).len();
        [winners.map_or(0.0, |winners| 1.0 / winners.len() as f32), centres as f32, 0.0, 0.0]
    }

    fn observe(&self, game: &Diplomacy, seat: Seat, observation: &mut [f32], mask: &mut [i8]) {
        let view = &game.view(seat);
        observation::write(self.perspective(view.power()), view, observation);
        observation::write_mask(self.perspective(view.power()), view, mask);
    }

    /// Choices say nothing, so in negotiation they are a pass.
    fn action(&self, game: &Diplomacy, seat: Seat, choices: &[u16]) -> Action {
        let view = game.view(seat);
        match view.phase() {
            Phase::Negotiation => Action::Pass,
            Phase::Orders | Phase::Over => {
                Action::Orders(self.perspective(view.power()).chosen(view.units().of(view.power()), choices))
            }
        }
    }

    fn choices(&self, view: &View, wire: &Json) -> Result<Vec<u16>, Illegal> {
        let orders = Orders::read(view.map(), view.units(), Some(view.power()), &wire["orders"]);
        Ok(self.perspective(view.power()).choices(&orders.map_err(|error| Illegal(error.to_string()))?))
    }
}
