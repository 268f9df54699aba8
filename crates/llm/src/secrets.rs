//! Telling a key by its name, for settings that are recorded and for what programs print.

use serde_json::Value;

const ENDINGS: [&str; 10] =
    ["key", "token", "secret", "password", "passwd", "auth", "authorization", "credential", "cookie", "header"];
/// Pieces of text to a model, which change how it plays.
const OF_VOCABULARIES: [&str; 5] = ["stop_token", "bos_token", "eos_token", "pad_token", "unk_token"];

/// Whether `name` ends as that of a key does, in any letter case, and in the singular or the plural.
pub fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix('s').unwrap_or(&name);
    ENDINGS.iter().any(|ending| name.ends_with(ending)) && !OF_VOCABULARIES.contains(&name)
}

/// Replaces each text whose field is named as a key is, and the value of every header.
pub fn hide_secrets(value: &mut Value) {
    hide(value, false);
}

fn hide(value: &mut Value, is_secret: bool) {
    match value {
        Value::String(text) if is_secret => *text = "[key]".into(),
        Value::Array(items) => items.iter_mut().for_each(|item| hide(item, is_secret)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, value)| hide(value, is_secret || names_a_secret(name)))
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_may_be_a_key_is_hidden_and_settings_are_not() {
        let fields = |secret: &str| {
            serde_json::json!({
                "extra_headers": {"X-Team": secret}, "hf_token": secret, "X-Auth": secret, "aws": {"credentials": {"id": secret}},
                "api_keys": [secret], "db_passwd": secret, "eos_token": "</s>", "max_new_tokens": 5, "stop": ["key"],
            })
        };
        let mut given = fields("s3cret");
        hide_secrets(&mut given);
        assert_eq!(given, fields("[key]"));
    }
}
