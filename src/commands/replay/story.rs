//! A game in words. Every line that leaves here is safe for a terminal.

use serde_json::json;
use tiltyard_catalog::Error;
use tiltyard_game::{Fault, FaultKind, Json, ModelUsage, Replay, SeatAnnex, SeatRecord, SeenEvent, text};
use tiltyard_llm::Models;

use crate::{model_flags, output};

/// The players, what happened in order, and the result.
pub fn tell(replay: &Replay, with_logs: bool) -> Result<String, Error> {
    let replay = &*replay.for_display();
    let game = tiltyard_catalog::game(&replay.game)?;
    let (headline, events) = tiltyard_catalog::recount(replay)?;
    let mut lines = vec![format!("{}, rules {}, seed {}", game.about().title, replay.rules_version, replay.seed)];
    lines.push(output::table(&["Seat", "Player", "Kind", "Runs on", "Source"], replay.seats.iter().map(player_row)));
    if let steps @ 1.. = past_steps(replay) {
        let (word, moment) = (replay.clock.word(), replay.clock.moment(steps));
        lines.push(format!("They played on from {word} {moment}. The moves before that are an earlier game's."));
    }
    lines.push(String::new());

    // Sorted by step: an event is what a step led to, and logs and faults belong to the request that follows it.
    let mut moments: Vec<(usize, usize, String)> = Vec::new();
    for event in events {
        let moment = moment_of(replay, &event);
        moments.extend(event.text.iter().flat_map(|text| text.lines()).map(|line| (event.step, moment, line.into())));
    }
    let mut note = |step, line| moments.push((step, replay.clock.moment(step), line));
    for (seat, annex) in annexes(replay).filter(|_| with_logs) {
        annex.logs.iter().for_each(|log| note(log.step, format!("[{} log] {}", seat.label(), log.text)));
        if let Some(last) = annex.logs.last().filter(|_| annex.logs_cut) {
            note(last.step, format!("[{} log] (part of this log is left out)", seat.label()));
        }
    }
    for fault in &replay.faults {
        note(
            fault.step,
            format!("[{} fault] {}: {}", replay.seats[fault.seat.index()].label(), fault.kind, fault.message),
        );
    }
    moments.sort_by_key(|(step, ..)| *step);
    let word = replay.clock.word();
    lines.extend(moments.iter().map(|(_, moment, line)| format!("{word} {moment:>4}  {}", text::printable(line))));

    lines.push(format!("\n{}", text::printable(&headline)));
    lines.extend(seats(replay).into_iter().chain(faults(replay)).chain(model_usage(replay, &Models::default())));
    Ok(lines.join("\n"))
}

/// What [`tell`] tells, on one line.
pub fn to_json(replay: &Replay, with_logs: bool) -> Result<String, Error> {
    let replay = &*replay.for_display();
    let (clock, (headline, events)) = (replay.clock, tiltyard_catalog::recount(replay)?);
    let event = |seen @ SeenEvent { event, payload, text, private_to, .. }: &SeenEvent| {
        let private_to =
            private_to.as_ref().map(|seats| Vec::from_iter(seats.iter().map(|seat| &replay.seats[seat.index()].id)));
        json!({clock.key(): moment_of(replay, seen), "event": event, "payload": payload, "text": text, "private_to": private_to})
    };
    let logs = annexes(replay).filter(|_| with_logs).flat_map(|(seat, annex)| {
        annex
            .logs
            .iter()
            .map(move |log| json!({"seat": seat.id, clock.key(): clock.moment(log.step), "text": log.text}))
    });
    let usage = annexes(replay).filter(|(_, annex)| !annex.calls.is_empty()).map(|(seat, annex)| {
        let mut usage = json!(ModelUsage::of(annex.calls.iter().map(|recorded| &recorded.call)));
        usage["seat"] = seat.id.clone();
        usage
    });
    let story = json!({
        "game": replay.game,
        "rules_version": replay.rules_version,
        "seed": replay.seed.to_string(),
        "seats": replay.seats,
        "headline": headline,
        "ending": replay.ending,
        "events": events.iter().map(event).collect::<Json>(),
        "faults": replay.fault_report(),
        "logs": logs.collect::<Json>(),
        "models": usage.collect::<Json>(),
    });
    Ok(story.to_string())
}

/// The tick that an event led to, or the turn that led to it.
fn moment_of(replay: &Replay, event: &SeenEvent) -> usize {
    if replay.clock.moment(0) == 0 { event.step } else { replay.clock.moment(event.step.max(1) - 1) }
}

