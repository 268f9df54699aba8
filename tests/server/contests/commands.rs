//! `tiltyard contest` and `tiltyard submit`, beside a running server.

use std::fs;

use super::*;

const CREATE: &str = "contest create cup --size 1 --max-ticks 60 --width 11 --height 9 --house still --final-rounds 1";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[tokio::test]
async fn a_class_is_invited_enters_and_is_marked_from_the_command_line() {
    let cup = Cup { server: Server::start(&[]) };
    let (server, url) = (&cup.server, format!("http://{}", cup.server.api.address().await));
    let write = |name: &str, text: &str| fs::write(server.data().join(name), text).unwrap();
    let read = |name: &str| fs::read_to_string(server.data().join(name)).unwrap();
    server.succeed(&words(&format!("{CREATE} --invited")));
    write(
        "class.csv",
        "\u{feff}Year 10\r\n\r\nSurname;First name;Mark\r\nLovelace;Ada;\r\n;;\r\n;=cmd|' /C calc'!A0;\r\nLate;Lou;\r\n",
    );
    let links = server.succeed(&words("contest invite cup class.csv"));
    assert_eq!(server.succeed(&words("contest invite cup")), links);
    let link = |row: usize| links.lines().nth(row).unwrap().split(',').nth(1).unwrap();
    assert!(link(1).starts_with(&format!("{url}/contests/cup#invitation=")) && links.contains("\n'=cmd"), "{links}");

    write("ada.js", &format!("{RUSHER}\nconsole.log('zebra');"));
    write("broken.js", BROKEN);
    write("other.py", PYTHON_STARTER);
    assert!(String::from_utf8_lossy(&server.run(&["submit", &url, "cup", "ada.js"]).stderr).contains("by invitation"));
    assert!(server.succeed(&["submit", link(1), "cup", "ada.js"]).contains("Version 1 now plays"));
    assert_eq!(server.run(&["submit", &url, "cup", "broken.js"]).status.code(), Some(1));
    assert!(server.succeed(&["submit", link(2), "cup", "other.py"]).contains("Version 1 now plays"));
    assert!(server.succeed(&["submit", link(1), "cup", "ada.js"]).contains("Version 3 now plays"));
    cup.until_rated("Ada Lovelace", 3).await;
    assert!(server.succeed(&words("contest show cup")).contains("has not used the invitation"));
    assert!(server.succeed(&words("contest audit cup")).contains("No pair"));

    server.succeed(&words("contest close cup"));
    cup.until("the final", |view| view["status"] == "over").await;
    server.succeed(&words("contest export cup out"));
    let results = read("out/results.csv");
    assert!(
        results.contains(",Ada Lovelace,final,")
            && results.contains(",'=cmd")
            && results.contains(",Lou Late,never entered,"),
        "{results}"
    );
    assert!(read("out/sources/Ada-Lovelace-agt_1.js").contains("zebra"));
    let replays: Vec<_> =
        fs::read_dir(server.data().join("out/site/games")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(replays.len(), 2 * 6);
    assert!(
        replays.iter().all(|path| !fs::read_to_string(path).unwrap().contains("zebra"))
            && !server.data().join("out/site/sources").exists()
    );
    assert_eq!(server.run(&words("contest export cup out")).status.code(), Some(2));

    server.succeed(&["contest", "remove", "cup", "ada lovelace"]);
    assert_eq!(row(&cup.view().await, "Ada Lovelace"), None);
}

#[tokio::test]
async fn an_open_contest_takes_a_name_once() {
    let server = Server::start(&[]);
    let url = server.api.address().await;
    server.succeed(&words(CREATE));
    fs::write(server.data().join("bot.js"), STILL).unwrap();
    assert!(String::from_utf8_lossy(&server.run(&["submit", &url, "cup", "bot.js"]).stderr).contains("--name"));
    server.succeed(&["submit", &url, "cup", "bot.js", "--name", "Ada"]);
    let again: Value = serde_json::from_str(&server.succeed(&["submit", &url, "cup", "bot.js", "--json"])).unwrap();
    assert_eq!(again["version"], 2);
}
