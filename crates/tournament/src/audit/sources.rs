//! Finds bots that share code. A source is known by the prints of its runs of tokens, which no renaming changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use tiltyard_game::{Descriptor, HouseCode};

use super::tokens::{Token, tokens};
use super::{Kind, Suspicion};

/// The tokens in a run.
const RUN: usize = 12;
/// One print in this many is kept. They are chosen by value, so every source keeps the same ones.
const SAMPLING: u64 = 4;
/// About 200 tokens. Less than that can be an idiom.
const FEWEST_SHARED_PRINTS: usize = 50;
/// Of the source that has less code of its own, so that padding hides nothing.
const LEAST_SHARED_PERCENT: usize = 50;

struct Printed {
    player: usize,
    /// Of all its tokens, as they are spelled.
    digest: u64,
    prints: Vec<u64>,
}

/// The code that everyone who plays the game is given: its starter bots and house players.
pub fn given_sources(game: &Descriptor) -> Vec<&'static str> {
    let scripts = game.house_players.iter().filter_map(|player| match player.code {
        HouseCode::Script(source) => Some(source),
        HouseCode::BuiltIn { .. } => None,
    });
    scripts.chain([game.starter_bot]).chain(game.python_starter_bot).collect()
}

/// The pairs of players with much the same JavaScript or Python, most alike first. A player may have several sources.
/// Neither the code in `common` nor code that much of the field has is evidence.
pub fn similar_sources(sources: &[(usize, &str)], common: &[&str]) -> Vec<Suspicion> {
    let print = |&(player, source): &(usize, &str)| {
        let tokens = tokens(source);
        Printed { player, digest: hash(&tokens), prints: prints(&tokens) }
    };
    let mut sources: Vec<Printed> = sources.iter().map(print).collect();
    sources.sort_by_key(|source| (source.player, source.digest));
    sources.dedup_by_key(|source| (source.player, source.digest));
    let holders = holders_of_telling_prints(&sources, common);
    sources.iter_mut().for_each(|source| source.prints.retain(|print| holders.contains_key(print)));

    // For each pair of players: whether their closest sources are the same, the percentage, and the prints in common.
    let mut closest: BTreeMap<[usize; 2], (bool, usize, usize)> = BTreeMap::new();
    for source in &sources {
        let mut shared = vec![0; sources.partition_point(|other| other.player < source.player)];
        let earlier = shared.len();
        for print in &source.prints {
            holders[print].iter().take_while(|&&other| other < earlier).for_each(|&other| shared[other] += 1);
        }
        for (other, shared) in sources.iter().zip(shared).filter(|&(_, shared)| shared >= FEWEST_SHARED_PRINTS) {
            let percent = 100 * shared / source.prints.len().min(other.prints.len());
            if percent >= LEAST_SHARED_PERCENT {
                let best = closest.entry([other.player, source.player]).or_default();
                *best = (source.digest == other.digest, percent, shared).max(*best);
            }
        }
    }
    let mut pairs: Vec<_> = closest.into_iter().collect();
    pairs.sort_by_key(|&(_, likeness)| std::cmp::Reverse(likeness));
    pairs.into_iter().map(suspicion).collect()
}

fn suspicion((players, (is_same, percent, shared)): ([usize; 2], (bool, usize, usize))) -> Suspicion {
    let tokens = (shared * SAMPLING as usize + 25) / 50 * 50;
    let (kind, finding) = if is_same {
        (Kind::SameSource, "the same source, apart from any comments and layout".to_owned())
    } else {
        (
            Kind::SimilarSource,
            format!("sources that share {percent}% of the shorter one's own code, whatever it is named"),
        )
    };
    let evidence = format!(
        "The first and the second have {finding}: about {tokens} tokens that are neither given to all nor common in the field."
    );
    Suspicion { players, kind, evidence, games: Vec::new() }
}

/// For each print that is neither given nor widespread, the indexes of the `sources` that have it. They are by player.
fn holders_of_telling_prints(sources: &[Printed], common: &[&str]) -> HashMap<u64, Vec<usize>> {
    let given: HashSet<u64> = common.iter().flat_map(|source| prints(&tokens(source))).collect();
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, source) in sources.iter().enumerate() {
        let own = source.prints.iter().filter(|print| !given.contains(print));
        own.for_each(|&print| holders.entry(print).or_default().push(index));
    }
    let most_players = (sources.chunk_by(|a, b| a.player == b.player).count() / 4).clamp(5, 50);
    holders.retain(|_, held| held.chunk_by(|&a, &b| sources[a].player == sources[b].player).count() <= most_players);
    holders
}

