//! Someone who uploads bots to a contest.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use tiltyard_game::{Json, text};
use tiltyard_protocol::{Code, Registration};

use crate::{Arena, Error, Identity, Name};

/// A slow bot's check may have to wait for those of others.
const CHECK_TIME: Duration = Duration::from_secs(300);

/// How an entrant says who it is.
#[derive(Clone, Copy)]
pub enum Credentials<'a> {
    /// Its code. Once it is used, the key that it gave is.
    Invitation(&'a str),
    /// The key in an entrant's own link.
    Link(&'a str),
    Name(&'a str),
    /// For this once.
    Key(&'a str),
    /// Whichever of the first three was given last.
    Kept,
}

pub struct Entrant<'a> {
    arena: &'a Arena,
    contest: &'a str,
    key: String,
    /// Whether this machine has not entered this contest with its key before.
    pub is_new: bool,
}

impl<'a> Entrant<'a> {
    /// Keys are kept in `folder`.
    pub fn find(arena: &'a Arena, contest: &'a str, credentials: Credentials, folder: &Path) -> Result<Self, Error> {
        if !contest.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
            return Err(Error::Entry(format!("`{}` is no contest's id", text::printable(contest))));
        }
        let about = arena.request(|client| client.get(arena.url(&format!("/api/contests/{contest}"))))?;
        let by_invitation = about["entry"] == "invited";
        // No agent's name has a tab.
        let latest = format!("\tcontest {contest}");
        let kept = Identity::kept(arena, &latest, folder)?;
        let key = match (credentials, &kept) {
            (Credentials::Key(key), _) => return Ok(Self { arena, contest, key: key.trim().into(), is_new: false }),
            (Credentials::Invitation(code), _) => redeem(arena, code.trim(), folder)?,
            (Credentials::Link(key), _) => arena.name_of(key).map(|_| key.to_owned())?,
            (Credentials::Kept, Some(key)) => key.clone(),
            _ if by_invitation => {
                let advice = "give the whole link that you were sent, or that your page shows, in the place of the URL";
                return Err(Error::Entry(format!("{contest} is by invitation; {advice}")));
            }
            (Credentials::Name(name), _) => Identity::obtain(arena, Name::Exactly(name), folder)?.key,
            (Credentials::Kept, None) => {
                let advice = "choose a name with --name, or give the link that your page shows in the place of the URL";
                return Err(Error::Entry(format!("this machine has no key for {contest}; {advice}")));
            }
        };
        let is_new = kept.as_ref() != Some(&key);
        if is_new {
            Identity::keep(arena, &latest, &key, folder)?;
        }
        Ok(Self { arena, contest, key, is_new })
    }

    pub fn page(&self) -> String {
        self.arena.url(&format!("/contests/{}", self.contest))
    }

    /// Whoever opens it is this entrant.
    pub fn link(&self) -> String {
        format!("{}#entrant={}", self.page(), self.key)
    }

    /// The arena's answer, which has the version and its check.
    pub fn submit(&self, language: &str, source: Vec<u8>) -> Result<Json, Error> {
        let url = self.arena.url(&format!("/api/contests/{}/entry?language={language}", self.contest));
        self.arena.request(|client| client.put(url).bearer_auth(&self.key).timeout(CHECK_TIME).body(source))
    }
}

fn redeem(arena: &Arena, code: &str, folder: &Path) -> Result<String, Error> {
    if !code.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        return Err(Error::Entry("that is no invitation's code; check that you have the whole link".into()));
    }
    // Looked for first, which also shows that the key can be kept before the invitation is spent on it.
    let label = format!("\tinvitation {code}");
    if let Some(key) = Identity::kept(arena, &label, folder)? {
        return Ok(key);
    }
    let answer = arena.request(|client| client.post(arena.url(&format!("/api/invitations/{code}")))).map_err(
        |error| match error.has_code(Code::Forbidden) {
            true => {
                Error::Entry(format!("{error}. If you used it in a browser, that page has a link for this command"))
            }
            false => error,
        },
    )?;
    let key = Registration::deserialize(answer).map_err(|error| arena.unreachable(error))?.api_key;
    Identity::keep(arena, &label, &key, folder).map(|()| key)
}
