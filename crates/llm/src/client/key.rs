//! Which key a model's server is sent.

use crate::{Error, Profile, Settings};

/// Shorter keys are placeholders such as `none`, and blanking those would garble replies.
const MIN_SECRET_BYTES: usize = 8;

pub(super) struct Key {
    value: Option<String>,
    /// `None` where no variable may be read.
    variable: Option<String>,
}

impl Key {
    /// A player file may come from anyone, so its own address is sent a provider's key only if it asks for that by name.
    pub fn read(written: &Profile, settings: &Settings) -> Result<Self, Error> {
        let (profile, provider) = (settings.complete(written), written.model.provider());
        let variables: Vec<&str> = match &profile.api_key_env {
            Some(named) => vec![named.as_str()],
            None if !provider.is_self_hosted() && written.has_own_server() => Vec::new(),
            None => std::iter::once(provider.key_variable()).chain(provider.second_key_variable()).collect(),
        };
        let read = |&variable: &&str| Some((variable.to_owned(), (settings.environment)(variable)?.trim().to_owned()));
        let usual = variables.first().map(|&variable| variable.to_owned());
        match variables.iter().filter_map(read).find(|(_, key)| !key.is_empty()) {
            Some((variable, key)) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => Err(Error::Setup {
                provider,
                detail: format!("{variable} holds a space or a character that no key has"),
            }),
            Some((variable, key)) => Ok(Self { value: Some(key), variable: Some(variable) }),
            None if profile.api_key_env.is_none() && profile.has_own_server() => {
                Ok(Self { value: None, variable: usual })
            }
            None => Err(Error::NoKey { model: profile.model.clone(), variable: usual.unwrap_or_default() }),
        }
    }

    pub fn to_send(&self) -> &str {
        self.value.as_deref().unwrap_or("none")
    }

    /// What to do when it is refused.
    pub fn mend(&self) -> String {
        let unnamed = "none was sent, so name its variable in the file's `api_key_env`";
        self.variable.as_ref().map_or(unnamed.to_owned(), |variable| format!("check {variable}"))
    }

    pub fn redact(&self, text: &str) -> String {
        match &self.value {
            Some(key) if key.len() >= MIN_SECRET_BYTES => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str, environment: fn(&str) -> Option<String>) -> Result<Option<String>, String> {
        let settings = Settings { environment, ..Settings::default() };
        Key::read(&Profile::from_toml(file).unwrap(), &settings).map(|key| key.value).map_err(|error| error.to_string())
    }

    #[test]
    fn only_hosted_providers_and_named_variables_need_a_key() {
        assert!(
            read("model = 'openrouter/a/b'", |_| Some(" ".to_owned())).unwrap_err().contains("set OPENROUTER_API_KEY")
        );
        assert_eq!(read("model = 'ollama/a'", |_| None), Ok(None));
        assert!(read("model = 'ollama/a'\napi_key_env = 'LAB_KEY'", |_| None).unwrap_err().contains("set LAB_KEY"));
    }

    #[test]
    fn a_files_own_address_is_sent_only_the_key_that_it_names() {
        let sent = |rest: &str| read(&format!("model = 'openai/a'\n{rest}"), |name| Some(name.to_owned())).unwrap();
        assert_eq!(sent("base_url = 'http://box'"), None);
        assert_eq!(sent("base_url = 'http://box'\napi_key_env = 'LAB_KEY'").unwrap(), "LAB_KEY");
        assert_eq!(sent("base_url = 'https://api.openai.com/v1'").unwrap(), "OPENAI_API_KEY");
    }

    #[test]
    fn a_key_is_trimmed_and_never_repeated_in_an_error() {
        assert_eq!(read("model = 'vllm/a'", |_| Some("key\r\n".to_owned())), Ok(Some("key".to_owned())));
        let error = read("model = 'vllm/a'", |_| Some("two secrets".to_owned())).unwrap_err();
        assert!(error.contains("VLLM_API_KEY") && !error.contains("secrets"), "{error}");
    }
}
