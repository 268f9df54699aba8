//! Matching words against the rules of `phrases.txt`, whose head explains how they are written.

use std::collections::HashMap;
use std::iter::Peekable;
use std::str::SplitWhitespace;
use std::sync::{Arc, LazyLock};

use super::words;
use crate::map::Map;
use crate::power::Power;
use crate::region::Region;

static RULES: LazyLock<Rules> = LazyLock::new(|| read_rules(include_str!("phrases.txt")));

type Rules = HashMap<String, Arc<Pattern>>;

enum Pattern {
    Word(String),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Rule(Arc<Pattern>),
    /// As many times as it fits. None is given back, so that no text takes long to match.
    Repeated(Arc<Pattern>),
    Region(fn(&mut Found) -> &mut Option<Region>),
    Speaker,
    Listener,
    ThirdPower,
    Mark(fn(&mut Found) -> &mut bool),
}

/// How far a match has come, and what it has picked up.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    pub end: usize,
    pub from: Option<Region>,
    pub to: Option<Region>,
    pub at: Option<Region>,
    pub helper: Option<Region>,
    pub third: Option<Power>,
    pub is_hold: bool,
    pub is_condition: bool,
}

/// A message from one power to another, ready to be matched.
pub(super) struct Text<'a> {
    words: Vec<String>,
    /// Where the filler that starts at each word ends.
    fillers: Vec<Option<usize>>,
    /// Each region whose id or name starts at each word, and where that ends.
    regions: Vec<Vec<(Region, usize)>>,
    parties: &'a [Power; 2],
}

