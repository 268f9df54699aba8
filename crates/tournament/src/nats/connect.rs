//! Reaching a NATS server, and saying why not.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Mutex;
use std::time::Duration;

use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::Error;

/// A server's URL, perhaps with `USER:PASSWORD@` or `TOKEN@`. It is shown without them.
#[derive(Clone)]
pub struct Address(ServerAddr);

impl FromStr for Address {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self, Error> {
        let address =
            ServerAddr::from_str(url).ok().filter(|address| !address.is_websocket() && !address.host().is_empty());
        // The URL is not repeated, since it may hold a password.
        address.map(Self).ok_or_else(|| Error::Usage("a NATS address is nats://HOST:PORT or tls://HOST:PORT".into()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.0.clone().into_inner();
        write!(f, "{}://{}:{}", url.scheme(), url.host_str().unwrap_or_default(), self.0.port())
    }
}

/// Where a NATS server is, and how to be let in.
#[derive(Clone)]
pub struct Server {
    pub address: Address,
    /// `USER:PASSWORD` or a token, unless the address has one.
    pub secret: Option<String>,
    /// A `.creds` file, with a user's JWT and seed.
    pub credentials: Option<PathBuf>,
    /// The certificates to trust, in place of the system's. With them, TLS is required.
    pub authority: Option<PathBuf>,
    /// Our own certificate and its key. With them, TLS is required.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Server {
    /// Fails at once if the server cannot be used. Once connected, the client reconnects for ever.
    pub(super) async fn connect(&self, name: &str) -> Result<Client, Error> {
        let options = self.options()?.name(name).ping_interval(Duration::from_secs(10));
        let watcher = Watcher { address: self.address.clone(), last_said: Mutex::default() };
        let options = options.event_callback(move |event| {
            watcher.tell(event);
            async {}
        });
        options.connect(self.address.0.clone()).await.map_err(|error| self.explain(&error))
    }

    fn options(&self) -> Result<ConnectOptions, Error> {
        let mut options = ConnectOptions::new();
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        match (self.address.0.username(), self.address.0.password()) {
            (Some(user), Some(password)) => options = options.user_and_password(decode(user), decode(password)),
            (Some(token), None) => options = options.token(decode(token)),
            (None, _) => match self.secret.as_ref().map(|secret| (secret, secret.split_once(':'))) {
                Some((_, Some((user, password)))) => options = options.user_and_password(user.into(), password.into()),
                Some((token, None)) => options = options.token(token.clone()),
                None => {}
            },
        }
        if let Some(path) = &self.credentials {
            let text =
                tiltyard_game::files::read_text(path, 1 << 20).map_err(|error| Error::Nats(error.to_string()))?;
            let unusable = |error| Error::Nats(format!("{} is not a NATS credentials file: {error}", path.display()));
            options = options.credentials(&text).map_err(unusable)?;
        }
        let readable = |path: &PathBuf| match std::fs::File::open(path) {
            Ok(_) => Ok(path.clone()),
            Err(error) => Err(Error::Nats(format!("cannot read {}: {error}", path.display()))),
        };
        if let Some(path) = &self.authority {
            options = options.add_root_certificates(readable(path)?).require_tls(true);
        }
        if let Some((certificate, key)) = &self.identity {
            options = options.add_client_certificate(readable(certificate)?, readable(key)?).require_tls(true);
        }
        Ok(options)
    }

    fn explain(&self, error: &ConnectError) -> Error {
        let address = &self.address;
        let cause = error.to_string();
        Error::Nats(match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => format!(
                "the NATS server at {address} refused the credentials; give the right ones in the URL, \
                 with --nats-auth or with --nats-creds"
            ),
            kind if kind == ConnectErrorKind::Tls || cause.to_lowercase().contains("certificate") => format!(
                "no TLS connection to the NATS server at {address} ({cause}); check --nats-ca, --nats-cert and --nats-key"
            ),
            _ => format!("cannot connect to a NATS server at {address} ({cause}); is `nats-server -js` running there?"),
        })
    }
}

/// Says what happens to the connection, but not the same thing twice running.
struct Watcher {
    address: Address,
    last_said: Mutex<String>,
}

impl Watcher {
    fn tell(&self, event: Event) {
        let Ok(mut last_said) = self.last_said.lock() else { return };
        let address = &self.address;
        let news = match event {
            Event::Disconnected => format!("lost the NATS server at {address}; waiting for it to come back"),
            Event::Connected if !last_said.is_empty() => format!("the NATS server at {address} is back"),
            Event::ServerError(error) => format!("the NATS server at {address} says: {error}"),
            Event::ClientError(error) => format!("cannot reach the NATS server at {address}: {error}"),
            _ => return,
        };
        if *last_said != news {
            tracing::warn!("{news}");
            *last_said = news;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn an_address_is_shown_without_its_secret() {
        let shown =
            |url: &str| url.parse::<Address>().map_or_else(|error| error.to_string(), |address| address.to_string());
        assert_eq!(shown("tls://ann:secret@[::1]:4443"), "tls://[::1]:4443");
        assert_eq!(shown("secret@localhost"), "nats://localhost:4222");
        assert_eq!(shown("http://ann:secret@localhost"), "a NATS address is nats://HOST:PORT or tls://HOST:PORT");
    }
}
