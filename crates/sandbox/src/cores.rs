//! Gives each game a core of its own, when there are as many games as cores.
//!
//! A game's thread and its children wake each other on every tick. Left alone, the scheduler spreads them over the
//! cores, where each wake-up needs an interrupt and games get in each other's way while a core stands idle.

use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Clock;

/// The cores that no game has at the moment. By default there are none, and games run wherever they are put.
#[derive(Default)]
pub struct Cores(Mutex<Vec<usize>>);

impl Cores {
    /// With fewer games than cores, a game's bots can think side by side; with more, games have to share.
    /// By the wall clock, a bot on its opponent's core would be charged for the opponent's thinking.
    pub fn for_games(at_once: usize, clock: Clock) -> Self {
        let allowed = affinity::allowed();
        Self(Mutex::new(if allowed.len() == at_once && clock == Clock::Cpu { allowed } else { Vec::new() }))
    }

    /// Runs `game` on a free core, if there is one. Any process that it starts itself would be held to that core too.
    pub fn run<T>(&self, game: impl FnOnce() -> T) -> T {
        let Some(core) = self.take() else { return game() };
        let before = affinity::allowed();
        affinity::allow(None, &[core]);
        let played = game();
        affinity::allow(None, &before);
        self.free().push(core);
        played
    }

    /// The scheduler knows what other programs are doing, so the core that it chose comes first.
    fn take(&self) -> Option<usize> {
        let (mut free, current) = (self.free(), affinity::current());
        let chosen = free.iter().position(|&core| core == current).or(free.len().checked_sub(1))?;
        Some(free.swap_remove(chosen))
    }

    fn free(&self) -> MutexGuard<'_, Vec<usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Has a child's main thread run wherever the calling thread may. Its compiler threads stay free to go anywhere.
pub(crate) fn bring_along(child: &Child) {
    affinity::allow(Some(child), &affinity::allowed());
}

#[cfg(target_os = "linux")]
mod affinity {
    use std::process::Child;

    use rustix::process::Pid;
    pub use rustix::thread::sched_getcpu as current;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// The cores that the calling thread may use.
    pub fn allowed() -> Vec<usize> {
        let set = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect()
    }

    /// For a child's main thread, or else the calling one. A refusal costs only time.
    pub fn allow(child: Option<&Child>, cores: &[usize]) {
        let mut set = CpuSet::new();
        cores.iter().for_each(|&core| set.set(core));
        sched_setaffinity(child.map(Pid::from_child), &set).ok();
    }
}

#[cfg(not(target_os = "linux"))]
mod affinity {
    pub fn allowed() -> Vec<usize> {
        Vec::new()
    }

    pub fn current() -> usize {
        0
    }

    pub fn allow(_child: Option<&std::process::Child>, _cores: &[usize]) {}
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::{Command, Stdio};

    use rustix::process::Pid;
    use rustix::thread::sched_getaffinity;

    use super::*;

    /// What each of `depth` games, all under way at once, may use.
    fn overlap(cores: &Cores, depth: usize) -> Vec<Vec<usize>> {
        if depth == 0 {
            Vec::new()
        } else {
            cores.run(|| [vec![affinity::allowed()], overlap(cores, depth - 1)].concat())
        }
    }

    #[test]
    fn games_get_a_core_each_only_if_they_fill_the_machine_and_are_charged_cpu_time() {
        let all = affinity::allowed();
        let cores = Cores::for_games(all.len(), Clock::Cpu);
        for _ in 0..2 {
            let mut given = overlap(&cores, all.len());
            given.sort();
            assert_eq!(given, all.iter().map(|&core| vec![core]).collect::<Vec<_>>());
            assert_eq!(affinity::allowed(), all);
        }
        for (at_once, clock) in [(all.len() - 1, Clock::Cpu), (all.len() + 1, Clock::Cpu), (all.len(), Clock::Wall)] {
            assert_eq!(Cores::for_games(at_once, clock).run(affinity::allowed), all);
        }
    }

    #[test]
    fn a_child_follows_each_game_that_takes_it() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let follows = || {
            bring_along(&child);
            sched_getaffinity(Some(Pid::from_child(&child))).unwrap() == sched_getaffinity(None).unwrap()
        };
        assert!(Cores::for_games(affinity::allowed().len(), Clock::Cpu).run(follows));
        assert!(follows());
        child.wait().unwrap();
    }
}
