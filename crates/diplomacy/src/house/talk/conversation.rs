//! Where this year's talks stand, read afresh from the messages on each turn.

use super::deal::{self, Deal, Support};
use super::english::{self, Meaning};
use super::speech;
use crate::action::Message;
use crate::house::search::Terms;
use crate::power::{ByPower, Power};
use crate::promise::Promise;
use crate::view::View;

/// This year's private conversation with one power.
#[derive(Clone, Debug, Default)]
pub(in crate::house) struct Talk {
    pub(in crate::house) struck: Vec<Deal>,
    /// The offer that waits for an answer, and who made it.
    open: Option<(Power, Deal)>,
    /// Whether that offer is in formal promises alone, since the words beside them made no sense.
    pub(super) offer_is_wordless: bool,
    /// Whether this seat has written to this power.
    pub(in crate::house) written_to: bool,
    /// Whether the power has written to this seat.
    pub(in crate::house) has_written: bool,
    /// Whether this seat has made the power an offer, whatever came of it.
    pub(in crate::house) offered_to: bool,
    /// What to say to the power's last message, if that was a threat or made no sense.
    retort: Option<&'static str>,
}

impl Talk {
    pub(in crate::house) fn offer_by(&self, power: Power) -> Option<Deal> {
        self.open.filter(|&(by, _)| by == power).map(|(_, deal)| deal)
    }

    pub(in crate::house) fn has_open_offer(&self) -> bool {
        self.open.is_some()
    }

    /// Only at the last chance to speak, so that chatter cannot crowd out a seat's own offers.
    pub(in crate::house) fn retort(&self, view: &View) -> Option<&'static str> {
        self.retort.filter(|_| view.round() == Some(view.negotiation_rounds()))
    }

    fn hear(&mut self, [speaker, listener]: [Power; 2], meaning: Meaning) {
        let offered = self.offer_by(listener);
        match meaning {
            Meaning::Yes(Deal::NONE) if offered.is_none() => {}
            Meaning::Chat => {}
            Meaning::No if self.open.is_some() => self.open = None,
            Meaning::No | Meaning::Threat => (self.open, self.struck) = (None, Vec::new()),
            // It may have taken the speaker's own offer back.
            Meaning::Unclear => self.open = offered.map(|deal| (listener, deal)),
            Meaning::Yes(said) | Meaning::Offer(said) => {
                let says_yes = meaning == Meaning::Yes(said);
                if let Some(deal) = offered.and_then(|offer| meeting(offer, said, says_yes, [speaker, listener])) {
                    self.struck.push(deal);
                    self.open = None;
                } else if !self.struck.iter().any(|&deal| deal.and(said) == Some(deal)) {
                    // "Yes, if you also stay out of Narva" adds to the offer.
                    let adds = |offer: &Deal| says_yes && offer.and(said) != Some(*offer);
                    self.open = Some((speaker, offered.filter(adds).and_then(|it| it.and(said)).unwrap_or(said)));
                }
            }
        }
    }
}

/// The deal that is struck if the listener's `offer` is answered with the terms `said`. Neither side is held to more
/// than it has said itself or said yes to.
fn meeting(offer: Deal, said: Deal, says_yes: bool, [speaker, listener]: [Power; 2]) -> Option<Deal> {
    let both = offer.and(said)?;
    let asks_no_more = both.with(speaker, |part| part.spares = offer[speaker].spares) == offer;
    let repeats = |power| said.without_peace()[power] == offer.without_peace()[power];
    if says_yes {
        (asks_no_more && (said == Deal::NONE || repeats(speaker))).then_some(both)
    } else {
        let deal = both.with(speaker, |part| part.spares = said[speaker].spares);
        (asks_no_more && said.binds(speaker) && repeats(speaker) && repeats(listener)).then_some(deal)
    }
}

pub(in crate::house) fn talks(view: &View) -> ByPower<Talk> {
    let mut talks = ByPower::<Talk>::default();
    for message in view.messages().iter().filter(|message| message.year == view.year()) {
        let Some(to) = message.to else { continue };
        let is_mine = message.from == view.power();
        let (talk, parties) = (&mut talks[if is_mine { to } else { message.from }], [message.from, to]);
        let words = match &*message.text {
            speech::PUZZLEMENT => Meaning::Chat,
            text => english::understand(view, text, parties, talk.offer_by(to)),
        };
        let meaning = match (words, promised(view, message, to)) {
            (Meaning::Offer(said), promised) => Meaning::Offer(said.and(promised).unwrap_or(said)),
            (Meaning::Chat | Meaning::Unclear, promised) if promised != Deal::NONE => Meaning::Offer(promised),
            _ => words,
        };
        talk.hear(parties, meaning);
        if meaning != Meaning::Chat {
            talk.offer_is_wordless = words == Meaning::Unclear;
        }
        talk.written_to |= is_mine;
        talk.has_written |= !is_mine;
        talk.offered_to |= talk.offer_by(view.power()).is_some();
        talk.retort = match meaning {
            Meaning::Unclear if !is_mine => Some(speech::PUZZLEMENT),
            Meaning::Threat if !is_mine => Some(speech::DEFIANCE),
            _ => None,
        };
    }
    talks
}

/// As much of a message's formal promises as a deal has room for. The seat counts on the rest all the same.
fn promised(view: &View, message: &Message, listener: Power) -> Deal {
    let parts = message.promises.iter().map(|pledge| match pledge.promise {
        Promise::Peace => Deal::spares(message.from),
        Promise::StayOut { region } => Deal::avoids(message.from, region),
        Promise::Support { target, to } if view.units().of(listener).contains(target) => {
            Deal::supports(message.from, Support { target, to })
        }
        Promise::Support { .. } => Deal::NONE,
    });
    parts.fold(Deal::NONE, |deal, part| deal.and(part).unwrap_or(deal))
}

/// All that the seat has agreed to this year.
pub(in crate::house) fn obligations(view: &View, talks: &ByPower<Talk>) -> Terms {
    let mut terms = Terms::default();
    for partner in view.power().others() {
        deal::oblige(view, &mut terms, view.power(), partner, &talks[partner].struck);
    }
    terms
}

/// Whether `other` has a turn left this year in which to answer.
pub(in crate::house) fn can_answer(view: &View, other: Power) -> bool {
    !view.in_civil_disorder(other) && (view.round() != Some(view.negotiation_rounds()) || other > view.power())
}
