//! Making out what a message says.
//!
//! A wrong "Agreed" is worse than "I did not follow". So a message offers or accepts something only if every one of its
//! clauses is in `phrases.txt`, and together they make one deal that the board allows.

mod grammar;
#[cfg(test)]
mod tests;
mod words;

use self::grammar::{Found, Text};
use super::deal::{self, Deal, Support};
use crate::action::Message;
use crate::power::Power;
use crate::region::Region;
use crate::view::View;

/// What a private message was taken to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) enum Meaning {
    /// With the terms that it names, if any.
    Yes(Deal),
    No,
    Offer(Deal),
    Threat,
    /// It is understood, and asks for nothing.
    Chat,
    Unclear,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    No,
    Threat,
    Yes,
    Greeting,
    Chat,
    Peace,
    MyPeace,
    YourPeace,
    Likewise,
    WeAvoid,
    IAvoid,
    YouAvoid,
    AskSupport,
    GiveSupport,
    MyMove,
    YourMove,
    Unknown,
}

impl Sense {
    fn is_speakers_part(self) -> bool {
        use Sense::*;
        matches!(self, Peace | MyPeace | WeAvoid | IAvoid | GiveSupport | MyMove)
    }
}

/// The rule for each sense. Of two that fit the same words, the earlier is meant.
const SENSES: [(&str, Sense); 19] = [
    ("hedge", Sense::Unknown),
    ("no", Sense::No),
    ("threat", Sense::Threat),
    ("interjection", Sense::Yes),
    ("yes", Sense::Yes),
    ("greeting", Sense::Greeting),
    ("chat", Sense::Chat),
    ("peace", Sense::Peace),
    ("my_peace", Sense::MyPeace),
    ("your_peace", Sense::YourPeace),
    ("likewise", Sense::Likewise),
    ("we_avoid", Sense::WeAvoid),
    ("i_avoid", Sense::IAvoid),
    ("you_avoid", Sense::YouAvoid),
    ("ask_support", Sense::AskSupport),
    ("supported_move", Sense::AskSupport),
    ("give_support", Sense::GiveSupport),
    ("my_move", Sense::MyMove),
    ("your_move", Sense::YourMove),
];

/// `on_the_table` is the listener's offer, if one waits for an answer.
pub(in crate::house) fn understand(
    view: &View,
    text: &str,
    parties: [Power; 2],
    on_the_table: Option<Deal>,
) -> Meaning {
    let [speaker, listener] = parties;
    let clauses = clauses(&Text::new(text, view.map(), &parties));
    let reading = Reading { view, speaker, listener, on_the_table, clauses };
    let says = |sense| reading.all(sense).next().is_some();
    let invades = |found: Found| found.to.is_some_and(|to| deal::territory(view, listener).contains(to));
    if says(Sense::Threat) || reading.all(Sense::MyMove).any(invades) {
        return Meaning::Threat;
    }
    let deal = reading.deal().filter(|_| !says(Sense::Unknown));
    let opens_with_no = on_the_table.is_some() && reading.clauses.first().is_some_and(|&(sense, _)| sense == Sense::No);
    match (says(Sense::Yes), says(Sense::No), deal) {
        (true, true, _) | (_, false, None) => Meaning::Unclear,
        (true, false, Some(deal)) => Meaning::Yes(deal),
        (false, false, Some(Deal::NONE)) => Meaning::Chat,
        (false, false, Some(deal)) => Meaning::Offer(deal),
        // "No, but I can offer you peace."
        (false, true, Some(deal)) if deal != Deal::NONE && opens_with_no && reading.all(Sense::No).count() == 1 => {
            Meaning::Offer(deal)
        }
        (false, true, _) => Meaning::No,
    }
}

/// The power that `message` warns this seat against.
pub(in crate::house) fn accused(view: &View, message: &Message) -> Option<Power> {
    let parties = [message.from, view.power()];
    let text = Text::new(&message.text, view.map(), &parties);
    (0..text.len()).find_map(|start| text.longest("warning", start, |_| true)?.third)
}

fn clauses(text: &Text) -> Vec<(Sense, Found)> {
    let is_break = |place| text.has("link", place) || text.has("opener", place);
    let (mut clauses, mut place) = (Vec::<(Sense, Found)>::new(), 0);
    let mut follows_but = false;
    while place < text.len() {
        let fits = SENSES.iter().rev().filter_map(|&(rule, sense)| {
            // "Hi Blue let's talk" and "ok deal" need no comma.
            let runs_on = matches!(rule, "interjection" | "greeting" | "hedge");
            Some((sense, text.longest(rule, place, |end| runs_on || is_break(end))?))
        });
        place = if let Some((sense, found)) = fits.max_by_key(|(_, found)| found.end) {
            let follows_own_part = clauses.last().is_some_and(|(last, _)| last.is_speakers_part());
            let sense = match sense {
                // "Deal?" asks for a yes, and gives none.
                Sense::Yes if text.has("question", found.end) => Sense::Chat,
                Sense::Greeting | Sense::Chat | Sense::MyMove | Sense::YourMove if follows_but => Sense::Unknown,
                _ if follows_own_part && text.has("comma", place - 1) && is_subjectless(text, place) => Sense::Unknown,
                _ => sense,
            };
            clauses.push((sense, found));
            follows_but = false;
            found.end
        } else if let Some(link) = text.longest("link", place, |_| true) {
            follows_but |= text.has("contrast", place);
            link.end
        } else {
            clauses.push((Sense::Unknown, Found::default()));
            (place + 1..text.len()).find(|&place| is_break(place)).unwrap_or(text.len())
        };
    }
    clauses
}

