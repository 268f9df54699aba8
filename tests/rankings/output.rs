//! The table, CSV, the page and the history.

use serde_json::json;

use crate::common::{Yard, assert_says};
use crate::support::{LOSER, SMALL, row, runner, yard_with_bots};

#[test]
fn the_table_says_which_neighbours_cannot_be_told_apart() {
    let yard = Yard::new();
    yard.write("bots/a.js", runner(0.3));
    yard.write("bots/b.js", runner(0.3));
    yard.write("bots/loser.js", LOSER);
    let command = format!("tournament ctf bots {SMALL} --rounds 6");
    let table = yard.run(&command).ok();
    let rows: Vec<&str> = table.lines().skip(3).take(3).collect();
    assert!(rows[0].contains(" ≈ ") && rows[1].contains(" > ") && rows[2].contains("loser"), "{table}");
    assert_says(&table, &["3 entrants, 6 rounds, 36 games", "≈ cannot be told apart"]);
    assert_eq!(yard.run("history show 1").ok(), table);

    let output = yard.run(&format!("{command} --json")).json();
    let loser = row(&output, "loser");
    assert_eq!(json!([loser["rank"], loser["wins"], loser["draws"], loser["losses"]]), json!([3, 0, 0, 24]));
    let [low, rating, high] = ["low", "rating", "high"].map(|figure| loser[figure].as_f64().unwrap());
    assert!(0.0 < low && low < rating && rating < high && high < 1500.0, "{loser}");
}

#[test]
fn names_stay_text() {
    let yard = Yard::new();
    for name in ["=SUM(1,2)", "<img src=x onerror=\"go()\">", "red\x1b[31m\nline"] {
        yard.write(&format!("bots/{name}.js"), runner(0.5));
    }
    yard.write("bots/<i>\x1b[2J.js", "throw new Error('<script>\\x1b[5m')");
    let command = format!("tournament ctf bots {SMALL} --rounds 1");
    let csv = yard.run(&format!("{command} --csv --report report.html"));
    assert_says(&csv.stdout, &["\u{feff}rank,name,rating,low,high,games,", ",\"'=SUM(1,2)\",", r"red\u{1b}[31m\nline"]);
    assert_eq!(csv.stdout.lines().count(), 4);

    let page = yard.read("report.html");
    assert_says(&page, &["&lt;img src=x onerror=&quot;go()&quot;&gt;", "&lt;script&gt;", "Head to head", "<svg"]);
    assert!(["<img", "<script", "<i>", "http:", "https:"].iter().all(|markup| !page.contains(markup)));

    for ran in [csv, yard.run(&command), yard.run("history"), yard.run("history games 1")] {
        assert!(!ran.stderr.contains('\x1b') && !ran.ok().contains('\x1b'));
    }
}

#[test]
fn past_games_are_listed_and_their_replays_verify() {
    let yard = yard_with_bots();
    assert_says(&yard.run("history").stderr, &["no tournaments"]);
    yard.run(&format!("tournament ctf bots {SMALL} --rounds 1")).ok();
    let listed = yard.run("history --json").json();
    assert_eq!(json!([listed["id"], listed["entrants"], listed["finished"]]), json!([1, ["ada", "bob", "cy"], true]));

    let pair = yard.run("history games 1 cy ada --json").json_lines();
    let west = pair.iter().map(|game| &game["sides"][0]["name"]).collect::<Vec<_>>();
    assert_eq!((west, &pair[0]["seed"]), (vec![&json!("ada"), &json!("cy")], &pair[1]["seed"]));

    yard.run(&format!("history replay {} game.json", pair[1]["id"])).ok();
    yard.run("replay verify game.json").ok();
    let again = format!("match ctf --west bots/cy.js --east bots/ada.js {SMALL} --seed {} --json", pair[1]["seed"]);
    assert_eq!(
        yard.run(&again).json()["moves"],
        yard.run(&format!("history replay {}", pair[1]["id"])).json()["steps"]
    );
}

#[test]
fn a_report_that_cannot_be_written_does_not_cost_the_standings() {
    let yard = Yard::new();
    yard.write("file", "");
    let ran = yard.run("tournament diplomacy greedy random --years 1 --rounds 1 --report file/report.html");
    assert_says(&ran.fails(1, &["cannot write file/report.html"]).stdout, &["greedy"]);
}

#[test]
fn a_large_report_has_every_entrant_but_a_matrix_of_the_first_hundred() {
    let (yard, entrants) = (Yard::new(), (0..120).map(|number| format!("p{number}=random ")).collect::<String>());
    yard.run(&format!("tournament diplomacy {entrants} --rounds 1 --years 1 --report report.html")).ok();
    let page = yard.read("report.html");
    assert_says(&page, &["120 entrants", "among the first 100"]);
    assert_eq!(page.matches("<td class=\"versus").count(), 100 * 100);
}