impl<'a> Text<'a> {
    /// `parties` are the speaker and the listener.
    pub fn new(text: &str, map: &Map, parties: &'a [Power; 2]) -> Text<'a> {
        let words = words::split(&format!("{text};"));
        let mut regions = vec![Vec::new(); words.len()];
        for region in map.regions() {
            for spelling in [map.id(region), map.name(region)].map(words::split).iter().filter(|it| !it.is_empty()) {
                let starts = (0..words.len()).filter(|&start| words[start..].starts_with(spelling));
                starts.for_each(|start| regions[start].push((region, start + spelling.len())));
            }
        }
        let mut text = Text { words, fillers: Vec::new(), regions, parties };
        text.fillers = (0..text.len()).map(|start| Some(text.longest("filler", start, |_| true)?.end)).collect();
        text
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn has(&self, rule: &str, start: usize) -> bool {
        self.longest(rule, start, |_| true).is_some()
    }

    /// The longest match of `rule` from `start` that `may_end` where it does.
    pub fn longest(&self, rule: &str, start: usize, may_end: impl Fn(usize) -> bool) -> Option<Found> {
        self.furthest(&RULES[rule], Found { end: start, ..Found::default() }, may_end)
    }

    fn furthest(&self, pattern: &Pattern, from: Found, may_end: impl Fn(usize) -> bool) -> Option<Found> {
        let mut best: Option<Found> = None;
        self.each(pattern, from, &mut |found| {
            if found.end > best.unwrap_or(from).end && may_end(found.end) {
                best = Some(found);
            }
        });
        best
    }

    /// Calls `then` with each way in which `pattern` carries on from `found`.
    fn each(&self, pattern: &Pattern, mut found: Found, then: &mut dyn FnMut(Found)) {
        let [speaker, listener] = *self.parties;
        let start = found.end;
        let past = |fits: &dyn Fn(&String) -> bool| {
            self.places(start).find(|&place| self.words.get(place).is_some_and(fits)).map(|place| place + 1)
        };
        let past_name = |power: Power| past(&|word| word.eq_ignore_ascii_case(power.name()));
        match pattern {
            Pattern::Word(wanted) => {
                past(&|word| word == wanted).into_iter().for_each(|end| then(Found { end, ..found }))
            }
            Pattern::Speaker => past_name(speaker).into_iter().for_each(|end| then(Found { end, ..found })),
            Pattern::Listener => past_name(listener).into_iter().for_each(|end| then(Found { end, ..found })),
            Pattern::ThirdPower => {
                for third in speaker.others().filter(|&power| power != listener) {
                    past_name(third).into_iter().for_each(|end| then(Found { end, third: Some(third), ..found }));
                }
            }
            Pattern::Sequence(parts) => self.in_order(parts, found, then),
            Pattern::Choice(choices) => choices.iter().for_each(|choice| self.each(choice, found, then)),
            Pattern::Rule(rule) => self.each(rule, found, then),
            Pattern::Repeated(rule) => {
                while let Some(further) = self.furthest(rule, found, |_| true) {
                    found = further;
                }
                then(found);
            }
            Pattern::Region(slot) => {
                for &(region, end) in self.places(found.end).filter_map(|place| self.regions.get(place)).flatten() {
                    let mut found = Found { end, ..found };
                    if *slot(&mut found).get_or_insert(region) == region {
                        then(found);
                    }
                }
            }
            Pattern::Mark(mark) => {
                *mark(&mut found) = true;
                then(found);
            }
        }
    }

    fn in_order(&self, parts: &[Pattern], found: Found, then: &mut dyn FnMut(Found)) {
        match parts {
            [] => then(found),
            [first, rest @ ..] => self.each(first, found, &mut |found| self.in_order(rest, found, then)),
        }
    }

    /// `place`, and the place after each of the fillers that follow one another from there.
    fn places(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| *self.fillers.get(place)?)
    }
}

fn read_rules(source: &str) -> Rules {
    let lines: Vec<_> = source.lines().filter(|line| !line.starts_with('#')).collect();
    let source = ["(", ")", "[", "]", "|"].iter().fold(lines.join("\n"), |all, it| all.replace(it, &format!(" {it} ")));
    let mut rules = Rules::new();
    for rule in source.replace("\n ", " ").lines().filter(|line| !line.is_empty()) {
        let (name, body) = rule.split_once(" = ").expect("a rule has a name");
        let pattern = Pattern::Choice(read_choices(&mut body.split_whitespace().peekable(), None, &rules));
        rules.insert(name.to_owned(), pattern.into());
    }
    rules
}

fn read_choices(tokens: &mut Peekable<SplitWhitespace>, closer: Option<&str>, rules: &Rules) -> Vec<Pattern> {
    let mut choices = Vec::new();
    loop {
        let mut parts = Vec::new();
        while let Some(token) = tokens.next_if(|token| !["|", ")", "]"].contains(token)) {
            parts.push(read_part(token, tokens, rules));
        }
        choices.push(if parts.len() == 1 { parts.remove(0) } else { Pattern::Sequence(parts) });
        if tokens.next_if_eq(&"|").is_none() {
            assert_eq!(tokens.next(), closer, "a rule's brackets match");
            return choices;
        }
    }
}

fn read_part(token: &str, tokens: &mut Peekable<SplitWhitespace>, rules: &Rules) -> Pattern {
    let rule = |suffix| Some(rules[token.strip_prefix('<')?.strip_suffix(suffix)?].clone());
    match token {
        "(" => Pattern::Choice(read_choices(tokens, Some(")"), rules)),
        "[" => {
            let nothing = Pattern::Sequence(Vec::new());
            Pattern::Choice(read_choices(tokens, Some("]"), rules).into_iter().chain([nothing]).collect())
        }
        "FROM" => Pattern::Region(|found| &mut found.from),
        "TO" => Pattern::Region(|found| &mut found.to),
        "AT" => Pattern::Region(|found| &mut found.at),
        "HELPER" => Pattern::Region(|found| &mut found.helper),
        "ME" => Pattern::Speaker,
        "YOU" => Pattern::Listener,
        "THIRD" => Pattern::ThirdPower,
        "HOLD" => Pattern::Mark(|found| &mut found.is_hold),
        "IF" => Pattern::Mark(|found| &mut found.is_condition),
        _ => (rule(">").map(Pattern::Rule))
            .or_else(|| rule(">*").map(Pattern::Repeated))
            .unwrap_or_else(|| Pattern::Word(token.to_owned())),
    }
}
