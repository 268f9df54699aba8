//! Results that go round in a circle, which no single order of the entrants can show.

use crate::Record;

/// Three entrants of whom each beats the next, by more than luck explains. Of several, it is the clearest.
pub(crate) fn clearest(head_to_head: &[Vec<Record>]) -> Option<[usize; 3]> {
    let count = head_to_head.len();
    // Among equal entrants, a circle is then reported in at most one tournament in twenty.
    let circles = (count * count.saturating_sub(1) * count.saturating_sub(2) / 3).max(1);
    let most_chance = (0.05 / circles as f64).cbrt().min(0.05);
    let chances: Vec<Vec<f64>> = head_to_head.iter().map(|row| row.iter().map(chance_by_luck).collect()).collect();
    let beaten_by = |a: usize| Vec::from_iter((0..count).filter(|&b| chances[a][b] <= most_chance));
    let beaten = Vec::from_iter((0..count).map(beaten_by));
    let mut found = Vec::new();
    for (a, b) in (0..count).flat_map(|a| beaten[a].iter().map(move |&b| (a, b))).filter(|(a, b)| a < b) {
        let closing = beaten[b].iter().filter(|&&c| c > a && chances[c][a] <= most_chance);
        found.extend(closing.map(|&c| (chances[a][b].max(chances[b][c]).max(chances[c][a]), [a, b, c])));
    }
    found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, circle)| circle)
}

/// The chance that a fair coin would give at least so many of the decided games to the winner.
fn chance_by_luck(&Record { wins, losses, .. }: &Record) -> f64 {
    if wins <= losses {
        return 1.0;
    }
    let (games, mut log_term) = ((wins + losses) as f64, -((wins + losses) as f64) * std::f64::consts::LN_2);
    let term = |lost: u64| {
        let term = log_term.exp();
        log_term += ((games - lost as f64) / (lost as f64 + 1.0)).ln();
        term
    };
    (0..=losses).map(term).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rock_paper_scissors(wins: u64, losses: u64) -> Vec<Vec<Record>> {
        let record = |a: usize, b: usize| match (b + 3 - a) % 3 {
            0 => Record::default(),
            1 => Record { wins, draws: 0, losses },
            _ => Record { wins: losses, draws: 0, losses: wins },
        };
        (0..3).map(|a| (0..3).map(|b| record(a, b)).collect()).collect()
    }

    #[test]
    fn only_a_circle_beyond_luck_is_reported() {
        assert_eq!(clearest(&rock_paper_scissors(9, 1)), Some([0, 1, 2]));
        assert_eq!(clearest(&rock_paper_scissors(1, 9)), Some([0, 2, 1]));
        assert_eq!(clearest(&rock_paper_scissors(7, 3)), None);
        assert!((chance_by_luck(&Record { wins: 9, draws: 5, losses: 1 }) - 11.0 / 1024.0).abs() < 1e-12);
    }
}
