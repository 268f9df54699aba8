//! Finds the bot in a model's reply.
//!
//! Models do not keep to Markdown: they open a fence in mid-sentence, and close it on a line of code.

/// Words before a block that show it to be something other than the file.
#[rustfmt::skip]
const ASIDES: [&str; 14] = [
    "example", "usage", "to try", "to test", "to use", "to run", "optional", "alternative", "if you", "tweak",
    "snippet", "draft", "starter", "sketch",
];

struct Block<'a> {
    /// The line of prose before it.
    lead: &'a str,
    language: String,
    code: String,
}

/// The final file in `reply`, and not a draft of it or an example of its use.
pub fn bot_in(reply: &str) -> Result<String, String> {
    let answer = tiltyard_llm::without_reasoning(reply)?;
    let blocks = blocks(&answer);
    let best = blocks.iter().max_by_key(|block| block.likeness());
    match best {
        Some(block) if exports_a_bot(&block.code) || !exports_a_bot(&answer) => Ok(block.code.clone()),
        _ if exports_a_bot(&answer) => Ok(answer + "\n"),
        _ => Err("it holds no JavaScript in a code block".to_owned()),
    }
}

/// The bot in `text`, if that is a reply and not the bare file. Ask only once `text` has failed to load, since a
/// bot may have a fence in a comment.
pub fn bot_within(text: &str) -> Option<String> {
    bot_in(text).ok().filter(|code| code.trim() != text.trim())
}

impl Block<'_> {
    /// Of blocks that are alike, the last is the file. Among those that export nothing, the longest is.
    fn likeness(&self) -> impl Ord {
        let language = match self.language.as_str() {
            "js" | "javascript" | "cjs" | "mjs" | "node" | "jsx" | "" => 2,
            "ts" | "typescript" => 1,
            _ => 0,
        };
        let uses_another_file = ["require(", "from "].iter().any(|verb| {
            self.code.split(verb).skip(1).any(|path| ["'.", "\".", "`."].iter().any(|start| path.starts_with(start)))
        });
        let lead = self.lead.to_lowercase();
        let is_aside = ASIDES.iter().any(|words| lead.contains(words))
            && !["final", "full", "complete", "whole", "fixed", "corrected"].iter().any(|word| lead.contains(word));
        let is_bot = exports_a_bot(&self.code);
        (
            language > 0,
            !uses_another_file,
            is_bot,
            !(is_bot && is_aside),
            language,
            if is_bot { 0 } else { self.code.len() },
        )
    }
}

fn exports_a_bot(code: &str) -> bool {
    ["module.exports", "exports.", "export default", "function move("].iter().any(|sign| code.contains(sign))
}

fn blocks(reply: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut prose_start, mut at) = (Vec::new(), 0, 0);
    while let Some(line) = reply[at..].split_inclusive('\n').next() {
        let Some(Opening { start, fence, language, code_start }) = opening(line) else {
            at += line.len();
            continue;
        };
        let lead = reply[prose_start..at + start].trim_end().rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let body = &reply[at + code_start..];
        let length = closing(body, fence).unwrap_or(body.len());
        let lines = body[..length].trim_end().lines();
        let code = lines.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        blocks.push(Block { lead, language, code });
        at = reply.len() - body[length..].trim_start_matches(['`', '~']).len();
        prose_start = at;
    }
    blocks
}

struct Opening<'a> {
    start: usize,
    fence: &'a str,
    language: String,
    /// The end of the line, unless code follows the fence on it.
    code_start: usize,
}

/// After other words, a fence opens a block only if a language or the line's end follows it.
fn opening(line: &str) -> Option<Opening<'_>> {
    let start = line.find("```").or_else(|| line.find("~~~"))?;
    let info = line[start..].trim_start_matches(['`', '~']);
    let fence = &line[start..line.len() - info.len()];
    let named = info.trim_start_matches(' ');
    let (language, rest) = named.split_at(named.find(|c: char| !c.is_alphanumeric()).unwrap_or(named.len()));
    let language = language.to_lowercase();
    let (language, code) = match language.as_str() {
        "js" | "javascript" if rest.contains([';', '(']) || rest.contains("//") || rest.contains(" = ") => {
            (language, rest)
        }
        _ if exports_a_bot(info) => (String::new(), info),
        _ if rest.trim().is_empty() || (line[..start].trim().is_empty() && !info.contains('`')) => (language, ""),
        _ => return None,
    };
    Some(Opening { start, fence, language, code_start: line.len() - code.trim_start_matches(' ').len() })
}

/// Where `fence` closes `body`. Inside a string or a comment it is a part of the code.
fn closing(body: &str, fence: &str) -> Option<usize> {
    let mut line_start = 0;
    for line in body.split_inclusive('\n') {
        if let Some((code, after)) = line.split_once(fence) {
            let is_comment = code.trim_start().starts_with(['*', '/']);
            let is_in_string =
                ['"', '\''].iter().any(|&quote| code.matches(quote).count() % 2 == 1 && after.contains(quote));
            if !is_comment && !is_in_string && (!code.contains("//") || after.trim().is_empty()) {
                return Some(line_start + code.len());
            }
        }
        line_start += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOT: &str = "module.exports = () => 'up';";
    const OTHER: &str = "module.exports = () => 'down';";

    #[test]
    fn the_final_file_is_found_among_prose_and_other_blocks() {
        for reply in [
            "BOT",
            "Here:\r\n\r\n```JavaScript\r\nBOT\r\n```\r\nEnjoy.",
            "1. Save this:\n   ~~~js title=bot.js\n   BOT\n   ~~~\n2. Run:\n   ```\n   tiltyard\n   ```",
            "<details>\n<summary>Bot</summary>\n```js\nBOT\n```",
            "It is between ``` marks.\n```typescript\nBOT\n```",
            "```json\n{}\n```\n```\nBOT\n```\n```sh\necho module.exports\n```",
            "Here is the bot:```javascript\nBOT```Good luck, it's strong!",
            "Here: ```js BOT``` Done.",
            "```BOT```",
            "```js\nOTHER```No, this is better:```js\nBOT\n```",
            "<think>\n```js\nOTHER\n```\n</think>\n```js\nBOT",
            "◁think▷```js\nOTHER\n```◁/think▷BOT",
            "```js\nBOT\n```\n<reflection>\n```js\nOTHER\n```\n</reflection>",
            "```js\nBOT\n```\nThen:\n```js\nconst bot = require('./bot.js');\nOTHER\n```",
            "```js\nBOT\n```\nIf you want it to retreat, change the last line:\n\n```js\nOTHER\n```",
            "A draft:\n```js\nOTHER\n```\nThe final file, built on that draft:\n```js\nBOT\n```\n```js\nlong.call(it);\n```",
        ] {
            let reply = reply.replace("BOT", BOT).replace("OTHER", OTHER);
            assert_eq!(bot_in(&reply), Ok(format!("{BOT}\n")), "{reply:?}");
        }
    }

    #[test]
    fn a_fence_inside_the_code_does_not_end_it() {
        let code =
            format!("/**\n * ```js\n * bot(state)\n * ```\n */\nconst fence = '```'; // as in ``` here\n{BOT}\n");
        assert_eq!(bot_in(&format!("```js\n{code}```")), Ok(code));
    }

    #[test]
    fn a_reply_without_a_final_file_says_so() {
        assert!(bot_in("I cannot.").unwrap_err().contains("no JavaScript"));
        assert!(bot_in(&format!("<think>```js\n{BOT}\n```")).unwrap_err().contains("never closes"));
        assert_eq!(bot_within(BOT), None);
    }
}
