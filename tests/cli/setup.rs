use crate::common::{Ran, Yard, assert_says};

#[test]
fn doctor_reports_each_part_and_what_to_do() {
    let yard = Yard::new();
    assert_says(&yard.run("doctor").ok(), &["ok   runtime      node", "confinement", "ok   store", "ok   roster"]);

    let without_node = Ran::from(yard.command("doctor").env("PATH", "").output().unwrap()).ok();
    assert_says(&without_node, &["!!   runtime", "QuickJS", "install Node"]);

    yard.write("broken/tiltyard.db", "this is not a database, though it is long enough to have a header");
    assert_says(&yard.run("doctor --data broken").fails(1, &[]).stdout, &["!!   store", "Restore a backup"]);
}

/// Making the script walks every command, so this also catches two flags of one name.
#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&Yard::new().run(&format!("completions {shell}")).ok(), &["tournament", "captures-to-win"]);
    }
}
