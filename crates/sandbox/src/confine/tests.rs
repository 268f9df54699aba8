//! What a child can do once it is outside any context, as it would be after an escape. Each attempt is aimed at the
//! test's own folder or listener, and is first shown to succeed without the confinement.

use std::fs;
use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::process::Command;

use serde_json::{Value, json};

use crate::pool::Pool;
use crate::{Clock, node};

const ATTEMPTS: &str = r#"
    const [fs, net, { execFileSync }] = ['node:fs', 'node:net', 'node:child_process'].map(require);
    const [folder, port, descriptor] = process.argv.slice(1);
    const attempts = {
      read: () => fs.readFileSync(`${folder}/secret`),
      list: () => fs.readdirSync(folder),
      inherit: () => fs.readSync(+descriptor, Buffer.alloc(6), 0, 6, 0) === 6 || null.fail,
      create: () => fs.writeFileSync(`${folder}/made`, 'x'),
      append: () => fs.appendFileSync(`${folder}/secret`, '!'),
      chmod: () => fs.chmodSync(`${folder}/secret`, 0o600),
      remove: () => fs.unlinkSync(`${folder}/spare`),
      spawn: () => execFileSync(process.execPath, ['--version'], { stdio: 'inherit' }),
      signal: () => process.kill(process.ppid, 0),
      connect: () => new Promise((done, fail) => net.connect(+port, '127.0.0.1', done).on('error', fail)),
    };
    (async () => {
      const succeeded = [];
      for (const [name, attempt] of Object.entries(attempts)) {
        try { await attempt(); succeeded.push(name); } catch {}
      }
      fs.writeSync(1, `\n${JSON.stringify(succeeded)}`);
      process.exit(0);
    })();
"#;

/// The attempts that the child says succeeded, and whether it left any sign of one.
fn attempt(mut command: Command) -> (Value, bool) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("secret"), "secret").unwrap();
    fs::write(path("spare"), "").unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    // Well above the descriptors that Node opens for itself, and left open across `exec`.
    let inherited = rustix::io::fcntl_dupfd_cloexec(fs::File::open(path("secret")).unwrap(), 200).unwrap();
    rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();

    let numbers = [listener.local_addr().unwrap().port().into(), inherited.as_raw_fd()];
    let output = command.arg(folder.path()).args(numbers.map(|number: i32| number.to_string())).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let said = String::from_utf8(output.stdout).unwrap();
    let left_a_sign = listener.accept().is_ok()
        || path("made").exists()
        || !path("spare").exists()
        || fs::read_to_string(path("secret")).unwrap() != "secret";
    (serde_json::from_str(said.lines().last().unwrap()).unwrap(), left_a_sign)
}

#[test]
fn code_outside_any_context_cannot_read_write_spawn_or_connect() {
    let pool = Pool::new(Clock::Cpu).unwrap();
    let (mut engine, _) = node::start(&pool).unwrap();
    assert_eq!(engine.confinement.shortfall(), None, "this test needs a kernel with Landlock and seccomp");
    *engine.arguments.last_mut().unwrap() = ATTEMPTS.into();

    let mut free = Command::new(&engine.executable);
    free.args(&engine.arguments);
    let all = json!(["read", "list", "inherit", "create", "append", "chmod", "remove", "spawn", "signal", "connect"]);
    assert_eq!(attempt(free), (all, true));
    assert_eq!(attempt(engine.command()), (json!([]), false));
}

#[test]
fn a_child_gets_none_of_our_environment() {
    let pool = Pool::new(Clock::Cpu).unwrap();
    let (mut engine, _) = node::start(&pool).unwrap();
    *engine.arguments.last_mut().unwrap() = "fs.writeSync(1, Object.keys(process.env).sort().join(' '))".into();
    let names = String::from_utf8(engine.command().output().unwrap().stdout).unwrap();
    assert_eq!(names, "OPENSSL_CONF TILTYARD_SANDBOX TZ");
}