fn player_row(seat: &SeatRecord) -> Vec<String> {
    let player = &seat.player;
    let hash = player.source_hash.iter().flat_map(|hash| hash.chars().take(12)).collect();
    let kind = format!("{:?}", player.kind).to_lowercase();
    vec![seat.label(), player.name.clone(), kind, player.runtime.clone().unwrap_or_default(), hash]
}

fn past_steps(replay: &Replay) -> usize {
    replay.annex.as_ref().and_then(|annex| annex.past_steps).unwrap_or(0).min(replay.steps.len())
}

fn annexes(replay: &Replay) -> impl Iterator<Item = (&SeatRecord, &SeatAnnex)> {
    replay.seats.iter().zip(replay.annex.iter().flat_map(|annex| &annex.seats))
}

/// How each seat did, from the list in the game's own result.
pub fn seats(replay: &Replay) -> Option<String> {
    const TABLES: [(&str, &[(&str, &str)]); 2] = [
        (
            "agents",
            &[
                ("Seat", "id"),
                ("Player", "name"),
                ("Captures", "captures"),
                ("Pickups", "flagPickups"),
                ("Tags", "tags"),
                ("Jailed", "timesJailed"),
            ],
        ),
        (
            "ranking",
            &[
                ("Rank", "rank"),
                ("Seat", "seat"),
                ("Power", "power"),
                ("Player", "name"),
                ("Centres", "score"),
                ("Armies", "armies"),
            ],
        ),
    ];
    let result = &replay.outcome()?.result;
    let (entries, columns) = TABLES.iter().find_map(|(key, columns)| Some((result[key].as_array()?, columns)))?;
    let mut entries: Vec<&Json> = entries.iter().collect();
    entries.sort_by_key(|entry| replay.seats.iter().position(|seat| seat.id == entry["id"]));
    let cell = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let rows = entries.into_iter().map(|entry| columns.iter().map(|(_, key)| cell(&entry[key])).collect());
    Some(output::table(&columns.iter().map(|(title, _)| *title).collect::<Vec<_>>(), rows))
}

/// A line for each fault. Seats of one player that failed alike share a line.
pub fn faults(replay: &Replay) -> Vec<String> {
    let seat_of = |fault: &Fault| &replay.seats[fault.seat.index()];
    let mut groups: Vec<(&Fault, Vec<String>)> = Vec::new();
    for fault in &replay.faults {
        let is_alike = |other: &Fault| {
            *other == Fault { seat: other.seat, ..fault.clone() } && seat_of(other).player == seat_of(fault).player
        };
        match groups.iter_mut().find(|(other, _)| is_alike(other)) {
            Some((_, labels)) => labels.push(seat_of(fault).label()),
            None => groups.push((fault, vec![seat_of(fault).label()])),
        }
    }
    let line = |(fault, labels): (&Fault, Vec<String>)| {
        let when = format!("{} {}", replay.clock.word(), replay.moment_of(fault));
        let what = match (fault.kind, fault.count) {
            (FaultKind::Load, _) => "failed to load".into(),
            (kind, 1) => format!("{kind} at {when}"),
            (kind, count) => format!("{kind}, {count} times from {when}"),
        };
        let seats = format!("{} {}", if labels.len() == 1 { "seat" } else { "seats" }, labels.join(", "));
        text::printable(&format!("Fault in {seats} ({}): {what}: {}", seat_of(fault).player.name, fault.message))
            .into_owned()
    };
    groups.into_iter().map(line).collect()
}

/// A line for each seat that called a model, and one for how each model was set up.
pub fn model_usage(replay: &Replay, models: &Models) -> Vec<String> {
    let line = |(seat, annex): (&SeatRecord, &SeatAnnex)| {
        let paid_for = annex.calls.iter().filter(|recorded| recorded.step >= past_steps(replay));
        let usage = model_flags::usage(paid_for.map(|recorded| &recorded.call), models)?;
        let line = format!("Seat {} ({}): {usage}", seat.label(), seat.player.name);
        Some(text::printable(&line).into_owned())
    };
    let set_up = |SeatRecord { player, .. }: &SeatRecord| {
        player.settings.as_ref()?.sentence(&player.name, player.runtime.as_ref()?)
    };
    let mut lines: Vec<String> = annexes(replay).filter_map(line).collect();
    for sentence in replay.seats.iter().filter_map(set_up) {
        if !lines.contains(&sentence) {
            lines.push(sentence);
        }
    }
    lines
}
