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
#[rustfmt::skip]
const SETTLING: &[&str] = &[
    "final", "so", "therefore", "choose", "chose", "go with", "going with", "best", "better", "my move", "my orders",
];
/// Between two different moves, one of these or of those has to show that the second replaces the first.
#[rustfmt::skip]
const REVISING: &[&str] = &[
    "actually", "wait", "no", "but", "however", "hmm", "oops", "instead", "rather", "reflection", "second thought",
    "correction", "corrected", "revised", "fixed", "updated", "answer", "decided", "decision", "i will", "i'll",
];
/// Right before a move, with at most a verb between, these turn it down.
const REJECTING: &[&str] =
    &["not", "won't", "don't", "shouldn't", "never", "rejected", "reject", "than", "against", "avoid"];
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "send", "sending", "play", "playing", "submit", "say", "use", "order", "choose", "to", "going", "this", "the",
    "following",
];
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
    "better not", "withdraw that", "withdraw it", "withdraw this", "not send it", "not send that", "not send this",
    "won't send it", "won't send that", "won't send this", "not going to send", "not be sending", "not submit",
    "won't play that", "not play that", "won't do that", "not do that", "that's too risky", "that is too risky", "that's a mistake", "that is a mistake", "that was a mistake",
    "that would be a mistake", "that's a bad idea", "that is a bad idea",
    "only a draft", "just a draft", "was a draft",
];
/// They contradict any move but a pass, unless one of `REJECTING` comes just before.
const PASSING: &[&str] = &["pass", "passing", "say nothing", "stay silent", "remain silent"];
/// These announce the answer, so they must point back at the move.
const ANNOUNCING: &[&str] = &["final answer", "final move", "final decision"];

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
        let mend = "write only the move that you choose, at the end";
        let sentence =
            before.trim_end_matches([':', '.', ' ', '\n']).rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
        let weighs = |words: &str| last(words, WEIGHING) > last(words, SETTLING);
        let leads_in = !before.trim_end().ends_with(['.', '!', '?']) || last(sentence, &["draft"]).is_some();
        let is_conditional = last(sentence, &["if", "or", "unless"]) > last(sentence, &[SETTLING, REVISING].concat());
        let replaces = last(&before, &[SETTLING, REVISING].concat()).is_some() && !is_conditional && !weighs(sentence);
        if self.has_rival && !replaces {
            return Err(format!("the reply holds several moves, and does not say which counts; {mend}"));
        }
        let is_weighed = leads_in && weighs(sentence.rsplit(',').next().unwrap_or_default());
        let is_set_off = before.trim_end_matches(' ').ends_with([':', '\n', '.', ',']);
        let points_at_it = plain(sentence).ends_with(" this ") || plain(sentence).ends_with(" following ");
        if (is_rejected(sentence) && (!is_set_off || points_at_it)) || (is_weighed && !plain(&after).trim().is_empty())
        {
            return Err(format!("the words before the move make it only a possibility; {mend}"));
        }
        if self.is_taken_back(&after) {
            return Err(format!("the words after the move put it in doubt; {mend}"));
        }
        Ok(())
    }

    fn is_taken_back(&self, after: &str) -> bool {
        let after = after.replace(" - ", ",");
        let clauses: Vec<String> =
            after.split(['.', '!', '?', ',', ';', ':', '\n', '(', '—', '–', '…', '，', '。']).map(plain).collect();
        let turns = |clause: &String| {
            CRIES.contains(&clause.trim()) || TURNING.iter().any(|phrase| clause.starts_with(&format!(" {phrase} ")))
        };
        let passes = |clause: &String| last(clause, PASSING).is_some_and(|at| !is_rejected(&clause[..at]));
        let announces = |clause: &String| {
            let points_back = last(clause, &["that", "that's", "this", "above", "it"]).is_some();
            last(clause, ANNOUNCING).is_some() && !points_back
        };
        // "MOVE would be rash."
        let opening: Vec<String> = plain(&after).split_whitespace().take(2).map(str::to_owned).collect();
        let is_supposed =
            matches!(&opening[..], [verb, next] if ["would", "could", "might"].contains(&&**verb) && next != "you");
        match (self.is_pass, clauses.iter().any(passes)) {
            (false, true) => true,
            (true, true) => clauses.iter().any(turns),
            (_, false) => {
                let overrules = |clause: &String| turns(clause) || announces(clause) || clause.ends_with(" instead ");
                is_supposed || clauses.iter().any(overrules) || last(&after, RETRACTING).is_some()
            }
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
    let fitting = phrases.iter().filter(|phrase| phrase.len() < text.len());
    fitting.filter_map(|phrase| text.rfind(&format!(" {phrase} "))).max()
}
