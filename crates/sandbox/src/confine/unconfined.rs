//! Systems other than Linux, where a child is an ordinary process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use super::Guest;

pub(crate) struct Confinement;

impl Confinement {
    pub fn new(_guest: Guest, _executable: &Path, _readable: &[PathBuf], _listable: &[PathBuf]) -> Self {
        Self
    }

    pub fn apply_to(&self, _command: &mut Command) {}

    pub fn shortfall(&self) -> Option<&'static str> {
        Some("bots are unconfined on this system: one that escapes its JavaScript context can do whatever you can")
    }
}

pub(crate) fn cap_memory(_child: &Child, _bytes: u64) -> io::Result<()> {
    Ok(())
}
