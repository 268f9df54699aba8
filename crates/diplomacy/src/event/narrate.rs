//! Events in plain sentences.

use tiltyard_game::text;

use super::{Event, Kind};
use crate::action::Message;
use crate::adjudicate::{Adjudication, Reason};
use crate::game::MAX_MISSED_ORDERS;
use crate::map::Map;
use crate::power::Power;
use crate::promise::Verdict;
use crate::region::Holdings;
use crate::setup::Setup;
use crate::table::YearReport;

impl Event {
    pub(crate) fn narrate(&self, setup: &Setup) -> Option<String> {
        let map = &*setup.map;
        Some(match &self.kind {
            Kind::Board => {
                let (title, centres) = (text::printable(map.title()), text::counted(map.win_centres(), "centre"));
                format!("{} meet on {title}, where {centres} win.", Power::ALL.map(|p| setup.title(p)).join(", "))
            }
            Kind::YearStart(_) => format!("Year {} of {} begins.", self.year, setup.years),
            Kind::Message(message) => {
                let Message { from, to, text: words, promises, .. } = &**message;
                let said = format!("{from} to {}: \"{}\"", to.map_or("everyone", Power::name), text::printable(words));
                let promised =
                    promises.iter().map(|pledge| format!("\n{from} promises {}.", pledge.promise.describe(map)));
                said + &promised.collect::<String>()
            }
            Kind::Verdict { message, .. } => verdicts(map, message),
            Kind::MissedNegotiation(power) => format!("{power} misses its turn to speak."),
            Kind::MissedOrders { power, .. } => format!("{power} misses its orders, so its armies hold."),
            Kind::CivilDisorder(power) => {
                format!(
                    "{power} has missed its orders {MAX_MISSED_ORDERS} times in a row and falls into civil disorder."
                )
            }
            Kind::Adjudication(report) => results(map, report.adjudication()),
            Kind::Eliminated(power) => format!("{} is eliminated.", setup.title(*power)),
            Kind::CentresUpdate { report, before, owners } => centres(map, report, before, owners),
            Kind::GameEnd(ranking) => ranking.headline(setup),
            Kind::Broadcast(_)
            | Kind::Pass(_)
            | Kind::OrdersOpen
            | Kind::OwnOrders(..)
            | Kind::OrdersSubmitted(_)
            | Kind::OrdersRevealed(_) => return None,
        })
    }
}

fn verdicts(map: &Map, Message { from, promises, .. }: &Message) -> String {
    let mut lines = Vec::new();
    for pledge in promises {
        for verdict in [Verdict::Broken, Verdict::Kept, Verdict::Moot] {
            let recipients = pledge.verdicts().filter(|&(_, theirs)| theirs == verdict);
            let recipients: Vec<_> = recipients.map(|(power, _)| power.name()).collect();
            if !recipients.is_empty() {
                let promise = format!("promise to {} {}", recipients.join(", "), pledge.promise.describe(map));
                lines.push(match verdict {
                    Verdict::Broken => format!("{from} breaks its {promise}."),
                    Verdict::Kept => format!("{from} keeps its {promise}."),
                    Verdict::Moot => format!("{from}'s {promise} is moot."),
                });
            }
        }
    }
    lines.join("\n")
}

fn results(map: &Map, year: &Adjudication) -> String {
    let armies = Power::ALL.into_iter().flat_map(|p| year.units_before().of(p).iter().map(move |unit| (p, unit)));
    let lines = armies.map(|(power, unit)| {
        let order = year.order(unit).describe(map, unit);
        match year.reason(unit) {
            Reason::Held | Reason::Moved { .. } => format!("{power}: {order}."),
            reason => format!("{power}: {order} ({}: {}).", reason.label(), reason.describe(map)),
        }
    });
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { "No army is on the board.".to_owned() } else { lines.join("\n") }
}

fn centres(map: &Map, report: &YearReport, before: &Holdings, owners: &Holdings) -> String {
    let changes = Power::ALL.into_iter().filter_map(|power| {
        let deeds = [
            ("takes", owners.of(power) - before.of(power)),
            ("builds in", report.built().of(power)),
            ("disbands", report.disbanded().of(power)),
        ];
        let done = deeds.into_iter().filter(|(_, regions)| !regions.is_empty());
        let done: Vec<_> = done.map(|(verb, regions)| format!("{verb} {}", map.ids(regions).join(", "))).collect();
        (!done.is_empty()).then(|| format!("{power} {}.\n", done.join(" and ")))
    });
    let counts = Power::ALL.map(|power| format!("{power} {}", owners.of(power).len()));
    format!("{}Centres: {}.", changes.collect::<String>(), counts.join(", "))
}
