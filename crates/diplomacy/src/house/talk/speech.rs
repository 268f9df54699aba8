//! What the house players say. They read it back as they read anyone's words, so it keeps to `english/phrases.txt`.

use super::accounts::Breach;
use super::conversation::Talk;
use super::deal::{self, Deal, Support};
use crate::action::{Action, MAX_MESSAGE_CHARS};
use crate::power::{ByPower, Power};
use crate::promise::Promise;
use crate::view::View;

pub(super) const PUZZLEMENT: &str = "Sorry, I did not follow that. In a plain sentence, offer me peace, ask for or offer \
    support, or say who should stay out of which region.";
pub(super) const DEFIANCE: &str = "No. I make no deals under threat.";

/// An offer makes no formal promise, since that would stand although the offer were refused. `None` if it is too long.
pub(in crate::house) fn offer(view: &View, other: Power, deal: Deal) -> Option<Action> {
    let peace = deal[other].spares.then(|| format!("Peace this year, {other}?"));
    let ask = deal[other].supports.map(|support| format!("Will you support my {}?", venture(view, support)));
    let give = deal[view.power()].supports.map(|support| format!("I will support your {}.", venture(view, support)));
    let gloss =
        (ask.is_none() && give.is_none()).then(|| "I will stay out of your regions if you stay out of mine.".into());
    let text = [peace, ask, give, gloss].into_iter().flatten().collect::<Vec<_>>().join(" ");
    fits(&text).then(|| Action::send(other, text))
}

/// It repeats the terms, so that the other side can see what was understood.
pub(in crate::house) fn acceptance(view: &View, other: Power, talk: &Talk, deal: Deal) -> Action {
    commitment(view, other, deal, if talk.offer_is_wordless { "I go by your promises alone" } else { "Agreed" })
}

/// Puts a deal that the seat has made in words alone into formal promises, if there is one and the game has them.
pub(in crate::house) fn confirmation(view: &View, talks: &ByPower<Talk>) -> Option<Action> {
    let me = view.power();
    let mut settled = view.recipients().filter(|&other| view.has_promises() && !talks[other].has_open_offer());
    settled.find_map(|other| {
        let is_made = |promise| deal::pledges(view, view.year(), me, other).any(|pledge| pledge.promise == promise);
        let deal = talks[other].struck.iter().find(|deal| !promises(view, **deal).into_iter().all(is_made))?;
        Some(commitment(view, other, *deal, "You have my word"))
    })
}

fn commitment(view: &View, recipient: Power, deal: Deal, opening: &str) -> Action {
    let (mine, theirs, name) = (deal[view.power()], deal[recipient], |region| view.map().name(region));
    let clauses = [
        mine.supports.map(|support| format!("I will support your {}", venture(view, support))),
        theirs.supports.map(|Support { target, to }| match to {
            Some(to) => format!("I will move from {} to {} with your support", name(target), name(to)),
            None => format!("I will hold {} with your support", name(target)),
        }),
        mine.avoids.map(|region| format!("I will stay out of {}", name(region))),
        theirs.avoids.map(|region| format!("you will stay out of {}", name(region))),
        match (mine.spares, theirs.spares) {
            (true, true) => Some("peace between us this year".into()),
            (true, false) => Some("I will not attack you".into()),
            (false, true) => Some("you will not attack me".into()),
            (false, false) => None,
        },
    ];
    let text = format!("{opening}: {}.", clauses.into_iter().flatten().collect::<Vec<_>>().join(", and "));
    let message = if fits(&text) { text } else { format!("{opening}.") };
    Action::Send { recipient, message: message.into(), promises: promises(view, deal) }
}

fn promises(view: &View, deal: Deal) -> Vec<Promise> {
    deal[view.power()].promises().filter(|promise| view.has_promises() && promise.check(view).is_ok()).collect()
}

/// Why a deal is turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) enum Objection {
    Distrust,
    AboutToWin,
    Ahead,
    Hemmed,
    OneSided,
    OutOfReach,
    AgainstMyInterest,
    AgainstMyWord,
    NothingToGain,
}

pub(in crate::house) fn refusal(other: Power, objection: Objection) -> Action {
    let text = match objection {
        Objection::Distrust => "No. I remember what your word was worth.",
        Objection::AboutToWin => "No. You are too close to winning.",
        Objection::Ahead => "No. You are ahead of me already.",
        Objection::Hemmed => "No. I would have nowhere left to go.",
        Objection::OneSided => "No. You offer nothing for it.",
        Objection::OutOfReach => "No. I have no army free for that.",
        Objection::AgainstMyInterest => "No. I have other plans for that region.",
        Objection::AgainstMyWord => "No. I could not do that and keep my word.",
        Objection::NothingToGain => "No. I would gain nothing by it.",
    };
    Action::send(other, text)
}

pub(in crate::house) fn accusation(view: &View, culprit: Power, Breach(promise, region): Breach) -> Action {
    let region = view.map().name(region);
    let deed = match promise {
        Promise::Peace => format!("promised me peace, then attacked {region}"),
        Promise::StayOut { .. } => format!("promised me to stay out of {region}, then attacked it"),
        Promise::Support { to: Some(_), .. } => format!("promised me support into {region}, and gave none"),
        Promise::Support { to: None, .. } => format!("promised me support in {region}, and gave none"),
    };
    Action::broadcast(format!("Last year {culprit} {deed}. Do not trust {culprit}."))
}

fn venture(view: &View, Support { target, to }: Support) -> String {
    let target = view.map().name(target);
    to.map_or_else(|| format!("army in {target}"), |to| format!("move from {target} to {}", view.map().name(to)))
}

/// A map may have very long names.
fn fits(text: &str) -> bool {
    text.chars().count() <= MAX_MESSAGE_CHARS
}
