//! Whether the words around a move show it to be a draft. Models are asked to end with their move, so words after it
//! are allowed to explain it, and not to take it back.

/// Before a move, in the same sentence, these offer it as one way among others.
#[rustfmt::skip]
const WEIGHING: &[&str] = &[
    "could", "might", "maybe", "perhaps", "draft", "considered", "considering", "tempted", "tempting", "example",
    "initially", "at first", "first thought", "one option", "an option", "another", "alternative", "alternatively",
    "otherwise", "option 1", "option 2", "option 3", "option a", "option b", "option c", "plan b", "what about",
    "how about", "would have", "would be", "next year", "next round", "next turn", "later",
];
/// These settle on it after all.
const SETTLING: &[&str] = &["final", "so", "therefore", "choose", "chose", "go with", "going with", "best", "better"];
/// Right before a move, with at most a verb between, these turn it down.
const REJECTING: &[&str] =
    &["not", "won't", "don't", "shouldn't", "never", "rejected", "reject", "than", "against", "avoid"];
const VERBS: &[&str] =
    &["send", "sending", "play", "playing", "submit", "say", "use", "order", "choose", "to", "going"];
/// After a move, these take it back when they start a clause.
#[rustfmt::skip]
const TURNING: &[&str] = &[
    "actually", "hmm", "oops", "correction", "instead i", "instead i'll", "instead let", "or rather", "on second thought", "on second thoughts",
    "on reflection", "then again", "hold on", "hang on", "but wait", "but no", "but actually", "but then", "no wait",
    "wait no", "wait i", "wait that", "wait this", "never mind", "nevermind", "nope", "disregard", "ignore that",
    "ignore the above", "forget that", "forget it", "cancel", "edit", "better yet",
];
/// These do so as a whole clause.
const CRIES: &[&str] = &["wait", "no", "or not", "sorry", "等等", "不对"];
/// And these anywhere.
#[rustfmt::skip]
const RETRACTING: &[&str] = &[
    "scratch that", "strike that", "changed my mind", "change my mind", "take that back", "take it back", "retract",
    "let me reconsider", "let me rethink", "i reconsider", "decided against", "decide against", "decided not",
    "better not", "won't send", "not send", "not going to send", "not be sending", "won't submit", "not submit",
    "won't play that", "not play that", "won't do that", "not do that", "that's too risky", "that is too risky", "that's a mistake", "that is a mistake", "that was a mistake",
    "that would be a mistake", "that's a bad idea", "that is a bad idea",
    "only a draft", "just a draft", "was a draft", "final answer is", "final move is",
];
/// They contradict any move but a pass.
const PASSING: &[&str] = &[
    "i pass",
    "i'll pass",
    "i will pass",
    "just pass",
    "decided to pass",
    "better to pass",
    "going to pass",
    "say nothing",
    "stay silent",
];

pub(super) struct Surroundings<'a> {
    /// Since the value before the move.
    pub before: &'a str,
    pub after: &'a str,
    /// Whether another move came earlier.
    pub has_rival: bool,
    pub is_pass: bool,
}

impl Surroundings<'_> {
    pub fn check(&self) -> Result<(), String> {
        let (before, after) = (without_markup(self.before), without_markup(self.after));
        let lead =
            before.trim_end_matches([':', '.', ' ', '\n']).rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
        let leads_in = !before.trim_end().ends_with(['.', '!', '?']);
        let is_weighed = leads_in && last(lead, WEIGHING) > last(lead, SETTLING);
        let is_one_of_two = self.has_rival && (is_weighed || plain(lead).ends_with(" or "));
        let is_turned_down = !before.trim_end_matches(' ').ends_with([':', '\n', '.', ',']) && is_rejected(lead);
        if is_one_of_two || is_turned_down || (is_weighed && !plain(&after).trim().is_empty()) {
            return Err(
                "the words before the last move make it only a possibility; end with the move that you choose".into()
            );
        }
        if self.is_taken_back(&after) {
            return Err("the words after the move put it in doubt; end with the move that you choose".into());
        }
        Ok(())
    }

    fn is_taken_back(&self, after: &str) -> bool {
        let mut clauses = after.split(['.', '!', '?', ',', ';', ':', '\n', '(', '—', '–', '…', '，', '。']).map(plain);
        let turns = |clause: String| {
            CRIES.contains(&clause.trim()) || TURNING.iter().any(|phrase| clause.starts_with(&format!(" {phrase} ")))
        };
        // "MOVE would be rash."
        let opening: Vec<String> = plain(after).split_whitespace().take(2).map(str::to_owned).collect();
        let is_supposed =
            matches!(&opening[..], [verb, next] if ["would", "could", "might"].contains(&&**verb) && next != "you");
        let names_another = ["final answer:", "final move:", "decision:"].iter().any(|label| after.contains(label));
        let passes = last(after, PASSING).is_some() || (names_another && last(after, &["pass"]).is_some());
        match (self.is_pass, passes) {
            (false, true) => true,
            (true, true) => clauses.any(turns),
            (_, false) => is_supposed || names_another || clauses.any(turns) || last(after, RETRACTING).is_some(),
        }
    }
}

fn is_rejected(lead: &str) -> bool {
    let lead = plain(lead);
    let mut words = lead.split_whitespace().rev().skip_while(|word| VERBS.contains(word));
    match words.next() {
        Some("of") => words.next() == Some("instead"),
        word => word.is_some_and(|word| REJECTING.contains(&word)),
    }
}

/// Lower-case prose, without fences, emphasis, and tags such as `</answer>` or `<|end|>`.
fn without_markup(text: &str) -> String {
    let text = text.to_lowercase().replace("```json", "").replace(['`', '*', '#', '\r'], "").replace('’', "'");
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |prose, piece| {
        prose + piece.split_once('>').filter(|(tag, _)| !tag.contains(' ')).map_or(piece, |(_, rest)| rest)
    })
}

/// The words alone, each between spaces.
fn plain(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |plain, word| plain + word + " ")
}

/// Where the last of `phrases` stands in `text`.
fn last(text: &str, phrases: &[&str]) -> Option<usize> {
    let text = plain(text);
    phrases.iter().filter_map(|phrase| text.rfind(&format!(" {phrase} "))).max()
}
