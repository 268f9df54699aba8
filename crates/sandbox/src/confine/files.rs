//! The Landlock rules: a child may read its engine, the libraries that it needs and what it is given, and nothing else.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules};

const SYSTEM_PATHS: [&str; 13] = [
    "/dev/null",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/gnu/store",
    "/lib",
    "/lib64",
    "/nix/store",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    // Distributions keep parts of Node here.
    "/usr/share/icu",
    "/usr/share/nodejs",
    "/usr/share/node_modules",
];

/// `None` if the kernel has no Landlock. An older one enforces as much as it knows.
pub(super) fn ruleset(executable: &Path, readable: &[PathBuf], listable: &[PathBuf]) -> Option<OwnedFd> {
    let engine = SYSTEM_PATHS.into_iter().map(PathBuf::from).chain([executable.into()]).chain(libraries(executable));
    let denied = Ruleset::default().handle_access(AccessFs::from_all(ABI::V6)).ok()?;
    let denied = denied.handle_access(AccessNet::from_all(ABI::V6)).ok()?.scope(Scope::from_all(ABI::V6)).ok()?;
    let rules = path_beneath_rules(engine.chain(readable.to_vec()), AccessFs::ReadFile | AccessFs::Execute);
    let listings = path_beneath_rules(listable.iter().filter(|path| path.is_dir()), AccessFs::ReadDir);
    denied.create().ok()?.add_rules(rules).ok()?.add_rules(listings).ok()?.into()
}

/// Where an installation outside the system's folders keeps its shared libraries.
fn libraries(executable: &Path) -> Vec<PathBuf> {
    if let Some(cellar) = executable.ancestors().find(|folder| folder.ends_with("Cellar")) {
        return vec![cellar.into()];
    }
    // Only the libraries themselves: `PREFIX/lib` may be a user's own `~/lib`.
    let folder = executable.ancestors().nth(2).map(|prefix| prefix.join("lib"));
    let folder = folder.filter(|folder| !SYSTEM_PATHS.iter().any(|system| folder == Path::new(system)));
    let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().contains(".so")).map(|entry| entry.path()).collect()
}
