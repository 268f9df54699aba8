//! Deals in plain sentences: saying them, and making out what others say.

use super::deal::Deal;
use crate::action::Message;
use crate::power::Power;
use crate::region::{Region, RegionSet};
use crate::view::View;

const YES: &[&str] =
    &["yes", "agreed", "agree", "accept", "accepted", "deal", "ok", "okay", "sure", "gladly", "sounds good"];
/// These refuse only at the start of a message: "no attacks this year?" is an offer.
const NO_AT_THE_START: &[&str] = &["no", "nope", "never", "sorry", "not"];
const NO: &[&str] = &[
    "refuse",
    "decline",
    "reject",
    "no deal",
    "no peace",
    "no truce",
    "no thanks",
    "not agree",
    "not accept",
    "not support",
    "not help",
    "not sure",
    "not interested",
];
const PEACE: &[&str] = &[
    "peace",
    "truce",
    "ceasefire",
    "pact",
    "ally",
    "allies",
    "alliance",
    "aggression",
    "not attack",
    "no attacks",
    "work together",
    "team up",
];
const SUPPORT: &[&str] = &["support", "supports", "supporting", "help", "back"];

/// What a message was taken to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) struct Meaning {
    /// Whether it says yes or no.
    pub(in crate::house) answer: Option<bool>,
    pub(in crate::house) deal: Option<Deal>,
}

pub(in crate::house) fn understand(view: &View, message: &Message, other: Power) -> Meaning {
    let words = Words::new(&message.text);
    let refuses = words.has(NO) || (words.starts_with(NO_AT_THE_START) && !words.starts_with(PEACE));
    let agrees = words.starts_with(YES) || (words.has(YES) && !message.text.contains('?'));
    let parties = view.units().of(view.power()) | view.units().of(other);
    let support = words.has(SUPPORT).then(|| supported_move(view, &words, message.from, parties)).flatten();
    Meaning {
        answer: (refuses || agrees).then_some(!refuses),
        deal: support.or_else(|| words.has(PEACE).then_some(Deal::Peace)),
    }
}

/// "From A to B" for an army of either party, or else just "into B" for an army of the speaker's.
fn supported_move(view: &View, words: &Words, speaker: Power, parties: RegionSet) -> Option<Deal> {
    let map = view.map();
    let mut named: Vec<(usize, Region)> = (map.regions().iter())
        .flat_map(|region| {
            [map.id(region), map.name(region)].map(|spelling| Some((words.last_place_of(spelling)?, region)))
        })
        .flatten()
        .collect();
    named.sort();
    let mut pairs = named.windows(2).rev().map(|pair| (pair[0].1, pair[1].1));
    let (unit, to) =
        pairs.find(|&(unit, to)| parties.contains(unit) && map.adjacent(unit).contains(to)).or_else(|| {
            let &(_, to) = named.last()?;
            Some(((map.adjacent(to) & view.units().of(speaker)).first()?, to))
        })?;
    Some(Deal::Support { unit, to })
}

/// A text in lower case, with one space around each word and nothing else between them.
struct Words(String);

impl Words {
    fn new(text: &str) -> Words {
        let text = text.to_lowercase().replace('’', "'").replace("n't", " not").replace("cannot", "can not");
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Words(format!(" {} ", words.join(" ")))
    }

    fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.places_of(phrase).next().is_some())
    }

    fn starts_with(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.places_of(phrase).next() == Some(1))
    }

    fn last_place_of(&self, spelling: &str) -> Option<usize> {
        self.places_of(Some(Words::new(spelling).0.trim()).filter(|phrase| !phrase.is_empty())?).last()
    }

    fn places_of(&self, phrase: &str) -> impl Iterator<Item = usize> {
        let is_whole = move |&at: &usize| self.0[..at].ends_with(' ') && self.0[at + phrase.len()..].starts_with(' ');
        self.0.match_indices(phrase).map(|(at, _)| at).filter(is_whole)
    }
}

pub(in crate::house) fn offer(view: &View, other: Power, deal: Deal) -> String {
    match deal {
        Deal::Peace => format!("Peace this year, {other}? I will stay out of your regions if you stay out of mine."),
        Deal::Support { unit, to } => {
            format!("Will you support my move {}? You will have peace from me in return.", route(view, unit, to))
        }
    }
}

pub(in crate::house) fn acceptance(view: &View, deal: Deal) -> String {
    match deal {
        Deal::Peace => "Agreed: peace between us this year.".to_owned(),
        Deal::Support { unit, to } if view.units().of(view.power()).contains(unit) => {
            format!("Agreed: I will move {} with your support.", route(view, unit, to))
        }
        Deal::Support { unit, to } => format!("Agreed: I will support your move {}.", route(view, unit, to)),
    }
}

/// Why a deal is turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) enum Objection {
    Distrust,
    AboutToWin,
    Ahead,
    Hemmed,
    OutOfReach,
    AgainstMyInterest,
    NothingToGain,
}

pub(in crate::house) fn refusal(objection: Objection) -> &'static str {
    match objection {
        Objection::Distrust => "No. I remember what your word was worth.",
        Objection::AboutToWin => "No. You are too close to winning.",
        Objection::Ahead => "No. You are ahead of me already.",
        Objection::Hemmed => "No. I would have nowhere left to go.",
        Objection::OutOfReach => "No. I have no army free for that.",
        Objection::AgainstMyInterest => "No. I have other plans for that region.",
        Objection::NothingToGain => "No. I would gain nothing by it.",
    }
}

pub(in crate::house) const PUZZLEMENT: &str =
    "Sorry, I did not follow that. Offer me peace, or ask me to support your move from one region to another.";

/// A broken promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) enum Breach {
    Attacked(Region),
    WithheldSupport(Region),
}

pub(in crate::house) fn accusation(view: &View, culprit: Power, breach: Breach) -> String {
    let deed = match breach {
        Breach::Attacked(region) => format!("promised me peace, then attacked {}", view.map().name(region)),
        Breach::WithheldSupport(region) => {
            format!("promised me support into {}, and gave none", view.map().name(region))
        }
    };
    format!("Last year {culprit} {deed}. Do not trust {culprit}.")
}

/// The power that `message` warns against, in the words of an [`accusation`].
pub(in crate::house) fn accused(message: &Message) -> Option<Power> {
    let words = Words::new(&message.text);
    message.from.others().find(|power| words.has(&[&format!("not trust {}", power.name().to_lowercase())]))
}

fn route(view: &View, unit: Region, to: Region) -> String {
    format!("from {} to {}", view.map().name(unit), view.map().name(to))
}
