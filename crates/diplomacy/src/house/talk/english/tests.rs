use serde_json::json;
use tiltyard_game::{Game, Lineup};

use crate::action::{Action, MAX_MESSAGE_CHARS, Message};
use crate::house::talk::conversation;
use crate::house::talk::deal::{Deal, Support};
use crate::house::talk::speech;
use crate::power::Power::{self, Green, Yellow};
use crate::{Diplomacy, Options, View};

fn opening(options: &Options) -> View {
    let setup = Diplomacy::configure(options, &Lineup::new(Power::NAMES.map(String::from).into(), 0, 1_000)).unwrap();
    Diplomacy::start(&setup, 0).unwrap().0.view(Yellow.into())
}

fn say(view: &mut View, from: Power, text: &str) {
    let to = Some(if from == Green { Yellow } else { Green });
    let said = Message { year: 1, from, to, text: text.into(), promises: Vec::new() };
    view.messages = view.messages.iter().cloned().chain([said.into()]).collect();
}

/// The head of `sentences.txt` explains the labels.
fn labelled(view: &View, label: &str) -> Deal {
    let region = |id| view.map().find(id).ok();
    let terms = label.split(' ').map(|term| match (term.split_once('>'), term.split_once('!')) {
        (Some((target, to)), _) => {
            let support = Support { target: region(target).unwrap(), to: region(to) };
            Deal::supports(if view.units().of(Green).contains(support.target) { Yellow } else { Green }, support)
        }
        (_, Some((power, id))) => Deal::avoids(if power == "Green" { Green } else { Yellow }, region(id).unwrap()),
        _ if ["peace", "yes"].contains(&term) => Deal::peace(Green, Yellow),
        _ => {
            assert!(["none", "other", "no", "neither"].contains(&term), "{term}");
            Deal::NONE
        }
    });
    terms.fold(Deal::NONE, |deal, term| deal.and(term).unwrap())
}

/// Checks that Yellow could agree to nothing that Green did not offer. Of the sentences that make an offer or give an
/// answer, gives how many there are and those that it missed.
fn missed(sentences: &str) -> (usize, Vec<&str>) {
    let (mut meant, mut missed, mut wrong) = (0, Vec::new(), Vec::new());
    for (label, text) in sentences.lines().filter(|line| !line.starts_with('#')).filter_map(|it| it.split_once(" | ")) {
        let (mut view, is_answer) = (opening(&Options::default()), ["yes", "no", "neither"].contains(&label));
        if is_answer {
            say(&mut view, Yellow, "Peace this year?");
        }
        say(&mut view, Green, text);
        let (talk, offered) = (&conversation::talks(&view)[Green], labelled(&view, label));
        let taken = talk.struck.first().copied().or(talk.offer_by(Green));
        if taken.is_some_and(|deal| deal != offered) {
            wrong.push((text, taken));
        }
        if offered != Deal::NONE || label == "no" {
            meant += 1;
            let is_understood = if is_answer { !talk.has_open_offer() } else { taken.is_some() };
            missed.extend((!is_understood).then_some(text));
        }
    }
    assert_eq!(wrong, []);
    (meant, missed)
}

#[test]
fn it_reads_the_sentences_that_it_was_fitted_to() {
    assert_eq!(missed(include_str!("../../../../tests/data/sentences.txt")), (59, vec![]));
}

/// The docs give this figure.
#[test]
fn it_agrees_to_nothing_unoffered_in_sentences_that_it_was_not_fitted_to() {
    let (meant, missed) = missed(include_str!("../../../../tests/data/sentences-unseen.txt"));
    assert_eq!((meant - missed.len(), meant), (41, 61), "{missed:#?}");
}

#[test]
fn it_falls_into_no_trap() {
    assert_eq!(missed(include_str!("../../../../tests/data/sentences-traps.txt")).1, [""; 0]);
}

#[test]
fn one_strange_word_anywhere_undoes_an_offer_or_a_yes() {
    let sentences = include_str!("../../../../tests/data/sentences.txt").lines().filter_map(|it| it.split_once(" | "));
    for (label, text) in sentences {
        let words: Vec<_> = text.split(' ').collect();
        for (place, word) in (0..=words.len()).flat_map(|place| ["hardly", "unless", "Blue", "¿"].map(|it| (place, it)))
        {
            let label = if label == "yes" { "neither" } else { "none" };
            missed(&format!("{label} | {}", [&words[..place], &[word], &words[place..]].concat().join(" ")));
        }
    }
}

