//! Confines a program in any language to its own folder and its interpreter.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::confine::{Confinement, Guest};
use crate::python::Installation;
use crate::{Error, Settings, node};

/// The shell and `env`, which start a program, are among these.
const SYSTEM_PROGRAMS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What runtimes read as they start.
const SYSTEM_DATA: [&str; 13] = [
    "/dev/random",
    "/lib",
    "/lib64",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/lib",
    "/usr/local/share",
    "/usr/share",
];

/// The confinement of one program.
pub struct Enclosure {
    confinement: Confinement,
    path: OsString,
}

/// Where an interpreter is, and what it must read besides the system's own files.
struct Interpreter {
    launcher: PathBuf,
    files: Vec<PathBuf>,
}

impl Enclosure {
    /// `interpreter` is a name on `PATH` or a full path, unless the program is itself an executable in `folder`.
    pub fn new(folder: &Path, interpreter: Option<&str>, settings: Settings) -> Result<Self, Error> {
        let interpreter = interpreter.map(Interpreter::called).transpose().map_err(Error)?;
        let system = SYSTEM_PROGRAMS.into_iter().chain(SYSTEM_DATA).map(PathBuf::from).chain(java_settings());
        let own = interpreter.iter().flat_map(|interpreter| interpreter.files.clone()).chain([folder.into()]);
        let readable: Vec<PathBuf> = system.chain(own).collect();
        let confinement = Confinement::new(Guest::Program, Path::new("/bin/sh"), &readable, &readable);
        if confinement.shortfall().is_some() && !settings.unconfined {
            let mend = "if you trust it, add --unconfined, or set `confined = false` in its file";
            return Err(Error(format!("this system cannot confine a program: {mend}")));
        }
        let first = interpreter.as_ref().and_then(|interpreter| interpreter.launcher.parent());
        let path = env::join_paths(first.into_iter().chain(SYSTEM_PROGRAMS.map(Path::new)));
        Ok(Self { confinement, path: path.map_err(|error| Error(error.to_string()))? })
    }

    /// It clears the command's environment, so add to that afterwards.
    pub fn apply_to(&self, command: &mut Command) {
        let fixed = [("LANG", "C.UTF-8"), ("TZ", "UTC"), ("OPENSSL_CONF", "/dev/null"), ("PYTHONHASHSEED", "0")];
        command.env_clear().envs(fixed).env("PATH", &self.path);
        self.confinement.apply_to(command);
    }
}

impl Interpreter {
    /// A version manager's shim could not run confined, so those of Python and Node are followed.
    fn called(name: &str) -> Result<Self, String> {
        let beneath = |prefix: &Path, parts: &[&str]| parts.iter().map(|part| prefix.join(part)).collect::<Vec<_>>();
        if name.rsplit('/').next().is_some_and(|name| name.starts_with("python")) {
            let Installation { launcher, executable, prefixes, .. } = Installation::called(name)?;
            let files = prefixes.iter().flat_map(|prefix| beneath(prefix, &["lib", "lib64", "pyvenv.cfg"]));
            return Ok(Self { files: files.chain([executable, launcher.clone()]).collect(), launcher });
        }
        let launcher = match name {
            "node" => node::locate()?,
            _ => which::which(name).map_err(|_| format!("there is no `{name}` on PATH"))?,
        };
        let executable = launcher.canonicalize().map_err(|error| format!("{}: {error}", launcher.display()))?;
        // `~/lib` is the user's own, and no part of an interpreter in `~/bin`.
        let prefix = executable.ancestors().nth(2).filter(|&prefix| Some(prefix) != env::home_dir().as_deref());
        let mut files = prefix.map(|prefix| beneath(prefix, &["lib", "conf"])).unwrap_or_default();
        files.push(executable);
        Ok(Self { launcher, files })
    }
}

/// Distributions keep a part of Java in `/etc`.
fn java_settings() -> impl Iterator<Item = PathBuf> {
    let entries = Path::new("/etc").read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"java")).map(|entry| entry.path())
}
