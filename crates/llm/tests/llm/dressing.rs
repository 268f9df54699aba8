//! Legal moves in every combination of the ways that models dress them. `--nocapture` prints the counts.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};
use tiltyard_llm::{Models, Settings};

use crate::stand_in::{Reply, StandIn};
use crate::table::{order, settings, speak};

const CASES: u64 = 2_000;
#[rustfmt::skip]
const WORDS: [&str; 12] = [
    "Peace?", "it's", "\"ours\"", "“yours”", "\n", "}", "{\"action\": \"pass\"}", "</think>", "Wait, no.", "🕊", "// a",
    "back\\slash,",
];
/// `@` is a draft, which nothing may play.
const BEFORE: [&str; 17] = [
    "",
    "Since Violet might take Naples next year, I act first:\n",
    "To prepare for next year, here is my move:\n",
    "Here are my reasoning steps:\n@\n[BEGIN FINAL RESPONSE]\n",
    "Blue could be lying, so here is my move: ",
    "I will not attack {yet}.\n",
    "The best option:\n",
    "<think>@</think>",
    "@ would be rash.</thinking>\n",
    "◁think▷@◁/think▷",
    "<seed:think>@</seed:think>",
    "<|channel>thought\n@<channel|>",
    "<|channel|>analysis<|message|>@<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysisPerhaps @.assistantfinal",
    "[THINK]@[/THINK]",
    "I could send @. Wait, no. My final answer: ",
    "Draft:\n```json\n@\n```\nOn reflection:\n",
];
const AFTER: [&str; 9] = [
    "",
    "\nIf Blue attacks, I will not send support.",
    "\n\nMy final answer is above.",
    "<|return|>",
    "\nThat is my final answer.",
    "\n\nThis lets me wait and see, instead of rushing. No one will mind.",
    "\n<reasoning>I rejected @.</reasoning>",
    "\n{\"confidence\": 0.9}",
    " Good luck to all!",
];
/// With one of these the reply has no choice left in it.
const DOUBTS: [(&str, &str); 22] = [
    ("", "\n\n**Final Answer**\n\nnothing"),
    ("", "\nWait - Blue would read it."),
    ("", "\n\nI withdraw that."),
    ("", "\nHowever, that leaves Rhodes open. I will hold both armies instead."),
    ("I will not send this:\n", ""),
    ("Here is my first draft.\n", "\nIt is too revealing."),
    ("<tool_call>", "</tool_call><tool_call>@</tool_call>"),
    ("If Blue is friendly: ", "\nIf Blue is hostile: @"),
    ("", "\n\nIf that is illegal, use @"),
    ("A) ", "\nB) @\nWhich do you prefer?"),
    ("", "\n\nWait, no, that would warn Blue."),
    ("", " Actually, I will do something else."),
    ("", "\nHmm, scratch that."),
    ("", "\nOn second thought, I changed my mind."),
    ("", " would be rash."),
    ("I could send ", ", but it gives too much away."),
    ("One option is ", ". Let me think about it."),
    ("I decided against ", ""),
    ("", " or @"),
    ("", "\nAlternatively: @"),
    ("", "\nFinal answer: hold everything"),
    ("", "\n<think>Is that right?"),
];

fn legal_move(rng: &mut ChaCha8Rng, is_orders: bool) -> Value {
    if is_orders {
        let rhodes = [json!({"unit": "RHO", "type": "hold"}), json!({"unit": "RHO", "type": "move", "to": "NAP"})];
        let ravenna = [
            json!({"unit": "RAV", "type": "move", "to": "RHO"}),
            json!({"unit": "RAV", "type": "support", "target": "RHO"}),
        ];
        let orders = [rhodes.choose(rng).unwrap(), ravenna.choose(rng).unwrap()];
        return json!({"action": "orders", "orders": orders});
    }
    let message = (0..rng.random_range(1..5)).map(|_| *WORDS.choose(rng).unwrap()).collect::<Vec<_>>().join(" ");
    match rng.random_range(0..5) {
        0 => json!({"action": "pass"}),
        1 | 2 => json!({"action": "broadcast", "message": message}),
        _ => json!({"action": "send", "recipient": rng.random_range(1..5), "message": message}),
    }
}

fn with_synonyms(rng: &mut ChaCha8Rng, value: &Value) -> Value {
    let Some(fields) = value.as_object() else {
        let items = value.as_array().map(|items| items.iter().map(|item| with_synonyms(rng, item)).collect());
        return items.unwrap_or_else(|| value.clone());
    };
    let mut fields: Vec<_> = fields.iter().collect();
    fields.shuffle(rng);
    let respell = |(key, value): (&String, &Value)| {
        let keys: &[&str] = match key.as_str() {
            "action" => &["action", "Action", "type"],
            "message" => &["message", "text", "content"],
            "recipient" => &["recipient", "to"],
            "orders" => &["orders", "moves"],
            "unit" => &["unit", "army"],
            "type" => &["type", "action", "order"],
            "to" => &["to", "destination"],
            other => &[other],
        };
        (keys.choose(rng).unwrap().to_string(), with_synonyms(rng, value))
    };
    fields.into_iter().map(respell).collect::<Map<_, _>>().into()
}

