//! Finds the bot in a model's reply.
//!
//! Models do not keep to Markdown: they open a fence in mid-sentence, or inside HTML. So this reads lines, not a document.

struct Block {
    language: String,
    code: String,
}

/// The fenced blocks of `reply` that could be a bot: those marked as JavaScript, or else those not marked, or else all.
pub fn code_blocks(reply: &str) -> Vec<String> {
    let after_thinking = reply.trim_start().strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    let mut blocks = blocks(after_thinking.map_or(reply, |(_, answer)| answer));
    let rank = |block: &Block| match block.language.as_str() {
        "js" | "javascript" | "cjs" | "node" | "jsx" => 0,
        "" => 1,
        _ => 2,
    };
    let best = blocks.iter().map(rank).min();
    blocks.retain(|block| Some(rank(block)) == best);
    blocks.into_iter().map(|block| block.code).collect()
}

fn blocks(reply: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = (reply.lines(), Vec::new());
    while let Some(line) = lines.next() {
        let Some((fence, language)) = opening(line) else { continue };
        let indent = &line[..line.len() - line.trim_start().len()];
        let closes = |line: &&str| line.trim().starts_with(fence) && line.trim().trim_matches(['`', '~']).is_empty();
        let code = lines.by_ref().take_while(|line| !closes(line));
        let code = code.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        blocks.push(Block { language, code });
    }
    blocks
}

/// The fence that `line` opens, and its language. After other words, a fence opens a block only at the line's end.
fn opening(line: &str) -> Option<(&str, String)> {
    let start = line.find("```").or_else(|| line.find("~~~"))?;
    let info = line[start..].trim_start_matches(['`', '~']);
    let fence = &line[start..line.len() - info.len()];
    let language = info.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let opens = if line[..start].trim().is_empty() { !info.contains('`') } else { language == info.trim_end() };
    opens.then(|| (fence, language.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_is_found_among_prose_and_other_blocks() {
        let replies = [
            "Here:\r\n\r\n```JavaScript\r\nmove();\r\n```\r\nEnjoy.",
            "```\nmove();\n```",
            "1. Save this:\n   ~~~js title=bot.js\n   move();\n   ~~~\n2. Run:\n   ```\n   tiltyard\n   ```",
            "Here it is: ```js\nmove();\n```",
            "<details>\n<summary>Bot</summary>\n```js\nmove();\n```",
            "It is between ``` marks.\n```typescript\nmove();\n```",
            "<think>\n```js\ndraft();\n```\n</think>\n```js\nmove();",
            "```json\n{}\n```\n```\nmove();\n```",
            "<think>\nhmm\n\n</think>\n```js\nmove();\n```",
        ];
        for reply in replies {
            assert_eq!(code_blocks(reply), ["move();\n"], "{reply:?}");
        }
        assert!(code_blocks("module.exports = () => `up`;\n\n    indented();").is_empty());
    }
}
