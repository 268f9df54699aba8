//! `--watch`.

use std::time::Duration;
use std::{fs, thread};

use crate::common::{Yard, assert_says};
use crate::support::{LOSER, Running, SMALL, dawdler, runner, wait_for_games, wait_until, yard_with_bots};

#[track_caller]
fn wait_for_runs(watching: &Running, runs: usize) {
    wait_until(|| watching.stderr(), || watching.stderr().matches("Watching").count() == runs);
}

#[test]
fn a_match_runs_again_on_one_seed_however_its_bot_is_saved() {
    let yard = Yard::new();
    yard.write("mine.js", runner(0.0));
    let watching = Running::start(yard.command(&format!("match ctf --watch --west mine.js --east still {SMALL}")));
    wait_for_runs(&watching, 1);
    yard.write("mine.js", "module.exports = (");
    wait_for_runs(&watching, 2);
    yard.write("mine.js.tmp", LOSER);
    fs::rename(yard.path("mine.js.tmp"), yard.path("mine.js")).unwrap();
    wait_for_runs(&watching, 3);

    let told = watching.interrupt().fails(130, &["mine.js has changed."]).stdout;
    let results: Vec<_> = told.lines().filter_map(|line| line.strip_prefix("Seed ")?.split_once(':')).collect();
    assert!(results.len() == 3 && results.iter().all(|(seed, _)| *seed == results[0].0), "{told}");
    assert_eq!(
        Vec::from_iter(results.iter().map(|(_, result)| result.contains("failed to load"))),
        [false, true, false]
    );
}

#[test]
fn a_save_ends_the_comparison_that_is_under_way() {
    let yard = yard_with_bots();
    yard.write("new.js", dawdler(20));
    let command =
        format!("compare ctf --field bots --watch new.js still {SMALL} --max-games 24 --jobs 1 --fail-if undecided");
    let watching = Running::start(yard.command(&command));
    wait_for_games(&yard, 1);
    yard.write("new.js", LOSER);
    wait_for_runs(&watching, 1);
    assert_eq!(watching.stdout().lines().count(), 1);
    yard.write("bots/dot.js", LOSER);
    wait_for_runs(&watching, 2);
    assert_says(&watching.interrupt().stderr, &["Watching 4 files", "dot.js has changed", "Watching 5 files"]);
}

#[test]
fn a_program_is_watched_by_the_files_that_its_player_file_lists() {
    let yard = Yard::new();
    yard.write("src/bot.sh", "exit 1");
    yard.write("bot.toml", "command = 'sh src/bot.sh'\nfiles = ['src']\nconfined = false");
    let watching = Running::start(yard.command(&format!("match ctf --watch --west bot.toml --east still {SMALL}")));
    wait_for_runs(&watching, 1);
    yard.write("src/bot.sh", "exit 22");
    wait_for_runs(&watching, 2);
    assert_says(&watching.interrupt().stdout, &["status 1", "status 22"]);
}

#[test]
fn what_a_run_writes_among_a_programs_files_starts_no_other() {
    let yard = Yard::new();
    yard.write("bot.sh", "exit");
    yard.write("mine.toml", "command = 'sh bot.sh'\nfiles = ['.']");
    let command = format!("match ctf --west mine.toml --east still {SMALL} --replay out.json --watch");
    let watching = Running::start(yard.command(&command));
    wait_for_runs(&watching, 1);
    thread::sleep(Duration::from_millis(500));
    yard.write("bot.sh", "exit 1");
    wait_for_runs(&watching, 2);
    let told = watching.interrupt().stderr;
    assert_eq!((told.matches("has changed").count(), told.contains("bot.sh has changed")), (1, true), "{told}");
}

#[test]
fn a_wrong_call_is_not_watched() {
    let yard = yard_with_bots();
    yard.run("match ctf --west squad --east guard --watch").fails(2, &["nothing to watch"]);
    yard.run("compare ctf bots/ada.js sqaud --watch").fails(2, &["did you mean squad?"]);
}