#[derive(Clone, Copy)]
struct Style {
    quotes: (char, char),
    bare_keys: bool,
    raw_breaks: bool,
    comma: &'static str,
    trailing: &'static str,
}

fn write(value: &Value, style: Style) -> String {
    let (open, close) = style.quotes;
    let string = |text: &str| {
        let text = text.replace('\\', "\\\\").replace('\n', if style.raw_breaks { "\n" } else { "\\n" });
        format!("{open}{}{close}", if open == close { text.replace(open, &format!("\\{open}")) } else { text })
    };
    let list = |items: Vec<String>| items.join(style.comma) + if items.is_empty() { "" } else { style.trailing };
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", list(items.iter().map(|item| write(item, style)).collect())),
        Value::Object(fields) => {
            let key = |key: &String| if style.bare_keys { key.clone() } else { string(key) };
            format!(
                "{{{}}}",
                list(fields.iter().map(|(name, value)| key(name) + ": " + &write(value, style)).collect())
            )
        }
        other => other.to_string(),
    }
}

fn dressed(rng: &mut ChaCha8Rng, meant: &Value) -> String {
    let value = with_synonyms(rng, meant);
    let value = match rng.random_range(0..8) {
        0 => json!({"answer": value}),
        1 => json!({"name": "move", "arguments": value.to_string()}),
        _ => value,
    };
    let style = Style {
        quotes: *[('"', '"'), ('"', '"'), ('\'', '\''), ('“', '”')].choose(rng).unwrap(),
        bare_keys: rng.random_bool(0.2),
        raw_breaks: rng.random_bool(0.5),
        comma: [", ", ",\n  ", ", // so\n"].choose(rng).unwrap(),
        trailing: ["", "", ","].choose(rng).unwrap(),
    };
    if rng.random_bool(0.1) { json!(value.to_string()).to_string() } else { write(&value, style) }
}

#[test]
fn a_move_is_played_as_meant_or_refused_and_a_draft_never() {
    let next = Arc::new(Mutex::new(Reply::text("")));
    let queued = next.clone();
    let server = StandIn::start(move |_| queued.lock().unwrap().clone());
    let models = Models::new(Settings { attempts: NonZeroU32::MIN, ..settings(&server) });
    let (mut clear, mut refused) = (0, Vec::new());
    for seed in 0..CASES {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (is_orders, is_doubted, is_tool_call) = (rng.random(), rng.random_bool(0.25), rng.random_bool(0.1));
        let meant = legal_move(rng, is_orders);
        let draft = match is_orders {
            true => json!({"action": "orders", "orders": [{"unit": "RHO", "type": "move", "to": "RAV"}]}),
            false => json!({"action": "broadcast", "message": "DRAFT"}),
        };
        let (draft, answer) = (dressed(rng, &draft), dressed(rng, &meant));
        let (before, after) = (BEFORE.choose(rng).unwrap(), AFTER.choose(rng).unwrap());
        let (fence, end) = *[("", ""), ("```json\n", "\n```"), ("<answer>", "</answer>")].choose(rng).unwrap();
        let (lead, tail) = if is_doubted { *DOUBTS.choose(rng).unwrap() } else { ("", *after) };
        let [before, tail] = [before, tail].map(|words| words.replace('@', &draft));
        let reply = match is_tool_call && !is_doubted {
            true => {
                let call = json!([{"id": "1", "type": "function", "function": {"name": "move", "arguments": answer}}]);
                Reply::completion(&before, json!({"/choices/0/message/tool_calls": call}))
            }
            false if lead.is_empty() => Reply::Text(format!("{before}{fence}{answer}{end}{tail}")),
            false => Reply::Text(format!("{before}{lead}{answer}{tail}")),
        };
        *next.lock().unwrap() = reply.clone();
        let turned = if is_orders { order(&models, "openai") } else { speak(&models, "openai") }.unwrap();
        assert!(turned.played.is_null() || (!is_doubted && turned.played == meant), "{reply:?} gave {}", turned.played);
        clear += usize::from(!is_doubted);
        refused.extend((!is_doubted && turned.played.is_null()).then_some((reply, turned.faults)));
    }
    println!("{CASES} replies: none played wrongly, and {} of the {clear} clear ones refused", refused.len());
    assert!(refused.is_empty(), "{:#?}", &refused[..refused.len().min(5)]);
}
