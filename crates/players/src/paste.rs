//! Finds the bot in a model's reply.
//!
//! Models do not keep to Markdown: they open a fence in mid-sentence, and close it on a line of code.

use std::cmp::Ordering;

use crate::Language;

/// Words before a block that show it to be something other than the file.
#[rustfmt::skip]
const ASIDES: [&str; 14] = [
    "example", "usage", "to try", "to test", "test it", "dummy", "to run", "optional", "alternative", "if you",
    "snippet", "earlier draft", "first draft", "for reference",
];
/// A later block that is under a quarter of a file this long is a fragment.
const LONG_FILE_BYTES: usize = 600;

struct Block<'a> {
    /// The prose since the block before.
    lead: &'a str,
    language: String,
    code: String,
}

/// The final file in `reply`, and not a draft of it or an example of its use.
pub fn bot_in(reply: &str) -> Result<String, String> {
    let answer = tiltyard_llm::without_reasoning(reply)?;
    let (mut blocks, rest) = blocks(&answer);
    // Code without a fence starts after the line that introduces it.
    let code_start = rest
        .find(":\n")
        .filter(|&end| !exports_a_bot(&rest[..end]) && !rest[..end].contains(['{', ';']))
        .map_or(0, |end| end + 2);
    if rest[code_start..].lines().any(|line| line.starts_with("module.exports"))
        || (blocks.is_empty() && exports_a_bot(rest))
    {
        blocks.push(Block {
            lead: &rest[..code_start],
            language: String::new(),
            code: format!("{}\n", rest[code_start..].trim()),
        });
    }
    let best = blocks.into_iter().reduce(|earlier, later| if later.replaces(&earlier) { later } else { earlier });
    best.map(|block| block.code).ok_or_else(|| "it holds no JavaScript in a code block".to_owned())
}

/// The bot in `text`, if that is a reply and not the bare file. Ask only once `text` has failed to load, since a
/// bot may have a fence in a comment.
pub fn bot_within(text: &str, language: Language) -> Option<String> {
    let code = match language {
        Language::JavaScript => bot_in(text).ok(),
        Language::Python => python_in(text),
    };
    code.filter(|code| code.trim() != text.trim())
}

fn python_in(reply: &str) -> Option<String> {
    let answer = tiltyard_llm::without_reasoning(reply).ok()?;
    let bots = blocks(&answer).0.into_iter().filter(|block| block.code.contains("def move("));
    bots.reduce(|earlier, later| if later.is_aside(&earlier) { earlier } else { later }).map(|block| block.code)
}

impl Block<'_> {
    /// Whether it is more likely to be the file than an `earlier` block. Of two whole bots, the later one is.
    fn replaces(&self, earlier: &Self) -> bool {
        match self.likeness().cmp(&earlier.likeness()) {
            Ordering::Equal if !exports_a_bot(&self.code) => self.code.len() > earlier.code.len(),
            Ordering::Equal => !self.is_aside(earlier),
            unequal => unequal.is_gt(),
        }
    }

    /// Whether it is an example or a fragment beside an `earlier` bot.
    fn is_aside(&self, earlier: &Self) -> bool {
        let (length, other_length) = (self.code.len(), earlier.code.len());
        let lead = self.lead.trim_end().rsplit('\n').take(3).collect::<Vec<_>>().join(" ").to_lowercase();
        let is_example =
            length <= other_length + 40 && ASIDES.iter().any(|words| lead.replace("for example", "").contains(words));
        let is_fragment = other_length > LONG_FILE_BYTES && length < other_length / 4;
        (is_example || is_fragment) && !["final", "corrected", "improved"].iter().any(|word| lead.contains(word))
    }

    fn likeness(&self) -> impl Ord + use<> {
        let is_script = ["js", "javascript", "cjs", "mjs", "node", "jsx", ""].contains(&&*self.language);
        let is_typescript = ["ts", "typescript"].contains(&&*self.language);
        let is_path =
            |quoted: &str| quoted.get(1..).is_some_and(|path| path.starts_with("./") || path.starts_with("../"));
        let uses_another_file = ["require(", " from "].iter().any(|verb| self.code.split(verb).skip(1).any(is_path));
        (is_script || is_typescript, !uses_another_file, exports_a_bot(&self.code), is_script)
    }
}

fn exports_a_bot(code: &str) -> bool {
    ["module.exports", "exports.", "export default", "function move("].iter().any(|sign| code.contains(sign))
}

/// The fenced blocks, and what follows the last.
fn blocks(reply: &str) -> (Vec<Block<'_>>, &str) {
    let (mut blocks, mut prose_start, mut at) = (Vec::new(), 0, 0);
    while let Some(line) = reply[at..].split_inclusive('\n').next() {
        let Some(Opening { start, fence, language, code_start }) = opening(line) else {
            at += line.len();
            continue;
        };
        let lead = &reply[prose_start..at + start];
        let indent = &line[..line.len() - line.trim_start().len()];
        let body = &reply[at + code_start..];
        let length = closing(body, fence).unwrap_or(body.len());
        let lines = body[..length].trim_end().lines();
        let code = lines.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        blocks.push(Block { lead, language, code });
        at = reply.len() - body[length..].trim_start_matches(['`', '~']).len();
        prose_start = at;
    }
    (blocks, &reply[prose_start..])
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
        "js" | "javascript" if [";", "(", "//", "/*", " = ", "use strict"].iter().any(|sign| rest.contains(sign)) => {
            (language, rest)
        }
        "js" | "javascript" if !info.contains('`') => (language, ""),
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
            "Here is the bot: ```js title=\"bot.js\"\nBOT\n```",
            "Here is the file:\nBOT",
            "```js\nOTHER\n```\nFinal file:\nBOT",
            "```js\nOTHER\n```\nThat never moves. Here is the version to use:\n```js\nBOT\n```",
            "```js\nOTHER\n```\nHere is an improved version of the first draft:\n```js\nBOT\n```",
            "```js\nBOT\n```\nYou can test it against this dummy:\n```js\nOTHER\n```",
            "```js\nBOT\n```\n## A complete usage example\n\nSave this as idle.js:\n```js\nOTHER\n```",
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
        assert_eq!(bot_in(&format!("Here:```js{code}```")), Ok(code));
        let code = format!("// walls differ from '.' cells\n{BOT}\n");
        assert_eq!(bot_in(&format!("```js\n{OTHER}```\n```js\n{code}```")), Ok(code));
    }

    #[test]
    fn a_reply_without_a_final_file_says_so() {
        assert!(bot_in("I cannot.").unwrap_err().contains("no JavaScript"));
        assert!(bot_in(&format!("<think>```js\n{BOT}\n```")).unwrap_err().contains("never closes"));
        assert_eq!(bot_within(BOT, Language::JavaScript), None);
    }
}
