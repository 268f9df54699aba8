//! How to be let in by a NATS server.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

use tiltyard_tournament::nats::Server;

use crate::failure::wrong_call;

pub const HEADING: &str = "Several machines";

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct NatsFlags {
    /// The server's user and password, or its token. The variable keeps them out of the list of processes
    #[arg(long, value_name = "USER:PASSWORD|TOKEN", env = "TILTYARD_NATS_AUTH", hide_env_values = true)]
    nats_auth: Option<String>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", env = "TILTYARD_NATS_CREDS")]
    nats_creds: Option<PathBuf>,
    /// Require TLS, and trust the certificates in this PEM file in place of the system's
    #[arg(long, value_name = "FILE", env = "TILTYARD_NATS_CA")]
    nats_ca: Option<PathBuf>,
    /// Require TLS, and show the server this certificate
    #[arg(long, value_name = "FILE", env = "TILTYARD_NATS_CERT", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// The key of --nats-cert
    #[arg(long, value_name = "FILE", env = "TILTYARD_NATS_KEY", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl NatsFlags {
    /// Refuses any of these for a run without `--nats`. Their variables may be set for other runs.
    pub fn refuse_unused(&self) -> anyhow::Result<()> {
        let files = [&self.nats_creds, &self.nats_ca, &self.nats_cert, &self.nats_key];
        let files = files.map(|file| file.as_ref().map(|file| file.as_os_str()));
        let values = [self.nats_auth.as_ref().map(OsStr::new)].into_iter().chain(files);
        for (name, value) in ["auth", "creds", "ca", "cert", "key"].into_iter().zip(values) {
            if value.is_some() && value != env::var_os(format!("TILTYARD_NATS_{}", name.to_uppercase())).as_deref() {
                return Err(wrong_call(format!(
                    "--nats-{name} needs --nats URL, without which the games are played here"
                )));
            }
        }
        Ok(())
    }

    /// The URL is read here and not by clap, whose error would repeat any password in it.
    pub fn server(self, url: &str) -> anyhow::Result<Server> {
        Ok(Server {
            address: url.parse().map_err(wrong_call)?,
            secret: self.nats_auth,
            credentials: self.nats_creds,
            authority: self.nats_ca,
            identity: self.nats_cert.zip(self.nats_key),
        })
    }
}
