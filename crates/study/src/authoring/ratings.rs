//! From the ratings of bots to those of their authors.

use serde::Serialize;
use tiltyard_game::ModelUsage;
use tiltyard_game::text::printable;
use tiltyard_rating::{Estimate, Fit};
use tiltyard_store::Store;
use tiltyard_tournament::{Grid, history};

use super::{AuthoredBot, Authoring, Status};
use crate::Result;
use crate::error::failed;
use crate::privacy::without_places;

/// A model, rated by the mean of its bots. The figures without a revision are those of the last.
#[derive(Clone, Debug, Serialize)]
pub struct AuthorRating {
    pub(crate) rank: usize,
    pub(crate) name: String,
    pub(crate) model: String,
    #[serde(flatten)]
    pub(crate) rating: Figure,
    /// Whether these samples cannot tell it from the author in the next row.
    pub(crate) level_with_next: bool,
    /// From the first drafts to the last revision. `None` without revisions.
    pub(crate) gain: Option<Figure>,
    pub(crate) samples: u32,
    pub(crate) calls: u64,
    pub(crate) input_tokens: u64,
    pub(crate) output_tokens: u64,
    pub(crate) revisions: Vec<RevisionRating>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RevisionRating {
    pub revision: u32,
    #[serde(flatten)]
    pub rating: Figure,
    pub bots: Vec<BotRating>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct BotRating {
    pub name: String,
    pub sample: u32,
    pub rating: f64,
    pub status: Status,
    pub repairs: u32,
    /// In the study's folder.
    pub file: String,
}

/// It has no interval if there is only one sample, since nothing then shows how bots vary.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Figure {
    pub rating: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Figure {
    fn new(value: f64, interval: Option<Estimate>) -> Self {
        let (low, high) = interval.map(|Estimate { low, high, .. }| (tenths(low), tenths(high))).unzip();
        Self { rating: tenths(value), low, high }
    }

    pub fn ends(self) -> Option<[f64; 2]> {
        Some([self.low?, self.high?])
    }
}

fn tenths(figure: f64) -> f64 {
    (figure * 10.0).round() / 10.0 + 0.0
}

/// Best first. Every bot of every revision has played in `tournament`, which puts them all on one scale.
pub(crate) fn rate_authors(
    authoring: &Authoring,
    bots: &[AuthoredBot],
    store: &Store,
    tournament: i64,
) -> Result<Vec<AuthorRating>> {
    let (names, fit) =
        history::fit(store, tournament)?.ok_or_else(|| failed(format!("tournament {tournament} is gone")))?;
    let rater = Rater { authoring, bots, names, fit };
    let mut rated: Vec<_> = (0..authoring.authors.len()).map(|author| (author, rater.author(author))).collect();
    rated.sort_by(|(_, a), (_, b)| b.rating.rating.total_cmp(&a.rating.rating).then_with(|| a.name.cmp(&b.name)));
    for index in 0..rated.len() {
        let own = rated[index].1.rating.rating;
        rated[index].1.rank = 1 + rated.iter().filter(|(_, other)| other.rating.rating > own).count();
        if let Some(&(next, _)) = rated.get(index + 1) {
            let [own, theirs] = [rated[index].0, next].map(|author| rater.numbers(author, authoring.revisions));
            rated[index].1.level_with_next =
                rater.fit.lead_of_samples(&own, &theirs).is_none_or(|lead| lead.low <= 0.0);
        }
    }
    Ok(rated.into_iter().map(|(_, author)| author).collect())
}

struct Rater<'a> {
    authoring: &'a Authoring,
    bots: &'a [AuthoredBot],
    /// In the order that `fit` numbers them.
    names: Vec<String>,
    fit: Fit,
}

impl Rater<'_> {
    fn author(&self, author: usize) -> AuthorRating {
        let Authoring { authors, samples, revisions: last, .. } = self.authoring;
        let revisions: Vec<_> = (0..=*last).map(|revision| self.revision(author, revision)).collect();
        let (first, rating) = (revisions[0].rating, revisions[*last as usize].rating);
        let gain = self.fit.gain_of_samples(&self.numbers(author, 0), &self.numbers(author, *last));
        let own = self.bots.iter().filter(|bot| bot.line.author == author);
        let ModelUsage { calls, input_tokens, output_tokens, .. } =
            ModelUsage::of(own.flat_map(|bot| &bot.manuscript.calls));
        AuthorRating {
            rank: 0,
            name: authors[author].name.clone(),
            model: without_places(&authors[author].profile.model.to_string()),
            rating,
            level_with_next: false,
            gain: (*last > 0).then(|| Figure::new(rating.rating - first.rating, gain)),
            samples: *samples,
            calls,
            input_tokens,
            output_tokens,
            revisions,
        }
    }

