//! How a paid table's stakes are shared out.

use tiltyard_game::{Placing, PotSplit};

const BASIS_POINTS: u128 = 10_000;
/// The percentage of the net pot that the powers who did not win share by centres.
const OTHERS_PERCENT: u128 = 30;

/// Shares out `stakes`, the sum that the table staked, by the `placings` of a finished game's outcome.
///
/// The rake and each losing share are rounded down. The winners split the rest, odd credits going in seat order.
pub fn split_pot(stakes: u64, rake_bps: u32, placings: &[Placing]) -> PotSplit {
    let part = |whole: u64, share: u128, of: u128| (u128::from(whole) * share).checked_div(of).unwrap_or(0) as u64;
    let rake = part(stakes, u128::from(rake_bps).min(BASIS_POINTS), BASIS_POINTS);
    let net = stakes - rake;

    let best = placings.iter().map(|placing| placing.rank).min();
    let wins = |placing: &Placing| Some(placing.rank) == best;
    // No map has this many centres; the cap only keeps the product within 128 bits.
    let claim = |placing: &Placing| if wins(placing) { 0 } else { u128::from(placing.score.min(u32::MAX.into())) };
    let claims: u128 = placings.iter().map(claim).sum();
    let mut payouts: Vec<u64> = placings.iter().map(|p| part(net, OTHERS_PERCENT * claim(p), 100 * claims)).collect();

    let prize = net - payouts.iter().sum::<u64>();
    let winners: Vec<usize> = (0..placings.len()).filter(|&seat| wins(&placings[seat])).collect();
    let count = winners.len() as u64;
    for (place, seat) in (0..).zip(winners) {
        payouts[seat] = prize / count + u64::from(place < prize % count);
    }
    PotSplit { rake, payouts }
}
