//! Tool calls that open models write as tags, where the server has not taken them out of the text.

use serde_json::{Map, Value, json};

use super::lenient;

pub(super) const START: &str = "<function=";

/// Reads Llama's `<function=NAME>JSON</function>`, or Qwen's with `<parameter=KEY>TEXT</parameter>` for the JSON.
pub(super) fn read(text: &str) -> Result<(Value, usize), String> {
    const END: &str = "</function>";
    let (call, _) = text.split_once(END).ok_or("its <function> is never closed")?;
    let (name, body) = call[START.len()..].split_once('>').ok_or("its <function> has no name")?;
    let arguments = match body.trim() {
        json if json.starts_with('{') => lenient::read(json)?.0,
        tags => parameters(tags)?.into(),
    };
    Ok((json!({"name": name, "arguments": arguments}), call.len() + END.len()))
}

fn parameters(tags: &str) -> Result<Map<String, Value>, String> {
    let mut parameters = Map::new();
    for tag in tags.split("<parameter=").skip(1) {
        let whole = tag.trim_end().strip_suffix("</parameter>").and_then(|tag| tag.split_once('>'));
        let (key, text) = whole.ok_or("a <parameter> is never closed")?;
        if parameters.insert(key.to_owned(), text.trim().into()).is_some() {
            return Err("it gives a <parameter> twice".to_owned());
        }
    }
    Ok(parameters)
}