#[test]
fn a_later_message_can_change_or_end_a_deal() {
    let peace = (Yellow, "Peace?");
    for (messages, struck, open) in [
        (&[(Green, "Peace?"), (Green, "On second thoughts, let me see.")][..], "none", "none"),
        (&[peace, (Green, "Yes"), (Green, "The deal is off.")], "none", "none"),
        (&[peace, (Green, "Yes"), (Green, "I am coming for York.")], "none", "none"),
        (&[peace, (Green, "Yes"), (Green, "Thanks, my friend!")], "peace", "none"),
        (&[peace, (Green, "Yes, if you support me into Narva.")], "none", "peace GHE>NAR"),
        (&[peace, (Green, "No, but I'll support you into Narva.")], "none", "YOR>NAR"),
        (&[peace, (Green, "Don't attack me.")], "none", "spare"),
        (&[(Yellow, "Peace? Support me into Narva."), (Green, "Yes, I'll support you.")], "peace YOR>NAR", "none"),
        (&[(Yellow, "Peace? Support me into Narva."), (Green, "Yes to peace. OK.")], "none", "peace"),
        (&[(Green, "Yes")], "none", "none"),
    ] {
        let mut view = opening(&Options::default());
        messages.iter().for_each(|(from, text)| say(&mut view, *from, text));
        let talk = &conversation::talks(&view)[Green];
        let deal = |label| if label == "spare" { Deal::spares(Yellow) } else { labelled(&view, label) };
        let found = [talk.struck.first().copied(), talk.offer_by(Green)].map(|deal| deal.unwrap_or(Deal::NONE));
        assert_eq!(found, [deal(struck), deal(open)], "{messages:?}");
    }
}

#[test]
fn the_house_reads_its_own_words_whatever_the_regions_are_called() {
    let long = ["g", "y", "n"].map(|letter| letter.repeat(64));
    let long = [&*long[0], &long[1], &long[2]];
    for names in [["Ghent", "York", "Narva"], ["St. John's, East", "No", "Peace"], ["to", "🕊", "Red and Blue"], long]
    {
        let mut map = json!(Options::default().map).to_string();
        for (old, new) in ["Ghent", "York", "Narva"].iter().zip(names) {
            map = map.replace(old, new);
        }
        let start = opening(&Options { map: serde_json::from_str(&map).unwrap(), ..Options::default() });
        for label in ["peace", "peace GHE>NAR", "peace YOR>NAR", "peace GHE> YOR>NAR", "peace GHE>NAR YOR>"] {
            let (mut view, deal) = (start.clone(), labelled(&start, label));
            let Some(Action::Send { message, .. }) = speech::offer(&view, Green, deal) else { continue };
            say(&mut view, Yellow, &message);
            view.power = Green;
            let talk = &conversation::talks(&view)[Yellow];
            assert_eq!(talk.offer_by(Yellow), Some(deal), "{message}");
            let Action::Send { message, .. } = speech::acceptance(&view, Yellow, talk, deal) else { panic!() };
            say(&mut view, Green, &message);
            assert!(message.chars().count() <= MAX_MESSAGE_CHARS);
            assert_eq!(conversation::talks(&view)[Yellow].struck, [deal], "{message}");
        }
    }
}

#[test]
fn what_it_accepts_is_struck_as_it_said() {
    let sentences = include_str!("../../../../tests/data/sentences.txt").lines().filter_map(|it| it.split_once(" | "));
    for text in sentences.map(|(_, text)| text).chain(["I won't attack you", "Don't attack me"]) {
        let mut view = opening(&Options::default());
        say(&mut view, Green, text);
        let talk = &conversation::talks(&view)[Green];
        let Some(deal) = talk.offer_by(Green).map(|deal| deal.as_taken_by(Yellow, Green)) else { continue };
        let Action::Send { message, .. } = speech::acceptance(&view, Green, talk, deal) else { panic!() };
        say(&mut view, Yellow, &message);
        assert_eq!(conversation::talks(&view)[Green].struck, [deal], "{text}: {message}");
    }
}
