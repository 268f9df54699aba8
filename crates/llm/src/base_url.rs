//! Where a model is served.

use std::fmt;
use std::str::FromStr;

use reqwest::Url;
use serde::{Deserialize, Serialize};

use crate::Provider;

/// The address of a provider's API. It prints without the parts that may hold a secret.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    /// The address to which a call's path is appended. A bare host gets the path that the provider's API has.
    pub(crate) fn for_provider(&self, provider: Provider) -> String {
        let mut url = self.0.clone();
        let path =
            match url.path().trim_end_matches('/').trim_end_matches("/chat/completions").trim_end_matches("/responses")
            {
                "" if provider == Provider::Gemini => "/v1beta/".to_owned(),
                "" => "/v1/".to_owned(),
                path => format!("{path}/"),
            };
        url.set_path(&path);
        url.into()
    }

    /// The same for all the addresses of one server, which has one queue.
    pub(crate) fn server(&self) -> String {
        let host = if self.is_loopback() { "localhost" } else { self.0.host_str().unwrap_or_default() };
        format!("{host}:{}", self.0.port_or_known_default().unwrap_or_default())
    }

    /// The address without a user and a password, which do not change who answers.
    pub(crate) fn without_login(&self) -> Self {
        let mut url = self.0.clone();
        // They fail only for an address without a host.
        let _ = (url.set_username(""), url.set_password(None));
        Self(url)
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| "expected an http or https address, such as http://127.0.0.1:8080/v1".to_owned())
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<BaseUrl> for String {
    fn from(url: BaseUrl) -> Self {
        url.0.into()
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_urls_are_read_as_people_paste_them() {
        for (text, provider, expected) in [
            ("http://box:8080", Provider::LlamaCpp, "http://box:8080/v1/"),
            ("http://box:8080/", Provider::Gemini, "http://box:8080/v1beta/"),
            ("https://box/api/v1", Provider::OpenAi, "https://box/api/v1/"),
            ("https://box/v1/chat/completions?version=2", Provider::OpenAi, "https://box/v1/?version=2"),
        ] {
            assert_eq!(text.parse::<BaseUrl>().unwrap().for_provider(provider), expected);
        }
        assert!("localhost:8080".parse::<BaseUrl>().is_err());
        assert_eq!("https://me:secret@box/v1?key=secret".parse::<BaseUrl>().unwrap().to_string(), "https://box");
    }
}
