//! Finds the bot in a model's reply.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// The fenced blocks of `reply` that could be a bot: those marked as JavaScript, or if none is, those not marked at all.
pub fn code_blocks(reply: &str) -> Vec<String> {
    let mut blocks: Vec<(String, String)> = Vec::new();
    let mut inside = false;
    // To Markdown, a tag such as `<think>` opens raw HTML that would swallow a fence on the next line.
    let reply = without_tag_lines(reply);
    for event in Parser::new(&reply) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                blocks.push((language.to_lowercase(), String::new()));
                inside = true;
            }
            Event::End(TagEnd::CodeBlock) => inside = false,
            Event::Text(text) if inside => blocks.last_mut().into_iter().for_each(|(_, code)| code.push_str(&text)),
            _ => {}
        }
    }
    let is_javascript = |language: &str| matches!(language, "js" | "javascript" | "cjs" | "node" | "jsx");
    let any_marked = blocks.iter().any(|(language, _)| is_javascript(language));
    blocks.retain(|(language, _)| if any_marked { is_javascript(language) } else { language.is_empty() });
    blocks.into_iter().map(|(_, code)| code).collect()
}

fn without_tag_lines(reply: &str) -> String {
    let is_lone_tag = |line: &str| {
        let name = line.trim().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        name.is_some_and(|name| name.trim_start_matches('/').bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    reply.lines().flat_map(|line| [if is_lone_tag(line) { "" } else { line }, "\n"]).collect()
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
            "```json\n{}\n```\n```\nmove();\n```",
            "<think>\nhmm\n\n</think>\n```js\nmove();\n```",
        ];
        for reply in replies {
            assert_eq!(code_blocks(reply), ["move();\n"], "{reply:?}");
        }
        assert!(code_blocks("module.exports = () => `up`;\n\n    indented();").is_empty());
    }
}
