//! What a contest leaves behind: its results for marking, its sources, and a site that any web host can serve.

mod site;

use std::io;

use tiltyard_players::Language;
use tiltyard_store::Store;
use tiltyard_store::contests::StoredEntry;
use tiltyard_tournament::never_a_formula;

use crate::{Contest, Result, Row, Standings, Time, damaged};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Results,
    Sources,
    Site,
}

pub struct Export<'a> {
    contest: &'a Contest,
    store: &'a Store,
    standings: Standings,
    /// The most that the site has.
    replays: usize,
}

/// Takes each file, with its path from the export's folder.
type Sink<'a> = &'a mut dyn FnMut(&str, &[u8]) -> io::Result<()>;

const RESULT_COLUMNS: [&str; 17] = [
    "place",
    "name",
    "status",
    "rating",
    "low",
    "high",
    "level_with_next",
    "games",
    "wins",
    "draws",
    "losses",
    "faults",
    "forfeits",
    "version",
    "uploads",
    "last_upload",
    "agent_id",
];

impl<'a> Export<'a> {
    pub const USUAL_REPLAYS: usize = 300;

    pub fn new(contest: &'a Contest, store: &'a Store, replays: usize) -> Result<Self> {
        Ok(Self { contest, store, standings: contest.standings(store)?, replays })
    }

    pub fn write(&self, part: Part, sink: Sink) -> Result<()> {
        match part {
            Part::Results => Ok(sink("results.csv", &self.results()?)?),
            Part::Sources => self.write_sources("sources", sink),
            Part::Site => self.write_site(sink),
        }
    }

    /// A row for everyone who entered or was invited, so that it lines up with the class list.
    pub fn results(&self) -> Result<Vec<u8>> {
        let (contest, ranked) = (self.contest, &self.standings.standings);
        let mut entrants: Vec<_> = contest.entrants.iter().collect();
        let index_of = |agent| ranked.iter().position(|row| row.agent_id == Some(agent));
        entrants.sort_by_cached_key(|entrant| (index_of(entrant.agent).unwrap_or(usize::MAX), &entrant.name));
        let rows = entrants.into_iter().map(|entrant| {
            let (row, latest) =
                (index_of(entrant.agent).map(|index| &ranked[index]), contest.entries_of(entrant.agent).next_back());
            let status = match (entrant.removed, row, entrant.current, latest) {
                (true, ..) => "removed",
                (_, Some(_), ..) if self.standings.is_final => "final",
                (_, Some(_), ..) => "ladder",
                (_, _, Some(_), _) => "unrated",
                (.., Some(_)) => "no upload passed",
                _ => "no upload",
            };
            let place = row.and_then(|row| row.place).map(|place| place.to_string()).unwrap_or_default();
            let mut cells = vec![place, never_a_formula(&entrant.name), status.into()];
            cells.extend(row.map(|row| self.figures(row)).unwrap_or_default());
            cells.resize(RESULT_COLUMNS.len() - 3, String::new());
            let uploaded = latest.map(|entry| Time(entry.uploaded_at).to_string()).unwrap_or_default();
            cells.extend([latest.map_or(0, |entry| entry.number).to_string(), uploaded, entrant.agent.to_string()]);
            cells
        });
        let absent = self.store.invitations(contest.id())?.into_iter().filter(|invitation| !invitation.used);
        let absent =
            absent.map(|invitation| vec![String::new(), never_a_formula(&invitation.name), "never entered".into()]);
        Ok(spreadsheet(&RESULT_COLUMNS, rows.chain(absent)))
    }

    fn figures(&self, Row { standing: row, version, agent_id, .. }: &Row) -> Vec<String> {
        // A house player may stand between it and the next entrant, and then it has to be level with each.
        let from_here = self.standings.standings.iter().skip_while(|other| other.agent_id != *agent_id);
        let to_next = from_here.clone().skip(1).position(|other| other.agent_id.is_some());
        let is_level = to_next.is_some_and(|house| from_here.take(house + 1).all(|it| it.standing.level_with_next));
        let counts =
            [row.games, row.wins, row.draws, row.losses, row.faults, row.forfeits, version.unwrap_or(0).into()];
        let ratings = [row.rating, row.low, row.high].map(|figure| format!("{figure:.1}"));
        ratings.into_iter().chain([is_level.to_string()]).chain(counts.map(|count| count.to_string())).collect()
    }

    /// Each entrant's current version, which after the close is the one that played in the final.
    fn write_sources(&self, folder: &str, sink: Sink) -> Result<()> {
        for entry in self.contest.field().filter(|entry| entry.agent.is_some()) {
            sink(&format!("{folder}/{}", self.file_name(entry)?), &self.store.entry_source(entry.id)?)?;
        }
        Ok(())
    }

    /// Safe on any system, and each entrant's own.
    fn file_name(&self, entry: &StoredEntry) -> Result<String> {
        let words =
            self.contest.name_of(entry).split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.flat_map(|word| word.chars().chain(['-'])).take(48).collect();
        let language: Language = entry.language.parse().map_err(damaged)?;
        Ok(format!("{stem}{}.{}", entry.agent.map(|agent| agent.to_string()).unwrap_or_default(), language.extension()))
    }
}

/// CSV, with the byte-order mark that Excel needs. Short rows are filled out.
pub(crate) fn spreadsheet(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for mut row in std::iter::once(columns.iter().map(|&column| column.to_owned()).collect()).chain(rows) {
        Vec::resize(&mut row, columns.len(), String::new());
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
