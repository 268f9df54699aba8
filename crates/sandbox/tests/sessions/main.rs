//! Real children on both runtimes, playing a tiny game: the state is `{seat, tick}`, and the moves are `yes` and `no`.

mod faults;
mod globals;
mod isolation;
#[cfg(target_os = "linux")]
mod limits;

use std::sync::Arc;
use std::time::Duration;

use tiltyard_sandbox::{
    Answer, Clock, Deadlines, Fault, FaultKind, Input, Program, Reply, RuntimeChoice, Sandbox, Session, Settings,
};

/// The test harness owns `main`, so a QuickJS child has to take over before it runs.
#[allow(unsafe_code, reason = "the section holds functions of exactly this type")]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
#[used]
static RUN_IF_CHILD: extern "C" fn() = {
    extern "C" fn hook() {
        tiltyard_sandbox::run_if_child();
    }
    hook
};

const RUNTIMES: [RuntimeChoice; 2] = [RuntimeChoice::Node, RuntimeChoice::QuickJs];
/// Long enough never to matter.
const AMPLE: Duration = Duration::from_secs(20);

fn sandbox(runtime: RuntimeChoice) -> Sandbox {
    Sandbox::new(Settings { runtime, clock: Clock::Cpu, unconfined: false })
}

fn program(source: &str) -> Program {
    Program {
        file_name: "bot.js".into(),
        source: source.into(),
        adapter: "module.exports = (seat) => (words) => ({ seat, tick: words[0] });",
        choices: &["yes", "no"],
        libraries: &[("Library", "module.exports = { fresh: true };")],
        inherited_libraries: &[("Inherited", "module.exports = { say: 'yes' };")],
    }
}

/// What each seat did: its replies to loading and then to each tick.
struct Game(Vec<Vec<Reply>>);

/// `deadline` is the time in force, whatever the runtime.
fn open(sandbox: &Sandbox, source: &str, deadline: Duration) -> Session {
    let deadline = if sandbox.settings().runtime == RuntimeChoice::QuickJs { deadline / 10 } else { deadline };
    Session::open(sandbox, Arc::new(program(source)), Deadlines { load: deadline, turn: deadline }).unwrap()
}

fn play(sandbox: &Sandbox, source: &str, seats: usize, ticks: i32) -> Game {
    play_within(sandbox, source, seats, ticks, AMPLE)
}

fn play_within(sandbox: &Sandbox, source: &str, seats: usize, ticks: i32, deadline: Duration) -> Game {
    let mut session = open(sandbox, source, deadline);
    let mut game = Game::load(&mut session, seats);
    (0..ticks).for_each(|tick| game.step(&mut session, tick));
    game
}

impl Game {
    fn load(session: &mut Session, seats: usize) -> Self {
        Self((0..seats).map(|seat| vec![session.load(seat as u32, seat.to_string()).unwrap()]).collect())
    }

    fn step(&mut self, session: &mut Session, tick: i32) {
        session.ask(0..self.0.len(), Input { words: vec![tick], text: String::new() });
        session.replies().unwrap().for_each(|(seat, reply)| self.0[seat].push(reply));
    }

    /// For each seat a letter for each tick: `y`, `n`, or `-` for no answer.
    fn moves(&self) -> Vec<String> {
        let letter = |reply: &Reply| match reply.answer {
            Some(Answer::Choice(choice)) => ['y', 'n'][choice],
            _ => '-',
        };
        self.0.iter().map(|replies| replies[1..].iter().map(letter).collect()).collect()
    }

    fn faults(&self) -> impl Iterator<Item = (usize, &Fault)> {
        let seats = self.0.iter().enumerate();
        seats.flat_map(|(seat, replies)| replies.iter().flat_map(|reply| &reply.faults).map(move |fault| (seat, fault)))
    }

    fn blame(&self) -> Vec<(usize, FaultKind)> {
        self.faults().map(|(seat, fault)| (seat, fault.kind)).collect()
    }

    fn log(&self) -> String {
        self.0[0].iter().map(|reply| reply.log.as_str()).collect()
    }

    /// Asserts that there was no fault, and that every answer was `yes`.
    #[track_caller]
    fn assert_all_yes(&self, case: &dyn std::fmt::Debug) {
        let faults: Vec<_> = self.faults().collect();
        let is_yes = self.moves().concat().chars().all(|letter| letter == 'y');
        assert!(faults.is_empty() && is_yes, "{case:?}: {:?} {faults:?} {}", self.moves(), self.log());
    }
}
