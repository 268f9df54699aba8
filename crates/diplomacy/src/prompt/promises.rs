//! The promises that a seat knows of, in words. They have a section of their own, so that no message can crowd them out.

use crate::{Message, Pledge, Power, Verdict, View};

pub(super) fn section(view: &View) -> Option<String> {
    if !view.has_promises() {
        return None;
    }
    let of_year = |year: u32| {
        let messages = view.messages().iter().filter(move |message| message.year == year);
        let mut lines: Vec<String> = Vec::new();
        for line in messages.flat_map(|message| message.promises.iter().map(|pledge| line(view, message, pledge))) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    };
    let parts = [
        ("Each power's record with you", Power::ALL.into_iter().filter_map(|power| record(view, power)).collect()),
        ("Last year's promises", of_year(view.year().saturating_sub(1))),
        ("This year's promises", of_year(view.year())),
    ];
    let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
    let parts: Vec<_> = parts.map(|(title, lines)| format!("{title}:\n{}", lines.join("\n"))).collect();
    (!parts.is_empty()).then(|| format!("# Promises\n\n{}", parts.join("\n\n")))
}

fn line(view: &View, message: &Message, pledge: &Pledge) -> String {
    let who = |power: Power| if power == view.power() { "you" } else { power.name() };
    let verdict = |(recipient, verdict): (Power, Verdict)| match message.to {
        Some(_) => verdict.to_string(),
        None => format!("{verdict} to {}", who(recipient)),
    };
    let verdicts = pledge.verdicts().map(verdict).collect::<Vec<_>>().join(", ");
    format!(
        "- {} promised {} {}{}{verdicts}.",
        who(message.from),
        message.to.map_or("everyone", who),
        pledge.promise.describe(view.map()),
        if verdicts.is_empty() { "" } else { ": " },
    )
}

/// What came of all that `power` has promised the reader.
fn record(view: &View, power: Power) -> Option<String> {
    let count = |verdict| {
        let pledges = view.messages().iter().filter(|message| message.from == power).flat_map(|own| &own.promises);
        pledges.filter(|pledge| pledge.verdict(view.power()) == Some(verdict)).count()
    };
    let (kept, broken) = (count(Verdict::Kept), count(Verdict::Broken));
    (kept + broken > 0).then(|| format!("- {power} has kept {kept} and broken {broken}."))
}