    fn revision(&self, author: usize, revision: u32) -> RevisionRating {
        let numbers = self.numbers(author, revision);
        let ratings: Vec<f64> =
            numbers.iter().map(|&number| self.fit.rating(number).unwrap_or(tiltyard_rating::UNRATED).value).collect();
        let bot = |(bot, &rating): (&AuthoredBot, &f64)| BotRating {
            name: bot.entrant.name.clone(),
            sample: bot.line.sample,
            rating: tenths(rating),
            status: bot.status,
            repairs: bot.manuscript.repairs,
            file: self.authoring.file_of(bot),
        };
        RevisionRating {
            revision,
            rating: Figure::new(ratings.iter().sum::<f64>() / ratings.len() as f64, self.fit.mean_of_samples(&numbers)),
            bots: self.samples(author, revision).zip(&ratings).map(bot).collect(),
        }
    }

    fn samples(&self, author: usize, revision: u32) -> impl Iterator<Item = &AuthoredBot> {
        self.bots.iter().filter(move |bot| (bot.line.author, bot.revision) == (author, revision))
    }

    fn numbers(&self, author: usize, revision: u32) -> Vec<usize> {
        self.samples(author, revision)
            .filter_map(|bot| self.names.iter().position(|name| *name == bot.entrant.name))
            .collect()
    }
}

/// The authors as text cells, the same on the terminal and in the page, and the notes that go with them.
pub fn author_table(authors: &[AuthorRating]) -> (Grid, Vec<String>) {
    let has_gains = authors.iter().any(|author| author.gain.is_some());
    let row = |(index, author): (usize, &AuthorRating)| {
        let next = match (index + 1 < authors.len(), author.level_with_next) {
            (false, _) => "",
            (true, true) => Grid::LEVEL,
            (true, false) => ">",
        };
        let bots = || author.revisions.iter().flat_map(|revision| &revision.bots);
        let unusable = bots().filter(|bot| matches!(bot.status, Status::Failed | Status::Unchanged)).count();
        let mut cells = vec![
            author.rank.to_string(),
            printable(&author.name).into_owned(),
            format!("{:.0}", author.rating.rating),
            author.rating.ends().map_or("unknown".into(), |[low, high]| format!("{low:.0} to {high:.0}")),
            next.to_owned(),
        ];
        cells.extend(author.gain.map(|gain| {
            let ends = gain.ends().map(|[low, high]| format!(" ({low:+.0} to {high:+.0})"));
            format!("{:+.0}{}", gain.rating, ends.unwrap_or_default())
        }));
        cells.extend([
            format!("{unusable} of {}", bots().count()),
            (author.input_tokens + author.output_tokens).to_string(),
        ]);
        cells
    };
    let headings = ["Rank", "Author", "Rating", "95% interval", "Next", "Gain", "Unusable", "Tokens"];
    let headings = headings.into_iter().filter(|&heading| has_gains || heading != "Gain").collect();
    let rating = match authors.first().map_or(0, |author| author.samples) {
        1 => "An author's rating is that of its last bot. One sample cannot show how a model's bots vary, so there is no \
              interval, and no author can be told from another."
            .to_owned(),
        samples => format!(
            "An author's rating is the mean of its {samples} last bots. The interval includes the spread between them, so \
             more samples narrow it. Next: > is ahead of the next row at 95% confidence; {} cannot be told apart from it.",
            Grid::LEVEL
        ),
    };
    let gain = has_gains.then(|| "Gain: from its first drafts to its last revision.".to_owned());
    let unusable = "Unusable: its bots that did not load. The revision before such a bot plays in its place, and if \
                    there is none, it forfeits its games.";
    let notes = [rating].into_iter().chain(gain).chain([unusable.to_owned()]).collect();
    (Grid { headings, rows: authors.iter().enumerate().map(row).collect() }, notes)
}