/// A "please" makes it a request.
fn is_subjectless(text: &Text, place: usize) -> bool {
    text.has("subjectless", place) && !text.has("please", place)
}

struct Reading<'a> {
    view: &'a View,
    speaker: Power,
    listener: Power,
    on_the_table: Option<Deal>,
    clauses: Vec<(Sense, Found)>,
}

impl Reading<'_> {
    fn all(&self, wanted: Sense) -> impl Iterator<Item = Found> {
        self.clauses.iter().filter(move |(sense, _)| *sense == wanted).map(|&(_, found)| found)
    }

    /// The terms of all the clauses, unless they are at odds or something is left hanging.
    fn deal(&self) -> Option<Deal> {
        let (speaker, listener) = (self.speaker, self.listener);
        let mut deal = Deal::NONE;
        for &(sense, found) in &self.clauses {
            deal = deal.and(match sense {
                Sense::Peace => Deal::peace(speaker, listener),
                Sense::MyPeace => Deal::spares(speaker),
                Sense::YourPeace => Deal::spares(listener),
                Sense::Likewise if deal == Deal::spares(speaker) => Deal::spares(listener),
                Sense::Likewise => return None,
                Sense::WeAvoid => Deal::avoids(speaker, found.to?).and(Deal::avoids(listener, found.to?))?,
                Sense::IAvoid => Deal::avoids(speaker, found.to?),
                Sense::YouAvoid => Deal::avoids(listener, found.to?),
                Sense::AskSupport => self.support(listener, speaker, found, Sense::MyMove)?,
                Sense::GiveSupport => self.support(speaker, listener, found, Sense::YourMove)?,
                _ => Deal::NONE,
            })?;
        }
        let agrees = self.all(Sense::Yes).next().is_some();
        let whole = self.on_the_table.filter(|_| agrees).and_then(|offer| offer.and(deal)).unwrap_or(deal);
        let is_two_sided = whole.binds(speaker) && whole.binds(listener);
        let goal = |helper| whole[helper].supports.and_then(|support| support.to);
        let hangs = (goal(speaker).is_some() && goal(speaker) == goal(listener))
            || (!is_two_sided && self.clauses.iter().any(|(_, found)| found.is_condition))
            || self.all(Sense::YourMove).any(|found| found.to != goal(speaker))
            || self.all(Sense::MyMove).any(|found| [goal(speaker), whole[speaker].avoids].contains(&found.to));
        (!hangs).then_some(deal)
    }

    /// What the clause leaves out is taken from the one move of the `mover`'s that is spoken of, or from the offer.
    fn support(&self, helper: Power, mover: Power, found: Found, moves: Sense) -> Option<Deal> {
        let (map, armies) = (self.view.map(), self.view.units().of(mover));
        let stands = |region: &Region| armies.contains(*region);
        let mut from = found.from.or(found.at.filter(stands));
        let mut to = found.to.or(found.at.filter(|at| !stands(at)));
        let offered = self.on_the_table.and_then(|offer| offer[helper].supports);
        if !found.is_hold {
            let spoken_of = self.all(moves).map(|found| (found.from, found.to));
            let fits = |&(start, end): &(_, _)| is_compatible(from, start) && is_compatible(to, end);
            match spoken_of.filter(fits).collect::<Vec<_>>()[..] {
                [] => {}
                [(start, end)] => (from, to) = (from.or(start), end),
                _ => return None,
            }
        }
        let is_meant = |it: &Support| {
            is_compatible(from, Some(it.target))
                && if found.is_hold { it.to.is_none() } else { to.is_none() || to == it.to }
        };
        let support = offered
            .filter(is_meant)
            .or_else(|| Some(Support { target: from.or_else(|| (map.adjacent(to?) & armies).first())?, to }))?;
        let is_possible = stands(&support.target)
            && support.to.is_none_or(|to| !found.is_hold && map.adjacent(support.target).contains(to))
            && found.helper.is_none_or(|army| self.view.units().of(helper).contains(army));
        is_possible.then(|| Deal::supports(helper, support))
    }
}

fn is_compatible(one: Option<Region>, other: Option<Region>) -> bool {
    one.is_none() || other.is_none() || one == other
}
