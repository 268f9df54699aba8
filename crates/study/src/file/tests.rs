use super::*;

const VERSION_1: &str = r#"version = 1
game = "diplomacy"
rounds = 4
seed = 7
max_tokens_total = 5_000_000
options = { map = "wheel", years = 6 }

[[players]]
name = "cool"
model = "ollama/qwen3"
temperature = 0.2

[[players]]
player = "diplomat"

[authoring]
samples = 3
revisions = 4
"#;

fn read(file: &str) -> Result<Study, String> {
    Study::read(
        file,
        "stem",
        &Surroundings { roster: Path::new("no-roster.json"), document: &|_, word| Ok(word.into()) },
    )
}

#[test]
fn version_1_is_read_however_it_is_typed() {
    for (from, to) in [
        ("", ""),
        ("\n", "\r\n"),
        ("version = 1\n", ""),
        ("max_tokens_total", "Max-Tokens-Total"),
        ("\"diplomacy\"", "'Diplomacy'"),
        ("options = { map = \"wheel\", years = 6 }", "[options]\nmap = 'wheel'\nYears = 6"),
    ] {
        let study = read(&VERSION_1.replace(from, to)).unwrap();
        assert_eq!((study.terms.seed, study.max_tokens_total), (7, Some(5_000_000)), "{to}");
        assert_eq!(study.terms.options["years"], 6);
        // Three bots and the diplomat share short tables, and then fifteen and the diplomat rotate.
        assert_eq!(study.games().unwrap(), [20, 20, 20, 20, 64]);
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_no_key_is_repeated() {
    for (from, to, said) in [
        ("rounds", "ruonds", "line 3: unknown key `ruonds`: did you mean `rounds`?"),
        ("years", "yeers", "line 6: unknown key `yeers`: did you mean `years`?"),
        ("temperature", "temprature", "line 11: unknown key `temprature`: did you mean `temperature`?"),
        ("player =", "playr =", "line 14: unknown key `playr`: did you mean `player`?"),
        ("revisions", "revision", "line 18: unknown key `revision`: did you mean `revisions`?"),
        ("[authoring]", "[authorng]", "line 16: unknown key `authorng`: did you mean `authoring`?"),
        ("[[players]]", "[[player]]", "line 8: unknown key `player`: did you mean `players`?"),
        ("seed = 7", "years = 7", "line 4: unknown key `years`: it belongs in `options`"),
        ("revisions = 4", "seed = 4", "line 18: unknown key `seed`: it belongs at the top"),
        ("years = 6", "rounds = 6", "line 6: unknown key `rounds`: it belongs outside `options`"),
        ("seed = 7", "Rounds = 7", "line 4: `rounds` is given twice"),
        (
            "temperature = 0.2",
            "api_key = 'sk-made-up'",
            "line 11: unknown key `api_key`: put the key in an environment",
        ),
        ("temperature = 0.2", "api_key_env = 'sk-made-up'", "line 11: `api_key_env`: expected the name of a variable"),
        ("temperature = 0.2", "api_key_env = sk-made-up", "line 11 is not valid TOML"),
        ("0.2", "-1", "line 11: `temperature`"),
        ("rounds = 4", "rounds = '4'", "line 3: `rounds`: expected a whole number from 1"),
        ("samples = 3", "samples = 0", "line 17: `samples`: expected a whole number from 1 to 100"),
        ("years = 6", "years = 0", "line 6: "),
        ("\"diplomat\"", "'diplomatt'", "line 14: there is no player called \"diplomatt\": did you mean diplomat?"),
        ("\"diplomat\"", "'diplomat'\neffort = 'low'", "line 15: `effort` goes with `model`"),
        ("\"diplomat\"", "'diplomat'\nname = 'cool-2-r1'", "line 15: the name cool-2-r1 is taken"),
        ("player = \"diplomat\"", "", "line 13: a player needs model"),
        ("model = \"ollama/qwen3\"\ntemperature = 0.2", "player = 'greedy'", "line 15: [authoring] needs a model"),
        ("seed = 7", "schedule = 'adaptive'", "line 4: an author is rated by all of its bots alike"),
        ("seed = 7", "max_games = 50", "line 4: `top` and `max_games` need"),
        ("seed = 7", "size = 2", "line 4: Diplomacy has no teams"),
        ("samples = 3\nrevisions = 4", "samples = 100\nrevisions = 10", "more than the limit of 1000"),
        ("version = 1", "version = 2\nnew = 1", "line 1: it has version 2"),
        ("game = \"diplomacy\"", "", "it needs a game"),
    ] {
        let error = read(&VERSION_1.replace(from, to)).err().unwrap_or_default();
        assert!(error.contains(said) && !error.contains("made"), "{to}: {error}");
    }
}

#[test]
fn a_model_needs_authoring_in_a_game_that_it_cannot_play() {
    let error = read(AUTHOR_START.split("[authoring]").next().unwrap()).err().unwrap();
    assert!(error.contains("cannot play Capture the Flag itself: add [authoring]"), "{error}");
}