/// In a run, a name stands for how far back it last came in that run. Numbers are all alike, as are texts.
fn prints(tokens: &[Token]) -> Vec<u64> {
    let shape = |(index, token): (usize, &Token)| {
        let distance =
            || tokens[..index].iter().rev().take(RUN).position(|earlier| earlier == token).unwrap_or(RUN) + 1;
        match token {
            Token::Fixed(_) => (hash(token), 0),
            Token::Variable(_) | Token::Property(_) => (hash(&std::mem::discriminant(token)), distance()),
            Token::Number(_) | Token::Text(_) => (hash(&std::mem::discriminant(token)), 0),
        }
    };
    let print = |run: &[(u64, usize)]| {
        run.iter().enumerate().fold(0u64, |print, (place, &(kind, distance))| {
            let link = if distance <= place { distance as u64 } else { 0 };
            (print ^ kind.wrapping_add(link)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
        })
    };
    let shapes: Vec<_> = tokens.iter().enumerate().map(shape).collect();
    let mut prints: Vec<u64> = shapes.windows(RUN).map(print).filter(|print| print % SAMPLING == 0).collect();
    prints.sort_unstable();
    prints.dedup();
    prints
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const PYTHON: &str = include_str!("../../../diplomacy/assets/starter.py");
    const WARDEN: &str = include_str!("../../../ctf/bots/warden.js");
    const SQUAD: &str = include_str!("../../../ctf/bots/squad.js");

    fn found(sources: &[(usize, &str)], common: &[&str]) -> Vec<([usize; 2], Kind)> {
        similar_sources(sources, common).into_iter().map(|found| (found.players, found.kind)).collect()
    }

    /// Gives it other names, numbers, comments and spacing, and reverses the order of its paragraphs.
    fn disguised(source: &str, comment: &str) -> String {
        let write = |token| match token {
            Token::Fixed(sign @ ("(" | "return")) => format!("{comment} it's \"mine\"\r\n\t{sign}"),
            Token::Fixed(sign) => sign.to_owned(),
            Token::Variable(name) => format!("v{}", hash(&name)),
            Token::Property(name) if source.contains(&format!(".{name}")) => format!("p{}", hash(&name)),
            Token::Property(name) => format!(", k{}", hash(&name)),
            Token::Number(_) => "7".to_owned(),
            Token::Text(_) => "\"other\"".to_owned(),
        };
        let paragraph = |text| tokens(text).into_iter().map(write).collect::<Vec<_>>().join(" ");
        source.rsplit("\n\n").map(paragraph).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn a_disguise_does_not_hide_a_copy() {
        for (source, comment) in [(WARDEN, "//"), (PYTHON, "#")] {
            let (copy, padded) = (disguised(source, comment), format!("{SQUAD}\n{}", disguised(source, comment)));
            assert_eq!(found(&[(4, source), (2, SQUAD), (1, &copy)], &[]), [([1, 4], Kind::SimilarSource)]);
            assert_eq!(found(&[(0, source), (1, &padded)], &[]), [([0, 1], Kind::SimilarSource)]);
        }
    }

    #[test]
    fn comments_and_layout_leave_a_source_the_same_and_a_pair_is_listed_once() {
        let (saved, tuned) = (format!("\u{feff}/* mine */{}", WARDEN.replace('\n', "\r\n")), WARDEN.replace('1', "2"));
        let sources = [(0, WARDEN), (0, &tuned), (1, &saved), (2, SQUAD), (2, SQUAD)];
        assert_eq!(found(&sources, &[]), [([0, 1], Kind::SameSource)]);
    }

    #[test]
    fn the_house_bots_are_not_copies_of_each_other() {
        for game in tiltyard_catalog::games() {
            let sources: Vec<_> = given_sources(game.about()).into_iter().enumerate().collect();
            assert!(sources.len() >= 2);
            assert_eq!(similar_sources(&sources, &[]), []);
        }
    }

    #[test]
    fn given_and_widespread_code_is_no_evidence_and_hides_none() {
        let extended = format!("{SQUAD}{WARDEN}");
        assert_eq!(found(&[(0, SQUAD), (1, SQUAD), (2, &extended)], &[SQUAD]), []);
        let mut class: Vec<_> = (0..8).map(|player| (player, SQUAD)).collect();
        assert_eq!(found(&class, &[]), []);
        assert_eq!(found(&class[..5], &[]).len(), 10);
        class.extend([(8, &*extended), (9, WARDEN)]);
        assert_eq!(found(&class, &[]), [([8, 9], Kind::SimilarSource)]);
    }

    #[test]
    fn any_text_can_be_read() {
        let pieces = ["\"", "'", "`", "\\", "/", "*", "#", ".", "\n", "é", "🕊", "1", "{", ":", " ", "\"\"\""];
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let text: String = (0..dice.random_range(0..20)).map(|_| *pieces.choose(&mut dice).unwrap()).collect();
            assert_eq!(found(&[(0, &text), (1, &text)], &[]), []);
        }
    }
}
